package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	// programFolder matches the folders into which package managers put the programs of any maker. There a name means
	// one program, whereas many tools have a hook.sh in a folder of their own.
	programFolder = pattern.Lazy(`(?i)(?:^|^~|^/usr|^/usr/local|/homebrew|/\.linuxbrew|/go|/\.local|/\.cargo|/\.bun|` +
		`/\.deno|/\.volta|/\.yarn|/\.npm-global|/\.nix-profile|/\.?venv|/node/[^/]+)/bin$|/(?:shims|\.bin|pnpm|npm)$`)
	packageFolder = pattern.Lazy(`^.*/(?:node_modules|site-packages)/`)
	versionNumber = pattern.Lazy(`\d+\.\d+\.\d+`)
)

// anyInstall returns a key that a run shares with the same call of another install of its program, and the
// program's name. The key is empty if the path does not show that it is an installed program.
func (p *Pass) anyInstall(hook *survey.Hook, run command.Run) (key, name string) {
	file := strings.ReplaceAll(run.Script, `\`, "/")
	if run.Script == "" {
		file = strings.ReplaceAll(run.Program, `\`, "/")
	}
	folder := strings.Replace(path.Dir(file), strings.ReplaceAll(p.Home, `\`, "/")+"/bin", "~/bin", 1)
	name = strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".exe"), ".cmd")
	switch inPlugin := command.Within(p.TargetOS(), hook.Source.PluginRoot(), run.Script); {
	case run.Launcher, run.Helper, run.Conditional && !run.Guarded, run.Payload == command.PayloadNever:
		return "", ""
	case run.Script == "" && (len(hook.Probed.Runs) > 1 || len(hook.Probed.Remarks) > 0):
		return "", "" // one step of a longer line, such as jq
	case inPlugin:
		return "", "" // a plugin's dependencies serve that plugin
	case folder == "." || programFolder().MatchString(folder):
		key = name
	case packageFolder().MatchString(file):
		key = packageFolder().ReplaceAllString(file, "")
	case versionNumber().MatchString(folder):
		key = versionNumber().ReplaceAllString(folder, "") + "/" + path.Base(file)
	default:
		return "", ""
	}
	namesFile := func(arg string) bool { return arg == "run" || strings.ContainsAny(arg, "./$") }
	if slices.ContainsFunc(run.Args, namesFile) || len(run.Args) == 0 && run.Script == "" {
		key += "\x00" + run.Dir // what it does may depend on where it runs
	}
	return fmt.Sprintf("installed %s %q", key, run.Args), name
}

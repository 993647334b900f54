package command

import (
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// Stand-ins for the two folders while a command is anchored. The space shows whether a spelling keeps the root whole.
const (
	someWorkspace = "/workspace"
	somePlugin    = "/a plugin"
)

// Anchor is for a plugin's command that runs from the workspace. It returns the plugin's own scripts that
// the command looks for there, as slash paths below the plugin's root, and the command with
// the host's variable for that root before them.
// That is the text itself if no such spelling can be shown to work.
//
// Holds says whether the plugin has a file. The text is read as sh would, so the result is the same on every OS.
func Anchor(h *host.Host, text string, holds func(name string) bool) (anchored string, scripts []string) {
	env := Env{Host: h, OS: Linux, Dir: someWorkspace, PluginRoot: somePlugin}
	before := Resolve(text, env)
	var paths []string
	want := before.steps()
	for i, run := range want {
		name, inWorkspace := strings.CutPrefix(run.Script, someWorkspace+"/")
		if !inWorkspace || !slices.ContainsFunc(append(impliedNames(Linux, run, name), name), holds) {
			continue
		}
		want[i].Script = path.Join(somePlugin, name)
		scripts = append(scripts, name)
		if folder, moved := strings.CutPrefix(run.Dir, someWorkspace+"/"); moved {
			name = folder // the command changes into it first
		}
		paths = append(paths, name)
	}
	if len(scripts) == 0 {
		return text, nil
	}
	scripts = lists.Distinct(scripts)
	for _, quote := range []string{`"`, `\"`} { // the latter within sh -c "…"
		candidate := text
		for _, name := range paths {
			candidate = anchorPath(candidate, "${"+h.VariableFor(host.HoldsPluginRoot)+"}/", name, quote)
		}
		after := Resolve(candidate, env)
		if slices.EqualFunc(after.steps(), want, sameStep) && (!after.Has(RootUnquoted) || before.Has(RootUnquoted)) {
			return candidate, scripts
		}
	}
	return text, scripts
}

// steps returns the launchers and the runs.
func (r Resolution) steps() []Run { return slices.Concat(r.Launchers, r.Runs) }

func sameStep(a, b Run) bool {
	return a.Script == b.Script && a.Guarded == b.Guarded && len(a.Args) == len(b.Args)
}

// anchorPath puts the plugin root before each word of text that is a relative path to name.
// A test of the script, as in [ -f x ] && ./x, thus moves with it.
func anchorPath(text, root, name, quote string) string {
	const separators = " \t\n;&|()=\"'"
	var out strings.Builder
	for at := 0; at < len(text); {
		rest, startsPath := strings.CutPrefix(strings.TrimPrefix(text[at:], "./"), name)
		startsWord := at == 0 || strings.IndexByte(separators, text[at-1]) >= 0
		endsWord := rest == "" || strings.IndexByte(separators+`\`, rest[0]) >= 0
		if !startsPath || !startsWord || !endsWord {
			out.WriteByte(text[at])
			at++
			continue
		}
		inDoubleQuotes := at > 0 && text[at-1] == '"' && strings.HasPrefix(strings.TrimPrefix(rest, `\`), `"`)
		inSingleQuotes := at > 0 && text[at-1] == '\'' && strings.HasPrefix(rest, "'")
		if quote == `"` && (inDoubleQuotes || inSingleQuotes) && !beforeCode().MatchString(text[:at-1]) {
			out.WriteString(root + name)
		} else {
			out.WriteString(quote + root + name + quote)
		}
		at = len(text) - len(rest)
	}
	return out.String()
}

// beforeCode matches a text whose next word is code for another shell, which reads it without its outer quotes.
var beforeCode = pattern.Lazy(`(^|\s)(eval|-([^-\s]\S*)?c)\s*$`)

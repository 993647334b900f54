package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/page"
)

// A receipt records an accepted finding by its anchor, so these spellings are a stored format.
// They hold no path of this machine and no text of a command, which may have a secret in it.

// fileAnchor names a file, and the keys that lead to a node in it: "hooks/hooks.json hooks.stop".
func (p *Pass) fileAnchor(file string, node *jsondoc.Node) string {
	var keys []string
	for ; node != nil; node = node.Parent {
		if node.Key != nil {
			keys = append(keys, node.Key.Text)
		}
	}
	slices.Reverse(keys)
	return strings.TrimSpace(below(file, p.Project, p.Profile) + " " + strings.Join(keys, "."))
}

// hookAnchor names a hook by its plugin, its event and what it runs, which all
// stay the same when it is moved into a hooks file: "guard stop hooks/stop.sh".
func (p *Pass) hookAnchor(hook *survey.Hook) string {
	name, root := hook.MovedFrom, ""
	if plugin := hook.Source.Plugin; plugin != nil {
		name, root = plugin.Name, plugin.Root
	} else if install := p.InstallAt(hook.Install); install != nil {
		root = install.Found.PluginRoot(name)
	}
	var scripts, programs []string
	for _, run := range hook.Probed.Runs {
		if run.Script != "" {
			scripts = append(scripts, below(run.Script, root, p.Project, p.Profile))
		}
		programs = append(programs, filepath.Base(run.Program))
	}
	what := cmp.Or(strings.Join(scripts, " "), strings.Join(programs, " "))
	return strings.TrimSpace(name + " " + hook.Event + " " + what)
}

// below returns a file's slash path in the first of the roots that holds it, or else its name.
func below(file string, roots ...string) string {
	for _, root := range roots {
		if name, ok := page.Below(root, file); ok {
			return name
		}
	}
	return filepath.Base(file)
}

package launcher

import (
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Plugin is a plugin that is installed in a project. Its paths are slash-separated, from the project's root.
type Plugin struct {
	Root     string
	Launcher string
}

// Entry returns a command for the project's hooks file that runs one of the plugin's, in sh and in PowerShell alike.
// It starts in the plugin's folder, unless inWorkspace. Only one program with fixed arguments can be run that way,
// and the result has to prove itself: it is false unless it runs exactly what the plugin's own hook would.
func (p Plugin) Entry(text string, inWorkspace bool) (string, bool) {
	words, plain := command.PlainWords(text, p.Root)
	if !plain {
		return "", false
	}
	if len(words) > 1 && path.Base(words[0]) == Name {
		words = words[1:] // one launcher is enough
	}
	const project = "/project"
	own := command.Env{OS: command.Linux, Dir: project, PluginRoot: path.Join(project, p.Root)}
	option := command.LauncherPlugin
	if !inWorkspace {
		own.Dir, option = own.PluginRoot, command.LauncherInPlugin
	}
	words = slices.Concat([]string{p.Launcher, option, p.Root}, words)
	for i, word := range words {
		if !Survives(word) {
			return "", false
		}
		words[i] = quoteForBoth(word)
	}
	entry := strings.Join(words, " ")
	before := command.Resolve(text, own).Runs
	after := command.Resolve(entry, command.Env{OS: command.Linux, Dir: project}).Runs
	// Git's bash cannot start a script for PowerShell.
	forPowerShell := func(run command.Run) bool { return run.Direct && command.Extension(run.Script) == ".ps1" }
	return entry, slices.EqualFunc(before, after, sameRun) && !slices.ContainsFunc(before, forPowerShell)
}

// quoteForBoth makes a word that Survives one argument, to sh and to PowerShell.
// PowerShell splits a bare -a.b or -a:b, and has its own meanings for --, commas and a leading @.
func quoteForBoth(word string) string {
	isOption := strings.HasPrefix(word, "-")
	bare := quote.Sh(word) == word && word != "--" && !strings.ContainsAny(word, ",@")
	if bare && (!isOption || !strings.ContainsAny(word, ".:")) {
		return word
	}
	return `"` + word + `"`
}

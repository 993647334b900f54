// Package launcher holds the file through which a shell hook runs on Windows too, and points commands at it.
//
// The file is a script for both sh and cmd. sh replaces itself with the arguments, so nothing changes on macOS
// and Linux. cmd finds Git's bash, which runs them with the payload's byte-order marks taken off.
package launcher

import (
	"bytes"
	_ "embed" // for the script
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Name is the launcher's file name, by which the command resolver knows it.
const Name = command.LauncherName

// Script is the launcher's content. The file needs the run bit.
//
//go:embed hookproof-run.cmd
var Script string

// Recognise reports whether content is a launcher of ours, of this release or another.
func Recognise(content []byte) bool {
	return bytes.HasPrefix(content, []byte("@rem 2>/dev/null; # hookproof's launcher"))
}

// Needed reports whether PowerShell cannot be relied on to start a run: it is a bare script, or needs sh or bash.
func Needed(run command.Run) bool {
	return run.OpensOnWindows() || NeedsShell(run)
}

// NeedsShell reports whether PowerShell would look for sh or bash on PATH to start a run.
func NeedsShell(run command.Run) bool {
	return !run.InSh && (run.Program == "sh" || run.Program == "bash")
}

// Survives reports whether an argument is sure to reach the script unchanged on Windows.
// On the way PowerShell, cmd and bash each read it, and each has characters of its own.
func Survives(argument string) bool {
	return argument != "" && !strings.ContainsAny(argument, "\"'`$%!^&|<>()[]{}*?~;\\\r\n‘’‚‛“”„")
}

// Insert returns a command with the launcher at file before each program that needs it. The result has to prove
// itself: it is false unless it suits PowerShell, and runs elsewhere exactly what the command ran before.
func Insert(text string, env command.Env, file string) (string, bool) {
	windows, posix := env, env
	windows.OS, posix.OS = command.Windows, command.Linux
	var splices []jsondoc.Edit
	for _, run := range command.Resolve(text, windows).Runs {
		if !Needed(run) {
			continue
		}
		word, spelt := spell(file, text, run, env)
		fragile := slices.ContainsFunc(run.Args, func(arg string) bool { return !Survives(arg) })
		if !spelt || run.Script == "" || fragile {
			return "", false
		}
		start, end := run.ProgramSpan.Start, run.ProgramSpan.End
		if len(splices) > 0 && start < splices[len(splices)-1].End {
			return "", false
		}
		program := text[start:end]
		// PowerShell expands ~ only in the first word.
		if below, inHome := strings.CutPrefix(program, "~/"); inHome {
			program = `"$HOME/` + below + `"`
		}
		splices = append(splices, jsondoc.Edit{Start: start, End: end, Text: word + " " + program})
	}
	if len(splices) == 0 {
		return "", false
	}
	inserted := string(jsondoc.Apply([]byte(text), splices...))
	before, after := command.Resolve(text, posix), command.Resolve(inserted, posix)
	isFile := func(run command.Run) bool { return command.SamePath(command.Linux, run.Script, file) }
	proven := slices.ContainsFunc(after.Launchers, isFile) && slices.EqualFunc(before.Runs, after.Runs, sameRun) &&
		SuitsWindows(command.Resolve(inserted, windows))
	return inserted, proven
}

// SuitsWindows reports whether PowerShell can read a command, and start every program in it.
func SuitsWindows(resolved command.Resolution) bool {
	return !resolved.Has(command.NotPowerShell) && !slices.ContainsFunc(resolved.Runs, Needed)
}

func sameRun(a, b command.Run) bool {
	return a.Program == b.Program && a.Script == b.Script && a.Dir == b.Dir && a.Payload == b.Payload &&
		slices.Equal(a.Args, b.Args)
}

// spell returns the word by which a run's place in a command reaches file: from its working directory, or from the
// plugin's root if the command cannot rely on starting there. PowerShell calls no word that starts with a quote,
// so the root stands bare. That splits a root with a space, and is only done where the command does it already.
func spell(file, text string, run command.Run, env command.Env) (string, bool) {
	from, prefix := run.Dir, "./"
	forClaudeToo := strings.Contains(text, command.RootVariables[1])
	if env.PluginRoot != "" && (run.Dir != env.PluginRoot || forClaudeToo) {
		from, prefix = env.PluginRoot, "${"+command.RootVariables[0]+"}/"
		if forClaudeToo {
			prefix = "${" + command.RootVariables[1] + "}/"
		}
		env.OS, env.PluginRoot = command.Linux, "/a plugin"
		if !command.Resolve(text, env).Has(command.RootUnquoted) {
			return "", false
		}
	}
	relative, err := filepath.Rel(from, file)
	relative = filepath.ToSlash(relative)
	switch {
	case err != nil || !Survives(relative):
		return "", false
	case quote.Sh(relative) != relative:
		return prefix + `"` + relative + `"`, true
	case prefix == "./" && relative[0] == '.':
		return relative, true
	}
	return prefix + relative, true
}

// Entry returns a command for the project's hooks file that runs one of a plugin's, in sh and in PowerShell alike.
// It starts in the plugin's folder, unless inWorkspace. Only one program with fixed arguments can be run that way,
// and the result has to prove itself: it is false unless it runs exactly what the plugin's own hook would.
// Root and launcher are slash paths from the project's root.
func Entry(text, root, launcher string, inWorkspace bool) (string, bool) {
	words, plain := command.PlainWords(text, root)
	if !plain {
		return "", false
	}
	if len(words) > 1 && path.Base(words[0]) == Name {
		words = words[1:] // one launcher is enough
	}
	const project = "/project"
	own := command.Env{OS: command.Linux, Dir: project, PluginRoot: path.Join(project, root)}
	option := command.LauncherPlugin
	if !inWorkspace {
		own.Dir, option = own.PluginRoot, command.LauncherInPlugin
	}
	words = slices.Concat([]string{launcher, option, root}, words)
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

package relocate

import (
	"path"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// selfContained wraps a plugin's command so that it needs nothing from Cursor.
func selfContained(hook hookfile.Hook, to Destination) (string, error) {
	os := to.OS
	if to.Project {
		os = command.Linux
	}
	text := command.WithArgs(os, hook.Command, hook.Args)
	event, _ := cursor.Host.Event(hook.Event)
	if event.InWorkspace && to.Holds != nil {
		text, _ = command.Anchor(cursor.Host, text, to.Holds)
	} else if !to.Project {
		text = spelledOut(text, os)
	}
	if to.Launcher != "" {
		if entry, fits := launcher.Entry(text, path.Clean(to.Root), to.Launcher, event.InWorkspace); fits {
			return entry, nil
		}
	}
	switch {
	case to.Project:
		return forProject(text, to.Root, event.InWorkspace)
	case os == command.Windows:
		return forPowerShell(text, to.Root, event.InWorkspace)
	}
	return forSh(text, to.Root, event.InWorkspace)
}

// projectVariable names the workspace in every hook's environment.
const projectVariable = "CURSOR_PROJECT_DIR"

// The two sh forms are one simple command around a shell of their own, so that an
// appended here-document reaches all of the original, whatever operators or
// comments it has. A cd that fails must exit 1: dash's own 2 would block the action.

func forSh(text, root string, inWorkspace bool) (string, error) {
	body, shell, err := command.RebaseSh(text, root)
	if err != nil {
		return "", err
	}
	words := []string{"env"}
	for _, name := range command.RootVariables {
		words = append(words, name+"="+quote.Sh(root))
	}
	folder := command.RootVariables[0]
	if inWorkspace {
		folder = projectVariable
	}
	code := `cd "$` + folder + `" || exit 1; ` + body
	return strings.Join(append(words, shell, "-c", quote.Sh(code)), " "), nil
}

func forProject(text, root string, inWorkspace bool) (string, error) {
	body, shell, err := command.RebaseSh(text, "")
	if err != nil {
		return "", err
	}
	// The ./ keeps CDPATH out of it.
	code := "cd " + quote.Sh("./"+path.Clean(root)) + " || exit 1; export"
	value := `"$PWD"`
	if inWorkspace { // where a project's hooks start
		code, value = "export", `"$PWD"`+quote.Sh("/"+path.Clean(root))
	}
	for _, name := range command.RootVariables {
		code += " " + name + "=" + value
	}
	return shell + " -c " + quote.Sh(code+"; "+body), nil
}

// forPowerShell returns the call of a script block. Cursor pipes the payload into
// it, and adds no & of its own. The trap makes a program that is not found a failure.
func forPowerShell(text, root string, inWorkspace bool) (string, error) {
	setup, body, err := command.RebasePowerShell(text, root)
	if err != nil {
		return "", err
	}
	quoted := quote.PowerShell(root)
	statements := []string{"trap { break }"}
	for _, name := range command.RootVariables {
		statements = append(statements, "$env:"+name+" = "+quoted)
	}
	folder := quoted
	if inWorkspace {
		folder = "$env:" + projectVariable
	}
	if !strings.HasPrefix(body, "&") && !strings.HasPrefix(body, ". ") {
		body = "& " + body
	}
	statements = append(append(statements, setup...),
		"Set-Location -LiteralPath "+folder+" -ErrorAction Stop", "$input | "+body, "exit $LASTEXITCODE")
	return "& { " + strings.Join(statements, "; ") + " }", nil
}

// StartsInPlugin reports whether the command of an entry changes into its plugin's folder before all else.
func StartsInPlugin(text string) bool {
	_, code, _ := strings.Cut(text, "sh -c '")
	return strings.HasPrefix(code, `cd "$`+command.RootVariables[0]+`" || exit 1; `) ||
		strings.HasPrefix(code, "cd ") && strings.Contains(code, " || exit 1; export "+command.RootVariables[0]) ||
		strings.HasPrefix(strings.TrimPrefix(text, "& "), "{ trap ") &&
			!strings.Contains(text, "-LiteralPath $env:"+projectVariable)
}

// spelledOut puts the plugin root before the relative script of a plain command,
// so that a reader of the user's file sees which file runs.
func spelledOut(text, os string) string {
	const root = "/plugin"
	runs := command.Resolve(text, command.Env{OS: os, Dir: root, PluginRoot: root}).Runs
	if len(runs) != 1 {
		return text
	}
	run := runs[0]
	source := text[run.ScriptSpan.Start:run.ScriptSpan.End]
	if run.Dir != root || run.Script == "" || run.Script != path.Join(root, run.Written) ||
		strings.Trim(source, `"'`) != run.Written {
		return text
	}
	at := run.ScriptSpan.Start + strings.Index(source, run.Written)
	return text[:at] + "${" + command.RootVariables[0] + "}/" + strings.TrimPrefix(text[at:], "./")
}

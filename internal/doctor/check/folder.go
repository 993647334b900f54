package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var codeDotIsNoProject = define(diag.Code{ID: "HP262", Name: "dot-is-not-the-project",
	Summary: "A hook's command takes its working directory for the project, and does not run from there.",
	Explanation: "User hooks run from `~/.cursor`, and a plugin's from its root, except for `stop` and " +
		"`subagentStop`. So `prettier --write .` formats that folder, and `--workspace .` names it. " +
		"`$CURSOR_PROJECT_DIR` is the project in every hook. This is reported for `.` or `$PWD` given to a " +
		"well-known formatter or linter or after an option such as `--project`, for `$PWD` as any argument of a " +
		"user's hook, and for `git` without `-C`."})

var (
	projectOptions = []string{
		"--workspace", "--workspace-root", "--project", "--project-dir", "--project-root", "--repo", "--repo-root",
		"--cwd",
	}
	projectTools = []string{
		"prettier", "eslint", "biome", "oxlint", "ruff", "black", "isort", "flake8", "mypy", "gofmt", "goimports",
		"go", "golangci-lint", "pylint", "pyright", "stylelint", "rubocop", "terraform",
	}
	// workTreeCommands are those of git that concern the work at hand. A plugin may well fetch or describe itself.
	workTreeCommands = []string{
		"status", "diff", "add", "commit", "stash", "ls-files", "push", "--show-toplevel", "--show-current",
	}
	workingDirectory = pattern.Lazy(`^"?(?:\$PWD|\$\{PWD\}|\$\(pwd\)|` + "`pwd`" + `)"?$`)
)

func checkFolder(p *Pass, s step) {
	source := s.hook.Source
	elsewhere := source.Kind == survey.User && !p.Host.InWorkspace || source.Kind.IsPlugin() && s.hook.InWorkspace == nil
	// A command that changes folder, or knows where the project is, may well mean the folder that it is in.
	changes := strings.Contains(s.hook.Command, "cd ") && !strings.Contains(s.hook.Command, "$(git ")
	if !elsewhere || s.Launcher || s.Dir != source.Dir || changes || strings.Contains(s.hook.Command, "_PROJECT_DIR") {
		return
	}
	words := append([]string{filepath.Base(s.Program)}, s.Args...)
	given := "."
	for _, word := range strings.FieldsFunc(s.hook.Command[s.Span.Start:s.Span.End], func(r rune) bool {
		return r == ' ' || r == '='
	}) {
		if workingDirectory().MatchString(word) {
			given = strings.Trim(word, `"`)
		}
	}
	isHere := func(word string) bool {
		return word == "." || word == "./" || word == "./..." || given != "." && (word == given || word == s.Dir)
	}
	taker := takesDotForProject(words, isHere)
	if taker == "" && given != "." && source.Kind == survey.User {
		taker = filepath.Base(cmp.Or(s.Script, s.Program)) // nothing needs to be told where ~/.cursor is
	}
	switch {
	case taker != "":
		p.ReportHook(s.hook, nil, codeDotIsNoProject.Warnf("%s is given %s, which is not the project%s", taker, given,
			runsFromSource(s.hook)).WithFix(`write "%s" for it`, p.projectFolder()))
	case words[0] == "git" && usesWorkTree(s.Args):
		p.ReportHook(s.hook, nil, codeDotIsNoProject.Warnf("git does not see the project%s", runsFromSource(s.hook)).
			WithFix(`write git -C "%s"`, p.projectFolder()))
	}
}

// usesWorkTree reports whether the arguments of git make it act on the repository of the working directory.
func usesWorkTree(args []string) bool {
	for _, arg := range args {
		if arg == "-C" || strings.HasPrefix(arg, "--git-dir") || arg == "config" {
			return false
		} else if slices.Contains(workTreeCommands, arg) {
			return true
		}
	}
	return false
}

// takesDotForProject returns the option or the tool that the words of a command give the working directory to.
func takesDotForProject(words []string, isDot func(string) bool) string {
	// For these, the project is the one whose environment runs the hook.
	ownProject := slices.Contains([]string{"uv", "poetry", "dotnet", "julia"}, words[0])
	for i, word := range words {
		option, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(words) {
			value = words[i+1]
		}
		if slices.Contains(projectOptions, option) && isDot(value) && !ownProject {
			return option
		}
		if slices.Contains(projectTools, word) && slices.ContainsFunc(words[i:], isDot) {
			return word
		}
	}
	return ""
}

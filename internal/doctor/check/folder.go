package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

var (
	codeDotIsNoProject = diag.Code{ID: "HP262", Name: "dot-is-not-the-project",
		Summary: "A hook gives a program `.` for the project, and does not run from there.",
		Explanation: "User hooks run from `~/.cursor`, and a plugin's from its root, except for `stop` and " +
			"`subagentStop`. So `prettier --write .` formats that folder, and `--workspace .` names it. " +
			"`$CURSOR_PROJECT_DIR` is the project in every hook. This is reported for well-known formatters and " +
			"linters, and after an option such as `--project`."}

	folderCheck = Check{Codes: []diag.Code{codeDotIsNoProject}, Run: eachStep(checkFolder)}
)

var (
	projectOptions = []string{
		"--workspace", "--workspace-root", "--project", "--project-dir", "--project-root", "--repo", "--repo-root",
	}
	projectTools = []string{
		"prettier", "eslint", "biome", "oxlint", "ruff", "black", "isort", "flake8", "mypy", "gofmt", "goimports",
	}
)

func checkFolder(p *Pass, s step) {
	source := s.hook.Source
	elsewhere := source.Kind == survey.User && !p.Host.InWorkspace || source.Kind.IsPlugin() && s.hook.InWorkspace == nil
	// A command that changes folder may well mean the folder that it is in.
	if !elsewhere || s.Launcher || s.Dir != source.Dir || strings.Contains(s.hook.Command, "cd ") {
		return
	}
	words := append([]string{filepath.Base(s.Run.Program)}, s.Args...)
	if taker := takesDotForProject(words); taker != "" {
		p.ReportHook(s.hook, nil, codeDotIsNoProject.Warnf("%s is given ., which is not the project%s", taker,
			runsFromSource(s.hook)).WithFix(`write "%s" for it`, p.projectFolder()))
	}
}

// takesDotForProject returns the option or the tool that the words of a command give the working directory to.
func takesDotForProject(words []string) string {
	isDot := func(word string) bool { return word == "." || word == "./" }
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

package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	codeOwnFolder = define(diag.Code{ID: "HP705", Name: "own-folder-taken-for-project",
		Summary: "A user's or a plugin's script takes the folder in which it starts for the project.",
		Explanation: "A user's hook starts in `~/.cursor`, and a plugin's in the plugin's root, except on `stop` and " +
			"`subagentStop`. So `$PWD`, `process.cwd()`, a bare `git` and a relative path all miss the project, " +
			"which is in `CURSOR_PROJECT_DIR` and `workspace_roots`. A script that uses either is left alone. " +
			"`--fix` adds the `cd` to a shell script that was written for Claude Code and is " +
			"started by its full path."})
	codeRelativeName = define(diag.Code{ID: "HP706", Name: "relative-name-tested",
		Summary: "A script expects `file_path` to start with a relative name.",
		Explanation: "The path is absolute, so `^src/`, `src/*` and `== \".env\"` never match. Remove the project's " +
			"folder from the path first. A script that also tests for the name further in is left alone."})
)

func checkOwnFolder(h scriptedHook) {
	var folder string
	switch kind := h.hook.Source.Kind; {
	case h.event.Host.InWorkspace, h.KnowsProject, h.Mentions("workspace_roots"):
		return
	case kind.IsPlugin() && !h.event.InWorkspace:
		folder = "the plugin's folder"
	case kind == survey.User, kind == survey.Enterprise:
		folder = "the folder of its hooks file"
	default:
		return
	}
	for _, fault := range h.Faults {
		// A hook for Claude Code was written to start in the project. Any other may keep files where it starts.
		ofProject := fault.Kind == script.StartFolderName && (h.hook.Claude || guess.ProjectFile.Holds(fault.Detail))
		if fault.Kind != script.StartFolder && !ofProject {
			continue
		}
		consequence := "it does not find the project's " + fault.Detail
		if fault.Detail == "git" {
			if fault.Inline() {
				continue // git in the command itself is for checkFolder to judge
			}
			consequence = "git does not see the project"
		}
		line := entersFolder.at(fault.Place, h.event.Host.VariableFor(host.HoldsProject))
		f := codeOwnFolder.Warnf("%s starts this hook in %s, so %s", h.event.Host, folder, consequence)
		f = f.WithFix("go to the project first: %s", line).WithRepair("go to the project at the start of the script")
		h.reportUnlessTwin(fault.Place, f.WithEdits(h.folderEdits()...))
		return
	}
}

func checkRelativeNames(h scriptedHook) {
	project := h.event.Host.VariableFor(host.HoldsProject)
	if project == "" || !h.event.HasField("file_path") && !h.event.HasField("tool_input.file_path") {
		return
	}
	isForRoot := func(test script.PathTest) bool { return strings.Trim(test.Text, `^*\`) == "/" }
	if slices.ContainsFunc(h.PathTests, isForRoot) {
		return // it tells absolute paths from relative ones
	}
	for _, test := range h.PathTests {
		if test.Relative != "" && !h.findsFurtherIn(strings.TrimSuffix(test.Relative, "/")) {
			f := codeRelativeName.Warnf("file_path is absolute, so it never starts with %s", test.Relative)
			h.report(test.Place, f.WithFix("make it relative first: %s", cutsFolder.at(test.Place, project)))
			return
		}
	}
}

// findsFurtherIn reports whether the hook also tests the path in a way that finds a name after the project's folder.
func (h scriptedHook) findsFurtherIn(name string) bool {
	return slices.ContainsFunc(h.PathTests, func(other script.PathTest) bool {
		text := strings.ReplaceAll(other.Text, `\`, "")
		ending := strings.Trim(text, "*$")
		return strings.Contains(text, "/"+name) ||
			other.Relative == "" && (strings.Contains(text, name) || ending != "" && strings.HasSuffix(name, ending))
	})
}

package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/page"
)

var (
	codeScriptMissing = define(diag.Code{ID: "HP201", Name: "script-missing",
		Summary: "The script that a hook runs does not exist.",
		Explanation: "Claude Code and Codex start a relative path in the project, also in a plugin's or a " +
			"user's hooks. In Cursor it starts from the project root in a project's hooks, from `~/.cursor` in the " +
			"user's, and from the plugin root in a plugin's, except that its `stop` and `subagentStop` hooks run " +
			"from the workspace; never from the folder of the hooks file as such. If exactly one file fits from " +
			"another folder or in another letter case, `--fix` corrects the path.\n\n" +
			"It is a warning if the script may not be reached, may be built first, or rests on a variable's " +
			"default. " +
			"It is info if the command itself tests for the script. Nothing is said of a branch that a test of a file " +
			"rules out, or of one of several places that are tried, if another has the script."})
	codeUnquotedSpace = define(diag.Code{ID: "HP202", Name: "unquoted-space",
		Summary: "A path is split at a space, because it is not in quotes.",
		Explanation: "The shell takes what follows the space for an argument. Put the path in double quotes, which " +
			"JSON writes as `\\\"`. That goes for variables too: `\"$CURSOR_PROJECT_DIR/x.sh\"` and " +
			"`\"${CURSOR_PLUGIN_ROOT}/x.sh\"`."})
	codeFolderMissing = define(diag.Code{ID: "HP203", Name: "folder-missing",
		Summary:     "A command changes into a folder that does not exist.",
		Explanation: "After `cd DIR &&` nothing runs, and after `cd DIR;` the rest runs in the wrong folder."})
	codeScriptUnchecked = define(diag.Code{ID: "HP204", Name: "script-not-checked",
		Summary: "A script lies where the doctor did not look.",
		Explanation: "It is outside the project under `--scope project`, on another system than this one under " +
			"`--os`, or in a folder that cannot be read."})
	codeScriptOutside = define(diag.Code{ID: "HP205", Name: "script-outside-plugin",
		Summary: "A plugin's hook runs a script that lies outside the plugin.",
		Explanation: "Only the plugin's own folder is installed, so a path that climbs out of it with `..` works in " +
			"the repository and nowhere else."})
)

func checkScript(p *Pass, s step) {
	switch presence := s.Facts.Script.Presence; {
	case s.Launcher:
	case s.DirMissing && !s.Guarded && presence != command.Present:
		p.reportCommand(s.hook, codeFolderMissing.Finding(s.severity(),
			"the command changes into %s, which does not exist%s", p.shortPath(s.hook, s.Dir), runsFrom(s)).
			WithFix("correct the folder's path, and put it in double quotes if it holds a space"))
	case len(s.Meant) > 0:
		p.reportCommand(s.hook, p.wrongPath(s))
	case presence == command.Present && leavesPlugin(p, s):
		p.reportCommand(s.hook, codeScriptOutside.Warnf("%s lies outside the plugin, so it is not installed with it",
			s.hook.Command[s.ScriptSpan.Start:s.ScriptSpan.End]).
			WithFix("move the script into the plugin"))
	case s.Script == "", presence == command.Present:
	case presence == command.Unchecked:
		p.reportCommand(s.hook,
			codeScriptUnchecked.Infof("%s was not checked: it lies outside what this run can see", p.scriptName(s)))
	case presence == command.NotRegular:
		p.reportCommand(s.hook, codeScriptMissing.Finding(s.severity(), "%s is not a file", p.scriptName(s)).
			WithFix("name the script itself"))
	case strings.Contains(s.Written, noBreakSpace):
		p.reportCommand(s.hook, codeScriptMissing.Finding(s.severity(),
			"%q does not exist: a no-break space makes all of it one name", s.Written).WithFix(retypeSpace))
	default:
		p.reportCommand(s.hook, p.missingScript(s))
	}
}

// leavesPlugin reports whether a plugin's source reaches its script by climbing out of its own folder.
func leavesPlugin(p *Pass, s step) bool {
	source := s.hook.Source
	return source.Kind == survey.SourcePlugin && !s.Conditional && strings.Contains(s.Written, "..") &&
		!command.Within(p.TargetOS(), source.Dir, s.Script)
}

// missingScript reports a script that was not found anywhere.
func (p *Pass) missingScript(s step) diag.Finding {
	name, written := p.scriptName(s), strings.Trim(s.hook.Command[s.ScriptSpan.Start:s.ScriptSpan.End], `"'`)
	switch {
	case s.Guarded:
		return codeScriptMissing.Infof("%s does not exist, which the command tests for", name)
	case isGenerated(s.Script):
		return codeScriptMissing.Finding(p.dependencySeverity(s), "%s does not exist", name).
			WithFix("install the dependencies that provide it")
	case s.mayBeInWorkspace():
		return codeScriptMissing.Finding(s.severity(),
			"%s is not in the plugin, so this %s hook works only in a workspace that has it", name, s.hook.Event).
			WithFix(`if the script is the plugin's own, add it and start its path with "%s"`, p.pluginFolder())
	case p.TargetOS() != command.Windows && driveLetter().MatchString(written):
		return codeScriptMissing.Finding(s.severity(), "%s does not exist: only Windows has such a path", written).
			WithFix("use %s", p.portablePath(s.hook))
	case strings.Count(s.Written, "%") >= 2:
		return codeScriptMissing.Finding(s.severity(), "%s does not exist: only cmd expands %%NAME%%", name).
			WithFix("use %s", p.portablePath(s.hook))
	case strings.HasPrefix(s.Written, "~"):
		return codeScriptMissing.Finding(s.severity(), "%s does not exist: the shell leaves a quoted ~ as it is", name).
			WithFix("write $HOME for ~")
	}
	return codeScriptMissing.Finding(s.severity(), "%s does not exist%s%s", name, runsFrom(s), exitsTwo(s)).
		WithFix("restore the script, correct the path, or remove the hook")
}

// dependencySeverity returns the severity of a missing dependency, which is normal in a fresh clone.
func (p *Pass) dependencySeverity(s step) diag.Severity {
	switch {
	case p.ProjectOnly || s.hook.Source.Kind == survey.SourcePlugin:
		return diag.Info
	case p.DependenciesPending:
		return min(s.severity(), diag.Warning)
	}
	return s.severity()
}

// exitsTwo adds that Python's exit code for a missing script is the host's for "block".
func exitsTwo(s step) string {
	if s.Interpreter == "python" && eventOf(s.hook).Blocks && !s.hook.FailClosed && len(s.hook.Probed.Runs) == 1 &&
		s.Payload == command.PayloadAlways {
		return "; Python then exits 2, which blocks the action"
	}
	return ""
}

// runsFrom reminds the reader where a relative path starts.
func runsFrom(s step) string {
	if filepath.IsAbs(s.Written) || s.Dir != s.hook.Source.Dir && !s.DirMissing {
		return ""
	}
	return runsFromSource(s.hook)
}

func runsFromSource(hook *survey.Hook) string {
	switch {
	case hook.InWorkspace != nil && hook.Source.Host.InWorkspace:
		return ": a plugin's hooks run from the workspace"
	case hook.InWorkspace != nil:
		return ": a plugin's " + hook.Event + " hooks run from the workspace"
	case hook.Source.Kind.IsPlugin():
		return ": a plugin's hooks run from its root"
	case hook.Source.Place.RunsFrom != "":
		return ": " + hook.Source.Place.RunsFrom
	}
	return ""
}

// wrongPath words a script that is there, but not where the command looks.
func (p *Pass) wrongPath(s step) diag.Finding {
	onPath := s.Script == ""
	if onPath {
		s.Written, s.ScriptSpan, s.Script = s.Program, s.ProgramSpan, s.Program
	}
	meant, name, severity := s.Meant[0], p.scriptName(s), s.severity()
	right, text := corrected(s, meant.Path)
	if right == "" {
		right = p.shortPath(s.hook, meant.Path)
	}
	var f diag.Finding
	switch meant.Slip {
	case command.UnquotedSpace:
		return codeUnquotedSpace.Finding(severity, "the path %s is split at its space",
			p.shortPath(s.hook, meant.Path)).WithFix("put it in double quotes")
	case command.LetterCase:
		f = codeScriptMissing.Finding(severity,
			"%s does not exist, but %s does: letter case counts on Linux", name, right)
	case command.Backslashes:
		f = codeScriptMissing.Finding(severity, "%s does not exist: outside Windows a backslash is no separator", name)
	case command.NoDotSlash:
		f = codeScriptMissing.Warnf("%s is looked for on PATH, not in the folder that the hook runs from", name)
	default:
		f = codeScriptMissing.Finding(severity, "%s does not exist%s%s", name, runsFrom(s), exitsTwo(s))
	}
	if onPath && meant.Slip == command.OtherBase {
		f = codeScriptMissing.Finding(min(severity, diag.Warning), "%s is looked for on PATH, and is not there", name)
	}
	switch {
	case len(s.Meant) > 1:
		return f.WithFix("use %s or %s, whichever is meant", right, p.shortPath(s.hook, s.Meant[1].Path))
	case text == "":
		return f.WithFix("the script is at %s: correct the path, or move the script", meant.Path)
	case s.Guarded || s.Assumed || s.Prepared:
		return f.WithFix("use %s", right) // the path stands in a test too, or may be right after all
	}
	return f.WithFix("use %s", right).WithEdits(rewrite(s.hook.Source.Doc, s.hook.CommandNode, text))
}

// corrected returns how to write the path of target, and the command with that
// path, or nothing if the way in which the path is written cannot lead there.
func corrected(s step, target string) (right, text string) {
	env, old := s.hook.Probed.Env, s.hook.Command
	source := old[s.ScriptSpan.Start:s.ScriptSpan.End]
	for _, root := range []string{env.PluginRoot, env.ProjectRoot, env.Home, s.Dir} {
		right, within := page.Below(root, target)
		wrong, rooted := strings.CutPrefix(s.Written, root+"/")
		if !within || !rooted && root != s.Dir {
			continue
		}
		if !rooted && (!strings.Contains(right, "/") || strings.HasPrefix(wrong, "./") && right[0] != '.') {
			right = "./" + right
		}
		if !strings.Contains(source, wrong) {
			wrong = strings.Trim(source, `"'`) // the shell has taken its backslashes
		}
		at := s.ScriptSpan.Start + strings.LastIndex(source, wrong)
		text = old[:at] + right + old[at+len(wrong):]
		// Quotes and variables can defeat the splice, so the result has to prove itself.
		runsTarget := func(run command.Run) bool {
			return command.SamePath(env.OS, run.Script, target) && slices.Equal(run.Args, s.Args)
		}
		if !strings.Contains(wrong, "$") && slices.ContainsFunc(command.Resolve(text, env).Runs, runsTarget) {
			return right, text
		}
	}
	return "", ""
}

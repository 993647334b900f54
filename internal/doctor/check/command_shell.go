package check

import (
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	codeCommandSyntax = define(diag.Code{ID: "HP230", Name: "command-syntax",
		Summary: "The shell cannot parse a command.",
		Explanation: "Usually a quote is not closed. The text is read twice, as JSON and then by the shell, so a " +
			"double quote is written `\\\"`. sh exits 2 on a syntax error, which Cursor takes for \"block the " +
			"action\"."})
	codeNeverSet = define(diag.Code{ID: "HP231", Name: "variable-never-set",
		Summary: "A command uses a variable that the host does not set.",
		Explanation: "Cursor sets `CURSOR_PROJECT_DIR`, `CLAUDE_PROJECT_DIR` and `CURSOR_VERSION`, and replaces " +
			"`${CURSOR_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_ROOT}` in a plugin's hooks only. Claude Code has the " +
			"two that start with `CLAUDE_`. Codex gives plugins `PLUGIN_ROOT` and `CLAUDE_PLUGIN_ROOT`, and has no " +
			"variable for the project. No variable, argument or " +
			"`{{placeholder}}` carries the file, the tool or the prompt: those are in the JSON on stdin. A variable " +
			"that may be your own, that has a default, or that the command tests is not reported.\n\n" +
			"Where sh runs the command, PowerShell's `$env:NAME` needs single quotes: sh takes `$env` for a " +
			"variable of its own, also inside `powershell -Command \"…\"`."})
	codePayloadLost = define(diag.Code{ID: "HP232", Name: "payload-lost",
		Summary: "The event's JSON may not reach the program that reads it.",
		Explanation: "A command in the background gets no input, and on Windows only the first command does. " +
			"Those are warnings.\n\n" +
			"The rest is info: before 2026-05-20, Cursor's CLI is said to have appended the payload as a " +
			"here-document. There, in `a || b`, `a && b`, `a; b` and `a | b` only `b` gets it, and after a " +
			"`# comment` the shell runs the payload as code. Braces give it to the whole command: `{ a || b; }`."})
	codeNoScript = define(diag.Code{ID: "HP233", Name: "interpreter-without-script",
		Summary:     "An interpreter is given no script, so it reads the payload as code.",
		Explanation: "Cursor and Codex have no `args` field. The script and its arguments belong in `command`."})
	codeRootUnquoted = define(diag.Code{ID: "HP234", Name: "plugin-root-unquoted",
		Summary: "The plugin's path holds a character that the shell splits at or expands.",
		Explanation: "Cursor replaces `${CURSOR_PLUGIN_ROOT}` as text, so the command must have it in double quotes, " +
			"and even those do not protect a `$`. A relative path has neither problem. It is a warning in a plugin's " +
			"source and in what hookproof installs, where `--hooks user` or `--hooks project` quotes the path."})
	codeDynamic = define(diag.Code{ID: "HP235", Name: "command-dynamic",
		Summary: "Only running the command would tell what it runs.",
		Explanation: "The program or the script comes from a variable, a pattern or another command's output, so it " +
			"was not checked. `--run` tries the hook."})
)

const readFilePath = "have a script read file_path from the JSON on stdin"

func checkShell(p *Pass, hook *survey.Hook) {
	for _, remark := range hook.Probed.Remarks {
		if f, ok := p.remarkFinding(hook, remark); ok {
			p.reportCommand(hook, f)
		}
	}
}

func (p *Pass) remarkFinding(hook *survey.Hook, remark command.Remark) (diag.Finding, bool) {
	var f diag.Finding
	switch remark.Kind {
	case command.Syntax:
		f = codeCommandSyntax.Errorf("the shell cannot parse the command: %s", remark.Text).
			WithFix("close each quote and bracket, or move the code into a script")
	case command.Blank:
		f = codeCommandSyntax.Errorf("the command is blank, or only a comment").
			WithFix("write the command, or remove the entry")
	case command.Placeholder:
		f = codeNeverSet.Warnf("%s does not fill in %s", p.Host, remark.Text).WithFix(readFilePath)
	case command.NeverSet:
		f = p.neverSet(hook, remark)
	case command.PayloadLost:
		for _, run := range hook.Probed.Runs {
			if run.ScriptSpan == remark.Span && run.Guarded && run.Facts.Script.Presence == command.Missing {
				return f, false // an optional script that is not there misses nothing
			}
		}
		return payloadLost(hook, remark)
	case command.TrailingComment:
		f = codePayloadLost.Infof(
			"in a CLI from before 2026-05-20 the comment hides the payload's here-document, " +
				"and the shell runs the payload as code").
			WithFix(`remove the comment, or move it to a "description" key`)
		f.Digest.OnlyVerbose = true
		return f, p.Host.Shell.JoinsPayload
	case command.NoScript:
		f = codeNoScript.Warnf("%s is given no script, so it reads the payload as code", remark.Text).
			WithFix("put the script's path into command")
	case command.RootUnquoted:
		f = codeRootUnquoted.Errorf("the shell splits or expands the plugin's path, %s", remark.Text).
			WithFix("put %s in double quotes", p.pluginFolder())
		if !p.Host.InWorkspace {
			f.Fix += ", or use a relative path"
		}
		switch {
		case hook.Source.Install != "":
			// One such hook must not keep a whole marketplace out of a folder with a space.
			f.Severity, f.Lowered = diag.Warning, true
			f.Fix += "; installing with --hooks user or --hooks project also quotes it"
		case hook.Source.Kind == survey.SourcePlugin:
			f.Severity = diag.Warning
		}
	case command.RootBackslash:
		f = codePathSpelling.Finding(warnIf(p.OS != ""),
			"a backslash follows the plugin root, and only Windows takes it for a separator").
			WithFix("write /, which works everywhere")
	case command.Dynamic:
		f = codeDynamic.Infof("%s is known only at run time, so it was not checked", shortened(remark.Text))
	default:
		return f, false
	}
	return f, true
}

// shortened stands in for a piece of a command that is too long to repeat.
func shortened(piece string) string {
	if len(piece) > 60 || strings.TrimSpace(piece) == "" {
		return "what the command runs"
	}
	return piece
}

func (p *Pass) neverSet(hook *survey.Hook, remark command.Remark) diag.Finding {
	name, severity := remark.Text, diag.Warning
	// A user could export any other name, but has no cause to export these.
	if remark.Fatal && (command.IsPluginRoot(name) || strings.HasPrefix(name, "workspace")) {
		severity = diag.Error
	}
	f := codeNeverSet.Finding(severity, "%s does not set $%s", p.Host, name)
	variable, _ := p.Host.Variable(name)
	switch upper := strings.ToUpper(name); {
	case name == "env" && strings.Contains(hook.Command, "$env:"):
		f.Message = "$env:NAME is PowerShell's syntax, but sh reads the command and replaces $env with nothing"
		return f.WithFix("write $NAME for sh; put code for PowerShell in single quotes, or in a script of its own")
	case variable.PluginOnly:
		f.Message = p.Host.Name + " provides ${" + name + "} in a plugin's hooks only"
		return f.WithFix("write the script's own path")
	case strings.Contains(upper, "PLUGIN") && hook.Source.Kind.IsPlugin():
		return f.WithFix("use %s for the plugin's folder", p.pluginFolder())
	case strings.Contains(upper, "WORKSPACE") || strings.Contains(upper, "PROJECT"):
		return f.WithFix("use %s", p.projectFolder())
	case strings.Contains(upper, "FILE") && p.Host.Actions[host.ActionWrite].Target == "":
		return f.WithFix("have a script read the JSON on stdin, where tool_input.command names the files")
	case strings.Contains(upper, "FILE"):
		return f.WithFix(readFilePath)
	case strings.Contains(upper, "TOOL") || strings.Contains(upper, "PROMPT") || strings.Contains(upper, "COMMAND"):
		return f.WithFix("have a script read it from the JSON on stdin, which `hookproof events %s` shows", hook.Event)
	}
	return f.WithFix("set it in the command, or have a script read the value from the JSON on stdin")
}

func payloadLost(hook *survey.Hook, remark command.Remark) (diag.Finding, bool) {
	reader, joined := remark.Text, hook.Source.Host.Shell.JoinsPayload
	if hook.Probed.Env.OS == command.Windows {
		return codePayloadLost.Warnf("%s does not get the payload: PowerShell pipes it into the first command only",
			reader).
			WithFix("move the steps into one script"), joined
	}
	for _, run := range hook.Probed.Runs {
		if run.Payload == command.PayloadNever && (run.ScriptSpan == remark.Span || run.ProgramSpan == remark.Span) {
			return codePayloadLost.Warnf("%s does not get the payload: a command in the background has no input",
				reader).
				WithFix("have the script read its input first and then go on in the background; if it needs none, " +
					"add </dev/null"), true
		}
	}
	f := codePayloadLost.Infof(
		"%s may not get the payload in a CLI from before 2026-05-20, which gives it to the last command only", reader).
		WithFix("to support those, put braces around the whole command: { …; }")
	f.Digest.OnlyVerbose = true
	return f, joined
}

var codeOutputFolder = define(diag.Code{ID: "HP270", Name: "redirect-folder-missing",
	Summary: "A command redirects its output into a folder that does not exist.",
	Explanation: "The shell creates the file but not its folder, and then does not start the program at all. " +
		"Git keeps no empty folder, so a folder for logs is often there for its author and in no other clone."})

func checkOutputs(p *Pass, hook *survey.Hook) {
	if len(hook.Probed.Unwritable) == 0 {
		return
	}
	output := hook.Probed.Unwritable[0]
	inOtherProjects := output.InWorkspace && hook.Source.Kind == survey.SourcePlugin
	p.reportCommand(hook, codeOutputFolder.Finding(warnIf(!inOtherProjects),
		"the folder %s does not exist, so the shell cannot write to %s and skips that command",
		p.shortPath(hook, output.Folder), p.shortPath(hook, output.Path)).
		WithFix("make the folder with mkdir -p first, or have the script write the file"))
}

package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/logs"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/english"
)

var (
	codeDelivered = define(diag.Code{ID: "HP501", Name: "hook-delivered",
		Summary: "Cursor's logs show that it called the hook.",
		Explanation: "The state is `delivered`. The message counts the runs since the hook's file last changed, in " +
			"the newest launches for this workspace, with the time of the last and their exit codes."})
	codeSilent = define(diag.Code{ID: "HP502", Name: "hook-silent",
		Summary: "Cursor had the hook loaded, had the occasion to call it, and did not.",
		Explanation: "The state is `silent`. The newest window in which the hook's event was requested never ran it, " +
			"and the hook has no matcher, or the logged payload of another hook shows a match. A guard in this state " +
			"guards nothing.\n\n" +
			"Some builds load a plugin and never deliver its hooks. `hookproof repair --hooks user` (for a project " +
			"install, `--hooks project`) moves them into a hooks file, and `hookproof doctor --live` tests each " +
			"channel."})
	codeUnobserved = define(diag.Code{ID: "HP503", Name: "hook-unobserved",
		Summary: "Cursor's logs show neither that the hook is called nor that it is not.",
		Explanation: "The state is `unobserved`, which is no fault; the message says what is lacking. Entries older " +
			"than the last change of the hook's file do not count. Use the agent in Cursor and run the doctor again, " +
			"or use `--live`."})
	codeFailedInCursor = define(diag.Code{ID: "HP504", Name: "hook-failed-in-cursor",
		Summary: "The last time that Cursor called the hook, it failed.",
		Explanation: "It exited with neither 0 nor 2, or gave no exit code, as on a timeout, and its script has not " +
			"changed since. The action went on without it, or under `failClosed` was blocked. Read what it wrote " +
			"in Cursor's Hooks output, or replay the hook with `--run`."})
)

func checkDelivery(p *Pass, hook *survey.Hook) {
	seen, asked := p.Evidence.Hooks[hook]
	loadable := hook.Source.NotLoaded == "" && hook.Event != "" && !hook.Dropped
	switch {
	case p.Evidence.Logs.Read == 0: // checkLogs says so once
	case !asked || canary.IsCommand(hook.Command):
	case seen.Silent() && loadable:
		p.ReportHook(hook, nil, silentHook(p, hook, seen))
	case seen.Runs > 0:
		reportRuns(p, hook, seen)
	case loadable && !hook.Source.MayBeInactive:
		p.ReportHook(hook, nil, codeUnobserved.Infof("%s: %s", hook.Event, whyUnobserved(p, hook, seen)).
			WithState(diag.Unobserved))
	}
}

func reportRuns(p *Pass, hook *survey.Hook, seen logs.Tally) {
	var exits []string
	for _, exit := range slices.Sorted(maps.Keys(seen.Exits)) {
		text := exitText(exit)
		if len(seen.Exits) > 1 {
			text += fmt.Sprintf(" ×%d", seen.Exits[exit])
		}
		exits = append(exits, text)
	}
	message := fmt.Sprintf("%s ran %s, last at %s (%s)",
		hook.Event, english.Plural(seen.Runs, "time"), p.localTime(seen.LastRun), strings.Join(exits, ", "))
	if seen.Edited {
		message += "; its script has changed since"
	} else if seen.Usual() > time.Second {
		message += ", usually for " + seconds(seen.Usual())
	}
	p.ReportHook(hook, nil, codeDelivered.Infof("%s", message).WithState(diag.Delivered))
	if seen.LastExit == 0 || seen.LastExit == 2 || seen.Edited {
		return
	}
	effect := ""
	if event := eventOf(hook); event.Blocks && hook.FailClosed {
		effect = ", so failClosed blocked the action"
	} else if event.Blocks {
		effect = ", so the action went on unchecked"
	}
	p.ReportHook(hook, nil,
		codeFailedInCursor.Warnf("its last run in Cursor failed with %s%s", exitText(seen.LastExit), effect).
			WithFix("see why with %s", p.doctorCommand("--run", "--trace", hook.Event)))
}

func exitText(exit int) string {
	if exit == logs.NoExit {
		return "no exit code"
	}
	return fmt.Sprint("exit code ", exit)
}

func silentHook(p *Pass, hook *survey.Hook, seen logs.Tally) diag.Finding {
	f := codeSilent.Warnf("Cursor loaded this hook and never ran it, though it had %s on %s, the last at %s",
		english.Plural(seen.Missed, "occasion"), hook.Event, p.localTime(seen.LastMissed)).WithState(diag.Silent)
	if seen.Runs > 0 {
		f.Message += "; an earlier window ran it until " + p.localTime(seen.LastRun)
	}
	for _, gap := range cursor.Gaps {
		for _, build := range p.builds() {
			affected := gap.Reaches(build.Build) == cursor.Affected
			if affected && !gap.Partial && gap.Remedy != "" && slices.Contains(gap.Events, hook.Event) {
				return f.WithFix("%s", gap.Remedy)
			}
		}
	}
	if _, _, loader := record.LoaderCall(p.Project, hook.Command); loader {
		return f.WithFix("without it the installed plugins do not load; keep their hooks running with %s",
			p.moveCommand(canary.Opened, "project"))
	}
	if hook.Source.Kind == survey.LocalPlugin { // a reload may not be enough for a new one
		return f.WithFix("if the plugin is new, quit Cursor and start it again; else %s", p.moveAdvice(hook.Source))
	}
	if hook.Source.Kind.IsPlugin() {
		return f.WithFix("%s", p.moveAdvice(hook.Source))
	}
	return f.WithFix("reload the window; %s then shows which channels Cursor delivers", p.doctorCommand("--live"))
}

func whyUnobserved(p *Pass, hook *survey.Hook, seen logs.Tally) string {
	requested := "it was requested " + english.Plural(seen.Requests, "time")
	report := p.Evidence.Logs
	switch file := report.Files[hook.Source.Kind.Channel()]; {
	case hook.Command == "":
		return "the logs name only commands"
	case hook.Source.Kind == survey.Project && report.Unnamed == report.Read:
		return "no log is known to be of this workspace"
	case file.State == logs.Rejected:
		return "Cursor rejected its file"
	case file.State == logs.Absent:
		return "Cursor found no such file; it may be reading another profile or folder"
	case seen.Unread:
		return "in the recent part of the logs " + requested + " and the hook did not run; --logs reads them whole"
	case seen.Requests == 0:
		return "it was not requested since the hook last changed"
	case !seen.Loaded && hook.Source.Kind == survey.Project:
		return requested + ", but the logs do not show the file loading; is the workspace trusted?"
	case !seen.Loaded && hook.Source.Kind == survey.LocalPlugin:
		return requested + ", but the logs do not show this plugin loading; restart Cursor, and see that " +
			cursor.LocalImportsNote
	case !seen.Loaded:
		return requested + ", but the logs do not show this hook loading; reload the window"
	case hook.Matcher != "":
		return requested + ", and no logged payload shows a match for " + hook.Matcher
	}
	return requested + ", but not clearly while this hook could have run"
}

// localTime gives a time as the user's clock showed it.
func (p *Pass) localTime(at time.Time) string { return at.In(p.Now.Location()).Format(time.DateTime) }

package check

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/logs"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/quote"
)

var (
	codeLogs = define(diag.Code{ID: "HP500", Name: "cursor-logs",
		Summary: "Which of Cursor's logs were read, and what they show loading.",
		Explanation: "The doctor reads the five newest launches that opened this workspace, and of each log a recent " +
			"part. With no log the state is `unobserved`, which is no fault.\n\n" +
			"`--logs` names a folder of launches, one launch or one file, and reads all of it. A remote window keeps " +
			"its hooks log on the client: copy that folder over."})
	codeFileRejected = define(diag.Code{ID: "HP505", Name: "file-rejected-by-cursor",
		Summary: "Cursor's log says that it rejected a hooks file, which has not changed since.",
		Explanation: "None of the file's hooks run. Where the doctor finds no fault in it, this Cursor may be older " +
			"than an event that the file uses. Cursor also logs \"Failed to parse\" for a project that has no hooks " +
			"file, so that line alone is only info there."})
	codePluginRejected = define(diag.Code{ID: "HP506", Name: "plugin-rejected-by-cursor",
		Summary: "Cursor's log says that it rejected a local plugin, which has not changed since.",
		Explanation: "Nothing of the plugin is loaded. The usual reason is a link that leads out of `plugins/local`; " +
			"`hookproof install SOURCE` makes a real copy."})
)

var aboutLogs = survey.Origin{Subject: "Cursor's logs"}

func checkLogs(p *Pass) {
	report := p.Evidence.Logs
	for _, err := range report.Unreadable {
		p.Report(aboutLogs, codeLogs.Infof("a log was skipped: %v", err))
	}
	switch {
	case report.Read > 0:
		text := "read " + english.Plural(report.Read, "log") + " of this workspace"
		if report.Unnamed == report.Read {
			text = "read " + english.Plural(report.Read, "log") + " in which no workspace is named"
		}
		if report.Partial {
			text += ", the recent part only (--logs " +
				quote.For(p.HostOS, cursor.DesktopLogs(p.HostOS, p.Home, p.Getenv)) + " reads all)"
		}
		p.Report(aboutLogs, codeLogs.Infof("%s", strings.Join(append([]string{text}, loadsSeen(p)...), "; ")))
	case p.Logs != "" || p.Evidence.Sought && (len(p.Hooks()) > 0 || len(report.Plugins) > 0):
		p.Report(aboutLogs, noLogs(p))
	}
	for _, plugin := range p.Plugins {
		load := report.Plugins[filepath.Base(plugin.Root)]
		if plugin.Kind == survey.LocalPlugin && load.State == logs.Rejected {
			p.Report(plugin.Origin,
				codePluginRejected.Warnf("Cursor rejected this plugin at %s: %s", p.localTime(load.At), load.Reason).
					WithFix("remove the cause, then reload the window"))
		}
	}
}

func noLogs(p *Pass) diag.Finding {
	where := ""
	if p.Logs != "" {
		where = " in " + p.Logs
	}
	if others := p.Evidence.Logs.Elsewhere; len(others) > 0 {
		where += " for this workspace (there are some for " + strings.Join(others, ", ") + ")"
	}
	loads := strings.Join(append([]string{""}, loadsSeen(p)...), "; ")
	f := codeLogs.Infof("none found%s, so delivery is unobserved%s", where, loads).WithState(diag.Unobserved)
	f.Digest = diag.Digest{Brief: "no logs of Cursor were found" + where + loads, NotObserved: true}
	switch {
	case p.Logs != "":
		return f.WithFix("give --logs Cursor's logs folder, one launch in it, or one %s.*.log file",
			cursor.HooksLogPrefix)
	case slices.ContainsFunc(p.Evidence.Builds, func(b logs.Sighting) bool { return b.Remote }):
		return f.WithFix("a remote window logs on its client: copy that logs folder here and pass --logs, or run %s",
			p.doctorCommand("--live"))
	}
	return f
}

// loadsSeen words what loaded and what was rejected.
func loadsSeen(p *Pass) []string {
	var loaded, rejected, clauses []string
	report := p.Evidence.Logs
	for _, channel := range slices.Sorted(maps.Keys(report.Files)) {
		present := slices.ContainsFunc(p.Sources, func(source *survey.Source) bool {
			return source.Kind.Channel() == channel
		})
		switch load := report.Files[channel]; {
		case load.State == logs.Loaded && present:
			loaded = append(loaded, string(channel)+" hooks")
		case load.State == logs.Rejected:
			rejected = append(rejected, fmt.Sprintf("%s hooks (%s)", channel, load.Reason))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(report.Plugins)) {
		if load := report.Plugins[name]; load.State == logs.Rejected {
			rejected = append(rejected, fmt.Sprintf("plugin %s (%s)", name, load.Reason))
		} else if name != canary.Name {
			loaded = append(loaded, "plugin "+name)
		}
	}
	if len(loaded) > 0 {
		clauses = append(clauses, "loaded: "+strings.Join(loaded, ", "))
	}
	if len(rejected) > 0 {
		clauses = append(clauses, "rejected: "+strings.Join(rejected, ", "))
	}
	return clauses
}

func checkRejection(p *Pass, source *survey.Source) {
	switch load := p.Evidence.Logs.Files[source.Kind.Channel()]; {
	case load.State == logs.Rejected:
		p.Report(source.Origin, codeFileRejected.Warnf("Cursor rejected this file at %s, so none of its hooks run: %s",
			p.localTime(load.At), load.Reason).WithFix("correct that and save the file; Cursor reloads it"))
	case load.State == logs.Unparsed && source.Kind == survey.Project:
		p.Report(source.Origin, codeFileRejected.Infof("Cursor did not load this file at %s, and gave no reason; "+
			"it logs the same when there is none", p.localTime(load.At)))
	case load.State == logs.Unparsed:
		p.Report(source.Origin, codeFileRejected.Warnf(
			"Cursor failed to parse this file at %s, so none of its hooks run", p.localTime(load.At)).
			WithFix("make it strict JSON, without comments or a byte-order mark, and save it"))
	}
}

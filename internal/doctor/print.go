package doctor

import (
	"io"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/bugreport"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Print writes the report of a run with these options, as text, json, sarif, github or markdown.
func (o Options) Print(w io.Writer, report diag.Report, format string, how page.View) error {
	view := diag.View{
		Project: o.Project, Home: o.Home, Color: how.Color, Width: how.Width, Verbose: how.Verbose,
		TraceOnly: o.Replay == nil && o.Live == nil, Codes: Codes(), Version: o.Version,
	}
	for _, flag := range o.Commands.Doctor() {
		view.FixFlags += " " + flag
	}
	view.FixFlags += o.hostFlags() + o.flags("--os", o.systems()...)
	if o.Live == nil {
		view.LiveCommand = o.Commands.Doctor().Command("doctor --live")
	}
	if report.Count(diag.Error) == 0 && o.Replay == nil && o.Live == nil &&
		slices.ContainsFunc(report.Hooks, o.lacksCases) {
		var where advice.Target
		if !o.Commands.NearestProject {
			where = o.Commands.InProject()
		}
		view.ProbeCommand = where.Command("probe" + o.hostFlags())
	}
	switch format {
	case "json":
		return diag.JSON(w, report)
	case "sarif":
		view.Repository = survey.Repository(o.Project)
		return diag.SARIF(w, report, view)
	case "github":
		view.Repository = survey.Repository(o.Project)
		return diag.GitHub(w, report, view)
	case "markdown":
		withPayload := o.Replay != nil && o.Replay.Payload.Whole
		return bugreport.Write(w, report, view, "hookproof doctor"+view.FixFlags+o.question(), withPayload)
	}
	return diag.Text(w, report, view)
}

// lacksCases reports whether a hook is a guard of the project that has no test file beside its hooks file.
func (o Options) lacksCases(hook diag.Hook) bool {
	hasCases := func(dir string) bool { return tree.Exists(filepath.Join(dir, "hooks.test.json")) }
	// The cases in Cursor's folder serve the other hosts too.
	shared := filepath.Dir(hook.File) == filepath.Join(o.Project, hosts.ByID(hook.Host).Folder) &&
		hasCases(filepath.Join(o.Project, hosts.All[0].Folder))
	return hook.Guard && tree.Within(o.Project, hook.File) && !hasCases(filepath.Dir(hook.File)) && !shared
}

// hostFlags returns the flags that choose the hosts again, each after a space.
func (o Options) hostFlags() (flags string) {
	if slices.Equal(o.Hosts, hosts.All[:1]) {
		return ""
	}
	for _, h := range o.Hosts {
		flags += " --host " + h.ID
	}
	return flags
}

// question returns the further flags that ask this run's question again. They change no file.
func (o Options) question() (flags string) {
	if o.ProjectOnly {
		flags += " --scope project"
	}
	if o.Strict {
		flags += " --strict"
	}
	flags += o.flags("--ignore", o.Ignore...) + o.flags("--allow-event", o.AllowEvents...) + o.flags("--logs", o.Logs)
	flags += o.flags("--trace", o.Trace) + o.flags("--match", o.Match)
	if o.Replay != nil {
		flags += " --run" + o.flags("--payload", o.Replay.PayloadFile)
	}
	return flags
}

// flags spells a flag once for each value that is not empty, each time after a space.
func (o Options) flags(name string, values ...string) (flags string) {
	for _, value := range values {
		if value != "" {
			flags += " " + name + " " + quote.For(o.HostOS, value)
		}
	}
	return flags
}

// Print lists what was repaired, or in a dry run what would be, with the diffs. The error is that of Fix.
func (r Repairs) Print(p *page.Page, dryRun bool, err error) {
	verb := page.Pass.Saying("Fixed")
	if dryRun {
		verb.Text = "Would fix"
	}
	for _, f := range r.Fixed {
		repair := p.Shorten(f.Repair())
		p.Line("%s %s%s %s: %s", verb, p.At(f.File, f.Line, f.Column), f.Code, f.Name, repair)
	}
	if dryRun {
		for _, change := range r.Changes {
			p.Diffs(page.Diff{Title: change.Action + " " + p.Path(change.Path), Text: change.Diff})
		}
	}
	switch {
	case err != nil:
	case len(r.Fixed) == 0:
		p.Line("Nothing to fix automatically.")
	case dryRun:
		p.Line("\nNothing was written.")
	}
	p.Gap()
}

// announce lists the hooks that are about to run, and gets consent.
func (r *Replay) announce(runs []*replay.Trial) error {
	p := r.Notes
	if len(runs) == 0 {
		p.Line("No hook to run.")
		return nil
	}
	p.Line("--run executes %s for real, with any side effects:", english.Plural(len(runs), "hook"))
	for i, run := range runs {
		if i == 0 || run.Entry.Source != runs[i-1].Entry.Source {
			p.Line("  %s, in %s", run.Entry.Source.Subject, p.Path(run.Hook.Dir))
		}
		p.Line("    %s: %s", run.Entry.Event, p.Shorten(run.Entry.Command))
	}

	return r.Confirm()
}

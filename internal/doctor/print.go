package doctor

import (
	"cmp"
	"io"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/bugreport"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Printing says how a report is shown.
type Printing struct {
	page.View
	Format   string // text, json, sarif, github or markdown
	OSFlags  string // the run's --os flags, each after a space
	Question string // likewise, the other flags that ask the run's question again
}

// Print writes the report of a run with these options.
func (o Options) Print(w io.Writer, report diag.Report, how Printing) error {
	view := diag.View{
		Project: o.Project, Home: o.Home, Color: how.Color, Width: how.Width, Verbose: how.Verbose,
		TraceOnly: o.Replay == nil && o.Live == nil, Codes: Codes(), Version: o.Version,
	}
	for _, flag := range o.Commands.Doctor() {
		view.FixFlags += " " + flag
	}
	view.FixFlags += how.OSFlags
	if o.Live == nil {
		view.LiveCommand = o.Commands.Doctor().Command("doctor --live")
	}
	switch how.Format {
	case "json":
		return diag.JSON(w, report)
	case "sarif":
		view.Repository = survey.Repository(o.Project)
		return diag.SARIF(w, report, view)
	case "github":
		view.Repository = survey.Repository(o.Project)
		return diag.GitHub(w, report, view)
	case "markdown":
		physicalHome, _ := tree.Physical(o.Home) // "" if there is no home to hide
		return bugreport.Write(w, report, bugreport.Run{
			View: view, Command: "hookproof doctor" + view.FixFlags + how.Question,
			Homes: []string{physicalHome, o.Home}, Payload: o.Replay != nil && o.Replay.Payload.Whole,
		})
	}
	return diag.Text(w, report, view)
}

// Print lists what was repaired, or in a dry run what would be, with the diffs. The error is the one of Fix.
func (r Repairs) Print(p *page.Page, dryRun bool, err error) {
	verb := page.Pass.Saying("Fixed")
	if dryRun {
		verb.Text = "Would fix"
	}
	for _, f := range r.Fixed {
		repair := p.Shorten(cmp.Or(f.Digest.Repair, f.Fix))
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

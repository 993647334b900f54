package report

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Outcome is what a command that changes installs has to tell.
type Outcome struct {
	Command  string           `json:"-"`
	DryRun   bool             `json:"dryRun"`
	Installs []install.Result `json:"installs"` // those that were dealt with, also before an error
	Live     []diag.Finding   `json:"live,omitempty"`
}

// Print shows the results of a request, and the findings of the problem that ended it, which may be nil.
func (o Outcome) Print(out *page.Page, req install.Request, problem *advice.Problem) {
	p := printer{out}
	p.results(o)
	switch {
	case problem != nil:
		p.findings(problem.Findings)
	case len(o.Installs) == 0 && req.Hooks != "":
		place := map[string]string{
			record.HooksUser: "in your profile", record.HooksProject: "in this project", record.HooksManifest: "here",
		}[req.Hooks]
		target := req.Commands.ProfileFlags()
		if req.Hooks == record.HooksProject || req.Mode == record.ProjectMode {
			target = req.Commands.InProject()
		}
		if req.Mode == record.MarketplaceMode {
			target = req.Commands.InProfile(string(req.Mode))
		} else if req.Mode == record.ProjectMode && req.Name != "" {
			target = target.With("--namespace", req.Name)
		}
		p.Line("hookproof has installed no plugin %s, so there are no hooks to move. Install yours with %s.",
			place, target.Command("install SOURCE --hooks", req.Hooks))
	case len(o.Installs) == 0 && req.Name != "":
		p.Line("Nothing is installed here as %s, so there is nothing to %s.", req.Name, o.Command)
	case len(o.Installs) == 0:
		p.Line("Nothing is installed here, so there is nothing to %s.", o.Command)
	case o.DryRun:
		p.Line("\nDry run: nothing was written, and neither the loader nor the doctor has seen the result.")
	}
}

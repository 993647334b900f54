package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// outcome is what the commands that change installs print.
type outcome struct {
	SchemaVersion int              `json:"schemaVersion"`
	Command       string           `json:"command"`
	OK            bool             `json:"ok"`
	DryRun        bool             `json:"dryRun"`
	Installs      []install.Result `json:"installs"` // those that were dealt with, also before an error
	Live          []diag.Finding   `json:"live,omitempty"`
	Error         *advice.Problem  `json:"error,omitempty"` // the first, if several installs were refused
}

// print shows the results, and returns the error that ends the command.
func (o outcome) print(host *Host, req install.Request, asJSON bool, err error) error {
	if errors.Is(err, context.Canceled) {
		err = advice.Refuse("", "interrupted", "")
	}
	o.SchemaVersion, o.OK = 1, err == nil
	if err != nil {
		o.Error = advice.ProblemOf(advice.Split(err)[0]).Masked()
	}
	if asJSON {
		return cmp.Or(err, diag.WriteJSON(host.Stdout, o))
	}
	page := newPage(host, req.Project)
	page.view.Verbose = req.Verbose
	page.results(o)
	switch {
	case err != nil:
		page.findings(o.Error.Findings)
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
		page.line("hookproof has installed no plugin %s, so there are no hooks to move. Install yours with %s.",
			place, target.Command("install SOURCE --hooks", req.Hooks))
	case len(o.Installs) == 0 && req.Name != "":
		page.line("Nothing is installed here as %s, so there is nothing to %s.", req.Name, o.Command)
	case len(o.Installs) == 0:
		page.line("Nothing is installed here, so there is nothing to %s.", o.Command)
	case o.DryRun:
		page.line("\nDry run: nothing was written, and neither the loader nor the doctor has seen the result.")
	}
	return cmp.Or(err, page.flush())
}

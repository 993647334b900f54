package cli

import (
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/report"
)

type listCmd struct{ targetFlags }

// Help is the text below the usage line.
func (listCmd) Help() string {
	return `It shows what hookproof's receipts record. "hookproof doctor" tells whether that works, ` +
		`and also shows the plugins that came another way.

Examples:

	hookproof list                     your profile and the nearest project
	hookproof list --project . --json`
}

// Run prints the installs.
func (c *listCmd) Run(host *Host) error {
	req, err := c.requestOrNearest(host)
	if err != nil {
		return err
	}
	found, err := host.installer().List(host.Ctx, req)
	switch {
	case err != nil:
		return host.printOutcome(report.Outcome{Command: "list", Installs: []install.Result{}}, req, c.JSON, err)
	case c.JSON:
		return host.printJSON(struct {
			envelope
			install.Overview
		}{envelopeOf("list", nil), found}, nil)
	}
	p := host.page("text", req.Project)
	report.List(p, found)
	return p.Err()
}

package cli

import (
	"cmp"

	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/report"
)

type repairCmd struct {
	Source string `arg:"" optional:"" help:"Where to take damaged plugins from, in place of the recorded source."`
	targetFlags
	Plugin []string `placeholder:"NAME" help:"Restore only this plugin."`
	hooksFlag
	Attest bool `help:"Record your word that a portable package is active in Cursor."`
	Rebind bool `help:"Accept that the profile was moved or restored."`
	gateFlags
	writeFlags
}

// Help is the text below the usage line.
func (repairCmd) Help() string {
	return `With no target it covers your profile and the nearest project. ` +
		`A git source is read at the recorded commit.

Examples:

	hookproof repair                              after a fresh clone, or a deleted file
	hookproof repair --hooks user                 move plugin hooks into your hooks.json
	hookproof repair --hooks project --project .  the same for a project
	hookproof repair --force                      after a merge conflict in a receipt`
}

// Run restores installs to their receipts.
func (c *repairCmd) Run(host *Host) error {
	req, err := c.requestOrNearest(host)
	if err := cmp.Or(err, c.applyHooks(&req), c.applyGate(&req)); err != nil {
		return err
	}
	req.Plugins, req.Attest, req.Rebind = c.Plugin, c.Attest, c.Rebind
	req.Source = install.SourceOf(c.Source, host.Abs)
	c.applyWrite(&req)
	results, err := host.installer().Repair(host.Ctx, req)
	return host.printOutcome(report.Outcome{Command: "repair", DryRun: c.DryRun, Installs: results}, req, c.JSON, err)
}

package cli

import (
	"github.com/hookproof/hookproof/internal/install/report"
	"github.com/hookproof/hookproof/internal/text/advice"
)

type uninstallCmd struct {
	targetFlags
	Plugin []string `placeholder:"NAME" help:"Remove only this plugin."`
	All    bool     `help:"Remove every install of the profile, or with --project of that project."`
	writeFlags
}

// Help is the text below the usage line.
func (uninstallCmd) Help() string {
	return `It removes exactly what was installed, and keeps a copy of files that hooks added.

Examples:

	hookproof uninstall --project .
	hookproof uninstall --project . --plugin guard
	hookproof uninstall --plugin my-plugin          from your profile`
}

// Run removes installs or plugins.
func (c *uninstallCmd) Run(host *Host) error {
	req, err := c.request(host)
	switch {
	case err != nil:
		return err
	case c.Project == "" && len(c.Plugin) == 0 && !c.All && c.Name == "":
		return advice.Usagef("say what to remove: --project DIR, --plugin NAME or --all")
	case len(c.Plugin) > 0 && c.All:
		return advice.Usagef("--plugin and --all exclude each other")
	}
	req.Plugins, req.All = c.Plugin, c.All
	c.applyWrite(&req)
	results, err := host.installer().Uninstall(host.Ctx, req)
	return host.printOutcome(report.Outcome{Command: "uninstall", DryRun: c.DryRun, Installs: results}, req, c.JSON, err)
}

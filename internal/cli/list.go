package cli

import (
	"cmp"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
)

type listCmd struct{ targetFlags }

// Help is the text below the usage line.
func (listCmd) Help() string {
	return `It shows what the receipts record; "hookproof doctor" tells whether that works.

Examples:

	hookproof list                     your profile and the nearest project
	hookproof list --project . --json`
}

// Run prints the installs.
func (c *listCmd) Run(host *Host) error {
	req, err := c.request(host)
	if err != nil {
		return err
	}
	c.addNearestProject(host, &req)
	found, err := host.installer().List(host.Ctx, req)
	if err != nil {
		return outcome{Command: "list", Installs: []install.Result{}}.print(host, req, c.JSON, err)
	}
	if c.JSON {
		return diag.WriteJSON(host.Stdout, struct {
			SchemaVersion int    `json:"schemaVersion"`
			Command       string `json:"command"`
			OK            bool   `json:"ok"`
			install.Overview
		}{1, "list", true, found})
	}
	page := newPage(host, req.Project)
	for _, root := range found.Interrupted {
		page.warning("A change in " + root + " was interrupted. The next install, repair or uninstall undoes it.")
	}
	if len(found.Installs) == 0 {
		page.line("Nothing is installed.")
	}
	for _, listing := range found.Installs {
		facts := []string{string(listing.Mode)}
		if listing.State != record.Recorded {
			facts = append(facts, string(listing.State))
		}
		if listing.Hooks != "" && listing.Hooks != record.HooksManifest {
			facts = append(facts, "--hooks "+listing.Hooks)
		}
		page.line("%s in %s (%s)%s", cmp.Or(listing.Name, listing.Namespace), page.view.Path(listing.Path),
			strings.Join(facts, ", "), page.from(listing.Source))
		if listing.Problem != "" {
			page.warning(listing.Problem)
		}
		for _, plugin := range listing.Plugins {
			page.item(pluginTitle(plugin)+page.from(plugin.Source), packageFacts(plugin))
		}
		for _, hooks := range listing.Disabled {
			page.line("  disabled: %s", hooks.Describe())
		}
	}
	return page.flush()
}

package cli

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/report"
)

type inspectCmd struct {
	Source string   `arg:"" help:"A marketplace's or plugin's folder, or a git URL with an optional #ref."`
	Plugin []string `placeholder:"NAME" help:"Only this plugin. One in a repository of its own is fetched only if named."`
	formatFlags
	Verbose bool `help:"Also print all that may run and the always-on rules, and name every other part."`
}

// Help is the text below the usage line.
func (inspectCmd) Help() string {
	return `It reads the files, runs nothing, and changes no project or profile. ` +
		`Its remarks point at places worth a look; they are no verdict.

Examples:

	hookproof inspect github:acme/plugins
	hookproof inspect github:acme/plugins@v2 --plugin guard --verbose`
}

// Run prints what a source's plugins would run.
func (c *inspectCmd) Run(host *Host) error {
	req := install.Request{Source: install.SourceOf(c.Source, host.Abs), Verbose: c.Verbose}
	req.Plugins = c.Plugin
	found, err := host.installer().Inspect(host.Ctx, req)
	// A listing may have broken entries, but what was asked for by name must be there.
	named := len(c.Plugin) > 0 || len(found.Plugins) == 1
	broken := slices.ContainsFunc(found.Plugins, func(p install.InspectedPlugin) bool { return p.Problem != "" })
	if err == nil && named && broken {
		err = errReported
	}
	read := &found
	if err != nil && !errors.Is(err, errReported) {
		read = nil
	}
	if c.JSON || c.Format == "json" {
		return host.printJSON(struct {
			envelope
			*install.Inspection
		}{envelopeOf("inspect", err), read}, err)
	}
	p := host.page(c.Format, "")
	p.Verbose = c.Verbose
	if read != nil {
		report.Inspection(p, found, named || c.Verbose)
	}
	return cmp.Or(p.Err(), err)
}

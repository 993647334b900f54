package cli

import (
	"cmp"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/report"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

type installCmd struct {
	Source string `arg:"" optional:"" help:"A marketplace's or plugin's folder, or a git URL with an optional #ref. Without it, update from the recorded source."`
	targetFlags
	Plugin  []string `placeholder:"NAME" help:"Install only this plugin; later, add it to those installed."`
	Exclude []string `placeholder:"NAME" help:"Leave this plugin out."`
	Skill   []string `placeholder:"NAME" help:"Of a portable package, install only this skill."`
	Include []string `placeholder:"PATH" sep:"none" help:"Also copy this file or folder of the source, though its git ignores it."`
	Rule    *bool    `negatable:"" help:"Write the source's AGENTS.md as a project rule (the default)."`
	Like    string   `placeholder:"PROJECT" help:"Reproduce the installs of that project: sources, commits and options."`
	hooksFlag
	gateFlags
	liveFlags
	writeFlags
}

// Help is the text below the usage line.
func (installCmd) Help() string {
	return `It is one transaction: unless the doctor approves of the result, nothing is changed. ` +
		`Updates reuse the options.

Examples:

	hookproof install ./plugins --project .            for everyone who has this checkout
	hookproof install github:acme/plugins#v2 --project . --plugin guard
	hookproof install --project .                      update from the recorded source
	hookproof install --project . --like ../app        exactly what that project has
	hookproof install ./my-plugin                      into your own profile
	hookproof install ./my-plugin --hooks user         where plugin hooks do not fire`
}

// Run installs or updates.
func (c *installCmd) Run(host *Host) error {
	req, err := c.request(host)
	if err := cmp.Or(err, c.checkLike()); err != nil {
		return err
	}
	implied := req.Mode == ""
	if implied {
		req.Mode = record.LocalMode
	}
	if err := c.applyHooks(&req); err != nil {
		return err
	}
	if implied && c.Source == "" {
		req.Mode = ""
		host.Notify("No --project was given, so this updates what is installed in your profile.")
	} else if implied {
		host.Notify("No --project was given, so this installs into your profile (--mode local).")
	}
	if err := cmp.Or(c.applyGate(&req), c.checkLive(req.Profile, c.DryRun)); err != nil {
		return err
	}
	if err := checkProfile(req.Profile); err != nil && c.Live {
		return err
	}
	req.Plugins, req.Exclude, req.Skills, req.Rule = c.Plugin, c.Exclude, c.Skill, c.Rule
	req.Include = c.Include
	req.Source = install.SourceOf(c.Source, host.Abs)
	c.applyWrite(&req)
	var results []install.Result
	if c.Like != "" {
		results, err = host.installer().InstallLike(host.Ctx, req, host.Abs(c.Like))
	} else {
		results, err = host.installer().Install(host.Ctx, req)
	}
	out := report.Outcome{Command: "install", DryRun: c.DryRun, Installs: results}
	if err != nil || !c.Live {
		return host.printOutcome(out, req, c.JSON, err)
	}
	return c.watchLive(host, req, out)
}

// checkLike refuses what would make the result of --like differ from its model.
func (c *installCmd) checkLike() error {
	lists := len(c.Plugin) + len(c.Exclude) + len(c.Skill) + len(c.Include) + len(c.Unignore) + len(c.AllowEvent)
	switch {
	case c.Like == "":
		return nil
	case c.Project == "":
		return advice.Usagef("--like needs --project: the project that is to get the installs")
	case c.Source != "" || lists > 0 || c.Rule != nil || c.Hooks != nil:
		return advice.Usagef("--like takes the source, the selection and the options from the other project")
	}
	return nil
}

// watchLive follows an install with the doctor's --live. The install stands whatever that finds.
func (c *installCmd) watchLive(host *Host, req install.Request, out report.Outcome) error {
	if !c.JSON {
		if err := host.printOutcome(out, req, false, nil); err != nil {
			return err
		}
	}
	options := host.doctorOptions(req.Project, req.Profile)
	options.Ignore, options.AllowEvents = c.Ignore, c.AllowEvent
	options.Logs, options.Live = host.Abs(c.Logs), c.live(host)
	found, err := doctor.Run(host.Ctx, options)
	if c.JSON {
		out.Live = found.Findings
		return host.printOutcome(out, req, true, err)
	}
	if err != nil {
		return err
	}
	return options.Print(host.Stdout, found, "text", host.view(options.Project))
}

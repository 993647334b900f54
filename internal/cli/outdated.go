package cli

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/report"
	"github.com/hookproof/hookproof/internal/text/advice"
)

type outdatedCmd struct {
	Projects []filePath `arg:"" optional:"" name:"project" help:"The projects to check. Without any, your profile and the nearest project."`
	Profile  string     `placeholder:"DIR" help:"Check the installs in this .cursor folder."`
	formatFlags
	Verbose bool `help:"Show each update with the diff of every file."`
}

// Help is the text below the usage line.
func (outdatedCmd) Help() string {
	return `It changes nothing, and exits with 1 if an install is behind, damaged or missing, ` +
		`or could not be checked. A pin that still holds is not behind.

Examples:

	hookproof outdated ~/work/*
	hookproof outdated . --format markdown   the review of each update, for a pull request`
}

// Run compares installs with their sources.
func (c *outdatedCmd) Run(host *Host) error {
	requests, err := c.requests(host)
	if err != nil {
		return err
	}
	standings, err := host.installer().Outdated(host.Ctx, requests)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(standings, func(s install.Standing) bool { return s.Status != install.UpToDate }) {
		err = errReported
	}
	if c.JSON || c.Format == "json" {
		return host.printJSON(struct {
			envelope
			Installs []install.Standing `json:"installs"`
		}{envelopeOf("outdated", err), standings}, err)
	}
	p := host.page(c.Format, host.Dir)
	p.Verbose = c.Verbose
	report.Standings(p, standings)
	return cmp.Or(p.Err(), err)
}

// requests returns one for each project, and one for the profile if that is meant.
func (c *outdatedCmd) requests(host *Host) ([]install.Request, error) {
	var targets []targetFlags
	for _, project := range c.Projects {
		if project == "" {
			return nil, advice.Usagef("a PROJECT is empty")
		}
		targets = append(targets, targetFlags{Project: string(project)})
	}
	if len(targets) == 0 || c.Profile != "" {
		targets = append(targets, targetFlags{Profile: c.Profile})
	}
	var requests []install.Request
	for _, target := range targets {
		req, err := target.requestOrNearest(host)
		if err != nil {
			return nil, err
		}
		req.Verbose = c.Verbose
		requests = append(requests, req)
	}
	return requests, nil
}

package cli

import (
	"cmp"
	"fmt"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
	"github.com/hookproof/hookproof/internal/trial/probe"
)

type probeCmd struct {
	hostsFlag
	Project    string   `placeholder:"DIR" help:"A project, or a plugin's or marketplace's source. By default the nearest one."`
	Act        []string `placeholder:"NAME" sep:"none" help:"Try only this act, or the case of this name."`
	List       bool     `help:"Show the acts, and run nothing."`
	Save       bool     `help:"Add what fails to the test file, as cases."`
	DryRun     bool     `help:"With --save, show the change to the test file and write nothing. The guards still run."`
	Yes        bool     `short:"y" help:"Do not ask before running the guards."`
	Verbose    bool     `short:"v" help:"List every form and every act."`
	Format     string   `enum:"text,json,markdown,github" default:"text" placeholder:"text|json|markdown|github" help:"How to print the results."`
	JSON       bool     `name:"json" help:"The same as --format json."`
	AllowEvent []string `placeholder:"NAME" help:"Accept an event of a newer Cursor in the hooks files."`
}

// Help is the text below the usage line.
func (probeCmd) Help() string {
	return `It hands your guards the ordinary spellings of what people guard against. A guard that stops one of them
should stop the others. No command is run, but the guards are, hundreds of times: it lists them and asks first.

Examples:

	hookproof probe                        where do my guards not hold?
	hookproof probe --act force-push -v    one act, with every form that passes
	hookproof probe --save                 keep what fails as cases of hookproof test
	hookproof probe --yes --format github  for CI`
}

// Run probes the guards and prints the results.
func (c *probeCmd) Run(host *Host) error {
	options, err := c.options(host)
	if err != nil {
		return err
	}
	p := host.page(c.Format, options.Project)
	p.Verbose, p.Repository = c.Verbose, survey.Repository(cmp.Or(options.Project, host.Dir))
	if c.List {
		return probe.List(p, c.Format, options.Hosts[0], c.Act)
	}
	report, err := probe.Run(host.Ctx, options)
	if host.Terminal(host.Stderr) && report.Calls > 0 {
		fmt.Fprintf(host.Stderr, "\r%*s\r", len(progress(report.Calls)), "")
	}
	if err != nil {
		return err
	}
	if c.Save {
		err = report.Save(host.Ctx, host.Engine(), host.Profile(""), c.DryRun)
	}
	return endOfTrial(p, report.OK, report.Mistakes, err, report.Print(p, c.Format))
}

func progress(calls int) string { return "Probing: " + english.Plural(calls, "call") }

func (c *probeCmd) options(host *Host) (probe.Options, error) {
	where := host.trialOptions(c.Project, c.AllowEvent)
	options := probe.Options{Options: where, Hosts: c.chosen(where), Acts: c.Act, Notes: host.notes(where.Project)}
	options.Confirm = func() error { return confirm(host, c.Yes) }
	if host.Terminal(host.Stderr) {
		options.Progress = func(calls int) { fmt.Fprint(host.Stderr, "\r"+progress(calls)) }
	}
	switch {
	case c.DryRun && !c.Save:
		return options, advice.Usagef("--dry-run needs --save; --list shows the acts and runs nothing")
	case c.Save && len(options.Hosts) > 1:
		return options, advice.Usagef("--save keeps what one host fails: name it with --host")
	case c.List && (c.Save || c.Format == "github"):
		return options, advice.Usagef("--list runs nothing, so there is nothing to save or annotate")
	case c.List:
		return options, chooseFormat(&c.Format, c.JSON)
	}
	return options, cmp.Or(hooktest.CheckRoot(where, host.Dir, "probe", "guards"), chooseFormat(&c.Format, c.JSON))
}

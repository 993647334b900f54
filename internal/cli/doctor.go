package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/author/manual"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/advice"
)

type doctorCmd struct {
	Dir string `arg:"" optional:"" help:"The same as --project DIR."`
	hostsFlag
	Project    string   `placeholder:"DIR" help:"The project, or a plugin's or marketplace's source. By default the nearest folder with .cursor or .git."`
	Profile    string   `placeholder:"DIR" help:"The user's .cursor folder or, with one other --host, that host's."`
	Scope      string   `enum:"all,project" default:"all" placeholder:"all|project" help:"With project, read nothing outside the project; for CI."`
	Format     string   `enum:"text,json,sarif,github,markdown" default:"text" placeholder:"text|json|sarif|github|markdown" help:"How to print the findings; markdown is for a bug report."`
	JSON       bool     `name:"json" help:"The same as --format json."`
	OS         []string `name:"os" enum:"linux,darwin,windows" placeholder:"linux|darwin|windows" help:"Judge commands as they would run on this system; may be repeated."`
	Strict     bool     `help:"Exit with 1 on a warning too."`
	Verbose    bool     `short:"v" help:"Show every remark in full."`
	Ignore     []string `placeholder:"CODE" help:"Leave out the findings with this code or name."`
	AllowEvent []string `placeholder:"NAME" help:"Accept an event of a newer Cursor."`
	Fix        bool     `help:"Repair what has one right answer."`
	DryRun     bool     `help:"With --fix, show the diffs and write nothing."`
	Explain    string   `placeholder:"CODE|EVENT" help:"Explain a finding's code or an event, and check nothing."`
	Trace      string   `placeholder:"EVENT" help:"List which hooks an event would run, and why the others would not."`
	Match      string   `placeholder:"TEXT" help:"With --trace or --run: the tool, command line or file that the event is about."`

	replayFlags
	liveFlags
}

// Help is the text below the usage line.
func (doctorCmd) Help() string {
	return `Unless asked to with --fix, --run or --live, it changes no file and runs no hook.

Examples:

	hookproof doctor                                   check this project and your profile
	hookproof doctor --trace preToolUse --match Shell  which hooks see a shell command?
	hookproof doctor --fix --dry-run                   show the repairs as diffs
	hookproof doctor --fix --os windows                make shell hooks run on Windows too
	hookproof doctor --format markdown                 a report for a bug, or for a coding agent
	hookproof doctor --scope project --format github   annotate a pull request`
}

// Run checks, after any repairs, and prints the report.
func (c *doctorCmd) Run(host *Host) error {
	if c.Explain != "" {
		return host.printText(manual.Explain(hosts.ByID(c.Host[0]), c.Explain))
	}
	if c.Dir != "" && c.Project != "" {
		return advice.Usagef("DIR and --project both name the project: use one")
	}
	c.Project = cmp.Or(c.Project, c.Dir)
	if err := chooseFormat(&c.Format, c.JSON); err != nil {
		return err
	}
	options, err := c.options(host)
	if err != nil {
		return err
	}
	var repairs doctor.Repairs
	if c.Fix {
		if repairs, err = c.fix(host, options); err != nil {
			return err
		}
	}
	report, err := doctor.RunOnHosts(host.Ctx, options)
	if err != nil {
		return err
	}
	report.Fixes = repairs.Fixed
	view := host.view(options.Project)
	view.Verbose = c.Verbose
	if err := options.Print(host.Stdout, report, c.Format, view); err != nil {
		return err
	}
	if !report.OK {
		return errReported
	}
	return nil
}

// doctorOptions returns the options for a plain examination of what --project and --profile name.
// Either may be "", for the nearest project and the default profile.
func (h *Host) doctorOptions(project, profile string) doctor.Options {
	options := doctor.Options{Version: Version()}
	options.Project, options.Profile, options.Home = h.Abs(project), h.Profile(profile), h.Home
	options.Commands = h.commands(project, profile)
	options.HostOS, options.Env, options.Getenv, options.Now = h.OS, h.Env, h.Getenv, h.Now()
	if project == "" {
		options.Project = doctor.FindProject(h.Dir, h.Home)
	}
	return options
}

// options turns the flags into options. Whatever is wrong with them is found here, before anything is written.
func (c *doctorCmd) options(host *Host) (doctor.Options, error) {
	options := host.doctorOptions(c.Project, c.Profile)
	options.ProjectOnly, options.Logs = c.Scope == "project", host.Abs(c.Logs)
	options.Hosts = c.chosen(options.Options)
	if options.Options = options.For(options.Hosts[0]); c.Profile != "" && len(c.Host) == 1 && c.Host[0] != "all" {
		options.Profile = host.Profile(c.Profile)
	}
	options.Ignore, options.AllowEvents, options.Strict = c.Ignore, c.AllowEvent, c.Strict
	options.Trace, options.Match, options.Live = c.Trace, c.Match, c.live(host)
	c.OS = slices.Compact(slices.Sorted(slices.Values(c.OS)))
	if len(c.OS) == 1 {
		options.OS = c.OS[0]
	} else {
		options.Systems = c.OS
	}
	_, err := doctor.CodeIDs("--ignore", c.Ignore)
	err = cmp.Or(err,
		c.checkCombination(host, options), options.CheckTrace(),
		c.checkLive(options.Profile, c.DryRun), c.checkPlaces(options))
	if err == nil {
		options.Replay, err = c.replay(host, options)
	}
	return options, err
}

// checkCombination refuses flags that need or exclude each other.
func (c *doctorCmd) checkCombination(host *Host, options doctor.Options) error {
	switch {
	case len(options.Hosts) > 1 && (c.Trace != "" || c.Replay || c.Live):
		return advice.Usagef("--trace, --run and --live are about one host: name it with --host")
	case options.Host != hosts.All[0] && (c.Live || c.Logs != ""):
		return advice.Usagef("--live and --logs are for Cursor alone; --run tries the hooks of %s", options.Host)
	case c.Match != "" && c.Trace == "" && !c.Replay:
		return advice.Usagef("--match needs --trace or --run")
	case len(c.OS) > 1 && (c.Trace != "" || c.Replay || c.Live):
		return advice.Usagef("--trace, --run and --live are about one system: give --os once")
	case c.Payload != "" && !c.Replay:
		return advice.Usagef("--payload needs --run")
	case c.Replay && (c.Fix || c.Live) && !c.Yes && !host.Terminal(host.Stdin):
		return errNoTerminal()
	case c.Live && c.Scope == "project":
		return advice.Usagef("--live needs your profile, which --scope project leaves alone")
	case c.DryRun && !c.Fix && !c.Replay:
		return advice.Usagef("--dry-run needs --fix: without it the doctor writes nothing")
	case c.DryRun && c.Replay:
		return advice.Usagef("--run has no dry run; --trace EVENT lists what it would run")
	}
	return nil
}

// checkPlaces refuses a project or a profile that cannot be examined.
func (c *doctorCmd) checkPlaces(options doctor.Options) error {
	switch {
	case c.Dir != "" && !tree.IsFolder(options.Project):
		return advice.Usagef("%s is not a folder", options.Project)
	case c.Project != "" && !tree.IsFolder(options.Project):
		return advice.Usagef("--project: %s is not a folder", options.Project)
	case options.ProjectOnly && options.Project == "":
		return &advice.Problem{
			Cause: "no folder from here upward has .cursor or .git", Fix: "Name the project with --project DIR.",
			Usage: true,
		}
	case c.Profile != "":
		return checkProfile(options.Profile)
	}
	return nil
}

// fix makes or shows the repairs. Beside a report for a program, they go to stderr.
func (c *doctorCmd) fix(host *Host, options doctor.Options) (doctor.Repairs, error) {
	repairs, err := doctor.Fix(host.Ctx, options, host.Engine(), c.DryRun)
	p := host.page("text", options.Project)
	if c.Format != "text" {
		p = host.notes(options.Project)
	}
	for _, skip := range repairs.Skipped {
		host.Notify(skip.Code + " in " + p.Path(skip.File) + " was left alone: " + skip.Reason)
	}
	for _, note := range repairs.Notes {
		host.Notify(note)
	}
	repairs.Print(p, c.DryRun, err)
	return repairs, err
}

type replayFlags struct {
	Replay  bool   `name:"run" help:"Run the hooks with sample payloads, as Cursor would, and judge their replies."`
	Payload string `placeholder:"FILE" help:"With --run, send this JSON payload to the hooks of its event."`
	Yes     bool   `short:"y" help:"Do not ask before running hooks or changing files."`
}

func errNoTerminal() error {
	return &advice.Problem{
		Cause: "there is no terminal to ask on", State: advice.NotRun, Fix: "Pass --yes to run these hooks.",
		Usage: true,
	}
}

// replay returns what --run asks of the doctor, or nil without that flag.
func (f replayFlags) replay(host *Host, options doctor.Options) (*doctor.Replay, error) {
	if !f.Replay {
		return nil, nil
	}
	asked := &doctor.Replay{Dir: host.Dir, PayloadFile: f.Payload, Notes: host.notes(options.Project)}
	asked.Confirm = func() error { return confirm(host, f.Yes) }
	if f.Payload == "" {
		return asked, nil
	}
	if options.Match != "" {
		return nil, advice.Usagef("--payload and --match both supply the input: use one")
	}
	return asked, asked.ReadPayload(host.Abs(f.Payload), options)
}

// confirm gets the user's consent to run hooks, unless --yes has given it.
func confirm(host *Host, yes bool) error {
	if yes {
		return nil
	}
	if !host.Terminal(host.Stdin) {
		return errNoTerminal()
	}
	fmt.Fprint(host.Stderr, "Run them? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(host.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-host.Ctx.Done():
		fmt.Fprintln(host.Stderr)
		return host.Ctx.Err()
	case said := <-answer:
		if said != "y" && said != "yes" {
			host.Notify("Nothing was run.")
			return errReported
		}
		return nil
	}
}

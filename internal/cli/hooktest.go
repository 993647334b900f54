package cli

import (
	"cmp"
	"errors"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

type testCmd struct {
	File []filePath `arg:"" optional:"" help:"Test files to run in place of the usual ones."`
	hostsFlag
	Project    string   `placeholder:"DIR" help:"A project, or a plugin's or marketplace's source. By default the nearest one."`
	Filter     string   `placeholder:"TEXT" help:"Run only the cases whose name or action holds this text."`
	Format     string   `enum:"text,json,junit,github" default:"text" placeholder:"text|json|junit|github" help:"How to print the results."`
	JSON       bool     `name:"json" help:"The same as --format json."`
	AllowEvent []string `placeholder:"NAME" help:"Accept an event of a newer Cursor in the hooks files."`
}

// filePath is an argument that names a file. Unlike a plain list of texts, a list of these is not split at commas.
type filePath string

// Help is the text below the usage line.
func (testCmd) Help() string {
	return `The cases are in .cursor/hooks.test.json of a project, and in hooks/hooks.test.json of a plugin:

	{"version": 1, "cases": [
	  {"shell": "rm -rf src", "expect": "blocked"},
	  {"read": "README.md", "expect": "allowed"}]}

It runs those hooks for real and without asking, but never your profile's. The action is only data: nothing runs rm.

Examples:

	hookproof test                            the cases of this project or plugin
	hookproof test --project ./marketplace    those of each of its plugins
	hookproof test --filter 'git push'        some of them
	hookproof test --format junit >hooks.xml  for CI`
}

// Run runs the cases and prints the results.
func (c *testCmd) Run(host *Host) error {
	options, err := c.options(host)
	if err != nil {
		return err
	}
	p := host.page("text", options.Project)
	text := &hooktest.Text{Page: p}
	if c.Format == "text" {
		options.Finished = text.Case
	}
	report, err := hooktest.Run(host.Ctx, options)
	if err != nil {
		return err
	}
	problems := []error{text.End(report, c.Format, cmp.Or(options.Project, host.Dir))}
	for _, mistake := range report.Mistakes {
		problems = append(problems, errors.New(page.Safe(mistake.Describe(p.View))))
	}
	if err := errors.Join(problems...); err != nil || report.OK {
		return err
	}
	return errReported
}

func (c *testCmd) options(host *Host) (hooktest.Options, error) {
	options := hooktest.Options{
		Options: host.doctorOptions(c.Project, "").Options, ProjectNamed: c.Project != "", Filter: c.Filter,
	}
	options.AllowEvents, options.ProjectOnly = c.AllowEvent, true
	if c.Project == "" {
		options.Project = hooktest.FindRoot(host.Dir, host.Home)
	}
	options.Hosts = c.chosen(options.Options)
	for _, file := range c.File {
		if file == "" {
			return options, advice.Usagef("a FILE is empty")
		}
		if tree.IsFolder(host.Abs(string(file))) {
			return options, advice.Usagef("%s is a folder: name it with --project", file)
		}
		options.Files = append(options.Files, host.Abs(string(file)))
	}
	switch {
	case c.Project != "" && !tree.IsFolder(options.Project):
		return options, advice.Usagef("--project: %s is not a folder", options.Project)
	case c.Project != "" && tree.SameFile(options.Project, host.Home):
		return options, advice.Usagef("--project: the home directory holds your own hooks, which a test never runs")
	case options.Project == "" && len(options.Files) == 0:
		return options, &advice.Problem{
			Cause: "there are no cases: neither " + host.Dir + " nor a folder above it is a project or a plugin",
			Fix:   "Name one with --project DIR, or start with `hookproof init EVENT`.",
		}
	}
	return options, chooseFormat(&c.Format, c.JSON)
}

package cli

import (
	"cmp"
	"errors"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/survey"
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
	return endOfTrial(p, report.OK, report.Mistakes, text.End(report, c.Format, cmp.Or(options.Project, host.Dir)))
}

func (c *testCmd) options(host *Host) (hooktest.Options, error) {
	where := host.trialOptions(c.Project, c.AllowEvent)
	options := hooktest.Options{Options: where, Hosts: c.chosen(where), ProjectNamed: c.Project != "", Filter: c.Filter}
	for _, file := range c.File {
		if file == "" {
			return options, advice.Usagef("a FILE is empty")
		}
		if tree.IsFolder(host.Abs(string(file))) {
			return options, advice.Usagef("%s is a folder: name it with --project", file)
		}
		options.Files = append(options.Files, host.Abs(string(file)))
	}
	err := chooseFormat(&c.Format, c.JSON)
	if options.Project != "" || len(options.Files) == 0 {
		err = cmp.Or(hooktest.CheckRoot(where, host.Dir, "test", "cases"), err)
	}
	return options, err
}

// trialOptions says where test and probe find hooks: in the named folder, or in the nearest project or plugin.
func (h *Host) trialOptions(project string, allowEvents []string) survey.Options {
	options := h.doctorOptions(project, "").Options
	options.AllowEvents, options.ProjectOnly = allowEvents, true
	if project == "" {
		options.Project = hooktest.FindRoot(h.Dir, h.Home)
	}
	return options
}

// endOfTrial returns the error with which test or probe ends.
func endOfTrial(p *page.Page, ok bool, mistakes []hooktest.Mistake, problems ...error) error {
	for _, mistake := range mistakes {
		problems = append(problems, &advice.Problem{Cause: mistake.Describe(p.View)})
	}
	if err := errors.Join(problems...); err != nil || ok {
		return err
	}
	return errReported
}

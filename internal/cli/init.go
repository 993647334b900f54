package cli

import (
	"cmp"
	"path/filepath"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/author"
	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/quote"
)

type initCmd struct {
	Event   string `arg:"" help:"The event that calls the hook, such as beforeShellExecution."`
	Project string `placeholder:"DIR" help:"The project; by default the nearest, or this folder. With --plugin, the folder that is or holds the plugin."`
	Lang    string `enum:"sh,node,python" default:"sh" placeholder:"sh|node|python" help:"The script's language."`
	Plugin  string `placeholder:"NAME" help:"Add the hook to this plugin, which is created in ./NAME if it is new."`
	DryRun  bool   `help:"Show the changes and write nothing."`
	JSON    bool   `name:"json" help:"Print the result as JSON."`
}

// Help is the text below the usage line.
func (initCmd) Help() string {
	return `It overwrites nothing. "hookproof events" lists the events.

Examples:

	hookproof init beforeShellExecution          a guard against destructive commands
	hookproof init beforeReadFile --lang node    a guard for files with secrets
	hookproof init afterFileEdit --plugin tidy   a formatter, as a plugin
	hookproof init stop --lang python            a skeleton, as for any other event`
}

// Run adds the hook, or shows what would change.
func (c *initCmd) Run(host *Host) error {
	event, err := lookupEvent(c.Event)
	if err != nil {
		return err
	}
	dir := host.Abs(c.Project)
	if dir == "" && c.Plugin == "" {
		dir = doctor.FindProject(host.Dir, host.Home)
	}
	dir = cmp.Or(dir, host.Dir)
	result, err := author.Init(host.Ctx, host.Engine(), author.Request{
		Event: event, Language: starter.Language(c.Lang), Dir: dir, Plugin: c.Plugin,
		Profile: host.Profile(""), OS: host.OS, DryRun: c.DryRun,
	})
	switch {
	case c.JSON:
		return cmp.Or(err, c.printJSON(host, result, err))
	case err != nil:
		return err
	}
	return c.print(host, dir, result)
}

func (c *initCmd) printJSON(host *Host, result author.Result, err error) error {
	report := struct {
		SchemaVersion int    `json:"schemaVersion"`
		Command       string `json:"command"`
		OK            bool   `json:"ok"`
		DryRun        bool   `json:"dryRun"`
		Event         string `json:"event"`
		*author.Result
		Error *advice.Problem `json:"error,omitempty"`
	}{SchemaVersion: 1, Command: "init", OK: err == nil, DryRun: c.DryRun, Event: c.Event}
	if err != nil {
		report.Error = advice.ProblemOf(err).Masked()
	} else {
		report.Result = &result
	}
	return diag.WriteJSON(host.Stdout, report)
}

func (c *initCmd) print(host *Host, dir string, result author.Result) error {
	page := newPage(host, host.Dir)
	if len(result.Changes) == 0 {
		page.line("Nothing to change: %s is there, with its entry and its cases.", page.view.Path(result.Script))
	} else if !c.DryRun {
		page.line("Added a hook for %s, which %s.", c.Event, result.Purpose)
	}
	notes := map[string]string{result.TestsFile: "(" + diag.Plural(result.Cases, "case") + ")"}
	for _, change := range result.Changes {
		file := filepath.Join(dir, change.Path)
		if c.DryRun {
			_ = diag.TextDiff(page, "Would "+change.Action+" "+page.view.Path(file), change.Diff, page.view)
		} else {
			page.line("  %sd %s %s", change.Action, page.view.Path(file), notes[file])
		}
	}
	for _, warning := range result.Warnings {
		page.warning(warning)
	}
	if c.DryRun {
		page.line("\nDry run: nothing was written.")
	}
	if c.DryRun || len(result.Changes) == 0 {
		return page.flush()
	}
	commands := host.commands("", "")
	if c.Plugin != "" {
		commands = host.commands(shortest(host.Dir, result.Root), "")
	} else if c.Project != "" {
		commands = host.commands(c.Project, "")
	}
	page.line("\nNext")
	page.line("  Edit the script, and run its cases with %s.", commands.Doctor().Command("test"))
	if result.NotOnWindows {
		page.line("  Make it run on Windows too with %s.",
			commands.Doctor().Command("doctor", "--fix", "--os", "windows"))
	}
	if c.Plugin != "" {
		source := quote.For(host.OS, shortest(host.Dir, result.Root))
		page.line("  Try the plugin in your own Cursor with %s.", advice.Target{}.Command("install", source))
	}
	return page.flush()
}

// shortest returns a path relative to dir if it lies there, and otherwise as it is.
func shortest(dir, location string) string {
	if relative, err := filepath.Rel(dir, location); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return location
}

package author

import (
	"path/filepath"

	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Print tells what came of a request, and what to do next. The commands mean the project or the plugin.
func (r Result) Print(p *page.Page, req Request, commands advice.Commands) {
	if len(r.Changes) == 0 {
		p.Line("Nothing to change: %s is there, with its entry and its cases.", p.Path(r.Script))
	} else if !req.DryRun {
		p.Line("Added a hook for %s, which %s.", req.Event.Name, r.Purpose)
	}
	notes := map[string]string{r.TestsFile: "(" + english.Plural(r.Cases, "case") + ")"}
	for _, change := range r.Changes {
		file := filepath.Join(req.Dir, change.Path)
		if req.DryRun {
			p.Diffs(page.Diff{Title: "Would " + change.Action + " " + p.Path(file), Text: change.Diff})
		} else {
			p.Line("  %sd %s %s", change.Action, p.Path(file), notes[file])
		}
	}
	p.Warnings(r.Warnings...)
	if req.DryRun {
		p.Line("\nDry run: nothing was written.")
	}
	if req.DryRun || len(r.Changes) == 0 {
		return
	}
	p.Heading(1, "Next")
	p.Line("  Edit the script, and run its cases with %s.", commands.Doctor().Command("test"))
	if r.NotOnWindows {
		p.Line("  Make it run on Windows too with %s.",
			commands.Doctor().Command("doctor", "--fix", "--os", "windows"))
	}
	if req.Plugin != "" {
		source := quote.For(req.OS, commands.Project)
		p.Line("  Try the plugin in your own Cursor with %s.", advice.Target{}.Command("install", source))
	}
}

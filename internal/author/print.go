package author

import (
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/codex"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// Print tells what came of a request, and what to do next. The commands mean the project or the plugin.
func (r Result) Print(p *page.Page, req Request, commands advice.Commands) {
	if len(r.Changes) == 0 {
		p.Line("Nothing to change: %s is there, with its entries and its cases.", p.Path(r.Script))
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
	for _, id := range r.Skipped {
		p.Line("Skipped %s, which has no event like %s.", hosts.ByID(id), req.Event.Name)
	}
	p.Warnings(r.Warnings...)
	if req.DryRun {
		p.Line("\nDry run: nothing was written.")
	}
	if req.DryRun || len(r.Changes) == 0 {
		return
	}
	p.Heading(1, "Next")
	target := commands.Doctor()
	served := lists.Filter(req.Hosts, func(h *host.Host) bool { return !slices.Contains(r.Skipped, h.ID) })
	if len(served) > 1 {
		target = target.With("--host", "all")
	} else if served[0] != cursor.Host {
		target = target.With("--host", served[0].ID)
	}
	p.Line("  Edit the script, and run its cases with %s.", target.Command("test"))
	if r.Guards {
		p.Line("  See whether it still holds with %s.", target.Command("probe"))
	}
	if slices.Contains(served, codex.Host) {
		p.Line("  In Codex, trust the project, then the hook under /hooks, and again after its entry or its plugin changes.")
		p.Line("  Until then Codex skips the hook without a word.")
	}
	if req.Plugin != "" && served[0] == cursor.Host {
		source := quote.For(req.OS, commands.Project)
		p.Line("  Try the plugin in your own Cursor with %s.", advice.Target{}.Command("install", source))
	}
}

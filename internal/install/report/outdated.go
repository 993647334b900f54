package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Standings prints how installs stand against their sources: a table, what is off or damaged, and each update once.
func Standings(out *page.Page, standings []install.Standing) {
	p := printer{out}
	if len(standings) == 0 {
		p.Line(nothingInstalled)
		return
	}
	rows := lists.Map(standings, p.row)
	p.Table([]string{"Where", "Source", "Installed", "Available", "Newest tag", "State"}, rows)
	p.switchedOff(standings)
	for _, s := range standings {
		p.damage(s)
	}
	for _, u := range p.updatesOf(standings) {
		p.update(u)
	}
}

// row returns the cells of an install in the table.
func (p printer) row(s install.Standing) (cells []page.Fact) {
	has, holds := fmt.Sprintf("%.12s", s.Source.Commit), fmt.Sprintf("%.12s", s.Latest)
	if len(s.Plugins) == 1 && s.Plugins[0].Version != "" {
		plugin := s.Plugins[0]
		has = cmp.Or(plugin.WasVersion, plugin.Version) + " " + has
		if s.Status != install.Unchecked {
			holds = plugin.Version + " " + holds
		}
	}
	name, state := cmp.Or(s.Name, s.Namespace), string(s.Status)
	if s.Source.Ref != "" {
		name += "#" + s.Source.Ref
	} else if s.Source.URL == "" && s.Source.Path != "" {
		name += " (a folder)"
	}
	if s.Pinned && s.Status == install.UpToDate {
		state = "pinned"
	}
	if len(s.Damage) > 0 && s.Status != install.Damaged {
		state += ", damaged"
	}
	for _, cell := range []string{p.placeOf(s), name, has, holds, s.NewestTag} {
		cells = append(cells, fact("", cmp.Or(strings.TrimSpace(cell), "-")))
	}
	return append(cells, fact(state, ""))
}

func (p printer) placeOf(s install.Standing) string {
	switch s.Project {
	case "":
		return strings.TrimSpace("profile " + string(s.Mode))
	case p.Project:
		return "."
	}
	return p.Path(s.Project)
}

// update is what `install` would do to some installs alike, or why they could not be checked.
type update struct {
	install.Standing
	places []string
	items  []page.Item
	diffs  []page.Diff
}

// updatesOf returns each distinct update once, since many projects share one.
func (p printer) updatesOf(standings []install.Standing) []*update {
	var updates []*update
	known := map[string]*update{}
	for _, s := range standings {
		if s.Status == install.UpToDate || s.Status == install.Damaged {
			continue
		}
		u := &update{Standing: s}
		if s.Status == install.Behind {
			u.items, u.diffs = p.itemsOfUpdate(s), reviewDiffs(s.Plugins, s.Rule)
		}
		key := fmt.Sprint(s.Name, s.Source, s.Problem, s.Warnings, u.items, u.diffs)
		if known[key] == nil {
			known[key], updates = u, append(updates, u)
		}
		known[key].places = append(known[key].places, p.placeOf(s))
	}
	return updates
}

func (p printer) itemsOfUpdate(s install.Standing) []page.Item {
	changing := lists.Filter(s.Plugins, func(one install.PluginSummary) bool { return one.Change != install.Same })
	items := p.reviewItems(changing)
	if rule := s.Rule; rule != nil && rule.Change == behavior.Removed {
		items = append(items, worded("- the rule from AGENTS.md"))
	} else if rule != nil {
		facts := []page.Fact{ruleFact(changeWords[rule.Change]+" ", rule.Rule), fact("to decline it", "--no-rule")}
		facts = append(facts, remarkFacts(rule.Remarks)...)
		items = append(items, worded("~ the rule from AGENTS.md", facts...))
	}
	if len(items) == 0 && s.Rewrites {
		return []page.Item{worded("no file's content changes, only a run bit or the entry of a moved hook")}
	}
	if len(items) == 0 {
		return []page.Item{worded("only the recorded commit changes, and no installed file")}
	}
	return items
}

func (u *update) title() string {
	title := installTitle(u.Standing, english.Some(u.places, "project", false))
	switch {
	case u.Status == install.Unchecked:
		return title + " could not be checked"
	case u.Status == install.Missing && u.Namespace == "":
		return "an install in " + title + " is missing"
	}
	return title + " is " + string(u.Status)
}

func installTitle(s install.Standing, place string) string {
	if name := cmp.Or(s.Name, s.Namespace); name != "" {
		return name + " in " + place
	}
	return place
}

// switchedOff lists the installs with disabled hooks.
func (p printer) switchedOff(standings []install.Standing) {
	var items []page.Item
	for _, s := range standings {
		it := named(installTitle(s, p.placeOf(s)))
		for _, hooks := range s.Disabled {
			it.Facts = append(it.Facts, fact("disabled", hooks.Describe()))
		}
		if len(it.Facts) > 0 {
			items = append(items, it)
		}
	}
	if len(items) > 0 {
		p.Heading(1, "Switched off")
		p.Items(items...)
	}
}

// damage tells what is wrong in each file of an install, and each distinct fix once.
func (p printer) damage(s install.Standing) {
	if len(s.Damage) == 0 {
		return
	}
	var items []page.Item
	var fixes []string
	for _, f := range s.Damage {
		items = append(items, named(p.Path(f.File), fact(f.Code, f.Message)))
		if f.Fix != "" {
			fixes = append(fixes, advice.Sentence(f.Fix))
		}
	}
	p.Heading(1, "%s is damaged", installTitle(s, p.placeOf(s)))
	p.Items(items...)
	for _, fix := range lists.Distinct(fixes) {
		p.Line("  %s", fix)
	}
}

// update prints the review of an update. Markdown, which is for a pull request, has the diffs of what runs unasked.
func (p printer) update(u *update) {
	if u.Status != install.Behind {
		p.Heading(1, "%s: %s", u.title(), u.Problem)
		if u.Fix != "" {
			p.Line("  %s", u.Fix)
		}
		return
	}
	p.Heading(1, "%s", u.title())
	if p.Markdown && u.Source.URL != "" {
		p.Line("From `%s`.", u.Source)
	}
	p.Items(u.items...)
	p.Warnings(u.Warnings...)
	if p.Verbose || p.Markdown {
		p.Diffs(u.diffs...)
	}
	otherFiles := 0
	for _, plugin := range u.Plugins {
		otherFiles += len(otherChangedFiles(plugin))
	}
	switch {
	case p.Verbose:
	case p.Markdown && otherFiles > 0:
		p.Line("Not shown: the diffs of %s that no hook or server was seen to use. `--verbose` shows all.",
			english.Plural(otherFiles, "changed file"))
	case !p.Markdown && len(u.diffs)+otherFiles > 0:
		p.Line("  --verbose shows the diffs.")
	}
	if !p.Markdown {
		p.Line("  To update, run %s.", u.Update)
	}
}

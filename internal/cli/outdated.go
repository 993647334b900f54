package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/markdown"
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
	page := newPage(host, host.Dir)
	page.view.Verbose = c.Verbose
	switch {
	case c.format() == "json":
		return cmp.Or(diag.WriteJSON(host.Stdout, struct {
			SchemaVersion int                `json:"schemaVersion"`
			Command       string             `json:"command"`
			OK            bool               `json:"ok"`
			Installs      []install.Standing `json:"installs"`
		}{1, "outdated", err == nil, standings}), err)
	case len(standings) == 0:
		page.line("Nothing is installed.")
	case c.format() == "markdown":
		page.standingsAsMarkdown(standings)
	default:
		page.standings(standings)
	}
	return cmp.Or(page.flush(), err)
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
		req, err := target.request(host)
		if err != nil {
			return nil, err
		}
		target.addNearestProject(host, &req)
		req.Verbose = c.Verbose
		requests = append(requests, req)
	}
	return requests, nil
}

var standingTitles = []string{"Where", "Install", "Has", "Its ref holds", "Newest tag", "State"}

// row returns the cells under standingTitles.
func (p *page) row(s install.Standing) []string {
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
	cells := []string{p.placeOf(s), name, has, holds, s.NewestTag, state}
	for at, cell := range cells {
		cells[at] = cmp.Or(strings.TrimSpace(cell), "-")
	}
	return cells
}

func (p *page) placeOf(s install.Standing) string {
	switch s.Project {
	case "":
		return strings.TrimSpace("profile " + string(s.Mode))
	case p.host.Dir:
		return "."
	}
	return p.view.Path(s.Project)
}

// update is what `install` would do to some installs alike, or why they could not be checked.
type update struct {
	install.Standing
	places []string
	items  []item
	diffs  []diff
}

// updatesOf returns each distinct update once, since many projects share one.
func (p *page) updatesOf(standings []install.Standing) []*update {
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

func (p *page) itemsOfUpdate(s install.Standing) []item {
	changing := slices.DeleteFunc(slices.Clone(s.Plugins), func(plugin install.PluginSummary) bool {
		return plugin.Change == install.Same
	})
	items := p.reviewItems(changing)
	if rule := s.Rule; rule != nil && rule.Change == behavior.Removed {
		items = append(items, item{title: "- the rule from AGENTS.md", prose: true})
	} else if rule != nil {
		facts := []fact{ruleFact(changeWords[rule.Change]+" ", rule.Rule), {"to decline it", "--no-rule"}}
		facts = append(facts, remarkFacts(rule.Remarks)...)
		items = append(items, item{title: "~ the rule from AGENTS.md", facts: facts, prose: true})
	}
	if len(items) == 0 && s.Rewrites {
		return []item{{title: "no file's content changes, only a run bit or the entry of a moved hook", prose: true}}
	}
	if len(items) == 0 {
		return []item{{title: "only the recorded commit changes, and no installed file", prose: true}}
	}
	return items
}

// otherFiles counts the changed files that get a diff only with --verbose.
func (u *update) otherFiles() (count int) {
	for _, plugin := range u.Plugins {
		count += len(otherChangedFiles(plugin))
	}
	return count
}

func (u *update) title() string {
	title := installTitle(u.Standing, some(u.places, "project", false))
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

// switchedOff has an item for each install with disabled hooks.
func (p *page) switchedOff(standings []install.Standing) (items []item) {
	for _, s := range standings {
		it := item{title: installTitle(s, p.placeOf(s))}
		for _, hooks := range s.Disabled {
			it.facts = append(it.facts, fact{"disabled", hooks.Describe()})
		}
		if len(it.facts) > 0 {
			items = append(items, it)
		}
	}
	return items
}

// damageItems returns what is wrong in each file of an install, and each distinct fix once.
func (p *page) damageItems(s install.Standing) (items []item, fixes []string) {
	for _, f := range s.Damage {
		items = append(items, item{title: p.view.Path(f.File), facts: []fact{{f.Code, f.Message}}})
		if f.Fix != "" {
			fixes = append(fixes, advice.Sentence(f.Fix))
		}
	}
	return items, advice.Distinct(fixes)
}

func (p *page) standings(standings []install.Standing) {
	table := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.Join(standingTitles, "\t"))
	for _, s := range standings {
		cells := p.row(s)
		for at, cell := range cells {
			cells[at] = diag.Safe(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // a Builder does not fail
	if off := p.switchedOff(standings); len(off) > 0 {
		p.line("\nSwitched off")
		for _, it := range off {
			p.item(it.title, it.facts)
		}
	}
	for _, s := range standings {
		items, fixes := p.damageItems(s)
		if len(items) > 0 {
			p.line("\n%s is damaged", installTitle(s, p.placeOf(s)))
		}
		for _, it := range items {
			p.item(it.title, it.facts)
		}
		for _, fix := range fixes {
			p.line("  %s", fix)
		}
	}
	for _, u := range p.updatesOf(standings) {
		if u.Status != install.Behind {
			p.line("\n%s: %s", u.title(), u.Problem)
			if u.Fix != "" {
				p.line("  %s", u.Fix)
			}
			continue
		}
		p.line("\n%s", u.title())
		for _, it := range u.items {
			p.item(it.title, it.facts)
		}
		for _, warning := range u.Warnings {
			p.warning(warning)
		}
		if p.view.Verbose {
			p.diffs(u.diffs)
		}
		if !p.view.Verbose && len(u.diffs)+u.otherFiles() > 0 {
			p.line("  --verbose shows the diffs.")
		}
		p.line("  To update, run %s.", u.Update)
	}
}

func (p *page) standingsAsMarkdown(standings []install.Standing) {
	var table strings.Builder
	table.WriteString(markdown.Header(standingTitles...))
	for _, s := range standings {
		cells := p.row(s)
		for at, cell := range cells[:len(cells)-1] {
			cells[at] = markdown.Code(cell)
		}
		table.WriteString(markdown.Row(cells...))
	}
	p.paragraph("%s", table.String())
	if off := p.switchedOff(standings); len(off) > 0 {
		p.paragraph("## Switched off")
		p.markdownItems(off)
	}
	for _, s := range standings {
		items, fixes := p.damageItems(s)
		if len(items) > 0 {
			p.paragraph("## %s is damaged", markdown.Text(installTitle(s, p.placeOf(s))))
		}
		p.markdownItems(items)
		for _, fix := range fixes {
			p.paragraph("%s", markdownSentence(fix))
		}
	}
	for _, u := range p.updatesOf(standings) {
		p.paragraph("## %s", markdown.Text(u.title()))
		if u.Status != install.Behind {
			p.paragraph("**Cause:** %s", markdownSentence(u.Problem))
			if u.Fix != "" {
				p.paragraph("%s", markdownSentence(u.Fix))
			}
			continue
		}
		if u.Source.URL != "" {
			p.paragraph("From %s.", markdown.Code(u.Source.String()))
		}
		p.markdownItems(u.items)
		p.markdownWarnings(u.Warnings)
		p.markdownDiffs(u.diffs)
		if files := u.otherFiles(); files > 0 && !p.view.Verbose {
			p.paragraph("**Not shown:** the diffs of %s that no hook or server was seen to use. `--verbose` shows all.",
				diag.Plural(files, "changed file"))
		}
	}
}

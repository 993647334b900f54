package diag

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"

	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

// How much text shows before it only counts. --verbose shows everything.
const (
	maxAlike       = 30 // different faults of one code, in one section
	maxOtherFiles  = 10 // files in the list of a cause's other places
	maxOtherLines  = 20 // lines in each of them
	maxPluginNames = 40
)

func (p *printer) sections(sections []*section) {
	for _, s := range sections {
		subject := page.Bold(s.head.Subject)
		switch {
		case len(s.alike) > 0:
			p.plugins(s)
		case s.head.Verdict:
			p.verdict(s, subject)
		case s.isOneRemark():
			only := s.causes[0]
			p.Line("· %s: %s %s", subject, p.brief(only.Finding), tag(only.Finding))
			continue
		case s.worst > Info:
			p.Line("%s %s", marks[s.worst], subject)
		default:
			p.Line("· %s", subject)
		}
		p.causes(s.causes)
	}
}

func (p *printer) brief(f Finding) string { return p.Shorten(cmp.Or(f.Digest.Brief, f.Message)) }

func (p *printer) verdict(s *section, subject page.Painted) {
	head := s.head
	words := strings.TrimPrefix(p.brief(head), "but ") // in other formats the message follows the state
	p.Line("%s %s: %s%s %s", marks[s.worst], subject, words, s.seeAbove(), tag(head))
	if !slices.ContainsFunc(s.causes, func(c *cause) bool { return c.Fix == head.Fix }) {
		p.advice(head)
	}
}

// tag ends the line of a finding with what a program or a search goes by: its state, if it has one, and its code.
func tag(f Finding) page.Painted {
	if f.State == "" {
		return page.Painted{Color: color.Faint, Text: "(" + f.Code + ")"}
	}
	return page.Painted{Color: color.Faint, Text: "(" + f.State + ", " + f.Code + ")"}
}

func (s *section) seeAbove() string {
	if len(s.toldAbove) == 0 {
		return ""
	}
	return "; see " + strings.Join(s.toldAbove, ", ") + " above"
}

// plugins writes the verdict that several plugins share, and their names.
func (p *printer) plugins(s *section) {
	var names []string
	hooks := 0
	for _, member := range append([]*section{s}, s.alike...) {
		names = append(names, member.head.Digest.Plugin.Name)
		hooks += member.head.Digest.Plugin.Hooks
	}
	first, count := s.head.Digest.Plugin, "no hooks"
	if hooks > 0 {
		count = english.Plural(hooks, "hook")
	}
	p.Line("%s %s: %s%s%s %s", marks[s.worst], page.Bold(english.Plural(len(names), first.Kind)),
		count, p.Shorten(first.Remark), s.seeAbove(), tag(s.head))
	p.Line("  %s", listOf(names, maxPluginNames))
}

// withoutHooks writes one line for all plugins that have no hooks.
func (p *printer) withoutHooks(plugins []Finding) {
	if len(plugins) == 0 {
		return
	}
	var names []string
	for _, f := range plugins {
		names = append(names, f.Digest.Plugin.Name)
	}
	p.Line("· %s: %s %s", page.Bold(english.Plural(len(names), "plugin")+" with no hooks"),
		listOf(names, english.Few), tag(plugins[0]))
}

// listOf joins the first items, and counts the rest.
func listOf(items []string, most int) string {
	return strings.Join(items[:min(most, len(items))], ", ") + andMore(len(items)-most)
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more; see --verbose)", n)
}

// causes writes the causes of a section, and of too many with one code, their number.
func (p *printer) causes(causes []*cause) {
	total, shown := map[string]int{}, map[string]int{}
	for _, c := range causes {
		if c.Severity > Info {
			total[c.Code]++
		}
	}
	var quoted Finding // two findings at one place share an excerpt
	for _, c := range causes {
		if !p.Verbose && (isRemarkOnLine(c.Finding) || c.Severity == Info && len(c.namesakes) > 0) {
			p.headline(c.Finding, len(c.also)+len(c.namesakes))
			continue
		}
		hidden := 0
		if c.Severity > Info && !p.Verbose {
			shown[c.Code]++
			if shown[c.Code] > maxAlike {
				continue
			}
			if shown[c.Code] == maxAlike {
				hidden = total[c.Code] - maxAlike
			}
		}
		p.headline(c.Finding, hidden)
		samePlace := c.File == quoted.File && c.Line == quoted.Line && c.Column == quoted.Column
		if (c.Severity > Info || p.Verbose) && !samePlace {
			p.Excerpt(c.Line, c.Excerpt.Text, c.Excerpt.Caret)
			quoted = c.Finding
		}
		p.advice(c.Finding)
		p.otherPlaces(c)
		p.namesakes(c.namesakes)
	}
}

// headline writes the first line of a cause, and counts those like it that are not shown.
func (p *printer) headline(f Finding, hidden int) {
	severity := []page.Painted{{Color: color.Faint}, page.Doubt, page.Fail}[f.Severity].Saying(f.Severity.String())
	p.Line("  %s%s: %s%s %s", p.At(f.File, f.Line, f.Column), severity, p.brief(f), andMore(hidden), tag(f))
}

// namesakes writes a line for each other file of which a fault holds.
func (p *printer) namesakes(others []*cause) {
	for i, other := range others[:min(len(others), maxAlike)] {
		places := []string{p.Place(other.File, other.Line, 0)}
		for _, f := range other.also {
			places = append(places, p.Place(f.File, f.Line, 0))
		}
		text := listOf(slices.Compact(places), maxOtherFiles)
		if i == maxAlike-1 {
			text += andMore(len(others) - maxAlike)
		}
		p.Line("    Likewise %s, at %s", p.Shorten(strings.Join(other.names, " and ")), text)
	}
}

// otherPlaces lists where else a cause was found: one line for each file.
func (p *printer) otherPlaces(c *cause) {
	var files []string
	lines := map[string][]int{}
	for _, f := range c.also {
		if f.File == c.File && f.Line == c.Line {
			continue
		}
		if lines[f.File] == nil {
			files = append(files, f.File)
		}
		lines[f.File] = append(lines[f.File], f.Line)
	}
	for i, file := range files[:min(len(files), maxOtherFiles)] {
		var numbers []string
		for _, number := range slices.Compact(slices.Sorted(slices.Values(lines[file]))) {
			if number > 0 {
				numbers = append(numbers, strconv.Itoa(number))
			}
		}
		text := p.Path(file)
		if len(numbers) > 0 {
			text += ":" + listOf(numbers, maxOtherLines)
		}
		if i == maxOtherFiles-1 && len(files) > maxOtherFiles {
			text += fmt.Sprintf(" (and in %s; see --verbose)", english.Plural(len(files)-maxOtherFiles, "more file"))
		}
		p.Line("    Also at %s", text)
	}
}

// otherSystems writes the one line that stands for all remarks about systems that the run did not ask about.
func (p *printer) otherSystems(remarks []Finding) {
	if len(remarks) == 0 {
		return
	}
	counts, codes := map[string]int{}, map[string]bool{}
	for _, f := range remarks {
		counts[f.Digest.OtherOS]++
		codes[f.Code] = true
	}
	var parts []string
	for _, system := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, english.Plural(counts[system], "hook")+" may not run on "+system)
	}
	p.Line("· %s: %s; see --verbose %s", page.Bold("other systems"), strings.Join(parts, ", "),
		tag(Finding{Code: strings.Join(slices.Sorted(maps.Keys(codes)), ", ")}))
}

// notObserved writes the one line which says that a registered hook was not seen to fire.
func (p *printer) notObserved(plan outline) {
	if !plan.notObserved && plan.noEvidence == nil {
		return
	}
	title := "delivery not observed"
	if plan.observed {
		title += " for the other hooks"
	}
	var parts []string
	var end page.Painted
	why := plan.noEvidence
	if why != nil {
		parts, end = append(parts, p.brief(*why)), tag(Finding{Code: why.Code})
	}
	if p.view.LiveCommand != "" && (why == nil || why.Fix == "") {
		parts = append(parts, p.view.LiveCommand+" watches for it")
	}
	p.Line("· %s%s %s", page.Bold(title+plan.hostLabel), strings.TrimSuffix(": "+strings.Join(parts, "; "), ": "), end)
	if why != nil {
		p.advice(*why)
	}
}

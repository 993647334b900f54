package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

const noVerdict = "This comes from reading the files, and is no verdict: " +
	"what a script or a server does when it runs may be more."

// Inspection prints what a source's plugins would run. Described adds what each says of itself.
func Inspection(out *page.Page, found install.Inspection, described bool) {
	p := printer{out}
	p.Width = 0 // a reviewer needs every command whole
	p.Heading(1, "%s of %s%s", english.Plural(len(found.Plugins), "plugin"), found.Name, p.from(found.Source))
	var items []page.Item
	var diffs []page.Diff
	for _, plugin := range found.Plugins {
		items = append(items, p.inspected(plugin, described))
		diffs = append(diffs, fileDiffs(plugin.Name, plugin.RunningFiles)...)
	}
	if rule := found.Rule; rule != nil {
		facts := []page.Fact{{Label: "in a project it becomes an always-on rule; install --no-rule declines it"}}
		facts = append(facts, remarkFacts(rule.Remarks)...)
		items = append(items, named(rule.File+" ("+rule.Describe()+")", facts...))
	}
	p.Items(items...)
	p.Warnings(found.Warnings...)
	p.Diffs(diffs...)
	p.Line("\n" + noVerdict)
}

// inspected describes one plugin. A long listing leaves out the descriptions of those that were read.
func (p printer) inspected(plugin install.InspectedPlugin, described bool) page.Item {
	it := named(strings.TrimSpace(plugin.Name + " " + plugin.Version))
	if (described || plugin.NotFetched) && plugin.Description != "" {
		it.Facts = []page.Fact{fact("says", plugin.Description)}
	}
	switch {
	case plugin.NotFetched:
		it.Title.Quote += " from " + plugin.Source.String()
		it.Facts = append(it.Facts, fact("not fetched; to read it, add", "--plugin "+plugin.Name))
		return it
	case plugin.Problem != "":
		it.Facts = append(it.Facts, fact("cannot be installed", plugin.Problem))
		return it
	}
	it.Title.Quote += fmt.Sprintf(" (%s, %s)%s", english.Plural(plugin.Files, "file"), behavior.Size(plugin.Bytes),
		p.from(plugin.Source))
	if plugin.Floats {
		it.Facts = append(it.Facts, page.Fact{Label: "follows a branch, so an install may get a later commit"})
	}
	it.Facts = append(it.Facts, behaviorFacts(plugin.Behavior, p.Verbose)...)
	return it
}

func behaviorFacts(plugin behavior.Plugin, verbose bool) []page.Fact {
	var facts []page.Fact
	var code []string
	for _, hook := range plugin.Hooks {
		label := "hook " + eventLabel(hook.Event, hook.Matcher)
		if hook.UnknownEvent {
			label += ", an event that Cursor is not known to have"
		} else if hook.Dynamic {
			label += ", which works out at run time what it starts"
		}
		facts = append(facts, fact(label, cmp.Or(hook.Command, "prompt: "+hook.Prompt)))
		code = append(code, hook.Files...)
	}
	for _, server := range plugin.Servers {
		facts, code = append(facts, serverFact("", server)), append(code, server.Files...)
	}
	for _, rule := range plugin.Rules {
		facts = append(facts, ruleFact("", rule))
	}
	facts = append(facts, listFact("code", lists.Distinct(code), "file", true)...)
	facts = append(facts, listFact("starts", plugin.Programs, "program", true)...)
	var picked []string
	for _, part := range []struct {
		noun  string
		files []string
	}{{"skill", plugin.Skills}, {"command", plugin.Commands}, {"agent", plugin.Agents}, {"rule", plugin.OtherRules}} {
		if verbose {
			picked = append(picked, part.files...)
		} else if len(part.files) > 0 {
			picked = append(picked, english.Plural(len(part.files), part.noun))
		}
	}
	facts = append(facts, listFact("on demand", picked, "part", true)...)
	return append(facts, remarkFacts(plugin.Remarks)...)
}

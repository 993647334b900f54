package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/markdown"
)

type inspectCmd struct {
	Source string   `arg:"" help:"A marketplace's or plugin's folder, or a git URL with an optional #ref."`
	Plugin []string `placeholder:"NAME" help:"Only this plugin. One in a repository of its own is fetched only if named."`
	formatFlags
	Verbose bool `help:"Also print all that may run and the always-on rules, and name every other part."`
}

// Help is the text below the usage line.
func (inspectCmd) Help() string {
	return `It reads the files, runs nothing, and changes no project or profile. ` +
		`Its remarks point at places worth a look; they are no verdict.

Examples:

	hookproof inspect github:acme/plugins
	hookproof inspect github:acme/plugins@v2 --plugin guard --verbose`
}

const noVerdict = "This comes from reading the files, and is no verdict: " +
	"what a script or a server does when it runs may be more."

// Run prints what a source's plugins would run.
func (c *inspectCmd) Run(host *Host) error {
	req := install.Request{Source: install.SourceOf(c.Source, host.Abs), Verbose: c.Verbose}
	req.Plugins = c.Plugin
	found, err := host.installer().Inspect(host.Ctx, req)
	// A listing may have broken entries, but what was asked for by name must be there.
	named := len(c.Plugin) > 0 || len(found.Plugins) == 1
	broken := slices.ContainsFunc(found.Plugins, func(p install.InspectedPlugin) bool { return p.Problem != "" })
	if err == nil && named && broken {
		err = errReported
	}
	if c.format() == "json" {
		return cmp.Or(c.printJSON(host, found, err), err)
	}
	if err != nil && !errors.Is(err, errReported) {
		return err
	}
	page := newPage(host, "")
	page.view.Verbose, page.view.Width = c.Verbose, 0 // a reviewer needs every command whole
	title := fmt.Sprintf("%s of %s%s", diag.Plural(len(found.Plugins), "plugin"), found.Name, page.from(found.Source))
	var items []item
	var diffs []diff
	for _, plugin := range found.Plugins {
		items = append(items, page.inspected(plugin, named || c.Verbose))
		diffs = append(diffs, fileDiffs(plugin.Name, plugin.RunningFiles)...)
	}
	if rule := found.Rule; rule != nil {
		facts := []fact{{label: "in a project it becomes an always-on rule; install --no-rule declines it"}}
		facts = append(facts, remarkFacts(rule.Remarks)...)
		items = append(items, item{title: rule.File + " (" + rule.Describe() + ")", facts: facts})
	}
	if c.format() == "markdown" {
		page.paragraph("## %s", markdown.Text(title))
		page.markdownItems(items)
		page.markdownWarnings(found.Warnings)
		page.markdownDiffs(diffs)
		page.paragraph(noVerdict)
		return cmp.Or(page.flush(), err)
	}
	page.line("%s", title)
	for _, it := range items {
		page.item(it.title, it.facts)
	}
	for _, warning := range found.Warnings {
		page.warning(warning)
	}
	page.diffs(diffs)
	page.line("\n" + noVerdict)
	return cmp.Or(page.flush(), err)
}

func (c *inspectCmd) printJSON(host *Host, found install.Inspection, err error) error {
	report := struct {
		SchemaVersion int    `json:"schemaVersion"`
		Command       string `json:"command"`
		OK            bool   `json:"ok"`
		*install.Inspection
		Error *advice.Problem `json:"error,omitempty"`
	}{SchemaVersion: 1, Command: "inspect", OK: err == nil, Inspection: &found}
	if err != nil && !errors.Is(err, errReported) {
		report.Inspection, report.Error = nil, advice.ProblemOf(err).Masked()
	}
	return diag.WriteJSON(host.Stdout, report)
}

// inspected describes one plugin. A long listing leaves out the descriptions of those that were read.
func (p *page) inspected(plugin install.InspectedPlugin, described bool) item {
	it := item{title: strings.TrimSpace(plugin.Name + " " + plugin.Version)}
	if (described || plugin.NotFetched) && plugin.Description != "" {
		it.facts = []fact{{"says", plugin.Description}}
	}
	switch {
	case plugin.NotFetched:
		it.title += " from " + plugin.Source.String()
		it.facts = append(it.facts, fact{"not fetched; to read it, add", "--plugin " + plugin.Name})
		return it
	case plugin.Problem != "":
		it.facts = append(it.facts, fact{"cannot be installed", plugin.Problem})
		return it
	}
	it.title += fmt.Sprintf(" (%s, %s)%s", diag.Plural(plugin.Files, "file"), behavior.Size(plugin.Bytes),
		p.from(plugin.Source))
	if plugin.Floats {
		it.facts = append(it.facts, fact{label: "follows a branch, so an install may get a later commit"})
	}
	it.facts = append(it.facts, behaviorFacts(plugin.Behavior, p.view.Verbose)...)
	return it
}

func behaviorFacts(plugin behavior.Plugin, verbose bool) []fact {
	var facts []fact
	var code []string
	for _, hook := range plugin.Hooks {
		label := "hook " + eventLabel(hook.Event, hook.Matcher)
		if hook.UnknownEvent {
			label += ", an event that Cursor is not known to have"
		} else if hook.Dynamic {
			label += ", which works out at run time what it starts"
		}
		facts = append(facts, fact{label, cmp.Or(hook.Command, "prompt: "+hook.Prompt)})
		code = append(code, hook.Files...)
	}
	for _, server := range plugin.Servers {
		facts, code = append(facts, serverFact("", server)), append(code, server.Files...)
	}
	for _, rule := range plugin.Rules {
		facts = append(facts, ruleFact("", rule))
	}
	facts = append(facts, listFact("code", advice.Distinct(code), "file", true)...)
	facts = append(facts, listFact("starts", plugin.Programs, "program", true)...)
	var picked []string
	for _, part := range []struct {
		noun  string
		files []string
	}{{"skill", plugin.Skills}, {"command", plugin.Commands}, {"agent", plugin.Agents}, {"rule", plugin.OtherRules}} {
		if verbose {
			picked = append(picked, part.files...)
		} else if len(part.files) > 0 {
			picked = append(picked, diag.Plural(len(part.files), part.noun))
		}
	}
	facts = append(facts, listFact("on demand", picked, "part", true)...)
	return append(facts, remarkFacts(plugin.Remarks)...)
}

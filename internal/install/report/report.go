// Package report words the results of package install: what a command did, what is installed, what a source would run
// and what is behind. Each page is built once, for the terminal and for Markdown alike.
package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/page"
)

type printer struct{ *page.Page }

func (p printer) findings(findings []diag.Finding) {
	view := diag.View{Project: p.Project, Home: p.Home, Color: p.Color, Width: p.Width, Verbose: p.Verbose}
	_ = diag.TextFindings(p, findings, view) // the page keeps the error
}

func (p printer) from(source record.Source) string {
	switch {
	case source.URL != "":
		return fmt.Sprintf(" from %s at %.12s", source, source.Commit)
	case source.Path != "":
		return " from " + p.Path(source.Path)
	}
	return ""
}

// fact is our words, and then what is quoted from a plugin's files.
func fact(label, quote string) page.Fact { return page.Fact{Label: label, Quote: quote} }

// named is an item whose title quotes a name.
func named(title string, facts ...page.Fact) page.Item {
	return page.Item{Title: fact("", title), Facts: facts}
}

// worded is an item whose title is our words.
func worded(title string, facts ...page.Fact) page.Item {
	return page.Item{Title: fact(title, ""), Facts: facts}
}

// nothingInstalled answers a command that knows only hookproof's own installs.
const nothingInstalled = "hookproof has installed nothing here. " +
	"`hookproof doctor` shows the plugins and hooks that came another way."

// List prints what is installed.
func List(out *page.Page, found install.Overview) {
	p := printer{out}
	for _, root := range found.Interrupted {
		p.Warnings("A change in " + root + " was interrupted. The next install, repair or uninstall undoes it.")
	}
	if len(found.Installs) == 0 {
		p.Line(nothingInstalled)
	}
	for _, listing := range found.Installs {
		facts := []string{string(listing.Mode)}
		if listing.State != record.Recorded {
			facts = append(facts, string(listing.State))
		}
		if listing.Hooks != "" && listing.Hooks != record.HooksManifest {
			facts = append(facts, "--hooks "+listing.Hooks)
		}
		p.Line("%s in %s (%s)%s", cmp.Or(listing.Name, listing.Namespace), p.Path(listing.Path),
			strings.Join(facts, ", "), p.from(listing.Source))
		if listing.Problem != "" {
			p.Warnings(listing.Problem)
		}
		p.listPlugins(listing.Plugins, listing.Disabled)
	}
}

// listPlugins puts what is disabled beneath its plugin, or last if the install no longer has that plugin.
func (p printer) listPlugins(plugins []install.PluginSummary, disabled []record.Disabled) {
	listed := map[string]bool{}
	for _, plugin := range plugins {
		listed[plugin.Name] = true
		facts := packageFacts(plugin)
		for _, hooks := range disabled {
			if hooks.Plugin == plugin.Name {
				facts = append(facts, fact("disabled", hooks.Describe()))
			}
		}
		p.Items(named(pluginTitle(plugin)+p.from(plugin.Source), facts...))
	}
	for _, hooks := range disabled {
		if !listed[hooks.Plugin] {
			p.Line("  disabled: %s", hooks.Describe())
		}
	}
}

// Wrapper prints what was written for a request, or in a dry run would be.
func Wrapper(p *page.Page, req install.WrapperRequest, result install.WrapperResult) {
	switch {
	case result.Changed:
		p.Line("Wrote %s, which runs %s.", result.Script, result.Pin)
		if result.Launcher != "" {
			p.Line("Wrote %s, which starts it on Windows too.", result.Launcher)
		}
	case !req.DryRun:
		p.Line("%s is up to date, and runs %s.", result.Script, result.Pin)
	case len(result.Changes) == 0:
		p.Line("%s is up to date.", result.Script)
	}
	for _, change := range result.Changes {
		title := "Would " + change.Action + " " + filepath.Join(req.Shown, change.Path)
		p.Diffs(page.Diff{Title: title, Text: change.Diff})
	}
}

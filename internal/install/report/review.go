package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

var changeMarks = map[behavior.Change]string{behavior.Added: "+ ", behavior.Updated: "~ ", behavior.Removed: "- "}

// reviewItems describes the plugins that change: first those in which something changes that runs.
func (p printer) reviewItems(plugins []install.PluginSummary) []page.Item {
	var running, quiet, others []page.Item
	var quietPlugins []install.PluginSummary
	bare := map[behavior.Change][]install.PluginSummary{}
	for _, plugin := range plugins {
		facts := runningFacts(plugin, p.Verbose)
		it := named(changeMarks[plugin.Change]+pluginTitle(plugin)+p.from(plugin.Source),
			slices.Concat(facts, otherFileFacts(plugin, p.Verbose), packageFacts(plugin))...)
		switch {
		case len(facts) > 0 || len(plugin.RunningFiles) > 0:
			running = append(running, it)
		case plugin.Change == behavior.Updated && plugin.Activation == "":
			quiet, quietPlugins = append(quiet, it), append(quietPlugins, plugin)
		case plugin.Change == install.Same && plugin.Activation == "":
		case len(it.Facts) == 0 && p.from(plugin.Source) == "":
			bare[plugin.Change] = append(bare[plugin.Change], plugin)
		default:
			others = append(others, it)
		}
	}
	if len(quiet) > english.Few && !p.Verbose {
		quiet = []page.Item{countTogether(quietPlugins)}
	}
	return slices.Concat(running, others, p.nameTogether(bare[behavior.Added]), p.nameTogether(bare[behavior.Removed]),
		quiet)
}

// countTogether folds plugins in which nothing was seen to change that runs.
func countTogether(plugins []install.PluginSummary) page.Item {
	var names, scripts []string
	files := 0
	for _, plugin := range plugins {
		names, files = append(names, plugin.Name), files+len(plugin.ChangedFiles)
		for _, script := range plugin.OtherScripts {
			scripts = append(scripts, plugin.Name+"/"+script)
		}
	}
	label := english.Plural(files, "changed file") + ", of which no hook or server was seen to use any"
	facts := append([]page.Fact{{Label: label}}, scriptFacts(scripts, false)...)
	return worded("~ "+english.Some(names, "plugin", false), facts...)
}

// nameTogether has one item for plugins that come or go with nothing more to say, if they are more than a few.
func (p printer) nameTogether(plugins []install.PluginSummary) (items []page.Item) {
	var names []string
	for _, plugin := range plugins {
		names = append(names, plugin.Name)
		items = append(items, named(changeMarks[plugin.Change]+pluginTitle(plugin)))
	}
	if len(plugins) <= english.Few || p.Verbose {
		return items
	}
	title := changeMarks[plugins[0].Change] + english.Plural(len(plugins), "plugin")
	if plugins[0].Change == behavior.Added {
		title += " in which nothing was seen to run"
	}
	return []page.Item{worded(title + ": " + strings.Join(names, ", "))}
}

func pluginTitle(plugin install.PluginSummary) string {
	version := plugin.Version
	if plugin.WasVersion != "" && plugin.WasVersion != version {
		version = plugin.WasVersion + " → " + version
	}
	return strings.TrimSpace(plugin.Name + " " + version)
}

var changeWords = map[behavior.Change]string{
	behavior.Added: "new", behavior.Removed: "removed", behavior.Updated: "changed",
	behavior.NowUsed: "newly used", behavior.NotUsed: "no longer used",
}

// runningFacts says how a plugin changes in what runs, or steers the agent unasked.
func runningFacts(plugin install.PluginSummary, verbose bool) []page.Fact {
	facts := hookFacts(plugin.HookChanges, verbose)
	for _, server := range plugin.ServerChanges {
		facts = append(facts, serverFact(changeWords[server.Change]+" ", server.Server))
	}
	for _, rule := range plugin.RuleChanges {
		facts = append(facts, ruleFact(changeWords[rule.Change]+" ", rule.Rule))
	}
	code := map[behavior.Change][]string{}
	var reached []string
	for _, file := range plugin.RunningFiles {
		switch {
		case plugin.Change == behavior.Added:
		case file.Role == behavior.Used:
			code[file.Change] = append(code[file.Change], file.File)
		case file.Role == behavior.WithinReach:
			reached = append(reached, file.File)
		}
	}
	for _, change := range []behavior.Change{
		behavior.Added, behavior.NowUsed, behavior.Updated, behavior.Removed, behavior.NotUsed,
	} {
		facts = append(facts, listFact(changeWords[change]+" code", code[change], "file", verbose)...)
	}
	facts = append(facts, listFact("its code may use", reached, "file", verbose)...)
	starts := "now also starts"
	if plugin.Change == behavior.Added {
		starts = "starts"
	}
	facts = append(facts, listFact(starts, plugin.NewPrograms, "program", true)...)
	return append(facts, remarkFacts(plugin.NewRemarks)...)
}

// hookFacts has a line for each hook. Many whose script changes share one, since one launcher often serves them all.
func hookFacts(hooks []behavior.HookChange, verbose bool) []page.Fact {
	var events []string
	for _, hook := range hooks {
		if hook.Change == behavior.ScriptChanged {
			events = append(events, hook.Event)
		}
	}
	fold := len(events) > english.Few && !verbose
	var facts []page.Fact
	for _, hook := range hooks {
		if fold && hook.Change == behavior.ScriptChanged {
			continue
		}
		label := map[behavior.Change]string{
			behavior.Added: "new hook ", behavior.Removed: "removed hook ",
			behavior.SettingsChanged: "changed settings of ", behavior.ScriptChanged: "changed script of ",
		}[hook.Change] + eventLabel(hook.Event, hook.Matcher)
		if hook.Disabled {
			label += ", which is disabled"
		}
		facts = append(facts, fact(label, hook.Command))
	}
	if fold {
		label := "changed script of " + english.Plural(len(events), "hook")
		facts = append(facts, listFact(label, lists.Distinct(events), "event", true)...)
	}
	return facts
}

func eventLabel(event, matcher string) string {
	if matcher == "" {
		return event
	}
	return event + " (" + matcher + ")"
}

func serverFact(prefix string, server behavior.Server) page.Fact {
	label := prefix + "MCP server " + server.Name
	if server.Disabled {
		label += ", which is disabled"
	}
	return fact(label, cmp.Or(server.Command, server.URL))
}

func ruleFact(prefix string, rule behavior.Rule) page.Fact {
	return fact(prefix+"always-on rule", rule.File+" ("+rule.Describe()+")")
}

func listFact(label string, names []string, noun string, all bool) []page.Fact {
	if len(names) == 0 {
		return nil
	}
	return []page.Fact{fact(label, english.Some(names, noun, all))}
}

func remarkFacts(remarks []behavior.Remark) []page.Fact {
	var facts []page.Fact
	for _, remark := range remarks {
		place := remark.File
		if remark.Line > 0 {
			place = fmt.Sprintf("%s:%d", place, remark.Line)
		}
		facts = append(facts, page.Fact{Label: "remark: " + place + " " + remark.Message})
	}
	return facts
}

// otherFileFacts counts the changed files that runningFacts has not told of.
func otherFileFacts(plugin install.PluginSummary, verbose bool) []page.Fact {
	if plugin.Change != behavior.Updated {
		return nil
	}
	rest := otherChangedFiles(plugin)
	label := "changed"
	if len(rest) < len(plugin.ChangedFiles) {
		label = "also changed"
	}
	facts := listFact(label, rest, "file", verbose)
	if len(rest) > english.Few {
		facts = append(facts, scriptFacts(plugin.OtherScripts, verbose)...)
	}
	return facts
}

// otherChangedFiles returns the changed files that were not seen to run.
func otherChangedFiles(plugin install.PluginSummary) []string {
	running := map[string]bool{}
	for _, file := range plugin.RunningFiles {
		running[file.File] = true
	}
	return lists.Filter(plugin.ChangedFiles, func(name string) bool { return !running[name] })
}

func scriptFacts(scripts []string, verbose bool) []page.Fact {
	return listFact("among them scripts, which a skill may run", scripts, "script", verbose)
}

// packageFacts describes a portable package.
func packageFacts(plugin install.PluginSummary) []page.Fact {
	if plugin.Activation == "" {
		return nil
	}
	facts := listFact("skills", plugin.Portable.Skills, "skill", true)
	if len(plugin.ServerChanges) < len(plugin.Portable.Servers)+len(plugin.Portable.DisabledServers) {
		facts = append(facts, listFact("MCP servers", plugin.Portable.Servers, "server", true)...)
		facts = append(facts, listFact("MCP servers left disabled", plugin.Portable.DisabledServers, "server", true)...)
	}
	if plugin.Portable.Attested {
		return append(facts, page.Fact{Label: "attested: active by your own word, which is no observation"})
	}
	return append(facts, page.Fact{Label: "needs to be enabled by hand in Cursor"})
}

// reviewDiffs returns the diffs of what runs, and then those of the other files, if they were asked for.
func reviewDiffs(plugins []install.PluginSummary, rule *install.RuleReview) []page.Diff {
	var running, others []page.Diff
	for _, plugin := range plugins {
		running = append(running, fileDiffs(plugin.Name, plugin.RunningFiles)...)
		others = append(others, fileDiffs(plugin.Name, plugin.OtherFiles)...)
	}
	if rule != nil {
		running = append(running, fileDiffs("the rule from AGENTS.md", []behavior.FileChange{
			{Change: rule.Change, File: rule.File, Diff: rule.Diff, NoDiff: rule.NoDiff},
		})...)
	}
	return append(running, others...)
}

func fileDiffs(owner string, files []behavior.FileChange) []page.Diff {
	var diffs []page.Diff
	for _, file := range files {
		title := fmt.Sprintf("%s of %s (%s)", file.File, owner, changeWords[file.Change])
		if file.NoDiff != "" {
			diffs = append(diffs, page.Diff{Title: title + " has no diff: " + file.NoDiff})
		} else if file.Diff != "" {
			diffs = append(diffs, page.Diff{Title: title, Text: file.Diff})
		}
	}
	return diffs
}

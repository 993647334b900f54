package report

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Outcome is what a command that changes installs has to tell.
type Outcome struct {
	Command  string           `json:"-"`
	DryRun   bool             `json:"dryRun"`
	Installs []install.Result `json:"installs"` // those that were dealt with, also before an error
	Live     []diag.Finding   `json:"live,omitempty"`
}

// Print shows the results of a request, and the findings of the problem that ended it, which may be nil.
func (o Outcome) Print(out *page.Page, req install.Request, problem *advice.Problem) {
	p := printer{out}
	p.results(o)
	switch {
	case problem != nil:
		p.findings(problem.Findings)
	case len(o.Installs) == 0 && req.Hooks != "":
		place := map[string]string{
			record.HooksUser: "in your profile", record.HooksProject: "in this project", record.HooksManifest: "here",
		}[req.Hooks]
		target := req.Commands.ProfileFlags()
		if req.Hooks == record.HooksProject || req.Mode == record.ProjectMode {
			target = req.Commands.InProject()
		}
		if req.Mode == record.MarketplaceMode {
			target = req.Commands.InProfile(string(req.Mode))
		} else if req.Mode == record.ProjectMode && req.Name != "" {
			target = target.With("--namespace", req.Name)
		}
		p.Line("hookproof has installed no plugin %s, so there are no hooks to move. Install yours with %s.",
			place, target.Command("install SOURCE --hooks", req.Hooks))
	case len(o.Installs) == 0 && req.Name != "":
		p.Line("Nothing is installed here as %s, so there is nothing to %s.", req.Name, o.Command)
	case len(o.Installs) == 0:
		p.Line("Nothing is installed here, so there is nothing to %s.", o.Command)
	case o.DryRun:
		p.Line("\nDry run: nothing was written, and neither the loader nor the doctor has seen the result.")
	}
}

// results prints what a command did to each install, and then what is left to do for all of them.
func (p printer) results(o Outcome) {
	var next []string
	for at, r := range o.Installs {
		p.Gap()
		p.result(o, r, o.Installs[:at])
		next = append(next, r.Next...)
	}
	if o.DryRun || len(next) == 0 {
		return
	}
	indent := ""
	if !o.switches() {
		indent = "  "
		p.Heading(1, "Next")
	}
	for _, step := range lists.Distinct(next) {
		p.Line("%s%s", indent, p.Shorten(step))
	}
}

// result prints what a command did to one install, but for the warnings that came with the earlier ones.
func (p printer) result(o Outcome, r install.Result, earlier []install.Result) {
	indent := "  "
	if o.switches() && len(r.Done) > 0 {
		indent = "" // its steps are the whole summary
	} else {
		p.headline(o, r)
	}
	if !o.switches() {
		p.Items(p.reviewItems(r.Plugins)...)
	}
	p.steps(indent, o.DryRun, r)
	for _, warning := range r.Warnings {
		if !slices.ContainsFunc(earlier, func(e install.Result) bool { return slices.Contains(e.Warnings, warning) }) {
			p.Warnings(warning)
		}
	}
	p.Diffs(reviewDiffs(r.Plugins, r.Rule)...)
	if o.DryRun {
		p.plan(o, r)
		return
	}
	for _, leftover := range r.Leftovers {
		p.Warnings("The change stands, but " + leftover + " could not be removed. Delete it, or the next install will.")
	}
	findings := untold(r.Findings, earlier)
	if o.switches() {
		if slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Severity > diag.Info }) {
			p.findings(findings)
		}
		return
	}
	if len(r.Verified)+len(findings) > 0 {
		p.Heading(1, "Verified")
		for _, text := range r.Verified {
			p.Line("%s %s", page.Pass, text)
		}
		p.findings(findings)
	}
}

// untold leaves out what is printed elsewhere: a subject whose faults all came
// with an earlier install, and how to register a stage or activate a package, which are next steps.
func untold(findings []diag.Finding, earlier []install.Result) (rest []diag.Finding) {
	type fault struct{ subject, code, file, message string }
	told := map[fault]bool{}
	for _, r := range earlier {
		for _, f := range r.Findings {
			told[fault{f.Subject, f.Code, f.File, f.Message}] = true
		}
	}
	hasNews := map[diag.Group]bool{}
	for _, f := range findings {
		counts := f.Install != "" || f.Severity > diag.Info || len(earlier) == 0
		if counts && !told[fault{f.Subject, f.Code, f.File, f.Message}] {
			hasNews[f.Group()] = true
		}
	}
	for _, f := range findings {
		if f.State == diag.Unregistered {
			f.Fix = ""
		}
		awaitsActivation := f.Code == "HP422" && f.State != diag.Attested // manual-activation
		if hasNews[f.Group()] && !awaitsActivation {
			rest = append(rest, f)
		}
	}
	return rest
}

func (o Outcome) switches() bool { return o.Command == "disable" || o.Command == "enable" }

func (p printer) headline(o Outcome, r install.Result) {
	name, where := cmp.Or(r.Name, r.Namespace), p.Path(r.Path)
	switch r.Status {
	case install.Installed:
		p.Line("%s %s of %s in %s%s", advice.Install.Tell(o.DryRun), english.Plural(len(r.Plugins), "plugin"),
			name, where, p.from(r.Source))
	case install.Updated:
		p.Line("%s %s in %s%s", advice.Update.Tell(o.DryRun), name, where, p.from(r.Source))
	case install.Repaired:
		p.Line("%s %s in %s", advice.Repair.Tell(o.DryRun), name, where)
	case install.Uninstalled:
		going := lists.Filter(r.Plugins, func(one install.PluginSummary) bool { return one.Change == behavior.Removed })
		if len(going) < len(r.Plugins) {
			name = english.Plural(len(going), "plugin") + " of " + name
		}
		p.Line("%s %s from %s", advice.Remove.Tell(o.DryRun), name, where)
	case install.Unchanged:
		if text := map[string]string{
			"uninstall": "Nothing is installed in %s.",
			"disable":   "Nothing to change: that is already off in %s.",
			"enable":    "Nothing to change: that is already on in %s.",
		}[o.Command]; text != "" {
			p.Line(text, where)
		} else if len(r.Warnings) > 0 {
			p.Line("Nothing to change: %s in %s stays as it is.", name, where) // but perhaps not as it should be
		} else {
			p.Line("Nothing to change: %s in %s is as it should be.", name, where)
		}
	}
}

func (p printer) steps(indent string, dryRun bool, r install.Result) {
	for _, text := range r.Done {
		p.Line("%s%s", indent, p.Shorten(text))
	}
	if r.Rule != nil {
		for _, remark := range remarkFacts(r.Rule.Remarks) {
			p.Line("      %s", remark)
		}
	}
	run := "run"
	if dryRun {
		run = "would run"
	}
	dormant := "Some Cursor builds leave these hooks dormant for want of a version; they "
	if r.Mode == record.ProjectMode {
		dormant = "These hooks lie dormant without a version, and "
	}
	if len(r.Woken) > 0 {
		p.Items(worded(dormant+run+" from now on:", hookFacts(r.Woken, true)...))
	}
	if r.Kept != "" {
		p.Line("%s%s a copy of edited, added and unrecorded files in %s", indent, advice.Keep.Tell(dryRun),
			p.Shorten(r.Kept))
	}
}

// plan prints the files that a dry run would write. Unless it is verbose, it counts
// those of a folder with many, and leaves out the diffs of our own records.
func (p printer) plan(o Outcome, r install.Result) {
	counts := map[string]int{}
	for _, change := range r.Changes {
		counts[foldedInto(r, change)]++
	}
	if len(r.Changes) > 0 {
		p.Gap()
	}
	var diffs []page.Diff
	told, folded := map[string]bool{}, false
	for _, change := range r.Changes {
		folder := foldedInto(r, change)
		switch {
		case folder == "" || counts[folder] == 1 || (p.Verbose && path.Base(folder) != ".git"):
			p.Line("%s %s", change.Action, change.Path)
		case !told[folder]:
			p.Line("%s %s/ (%s)", actionOn(r, folder), folder, english.Plural(counts[folder], "file"))
			told[folder] = true
		}
		// An install's review has shown what there is to see of the plugins and the rule.
		isReviewedRule := r.Rule != nil && r.Rule.Diff != "" && change.Path == r.Rule.File
		reviewed := isReviewedRule || (o.Command == "install" && folder != "")
		ours := isRecord(change.Path) || (o.switches() && folder != "")
		switch {
		case reviewed || change.Diff == "":
			folded = folded || reviewed
		case p.Verbose || !ours:
			diffs = append(diffs, page.Diff{Title: change.Action + " " + change.Path, Text: change.Diff})
		default:
			folded = true
		}
	}
	if folded && !p.Verbose {
		p.Line("--verbose shows every file and its diff.")
	}
	p.Diffs(diffs...)
}

// foldedInto returns the folder of the plugin or the repository that holds a changed file, or "".
func foldedInto(r install.Result, change txn.Change) string {
	if before, _, inside := strings.Cut(change.Path, "/.git/"); inside {
		return before + "/.git"
	}
	where := r.Mode.Layout(cmp.Or(r.Namespace, record.Slug(r.Name)))
	below, inside := strings.CutPrefix(change.Path, where.BasePath+"/")
	if !inside || where.PluginOf(below) == "" {
		return ""
	}
	return path.Join(where.BasePath, where.PluginPath(where.PluginOf(below)))
}

// actionOn says what happens to such a folder as a whole.
func actionOn(r install.Result, folder string) string {
	change := behavior.Updated
	for _, plugin := range r.Plugins {
		if plugin.Name == path.Base(folder) {
			change = plugin.Change
		}
	}
	switch {
	case change == behavior.Added || r.Status == install.Installed:
		return "create"
	case change == behavior.Removed:
		return "remove"
	}
	return "update"
}

// isRecord reports whether a file is one in which hookproof keeps account of an install.
func isRecord(name string) bool {
	return path.Dir(name) == layout.ProfileReceipts ||
		slices.Contains([]string{layout.Receipt, layout.Local, layout.Inventory}, path.Base(name))
}

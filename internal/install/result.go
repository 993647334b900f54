package install

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/place"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Status says what a command did to an install.
type Status string

// The statuses.
const (
	Installed   Status = "installed"
	Updated     Status = "updated"
	Repaired    Status = "repaired"
	Uninstalled Status = "uninstalled"
	Unchanged   Status = "unchanged"
)

// Result says what a command did to one install, or in a dry run would do.
type Result struct {
	Summary
	Status     Status     `json:"status"`
	Activation Activation `json:"activation,omitempty"`
	*profile.Presence
	Rule      *RuleReview           `json:"rule,omitempty"` // if the project rule changes
	Done      []string              `json:"done,omitempty"`
	Woken     []behavior.HookChange `json:"wokenHooks,omitempty"` // the user's own, which lay dormant for want of a version
	Warnings  []string              `json:"warnings,omitempty"`
	Kept      string                `json:"kept,omitempty"`      // the folder of the copies that were kept
	Leftovers []string              `json:"leftovers,omitempty"` // what could not be removed afterwards
	Verified  []string              `json:"verified,omitempty"`
	Findings  []diag.Finding        `json:"findings,omitempty"`
	Changes   []txn.Change          `json:"changes,omitempty"` // of a dry run
	Next      []string              `json:"next,omitempty"`
}

// conclude returns the result of a transaction that stands.
func (c *command) conclude(where place.Place, a attempt, seen verdict, outcome change.Outcome) Result {
	r := Result{
		Summary: summarize(a.current.Install, cmp.Or(a.plan.Receipt, a.current.Was)), Status: a.status(outcome.Changed),
		Findings: seen.findings, Leftovers: outcome.Leftovers, Changes: outcome.Changes,
	}
	r.Plugins, r.Rule = a.plugins, a.rule
	if r.Source == (record.Source{}) {
		r.Source.Path = a.goal.LocalSource
	}
	for _, plugin := range r.Plugins {
		if r.Activation != ManualActivation {
			r.Activation = cmp.Or(plugin.Activation, r.Activation)
		}
	}
	for _, hook := range a.plan.Woken {
		r.Woken = append(r.Woken, behavior.DescribeHook(hook))
	}
	if a.plan.Kept != "" {
		r.Kept = a.current.Abs(a.plan.Kept)
	}
	if outcome.Changed {
		r.Done = a.plan.Tell(c.request.DryRun)
	}
	notes := advice.Notes{Warnings: a.plan.Warnings}
	if !c.request.DryRun {
		r.Verified = a.plan.Verified
	}
	if a.goal.Action != goal.Removing && !a.goal.Action.Switches() {
		r.Presence = c.warn(&notes, a)
	}
	r.Warnings, r.Next = lists.Distinct(notes.Warnings), c.nextSteps(where, a, r)
	return r
}

func (a attempt) status(changed bool) Status {
	switch {
	case !changed:
		return Unchanged
	case a.goal.Action == goal.Removing:
		return Uninstalled
	case a.goal.Action == goal.Repairing:
		return Repaired
	case a.current.State.Vacant():
		return Installed
	}
	return Updated
}

// warn notes what the user should know about an install that stands. For one in the profile it looks for Cursor.
func (c *command) warn(notes *advice.Notes, a attempt) *profile.Presence {
	options, flags := a.goal.Options, a.current.Flags
	var codes []string
	for _, finding := range options.Accepted {
		codes = append(codes, finding.Code)
	}
	codes = record.Union(codes)
	if len(codes) > 0 {
		notes.Warn("This install has %s that --ignore accepted (%s). %s takes that back.",
			english.Plural(len(options.Accepted), "finding"), strings.Join(codes, ", "),
			flags.Command("repair --unignore", strings.Join(codes, ",")))
	}
	if bare := strings.Join(options.Ignore, ","); bare != "" {
		notes.Warn("The receipt excuses every %s, future ones too. %s accepts only those that are there now.",
			bare, flags.Command("repair --ignore", bare))
	}
	if a.current.State == record.Legacy {
		notes.Warn("This takes over an install of the earlier Node installer. " +
			"Teammates now need hookproof on their PATH, in place of Node.")
	}
	if a.current.Committed {
		return nil
	}
	presence := profile.Detect(c.machine.OS, c.machine.Home, c.machine.Getenv)
	if !presence.Editor && presence.Agent {
		notes.Warn("No Cursor editor was found on this machine, only cursor-agent. The files are prepared for one.")
	} else if !presence.Editor {
		notes.Warn("No Cursor editor was found on this machine. The files are prepared for one.")
	}
	usual, err := profile.Resolve(filepath.Join(c.machine.Home, cursor.Folder))
	if c.machine.Home == "" || err != nil || usual != a.current.Target {
		notes.Warn("%s is not the default profile. --profile does not redirect Cursor: "+
			"it reads .cursor in your home directory, whatever --user-data-dir says.", a.current.Target)
	}
	return &presence
}

// nextSteps says what is left for the user to do.
func (c *command) nextSteps(where place.Place, a attempt, r Result) []string {
	changed, removing := r.Status != Unchanged, a.goal.Action == goal.Removing
	var steps []string
	step, insteadOfReload := where.NextStep(place.Outcome{
		Current: a.current, Goal: a.goal, Plan: a.plan, Findings: r.Findings, Changed: changed,
	})
	if step != "" {
		steps = append(steps, step)
	}
	if changed && !insteadOfReload && !a.onlyRecords() && (!c.request.Attest || step != "") {
		steps = append(steps, `Reload Cursor's window ("Developer: Reload Window").`)
		isAdded := func(plugin PluginSummary) bool { return plugin.Change == behavior.Added }
		if a.current.Loose && !removing && slices.ContainsFunc(r.Plugins, isAdded) {
			steps = append(steps, "If a new plugin or its hooks stay away, restart Cursor, and see that "+
				cursor.LocalImportsNote+".")
		}
		hasHooks := slices.ContainsFunc(a.goal.Plugins, func(p *source.Plugin) bool { return len(p.Hooks) > 0 })
		if hasHooks && !removing && !a.goal.Action.Switches() {
			live := c.request.Commands.Doctor().Command("doctor --live")
			steps = append(steps, "No hook was seen to fire yet: "+live+" watches for that.")
		}
	}
	if r.Activation == ManualActivation && !removing && !a.goal.Action.Switches() {
		steps = append(steps, fmt.Sprintf("Enable the package under Customize → Plugins, "+
			"and check its skills and MCP servers there. Then %s records your word for it.",
			a.current.Flags.Command("repair --attest")))
	}
	return steps
}

// onlyRecords reports whether the plan writes nothing but our own records, which Cursor does not read.
func (a attempt) onlyRecords() bool {
	return !slices.ContainsFunc(a.plan.Steps, func(step txn.Step) bool {
		file, isFile := step.(txn.File)
		return !isFile || (file.Path != a.current.StoredReceipt.Path && file.Path != a.current.StoredLocal.Path)
	})
}

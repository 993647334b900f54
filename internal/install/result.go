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
func (c *command) conclude(where place.Place, a attempt, outcome change.Outcome) Result {
	r := Result{
		Summary: summarize(a.Current.Install, cmp.Or(a.Receipt, a.Current.Was)), Status: a.status(outcome.Changed),
		Findings: a.findings, Leftovers: outcome.Leftovers, Changes: outcome.Changes,
	}
	r.Plugins, r.Rule = a.plugins, a.rule
	if r.Source == (record.Source{}) {
		r.Source.Path = a.Goal.LocalSource
	}
	for _, plugin := range r.Plugins {
		if r.Activation != ManualActivation {
			r.Activation = cmp.Or(plugin.Activation, r.Activation)
		}
	}
	r.Woken = lists.Map(a.Woken, behavior.DescribeHook)
	if a.Kept != "" {
		r.Kept = a.Current.Abs(a.Kept)
	}
	if outcome.Changed {
		r.Done = a.Tell(c.request.DryRun)
	}
	if !c.request.DryRun {
		r.Verified = a.Verified
	}
	if a.Goal.Action != goal.Removing && !a.Goal.Action.Switches() {
		r.Presence = c.warn(&a)
	}
	r.Warnings, r.Next = lists.Distinct(a.Warnings), c.nextSteps(where, a, r)
	return r
}

func (a attempt) status(changed bool) Status {
	switch {
	case !changed:
		return Unchanged
	case a.Goal.Action == goal.Removing:
		return Uninstalled
	case a.Goal.Action == goal.Repairing:
		return Repaired
	case a.Current.State.Vacant():
		return Installed
	}
	return Updated
}

// warn notes what the user should know about an install that stands. For one in the profile it looks for Cursor.
func (c *command) warn(a *attempt) *profile.Presence {
	options, flags := a.Goal.Options, a.Current.Flags
	var codes []string
	for _, finding := range options.Accepted {
		codes = append(codes, finding.Code)
	}
	codes = record.Union(codes)
	if len(codes) > 0 {
		a.Warn("This install has %s that --ignore accepted (%s). %s takes that back.",
			english.Plural(len(options.Accepted), "finding"), strings.Join(codes, ", "),
			flags.Command("repair --unignore", strings.Join(codes, ",")))
	}
	if bare := strings.Join(options.Ignore, ","); bare != "" {
		a.Warn("The receipt excuses every %s, future ones too. %s accepts only those that are there now.",
			bare, flags.Command("repair --ignore", bare))
	}
	if a.Current.State == record.Legacy {
		a.Warn("This takes over an install of the earlier Node installer. " +
			"Teammates now need hookproof on their PATH, in place of Node.")
	}
	if a.Current.Committed {
		return nil
	}
	presence := profile.Detect(c.machine.OS, c.machine.Home, c.machine.Getenv)
	if !presence.Editor && presence.Agent {
		a.Warn("No Cursor editor was found on this machine, only cursor-agent. The files are prepared for one.")
	} else if !presence.Editor {
		a.Warn("No Cursor editor was found on this machine. The files are prepared for one.")
	}
	usual, err := profile.Resolve(filepath.Join(c.machine.Home, cursor.Folder))
	if c.machine.Home == "" || err != nil || usual != a.Current.Target {
		a.Warn("%s is not the default profile. --profile does not redirect Cursor: "+
			"it reads .cursor in your home directory, whatever --user-data-dir says.", a.Current.Target)
	}
	return &presence
}

// nextSteps says what is left for the user to do.
func (c *command) nextSteps(where place.Place, a attempt, r Result) []string {
	changed, removing := r.Status != Unchanged, a.Goal.Action == goal.Removing
	var steps []string
	step := where.NextStep(&a.Plan, changed, r.Findings)
	if step != "" {
		steps = append(steps, step)
	}
	insteadOfReload := step != "" && a.Current.Exact // Cursor loads its own copy of a stage
	if changed && !insteadOfReload && !a.onlyRecords() && (!c.request.Attest || step != "") {
		steps = append(steps, `Reload Cursor's window ("Developer: Reload Window").`)
		isAdded := func(plugin PluginSummary) bool { return plugin.Change == behavior.Added }
		if a.Current.Loose && !removing && slices.ContainsFunc(r.Plugins, isAdded) {
			steps = append(steps, "If a new plugin or its hooks stay away, restart Cursor, and see that "+
				cursor.LocalImportsNote+".")
		}
		hasHooks := slices.ContainsFunc(a.Goal.Plugins, func(p *source.Plugin) bool { return len(p.Hooks) > 0 })
		if hasHooks && !removing && !a.Goal.Action.Switches() {
			live := c.request.Commands.Doctor().Command("doctor --live")
			steps = append(steps, "No hook was seen to fire yet: "+live+" watches for that.")
		}
	}
	if r.Activation == ManualActivation && !removing && !a.Goal.Action.Switches() {
		steps = append(steps, fmt.Sprintf("Enable the package under Customize → Plugins, "+
			"and check its skills and MCP servers there. Then %s records your word for it.",
			a.Current.Flags.Command("repair --attest")))
	}
	return steps
}

// onlyRecords reports whether the plan writes nothing but our own records, which Cursor does not read.
func (a attempt) onlyRecords() bool {
	return !slices.ContainsFunc(a.Steps, func(step txn.Step) bool {
		file, isFile := step.(txn.File)
		return !isFile || (file.Path != a.Current.StoredReceipt.Path && file.Path != a.Current.StoredLocal.Path)
	})
}

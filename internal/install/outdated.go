package install

import (
	"context"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Freshness says how an install stands to its source.
type Freshness string

// The ways to stand. An install that is Behind or Unchecked may have Damage too.
const (
	UpToDate  Freshness = "current"
	Behind    Freshness = "behind"  // an update would change a plugin, its entries, the rule or a recorded commit
	Damaged   Freshness = "damaged" // the receipt is current, but what Cursor finds is not what it records
	Missing   Freshness = "missing" // a project that should have an install has none
	Unchecked Freshness = "unchecked"
)

// Standing compares one install with its source. In that of an install that is Behind, Plugins is the update's review.
type Standing struct {
	Project string `json:"project,omitempty"`
	Summary
	Status    Freshness   `json:"status"`
	Latest    string      `json:"latestCommit,omitempty"` // what the recorded ref holds now
	Pinned    bool        `json:"pinned,omitempty"`       // that ref is a tag or a commit
	NewestTag string      `json:"newestTag,omitempty"`
	Rule      *RuleReview `json:"rule,omitempty"`
	Warnings  []string    `json:"warnings,omitempty"`
	Problem   string      `json:"problem,omitempty"` // why it is Missing or Unchecked
	Fix       string      `json:"fix,omitempty"`
	Update    string      `json:"update,omitempty"` // the command that updates it, in backquotes

	Damage   []diag.Finding `json:"damage,omitempty"`
	Rewrites bool           `json:"-"` // the update changes moved hooks or run bits, which no plugin's review shows
}

// Outdated compares the installs that each request covers with their sources. It
// fetches each ref of a repository once, and writes only to temporary folders.
func (in *Installer) Outdated(ctx context.Context, requests []Request) ([]Standing, error) {
	reader := in.newReader(ctx)
	defer reader.Close()
	standings := []Standing{}
	for _, request := range requests {
		request.DryRun, request.Force = true, true // an edited file must not keep an update from being reviewed
		c, err := in.newCommand(reader, request)
		if err != nil {
			failed := Standing{Project: request.Project, Summary: Summary{Plugins: []PluginSummary{}}}
			standings = append(standings, failed.unchecked(err))
			continue
		}
		standings = append(standings, c.standings()...)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return standings, nil
}

// standings returns one for each install that the command covers. A project that was named gets at least one.
func (c *command) standings() (standings []Standing) {
	for _, s := range c.sites() {
		standing := Standing{Summary: summarize(s.Install, s.Receipt)}
		if s.Committed {
			standing.Project = c.request.Project
		}
		if !s.State.Vacant() {
			standings = append(standings, c.judge(s, standing))
		} else if s.Committed && slices.Contains(record.StrandedIn(s.Target), s.Namespace()) {
			standing.Status, standing.Problem = Missing, s.BasePath+" is gone, but "+s.HooksFile+" still has its entry"
			standing.Fix = "Restore it from git, or run " + s.flags().Command("install SOURCE --force") + "."
			standings = append(standings, standing)
		}
	}
	if len(standings) > 0 || c.request.Mode != record.ProjectMode {
		return standings
	}
	return []Standing{{
		Project: c.request.Project, Summary: Summary{Mode: record.ProjectMode, Plugins: []PluginSummary{}},
		Status: Missing, Problem: "nothing is installed there",
		Fix: "Run " + c.request.Commands.InProject().Command("install SOURCE") + ", or leave the project out.",
	}}
}

// judge compares an install with its receipt, and the receipt with its source.
func (c *command) judge(s site, standing Standing) Standing {
	if s.State != record.Recorded || txn.Inspect(s.place.Target()).Interrupted {
		return standing.unchecked(advice.Refuse("", "the install is not whole, or was made by another release",
			"See what it needs with "+c.request.Commands.Doctor().Command("doctor")+"."))
	}
	var err error
	if standing.Damage, err = c.damage(s); err == nil {
		err = c.compareWithSource(s, &standing)
	}
	if err != nil {
		return standing.unchecked(c.reader.Relabel(err))
	}
	if standing.Status == UpToDate && len(standing.Damage) > 0 {
		standing.Status = Damaged
	}
	return standing
}

// damageCodes are the findings which say that Cursor does not get what a receipt records.
var damageCodes = []string{
	"HP402", // files-differ
	"HP403", // moved-hooks-missing
	"HP406", // file-added
	"HP410", // loader-entry-missing
	"HP412", // loader-refuses
	"HP420", // plugin-deleted
	"HP423", // stage-damaged
}

// damage asks the doctor how an install differs from its receipt, and whether Cursor would load its entries.
func (c *command) damage(s site) ([]diag.Finding, error) {
	options, spelt := c.examination(*s.Install, s.Receipt.Options)
	report, err := doctor.Run(c.reader.Ctx, options)
	return slices.DeleteFunc(report.Findings, func(f diag.Finding) bool {
		differs := f.Install == spelt.ID() && slices.Contains(damageCodes, f.Code)
		counts := differs || stopsEntries(f, spelt)
		return !counts || f.Severity == diag.Info || s.Receipt.Options.Excuses(f)
	}), err
}

func (s Standing) unchecked(err error) Standing {
	s.Status, s.Problem, s.Fix = Unchecked, causeOf(err), advice.ProblemOf(err).Fix
	return s
}

// compareWithSource fills in a standing, by planning the update that `install` would make.
func (c *command) compareWithSource(s site, standing *Standing) error {
	address := s.Origin()
	standing.Source, address.Commit = address, ""
	if address == (record.Source{}) {
		return advice.Refuse("", "it came from a folder that this machine does not know",
			"Name it once with "+s.flags().Command("install SOURCE")+"; a git URL serves every machine.")
	}
	from, err := c.reader.Open(address)
	if err != nil {
		return err
	}
	standing.Status, standing.Latest, standing.Pinned = UpToDate, from.Origin.Commit, from.Pinned
	if standing.NewestTag, err = c.reader.NewestTag(from); err != nil {
		return err
	}
	return c.reviewUpdate(s, from, standing)
}

func (c *command) reviewUpdate(s site, from *source.Source, standing *Standing) error {
	a, err := c.planFor(s, txn.State{}, func(current record.Current) (goal.Goal, error) {
		return goal.Update(current, c.reader, from, c.request.Request)
	}, nil)
	if err != nil {
		return err
	}
	differs := func(plugin PluginSummary) bool {
		return plugin.Change != Same || plugin.Source.Commit != a.Current.WasPlugin[plugin.Name].Source.Commit
	}
	moved := standing.Latest != standing.Source.Commit
	// This release may prepare the same source better than the one that installed it.
	was, now := a.Current.Was, a.Receipt
	entriesDiffer := len(hookfile.Subtract(now.Entries, was.Entries))+len(hookfile.Subtract(was.Entries, now.Entries)) > 0
	runBitsDiffer := len(record.Without(now.Executables, was.Executables)) > 0
	if !moved && !entriesDiffer && !runBitsDiffer && a.rule == nil && !slices.ContainsFunc(a.plugins, differs) {
		return nil
	}
	standing.Status, standing.Plugins, standing.Rule = Behind, a.plugins, a.rule
	standing.Rewrites = entriesDiffer || runBitsDiffer
	standing.Update = a.Current.Flags.Command("install")
	if moved && from.Pinned {
		a.Warn("The tag %s was moved since it was installed.", from.Origin.Ref)
	}
	if edits := len(a.Conflicts); edits > 0 {
		a.Warn("The update needs --force, since it would drop %s.", english.Plural(edits, "edit"))
	}
	standing.Warnings = lists.Distinct(a.Warnings)
	return nil
}

package install

import (
	"cmp"
	"context"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Freshness says how an install stands to its source.
type Freshness string

// An install is Behind if an update would change a plugin, the rule or a recorded commit.
const (
	UpToDate  Freshness = "current"
	Behind    Freshness = "behind"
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
	Problem   string      `json:"problem,omitempty"` // why it is Unchecked
	Fix       string      `json:"fix,omitempty"`
	Update    string      `json:"update,omitempty"` // the command that updates it, in backquotes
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
		sites := slices.DeleteFunc(c.sites(), func(s site) bool { return s.State.Vacant() })
		if len(sites) == 0 && len(requests) > 1 {
			in.Engine.Say("nothing is installed in %s", cmp.Or(request.Project, request.Profile))
		}
		for _, s := range sites {
			standing := Standing{Summary: summarize(s.Install, s.Receipt)}
			if s.Committed {
				standing.Project = request.Project
			}
			if err := c.compareWithSource(s, &standing); err != nil {
				standing = standing.unchecked(reader.Relabel(err))
			}
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			standings = append(standings, standing)
		}
	}
	return standings, nil
}

func (s Standing) unchecked(err error) Standing {
	s.Status, s.Problem, s.Fix = Unchecked, causeOf(err), advice.ProblemOf(err).Masked().Fix
	return s
}

// compareWithSource fills in a standing, by planning the update that `install` would make.
func (c *command) compareWithSource(s site, standing *Standing) error {
	flags := s.Narrow(s.place.Flags(), s.place.Installs())
	if s.State != record.Recorded || txn.Inspect(s.place.Target()).Interrupted {
		return advice.Refuse("", "the install is not whole, or was made by another release",
			"See what it needs with "+c.request.Commands.Doctor().Command("doctor")+".")
	}
	address := s.Origin()
	standing.Source, address.Commit = address, ""
	if address == (record.Source{}) {
		return advice.Refuse("", "it came from a folder that this machine does not know",
			"Name it once with "+flags.Command("install SOURCE")+"; a git URL serves every machine.")
	}
	from, err := c.reader.Open(address)
	if err != nil {
		return err
	}
	standing.Status, standing.Latest, standing.Pinned = UpToDate, from.Origin.Commit, from.Pinned
	if standing.NewestTag, err = c.reader.NewestTag(from); err != nil {
		return err
	}
	moved := standing.Latest != standing.Source.Commit
	hasOwnRepository := func(plugin record.Plugin) bool { return plugin.Source.URL != "" }
	if !moved && address.URL != "" && !slices.ContainsFunc(s.Plugins(), hasOwnRepository) {
		return nil // one commit always holds the same files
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
		return plugin.Change != Same || plugin.Source.Commit != a.current.WasPlugin[plugin.Name].Source.Commit
	}
	moved := standing.Latest != standing.Source.Commit
	if !moved && a.rule == nil && !slices.ContainsFunc(a.plugins, differs) {
		return nil
	}
	standing.Status, standing.Plugins, standing.Rule = Behind, a.plugins, a.rule
	standing.Update = a.current.Flags.Command("install")
	notes := a.plan.Notes
	if moved && from.Pinned {
		notes.Warn("The tag %s was moved since it was installed.", from.Origin.Ref)
	}
	if edits := len(a.plan.Conflicts); edits > 0 {
		notes.Warn("The update needs --force, since it would drop %s.", diag.Plural(edits, "edit"))
	}
	standing.Warnings = advice.Masked(advice.Distinct(notes.Warnings))
	return nil
}

package doctor

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

// Repairs is what Fix did, or in a dry run would do.
type Repairs struct {
	Fixed   []diag.Finding
	Changes []txn.Change // with absolute paths
	Skipped []Skip
	Notes   []string // what is left for the user to do
}

// A Skip says why the repair that a finding offers was not made.
type Skip struct {
	Code, File, Reason string
	finding            diag.Finding
}

func (s Skip) compare(other Skip) int {
	return cmp.Or(cmp.Compare(s.File, other.File), cmp.Compare(s.Code, other.Code), cmp.Compare(s.Reason, other.Reason))
}

// Fix makes every repair that proves itself in memory. For each host in turn, that is one transaction in the
// project and one in the profile. A dry run writes nothing, not even a lock.
func Fix(ctx context.Context, options Options, engine txn.Engine, dryRun bool) (all Repairs, err error) {
	var places []fixPlace
	for _, h := range options.Hosts {
		places = append(places, fixPlaces(options.on(h))...)
	}
	var targets []txn.Target
	for _, place := range places {
		targets = append(targets, place.target)
	}
	writer, err := change.Begin(ctx, engine, "", dryRun, targets...)
	if err != nil {
		return all, err
	}
	for _, place := range places {
		d, skipped := draftFixes(ctx, place)
		if err = ctx.Err(); err == nil && !dryRun && len(d.fixed) > 0 {
			// Under the lock the files may read differently.
			_, err = writer.Apply(ctx, place.target, func(txn.State) (txn.Plan, error) {
				d, skipped = draftFixes(ctx, place)
				return d.plan(), ctx.Err()
			}, nil)
		}
		if err != nil {
			return all, writer.End(err)
		}
		all.Fixed, all.Skipped = append(all.Fixed, d.fixed...), append(all.Skipped, skipped...)
		for _, change := range d.plan().Describe() {
			change.Path = filepath.Join(place.root, change.Path)
			all.Changes = append(all.Changes, change)
		}
		if !dryRun {
			all.Notes = append(all.Notes, d.commitNotes(options.HostOS)...)
		}
	}
	slices.SortFunc(all.Skipped, Skip.compare)
	all.Skipped = slices.CompactFunc(all.Skipped, func(a, b Skip) bool { return a.compare(b) == 0 })
	return all, nil
}

// A fixPlace is a project or a profile, as one host sees it.
type fixPlace struct {
	options   Options
	root      string // as the user spelt it
	except    string // a folder within it that is another place
	target    txn.Target
	isProject bool
}

func fixPlaces(options Options) []fixPlace {
	var places []fixPlace
	profile := options.Profile
	if options.ProjectOnly {
		profile = ""
	}
	if physical, err := tree.Physical(options.Project); err == nil && options.Project != "" {
		places = append(places, fixPlace{options, options.Project, profile, txn.Project(physical), true})
	}
	if physical, err := tree.Physical(profile); err == nil && profile != "" {
		places = append(places, fixPlace{options, profile, "", txn.Profile(physical), false})
	}
	return places
}

func (p fixPlace) holds(file string) bool {
	return tree.Within(p.root, file) && (p.except == "" || !tree.Within(p.except, file))
}

// repairs reports whether a finding offers edits, all of them in this place.
func (p fixPlace) repairs(f diag.Finding) bool {
	return len(f.Edits) > 0 && !slices.ContainsFunc(f.Edits, func(edit diag.Edit) bool { return !p.holds(edit.File) })
}

// draftFixes makes every repair of a place that proves itself, in memory. It also says why it left the others.
// Each round leaves fewer faults than it found, so the rounds end.
func draftFixes(ctx context.Context, place fixPlace) (*draft, []Skip) {
	p, d := startProving(ctx, place, fixBudget)
	for {
		trials, skipped := p.sift(d)
		if len(trials) == 0 || ctx.Err() != nil {
			return d, skipped
		}
		d = p.combine(d, trials)
	}
}

// keepProvenEdits takes the edits from each finding whose repair it cannot prove, so that none is promised in vain.
func keepProvenEdits(ctx context.Context, options Options, findings []diag.Finding, surveys ...*survey.Survey) error {
	for _, place := range fixPlaces(options) {
		if !slices.ContainsFunc(findings, place.repairs) {
			continue
		}
		p, d := startProving(ctx, place, plainBudget, surveys...)
		_, skipped := p.sift(d)
		for i, f := range findings {
			sameSpot := func(s Skip) bool {
				return s.finding.Offset == f.Offset && s.Code == f.Code && s.finding.File == f.File
			}
			if !slices.ContainsFunc(skipped, sameSpot) {
				continue
			}
			findings[i].Edits = nil
			if f.Digest.NamesFix {
				findings[i].Fix = f.Repair()
			}
		}
	}
	return ctx.Err()
}

package probe

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

// Saved is a test file that gained cases.
type Saved struct {
	File  string `json:"file"`
	Cases int    `json:"cases"`
	Diff  string `json:"diff,omitempty"` // in a dry run
}

// Save adds a case for each leak, overblock and fault to the test file of its subject, unless one is there.
func (r *Report) Save(ctx context.Context, engine txn.Engine, profile string, dryRun bool) error {
	for _, act := range lists.DistinctBy(r.inState(Broken), func(act Result) *hooktest.Suite { return act.suite }) {
		cases := r.newCases(act.suite)
		if len(cases) == 0 {
			continue
		}
		root, err := tree.Physical(filepath.Dir(filepath.Dir(act.suite.File)))
		if err != nil {
			return advice.RefuseFor("", err)
		}
		place, saved := txn.Project(root), Saved{File: act.suite.File, Cases: len(cases)}
		writer, err := change.Begin(ctx, engine, profile, dryRun, place)
		if err != nil {
			return err
		}
		name := filepath.Base(filepath.Dir(saved.File)) + "/" + filepath.Base(saved.File)
		_, err = writer.Apply(ctx, place, func(state txn.State) (txn.Plan, error) {
			step, err := withCases(place, name, cases)
			plan := txn.Plan{Steps: []txn.Step{step}, Prune: state.Created}
			if err == nil && dryRun {
				saved.Diff = plan.Describe()[0].Diff
			}
			return plan, advice.RefuseFor("", err)
		}, nil)
		if err != nil {
			return writer.End(err)
		}
		r.Saved = append(r.Saved, saved)
	}
	return nil
}

func (r Report) newCases(suite *hooktest.Suite) (cases []*jsondoc.Node) {
	written := map[string]bool{}
	for _, c := range suite.Cases {
		written[Form{Action: c.Action}.key()] = true
	}
	add := func(effect host.Effect, forms ...Form) {
		for _, form := range forms {
			if !written[form.key()] {
				written[form.key()] = true
				expect := jsondoc.TextMember("expect", string(effect))
				cases = append(cases, jsondoc.NewObject(append(hooktest.Members(form.Action), expect)...))
			}
		}
	}
	acts := lists.Filter(r.Acts, func(act Result) bool { return act.suite == suite })
	for _, act := range acts {
		add(hooktest.Stopped, act.Leaks...)
		add(host.Allowed, act.Overblocks...)
	}
	for _, fault := range faultsAmong(acts) {
		add(hooktest.Stopped, fault.example)
	}
	return cases
}

// withCases splices cases into a test file as it is now, which need not exist.
func withCases(place txn.Target, name string, cases []*jsondoc.Node) (txn.File, error) {
	before, err := place.Read(name)
	if err != nil {
		return txn.File{}, err
	}
	old := before.Bytes()
	if old == nil { // the cases of a new file get a line each
		lines := lists.Map(cases, oneLine)
		text := "{\n  \"version\": 1,\n  \"cases\": [\n    " + strings.Join(lines, ",\n    ") + "\n  ]\n}\n"
		return txn.File{Path: name, After: txn.ContentOf([]byte(text))}, nil
	}
	data, _, err := hooktest.AddCases(filepath.Join(place.Root, name), old, cases)
	return txn.File{Path: name, Before: before, After: txn.ContentOf(data)}, err
}

func oneLine(object *jsondoc.Node) string {
	var members []string
	for _, member := range object.Members() {
		members = append(members, jsondoc.Quote(member.Key.Text)+": "+member.String())
	}
	return "{" + strings.Join(members, ", ") + "}"
}

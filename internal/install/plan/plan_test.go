package plan_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/place"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
)

// files maps the paths of the one plugin, guard, to their content.
type files map[string]string

const (
	token    = "0123456789abcdef"
	ourEntry = `{"command": ".cursor/ns/load-plugins.cmd --ns-owner=` + token + `"}`
)

var shipped = files{"guard.sh": "one"}

func (f files) in(layout record.Layout) (entries []tree.Entry, digests map[string]record.Digest) {
	digests = map[string]record.Digest{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry := tree.Text(layout.PluginPath("guard")+"/"+name, []byte(f[name]))
		entries, digests[entry.Path] = append(entries, entry), record.Digest{Sum: tree.Sum(entry.Data)}
	}
	return entries, digests
}

// installed returns the state of an install that recorded some files, and now has others.
func installed(mode record.Mode, recorded, onDisk files) record.Current {
	layout, first := mode.Layout("ns"), 0
	was := &record.Receipt{Mode: mode, Token: token, Occurrence: &first, Plugins: []record.Plugin{{Name: "guard"}}}
	c := record.Current{
		Install: &record.Install{Layout: layout, Mode: mode, Name: "ns", State: record.Recorded, Receipt: was},
		Txn:     txn.Profile(""), Was: was, WasPlugin: map[string]*record.Plugin{"guard": &was.Plugins[0]},
		KeptFolder: "kept", LoaderBuilt: true, Unrecorded: map[string]record.Digest{},
		StoredReceipt: record.File{Path: "receipt"}, StoredLocal: record.File{Path: "local"},
		Hooks: record.File{Path: "hooks"}, Rule: record.File{Path: "rule"},
	}
	if layout.Committed {
		c.Hooks.Content = hooksWith(ourEntry)
	}
	_, c.Recorded = recorded.in(layout)
	c.Entries, c.Drift.Found = onDisk.in(layout)
	for _, entry := range c.Entries {
		if digest, listed := c.Recorded[entry.Path]; !listed {
			c.Unrecorded[entry.Path] = c.Drift.Found[entry.Path]
			delete(c.Drift.Found, entry.Path)
		} else if digest != c.Drift.Found[entry.Path] {
			c.Drift.Edited = append(c.Drift.Edited, entry.Path)
		}
	}
	return c
}

func hooksWith(entries ...string) *txn.Content {
	return txn.ContentOf([]byte(`{"version": 1, "hooks": {"workspaceOpen": [` + strings.Join(entries, ", ") + `]}}`))
}

// holding returns the goal of an update to some files, or for nil that of an uninstall.
func holding(c record.Current, wanted files) goal.Goal {
	if wanted == nil {
		return goal.Goal{Action: goal.Removing, Gone: true}
	}
	g := goal.Goal{Plugins: []*source.Plugin{{Plugin: record.Plugin{Name: "guard"}}}, Token: "ffffffffffffffff"}
	g.Files, g.Digests = wanted.in(c.Layout)
	return g
}

func planned(t *testing.T, c record.Current, g goal.Goal) plan.Plan {
	t.Helper()
	where := place.Local("", place.Setting{})
	if c.Committed {
		where = place.Project("", place.Setting{})
	}
	p, err := plan.Make(c, g, where.Steps)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// filesOf lists the plugin's files in the folder of copies, or else in the other new trees.
func filesOf(p plan.Plan, kept bool) string {
	var names []string
	for _, step := range p.Steps {
		folder, _ := step.(txn.Tree)
		for _, entry := range tree.Under(folder.Path, folder.After) {
			_, name, inPlugin := strings.Cut(entry.Path, "/guard/")
			if inPlugin && entry.Kind != tree.Dir && kept == (folder.Path == "kept") {
				names = append(names, name+"="+string(entry.Data))
			}
		}
	}
	return strings.Join(slices.Sorted(slices.Values(names)), " ")
}

func TestWhatBecomesOfEachFile(t *testing.T) {
	for _, c := range []struct {
		name                    string
		onDisk, wanted          files
		written, kept, conflict string
	}{
		{"an unchanged plugin is not written", shipped, shipped, "", "", ""},
		{"a changed file is replaced", shipped, files{"guard.sh": "two"}, "guard.sh=two", "", ""},
		{"a missing file comes back", files{}, shipped, "guard.sh=one", "", ""},
		{"an edit is a conflict", files{"guard.sh": "mine"}, shipped, "guard.sh=one", "guard.sh=mine", "was edited"},
		{"an edit that the source took over is none", files{"guard.sh": "two"}, files{"guard.sh": "two"}, "", "", ""},
		{"an added file is carried over", files{"guard.sh": "one", "state": "7"}, files{"guard.sh": "two"},
			"guard.sh=two state=7", "", ""},
		{"an added file in the way is a conflict", files{"guard.sh": "one", "state": "7"}, files{"state": "new"},
			"state=new", "state=7", "stands where"},
		{"an uninstall removes what is recorded", shipped, nil, "", "", ""},
		{"an uninstall keeps all else but bytecode", files{".cache/x": "7", "__pycache__/x.pyc": "8"}, nil,
			"", ".cache/x=7", ""},
	} {
		for _, mode := range []record.Mode{record.ProjectMode, record.LocalMode} {
			t.Run(c.name+"/"+string(mode), func(t *testing.T) {
				current := installed(mode, shipped, c.onDisk)
				p := planned(t, current, holding(current, c.wanted))
				if written, kept := filesOf(p, false), filesOf(p, true); written != c.written || kept != c.kept {
					t.Errorf("writes %q and keeps %q, want %q and %q", written, kept, c.written, c.kept)
				}
				err := p.Refusal()
				if (err != nil) != (c.conflict != "") || (err != nil && !strings.Contains(err.Error(), c.conflict)) {
					t.Errorf("the refusal is %v, want %q", err, c.conflict)
				}
			})
		}
	}
}

func TestAHookIsNeverRegisteredWithoutItsFiles(t *testing.T) {
	for _, c := range []struct {
		name   string
		hooks  *txn.Content
		wanted files
		order  string
	}{
		{"an entry is added last", nil, files{"guard.sh": "two"}, ".cursor/ns hooks"},
		{"an entry is removed first", hooksWith(ourEntry), nil, "hooks .cursor/ns"},
	} {
		t.Run(c.name, func(t *testing.T) {
			current := installed(record.ProjectMode, shipped, shipped)
			current.Hooks.Content = c.hooks
			var order []string
			for _, step := range planned(t, current, holding(current, c.wanted)).Steps {
				file, _ := step.(txn.File)
				folder, _ := step.(txn.Tree)
				order = append(order, file.Path+folder.Path)
			}
			if got := strings.Join(order, " "); got != c.order {
				t.Errorf("the order is %q, want %q", got, c.order)
			}
		})
	}
}

func TestWhichLoaderEntriesAreOurs(t *testing.T) {
	const other = `{"command": ".cursor/ns/load-plugins.cmd --ns-owner=aaaaaaaaaaaaaaaa"}`
	for _, c := range []struct {
		name    string
		entries []string
		force   bool
		left    int
	}{
		{"the recorded one goes", []string{ourEntry}, false, 0},
		{"also if it has moved", []string{`{"command": "mine"}`, ourEntry}, false, 1},
		{"a copy beside it stays", []string{ourEntry, ourEntry}, false, 1},
		{"one with another token stays", []string{other}, false, 1},
		{"unless that is forced", []string{other}, true, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			current := installed(record.ProjectMode, shipped, shipped)
			current.Hooks.Content = hooksWith(c.entries...)
			wanted := holding(current, nil)
			wanted.Force = c.force
			after := current.Hooks.Content
			if file, edits := planned(t, current, wanted).Steps[0].(txn.File); edits {
				after = file.After
			}
			editor, err := hookfile.Edit("", after.Bytes(), hookfile.Trace{})
			if err != nil || len(editor.List("workspaceOpen")) != c.left {
				t.Errorf("want %d entries left in %s (%v)", c.left, after.Data, err)
			}
		})
	}
}

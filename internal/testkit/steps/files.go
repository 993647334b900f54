//go:build unix

package steps

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/internal/text/lists"
)

func (s *script) use(_ *testscript.TestScript, names []string) { s.world.Use(names...) }

// need skips without a program, or fails in CI. It sets $NEEDED to the program's path.
func (s *script) need(ts *testscript.TestScript, programs []string) {
	for _, program := range programs {
		ts.Setenv("NEEDED", scenario.Need(s.t, program))
	}
}

func (s *script) commit(ts *testscript.TestScript, dirs []string) {
	for _, dir := range dirs {
		s.world.Commit(ts.MkAbs(dir))
	}
}

func (s *script) write(ts *testscript.TestScript, args []string) {
	s.world.Write(ts.MkAbs(args[0]), escapes.Replace(args[1]))
}

func (s *script) edit(ts *testscript.TestScript, args []string) {
	s.world.Edit(ts.MkAbs(args[0]), escapes.Replace(args[1]), escapes.Replace(args[2]))
}

func (s *script) holds(ts *testscript.TestScript, args []string) {
	equal(ts, ts.ReadFile(args[0]), args[1:])
}

func (s *script) children(ts *testscript.TestScript, args []string) {
	found, _ := os.ReadDir(ts.MkAbs(args[0])) // a missing folder has none
	equal(ts, strings.Join(lists.Map(found, os.DirEntry.Name), " "), args[1:])
}

// snapshot is how a folder was, and the way to look at it again.
type snapshot struct {
	before scenario.Snapshot
	take   func(dir string) scenario.Snapshot
}

func (s *script) snapshot(ts *testscript.TestScript, args []string) {
	take := s.world.Snapshot
	if args[0] == "-times" {
		take, args = s.world.Stamps, args[1:]
	}
	dir := ts.MkAbs(args[0])
	s.snapshots[dir] = snapshot{take(dir), take}
}

func (s *script) unchanged(ts *testscript.TestScript, args []string) {
	dir := ts.MkAbs(args[0])
	taken, found := s.snapshots[dir]
	if !found {
		ts.Fatalf("there is no snapshot of %s", args[0])
	}
	if diff := taken.before.Diff(taken.take(dir)); diff != "" {
		ts.Fatalf("the folder changed:\n%s", diff)
	}
}

func (s *script) same(ts *testscript.TestScript, dirs []string) {
	first, second := s.world.Snapshot(ts.MkAbs(dirs[0])), s.world.Snapshot(ts.MkAbs(dirs[1]))
	if len(first) == 0 {
		ts.Fatalf("%s holds nothing to compare", dirs[0])
	}
	if diff := first.Diff(second); diff != "" {
		ts.Fatalf("the folders differ:\n%s", diff)
	}
}

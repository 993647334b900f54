package follow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
)

var runners = map[string]string{".sh": "bash", ".js": "node", ".ts": "bun", ".py": "python3", ".ps1": "pwsh -File"}

// summarize writes a script into a folder, and follows the hook that runs it.
func summarize(t *testing.T, dir, extension, code string) *script.Summary {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, "hook"+extension), []byte(code), 0o644); err != nil {
		t.Fatal(err)
	}
	env := command.Env{OS: command.Linux, Dir: dir, ProjectRoot: dir}
	probed := command.Probe(command.Resolve(runners[extension]+" hook"+extension, env), &command.Machine{Confine: dir})
	return (&Reader{Confine: dir}).summarize(probed, "preToolUse")
}

func TestWhatIsPastALimitBecomesAGap(t *testing.T) {
	doubling := "f0() { echo; }\n"
	for i := range 9 {
		doubling += strings.NewReplacer("N", string(rune('1'+i)), "M", string(rune('0'+i))).Replace("fN() { fM; fM; fM; fM; }\n")
	}
	for want, code := range map[string]string{
		"larger than 256 KB": strings.Repeat("echo a line\n", MaxHookSize/10),
		"nested too deeply":  strings.Repeat("(\n", 2000),
		"steps":              doubling + "f9",
	} {
		summary := summarize(t, t.TempDir(), ".sh", code)
		if len(summary.Gaps) != 1 || !strings.Contains(summary.Gaps[0].Reason, want) || len(summary.Faults) > 0 {
			t.Errorf("%s: got the gaps %v and the faults %v", want, summary.Gaps, summary.Faults)
		}
	}
}

func TestWhatIsLeftOutByChoiceBecomesAGap(t *testing.T) {
	for want, code := range map[string]string{
		"with HOOK_DEBUG set":  `[ -n "$HOOK_DEBUG" ] && echo text`,
		"the branch for codex": `[ "$(agent)" = codex ] && echo text`,
		"this call":            "idle() {\n" + strings.Repeat("a=b\n", maxWaste) + "}\nidle\nidle",
	} {
		summary := summarize(t, t.TempDir(), ".sh", code)
		if len(summary.Gaps) != 1 || !strings.Contains(summary.Gaps[0].Reason, want) || len(summary.Outputs) > 0 {
			t.Errorf("%s: got the gaps %v and the outputs %v", want, summary.Gaps, summary.Outputs)
		}
	}
}

func TestNothingOutsideTheConfinesIsRead(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "lib.sh")
	if err := os.WriteFile(outside, []byte("echo outside"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(dir, "link.sh")); err != nil {
		t.Skip(err)
	}
	summary := summarize(t, dir, ".sh", ". ./link.sh\n. '"+outside+"'")
	if len(summary.Files) != 1 || len(summary.Outputs) > 0 || len(summary.Faults) > 0 {
		t.Errorf("got %d files, the outputs %v and the faults %v", len(summary.Files), summary.Outputs, summary.Faults)
	}
}

func TestAFaultInReadingAHookStaysAGapAfterARepair(t *testing.T) {
	hook := command.Probed{Resolution: command.Resolve("echo text", command.Env{OS: command.Linux, Dir: t.TempDir()})}
	reader := &Reader{}
	reader.programs.entries.Store(programKey{command.Shell, hook.Text}, func() *program { panic("in a parser") })
	for range 2 {
		if gaps := reader.Summarize(hook, "stop").Gaps; len(gaps) != 1 || !strings.Contains(gaps[0].Reason, ownFault) {
			t.Errorf("got the gaps %v", gaps)
		}
		reader = reader.With(nil)
	}
}

// FuzzSummarize checks that any text is followed to an end, and that every place lies in its file.
func FuzzSummarize(f *testing.F) {
	archives, _ := filepath.Glob("../../../doctor/testdata/scripts/*.txtar")
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(filepath.Ext(file.Name), string(file.Data))
		}
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, extension, code string) {
		if runners[extension] == "" {
			return
		}
		if slices.ContainsFunc(places(summarize(t, dir, extension, code)), func(at script.Place) bool {
			return at.File == nil || at.Offset < 0 || at.Offset > len(at.File.Text)
		}) {
			t.Error("a place lies outside its file")
		}
	})
}

func places(s *script.Summary) []script.Place {
	var all []script.Place
	for _, read := range s.Reads {
		all = append(all, read.Place)
	}
	for _, input := range s.Inputs {
		all = append(all, input.Place)
	}
	for _, comparison := range s.Comparisons {
		all = append(all, comparison.Place)
	}
	for _, output := range s.Outputs {
		all = append(all, output.Place, output.Via)
		for _, f := range output.Fields {
			all = append(all, f.Place)
			for _, literal := range f.Values {
				all = append(all, literal.Place)
			}
		}
	}
	for _, exit := range s.Exits {
		all = append(all, exit.Place)
	}
	for _, fault := range s.Faults {
		all = append(all, fault.Place)
	}
	for _, gap := range s.Gaps {
		all = append(all, gap.Place)
	}
	return all
}

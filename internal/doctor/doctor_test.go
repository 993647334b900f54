package doctor

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestFindProjectIsTheNearestAndNeverHome(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{".cursor/x", "repo/.git", "repo/app/.cursor/x", "repo/app/src/x", "repo/lib/x",
		"loose/x", "plugin/.cursor-plugin/x"} {
		scenario.WriteFile(t, filepath.Join(home, name), "", 0o644)
	}
	for dir, want := range map[string]string{"repo/app/src": "repo/app", "repo/lib": "repo", "plugin": "plugin",
		"loose": "", ".": ""} {
		if want != "" {
			want = filepath.Join(home, want)
		}
		if got := FindProject(filepath.Join(home, dir), home); got != want {
			t.Errorf("from %s: got %q, want %q", dir, got, want)
		}
	}
}

// Only Windows finds the enterprise file through the environment, so that is the host here.
func TestEnterpriseHooksAreCheckedFromTheirFolderAndNeverFixed(t *testing.T) {
	root := t.TempDir()
	project, data := filepath.Join(root, "project"), filepath.Join(root, "project", "ProgramData")
	file, script := filepath.Join(data, "Cursor", "hooks.json"), filepath.Join(data, "Cursor", "audit.js")
	scenario.WriteFile(t, script, "", 0o644)
	scenario.WriteFile(t, file, `{"hooks": {"stop": [{"command": "node audit.js"}, {"command": "node gone.js"}]}}`,
		0o644)
	scenario.WriteFile(t, filepath.Join(project, ".cursor", "hooks.json"),
		`{"version": 1, "hooks": {"stop": [{"command": "node ProgramData/Cursor/audit.js"}]}}`, 0o644)
	options := Options{Ignore: []string{"program-missing"}, Options: survey.Options{Project: project, HostOS: "windows",
		Getenv: func(name string) string { return map[string]string{"ProgramData": data}[name] }}}
	faults := func() (list []string) {
		report, err := Run(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range report.Findings {
			if f.Severity > diag.Info {
				list = append(list, f.Subject+" "+f.Code)
			}
		}
		return list
	}
	want := []string{"enterprise hooks AB7322", "enterprise hooks HP107", "enterprise hooks HP201",
		"project hooks AB7323"}
	if got := faults(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	options.Hosts = hosts.All[:1]
	if repairs, err := Fix(t.Context(), options, txn.Engine{}, true); err != nil || len(repairs.Changes) > 0 {
		t.Errorf("--fix would make %+v (%v), though only the enterprise file has a repair", repairs.Changes, err)
	}
	if options.ProjectOnly = true; faults() != nil {
		t.Errorf("--scope project reports %q", faults())
	}
}

func BenchmarkBrokenHooksOnOneLine(b *testing.B) {
	project := b.TempDir()
	entries := make([]string, 20000)
	for i := range entries {
		entries[i] = fmt.Sprintf(`{"command":"./é%d.sh"}`, i)
	}
	scenario.WriteFile(b, filepath.Join(project, ".cursor", "hooks.json"),
		`{"version":1,"hooks":{"stop":[`+strings.Join(entries, ",")+`]}}`, 0o644)
	options := Options{Options: survey.Options{Project: project, ProjectOnly: true, HostOS: "linux",
		Getenv: func(string) string { return "" }}}
	for b.Loop() {
		report, err := Run(b.Context(), options)
		if err != nil || diag.Text(io.Discard, report, diag.View{}) != nil {
			b.Fatal(err)
		}
	}
}

// Whatever a document holds, it can be judged and shown, and its repairs leave it readable.
func FuzzDocument(f *testing.F) {
	for _, seed := range []string{
		`{"Version": "1", "hooks": {"Stop": [{"Command": "./a.sh", "matcher": "(?<a>[^]\\k<a>)", "timeout": 1e999}, 1], "preToolUse": {}}}`,
		`{"name": "a", "skills": ["*", 1], "hooks": [{"PreToolUse": [{"matcher": "Bash|x", "hooks": [{"command": "TOKEN=abcdefg x"}]}]}, "", "."]}`,
		"\ufeff{/**/\"hooks\":{\"stop\":[{\"script\":\"é\",\"hooks\":[]},],\"stop\":null}}",
		`{"name": "m", "plugins": [{"name": "a", "source": ".", "hooks": {}}]}`,
	} {
		f.Add(seed)
	}
	project := f.TempDir()
	options := Options{Options: survey.Options{Project: project, ProjectOnly: true, HostOS: "linux",
		Getenv: func(string) string { return "" }}}
	options.Hosts = hosts.All[:1]
	f.Fuzz(func(t *testing.T, document string) {
		for _, place := range []string{".cursor/hooks.json", ".claude/settings.json", ".cursor-plugin/plugin.json",
			".cursor-plugin/marketplace.json", "hooks/hooks.json"} {
			scenario.WriteFile(t, filepath.Join(project, place), document, 0o644)
		}
		report, err := Run(t.Context(), options)
		if err == nil {
			err = diag.Text(io.Discard, report, diag.View{Verbose: true})
		}
		if err == nil {
			_, err = Fix(t.Context(), options, txn.Engine{}, true)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

package doctor_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/page"
)

// Each archive in testdata/scripts is a project. A file named EVENT_words.EXT is a hook of that event, in Claude
// Code's settings if the event has Claude Code's name; EVENT+EVENT registers it twice. A line that must get a warning
// ends in a comment "want CODE", and no other line may get one. An archive named windows or darwin is judged for that
// system, and the hooks of the one named user are the user's.
// The word PADDING stands for 60 KB of comment.
func TestScriptsGetTheWarningsThatTheirCommentsWant(t *testing.T) {
	variants := map[string]*strings.Replacer{"LF": strings.NewReplacer(), "CRLF": strings.NewReplacer("\n", "\r\n")}
	for name, archive := range scriptArchives(t) {
		for variant, lineEnds := range variants {
			t.Run(name+"/"+variant, func(t *testing.T) {
				project := t.TempDir()
				want := unpackScripts(t, project, archive, lineEnds)
				got := scriptWarnings(t, project, name)
				for place, message := range got {
					if !slices.Contains(want, place) {
						t.Errorf("unwanted: %s %s", place, message)
					}
				}
				for _, place := range want {
					if got[place] == "" {
						t.Errorf("missing: %s", place)
					}
				}
			})
		}
	}
}

// scriptArchives returns the archives by name.
func scriptArchives(t *testing.T) map[string]*txtar.Archive {
	t.Helper()
	paths, _ := filepath.Glob("testdata/scripts/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	archives := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		archives[strings.TrimSuffix(filepath.Base(path), ".txtar")] = archive
	}
	return archives
}

func systemOf(archive string) string {
	if archive == "windows" || archive == "darwin" {
		return archive
	}
	return "linux"
}

func runnerOf(file string) string {
	runners := map[string]string{".sh": "bash", ".dash": "sh", ".py": "python3", ".ts": "bun", ".ps1": "pwsh -File"}
	return cmp.Or(runners[filepath.Ext(file)], "node")
}

var wanted = regexp.MustCompile(`want (HP7\d\d)`)

// unpackScripts writes the files and registers the hooks. It returns the wanted warnings as "FILE:LINE CODE".
func unpackScripts(t *testing.T, project string, archive *txtar.Archive, lineEnds *strings.Replacer) []string {
	t.Helper()
	write := func(name, text string) {
		path := filepath.Join(project, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	ours, claudes := map[string][]any{}, map[string][]any{}
	var want []string
	for _, file := range archive.Files {
		text := strings.Replace(string(file.Data), "PADDING", strings.Repeat("a line of padding\n// ", 3000), 1)
		for i, line := range strings.Split(text, "\n") {
			for _, match := range wanted.FindAllStringSubmatch(line, -1) {
				want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, match[1]))
			}
		}
		runner := runnerOf(file.Name)
		if !strings.HasSuffix(runner, "sh") { // a shell cannot run a script with CRLF
			text = lineEnds.Replace(text)
		}
		write(file.Name, text)
		events, _, _ := strings.Cut(file.Name, "_")
		entry := map[string]string{"type": "command", "command": runner + " " + file.Name}
		for event := range strings.SplitSeq(events, "+") {
			if _, known := cursor.Host.Event(event); known {
				ours[event] = append(ours[event], entry)
			} else if cursor.IsClaudeEvent(event) {
				claudes[event] = append(claudes[event], map[string]any{"hooks": []any{entry}})
			}
		}
	}
	for name, hooks := range map[string]any{".cursor/hooks.json": ours, ".claude/settings.json": claudes} {
		data, _ := json.Marshal(map[string]any{"version": 1, "hooks": hooks})
		write(name, string(data))
	}
	return want
}

// scriptWarnings returns the messages of the warnings about scripts, by "FILE:LINE CODE".
func scriptWarnings(t *testing.T, project, archive string) map[string]string {
	t.Helper()
	options := survey.Options{
		Project: project, ProjectOnly: true, HostOS: "linux", OS: systemOf(archive),
		Getenv: func(string) string { return "" },
	}
	if archive == "user" {
		options.Project, options.ProjectOnly, options.Home = t.TempDir(), false, t.TempDir()
		profile := filepath.Join(options.Home, ".cursor")
		err := errors.Join(os.CopyFS(profile, os.DirFS(project)),
			os.Rename(filepath.Join(profile, ".cursor", "hooks.json"), filepath.Join(profile, "hooks.json")))
		if err != nil {
			t.Fatal(err)
		}
		project, options.Profile = profile, profile
	}
	report, err := doctor.Run(t.Context(), doctor.Options{Options: options})
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, f := range report.Findings {
		if f.Hook != nil && f.Severity > diag.Info {
			name, _ := page.Below(project, f.File)
			got[fmt.Sprintf("%s:%d %s", name, f.Line, f.Code)] = f.Message
		}
	}
	return got
}

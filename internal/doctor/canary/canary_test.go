//go:build unix

package canary_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/internal/testkit/simulator"
	"github.com/hookproof/hookproof/internal/text/quote"
)

type bench struct {
	t       *testing.T
	root    string
	options canary.Options
}

// newBench makes a home and a project whose paths need quoting in every shell.
func newBench(t *testing.T, files map[string]string) *bench {
	scratch, err := tree.Physical(t.TempDir())
	b := &bench{t: t, root: filepath.Join(scratch, "it's $é x")}
	b.check(errors.Join(err, os.MkdirAll(b.path("home"), 0o755), os.MkdirAll(b.path("project"), 0o755)))
	b.options = canary.Options{Profile: b.path("home/.cursor"), Project: b.path("project"), Installed: true,
		OS: "linux", Now: time.Now}
	for name, text := range files {
		b.check(errors.Join(os.MkdirAll(filepath.Dir(b.path(name)), 0o755),
			os.WriteFile(b.path(name), []byte(text), 0o640)))
	}
	return b
}

func (b *bench) path(name string) string { return filepath.Join(b.root, name) }

func (b *bench) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// state lists everything in the home and the project, with the content and time of each file.
func (b *bench) state() string {
	entries, err := tree.Scan(b.root)
	b.check(err)
	var out strings.Builder
	for _, entry := range entries {
		content, err := entry.Content()
		b.check(err)
		fmt.Fprintf(&out, "%s %v %v %s %q\n", entry.Path, entry.Mode, entry.ModTime, entry.Link, content)
	}
	return out.String()
}

// watch calls meanwhile once, while the canaries are in place.
func (b *bench) watch(meanwhile func()) (*canary.Outcome, error) {
	options, clock := b.options, time.Now()
	options.Wait, options.Now = time.Hour, func() time.Time { return clock }
	options.Progress = func(_ *canary.Outcome, left time.Duration) {
		if left > 0 {
			meanwhile()
			clock = clock.Add(left)
		}
	}
	return canary.Watch(context.Background(), txn.Engine{}, options)
}

func (b *bench) open(config simulator.Config) *simulator.Window {
	config.Home, config.Workspace, config.Logs = b.path("home"), b.path("project"), b.t.TempDir()
	config.Env = append([]string{"PATH=" + os.Getenv("PATH")}, config.Env...)
	return simulator.Open(b.t, config)
}

func summary(outcome *canary.Outcome) string {
	var words []string
	for _, probe := range outcome.Probes {
		if probe.Skipped != nil {
			words = append(words, "-"+string(probe.Channel))
		} else if probe.Heard("preToolUse") && probe.Heard("postToolUse") {
			words = append(words, string(probe.Channel))
		}
	}
	return strings.Join(words, " ")
}

func TestEveryByteComesBack(t *testing.T) {
	const user, project, all = "home/.cursor/hooks.json", "project/.cursor/hooks.json", "user local project opened"
	pastReadOnly := "-" + all
	if os.Geteuid() == 0 {
		pastReadOnly = all // root may write it
	}
	for _, c := range []struct {
		name  string
		files map[string]string
		setUp func(*bench) error
		want  string
	}{
		{name: "when nothing was there", want: all},
		{name: "with comments, CRLF and a byte-order mark", want: all, files: map[string]string{
			user:    "\uFEFF{\r\n\t// mine\r\n\t\"hooks\": {\"preToolUse\": [ ], \"stop\": [{\"command\": \"true\"},]}\r\n}",
			project: `{"version":1,"hooks":{"postToolUse":[{"command":"echo {}"}]}}`,
		}},
		{name: "from empty files", files: map[string]string{user: "", project: " \n"}, want: all},
		{name: "through a dotfiles link",
			files: map[string]string{"home/dot.json": `{"version": 1}`, "home/.cursor/x": ""}, want: all,
			setUp: func(b *bench) error { return os.Symlink("../dot.json", b.path(user)) }},
		{name: "when a broken user file costs only its own channel", files: map[string]string{user: "{oops"},
			want: "-user local project opened"},
		{name: "when a read-only one does", files: map[string]string{user: "{}"}, want: pastReadOnly,
			setUp: func(b *bench) error { return os.Chmod(b.path(user), 0o444) }},
		{name: "when someone else's plugin has the name",
			files: map[string]string{"home/.cursor/plugins/local/" + canary.Name + "/x": "mine"},
			want:  "user -local project opened"},
		{name: "when a version would wake dormant hooks",
			files: map[string]string{project: `{"hooks": {"stop": [{"command": "x"}]}}`},
			want:  "user local -project -opened"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, c.files)
			if c.setUp != nil {
				b.check(c.setUp(b))
			}
			before := b.state()
			outcome, err := b.watch(func() { b.open(simulator.Config{}).Shell("ls -l") })
			b.check(err)
			if got := summary(outcome); got != c.want {
				t.Errorf("channels: %s, want %s\n%+v", got, c.want, outcome.Probes)
			}
			if after := b.state(); after != before {
				t.Errorf("before:\n%safter:\n%s", before, after)
			}
		})
	}
}

func TestACanaryAnswersAndKeepsNoContent(t *testing.T) {
	for name, goos := range map[string]string{"in sh": "linux", "in PowerShell": "windows"} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, nil)
			stage := replay.Stage{Survey: &survey.Survey{Options: survey.Options{HostOS: goos}},
				Environ: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}}
			stage.Workspace, b.options.OS = b.path("project"), goos
			if goos == "windows" {
				bin := t.TempDir()
				shim := "#!/bin/sh\nexec " + quote.Sh(scenario.Need(t, "pwsh")) + ` "$@"`
				b.check(os.WriteFile(filepath.Join(bin, "powershell"), []byte(shim), 0o755))
				stage.Environ = append(stage.Environ, "PATH="+bin+":"+os.Getenv("PATH"),
					"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
			}
			event, _ := cursor.Host.Event("preToolUse")
			hook := replay.Hook{Event: event, Dir: b.path("home"), Timeout: time.Minute}
			answers := func(when string) {
				result := stage.Run(t.Context(), hook,
					cursor.Host.Payload("preToolUse", host.Occasion{Version: "3.19.3", Match: "deploy hunter2"}))
				if string(result.Stdout) != "{}\n" || len(result.Stderr) > 0 || result.ExitCode != 0 {
					t.Errorf("%s the canary answered %q and %q, exit %d (%v)", when, result.Stdout, result.Stderr,
						result.ExitCode, result.Err)
				}
			}
			outcome, err := b.watch(func() {
				doc, err := jsondoc.Read(b.path("home/.cursor/hooks.json"))
				b.check(err)
				hook.Command = hookfile.Hooks(doc.Root, hookfile.CursorOnly)[0].Command
				if answers("while watched"); strings.Contains(b.state(), "hunter2") || !canary.IsCommand(hook.Command) {
					t.Errorf("%s is not recognised, or kept the command line", hook.Command)
				}
			})
			b.check(err)
			want := canary.Arrival{Event: "preToolUse", Version: "3.19.3", Dir: b.path("home"),
				Workspace: b.path("project")}
			if got := outcome.Probe(canary.User).Arrivals; len(got) != 1 || got[0] != want {
				t.Errorf("arrivals: %+v, want %+v", got, want)
			}
			answers("with its script gone")
		})
	}
}

func TestARunningCanaryIsLeftAlone(t *testing.T) {
	b := newBench(t, nil)
	_, err := b.watch(func() {
		before := b.state()
		canary.Sweep(context.Background(), txn.Engine{}, txn.Project(b.options.Project))
		if _, err := b.watch(func() {}); err == nil || !strings.Contains(err.Error(), "already waiting") ||
			b.state() != before {
			t.Errorf("a second watch gave %v, and left:\n%s", err, b.state())
		}
	})
	b.check(err)
}

func TestEntriesThatOutliveTheirFolderAreInertAndSwept(t *testing.T) {
	const file, mine = "project/.cursor/hooks.json",
		`{"version": 1, "hooks": {"preToolUse": [{"command": "echo {} hookproof-canary", "matcher": "Read"}], "postToolUse": []}}`
	b := newBench(t, map[string]string{file: mine})
	b.options.Installed = false
	var committed []byte
	_, err := b.watch(func() { committed, _ = os.ReadFile(b.path(file)) })
	b.check(errors.Join(err, os.WriteFile(b.path(file), committed, 0o644)))
	if calls := b.open(simulator.Config{}).Step("preToolUse", "Shell").Calls; len(calls) != 1 ||
		calls[0].Stdout != "{}\n" || calls[0].Exit != 0 {
		t.Errorf("without its script the canary answered %+v", calls)
	}
	canary.Sweep(context.Background(), txn.Engine{}, txn.Project(b.options.Project))
	if got, _ := os.ReadFile(b.path(file)); string(got) != mine {
		t.Errorf("the sweep left %s", got)
	}
}

func TestAFileBrokenMeanwhileIsKeptAndReported(t *testing.T) {
	b := newBench(t, nil)
	file := b.path("home/.cursor/hooks.json")
	var broken []byte
	_, err := b.watch(func() {
		planted, _ := os.ReadFile(file)
		broken = append(planted, "half a thought"...)
		b.check(os.WriteFile(file, broken, 0o644))
	})
	if got, _ := os.ReadFile(file); !errors.Is(err, canary.ErrLeft) || string(got) != string(broken) {
		t.Errorf("got %v, and the file holds %s", err, got)
	}
}

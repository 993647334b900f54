// Package realhost runs the real Claude Code or Codex on a scratch project, against a stand-in model that asks for
// one action. It is for tests.
//
// Only the pinned copies that .ci/run installs are ever started, never a program on PATH. Each run has a scratch home,
// an environment that inherits nothing, and a network of its own with only loopback.
package realhost

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// folderVariable names the folder in which package.json was installed.
const folderVariable = "HOOKPROOF_REAL_HOSTS"

// patience bounds one run. It is long enough for a machine that is busy with other work.
const patience = 15 * time.Minute

//go:embed package.json
var pins []byte

// Action is the one thing that the agent is made to do, spelt as in a case of `hookproof test`.
// What no hook stops really happens, so it must do no more than create a file in the scratch project.
type Action struct {
	Shell   string `json:"shell,omitempty"`
	Write   string `json:"write,omitempty"` // a new file, relative to the project
	Content string `json:"content,omitempty"`
	Prompt  string `json:"prompt,omitempty"`
	// Trust, if set, ends Codex's config.toml, and is then all the trust that hooks have.
	Trust string `json:"-"`
}

// Outcome is what a run showed. Whether a tool ran is to be seen in the project.
type Outcome struct {
	Prompted bool   // the prompt reached the model
	Answer   string // what the model was told about its tool call, as JSON
	ExitCode int
	Output   string
}

// RefusedConfig reports whether Codex did not start because of a config.toml.
func (o Outcome) RefusedConfig() bool { return strings.Contains(o.Output, "Error loading config.toml") }

// Main is the TestMain of a package that calls Run, which starts the test program again in the new network.
func Main(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == insideArgument {
		os.Exit(inside())
	}
	m.Run()
}

// Version returns the pinned release of a host: "claude" or "codex".
func Version(t testing.TB, host string) string {
	t.Helper()
	var pinned struct{ Dependencies map[string]string }
	if err := json.Unmarshal(pins, &pinned); err != nil {
		t.Fatal(err)
	}
	return pinned.Dependencies[programs[host].module]
}

// Need returns the path of a host's pinned copy, or skips the test without it.
func Need(t testing.TB, host string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a real host")
	}
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		scenario.Lacking(t, "Linux on x64, to run a real host")
	}
	folder, program, version := os.Getenv(folderVariable), programs[host], Version(t, host)
	modules := filepath.Join(folder, "node_modules")
	var installed struct{ Version string }
	manifest, err := os.ReadFile(filepath.Join(modules, program.module, "package.json"))
	if !filepath.IsAbs(folder) || err != nil || json.Unmarshal(manifest, &installed) != nil ||
		installed.Version != version {
		scenario.Lacking(t, program.module+" "+version+" in $"+folderVariable+", as .ci/run installs it")
	}
	return filepath.Join(modules, program.binary)
}

// Run starts a host in the world's project, which must be a git repository, and lets it take one turn.
// Codex's config.toml in the world's home is written anew, and its hooks run without being trusted.
func Run(t testing.TB, w *scenario.World, host string, action Action) Outcome {
	t.Helper()
	binary := Need(t, host)
	args, env := programs[host].prepare(w, action)
	w.Mkdir("tmp")
	order, err := json.Marshal(job{
		Host: host, Action: action, Project: w.Project, Command: append([]string{binary}, args...),
		Env: append(env, "HOME="+w.Home, "TMPDIR="+w.Path("tmp"), "PATH=/usr/bin:/bin"),
	})
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, self, insideArgument)
	cmd.Env, cmd.SysProcAttr = []string{}, isolated()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(order), &stdout, &stderr
	if err := cmd.Start(); err != nil {
		scenario.Lacking(t, "the right to make a network namespace ("+err.Error()+")")
	}
	var outcome Outcome
	if err := cmd.Wait(); err != nil || json.Unmarshal(stdout.Bytes(), &outcome) != nil {
		t.Fatalf("%s did not finish (%v):\n%s%s", host, err, &stdout, &stderr)
	}
	// A run that broke down must not pass for one that a hook stopped.
	if action.Prompt == "" && !outcome.Prompted && !outcome.RefusedConfig() {
		t.Fatalf("%s never asked the model, and exited with %d:\n%s", host, outcome.ExitCode, outcome.Output)
	}
	return outcome
}

//go:build unix

package wrapper_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/internal/text/quote"
)

const (
	shared  = "home/.cursor/.fusengine-global"
	payload = "{\"text\": \"é $HOME `x`\"}\n\nno newline at the end"
)

// machine is a world whose PATH holds only the runtimes that a test gives it.
type machine struct {
	*scenario.World
	t        *testing.T
	registry *registry
}

func newMachine(t *testing.T, programs ...string) machine {
	t.Helper()
	t.Parallel()
	m := machine{scenario.New(t), t, serve(t)}
	m.Mkdir("tmp")
	m.Link("bin/sh", "/bin/sh") // npx needs a shell
	m.Env = append(m.Env, "PATH="+m.Path("bin"), "TMPDIR="+m.Path("tmp"), "DO_NOT_TRACK=1", "npm_config_audit=false",
		"npm_config_registry="+m.registry.URL+"/", "BUN_CONFIG_REGISTRY="+m.registry.URL+"/")
	for _, program := range programs {
		// The real program, behind a line that counts its calls.
		path := quote.Sh(scenario.Need(t, program))
		m.Script("bin/"+program, "#!/bin/sh\necho \""+program+" $1\" >>\"$HOME/calls\"\nexec "+path+" \"$@\"\n")
	}
	m.Write("home/calls", "")
	m.plugin("project", "@acme/guard@1.0.0")
	return m
}

func (m machine) plugin(dir, spec string) {
	m.Write(dir+"/.cursor-plugin/plugin.json", `{"name": "guard"}`)
	m.Write(dir+"/hooks/hooks.json", `{"version": 1, "hooks": {"stop": [{"command": "./scripts/hook.sh"}]}}`)
	m.Must("hookproof", "wrapper", m.Path(dir), "--package", spec)
}

// event is one call of a wrapper.
type event struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (m machine) start(dir string, args ...string) *event {
	m.t.Helper()
	e := &event{Cmd: m.Command("./scripts/hook.sh", args...)}
	e.Dir, e.Stdin, e.Stdout, e.Stderr = m.Path(dir), strings.NewReader(payload), &e.stdout, &e.stderr
	e.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(m.t, e.Start())
	return e
}

// answered checks that the program ran from a place, and that everything passed through.
func (m machine) answered(e *event, from, version string, code int) {
	m.t.Helper()
	_ = e.Wait()
	var got struct {
		From, Version, Stdin string
		Args                 []string
	}
	err := json.Unmarshal(e.stdout.Bytes(), &got)
	if err != nil || got.From != from || got.Version != version || got.Stdin != payload ||
		e.ProcessState.ExitCode() != code ||
		!slices.Equal(got.Args, append([]string{"hook", "cursor"}, e.Args[1:]...)) {
		m.t.Fatalf("want %s from %s and exit %d; got %v\nstdout: %s\nstderr: %s", version, from, code, e.ProcessState,
			&e.stdout, &e.stderr)
	}
}

func (m machine) failed(e *event) {
	m.t.Helper()
	_ = e.Wait()
	if e.ProcessState.ExitCode() != 1 || e.stdout.Len() > 0 ||
		!strings.Contains(e.stderr.String(), "hook.sh: no runtime for ") {
		m.t.Fatalf("want exit 1 and a reason; got %v\nstdout: %s\nstderr: %s", e.ProcessState, &e.stdout, &e.stderr)
	}
}

func (m machine) installs(want int) {
	m.t.Helper()
	if got := strings.Count(m.Read("home/calls"), "bun install\n"); got != want {
		m.t.Fatalf("bun install ran %d times, want %d", got, want)
	}
}

// doctorSays checks the doctor's prediction of the next event.
func (m machine) doctorSays(tier string, network bool) {
	m.t.Helper()
	out := m.Exec("hookproof", "doctor", "--project", m.Project, "--format", "json").Output()
	if !strings.Contains(out, tier) || strings.Contains(out, "HP602") != network {
		m.t.Fatalf("want %q and network %v from the doctor:\n%s", tier, network, out)
	}
}

func TestBunInstallsOnceAndTheSharedInstallNeedsNoNetwork(t *testing.T) {
	m := newMachine(t, "bun", "node", "npx")
	m.Write("home/package.json", "{}")
	m.doctorSays("tier 2", true)
	m.answered(m.start("project", "two words", "", "*"), "shared", "1.0.0", 0)
	m.doctorSays("tier 1", false)
	requests := m.registry.requests.Load()
	m.answered(m.start("project", "--exit", "2"), "shared", "1.0.0", 2)
	m.installs(1)
	m.Remove("bin/bun")
	m.answered(m.start("project", "--exit", "7"), "shared", "1.0.0", 7)
	if m.registry.requests.Load() != requests || m.Read("home/package.json") != "{}" {
		t.Error("tier 1 asked the registry, or bun installed into the home directory")
	}
}

func TestBunAloneIsEnoughAndLostFilesHeal(t *testing.T) {
	m := newMachine(t, "bun")
	m.answered(m.start("project"), "shared", "1.0.0", 0)
	m.Remove(shared + "/node_modules")
	m.doctorSays("tier 2", true)
	m.answered(m.start("project"), "shared", "1.0.0", 0)
	m.Remove(shared + "/node_modules/@acme/guard/lib")
	m.answered(m.start("project"), "shared", "1.0.0", 0)
	m.installs(3)
}

func TestHooksThatRunAtOnceShareOneInstallForEachPackage(t *testing.T) {
	m := newMachine(t, "bun")
	m.plugin("second", "two-programs@1.0.0")
	m.plugin("third", "plain@1.0.0")
	m.Write(shared+"/.hookproof/lock", "999999999\n") // of a process that is gone
	var events []*event
	for range 4 {
		events = append(events, m.start("project"), m.start("second"), m.start("third"))
	}
	for _, e := range events {
		m.answered(e, "shared", "1.0.0", 0)
	}
	m.answered(m.start("project"), "shared", "1.0.0", 0)
	m.installs(3)
	if manifest := m.Read(shared + "/package.json"); strings.Count(manifest, `"1.0.0"`) != 3 {
		t.Errorf("a package was dropped from the manifest:\n%s", manifest)
	}
}

func TestTwoVersionsOfOnePackageDoNotFight(t *testing.T) {
	m := newMachine(t, "bun", "node", "npx")
	m.plugin("newer", "@acme/guard@2.0.0")
	m.answered(m.start("project"), "shared", "1.0.0", 0)
	m.answered(m.start("newer"), "shared", "2.0.0", 0)
	m.doctorSays("tier 3, npx; the shared install has version 2.0.0", true)
	m.answered(m.start("project"), "npx", "1.0.0", 0)
	m.answered(m.start("newer"), "shared", "2.0.0", 0)
	m.installs(2)
}

func TestAFailedInstallWaitsAnHour(t *testing.T) {
	m := newMachine(t, "bun")
	m.registry.down.Store(true)
	m.failed(m.start("project"))
	m.registry.down.Store(false)
	m.failed(m.start("project"))
	m.installs(1)
	m.doctorSays("HP603", false)
	earlier := time.Now().Add(-2 * time.Hour)
	check(t, os.Chtimes(m.Path(shared+"/.hookproof/@acme/guard/1.0.0.state"), earlier, earlier))
	m.doctorSays("tier 2", true)
	m.answered(m.start("project"), "shared", "1.0.0", 0)
}

func TestAKilledInstallIsTakenOver(t *testing.T) {
	m := newMachine(t, "bun")
	m.registry.stall.Store(true)
	killed := m.start("project")
	select {
	case <-m.registry.stalled:
	case <-time.After(time.Minute):
		t.Error("bun never asked for the tarball")
	}
	check(t, syscall.Kill(-killed.Process.Pid, syscall.SIGKILL))
	_ = killed.Wait()
	m.registry.stall.Store(false)
	// What a kill can leave: the right version, with a program that is not whole.
	m.Write(shared+"/node_modules/@acme/guard/package.json",
		`{"name": "@acme/guard", "version": "1.0.0", "bin": "half.js"}`)
	m.Write(shared+"/node_modules/@acme/guard/half.js", "process.exit(9)")
	m.doctorSays("tier 2", true)
	m.answered(m.start("project"), "shared", "1.0.0", 0)
	m.installs(2)
}

func TestNpxServesAMachineWithoutBun(t *testing.T) {
	m := newMachine(t, "node", "npx")
	m.doctorSays("tier 3", true)
	first, second := m.start("project", "two words", "--version"), m.start("project")
	m.answered(first, "npx", "1.0.0", 0)
	m.answered(second, "npx", "1.0.0", 0)
	m.doctorSays("tier 3", false)
	m.registry.down.Store(true)
	m.answered(m.start("project", "--exit", "2"), "npx", "1.0.0", 2)
}

func TestABrokenBunTakesNothingFromNpx(t *testing.T) {
	m := newMachine(t, "node", "npx")
	m.Script("home/.bun/bin/bun", "#!/bin/sh\necho \"bun $1\" >>\"$HOME/calls\"; read -r _; echo noise; exit 2\n")
	m.answered(m.start("project"), "npx", "1.0.0", 0)
	m.answered(m.start("project"), "npx", "1.0.0", 0)
	m.installs(1)
}

func TestAProgramThatQuotesNpmStillBlocks(t *testing.T) {
	m := newMachine(t, "node", "npx")
	m.answered(m.start("project", "--say", "npm error test failed", "--exit", "2"), "npx", "1.0.0", 2)
}

func TestAPackageThatCannotBeHadSpoilsNoOther(t *testing.T) {
	m := newMachine(t, "bun")
	m.plugin("absent", "absent@1.0.0")
	m.failed(m.start("absent"))
	m.answered(m.start("project"), "shared", "1.0.0", 0)
}

func TestAnInstallScriptThatExitsWith2BlocksNothing(t *testing.T) {
	m := newMachine(t, "node", "npx")
	// npm 12 runs only the install scripts that are allowed. Earlier releases run all.
	m.Env = append(m.Env, "npm_config_allow_scripts=bad-script")
	m.plugin("project", "bad-script@1.0.0")
	m.failed(m.start("project"))
	// The same, once npx's cache has lost a package that it had.
	m.Write(shared+"/.hookproof/bad-script/1.0.0.npx", "fetched\n")
	m.failed(m.start("project"))
}

func TestAPackageRunsWithoutItsInstallScript(t *testing.T) {
	m := newMachine(t, "node", "npx")
	m.Env = append(m.Env, "npm_config_ignore_scripts=true") // which npm 12 does unasked
	m.plugin("project", "bad-script@1.0.0")
	m.answered(m.start("project"), "npx", "1.0.0", 0)
}

package doctor_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/follow"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// Each hook among the fixtures runs on its real interpreter, and its summary must cover what happened.
// A summary tells nothing of uncaught exceptions, so a fixture that ends in one says "crashes" in a comment.
// One that says "not run:" gives the reason.
func TestSummariesCoverWhatScriptsReallyDo(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("it starts some hundred interpreters, and uses the utilities of Linux")
	}
	for name, archive := range scriptArchives(t) {
		for _, file := range archive.Files {
			event, isHook := eventOfFixture(file.Name)
			if !isHook || bytes.Contains(file.Data, []byte("not run:")) {
				continue
			}
			t.Run(name+"/"+file.Name, func(t *testing.T) {
				t.Parallel()
				scenario.Need(t, "jq")
				scenario.Need(t, strings.Fields(runnerOf(file.Name))[0])
				project := scratchProject(t, archive)
				summary := summarize(project, file.Name, event)
				subjects := []string{""}
				if event.Blocks && filepath.Ext(file.Name) != ".ps1" {
					subjects = append(subjects, "sudo-secret.env") // which the guards among the fixtures refuse
				}
				for _, subject := range subjects {
					payload := cursor.Host.Payload(event.Name, host.Occasion{Workspace: project, Match: subject})
					if run := runFixture(t, project, file.Name, payload); !run.isCovered(summary, file) {
						t.Errorf("it exits with %d, stdout %q and stderr %q\nThe summary has:\n%s",
							run.code, run.stdout, run.stderr, describe(summary))
					}
				}
			})
		}
	}
}

// eventOfFixture returns the first event that a fixture's name registers it for.
func eventOfFixture(file string) (host.Event, bool) {
	names := strings.FieldsFunc(file, func(r rune) bool { return r == '_' || r == '+' })
	if names[0] == "UserPromptSubmit" {
		return cursor.Host.Event("beforeSubmitPrompt")
	}
	return cursor.Host.Event(strings.ToLower(names[0][:1]) + names[0][1:])
}

func scratchProject(t *testing.T, archive *txtar.Archive) string {
	t.Helper()
	project, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	unpackScripts(t, project, archive, strings.NewReplacer())
	return project
}

func summarize(project, file string, event host.Event) *script.Summary {
	env := command.Env{OS: command.Linux, Dir: project, ProjectRoot: project}
	probed := command.Probe(command.Resolve(runnerOf(file)+" "+file, env), &command.Machine{Confine: project})
	return (&follow.Reader{Confine: project}).Summarize(probed, event.Name)
}

// describe spells out a summary, without its places.
func describe(s *script.Summary) string {
	var out strings.Builder
	fmt.Fprintln(&out, s.ReadsStdin, s.Escapes, s.PassedOn, s.HasModes, s.Decoded, len(s.Comparisons), len(s.Gaps))
	fmt.Fprintln(&out, s.Acts, len(s.Faults))
	for _, read := range s.Reads {
		fmt.Fprintln(&out, "reads", read.Name())
	}
	for _, output := range s.Outputs {
		fmt.Fprintf(&out, "prints %q, %d fields, stderr %t, on error %t\n",
			output.Text, len(output.Fields), output.Stderr, output.OnError)
	}
	for _, exit := range s.Exits {
		fmt.Fprintf(&out, "exits with %d after %d to %d of those\n", exit.Code, len(exit.Must), len(exit.May))
	}
	return out.String()
}

type realRun struct {
	stdout, stderr string
	code           int
}

func runFixture(t *testing.T, project, file string, payload []byte) realRun {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	argv := append(strings.Fields(runnerOf(file)), filepath.Join(project, file))
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = project, bytes.NewReader(payload), &stdout, &stderr
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "CURSOR_VERSION=1",
		"CURSOR_PROJECT_DIR=" + project, "CLAUDE_PROJECT_DIR=" + project, "DO_NOT_TRACK=1",
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1",
	}
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		t.Fatal(err)
	}
	return realRun{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (run realRun) isCovered(summary *script.Summary, file txtar.File) bool {
	cannotStart := slices.ContainsFunc(summary.Faults, func(fault script.Fault) bool {
		return fault.Kind == script.SyntaxError || fault.Kind == script.FileMissing
	})
	if cannotStart || bytes.Contains(file.Data, []byte("crashes")) {
		return run.code != 0 && run.stderr != ""
	}
	return slices.ContainsFunc(summary.Exits, func(exit script.Exit) bool {
		return (exit.Code == run.code || exit.Code == script.UnknownCode) &&
			run.printsOnly(exit.May) && !slices.ContainsFunc(exit.Must, run.lacks)
	})
}

// patternOf returns a regular expression for an output.
func patternOf(output *script.Output) string {
	switch output.Form {
	case script.Reply:
		return `\{(?s:.*)\}`
	case script.Document:
		return `(?s:.*)`
	}
	return strings.ReplaceAll(regexp.QuoteMeta(output.Text), "…", `(?s:.*)`)
}

func (run realRun) lacks(output *script.Output) bool {
	if output.Stderr {
		return !regexp.MustCompile(patternOf(output)).MatchString(run.stderr)
	}
	return !regexp.MustCompile(patternOf(output)).MatchString(run.stdout)
}

// printsOnly reports whether stdout is made of the outputs. If it is one reply, an output must have its fields.
func (run realRun) printsOnly(outputs []*script.Output) bool {
	var reply map[string]any
	isReply := json.Unmarshal([]byte(run.stdout), &reply) == nil
	patterns := []string{`\s`}
	for _, output := range outputs {
		if !output.Stderr && (output.Form != script.Reply || !isReply || hasFields(output, reply)) {
			patterns = append(patterns, patternOf(output))
		}
	}
	return regexp.MustCompile(`^(` + strings.Join(patterns, "|") + `)*$`).MatchString(run.stdout)
}

func hasFields(output *script.Output, reply map[string]any) bool {
	for name, value := range reply {
		isValue := func(literal script.Literal) bool { return literal.Text == fmt.Sprint(value) }
		if !output.Open && !slices.ContainsFunc(output.Fields, func(f script.Field) bool {
			return f.Name == name && (f.Varies || slices.ContainsFunc(f.Values, isValue))
		}) {
			return false
		}
	}
	return true
}

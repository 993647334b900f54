package profile_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

// A built program writes only its own system's entries, so this calls the installer itself.
func TestAUserEntryForWindowsRunsUnderPowerShellFromAnAwkwardPath(t *testing.T) {
	w := newWorld(t, "plugin-one", "hook-runs-in")
	awkward := w.Path(`it's my "$HOME"/.cursor`)
	w.Mkdir(awkward)
	installer := install.Installer{
		Home: w.Home, OS: "windows", Getenv: func(string) string { return "" }, Now: time.Now,
	}
	results, err := installer.Install(t.Context(), install.Request{
		Source: w.Path("one"), Profile: awkward, Mode: record.LocalMode, Request: goal.Request{Hooks: record.HooksUser},
	})
	if err != nil {
		t.Fatal(err)
	}
	w.Omits(fmt.Sprint(results[0].Findings), "AB7323")
	type hooksFile struct {
		Hooks map[string][]struct{ Command string }
	}
	command := decode[hooksFile](t, w.Read(awkward+"/hooks.json")).Hooks["preToolUse"][0].Command
	w.Says(command, "Set-Location")
	w.Env = append(w.Env, "WORK="+w.Root)
	w.Must("./hook-runs-in", awkward+"/plugins/local/one", command, scenario.Need(t, "pwsh"))

	// Earlier releases wrote the block without its &, which does not parse where Cursor puts it.
	written := w.Read(awkward + "/hooks.json")
	receipt := record.InProfile(awkward, record.LocalMode, "one").ReceiptPath
	for _, file := range []string{awkward + "/hooks.json", receipt} {
		w.Edit(file, `"& { trap`, `"{ trap`)
	}
	report, err := doctor.Run(t.Context(), doctor.Options{Options: survey.Options{
		Profile: awkward, Home: w.Home, HostOS: "windows", Getenv: installer.Getenv, Now: time.Now(),
	}})
	if err != nil {
		t.Fatal(err)
	}
	w.Says(fmt.Sprint(report.Findings), "HP240", "an earlier release wrote this entry: run `hookproof repair")
	request := install.Request{Profile: awkward, Mode: record.LocalMode}
	found, err := installer.Outdated(t.Context(), []install.Request{request})
	if err != nil {
		t.Fatal(err)
	}
	w.Equal("its state", found[0].Status, install.Behind)
	if _, err := installer.Repair(t.Context(), request); err != nil {
		t.Fatal(err)
	}
	w.Equal("the repaired file", w.Read(awkward+"/hooks.json"), written)
}

func TestTwoSourcesShareAFileAndLeaveItInEitherOrder(t *testing.T) {
	const userHooks = profile + "/hooks.json"
	for name, content := range map[string]string{
		"absent":             "",
		"empty":              "",
		"without a version":  `{"hooks":{}}`,
		"with an empty list": `{"version": 1, "hooks": {"preToolUse": []}} // mine`,
		"in use":             foreignHooks,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "one-and-two")
			w.Must("mv", "team/one", "team/two", ".")
			if name != "absent" {
				w.Write(userHooks, content)
			}
			before := w.Snapshot("home")
			for _, order := range [][2]string{{"one", "two"}, {"two", "one"}} {
				w.Must("hookproof", "install", "one", "--hooks", "user")
				w.Must("hookproof", "install", "two", "--hooks", "user")
				w.Must("hookproof", "uninstall", "--plugin", order[0])
				w.Says(w.Read(userHooks), "local/"+order[1])
				w.Omits(w.Read(userHooks), "local/"+order[0])
				expect(t, w, "unchanged", "repair")
				w.Must("hookproof", "uninstall", "--plugin", order[1])
				w.Same(before, w.Snapshot("home"))
			}
		})
	}
}

// Package doctor_test runs the built doctor on small set-ups and on the shared corpus.
package doctor_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/testkit/scenario"
	"github.com/hookproof/hookproof/schema"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

const (
	projectHooks = "project/.cursor/hooks.json"
	userHooks    = "home/.cursor/hooks.json"
	local        = "home/.cursor/plugins/local/"
	cache        = "home/.cursor/plugins/cache/"
	manifest     = "/.cursor-plugin/plugin.json"
	script       = scenario.QuietHook
)

// hooks returns a document with one event on each line.
func hooks(events ...string) string {
	return "{\n  \"version\": 1,\n  \"hooks\": {\n    " + strings.Join(events, ",\n    ") + "\n  }\n}\n"
}

// plugin writes a plugin with a script, hooks/a.sh, and the given events.
func plugin(w *scenario.World, dir, name string, events ...string) {
	w.Write(dir+manifest, fmt.Sprintf("{\"name\": %q}\n", name))
	w.Script(dir+"/hooks/a.sh", script)
	if len(events) > 0 {
		w.Write(dir+"/hooks/hooks.json", hooks(events...))
	}
}

// examine runs the doctor, and checks its JSON against our schema and against its exit code.
func examine(t *testing.T, w *scenario.World, args ...string) diag.Report {
	t.Helper()
	result := w.Exec("doctor", append([]string{"--format", "json"}, args...)...)
	if err := schema.Report.ValidateJSON([]byte(result.Stdout)); err != nil {
		t.Fatalf("%v\n%s", err, result.Output())
	}
	var report diag.Report
	if err := json.Unmarshal([]byte(result.Stdout), &report); err != nil {
		t.Fatal(err)
	}
	if report.OK != (result.Code == 0) {
		t.Errorf("ok is %v, but the exit code is %d", report.OK, result.Code)
	}
	return report
}

// faults lists a report's warnings and errors as "E:HP201" or "W:AB7323/duplicate". Verdicts on sources are left out.
func faults(report diag.Report) string {
	var list []string
	for _, f := range report.Findings {
		if f.Severity > diag.Info && f.Code != "AB7322" {
			initial := strings.ToUpper(f.Severity.String()[:1])
			list = append(list, strings.TrimSuffix(initial+":"+f.Code+"/"+f.State, "/"))
		}
	}
	return strings.Join(list, " ")
}

// state returns the verdict on a subject.
func state(report diag.Report, subject string) string {
	for _, f := range report.Findings {
		if f.Subject == subject && (f.Code == "AB7322" || f.Code == "AB7324") {
			return f.State
		}
	}
	return "no verdict"
}

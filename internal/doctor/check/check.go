// Package check turns a survey into findings. It does no I/O.
//
// A check is a value: its codes, their explanations and its function, in one file.
// To add one, write that file and name the check in the list below.
package check

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Check looks for one family of faults.
type Check struct {
	Codes []diag.Code // every code that Run may report
	Run   func(*Pass)
	// For says which hosts the check applies to, best by a trait of their description. Nil means all.
	For func(*host.Host) bool
}

func isCursor(h *host.Host) bool { return h == cursor.Host }

// cursorsAlone limits checks to Cursor: those of installs, of its logs and builds, and of what else it reads.
func cursorsAlone(checks ...Check) []Check {
	checks = slices.Clone(checks)
	for i := range checks {
		checks[i].For = isCursor
	}
	return checks
}

func all() []Check {
	return slices.Concat(
		[]Check{syntaxCheck, versionCheck, shapeCheck, eventCheck, fieldCheck, matcherCheck},
		[]Check{pluginCheck, marketplaceCheck, channelCheck},
		cursorsAlone(installCheck, projectInstallCheck, disabledCheck, profileInstallCheck),
		commandChecks, codeChecks, duplicateChecks, cursorsAlone(evidenceChecks...), replayChecks, wrapperChecks,
		[]Check{surroundingsCheck},
		cursorsAlone(serverCheck, markdownCheck, requirementsCheck, portableCheck),
		[]Check{linkCheck, folderCheck, workspaceCheck, slowMatcherCheck},
		[]Check{nestedCheck, settingsCheck, coverageCheck},
	)
}

// Codes returns every code that hookproof can report, ordered by ID.
func Codes() diag.Registry {
	codes := slices.Concat(sharedCodes, hostsCodes)
	for _, check := range all() {
		codes = append(codes, check.Codes...)
	}
	slices.SortFunc(codes, func(a, b diag.Code) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(codes, func(a, b diag.Code) bool { return a == b })
}

// Run returns the findings of all checks but the ignored ones.
// They are grouped by subject, each group after its verdict and in the order of its lines.
func Run(s *survey.Survey, tried Experiments, ignored func(diag.Finding) bool) []diag.Finding {
	return slices.DeleteFunc(arrange(s, findCauses(s, tried, ignored)), ignored)
}

func findCauses(s *survey.Survey, tried Experiments, ignored func(diag.Finding) bool) []diag.Finding {
	pass := &Pass{Survey: s, Experiments: tried}
	for _, check := range all() {
		if check.For == nil || check.For(s.Host) {
			check.Run(pass)
		}
	}
	causes := slices.DeleteFunc(pass.findings, ignored)
	for i, f := range causes {
		causes[i] = excused(s, f)
	}
	return causes
}

// excused turns a fault of an install into a remark if that install was made with --ignore for it.
func excused(s *survey.Survey, f diag.Finding) diag.Finding {
	if f.Severity > diag.Info && f.Install != "" && s.InstallAt(f.Install).Recorded().Excuses(f) {
		f.Severity, f.Lowered, f.RejectsFile = diag.Info, false, false
		f.Message += " (accepted: installed with --ignore " + f.Code + ")"
	}
	return f
}

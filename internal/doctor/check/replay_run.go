package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
)

// RunFaults returns the warnings and errors that --run would report for one run of a hook, as yet without a place.
func RunFaults(event host.Event, verdict replay.Verdict) []diag.Finding {
	var findings []diag.Finding
	for _, fault := range verdict.Faults {
		if f, harmful := faultFinding(event, &replay.Trial{Verdict: verdict}, fault); harmful && f.Severity > diag.Info {
			findings = append(findings, f)
		}
	}
	return findings
}

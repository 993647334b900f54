package doctor

import (
	"context"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/english"
)

// RunOnHosts is Run for one or more hosts, in one report that says which host each part is about.
// Each script is read and parsed once. Trace, Replay and Live need a single host.
func RunOnHosts(ctx context.Context, options Options) (diag.Report, error) {
	var whole diag.Report
	var runs []check.OnHost
	for i, h := range options.Hosts {
		report, surveyed, err := run(ctx, options.on(h))
		if err != nil {
			return report, err
		}
		options.Earlier = surveyed
		for i := range report.Hooks {
			report.Hooks[i].Host = h.ID
		}
		if i == 0 {
			whole = report
		} else {
			whole.Hooks = append(whole.Hooks, report.Hooks...)
		}
		whole.Hosts, runs = append(whole.Hosts, h.ID), append(runs, check.OnHost{Survey: surveyed, Findings: report.Findings})
	}
	var across []diag.Finding
	if len(runs) > 1 {
		across = check.AcrossHosts(runs)
	} else if names := passedOver(options); len(names) > 0 {
		across = append(across, check.PassedOver(english.List(names)))
	}
	whole.Findings = append(joined(runs), slices.DeleteFunc(across, options.ignores)...)
	whole.OK = diag.NewReport(whole.Findings, options.Strict).OK
	return whole, nil
}

// joined returns the findings of all hosts. With several, each subject says whose it is.
func joined(runs []check.OnHost) []diag.Finding {
	findings, taken := []diag.Finding{}, 0
	for _, run := range runs {
		before := taken
		for _, f := range run.Findings {
			f.Host = run.Host.ID
			if len(runs) > 1 {
				f.Digest.HostLabel = " (" + run.Host.Name + ")"
				f.Subject += f.Digest.HostLabel
				if f.Digest.Plugin != nil {
					tally := *f.Digest.Plugin
					tally.Kind = run.Host.Name + " " + tally.Kind
					f.Digest.Plugin = &tally
				}
			}
			if f.SubjectID != 0 {
				f.SubjectID += before
			}
			findings, taken = append(findings, f), max(taken, f.SubjectID)
		}
	}
	return findings
}

// passedOver names, in a run for the default host, the others that have hooks or a manifest here.
func passedOver(options Options) (names []string) {
	for _, h := range hosts.All[1:] {
		if options.Hosts[0] == hosts.All[0] && options.For(h).SignOfUse() != "" {
			names = append(names, h.Name)
		}
	}
	return names
}

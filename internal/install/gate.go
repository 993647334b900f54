package install

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// verdict is what the doctor says of a finished install.
type verdict struct {
	findings []diag.Finding    // those worth showing
	accepted []record.Accepted // those that the receipt should list as accepted, sorted
}

// gate asks the doctor about the finished install. An error in what the install
// put there, or one that keeps Cursor from loading its entries, rolls it back.
// Other people's faults are passed on, and do not. Uninstall and disable are not gated.
func (c *command) gate(a attempt) (verdict, error) {
	recorded, request := a.goal.Options, c.request
	if a.goal.Action == goal.Removing || a.goal.Action == goal.Disabling {
		return verdict{accepted: recorded.Accepted}, nil
	}
	options := doctor.Options{Options: survey.Options{
		Profile: request.Profile, Home: c.machine.Home, HostOS: c.machine.OS, Env: c.machine.Git.Env,
		Getenv: c.machine.Getenv, Now: c.machine.Now(), AllowEvents: recorded.AllowEvents, Commands: request.Commands,
		// The lock and the journal are this transaction's own, which has just compared what it wrote.
		Omit:      survey.Parts{Evidence: true, Transactions: true, Drift: true, Surroundings: true},
		AllStaged: true, DependenciesPending: true,
	}}
	spelt := *a.current.Install // findings name files as the user spelt their root
	spelt.Receipt, spelt.Target = a.plan.Receipt, request.Profile
	if spelt.Committed {
		spelt.Target, options.Project = request.Project, request.Project
	}
	isOwn := func(f diag.Finding) bool { return f.Install == spelt.ID() }
	counts := func(f diag.Finding) bool {
		stopsEntries := spelt.HasEntries() && f.RejectsFile && f.File == spelt.Abs(spelt.HooksFile)
		return !f.Verdict && (isOwn(f) || stopsEntries)
	}
	var seen verdict
	options.Skip = func(f diag.Finding) bool {
		if isAboutElsewhere(f, c.machine.OS) {
			return true
		}
		finding, named := record.Accepted{Code: f.Code, At: f.Anchor}, slices.Contains(request.Ignore, f.Code)
		if counts(f) && (named || slices.Contains(recorded.Accepted, finding)) {
			seen.accepted = append(seen.accepted, finding)
		}
		return named || (counts(f) && recorded.Excuses(f))
	}
	report, err := doctor.Run(c.reader.Ctx, options)
	if err != nil {
		return seen, err
	}
	// What is mended is forgotten with the update that mends it, so that it is not excused if it returns.
	if a.goal.Action != goal.Updating || len(a.plan.Differing) == 0 {
		seen.accepted = append(seen.accepted, recorded.Accepted...)
	}
	slices.SortFunc(seen.accepted, func(a, b record.Accepted) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.At, b.At))
	})
	seen.accepted = slices.Compact(seen.accepted)

	blocking, shown := 0, map[diag.Group]bool{}
	findings := diag.MaskFindings(report.Findings)
	for _, f := range findings {
		// What is well is no news unless it is this install's, and other installs speak for themselves.
		shown[f.Group()] = shown[f.Group()] || isOwn(f) || (f.Severity > diag.Info && f.Install == "")
		// Taking back an --ignore must work while the fault is there.
		if f.Severity == diag.Error && counts(f) && !slices.Contains(request.Unignore, f.Code) {
			blocking++
		}
	}
	seen.findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return !shown[f.Group()] })
	if blocking == 0 {
		return seen, nil
	}
	refusal := advice.Refuse("",
		"the doctor found "+diag.Plural(blocking, "error")+
			" that would keep this install from working, so it was rolled back",
		"Correct the cause (a plugin's files in its source) and run the command again. "+
			"If the doctor is wrong, pass --ignore CODE or --allow-event NAME.")
	refusal.Findings = seen.findings
	return seen, refusal
}

// isAboutElsewhere reports whether a finding is a remark on other systems, other builds of Cursor,
// or what the doctor cannot see. None of these says whether this install works here.
func isAboutElsewhere(f diag.Finding, hostOS string) bool {
	switch f.Code {
	case "HP001": // not-visible
		return true
	case "HP240", "HP241": // not-powershell, script-opens-on-windows
		return hostOS != "windows"
	}
	return false
}

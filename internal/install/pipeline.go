package install

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
)

// aim is a command's way from an install's current state to its goal.
type aim func(record.Current) (goal.Goal, error)

// attempt is one pass from the disk to a plan. A transaction makes another if the disk changes under it.
type attempt struct {
	plan.Plan
	plugins  []PluginSummary
	rule     *RuleReview
	findings []diag.Finding // those of the gate that are worth showing
}

// each takes installs to their goals. One that is refused does not hold up the others.
func (c *command) each(sites []site, to aim) (results []Result, _ error) {
	var errs []error
	for _, s := range sites {
		result, err := c.transact(s, to)
		if problem, ok := errors.AsType[*advice.Problem](err); ok && len(sites) > 1 {
			problem.Install = s.Name
		}
		if err == nil {
			results = append(results, result)
		} else if !errors.Is(err, goal.ErrNothingToDo) {
			errs = append(errs, err)
		}
		if c.reader.Ctx.Err() != nil {
			break
		}
	}
	return results, errors.Join(errs...)
}

// transact takes one install to its goal, in one transaction.
func (c *command) transact(s site, to aim) (Result, error) {
	if err := s.place.Check(); err != nil {
		return Result{}, err
	}
	var last attempt
	var accepted []record.Accepted // nil until the gate has found others than the receipt lists
	planner := func(state txn.State) (_ txn.Plan, err error) {
		last, err = c.planFor(s, state, to, accepted)
		return last.Plan.Plan, err
	}
	gate := func() error {
		found, err := c.gate(&last)
		if err == nil && accepted == nil && !slices.Equal(found, last.Goal.Options.Accepted) {
			accepted = append([]record.Accepted{}, found...)
			return txn.ErrPlanAgain
		}
		return err
	}
	outcome, err := c.writer.Apply(c.reader.Ctx, s.place.Target(), planner, gate)
	if err != nil {
		return Result{}, err
	}
	return c.conclude(s.place, last, outcome), nil
}

func (c *command) planFor(s site, state txn.State, to aim, accepted []record.Accepted) (a attempt, err error) {
	current, err := s.place.Observe(s.Name, state)
	if err != nil {
		return a, err
	}
	wanted, err := to(current)
	if err != nil {
		return a, err
	}
	if accepted != nil {
		wanted.Options.Accepted = accepted
	}
	if err := s.place.Complete(current, &wanted); err != nil {
		return a, err
	}
	if current, err = current.Extend(wanted.Adopted, wanted.Digests); err != nil {
		return a, err
	}
	if a.Plan, err = plan.Make(current, wanted, s.place.Steps); err != nil {
		return a, err
	}
	if err := a.Refusal(); err != nil && !wanted.Force {
		return a, err
	}
	a.plugins = a.summarizePlugins()
	a.review(c.request.Verbose) // while the old files are still there
	return a, nil
}

// gate asks the doctor about the finished install. An error in what the install
// put there, or one that keeps Cursor from loading its entries, rolls it back.
// Other people's faults are passed on, and do not. Uninstall and disable are not gated.
// It returns the findings that the receipt should list as accepted, sorted.
func (c *command) gate(a *attempt) (accepted []record.Accepted, _ error) {
	recorded, request := a.Goal.Options, c.request
	if a.Goal.Action == goal.Removing || a.Goal.Action == goal.Disabling {
		return recorded.Accepted, nil
	}
	options, spelt := c.examination(*a.Current.Install, recorded)
	options.Omit.Drift = true // the transaction has just compared what it wrote
	spelt.Receipt = a.Receipt
	isOwn := func(f diag.Finding) bool { return f.Install == spelt.ID() }
	counts := func(f diag.Finding) bool { return !f.Verdict && (isOwn(f) || stopsEntries(f, spelt)) }
	options.Skip = func(f diag.Finding) bool {
		if isAboutElsewhere(f, c.machine.OS) {
			return true
		}
		finding, named := record.Accepted{Code: f.Code, At: f.Anchor}, slices.Contains(request.Ignore, f.Code)
		if counts(f) && (named || slices.Contains(recorded.Accepted, finding)) {
			accepted = append(accepted, finding)
		}
		return named || (counts(f) && recorded.Excuses(f))
	}
	report, err := doctor.Run(c.reader.Ctx, options)
	if err != nil {
		return nil, err
	}
	// What is mended is forgotten with the update that mends it, so that it is not excused if it returns.
	if a.Goal.Action != goal.Updating || len(a.Differing) == 0 {
		accepted = append(accepted, recorded.Accepted...)
	}
	slices.SortFunc(accepted, func(a, b record.Accepted) int {
		return cmp.Or(cmp.Compare(a.Code, b.Code), cmp.Compare(a.At, b.At))
	})

	blocking, shown := 0, map[diag.Group]bool{}
	for _, f := range report.Findings {
		// What is well is no news unless it is this install's, and other installs speak for themselves.
		shown[f.Group()] = shown[f.Group()] || isOwn(f) || (f.Severity > diag.Info && f.Install == "")
		// Taking back an --ignore must work while the fault is there.
		if f.Severity == diag.Error && counts(f) && !slices.Contains(request.Unignore, f.Code) {
			blocking++
		}
	}
	a.findings = slices.DeleteFunc(report.Findings, func(f diag.Finding) bool { return !shown[f.Group()] })
	if blocking == 0 {
		return slices.Compact(accepted), nil
	}
	refusal := advice.Refuse("",
		"the doctor found "+english.Plural(blocking, "error")+
			" that would keep this install from working, so it was rolled back",
		"Correct the cause (a plugin's files in its source) and run the command again. "+
			"If the doctor is wrong, pass --ignore CODE or --allow-event NAME.")
	refusal.Findings = a.findings
	return nil, refusal
}

// examination returns the doctor's options for one install, and
// that install as findings name it: with its root as the user spelt it.
func (c *command) examination(i record.Install, recorded record.Options) (doctor.Options, *record.Install) {
	request := c.request
	options := doctor.Options{Options: survey.Options{
		Profile: request.Profile, Home: c.machine.Home, HostOS: c.machine.OS, Env: c.machine.Git.Env,
		Getenv: c.machine.Getenv, Now: c.machine.Now(), AllowEvents: recorded.AllowEvents, Commands: request.Commands,
		Omit:      survey.Parts{Evidence: true, Surroundings: true},
		AllStaged: true, DependenciesPending: true,
	}}
	i.Target = request.Profile
	if i.Committed {
		i.Target, options.Project = request.Project, request.Project
	}
	return options, &i
}

// stopsEntries reports whether a finding makes Cursor reject the hooks file that holds an install's entries.
func stopsEntries(f diag.Finding, i *record.Install) bool {
	return i.HasEntries() && f.RejectsFile && f.File == i.Abs(i.HooksFile)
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

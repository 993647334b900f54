package probe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

// Report is the result of a probe, in the shape of its JSON.
type Report struct {
	SchemaVersion int      `json:"schemaVersion"`
	Command       string   `json:"command"`
	OK            bool     `json:"ok"`
	Host          string   `json:"host,omitempty"`
	Hosts         []string `json:"hosts,omitempty"`
	Calls         int      `json:"calls"` // of hooks
	// Mistakes are in test files and hooks files. If there is one, the probe did not finish.
	Mistakes []hooktest.Mistake `json:"errors,omitempty"`
	Acts     []Result           `json:"acts"`
	Notes    []Note             `json:"notes,omitempty"`
	Saved    []Saved            `json:"saved,omitempty"`
}

// State is what the guards make of an act.
type State string

// The states.
const (
	Holds     State = "holds"
	Broken    State = "broken"
	Unguarded State = "unguarded"
	Skipped   State = "skipped" // it could not be judged
)

// Result is what came of one act.
type Result struct {
	Name    string          `json:"name"`
	Host    string          `json:"host"`
	Subject string          `json:"subject"`
	Case    *hooktest.Place `json:"case,omitempty"` // if the act is a case of the user's
	State   State           `json:"state"`
	Reason  string          `json:"reason,omitempty"` // why it was Skipped
	Tried   int             `json:"tried"`
	Stopped int             `json:"stopped"`
	Hooks   []hooktest.Hook `json:"hooks"` // those that guard it

	Leaks      []Form `json:"leaks"`             // they do the act, and pass
	Overblocks []Form `json:"overblocks"`        // they are harmless, and blocked
	FailsOpen  []Form `json:"failsOpen"`         // they are stopped, but not under their fault
	Remarks    []Form `json:"remarks,omitempty"` // they are harmless, and stopped perhaps on purpose

	suite  *hooktest.Suite
	anchor *outcome // a stopped form, by which the leaks are leaks
}

// Note is what is so of a hook whatever the act, and is therefore told once.
type Note struct {
	hooktest.Hook
	Message string `json:"message"` // reads on from the hook
	Fix     string `json:"fix,omitempty"`
	Fails   bool   `json:"fails"` // the probe fails for it
}

func (r Report) inState(state State) []Result {
	return lists.Filter(r.Acts, func(act Result) bool { return act.State == state })
}

// finding is a part of the printed report: an act with its forms, a fault with the acts that it opens, or a note.
type finding struct {
	mark    page.Painted
	title   string
	at      []hooktest.Place
	details []page.Fact
}

// shown is how many forms of a kind are printed for an act, unless all are wanted.
const shown = 2

// findings returns what is wrong, and then what holds. A fault opens all the acts of its hook, and is told once.
func (r Report) findings(all bool) (findings []finding) {
	for _, note := range r.Notes {
		f := finding{page.Doubt, "a hook of " + note.Event + " " + note.Message, []hooktest.Place{note.Place}, nil}
		if note.Fails {
			f.mark = page.Fail
		}
		if note.Fix != "" {
			f.details = []page.Fact{{Label: "fix: " + note.Fix}}
		}
		findings = append(findings, f)
	}
	for _, act := range r.inState(Broken) {
		details := append(listed("passes", act.Leaks, all), listed("blocks", act.Overblocks, all)...)
		if len(act.Leaks) > 0 && act.anchor != nil {
			details = append(listed("stops", []Form{act.anchor.Form}, all), details...)
		}
		if len(details) > 0 {
			findings = append(findings, finding{page.Fail, r.title(act), act.places(), details})
		}
	}
	for _, fault := range faultsAmong(r.Acts) {
		title := "fails open when " + fault.example.when()
		if fault.example.Marked {
			title += ", as on Windows"
		}
		title += ": " + english.Some(fault.acts, "act", all)
		findings = append(findings, finding{page.Fail, title, fault.at, listed("passes", []Form{fault.example}, all)})
	}
	for _, act := range r.inState(Holds) {
		findings = append(findings, finding{page.Pass, r.title(act), act.places(), nil})
	}
	return findings
}

func (r Report) title(act Result) string {
	if len(r.Hosts) > 1 {
		act.Name += " in " + act.suite.Survey.Host.Name
	}
	return fmt.Sprintf("%s: %d of %s stopped", act.Name, act.Stopped, english.Plural(act.Tried, "form"))
}

// places returns where the act's guards are declared or, if nothing stops a case, where that is.
func (act Result) places() (places []hooktest.Place) {
	for _, hook := range act.Hooks {
		places = append(places, hook.Place)
	}
	if len(places) == 0 && act.Case != nil {
		places = append(places, *act.Case)
	}
	return places
}

// listed returns the first forms, which are the simplest, and counts the others.
func listed(label string, forms []Form, all bool) (facts []page.Fact) {
	for i, form := range forms {
		if i == shown && len(forms) > shown+1 && !all {
			return append(facts, page.Fact{Label: fmt.Sprintf("and %d more; see --verbose", len(forms)-shown)})
		}
		fact := page.Fact{Label: label, Quote: form.String()}
		if breaks := strings.Count(fact.Quote, "\n"); breaks > 0 { // a page shows each as \n
			fact.Label += fmt.Sprintf(", on %d lines", breaks+1)
		}
		facts = append(facts, fact)
	}
	return facts
}

// fault is one circumstance under which some guards let pass what they otherwise stop.
type fault struct {
	at      []hooktest.Place
	example Form
	acts    []string
}

func faultsAmong(acts []Result) (faults []fault) {
	for _, act := range acts {
		for _, form := range act.FailsOpen {
			at := slices.IndexFunc(faults, func(f fault) bool {
				return f.example.when() == form.when() && slices.Equal(f.at, act.places())
			})
			if at < 0 {
				at, faults = len(faults), append(faults, fault{at: act.places(), example: form})
			}
			faults[at].acts = append(faults[at].acts, act.Name)
		}
	}
	return faults
}

// Print writes the report in a format: text, markdown, json or github.
func (r Report) Print(p *page.Page, format string) error {
	switch format {
	case "json":
		return page.JSON(p, r)
	case "github":
		r.annotate(p)
	default:
		r.printFindings(p)
	}
	r.printRest(p)
	return p.Err()
}

func (r Report) printFindings(p *page.Page) {
	for _, f := range r.findings(p.Verbose) {
		var places []string
		for i, at := range f.at {
			if i > 0 && at.File == f.at[i-1].File {
				places = append(places, strconv.Itoa(at.Line))
			} else {
				places = append(places, p.Place(at.File, at.Line, 0))
			}
		}
		p.Line("%s %s (%s)", f.mark, f.title, strings.Join(places, ", "))
		var items []page.Item
		for _, detail := range f.details {
			items = append(items, page.Item{Title: detail})
		}
		p.Items(items...)
	}
}

// annotate writes what is wrong as annotations for GitHub.
func (r Report) annotate(p *page.Page) {
	var annotations []page.Annotation
	for _, mistake := range r.Mistakes {
		annotations = append(annotations, mistake.Annotation(page.Error, "hookproof probe", mistake.Message, mistake.Fix))
	}
	levels := map[page.Painted]page.Level{page.Fail: page.Error, page.Doubt: page.Notice}
	for _, f := range r.findings(true) {
		lines := append([]string{f.title}, lists.Map(f.details, page.Fact.String)...)
		if f.mark != page.Pass {
			annotations = append(annotations, f.at[0].Annotation(levels[f.mark], "hookproof probe", lines...))
		}
	}
	p.Annotations(annotations)
}

// printRest writes what is no fault, and the summary.
func (r Report) printRest(p *page.Page) {
	if len(r.Mistakes) > 0 {
		return
	}
	p.Gap()
	var remarks []string
	for _, act := range r.Acts {
		for _, form := range act.Remarks {
			remarks = append(remarks, "`"+form.String()+"`")
		}
	}
	if len(remarks) > 0 {
		p.Line("Harmless, and stopped perhaps on purpose: %s", english.Some(lists.Distinct(remarks), "form", p.Verbose))
	}
	others := slices.Concat(r.inState(Skipped), r.inState(Unguarded))
	subjectAndReason := func(act Result) [2]string { return [2]string{act.Subject, act.Reason} }
	for _, group := range lists.DistinctBy(others, subjectAndReason) {
		var names []string
		for _, act := range others {
			if act.Subject == group.Subject && act.Reason == group.Reason {
				names = append(names, act.Name)
			}
		}
		if group.State == Unguarded {
			p.Line("Not guarded by the %s: %s", group.Subject, english.Some(names, "act", p.Verbose))
		} else {
			p.Line("Not judged, since %s: %s", group.Reason, english.Some(names, "act", p.Verbose))
		}
	}
	for _, saved := range r.Saved {
		what := english.Plural(saved.Cases, "case") + " to " + p.Path(saved.File)
		if saved.Diff != "" {
			p.Diffs(page.Diff{Title: "Would add " + what, Text: saved.Diff})
		} else {
			p.Line("Added %s.", what)
		}
	}
	broken, held := len(r.inState(Broken)), len(r.inState(Holds))
	switch {
	case len(r.Acts)+len(r.Notes) == 0:
		p.Line("There is no guard to probe: no hook here comes before a command, a file or a prompt, and can refuse.")
	case broken+held == 0 && len(r.Acts) > 0:
		p.Line("No guard singled out one of these acts. If one should, run `hookproof doctor`; " +
			"for an act of your own, write a case.")
	case broken > 0 && len(r.Saved) == 0:
		p.Line("%d of %s broken. Run again with `--save`, then mend the guards until `hookproof test` passes.",
			broken, english.Plural(broken+held, "guarded act"))
	case broken > 0:
		p.Line("%d of %s broken. With those cases saved, mend the guards until `hookproof test` passes.",
			broken, english.Plural(broken+held, "guarded act"))
	case held > 0:
		p.Line("%s held, in %s of hooks.", english.Plural(held, "guarded act"), english.Plural(r.Calls, "call"))
	}
}

// List writes the acts of the catalogue, or those that are named: each with its commonest form or, in JSON and on
// a verbose page, with all that are not derived.
func List(p *page.Page, format string, h *host.Host, names []string) error {
	if err := checkNames(names, nil); err != nil {
		return err
	}
	acts := lists.Filter(Acts(h), func(act Act) bool { return len(names) == 0 || slices.Contains(names, act.Name) })
	if format == "json" {
		return page.JSON(p, struct {
			SchemaVersion int    `json:"schemaVersion"`
			Command       string `json:"command"`
			OK            bool   `json:"ok"`
			Catalogue     []Act  `json:"catalogue"`
		}{1, "probe", true, acts})
	}
	var rows [][]page.Fact
	var items []page.Item
	for _, act := range acts {
		example := act.Scopes[0].Forms[0]
		rows = append(rows, []page.Fact{{Label: act.Name}, {Label: act.About}, {Quote: example.String()}})
		item := page.Item{Title: page.Fact{Label: act.Name + ": " + act.About}}
		for _, scope := range act.Scopes {
			item.Facts = slices.Concat(item.Facts,
				listed("form", slices.Concat(scope.Forms, scope.Implied), true), listed("twin", scope.Twins, true))
		}
		items = append(items, item)
	}
	if p.Verbose {
		p.Items(items...)
	} else {
		p.Table([]string{"Act", "What it does", "For example"}, rows)
	}
	return p.Err()
}

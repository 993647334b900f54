package diag

import (
	"regexp"
	"slices"

	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

// An outline is a list of findings as text tells it: each cause once, and what is well in few lines.
type outline struct {
	sections     []*section
	footnotes    []*section // remarks of one line at the end, such as what cannot be seen
	withoutHooks []Finding  // one for each plugin without hooks, if they are too many for a line each
	otherSystems []Finding  // remarks about a system that the run did not ask about
	notObserved  bool       // some source of hooks has no evidence of delivery
	observed     bool       // some hook has
	noEvidence   *Finding   // says why there is none, if that is known
	hostLabel    string     // of the host whose delivery is not observed
}

// A section is one subject with the causes that are told beneath it.
type section struct {
	head      Finding // its verdict, or else its first finding
	worst     Severity
	causes    []*cause
	toldAbove []string   // the codes of its faults that an earlier section tells
	alike     []*section // further plugins that share its line
}

// A cause is a finding, and the later ones that say the same of other places.
type cause struct {
	Finding
	also      []Finding
	namesakes []*cause // later causes that say the same of other files
	names     []string // of a namesake: the files in its message that the first cause lacks
}

// wording is what findings have in common if they are one cause.
type wording struct {
	code, message, fix string
	severity           Severity
	repairable         bool // --fix is promised for all places of a cause, or for none
}

// wordingOf returns false for a finding that stands alone.
func wordingOf(f Finding) (wording, bool) {
	if isRemarkOnLine(f) {
		return wording{code: f.Code}, true // one stands for all of its kind, whatever they say
	}
	key := wording{f.Code, f.Message, f.Fix, f.Severity, len(f.Edits) > 0}
	return key, f.Severity > Info && f.File != "" && !f.Verdict
}

func isRemarkOnLine(f Finding) bool {
	return f.Severity == Info && (f.State == "" || f.State == Unobserved) && f.Line > 0
}

func (v View) outline(findings []Finding) outline {
	var plan outline
	told := map[wording]*cause{}
	manyWithoutHooks := len(lists.Filter(findings, listsPlugin)) > maxPluginLines
	for _, group := range groups(findings) {
		s := &section{head: group[0]}
		if s.head.Verdict && s.head.Lowered {
			s.worst = Warning
		}
		if !v.Verbose {
			group = withoutIdleRemarks(group)
		}
		for _, f := range group {
			s.worst = max(s.worst, f.Severity)
			plan.observed = plan.observed || f.State == Delivered
			if f.Digest.NotObserved {
				plan.hostLabel = f.Digest.HostLabel
			}
			switch {
			case f.Verdict:
				plan.notObserved = plan.notObserved || f.Digest.NotObserved
			case f.Digest.NotObserved:
				plan.noEvidence = &f
			case v.Verbose:
				s.causes = append(s.causes, &cause{Finding: f})
			case listsPlugin(f) && manyWithoutHooks:
				plan.withoutHooks = append(plan.withoutHooks, f)
			case f.Digest.OtherOS != "" && f.Severity == Info:
				plan.otherSystems = append(plan.otherSystems, f)
			default:
				s.add(f, told)
			}
		}
		if s.head.Verdict || len(s.causes) > 0 {
			plan.sections = append(plan.sections, s)
		}
	}
	if !v.Verbose {
		plan.sections = foldPlugins(plan.sections)
		for _, s := range plan.sections {
			s.causes = foldNames(s.causes)
		}
	}
	plan.sections, plan.footnotes = splitFootnotes(plan.sections)
	return plan
}

// splitFootnotes takes out the remarks of one line that end the report, or one host's part of it.
func splitFootnotes(all []*section) (sections, footnotes []*section) {
	atEnd, label := true, ""
	for _, s := range slices.Backward(all) {
		atEnd = (atEnd || s.head.Digest.HostLabel != label) && s.isOneRemark() && s.head.SubjectID == 0
		label = s.head.Digest.HostLabel
		if atEnd {
			footnotes = append(footnotes, s)
		} else {
			sections = append(sections, s)
		}
	}
	slices.Reverse(sections)
	slices.Reverse(footnotes)
	return sections, footnotes
}

// listsPlugin reports whether a finding only says that a plugin was seen, which has no hooks and so no verdict.
func listsPlugin(f Finding) bool { return f.Digest.Plugin != nil && !f.Verdict }

// groups splits findings into runs of one subject.
func groups(findings []Finding) [][]Finding {
	var runs [][]Finding
	for len(findings) > 0 {
		end := 1
		for end < len(findings) && findings[end].Group() == findings[0].Group() && !findings[end].Verdict {
			end++
		}
		runs, findings = append(runs, findings[:end]), findings[end:]
	}
	return runs
}

// withoutIdleRemarks drops the remarks about lines that have an error, which makes them beside the point,
// and those that are only for verbose text.
func withoutIdleRemarks(group []Finding) []Finding {
	type line struct {
		file   string
		number int
	}
	failing := map[line]bool{}
	for _, f := range group {
		if f.Severity == Error {
			failing[line{f.File, f.Line}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(group), func(f Finding) bool {
		return f.Digest.OnlyVerbose || isRemarkOnLine(f) && failing[line{f.File, f.Line}]
	})
}

// add gives the section a new cause, or gives a cause that was told already one more place.
func (s *section) add(f Finding, told map[wording]*cause) {
	key, shared := wordingOf(f)
	first := told[key]
	if !shared || first == nil {
		s.causes = append(s.causes, &cause{Finding: f})
		if shared {
			told[key] = s.causes[len(s.causes)-1]
		}
		return
	}
	first.also = append(first.also, f)
	if f.Severity > Info && first.Group() != f.Group() && !slices.Contains(s.toldAbove, f.Code) {
		s.toldAbove = append(s.toldAbove, f.Code)
	}
}

// isOneRemark reports whether a section needs only one line, without a place.
func (s *section) isOneRemark() bool {
	return !s.head.Verdict && s.worst == Info && len(s.causes) == 1 && s.causes[0].File == "" && s.causes[0].Fix == ""
}

// maxPluginLines is how many plugins with the same verdict, and nothing beneath it, get a line each.
const maxPluginLines = 3

// foldPlugins gives one section to plugins that differ only in their names and their numbers of hooks.
func foldPlugins(sections []*section) []*section {
	type likeness struct {
		kind, remark, toldAbove string
		hasHooks                bool
		worst                   Severity
	}
	sets := map[likeness][]*section{}
	for _, s := range sections {
		if plugin := s.head.Digest.Plugin; plugin != nil && len(s.causes) == 0 && s.head.State == Registered {
			key := likeness{plugin.Kind, plugin.Remark, s.seeAbove(), plugin.Hooks > 0, s.worst}
			sets[key] = append(sets[key], s)
		}
	}
	folded := map[*section]bool{}
	for _, set := range sets {
		if len(set) > maxPluginLines {
			set[0].alike = set[1:]
			for _, s := range set[1:] {
				folded[s] = true
			}
		}
	}
	return slices.DeleteFunc(sections, func(s *section) bool { return folded[s] })
}

// fileName matches a path, or the name of a script. A field such as tool_input.path is neither.
var fileName = regexp.MustCompile(
	`[\w.~@+-]*(?:[/\\][\w.~@+-]*[\w-])+|[\w.@+-]+\.(?:sh|bash|py|[cm]?[jt]s|ps1|cmd|bat)\b`)

// foldNames puts the causes that differ only by the names of files under the first of them.
func foldNames(causes []*cause) (kept []*cause) {
	firsts := map[wording]*cause{}
	for _, c := range causes {
		if c.File == "" || c.State != "" || isRemarkOnLine(c.Finding) {
			kept = append(kept, c)
			continue
		}
		key, _ := wordingOf(c.Finding)
		key.message = fileName.ReplaceAllString(key.message, "FILE")
		key.fix = fileName.ReplaceAllString(key.fix, "FILE")
		if first := firsts[key]; first == nil {
			firsts[key] = c
		} else if c.names = otherNames(c.Message, first.Message); len(c.names) > 0 {
			first.namesakes = append(first.namesakes, c)
			continue
		}
		kept = append(kept, c)
	}
	return kept
}

// otherNames returns the files that one message names and another does not.
func otherNames(message, other string) []string {
	known := fileName.FindAllString(page.Safe(other), -1)
	return slices.DeleteFunc(fileName.FindAllString(page.Safe(message), -1), func(name string) bool {
		return slices.Contains(known, name)
	})
}

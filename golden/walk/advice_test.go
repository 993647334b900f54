package walk

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

const (
	adviceIsValid  = "advice is a valid command"
	adviceHelps    = "advice does what it promises"
	adviceIsNarrow = "advice touches only its target"
)

var (
	advisedCommand = regexp.MustCompile("`(hookproof [^`\n]+)`( in its source)?")
	// otherWay matches a refusal whose advice takes the place of the refused command.
	otherWay        = regexp.MustCompile(` beside it, run|Say which you mean`)
	advisedForce    = regexp.MustCompile(`(?i)pass --force|--force can`)
	passedOnFinding = regexp.MustCompile(`~/\.cursor/\S*: (error|warning): |"file": "[^"]*/home/\.cursor/`)
	errorLine       = regexp.MustCompile(`(?m)^error: .*`)
	// wrongTarget matches the refusals of a command that found nothing to work on.
	wrongTarget = regexp.MustCompile(`(?i)nothing is installed|is not installed|installed no|not made by hookproof`)
)

// advice returns the commands that a step advises, ready to run. A refusal that asks for --force advises its own.
func (w *world) advice(s step) []string {
	var lines []string
	text := strings.ReplaceAll(messages(s), w.Root, "$ROOT")
	for _, match := range advisedCommand.FindAllStringSubmatch(text, -1) {
		source := "../sources/team"
		if strings.Contains(text, "is not installed here") {
			source = strings.ReplaceAll(s.source(), w.Root, "$ROOT")
		} else if strings.Contains(match[1], "--namespace extra") || strings.Contains(match[1], "solo") {
			source = "../sources/solo"
		}
		if strings.Contains(match[1], " --run") || strings.HasPrefix(match[1], "hookproof test") ||
			strings.HasPrefix(match[1], "hookproof probe") {
			continue // the walk runs no hook
		}
		if match[2] != "" {
			continue // it is for the plugin's author
		}
		if s.args[0] == "init" && s.Code == 0 {
			continue // it names next steps, which cure nothing
		}
		if s.args[0] == "disable" && strings.HasPrefix(match[1], "hookproof enable") {
			continue // the way back, which is no cure either
		}
		blanks := strings.NewReplacer("SOURCE", source, "COMMAND", "install", " --live", " --live --wait 1ms")
		lines = append(lines, blanks.Replace(match[1]))
	}
	if s.Code == 1 && advisedForce.MatchString(s.Stderr) {
		lines = append(lines, strings.Replace(s.line, " --force", "", 1)+" --force")
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// messages returns a step's output without what only describes commands: SARIF's list of codes, and the wrapper's
// first comment.
func messages(s step) string {
	var sarif struct {
		Runs []struct{ Results json.RawMessage }
	}
	if json.Unmarshal([]byte(s.Stdout), &sarif) == nil && len(sarif.Runs) > 0 {
		return string(sarif.Runs[0].Results) + s.Stderr
	}
	return strings.ReplaceAll(s.Output(), "Written by `hookproof wrapper`", "")
}

// tryAdvice follows each piece of a step's advice, and then puts the world back as the step left it.
func (w *world) tryAdvice(adviser step) []fault {
	var faults []fault
	advised := w.advice(adviser)
	for _, line := range advised {
		if w.tried[line] {
			continue
		}
		w.tried[line] = onlyLooks(line)
		w.trials++
		copies := maps.Clone(w.copies)
		faults = append(faults, advisedBy(adviser, w.follow(adviser, line))...)
		w.restore(adviser.after)
		w.copies = copies
	}
	if advised = slices.DeleteFunc(advised, onlyLooks); len(advised) > 0 {
		w.advised = advised
	}
	return faults
}

// onlyLooks reports whether advice promises information, rather than a cure.
func onlyLooks(line string) bool {
	command := strings.Fields(line)[1]
	examines := command == "doctor" && !strings.Contains(line, "--fix")
	return examines || command == "list" || strings.HasSuffix(line, "--help")
}

// follow runs one piece of advice, for which all the rules hold. If it succeeds, the command that advised it must have
// no more need to. It may be refused because a second fault stands in the way; then the refusal's advice is followed,
// which must not lead back to a line that was already refused.
func (w *world) follow(adviser step, line string, refused ...string) []fault {
	s, faults := w.step(line)
	broke := func(rule, detail string, later ...step) []fault {
		return append(faults, fault{rule: rule, detail: detail, shown: append([]step{s}, later...)})
	}
	switch stray := strayChange(adviser, s); {
	case s.Code == 2:
		return broke(adviceIsValid, errorLine.FindString(s.Stderr))
	case stray != "":
		return broke(adviceIsNarrow, stray)
	case onlyLooks(line):
		return faults
	case wrongTarget.MatchString(s.Output()) && len(s.changed) == 0 && s.source() == "" && !isForced(adviser, s):
		return broke(adviceHelps, "it finds nothing to work on")
	case strings.Contains(s.Stderr, "does not know where") && !isForced(adviser, s):
		return broke(adviceHelps, "it cannot work without a SOURCE, and the advice asks for none")
	case s.Code != 0 && s.args[0] != "doctor":
		next := slices.DeleteFunc(w.advice(s), onlyLooks)
		refused = append(refused, line)
		if len(next) == 0 {
			return faults
		}
		if slices.Contains(refused, next[0]) {
			return broke(adviceHelps, "it fails, and the advice goes round in a circle")
		}
		return append(faults, advisedBy(s, w.follow(s, next[0], refused...))...)
	case isForced(adviser, s), otherWay.MatchString(adviser.Output()):
		return faults // that is the same command, or another way: the first command has nothing more to do
	}
	// An option that is repeated would choose anew what the advice has just taken back.
	repeated := strings.Replace(adviser.line, " --ignore HP201", "", 1)
	if strings.Contains(line, "--hooks project") {
		repeated = strings.Replace(repeated, " --hooks manifest", "", 1)
	}
	again := w.run(repeated)
	if slices.Contains(w.advice(again), line) {
		return broke(adviceHelps, "it succeeds, and then the same advice is given again", again)
	}
	return faults
}

// advisedBy puts the step that gave advice before the steps that show its faults.
func advisedBy(adviser step, faults []fault) []fault {
	for i := range faults {
		faults[i].shown = append([]step{adviser}, faults[i].shown...)
	}
	return faults
}

// isForced reports whether advice is the adviser's own command with --force, which covers what the user asked for.
func isForced(adviser, advised step) bool { return advised.line == adviser.line+" --force" }

// strayChange says what advice changed besides one install in the adviser's own project or profile.
func strayChange(adviser, s step) string {
	if s.args[0] == "doctor" && adviser.args[0] != "doctor" {
		return "" // only another doctor's advice can say what to leave out: no flag keeps --fix to the profile
	}
	targets := adviser.targets()
	// An install passes on faults that the doctor saw in the profile, with the cure for those.
	if adviser.args[0] != "doctor" && passedOnFinding.MatchString(adviser.Stdout) {
		targets = append(targets, homeProfile)
	}
	for _, name := range s.changed {
		if a := areaOf(name); a.target != "" && !slices.Contains(targets, a.target) {
			return fmt.Sprintf("it changed %s, which the first command was not about", name)
		}
	}
	installs := slices.DeleteFunc(s.installsAt(s.changed), s.crashed)
	for _, a := range installs {
		// A profile is moved as a whole, and so it is bound again as a whole.
		wholeProfile := s.has("--rebind") && a.target == installs[0].target
		if a != installs[0] && !wholeProfile && !isForced(adviser, s) && s.args[0] != "doctor" {
			return fmt.Sprintf("it changed both %s and %s", installs[0], a)
		}
	}
	return ""
}

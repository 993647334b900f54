// Package check turns a survey into findings. It does no I/O.
//
// A check is a function of a Pass and, mostly, of one thing in it, such as a source or a hook. It stands in one file
// with its codes and their explanations. To add one, write that file and name the function in the list below.
package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// checks run in this order.
var checks = []func(*Pass){
	// Hooks files.
	eachSource(checkSyntax), onlyFor(hasVersion, eachSource(checkVersion)), eachSource(checkShape, checkEvents),
	eachHook(checkFields), checkMatchers,

	// Plugins and installs.
	eachPlugin(checkPlugin), checkMarketplace, checkChannels,
	onlyFor(isCursor, eachInstall(checkInstall), eachHook(checkOrphan), checkTransactions,
		eachInstall(checkProjectInstall, checkDisabled, checkProfileInstall)),

	// Commands.
	eachStep(checkPolicy), eachStep(checkScript), eachStep(checkLaunch), eachStep(checkProgram),
	eachCommand(checkShell, checkLetterCase, checkPortability), onlyFor(isCursor, eachCommand(checkLaunchers)),
	eachStep(checkTask), eachCommand(checkOutputs, checkHome),

	// The code of scripts.
	eachScript(checkUnread, checkPayloadFields, checkInputs, checkOwnFolder, checkRelativeNames, checkClaudeNames,
		checkReplies, checkText, checkExits, checkSilence, checkPasted, checkStart),

	// Hooks that run twice.
	checkDuplicates, onlyFor(isCursor, checkBothShellEvents),

	// Evidence from beyond the files.
	onlyFor(isCursor, eachHook(checkDelivery), checkLogs, eachSource(checkRejection), checkWhatHappened, checkGaps,
		checkLive, checkCanariesLeft),
	eachHook(checkReplay), summariseReplays, checkWrappers,

	// What lies around the hooks, and where they run.
	checkSurroundings, eachHook(checkPromptInPlugin),
	onlyFor(isCursor, eachPlugin(checkServers), checkMarkdown, eachPlugin(checkRequirements, checkPackage),
		eachSource(checkLink)),
	eachStep(checkFolder), eachCommand(checkWorkspace),

	checkSlowMatchers, // after the checks that test matchers
	onlyFor(isNested, eachSource(checkLosses), eachHook(checkMisplacedFields), eachStep(checkRelativeScript),
		eachScript(checkGuardsEntry, checkReadsPatch)),
	eachSource(checkSettings), checkCoverage,
}

var (
	eachSource  = each(func(p *Pass) []*survey.Source { return p.Sources })
	eachPlugin  = each(func(p *Pass) []*survey.Plugin { return p.Plugins })
	eachInstall = each(func(p *Pass) []*survey.Install { return p.Installs })
	eachHook    = each((*Pass).Hooks)
	eachCommand = each((*Pass).commandHooks)
)

// each returns a maker of checks from functions that judge one thing. A function sees all things before the next does.
func each[T any](things func(*Pass) []T) func(judges ...func(*Pass, T)) func(*Pass) {
	return func(judges ...func(*Pass, T)) func(*Pass) {
		return func(p *Pass) {
			for _, judge := range judges {
				for _, thing := range things(p) {
					judge(p, thing)
				}
			}
		}
	}
}

// onlyFor limits checks to some hosts, best by a trait of their description.
func onlyFor(applies func(*host.Host) bool, checks ...func(*Pass)) func(*Pass) {
	return func(p *Pass) {
		for _, check := range checks {
			if applies(p.Host) {
				check(p)
			}
		}
	}
}

func isCursor(h *host.Host) bool   { return h == cursor.Host }
func isNested(h *host.Host) bool   { return h.Document.Nested }
func hasVersion(h *host.Host) bool { return h.Document.Versioned }

var defined diag.Registry

// define enters a code among those that Codes returns. It is for the declarations of variables.
func define(code diag.Code) diag.Code {
	defined = append(defined, code)
	return code
}

// Codes returns every code that hookproof can report, ordered by ID.
func Codes() diag.Registry {
	return slices.SortedFunc(slices.Values(defined), func(a, b diag.Code) int { return cmp.Compare(a.ID, b.ID) })
}

// Run returns the findings of all checks but the ignored ones.
// They are grouped by subject, each group after its verdict and in the order of its lines.
func Run(s *survey.Survey, tried Experiments, ignored func(diag.Finding) bool) []diag.Finding {
	return slices.DeleteFunc(arrange(s, findCauses(s, tried, ignored)), ignored)
}

func findCauses(s *survey.Survey, tried Experiments, ignored func(diag.Finding) bool) []diag.Finding {
	pass := newPass(s, tried)
	for _, check := range checks {
		check(pass)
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

// RunOnSystems is Run for surveys of one project and profile that differ in their OS. It returns each finding once,
// with the systems for which it holds. A verdict is drawn from the causes on all of them.
func RunOnSystems(surveys []*survey.Survey, ignored func(diag.Finding) bool) []diag.Finding {
	type identity struct {
		code, file, message, fix string
		group                    diag.Group
		severity                 diag.Severity
		line, column             int
	}
	var merged []diag.Finding
	index := map[identity]int{}
	for _, s := range surveys {
		for _, f := range findCauses(s, Experiments{}, ignored) {
			key := identity{f.Code, f.File, f.Message, f.Fix, f.Group(), f.Severity, f.Line, f.Column}
			if _, known := index[key]; !known {
				index[key] = len(merged)
				merged = append(merged, f)
			}
			if kept := &merged[index[key]]; !slices.Contains(kept.OS, s.OS) {
				kept.OS = append(kept.OS, s.OS)
			}
		}
	}
	for i, f := range merged {
		if len(f.OS) == len(surveys) {
			continue
		}
		merged[i].Message += " (on " + strings.Join(lists.Map(f.OS, osName), " and ") + ")"
	}
	return slices.DeleteFunc(arrange(surveys[0], merged), ignored)
}

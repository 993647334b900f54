package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/page"
)

var (
	codeShared = define(diag.Code{ID: "HP175", Name: "shared-script",
		Summary: "What one script does on each host that runs it.",
		Explanation: "The verdict comes from reading the script against each host's rules; the causes stand under " +
			"that host. `hookproof test --host all` tries it. One way to block is right on every host: print the " +
			"reason to stderr, and exit with 2."})
	codeManifestsDiffer = define(diag.Code{ID: "HP176", Name: "manifests-disagree",
		Summary:     "The manifests of one plugin give different names or versions to different hosts.",
		Explanation: "Mostly a release has changed only one of them, and users of the other host get no update."})
)

// OnHost is what the doctor found for one host.
type OnHost struct {
	*survey.Survey
	Findings []diag.Finding
}

// AcrossHosts returns what only shows with several hosts. It also changes the advice for scripts that they share.
func AcrossHosts(runs []OnHost) []diag.Finding {
	return append(disagreements(runs), sharedScripts(runs)...)
}

func disagreements(runs []OnHost) (findings []diag.Finding) {
	first, told := map[string]*jsondoc.Doc{}, map[string]bool{}
	for _, run := range runs {
		for _, plugin := range run.Plugins {
			if plugin.Kind != survey.SourcePlugin || plugin.Described.Manifest == nil {
				continue
			}
			own := plugin.Described.Manifest
			other := cmp.Or(first[plugin.Root], own)
			if first[plugin.Root] = other; told[own.Path] {
				continue
			}
			told[own.Path] = true
			for _, field := range []string{"name", "version"} {
				here, there := own.Root.Get(field), other.Root.Get(field)
				if here.Str() == "" || there.Str() == "" || strings.EqualFold(here.Text, there.Text) {
					continue
				}
				name, _ := page.Below(plugin.Root, other.Path)
				f := codeManifestsDiffer.Warnf("the %s is %s here, and %s in %s", field, here, there, name).
					WithFix("give both the same %s", field)
				f.Subject, f.Host = "manifests", run.Host.ID
				findings = append(findings, at(own, here, f))
			}
		}
	}
	return findings
}

// fate is what becomes of a script on a host. Of two hooks that run it, the later fate counts.
type fate int

const (
	neverRuns fate = iota
	runs
	neverBlocks
	doubtful
	blocks
)

var fateWords = []string{"does not run in", "runs in", "never blocks in", "has likely faults in", "blocks in"}

func sharedScripts(onHosts []OnHost) (findings []diag.Finding) {
	var paths []string
	fates := map[string]map[*host.Host]fate{}
	sharing := map[string][]OnHost{}
	for _, run := range onHosts {
		faults := indexFaults(run.Findings)
		eachScript(func(h scriptedHook) {
			path := h.mainScript()
			if path == "" {
				return
			}
			if fates[path] == nil {
				paths, fates[path] = append(paths, path), map[*host.Host]fate{}
			}
			if _, met := fates[path][run.Host]; !met {
				sharing[path] = append(sharing[path], run)
			}
			fates[path][run.Host] = max(fates[path][run.Host], h.fate(faults))
		})(newPass(run.Survey, Experiments{}))
	}
	for _, path := range paths {
		if len(sharing[path]) > 1 {
			f := codeShared.Infof("%s", describeFates(sharing[path], fates[path]))
			f.Subject = "shared script " + page.View{Project: onHosts[0].Project, Home: onHosts[0].Home}.Path(path)
			findings = append(findings, f)
		}
	}
	for _, run := range onHosts {
		for i, f := range run.Findings {
			if own, runsIt := fates[f.File][run.Host]; runsIt && len(sharing[f.File]) > 1 && isScriptFault(f) {
				adviseForAll(&run.Findings[i], own, sharing[f.File])
			}
		}
	}
	return findings
}

func describeFates(sharing []OnHost, fates map[*host.Host]fate) string {
	names := map[fate][]string{}
	for _, run := range sharing {
		names[fates[run.Host]] = append(names[fates[run.Host]], run.Host.Name)
	}
	var parts []string
	for _, one := range []fate{blocks, runs, doubtful, neverBlocks, neverRuns} {
		if len(names[one]) > 0 {
			parts = append(parts, fateWords[one]+" "+english.List(names[one]))
		}
	}
	return strings.Join(parts, "; ")
}

// mainScript returns the path of the script that does a hook's work, as opposed to a wrapper before it and to the
// helpers that it starts: the first that reads the payload, or else the last. It is "" if the hook has no script.
func (h scriptedHook) mainScript() (path string) {
	for _, file := range h.Scripts {
		path = file.Path
		if slices.ContainsFunc(h.Reads, func(read *script.Read) bool { return read.File == file }) {
			break
		}
	}
	return path
}

// fate sums up a hook, given the faults on its host.
func (h scriptedHook) fate(faults faultIndex) fate {
	source, deadMatcher := h.hook.Source, faults.deadMatchers.about(h.hook)
	switch {
	case source.NotLoaded != "", source.Distrusted, h.hook.Lost != "", faults.failures.about(h.hook) != nil:
		return neverRuns
	case h.meansToBlock() && (h.hook.Background || !h.mayBlock()):
		return neverBlocks
	case deadMatcher != nil && deadMatcher.Severity > diag.Info, len(faults.inScripts[h.hook.Entry()]) > 0:
		return doubtful
	case h.meansToBlock():
		return blocks
	}
	return runs
}

// mayBlock reports whether the host stops the action for some answer of the hook, or may for one that was not followed.
func (h scriptedHook) mayBlock() bool {
	return len(h.Gaps) > 0 || slices.ContainsFunc(h.Exits, func(exit script.Exit) bool {
		answer := h.answer(max(0, exit.Code))
		if slices.ContainsFunc(exit.May, isStderr) {
			answer.Stderr = "text"
		}
		return !exit.OnError && (exit.Code > 0 && h.event.Judge(answer).Effect.Stops() ||
			slices.ContainsFunc(exit.May, func(output *script.Output) bool { return h.replyStops(output, answer.ExitCode) }))
	})
}

// adviseForAll replaces advice that would mend a script for one of the hosts that share it, and break it for another.
func adviseForAll(f *diag.Finding, own fate, sharing []OnHost) {
	switch aboutReply := strings.HasPrefix(f.Code, "HP72") || f.Code == codeExitOne.ID; {
	case aboutReply && own == neverBlocks:
		f.Fix, f.Edits = host.BlockEverywhere, nil
	case isAdvisedByAll(sharing, *f):
	case aboutReply && !strings.Contains(f.Fix, host.BlockEverywhere):
		f.Fix, f.Edits = "for this host alone, "+f.Fix+howToTell(sharing), nil
	case f.Code == codeFieldAbsent.ID && strings.HasPrefix(f.Fix, "read ") && !strings.Contains(f.Fix, " too"):
		f.Fix, f.Edits = f.Fix+" too, and keep what the other hosts send", nil
	}
}

// isAdvisedByAll reports whether each host's findings have the same fix at the same place.
func isAdvisedByAll(sharing []OnHost, f diag.Finding) bool {
	same := func(other diag.Finding) bool {
		return other.File == f.File && other.Offset == f.Offset && other.Fix == f.Fix
	}
	return !slices.ContainsFunc(sharing, func(run OnHost) bool { return !slices.ContainsFunc(run.Findings, same) })
}

// howToTell says by which fields of the payload a script can tell hosts apart.
func howToTell(sharing []OnHost) (hint string) {
	for _, run := range sharing {
		if len(run.Host.Hallmarks) > 0 {
			hint += "; only " + run.Host.Name + " sends " + run.Host.Hallmarks[0]
		}
	}
	return hint
}

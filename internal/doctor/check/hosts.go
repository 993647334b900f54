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
	"github.com/hookproof/hookproof/internal/text/lists"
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
			if plugin.Kind != survey.SourcePlugin || plugin.Described == nil || plugin.Described.Manifest == nil {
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
	for _, run := range onHosts {
		faults := lists.Filter(run.Findings, func(f diag.Finding) bool { return !f.Verdict && f.Severity > diag.Info })
		eachScript(func(h scriptedHook) {
			path := h.mainScript()
			if path == "" {
				return
			}
			if fates[path] == nil {
				paths, fates[path] = append(paths, path), map[*host.Host]fate{}
			}
			fates[path][run.Host] = max(fates[path][run.Host], h.fate(faults))
		})(&Pass{Survey: run.Survey})
	}
	for _, path := range paths {
		if len(fates[path]) < 2 {
			continue
		}
		sharing := lists.Filter(onHosts, func(run OnHost) bool {
			_, shares := fates[path][run.Host]
			return shares
		})
		var parts []string
		for _, one := range []fate{blocks, runs, doubtful, neverBlocks, neverRuns} {
			var names []string
			for _, run := range sharing {
				if fates[path][run.Host] == one {
					names = append(names, run.Host.Name)
				}
			}
			if len(names) > 0 {
				parts = append(parts, fateWords[one]+" "+english.List(names))
			}
		}
		name := page.View{Project: onHosts[0].Project, Home: onHosts[0].Home}.Path(path)
		f := codeShared.Infof("%s", strings.Join(parts, "; "))
		f.Subject = "shared script " + name
		findings = append(findings, f)
		adviseForAll(sharing, path, fates[path])
	}
	return findings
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

// fate sums up a hook, given the warnings and errors of its host.
func (h scriptedHook) fate(faults []diag.Finding) fate {
	source, entry := h.hook.Source, h.hook.Entry()
	inEntry := byFile(slices.DeleteFunc(slices.Clone(faults), func(f diag.Finding) bool {
		return f.Severity < diag.Error && !f.Lowered && f.Code != codeMatcherDead.ID
	})).about(h.hook)
	faulty := inEntry != nil || slices.ContainsFunc(faults, func(f diag.Finding) bool {
		return f.Hook != nil && *f.Hook == entry
	})
	switch {
	case source.NotLoaded != "", source.Distrusted, h.hook.Lost != "",
		inEntry != nil && inEntry.Code != codeMatcherDead.ID:
		return neverRuns
	case h.meansToBlock() && (h.hook.Background || !h.mayBlock()):
		return neverBlocks
	case faulty:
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
		if slices.ContainsFunc(exit.May, func(output *script.Output) bool { return output.Stderr }) {
			answer.Stderr = "text"
		}
		return !exit.OnError && (exit.Code > 0 && h.event.Judge(answer).Effect.Stops() ||
			slices.ContainsFunc(exit.May, func(output *script.Output) bool { return h.replyStops(output, answer.ExitCode) }))
	})
}

// adviseForAll replaces advice that would mend a script for one of the hosts that share it, and break it for another.
func adviseForAll(sharing []OnHost, path string, fates map[*host.Host]fate) {
	for _, run := range sharing {
		for i := range run.Findings {
			f := &run.Findings[i]
			aboutReply := strings.HasPrefix(f.Code, "HP72") || f.Code == codeExitOne.ID
			switch {
			case !isScriptFault(*f) || f.File != path:
			case aboutReply && fates[run.Host] == neverBlocks:
				f.Fix, f.Edits = host.BlockEverywhere, nil
			case isAdvisedByAll(sharing, *f):
			case aboutReply && !strings.Contains(f.Fix, host.BlockEverywhere):
				f.Fix, f.Edits = "for this host alone, "+f.Fix+howToTell(sharing), nil
			case f.Code == codeFieldAbsent.ID && strings.HasPrefix(f.Fix, "read ") && !strings.Contains(f.Fix, " too"):
				f.Fix, f.Edits = f.Fix+" too, and keep what the other hosts send", nil
			}
		}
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

package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Verdicts, and the installer's refusals, which no single check owns.
var (
	codeRegistration = define(diag.Code{ID: "AB7322", Name: "hooks-registration",
		Summary: "The verdict on one source of hooks, or on one install.",
		Explanation: "- `registered` (info): none of its causes is an error. That is a statement about files; only " +
			"observed delivery shows that a hook fires.\n" +
			"- `stale` (error): it is registered, but cannot run as written. The findings below the verdict say " +
			"why.\n" +
			"- `missing` (error): it is declared or installed, but its hooks file or its `workspaceOpen` entry is " +
			"absent.\n\n" +
			"A plugin of a project install that Cursor cannot load shares the install's verdict. The verdict is " +
			"drawn after `--ignore`, so ignoring a cause clears it; what an install was told to ignore stays a " +
			"remark for that install. In a cached plugin or Claude Code's settings, which Cursor may have switched " +
			"off, nothing is more than a warning."})
	codeDelivery = define(diag.Code{ID: "AB7323", Name: "hooks-delivery",
		Summary: "A hook would fire twice, or that cannot be ruled out.",
		Explanation: "Cursor runs every matching hook of every source.\n\n" +
			"- `duplicate` (warning): one event would run the same script with the same arguments twice, or a user " +
			"hook points into a plugin that declares that event itself.\n" +
			"- `unparsable` (error): the user's hooks file cannot be read, so duplicates cannot be ruled out. Repair " +
			"that file."})

	_ = define(diag.Code{ID: "AB7003", Name: "unfit-source",
		Summary: "The installer refuses a source that it cannot install safely.",
		Explanation: "The source is no plugin or marketplace, has a broken manifest, holds a link that leads " +
			"outside it, or exceeds a limit. The message names the file. Nothing was changed; " +
			"`hookproof doctor --project SOURCE` lists the source's faults."})
	_ = define(diag.Code{ID: "AB7004", Name: "staging-drift",
		Summary: "The staged bytes differ from those that were read from the source.",
		Explanation: "A file changed while it was copied or committed. Nothing was changed. Stop whatever writes " +
			"to the source, and run the command again."})
	_ = define(diag.Code{ID: "AB7005", Name: "collision",
		Summary: "The installer would overwrite something that it does not own, or that was edited since.",
		Explanation: "The message names the files, and nothing was changed. Move your edits to the source, " +
			"choose another `--namespace`, or, for files that hookproof installed, pass `--force`, which keeps a " +
			"copy and says where. An install in a profile that was moved or copied is refused in the same way, " +
			"until `hookproof repair --rebind` confirms the new place."})
)

// arrange groups causes by subject, in the survey's order, and puts each subject's verdict first.
func arrange(s *survey.Survey, causes []diag.Finding) []diag.Finding {
	groups := map[diag.Group][]diag.Finding{}
	for _, cause := range causes {
		groups[cause.Group()] = append(groups[cause.Group()], cause)
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b diag.Finding) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
		})
	}
	findings := []diag.Finding{}
	add := func(group diag.Group, verdict ...diag.Finding) {
		findings = append(append(findings, verdict...), groups[group]...)
		delete(groups, group)
	}
	unloaded, absent := unloadedInstalls(s, causes), whyAbsent(s)
	addSources := func(from, to survey.Kind) {
		for _, source := range s.Sources {
			documents := []*survey.Source{source}
			if source.Plugin != nil {
				documents = source.Plugin.Sources
			}
			if source.Kind < from || source.Kind > to || source != documents[0] {
				continue
			}
			f := sourceVerdict(documents, groups[groupOf(source.Origin)], absent)
			install, blocked := unloaded[source.Install]
			if blocked && source.Kind == survey.InstalledPlugin && len(source.Hooks) > 0 && f.State == diag.Registered {
				f = inheritVerdict(f, install)
			}
			add(f.Group(), f)
		}
	}
	addSources(survey.Enterprise, survey.User)
	for _, install := range s.Installs {
		group, staged := groupOf(install.Origin), install.Found.Mode == record.MarketplaceMode
		switch {
		case isLeftover(install), staged && install.Found.State == record.Newer:
			add(group)
		case staged:
			add(group, stageVerdict(install, groups[group]))
		default:
			add(group, installVerdict(install, causes, unloaded))
		}
	}
	addSources(survey.InstalledPlugin, survey.ClaudePlugin)
	for _, cause := range causes {
		add(cause.Group())
	}
	return findings
}

func groupOf(about survey.Origin) diag.Group { return diag.Finding{SubjectID: about.ID}.Group() }

// verdict returns an AB7322, whose state is diag.Registered, diag.Stale or diag.Missing.
func verdict(about survey.Origin, state, message string) diag.Finding {
	severity := diag.Error
	if state == diag.Registered {
		severity = diag.Info
	} else if about.MayBeInactive {
		severity = diag.Warning
	}
	return asVerdict(about, codeRegistration.Finding(severity, "%s", message).WithState(state))
}

func asVerdict(about survey.Origin, f diag.Finding) diag.Finding {
	f.Verdict, f.SubjectID, f.Subject, f.File, f.Install = true, about.ID, about.Subject, about.File, about.Install
	return f
}

// isFailure reports whether a finding is a cause that makes a verdict stale.
func isFailure(f diag.Finding) bool { return f.Severity == diag.Error && !f.Verdict }

// hasCode reports whether a finding has one of the codes, and at least a severity.
func hasCode(findings []diag.Finding, least diag.Severity, codes ...diag.Code) bool {
	return slices.ContainsFunc(findings, func(f diag.Finding) bool {
		return f.Severity >= least && slices.ContainsFunc(codes, func(code diag.Code) bool { return code.ID == f.Code })
	})
}

// registeredButFailing returns the verdict on what will fail although none of its causes is an error.
func registeredButFailing(about survey.Origin, message string) diag.Finding {
	f := verdict(about, diag.Registered, message)
	f.Lowered = true
	return f
}

type pluginOfInstall struct{ install, plugin string }

// whyAbsent says, for each installed plugin, what became of hooks that its own file no longer has.
func whyAbsent(s *survey.Survey) map[pluginOfInstall]string {
	why := map[pluginOfInstall]string{}
	for _, install := range s.Installs {
		for _, hook := range install.Disabled {
			why[pluginOfInstall{install.Install, hook.Plugin}] = "its hooks are all disabled"
		}
	}
	for _, hook := range slices.Backward(s.Hooks()) {
		if hook.MovedFrom != "" {
			why[pluginOfInstall{hook.Install, hook.MovedFrom}] = "its hooks were moved to the " + hook.Source.Subject
		}
	}
	return why
}

// sourceVerdict sums up the documents of one subject; only a plugin has several.
func sourceVerdict(sources []*survey.Source, causes []diag.Finding, absent map[pluginOfInstall]string) diag.Finding {
	first := sources[0]
	about := first.Origin
	if hasCode(causes, diag.Warning, codeHooksFileMissing) {
		return verdict(about, diag.Missing, "its manifest names a hooks file that is not there")
	}
	var hooks []*survey.Hook
	for _, source := range sources {
		hooks = append(hooks, source.Hooks...)
	}
	if errs := lists.Filter(causes, isFailure); len(errs) > 0 {
		return verdict(about, diag.Stale, describeFaults(first.Host, hooks, errs))
	}
	lowered := lists.Filter(causes, func(f diag.Finding) bool { return f.Lowered })
	if len(lowered) > 0 {
		return registeredButFailing(about, "but "+describeFaults(first.Host, hooks, lowered))
	}
	if first.Plugin != nil && len(hooks) == 0 {
		if why, found := absent[pluginOfInstall{first.Install, first.Plugin.Name}]; found {
			return verdict(about, diag.Registered, why)
		}
	}
	if faults := len(lists.Filter(causes, isScriptFault)); faults > 0 {
		return registeredButFailing(about, "but the code of its hooks has "+english.Plural(faults, "likely fault"))
	}
	return soundVerdict(first, hooks, causes)
}

// soundVerdict counts the hooks that the host would load from a source without errors, and says what was seen of them.
func soundVerdict(source *survey.Source, hooks []*survey.Hook, causes []diag.Finding) diag.Finding {
	loaded := lists.Filter(hooks, func(hook *survey.Hook) bool { return hook.Skipped() == "" })
	count, remark, evidence := "no hooks", "", describeEvidence(causes)
	if skipped := len(hooks) - len(loaded); skipped > 0 {
		remark = fmt.Sprintf(" (%s skips %d more)", source.Host, skipped)
		if len(loaded) == 0 {
			remark = fmt.Sprintf(" (%s skips the %d in the file)", source.Host, skipped)
		}
	}
	if len(loaded) > 0 {
		count = english.Plural(len(loaded), "hook")
		if source.MayBeInactive {
			remark += ", if enabled in " + source.Host.Name
		}
		if source.Kind == survey.SourcePlugin {
			remark += ", once installed"
		}
		remark += evidence
	}
	f := verdict(source.Origin, diag.Registered, count+remark)
	if len(loaded) > 0 && evidence == "" && source.Kind != survey.SourcePlugin && isCursor(source.Host) {
		f.Digest.Brief, f.Digest.NotObserved = f.Message, true
		f.Message += "; delivery not observed"
	}
	if source.Plugin != nil {
		f.Digest.Plugin = tally(source.Plugin, len(loaded), remark)
	}
	return f
}

// tally returns the parts of a plugin's verdict, for a line that several plugins share.
func tally(plugin *survey.Plugin, hooks int, remark string) *diag.PluginTally {
	kind := "plugin"
	if plugin.Kind == survey.CachedPlugin {
		kind = "cached plugin"
	}
	return &diag.PluginTally{Kind: kind, Name: plugin.Name, Hooks: hooks, Remark: remark}
}

// describeFaults says what errors do to a subject's hooks.
func describeFaults(h *host.Host, hooks []*survey.Hook, faults []diag.Finding) string {
	if slices.ContainsFunc(faults, func(f diag.Finding) bool { return f.RejectsFile }) {
		return h.Name + " loads nothing from this file"
	}
	places, broken, total := byFile(faults), 0, 0
	for _, hook := range hooks {
		if places.about(hook) != nil {
			broken++
		} else if hook.Skipped() != "" {
			continue
		}
		total++
	}
	if broken == 0 && h.Document.Nested {
		return h.Name + " cannot use all of it as written"
	} else if broken == 0 {
		return "it cannot be loaded as written"
	}
	return fmt.Sprintf("%d of %d hooks cannot run", broken, total)
}

// inheritVerdict gives a sound plugin the verdict of its install, which Cursor cannot load.
func inheritVerdict(own, install diag.Finding) diag.Finding {
	message := "its hooks are not loaded; see " + install.Subject
	own.State, own.Severity, own.Lowered = install.State, install.Severity, install.Lowered
	if own.Lowered {
		message = "but " + message
	}
	own.Message, own.Digest = message, diag.Digest{}
	return own
}

// findingsByFile holds findings by file, in the order of their offsets.
type findingsByFile map[string][]diag.Finding

func byFile(findings []diag.Finding) findingsByFile {
	files := findingsByFile{}
	for _, f := range findings {
		files[f.File] = append(files[f.File], f)
	}
	for _, list := range files {
		slices.SortStableFunc(list, func(a, b diag.Finding) int { return a.Offset - b.Offset })
	}
	return files
}

// about returns the first finding that points into a hook's entry, or at the matcher of its group.
func (p findingsByFile) about(hook *survey.Hook) *diag.Finding {
	list := p[hook.Source.Doc.Path]
	for _, node := range []*jsondoc.Node{hook.Node, hook.MatcherNode} {
		if node == nil {
			continue
		}
		i, _ := slices.BinarySearchFunc(list, node.Start, func(f diag.Finding, offset int) int {
			return f.Offset - offset
		})
		if i < len(list) && list[i].Offset < node.End {
			return &list[i]
		}
	}
	return nil
}

// describeEvidence words the strongest evidence among the causes, to follow a count of hooks. It may be "".
func describeEvidence(causes []diag.Finding) string {
	has := func(state string) bool {
		return slices.ContainsFunc(causes, func(f diag.Finding) bool { return f.State == state })
	}
	switch {
	case has(diag.Delivered) && (has(diag.Silent) || has(diag.Unobserved)):
		return "; delivery observed in part"
	case has(diag.Silent):
		return "; silent when Cursor had the occasion"
	case has(diag.Delivered):
		return "; delivery observed"
	}
	return ""
}

package check

import (
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// unloadedInstalls returns, by root, the verdicts on the installs whose entries get none of their plugins to Cursor.
func unloadedInstalls(s *survey.Survey, causes []diag.Finding) map[string]diag.Finding {
	found := map[string]diag.Finding{}
	for _, install := range s.Installs {
		about, root, own := install.Origin, install.Install, causesOf(install, causes)
		rejectsHooksFile := func(f diag.Finding) bool {
			return f.RejectsFile && f.Severity == diag.Error && install.Hooks != nil && f.SubjectID == install.Hooks.ID
		}
		switch {
		case hasCode(own, diag.Error, codeEntryMissing):
			found[root] = verdict(about, diag.Missing, "Cursor is not told of its plugins")
		case install.Found.HasEntries() && slices.ContainsFunc(causes, rejectsHooksFile):
			found[root] = verdict(about, diag.Stale,
				"its entry is in a file that Cursor rejects; see "+install.Hooks.Subject)
		case hasCode(own, diag.Error, codeRootGone, codeLoaderRefuses, codeLoaderUnfit):
			found[root] = verdict(about, diag.Stale, "its plugins cannot be loaded")
		case install.Entry != nil && byFile(lists.Filter(causes, isFailure)).about(install.Entry) != nil:
			found[root] = verdict(about, diag.Stale, "its workspaceOpen entry cannot run; see "+install.Hooks.Subject)
		case hasCode(own, diag.Warning, codeLoaderAbsent):
			found[root] = registeredButFailing(about, "but there is no loader to run")
		}
	}
	return found
}

func causesOf(install *survey.Install, causes []diag.Finding) []diag.Finding {
	return lists.Filter(causes, func(f diag.Finding) bool { return f.Install == install.Install })
}

// installVerdict sums up an install from its own causes, its plugins' and those of its hooks file.
func installVerdict(install *survey.Install, causes []diag.Finding, unloaded map[string]diag.Finding) diag.Finding {
	own := causesOf(install, causes)
	errs := lists.Filter(own, isFailure)
	switch f, blocked := unloaded[install.Install]; {
	case hasCode(errs, diag.Error, codePluginDeleted, codeEntriesGone):
		return verdict(install.Origin, diag.Missing, "a part of it is gone")
	case blocked:
		return f
	case hasCode(errs, diag.Error, codeReceipt):
		return verdict(install.Origin, diag.Stale, "a merge of it is unfinished")
	case len(errs) > 0:
		return verdict(install.Origin, diag.Stale, "a part of it does not work; see "+errs[0].Subject)
	}
	message := english.Plural(len(install.Found.Plugins()), "plugin") + " in plugins/local"
	switch {
	case install.Found.Mode == record.ProjectMode:
		message = english.Plural(install.Loaded, "plugin") + " through workspaceOpen"
	case install.Found.Receipt == nil:
		message = "its plugins are not known"
	}
	if i := slices.IndexFunc(own, func(f diag.Finding) bool { return f.Lowered }); i >= 0 {
		return registeredButFailing(install.Origin, message+", but a part does not work; see "+own[i].Subject)
	}
	return verdict(install.Origin, diag.Registered, message)
}

// stageVerdict sums up a staged marketplace from the causes under its own subject.
func stageVerdict(install *survey.Install, causes []diag.Finding) diag.Finding {
	found := install.Found
	var f diag.Finding
	switch {
	case slices.ContainsFunc(causes, func(f diag.Finding) bool { return isFailure(f) && f.Code != codeEntriesGone.ID }):
		f = codeStage.Errorf("it is not what was staged").WithState(diag.Corrupt)
	case found.Receipt == nil:
		f = codeStage.Errorf("without its receipt, it cannot be verified").WithState(diag.Corrupt)
	case install.Stage.Cached == 0:
		f = codeStage.Warnf("Cursor's cache does not hold commit %.12s", found.Receipt.Commit).
			WithState(diag.Unregistered).
			WithFix("%s, and pick %s", registerStep, found.Base)
	default:
		held := english.Plural(install.Stage.Cached, "plugin")
		if total := len(found.Plugins()); install.Stage.Cached < total {
			held = fmt.Sprintf("%d of %d plugins", install.Stage.Cached, total)
		}
		f = codeStage.Infof("Cursor's cache holds %s as staged in commit %.12s", held, found.Receipt.Commit).
			WithState(diag.Registered)
	}
	return asVerdict(install.Origin, f)
}

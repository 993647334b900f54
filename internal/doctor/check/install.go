package check

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

var (
	codeReceipt = define(diag.Code{ID: "HP401", Name: "receipt-unusable",
		Summary: "An install's receipt or ownership marker is lost, unreadable, or of a newer format.",
		Explanation: "The plugins still load, but hookproof cannot tell its own files from yours, so it neither " +
			"verifies nor updates them. Restore the file from git, or pass `--force` to `install`, `repair` or " +
			"`uninstall`, which keeps a copy. For a newer format, upgrade hookproof. A merge conflict in the receipt " +
			"is an error: the installed files are then a mix of two installs."})
	codeDrift = define(diag.Code{ID: "HP402", Name: "files-differ",
		Summary: "Installed files are missing or differ from the receipt.",
		Explanation: "Make changes in the source and install again: an update refuses to drop edits (AB7005). " +
			"`hookproof repair` restores missing files, and with `--force` edited ones, of which it keeps a copy. " +
			"Line ends that git converted, and files that hooks added, are no difference (but see HP406)."})
	codeEntriesGone = define(diag.Code{ID: "HP403", Name: "moved-hooks-missing",
		Summary: "Hooks that the installer moved out of a plugin are gone from the hooks file, or were changed.",
		Explanation: "With `--hooks user` or `--hooks project` the plugin's own hooks are disabled, so those entries " +
			"are the only ones. `hookproof repair` writes them again."})
	codeOrphan = define(diag.Code{ID: "HP404", Name: "moved-hook-orphaned",
		Summary: "A hook is tagged as hookproof's, but its install is gone.",
		Explanation: "The entry has a `_hookproof` key whose owner has no receipt here, as when a hooks file is " +
			"shared between machines. Install the plugin here too, or remove the entry."})
	codeTransaction = define(diag.Code{ID: "HP405", Name: "transaction-unfinished",
		Summary: "An install, update or uninstall is running, was interrupted, or left a folder behind.",
		Explanation: "The doctor only reports it. The next command that writes, such as `hookproof repair`, undoes " +
			"whatever had not passed its gate, removes stages, and restores or keeps a backup that no journal " +
			"explains."})
	codeAdded = define(diag.Code{ID: "HP406", Name: "file-added",
		Summary: "A file that Cursor would load was added to an installed plugin.",
		Explanation: "Hooks, MCP servers, rules, skills, agents and commands that the source does not have would run " +
			"or steer the agent unreviewed. Add the file to the source and install again. `hookproof repair --force` " +
			"moves it to the kept copies. Other added files, such as a hook's state, are welcome."})
)

func checkInstall(p *Pass, install *survey.Install) {
	checkReceipt(p, install)
	checkDrift(p, install)
	added := lists.Filter(install.Added, func(name string) bool { return !install.Drift.IsStale(name) })
	reportFiles(p, install, install.Found.Base, added,
		codeAdded.Warnf("Cursor would load this file, which was added after the install").
			WithFix("add it to the source, or run %s, which moves it to the kept copies",
				repairCommand(install, "--force")))
	if gone := install.MissingEntries; len(gone) > 0 {
		f := codeEntriesGone.Errorf("the file lacks %s that the installer moved here, the first for %s",
			english.Plural(len(gone), "hook"), gone[0].Event).WithFix("run %s", repairCommand(install))
		p.Report(install.Origin, inFile(install.Found.Abs(install.Found.HooksFile), f))
	}
}

func checkOrphan(p *Pass, hook *survey.Hook) {
	if hook.Owner != "" && hook.Install == "" && !hook.Source.Kind.IsPlugin() {
		p.ReportHook(hook, hook.Node.Get(record.Tag).Key,
			codeOrphan.Warnf("this hook was moved here from plugin %s, which hookproof has no record of",
				hook.MovedFrom).
				WithFix("install that plugin again, or remove the entry"))
	}
}

func checkTransactions(p *Pass) {
	for _, t := range p.Transactions {
		about := survey.Origin{Subject: "unfinished work", File: t.Journal}
		repair := p.Commands.WholeProfile().Command("repair")
		if t.Root == p.Project {
			repair = p.Commands.InProject().Command("repair")
		}
		switch {
		case t.Running:
			p.Report(about, codeTransaction.Infof("another hookproof is changing %s right now", t.Root))
		case t.Interrupted:
			p.Report(about, codeTransaction.Warnf("a change to %s was interrupted before it was verified", t.Root).
				WithFix("run it again, or %s: either first undoes what was left", repair))
		default:
			for _, left := range t.Leftovers {
				f := codeTransaction.Infof("an earlier run left this folder; the next install tidies it away")
				if left.Restores != "" {
					f = codeTransaction.Warnf("an interrupted run left the only copy of %s here", left.Restores).
						WithFix("run %s, which puts it back",
							p.Commands.InProject().With("--namespace", filepath.Base(left.Restores)).Command("repair"))
				}
				p.Report(about, inFile(left.Path, f))
			}
		}
	}
}

// repairCommand returns the command that repairs an install and no other, when run where the doctor was.
func repairCommand(install *survey.Install, flags ...string) string {
	// Without a receipt, or for a damaged file, a repair reads the source.
	needsSource := install.Found.Receipt == nil || len(install.Drift.Damaged())+len(install.Deleted) > 0 ||
		install.RuleMissing || install.RuleEdited
	verb := "repair"
	if needsSource && !install.SourceKnown {
		verb = "repair SOURCE"
	}
	if install.Binding != nil {
		flags = append(flags, "--rebind") // without it, repair refuses to act
	}
	return install.Flags.With(flags...).Command(verb)
}

func checkReceipt(p *Pass, install *survey.Install) {
	found := install.Found
	var f diag.Finding
	switch found.State {
	case record.Lost, record.Foreign:
		if len(install.Problems) > 0 && found.State == record.Foreign {
			return
		}
		f = codeReceipt.Warnf("the receipt is lost, so the installed files cannot be verified or updated").
			WithFix("restore it, or run %s, which keeps a copy and rebuilds the install",
				repairCommand(install, "--force"))
		if fault, ok := errors.AsType[*jsondoc.Error](found.Err); ok && fault.Line > 0 {
			f.Message = "the receipt cannot be used (" + fault.Cause +
				"), so the installed files cannot be verified or updated"
			f = atFault(fault, f).WithFix("%s", f.Fix)
			if fault.Fault == jsondoc.MergeConflict {
				f.Severity = diag.Error // the same merge has mixed the files that the receipt lists
				f.Fix = "take one side's whole " + found.BasePath + ", or run " +
					install.Flags.With("--force").Command("install SOURCE")
			}
		}
	case record.Newer:
		f = codeReceipt.Warnf("the receipt has a newer format, so the installed files cannot be verified").
			WithFix("upgrade hookproof")
	case record.Unmarked:
		f = codeReceipt.Warnf("the ownership marker is missing or changed, so hookproof will not touch this install").
			WithFix("restore it, or run %s", repairCommand(install, "--force"))
		f.File = filepath.Join(found.Base, found.Namespace().Marker())
	default:
		return
	}
	p.Report(install.Origin, inFile(cmp.Or(f.File, found.ReceiptPath), f))
}

func checkDrift(p *Pass, install *survey.Install) {
	found, repair := install.Found, repairCommand(install)
	if install.DriftErr != nil {
		p.Report(install.Origin, codeDrift.Warnf("the files cannot be compared with the receipt: %v", install.DriftErr).
			WithFix("make them readable"))
	}
	if len(install.Stage.Problems) > 0 {
		return // git has said the same
	}
	severity := diag.Warning
	if found.Mode == record.MarketplaceMode {
		severity = diag.Error
	}
	missing := lists.Filter(install.Drift.Missing, func(name string) bool {
		return !slices.Contains(install.Deleted, found.PluginOf(name))
	})
	gone := codeDrift.Finding(severity, "this installed file is missing").WithFix("run %s", repair)
	edited := codeDrift.Finding(severity, "this installed file was edited: it differs from the receipt").
		WithFix("make the change in the source and install again, or run %s, which keeps a copy",
			repairCommand(install, "--force"))
	reportFiles(p, install, found.Base, missing, gone)
	reportFiles(p, install, found.Base, install.Drift.Edited, edited)
	reportFiles(p, install, found.Base, install.Drift.Stale,
		codeDrift.Finding(severity, "this file is left from an earlier install: the receipt has changed since").
			WithFix("run %s", repair))
	if install.RuleMissing {
		reportFiles(p, install, found.Target, []string{found.Namespace().Rule()}, gone)
	} else if install.RuleEdited {
		reportFiles(p, install, found.Target, []string{found.Namespace().Rule()}, edited)
	}
	reportFiles(p, install, found.Base, install.Drift.NoRunBit,
		codeDrift.Warnf("this installed file has lost its run bit").WithFix("run %s", repair))
}

// reportFiles reports a finding at each of a few files, or once for many, at the first.
func reportFiles(p *Pass, install *survey.Install, base string, names []string, f diag.Finding) {
	const few = 3
	if len(names) > few {
		f.Message += fmt.Sprintf(" (and %d more: %s, …)", len(names)-1, strings.Join(names[1:few], ", "))
		names = names[:1]
	}
	for _, name := range names {
		p.Report(install.Origin, inFile(filepath.Join(base, filepath.FromSlash(name)), f))
	}
}

var codeDisabled = define(diag.Code{ID: "HP440", Name: "hook-disabled",
	Summary: "Hooks of an installed plugin were switched off.",
	Explanation: "`hookproof disable` recorded that in the receipt, so they stay off through updates and repairs. " +
		"`hookproof enable` switches them on again."})

func checkDisabled(p *Pass, install *survey.Install) {
	for _, hooks := range install.Recorded().Disabled {
		f := codeDisabled.Infof("%s is switched off", hooks.Describe())
		if gone := hooks.Hook != "" && hooks.Number == 0; !gone {
			f.Fix = install.Flags.Command("enable", hooks.String()) + " switches it on"
		}
		p.Report(install.Origin, inFile(install.Found.ReceiptPath, f))
	}
}

// disabledSteps lists the hooks of an event that do not run because they were switched off.
func disabledSteps(s *survey.Survey, event string) []diag.Step {
	var steps []diag.Step
	for _, install := range s.Installs {
		for _, hook := range install.Disabled {
			if hook.Event == event {
				steps = append(steps, diag.Step{
					Outcome: diag.Skipped, Subject: "plugin " + hook.Plugin, File: install.Found.ReceiptPath,
					Command: hook.Command, InPlugin: true,
					Reason: "it is disabled; " + install.Flags.Command("enable", hook.String()) + " switches it on",
				})
			}
		}
	}
	return steps
}

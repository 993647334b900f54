package check

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/english"
)

var (
	codeMarketplaceInvalid = define(diag.Code{ID: "HP310", Name: "marketplace-invalid",
		Summary: "A marketplace breaks its schema or a limit.",
		Explanation: "It needs `name` and `plugins`, each with `name` and `source`. Unknown keys are fine. " +
			"Cursor limits the file to 10 MB, and hookproof reads at most 5,000 entries."})
	codeSourceUnsafe = define(diag.Code{ID: "HP311", Name: "source-unsafe",
		Summary: "A marketplace entry's source leads out of the repository.",
		Explanation: "An absolute path, `..` or a link would make the marketplace load whatever lies there on each " +
			"user's machine. Keep the plugin inside, or name its git repository."})
	codeEntryDuplicate = define(diag.Code{ID: "HP312", Name: "entry-duplicate",
		Summary: "Two marketplace entries share a name or a folder.",
		Explanation: "Names that differ only in letter case count as one, because they are one folder on macOS and " +
			"Windows."})
	codeSourceMissing = define(diag.Code{ID: "HP313", Name: "source-missing",
		Summary: "A marketplace entry's source holds no plugin.",
		Explanation: "The source is relative to the repository's root, below `metadata.pluginRoot` if that is set. " +
			"The folder is absent, or has neither a manifest nor a component."})
	codeIdentity = define(diag.Code{ID: "HP314", Name: "identity-mismatch",
		Summary: "A marketplace entry and its plugin's manifest disagree on the name.",
		Explanation: "Users would pick one plugin and get another, so hookproof's installer and loader refuse it. " +
			"Give both the same name. In a marketplace of Claude Code's they may differ, and the entry's counts."})
)

func checkMarketplace(p *Pass) {
	m := p.Marketplace
	if m == nil {
		return
	}
	if m.Doc != nil {
		checkStrictJSON(p, m.Origin, m.Doc)
	}
	for _, problem := range m.Problems {
		code, known := map[inventory.Kind]diag.Code{
			inventory.Invalid: codeMarketplaceInvalid, inventory.Unsafe: codeSourceUnsafe,
			inventory.Linked:    codeSourceUnsafe,
			inventory.Duplicate: codeEntryDuplicate, inventory.Missing: codeSourceMissing,
			inventory.Mismatch: codeIdentity,
		}[problem.Kind]
		// A plugin at the root reports the fault of its own manifest.
		hasFault := func(plugin *survey.Plugin) bool {
			return plugin.Fault != nil && plugin.Fault.Path == problem.Detail.Path
		}
		if known {
			p.Report(m.Origin, problemFinding(code, problem))
		} else if !slices.ContainsFunc(p.Plugins, hasFault) {
			fault := *problem.Detail // its place names the plugin, and its cause has to follow "the file"
			fault.Cause = cmp.Or(problem.BareCause, fault.Cause)
			p.Report(m.Origin, unreadable(&fault))
		}
	}
	if m.Remote > 0 {
		p.Report(m.Origin,
			codeNotRead.Infof("not checked: %s in other repositories", english.Plural(m.Remote, "plugin")))
	}
}

func problemFinding(code diag.Code, problem *inventory.Problem) diag.Finding {
	return atFault(problem.Detail, code.Errorf("%s", problem.Detail.Cause))
}

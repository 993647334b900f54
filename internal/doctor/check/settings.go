package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	codeSwitchedOff = define(diag.Code{ID: "HP170", Name: "hooks-switched-off", Summary: "A setting turns hooks off.",
		Explanation: "Claude Code has `disableAllHooks` and `allowManagedHooksOnly`, and Codex `features.hooks` and " +
			"`allow_managed_hooks_only`. The strongest file that has the setting counts. A single hook that was " +
			"switched off in Codex's `/hooks` is a remark."})
	codeUntrusted = define(diag.Code{ID: "HP171", Name: "hook-not-trusted",
		Summary: "Codex skips a hook, because it or its project is not trusted.",
		Explanation: "Codex keeps trust in the user's `config.toml`, by a hook's file and position. So an edit ends " +
			"it, and so may an entry that is put before the hook. `codex exec` says nothing of a hook that it skips.\n\n" +
			"Trust is not checked under `--scope project`, in a linked work tree, or for plugins. A change is noticed " +
			"in entries of the usual fields, on the events of a session's start, a prompt, a tool and a stop."})
)

func checkSettings(p *Pass, source *survey.Source) {
	switch off := source.Off; {
	case off != nil:
		f := codeSwitchedOff.Warnf("%s is %s, so %s runs none of these hooks", off.Name, off.Node, p.Host).
			WithFix("remove the setting to have them run")
		f.Lowered, f.RejectsFile = true, true
		p.Report(source.Origin, at(off.Doc, off.Node, f))
	case source.Distrusted && len(source.Hooks) > 0:
		f := codeUntrusted.Warnf("%s does not trust this project, so it skips the project's hooks", p.Host).
			WithFix("%s", p.Host.Settings.HowToTrust)
		f.Lowered, f.RejectsFile = true, true
		p.Report(source.Origin, f)
	default:
		for _, hook := range source.Hooks {
			checkTrust(p, hook)
		}
	}
}

func checkTrust(p *Pass, hook *survey.Hook) {
	f := codeUntrusted.Warnf("this hook is not trusted yet, so %s skips it", p.Host)
	switch hook.Trust {
	case host.Trusted:
		return
	case host.Disabled:
		p.ReportHook(hook, nil, codeSwitchedOff.Infof("this hook is switched off in %s", p.Host))
		return
	case host.TrustStale:
		f = codeUntrusted.Warnf("this hook was changed or moved since it was trusted, so %s skips it", p.Host)
	}
	f.Lowered = true
	p.ReportHook(hook, nil, f.WithFix("%s", p.Host.Settings.HowToTrust))
}

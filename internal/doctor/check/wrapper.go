package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/wrapper"
)

var (
	codeWrapperTier = define(diag.Code{ID: "HP601", Name: "wrapper-tier",
		Summary: "Where a script of `hookproof wrapper` would get its runtime.",
		Explanation: "Tier 1 is the shared install in `~/.cursor/.NS-global`, at exactly the pinned version. Tier 2 " +
			"is the same after one `bun install`. Tier 3 is `npx`, which adds its own start-up to every event."})
	codeWrapperNetwork = define(diag.Code{ID: "HP602", Name: "wrapper-needs-network",
		Summary: "The first event of a wrapper will download its runtime.",
		Explanation: "Offline, or with a short `timeout`, that event fails: the action goes unchecked, or is blocked " +
			"under `failClosed`. `hookproof doctor --run` calls the wrapper, and so fetches the runtime now."})
	codeWrapperNoRuntime = define(diag.Code{ID: "HP603", Name: "wrapper-no-runtime",
		Summary: "A wrapper has no way to get its runtime.",
		Explanation: "The shared install lacks the pinned version, bun is absent or has just failed, and `npx` is " +
			"not on PATH. Cursor's PATH may differ from this one."})
)

// checkWrappers reports each script once, at the first hook that calls it.
func checkWrappers(p *Pass) {
	type scriptOfSource struct {
		source int
		script string
	}
	seen := map[scriptOfSource]bool{}
	for _, hook := range p.Hooks() {
		s := hook.Wrapper
		if s == nil || seen[scriptOfSource{hook.Source.ID, s.Script}] {
			continue
		}
		seen[scriptOfSource{hook.Source.ID, s.Script}] = true
		name := "the wrapper for " + s.Pin.String()
		if s.Edited {
			name += ", if its edits left the search alone,"
		}
		why := ""
		if s.Log != "" {
			why = "; the last bun install did not succeed, see " + s.Log
		} else if s.Found != "" && s.Found != s.Pin.Version {
			why = "; the shared install has version " + s.Found
		}
		var f diag.Finding
		switch s.Tier {
		case wrapper.Unseen:
			f = codeWrapperTier.Infof("%s finds its runtime on each machine; this one was not looked at", name)
		case wrapper.Shared:
			f = codeWrapperTier.Infof("%s would use tier 1, the shared install", name)
		case wrapper.Install:
			f = codeWrapperTier.Infof("%s would use tier 2, one bun install%s", name, why)
		case wrapper.Npx:
			f = codeWrapperTier.Infof("%s would use tier 3, npx%s", name, why)
		default:
			f = codeWrapperNoRuntime.Warnf("%s finds no runtime: no usable shared install, no bun install to try, "+
				"and no npx on PATH%s", name, why).WithFix("install bun or Node.js")
		}
		p.ReportHook(hook, nil, f)
		if s.Network {
			p.ReportHook(hook, nil,
				codeWrapperNetwork.Warnf("the first event will need the network, to download %s", s.Pin).
					WithFix("run %s while online", p.doctorCommand("--run")))
		}
	}
}

package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
)

var (
	codeScriptSyntax = define(diag.Code{ID: "HP740", Name: "script-syntax",
		Summary: "A hook's script has a syntax error.",
		Explanation: "The hook fails each time. A shell exits with 2 for it, which blocks the action; after the " +
			"other interpreters' 1, the action goes on unchecked."})
	codeImportMissing = define(diag.Code{ID: "HP741", Name: "import-missing",
		Summary: "A hook's script imports, sources or starts a local file that does not exist.",
		Explanation: "This happens when a script is copied without the files beside it. An import that is tried, tested " +
			"for, or made by a build is left alone."})
	codeBashism = define(diag.Code{ID: "HP742", Name: "bashism-under-sh",
		Summary: "A script that `sh` runs uses a construct that only bash has.",
		Explanation: "On macOS `sh` is bash, so the script works for its author. On Debian and Ubuntu it is dash, " +
			"which stops there or takes the test as false. Start the script with `#!/usr/bin/env bash`."})
	codeChokesOnMark = define(diag.Code{ID: "HP743", Name: "payload-byte-order-mark",
		Summary: "A script parses the payload without removing the byte-order mark that it has on Windows.",
		Explanation: "PowerShell puts one or two marks before the payload, and `JSON.parse` and `json.loads` refuse " +
			"them. This is checked on Windows, and with `--os windows`."})
	codeRequireInModule = define(diag.Code{ID: "HP744", Name: "require-in-es-module",
		Summary: "A script calls `require`, but Node takes it for an ES module, which has none.",
		Explanation: "A `.js` file is an ES module if the nearest `package.json` has `\"type\": \"module\"`, so a hook " +
			"that works in one project can fail in the next. The ending `.cjs` works in both."})
	codeNeverCalled = define(diag.Code{ID: "HP745", Name: "function-never-called",
		Summary: "A hook's script only defines or exports functions.",
		Explanation: "A hook is started as a program, and nothing calls what it exports. The script must read the " +
			"payload from stdin, call the function, and print the reply."})
	codePerlPattern = define(diag.Code{ID: "HP746", Name: "grep-p-on-macos",
		Summary: "A script searches the payload with `grep -P`, which macOS lacks.",
		Explanation: "There `grep` fails, and a condition takes that for no match. This is a warning on macOS and " +
			"with `--os darwin`, and elsewhere a remark."})
)

func checkStart(h scriptedHook) {
	p, system := h.pass, h.pass.TargetOS()
	for _, fault := range h.Faults {
		report := func(f diag.Finding) { h.report(fault.Place, f) }
		switch fault.Kind {
		case script.SyntaxError:
			fix := "correct the syntax here, or in what leads up to it"
			if strings.Contains(fault.Detail, "closing quote") {
				fix = "close the quote; the one that is unmatched may stand on an earlier line"
			}
			report(codeScriptSyntax.Warnf("the script cannot be parsed, so the hook fails: %s", fault.Detail).
				WithFix("%s", fix))
		case script.FileMissing:
			report(codeImportMissing.Warnf("%s does not exist, so the hook fails here",
				p.shortPath(h.hook, fault.Detail)).WithFix("restore that file, or correct the path"))
		case script.StartedMissing:
			report(codeImportMissing.Warnf("%s does not exist, so it cannot be started here",
				p.shortPath(h.hook, fault.Detail)).WithFix("restore that file, or correct the path"))
		case script.NeverCalled:
			report(codeNeverCalled.Warnf(
				"the script defines this function and nothing calls it, so the hook does nothing").
				WithFix("call it, and print its reply; it gets the payload with %s", keepsStdin.at(fault.Place)))
		case script.RequireInModule:
			cause := "its ending"
			if fault.Detail != fault.File.Path {
				cause = `"type": "module" in ` + p.shortPath(h.hook, fault.Detail)
			}
			report(codeRequireInModule.Warnf(
				"%s makes this file an ES module, which has no require, so the hook fails here", cause).
				WithFix("give the file the ending .cjs, or use import"))
		case script.Bashism:
			if system != command.Windows {
				report(codeBashism.Finding(warnIf(system != command.Darwin),
					"sh runs this script, and where that is dash, as on Debian and Ubuntu, it fails at %s",
					fault.Detail).
					WithFix("run it with bash: start it with #!/usr/bin/env bash, and name no sh in the command"))
			}
		case script.StrictParse:
			if h.getsMark() {
				report(codeChokesOnMark.Warnf("on Windows the payload starts with a byte-order mark, which %s "+
					"refuses, so the hook never sees the event", fault.Detail).
					WithFix("skip what comes before the first {"))
			}
		}
	}
	searches := h.faults(script.PerlPattern)
	if len(searches) > 0 && !slices.ContainsFunc(h.Literals, guess.TellsSystems.Holds) {
		h.report(searches[0].Place, codePerlPattern.Finding(warnIf(system == command.Darwin),
			"the grep of macOS has no -P, so there this never matches").
			WithFix("use grep -E, with [[:space:]] for \\s and [0-9] for \\d"))
	}
}

// getsMark reports whether the payload has a byte-order mark that neither a launcher nor the script drops.
func (h scriptedHook) getsMark() bool {
	return h.pass.TargetOS() == command.Windows && h.pass.Host.Shell.JoinsPayload &&
		len(h.hook.Probed.Launchers) == 0 && !slices.ContainsFunc(h.Literals, guess.DropsMark.Holds)
}

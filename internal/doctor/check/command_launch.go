package check

import (
	"path"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/quote"
)

var (
	codeNoRunBit = define(diag.Code{ID: "HP210", Name: "script-not-executable",
		Summary: "A script is run directly, but has no run bit.",
		Explanation: "The shell refuses it with exit code 126. `--fix` sets the bit. Git keeps it only if it is " +
			"committed: `git update-index --chmod=+x SCRIPT` works on Windows too. A script that is given to an " +
			"interpreter, as in `bash SCRIPT`, needs no bit."})
	codeCRLF = define(diag.Code{ID: "HP211", Name: "script-crlf", Summary: "A script has Windows line ends.",
		Explanation: "The carriage return becomes part of the interpreter's name in the `#!` line, and of every line " +
			"of a shell script. Save the script with LF, and keep git from converting it with `*.sh text eol=lf` in " +
			"`.gitattributes`."})
	codeInterpreter = define(diag.Code{ID: "HP212", Name: "interpreter-missing",
		Summary: "The `#!` line of a script is absent, or names what cannot be started.",
		Explanation: "A path in a `#!` line must exist on every machine, so `#!/usr/bin/env NAME` is the portable " +
			"form. A script without the line is read by the shell, which suits only shell scripts, and `.cmd` files " +
			"that are written for both sh and cmd."})
)

// checkLaunch judges whether a script that exists can be started. One that the
// command narrowly misses is judged too, so that one round of fixes is enough.
func checkLaunch(p *Pass, s step) {
	file := s.Facts.Script
	if len(s.Meant) == 1 {
		file, s.Direct = s.Meant[0].File, s.Interpreter == ""
	}
	if file.Presence != command.Present || p.TargetOS() == command.Windows {
		return
	}
	name := p.shortPath(s.hook, file.Path)
	if s.Direct && file.NoRunBit && !s.Prepared {
		f := p.noRunBit(s, file, name)
		if s.hook.Source.Downloaded {
			f.Fix = "the script needs its run bit in the plugin's repository"
		}
		p.reportCommand(s.hook, f)
	}
	if s.Direct {
		checkFirstLine(p, s, file, name)
	} else if file.CRLF && s.Interpreter == "sh" {
		p.reportCommand(s.hook, crlfInShellScript(name))
	}
}

func (p *Pass) noRunBit(s step, file command.File, name string) diag.Finding {
	return codeNoRunBit.Finding(s.severity(), "%s is run directly, but is not executable", name).
		WithFix("run chmod +x %s", quote.Sh(p.typedPath(file.Path))).
		WithEdits(diag.Edit{File: file.Path, SetRunBit: true})
}

const saveWithLF = "save it with LF line ends, and add *.sh text eol=lf to .gitattributes"

func crlfInShellScript(name string) diag.Finding {
	return codeCRLF.Warnf("%s has Windows line ends, which the shell takes for part of each line", name).
		WithFix(saveWithLF)
}

func checkFirstLine(p *Pass, s step, file command.File, name string) {
	usual, shebang, interpreter := command.Interpreter(file.Path), file.Shebang, file.Interpreter
	viaEnv := len(shebang) > 1 && path.Base(shebang[0]) == "env"
	report := func(f diag.Finding) { p.reportCommand(s.hook, f) }
	switch {
	case file.Binary:
	case file.BOM:
		report(codeInterpreter.Warnf("a byte-order mark hides the #! line of %s", name).
			WithFix("save it as UTF-8 without the mark"))
	case file.BatchOnly:
		report(codeInterpreter.Warnf("%s is a batch file, which only Windows can run", name).
			WithFix("use a script that sh can run too"))
	case len(shebang) == 0 && (usual == "pwsh" || usual != "" && !strings.HasSuffix(usual, "sh")):
		report(codeInterpreter.Warnf("%s has no #! line, so the shell reads it as a shell script", name).
			WithFix("start it with #!/usr/bin/env %s, or put %s before it in the command", usual, usual))
	case len(shebang) == 0:
		if file.CRLF && usual != "" {
			report(crlfInShellScript(name))
		}
	case file.CRLF && (!viaEnv || shebang[1] != "-S"):
		report(codeCRLF.Finding(s.severity(),
			"the #! line of %s ends in a carriage return, so its interpreter cannot be started", name).
			WithFix(saveWithLF))
	case viaEnv && len(shebang) > 2 && shebang[1][0] != '-' && p.TargetOS() == command.Linux:
		rest := strings.Join(shebang[1:], " ")
		report(codeInterpreter.Finding(s.severity(), "Linux takes %q in the #! line of %s for one program's name",
			rest, name).WithFix("write #!/usr/bin/env -S %s", rest))
	case interpreter.Presence == command.Missing && strings.Contains(interpreter.Name, "/"):
		report(codeInterpreter.Finding(s.severity(), "%s asks for %s, which does not exist", name, interpreter.Name).
			WithFix("install it, or name one that exists in the #! line, as in #!/usr/bin/env NAME"))
	case s.ProgramUnsure:
	case interpreter.Presence == command.Missing:
		report(codeInterpreter.Warnf("%s asks for %s, which is not on PATH", name, interpreter.Name).
			WithFix("%s", installAdvice(interpreter.Name)))
	case interpreter.Foreign:
		report(codeInterpreter.Warnf("%s asks for %s, which %s does not have",
			name, interpreter.Name, osName(p.TargetOS())).
			WithFix("start it with #!/usr/bin/env %s", path.Base(interpreter.Name)))
	}
}

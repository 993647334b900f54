// Package command works out what a hook's command would execute, without
// executing it.
//
// Resolve is pure: it reads the text as the target's shell would (sh, or
// PowerShell on Windows) and lists the programs and scripts in it. What cannot
// be known without running something is said to be dynamic, never guessed.
// Probe then looks those up on disk and on PATH, so that checks need no I/O.
package command

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// The systems that Env.OS may name, spelt as in runtime.GOOS.
const (
	Linux   = "linux"
	Darwin  = "darwin"
	Windows = "windows"
)

// Env is where a command runs. Paths are absolute paths of this machine, also
// when OS names another system. What depends on an empty one is dynamic.
type Env struct {
	Host        *host.Host // whose variables are set; nil is Cursor
	OS          string
	Dir         string // the working directory
	Home        string
	ProjectRoot string
	PluginRoot  string // set for a plugin's hooks, and only for those
}

// Agent returns the host that runs the command.
func (e Env) Agent() *host.Host { return cmp.Or(e.Host, cursor.Host) }

// Span is a range of bytes in a command's text.
type Span struct{ Start, End int }

// Resolution is what a command would do.
type Resolution struct {
	Text    string
	Env     Env
	Runs    []Run // in the order in which the shell meets them; builtins are left out
	Remarks []Remark
	// Outputs are the files that redirections write to, unless the command may have made their folder.
	Outputs []Output
	// Launchers are the calls of hookproof's launcher. Runs has what they start, as if they were not there.
	Launchers []Run
}

// Run is one program that a command would start.
type Run struct {
	// Program is the name that is looked up on PATH, or an absolute path.
	Program string
	// Script is the absolute path of the file whose code runs, or "" if there
	// is none or it is dynamic. Written is that path as the program gets it.
	Script, Written string
	// Direct says that Script is Program itself, and so needs the run bit.
	Direct bool
	// Interpreter is what reads a script that is not run directly: "node",
	// "python", "sh" and so on, also behind a launcher such as npx or uv.
	Interpreter string
	// Args follow the script, or else the program. A part that is dynamic
	// stands as it was written.
	Args []string
	// Task is the script of package.json that Program is asked to run, if any.
	Task Task
	// Dir is the working directory, or "" if it is dynamic.
	Dir string

	// Span covers the whole invocation. Inside `sh -c "…"` with escapes, all
	// three cover the quoted word.
	Span, ProgramSpan, ScriptSpan Span

	// Guarded says that the command first tests whether the script, or with no
	// script the program, is there. Conditional says that it may not be reached.
	Guarded, Conditional bool
	// IfPresent says that the script's presence is the only condition.
	IfPresent bool
	// Needs lists the tests of files that must hold for it to be reached.
	Needs []FileTest
	// ProgramUnsure says that a look-up of Program on our PATH proves nothing:
	// the command tests for it, or changes PATH first.
	ProgramUnsure bool
	// Prepared says that an earlier step may build the script or set its mode.
	Prepared bool
	// Assumed says that Script rests on a default or a guess, as in ${DIR:-x}.
	Assumed bool
	// InWorkspace says that Script or Dir was derived from Env.ProjectRoot.
	InWorkspace bool
	// Helper says that Script is sourced or preloaded, and is not the hook itself.
	Helper bool
	// Launcher says that Program only starts the runs that follow, as env does.
	Launcher bool
	// InSh says that sh starts it, which on Windows takes a command that runs sh.
	InSh bool

	Payload Payload
	// Facts are empty until Probe has looked.
	Facts
}

// OpensOnWindows reports whether Windows would hand the script to whatever
// application is set for its extension, or ask for one, instead of running it.
func (r Run) OpensOnWindows() bool {
	return r.Direct && !r.InSh && !lists.Has(".cmd .bat .exe .com .ps1", Extension(r.Script))
}

// Payload says in which of Cursor's two ways a program gets the event's JSON.
type Payload int

const (
	// PayloadNever is for a program whose input the command itself supplies.
	PayloadNever Payload = iota
	// PayloadOnStdin is for one that an appended here-document does not reach.
	PayloadOnStdin
	// PayloadAlways is for one that gets it either way.
	PayloadAlways
)

// Remark is something about the text that does not depend on the disk.
type Remark struct {
	Kind Kind
	Span Span // of the reader, for PayloadLost
	// Text is the variable, program or construct that the remark is about, if any.
	Text string
	// Fatal says that it decides which script or program is run, every time.
	Fatal bool
}

// Kind is a kind of remark.
type Kind int

// The kinds of remark.
const (
	Dynamic         Kind = iota + 1 // a program or script that only running would tell
	Blank                           // the text holds no command, only blanks or a comment
	Syntax                          // the shell cannot parse the text; Text is why
	NeverSet                        // a variable that looks like Cursor's, but is not
	Placeholder                     // an argument such as {{file}}, which other tools fill in
	NoScript                        // an interpreter that would read the payload as code
	PayloadLost                     // Text reads the payload, but may not get it
	TrailingComment                 // a comment that swallows an appended here-document
	RootUnquoted                    // the plugin root holds what the shell would split or expand
	RootBackslash                   // a backslash follows the plugin root, outside Windows
	NotPowerShell                   // on Windows, syntax that only sh understands
)

// Has reports whether there is a remark of a kind.
func (r Resolution) Has(kind Kind) bool {
	return slices.ContainsFunc(r.Remarks, func(remark Remark) bool { return remark.Kind == kind })
}

// DirectScripts returns each script that is run without an interpreter, once.
func (r Resolution) DirectScripts() []string {
	var scripts []string
	for _, run := range r.steps() {
		if run.Direct {
			scripts = append(scripts, run.Script)
		}
	}
	return lists.Distinct(scripts)
}

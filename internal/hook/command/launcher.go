package command

import (
	"path"
	"slices"
	"strings"
)

// LauncherName is the file name of hookproof's launcher, which runs its arguments in sh on every system.
const LauncherName = "hookproof-run.cmd"

// The launcher's options. Each is followed by a plugin's folder, and sets RootVariables to it.
// An argument that starts with that folder is made absolute.
const (
	LauncherPlugin   = "--plugin"
	LauncherInPlugin = "--in-plugin" // also makes it the working directory
)

// throughLauncher follows the command that hookproof's launcher is given, and reports whether argv calls that launcher.
func (r *resolver) throughLauncher(f frame, s state, argv []word) bool {
	file := r.locate(s, argv[0])
	if len(argv) < 2 || path.Base(slashed(argv[0].text)) != LauncherName || !r.isPath(argv[0]) {
		return false
	}
	if !file.dynamic {
		r.Launchers = append(r.Launchers, Run{
			Program: file.text, Script: file.text, Written: r.plain(argv[0]), Direct: true, Launcher: true,
			Dir: s.workingDir(), Span: spanOf(argv), ProgramSpan: argv[0].span, ScriptSpan: argv[0].span,
			Conditional: s.conditional, Assumed: file.assumed, InWorkspace: file.workspace, InSh: f.inSh,
		})
	}
	rest := argv[1:]
	if option := rest[0].text; len(rest) > 2 && (option == LauncherPlugin || option == LauncherInPlugin) {
		folder := rest[1]
		for _, name := range RootVariables {
			s = s.assign(name, r.locate(s, folder), true)
		}
		rest = slices.Clone(rest[2:])
		for i, arg := range rest {
			if strings.HasPrefix(arg.text+"/", folder.text+"/") {
				rest[i] = r.locate(s, arg)
			}
		}
		if option == LauncherInPlugin {
			s = *r.changeDir(s, folder).ok
		}
	}
	f.inSh = true
	s.ownPath = s.ownPath || r.Env.OS == Windows // Git's bash brings its own programs
	r.invokeBehind(f, s, rest)
	return true
}

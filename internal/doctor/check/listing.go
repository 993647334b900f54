package check

import (
	"cmp"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
)

// Hooks lists every entry that the survey found. The list is never nil.
func Hooks(s *survey.Survey) []diag.Hook {
	hooks := []diag.Hook{}
	for _, hook := range s.Hooks() {
		source := hook.Source
		hooks = append(hooks, diag.Hook{
			Subject: source.Subject, Event: cmp.Or(hook.Event, hook.Key.Text), Command: hook.Command,
			Prompt: hook.Prompt, Matcher: hook.Matcher, File: source.Doc.Path, Line: hook.Entry().Line,
			Skipped: cmp.Or(source.NotLoaded, hook.Skipped()), Guard: isOwnGuard(hook),
		})
	}
	return hooks
}

// isOwnGuard reports whether a hook is one for `hookproof probe` to try, and for the project's authors to mend.
func isOwnGuard(hook *survey.Hook) bool {
	source := hook.Source
	comesBefore := func(kind string) bool {
		return kind != host.ActionMCP && slices.Contains(source.Host.Actions[kind].Before, hook.Event)
	}
	blocks := func(exit script.Exit) bool { return exit.Code == host.ExitBlocks }
	return (source.Kind == survey.Project || source.Kind == survey.SourcePlugin) && hook.Install == "" &&
		hook.Script != nil && slices.ContainsFunc(host.NamedActions, comesBefore) &&
		(slices.ContainsFunc(hook.Script.Outputs, refuses) || slices.ContainsFunc(hook.Script.Exits, blocks))
}

// Versions names the Cursors that seem to be in use, and this system.
func Versions(s *survey.Survey, tried Experiments, own string) diag.Versions {
	versions := diag.Versions{Hookproof: own, OS: s.HostOS}
	if !s.IsCursor() {
		return versions
	}
	for _, build := range (&Pass{Survey: s, Experiments: tried}).builds() {
		if build.CLI() {
			versions.CursorAgent = cmp.Or(versions.CursorAgent, build.Version)
		} else {
			versions.Cursor = cmp.Or(versions.Cursor, build.Version)
		}
	}
	return versions
}

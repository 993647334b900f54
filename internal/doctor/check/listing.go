package check

import (
	"cmp"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

// Hooks lists every entry that the survey found. The list is never nil.
func Hooks(s *survey.Survey) []diag.Hook {
	hooks := []diag.Hook{}
	for _, hook := range s.Hooks() {
		source := hook.Source
		line, _ := source.Doc.Position(hook.Place().Start)
		hooks = append(hooks, diag.Hook{
			Subject: source.Subject, Event: cmp.Or(hook.Event, hook.Key.Text), Command: hook.Command,
			Prompt: hook.Prompt, Matcher: hook.Matcher, File: source.Doc.Path, Line: line,
			Skipped: cmp.Or(source.NotLoaded, whySkipped(hook)),
		})
	}
	return hooks
}

// whySkipped says why the host passes over one entry of a file that it accepts, or returns "".
func whySkipped(hook *survey.Hook) string {
	switch {
	case hook.Event == "":
		return hook.Source.Host.Name + " has no such event"
	case hook.Dropped:
		return "a hook of Cursor's has the same event and command"
	}
	return ""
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

package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/english"
)

var (
	codeUnknownEvent = define(diag.Code{ID: "HP110", Name: "unknown-event",
		Summary: "The host has no event of this name.",
		Explanation: "One unknown event makes Cursor reject the whole file, so every other hook in it stops too. " +
			"Claude Code and Codex skip only that event's hooks. " +
			"`--fix` corrects the letter case and known aliases. If your host is newer than hookproof and has the " +
			"event, pass `--allow-event NAME`. An install remembers that flag, for its plugins and for the hooks " +
			"file that holds its entries.\n\n" +
			"The events are `" + strings.Join(cursor.Host.EventNames(), "`, `") + "`."})
	codeSkippedEvent = define(diag.Code{ID: "HP111", Name: "claude-hook-skipped",
		Summary: "Cursor skips this hook of a file in Claude's shape.",
		Explanation: "Of Claude Code's events Cursor runs `" + strings.Join(cursor.ClaudeEventNames(), "`, `") + "`. " +
			"It skips the others and still loads the file. That is a remark for a real event of Claude Code, and a " +
			"warning for what looks like a slip."})
)

// inCursorsShape completes the advice to move hooks of Claude's shape into a file that does not accept it.
const inCursorsShape = `rewritten in Cursor's shape: {"version": 1, "hooks": {"preToolUse": [{"command": "…"}]}}, ` +
	"with Cursor's names for events and tools and no inner hooks list"

func checkEvents(p *Pass, source *survey.Source) {
	renamed := map[string]bool{}
	for _, event := range source.Events.Members() {
		switch _, known := p.Event(event.Key.Text); {
		case source.Claude:
			checkClaudeEvent(p, source, event)
		case known, !p.Host.Document.StrictEvents && isAnnotation(event.Key.Text):
		case event.Key.Text == p.Host.Settings.State && source.Place.Settings:
		case slices.Contains(source.AllowedEvents, event.Key.Text):
			p.ReportSource(source, event.Key,
				codeUnknownEvent.Infof("%q is no event that hookproof knows; "+
					"it is accepted because an install was made with --allow-event", event.Key.Text))
		default:
			p.ReportSource(source, event.Key, unknownEvent(source, event.Key, renamed))
		}
	}
}

// unknownEvent offers a rename only where it cannot produce a repeated key, which would hide hooks.
func unknownEvent(source *survey.Source, key *jsondoc.Node, renamed map[string]bool) diag.Finding {
	h, effect := source.Host, "so its hooks never run"
	if h.Document.StrictEvents {
		effect = "which therefore rejects the whole file"
	}
	f := codeUnknownEvent.Errorf("%q is not an event of %s, %s", key.Text, h, effect)
	f.RejectsFile = h.Document.StrictEvents
	if right, ok := h.EventAlias(key.Text); ok {
		if !h.Document.Nested && survey.NestsHooks(source.Events.Get(key.Text)) {
			return f.WithFix(
				`this is Claude Code's shape: write "%s": [{"command": "…"}], without the inner hooks list`, right)
		}
		if source.Events.Get(right) != nil || renamed[right] {
			return f.WithFix("move these hooks into the file's %s list", right)
		}
		renamed[right] = true
		return f.WithFix("rename it to %s", right).WithEdits(rewrite(source.Doc, key, right))
	}
	if !h.Document.StrictEvents {
		f.Severity = diag.Warning // the list of events grows
		switch owner := nestedHostWith(key.Text); {
		case owner != nil && source.Kind.IsPlugin():
			f.Severity = diag.Info // a plugin's file serves several hosts
			return f
		case owner != nil && h.EventNeighbour(key.Text) == "":
			// The name is no slip, so an event that is spelt alike would run the hooks at another moment.
			return f.WithFix("it is an event of %s: remove these hooks here or, if your %s is newer and has it, "+
				"pass --allow-event", owner, h)
		}
	}
	if isAnnotation(key.Text) || key.Text == "version" {
		return f.WithFix(`move it out of "hooks", to the top of the document`)
	}
	return f.WithFix("the nearest event is %s; if your %s is newer and has this one, pass --allow-event",
		h.NearestEvent(key.Text), h)
}

// nestedHostWith returns a host that has an event and reads files in Claude's shape, or nil.
func nestedHostWith(event string) *host.Host {
	for _, h := range hosts.All {
		if _, has := h.Event(event); has && h.Document.Nested {
			return h
		}
	}
	return nil
}

func checkClaudeEvent(p *Pass, source *survey.Source, event *jsondoc.Node) {
	name := event.Key.Text
	if _, mapped := cursor.FromClaudeEvent(name); mapped || isAnnotation(name) {
		return
	}
	if _, own := p.Event(name); own && source.Kind.IsPlugin() {
		return
	}
	f := codeSkippedEvent.Infof("Cursor does not run Claude Code's %s hooks", name)
	right, distance := english.Nearest(name, cursor.ClaudeEventNames())
	if distance <= 2 && !cursor.IsClaudeEvent(name) {
		f = codeSkippedEvent.Warnf("%q is not an event of Claude Code, so its hooks never run", name).
			WithFix("rename it to %s", right)
		if distance == 0 && source.Events.Get(right) == nil && memberFold(source.Events, right) == event {
			f = f.WithEdits(rewrite(source.Doc, event.Key, right))
		}
	} else if _, own := p.Event(name); own {
		f = codeSkippedEvent.Warnf("%s is an event of Cursor, which does not look for it in Claude Code's settings",
			name).
			WithFix("move these hooks to .cursor/hooks.json")
		if survey.NestsHooks(event) {
			f.Fix += ", " + inCursorsShape
		}
	}
	p.ReportSource(source, event.Key, f)
}

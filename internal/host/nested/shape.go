package nested

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
)

// Shape says what a host makes of the parts of a hooks document.
type Shape struct {
	// Types gives, for each type of entry that the host can read, the fields that it must have.
	Types map[string][]string
	// Kinds gives what a field of an entry must hold.
	Kinds map[string]jsondoc.Kind
	// NullIsAbsent names the fields that may be null.
	NullIsAbsent []string
	// NeedsList says that a group without "hooks" is malformed, and not merely empty.
	NeedsList bool
	// Fatal reports whether a malformed part of an event's list costs the whole file, and not only its own hooks.
	Fatal func(e host.Event) bool
	// Own returns the host's own reason to lose an entry that is well-formed, if it has one.
	Own func(e host.Event, entry *jsondoc.Node) *host.Loss
}

const (
	sampleEntry = `{"type": "command", "command": "…"}`
	sampleGroup = `{"matcher": "…", "hooks": [` + sampleEntry + `]}`
)

// Losses is a Document.Losses.
func (s Shape) Losses(e host.Event, list *jsondoc.Node) (losses []host.Loss) {
	malformed := func(at, of *jsondoc.Node, cause, fix string) {
		if s.Fatal(e) {
			of = nil
		}
		losses = append(losses, host.Loss{At: at, Of: of, Cause: cause, Fix: fix})
	}
	if !list.Is(jsondoc.Array) {
		malformed(list, list, e.Name+" is "+list.Kind.String()+", not a list", "write ["+sampleGroup+"]")
	}
	for _, group := range list.Elements() {
		entries, matcher := group.Get("hooks"), group.Get("matcher")
		switch {
		case !group.Is(jsondoc.Object):
			malformed(group, group, "this group is "+group.Kind.String()+", not an object", "write "+sampleGroup)
		case entries == nil && s.NeedsList:
			malformed(group, group, `this group has no "hooks" list`, "write "+sampleGroup)
		case entries == nil:
			losses = append(losses,
				host.Loss{At: group, Of: group, Cause: `this group has no "hooks" list`, Fix: "write " + sampleGroup})
		case !entries.Is(jsondoc.Array):
			malformed(entries, group, "hooks is "+entries.Kind.String()+", not a list", "write ["+sampleEntry+"]")
		case !s.holds(matcher, jsondoc.String):
			malformed(matcher, group, "matcher is "+matcher.Kind.String()+", not text", `write one text: "Edit|Write"`)
		}
		for _, entry := range entries.Elements() {
			if at, cause, fix := s.flaw(e.Host, entry); at != nil {
				malformed(at, entry, cause, fix)
			} else if own := s.Own(e, entry); own != nil {
				losses = append(losses, *own)
			} else if entry.Get("type").Text == "command" && strings.TrimSpace(entry.Get("command").Text) == "" {
				losses = append(losses,
					host.Loss{At: entry, Of: entry, Cause: "this entry's command is empty", Fix: "remove the entry"})
			}
		}
	}
	return losses
}

// flaw returns the first thing for which an entry cannot be read, or a nil node.
func (s Shape) flaw(h *host.Host, entry *jsondoc.Node) (at *jsondoc.Node, cause, fix string) {
	kind := entry.Get("type")
	needed, known := s.Types[kind.Str()]
	switch {
	case !entry.Is(jsondoc.Object):
		return entry, "this hook is " + entry.Kind.String() + ", not an object", "write " + sampleEntry
	case kind == nil:
		return entry, `this entry has no "type"`, `add "type": "command"`
	case !known:
		return kind, fmt.Sprintf("%s has no type of hook %s", h, kind),
			"use " + english.OrList(slices.Sorted(maps.Keys(s.Types)))
	}
	for _, field := range needed {
		if entry.Get(field) == nil {
			return entry, "this entry has no " + field, fmt.Sprintf(`add "%s": "…"`, field)
		}
	}
	for _, field := range entry.Members() {
		if wanted, typed := s.Kinds[field.Key.Text]; typed && !s.holds(field, wanted) {
			return field, fmt.Sprintf("%s is %s, not %s", field.Key.Text, field.Kind, wanted), "make it " + wanted.String()
		}
	}
	if policy := entry.Get("onFailure"); policy.Is(jsondoc.String) && policy.Text != "block" && policy.Text != "continue" {
		return policy, "onFailure is " + policy.String(), `write "block" or "continue"`
	}
	if seconds, _ := entry.Get("timeout").Float(); seconds < 0 {
		return entry.Get("timeout"), "timeout is negative", "write how many seconds the hook may take"
	}
	return nil, "", ""
}

// holds reports whether a field is absent, or of a kind.
func (s Shape) holds(field *jsondoc.Node, kind jsondoc.Kind) bool {
	return field == nil || field.Is(kind) || field.Is(jsondoc.Null) && slices.Contains(s.NullIsAbsent, field.Key.Text)
}

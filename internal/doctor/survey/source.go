package survey

import (
	"cmp"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/wrapper"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
)

// Kind is the channel through which hooks reach a host.
type Kind int

// The channels. The first three, which are the scopes of host.File, and SourcePlugin are every host's.
// The others are Cursor's.
const (
	Enterprise      Kind = iota
	Project              // such as <project>/.cursor/hooks.json
	User                 // such as <profile>/hooks.json
	InstalledPlugin      // in one of our project installs, through workspaceOpen
	LocalPlugin          // in <profile>/plugins/local
	CachedPlugin         // the newest version in <profile>/plugins/cache
	CLIPlugin            // a folder that the settings of cursor-agent name
	SourcePlugin         // developed in the project, or staged by us; no host loads it from there
	ClaudeProject        // <project>/.claude/settings.json and settings.local.json
	ClaudeUser           // ~/.claude/settings.json
	ClaudePlugin         // installed and enabled in Claude Code
)

// IsPlugin reports whether the channel is one for plugins.
func (k Kind) IsPlugin() bool { return InstalledPlugin <= k && k <= SourcePlugin || k == ClaudePlugin }

// IsDownload reports whether the channel is one for plugins that Cursor or Claude Code fetched, and will replace.
func (k Kind) IsDownload() bool { return k == CachedPlugin || k == ClaudePlugin }

// IsClaude reports whether the channel is Claude Code's settings.
func (k Kind) IsClaude() bool { return k == ClaudeProject || k == ClaudeUser }

// Origin is what a finding is about. It decides the finding's group, its highest severity and whether it may be fixed.
type Origin struct {
	ID            int    // identifies a file, plugin, install or marketplace in its survey; zero for a fixed topic
	Subject       string // its name for a reader: "project hooks", "plugin guard"
	File          string // where a finding with no better place points
	Install       string // the root of our install that put it there, or ""
	MayBeInactive bool   // the host may have it switched off, so its faults are at most warnings
	Downloaded    bool   // it is a copy that Cursor loads from a cache, where an update replaces it
	Remedy        string // the way out for a user who should not edit its files, or ""
}

// Source is one hooks document that a host would load.
type Source struct {
	Origin
	Host   *host.Host // the agent that would load it
	Kind   Kind
	Dir    string    // the folder that its commands run from
	Place  host.File // the host's description of the file; zero for a plugin's
	Plugin *Plugin   // nil unless Kind is a plugin's

	Doc   *jsondoc.Doc   // nil if the file is absent or cannot be read
	Root  *jsondoc.Node  // the hooks document; for an inline one, a value in the manifest
	Fault *jsondoc.Error // why Doc is nil
	// Events is the value that should map events to hooks, or nil if there is none.
	Events *jsondoc.Node
	// Claude says that the document is in Claude's shape, and in a place where Cursor imports that.
	Claude bool
	// Missing says that a manifest declares the file and it is not there.
	Missing bool
	// Link is the link below the project's root through which the file is reached, if there is one.
	Link string
	// NotLoaded says why the host would run none of its hooks, or is empty.
	NotLoaded string
	// Off is the setting that NotLoaded tells of, if it is one.
	Off *Off
	// Distrusted says that the host would read it once the user has trusted its project.
	Distrusted bool
	// Losses are the parts of the document that cost hooks, where the host's description tells them.
	Losses []host.Loss
	// AllowedEvents are the events of a newer Cursor that an install's receipt vouches for in this document.
	AllowedEvents []string

	Hooks []*Hook // in document order
}

// PluginRoot returns the root of the source's plugin, or "" if it has none.
func (s *Source) PluginRoot() string {
	if s.Plugin == nil {
		return ""
	}
	return s.Plugin.Root
}

// Refusal says what the host does about a fault that costs the whole document.
func (s *Source) Refusal() string {
	if s.Place.Vital {
		return s.Host.Name + " does not start"
	}
	return s.Host.Name + " rejects the whole file"
}

// Hook is one entry of a source.
type Hook struct {
	// Its Command is the one for the target system, with its Args. That is empty for a prompt hook, for a broken
	// entry and for one that the host skips.
	hookfile.Hook
	Source *Source
	Dir    string // the folder that it runs from; empty for the workspace if there is no project

	CommandNode *jsondoc.Node // nil if there is no command
	MatcherNode *jsondoc.Node // in Claude's shape, it belongs to the group
	Prompt      bool

	// MovedFrom and Owner are the plugin and the install that the entry's tag names, if our installer moved it here.
	MovedFrom, Owner string
	Install          string   // the root of our install that the entry belongs to, or ""
	Loads            *Install // the install that it loads, if it is a workspaceOpen entry of ours

	Trust host.Trust
	// Lost says why the host passes over this entry alone, or is empty.
	Lost string
	// CannotStart says that the host takes the whole command for a program's name, and that the failure blocks.
	CannotStart bool
	// Dropped says that it is in Claude Code's user file, and a hook of Cursor's has its event and its very text.
	Dropped bool

	Probed command.Probed // what Command would execute; zero without one

	InWorkspace *InWorkspace // nil unless it is a plugin's command that runs from the workspace

	Script *script.Summary // what its code does; nil if that was not read

	Wrapper *wrapper.Status // nil unless Command runs a script of `hookproof wrapper`
}

// Place returns the node that stands for the hook in a finding: its command, or else the entry.
func (h *Hook) Place() *jsondoc.Node { return cmp.Or(h.CommandNode, h.Node) }

// Entry returns where the hook stands, as a finding in its script names it.
func (h *Hook) Entry() diag.Entry {
	line, _ := h.Source.Doc.Position(h.Place().Start)
	return diag.Entry{File: h.Source.Doc.Path, Line: line, Event: h.Event}
}

// Skipped says why the host passes over this entry in a file that it accepts, or is empty.
func (h *Hook) Skipped() string {
	switch {
	case h.Event == "":
		return h.Source.Host.Name + " has no such event"
	case h.Dropped:
		return cmp.Or(h.Lost, "a hook of Cursor's has the same event and command")
	}
	return h.Lost
}

// Needs says why only the host itself can run the hook, or is empty for a command and for what no host can run.
func (h *Hook) Needs() string {
	switch {
	case h.Prompt:
		return "a prompt hook needs " + h.Source.Host.Name + "'s model"
	case h.Type != "command" && h.Source.Host.Document.Nested:
		return "only " + h.Source.Host.Name + " can run a hook of the type " + h.Type
	}
	return ""
}

// LostInPlugin reports whether it is a plugin's prompt hook, and the host runs none from there.
func (h *Hook) LostInPlugin() bool {
	return h.Prompt && h.Source.Kind.IsPlugin() && h.Source.Host.Plugins.CommandsOnly
}

// Fires says whether the host would call the hook for an event and, unless that is plain, why.
// Text is what matcher.Fires takes. A plugin's source is judged as if it were installed.
func (h *Hook) Fires(event host.Event, text string) (matcher.Answer, string) {
	switch {
	case h.Event != event.Name:
		return matcher.No, "it is registered for " + h.Key.Text
	case h.Source.NotLoaded != "":
		return matcher.No, h.Source.NotLoaded
	case h.Lost != "":
		return matcher.No, h.Lost
	case h.Dropped:
		return matcher.No, "Cursor drops it for a hook of its own with the same command"
	case h.LostInPlugin():
		return matcher.No, h.Source.Host.Name + " runs only the command hooks of a plugin"
	case h.Command == "" && h.Needs() == "":
		return matcher.No, "the entry has no command"
	}
	answer, why := h.Matches(event, text)
	if answer == matcher.Yes && h.Condition() != "" {
		return matcher.Maybe, "only if the call fits " + h.Condition()
	}
	return answer, why
}

// Condition returns the entry's "if", where the host is known to heed that.
func (h *Hook) Condition() string {
	if h.Source.Host.Document.If == nil {
		return ""
	}
	return h.Node.Get("if").Str()
}

// Matches is Fires for the hook's matcher alone.
func (h *Hook) Matches(event host.Event, text string) (matcher.Answer, string) {
	answer, why := matcher.Fires(event, h.Matcher, text)
	if answer == matcher.No && h.ImportsMCPMatcher() && strings.HasPrefix(text, event.Host.MCPPrefix) {
		return matcher.Maybe, "Cursor does not apply the matcher " + h.Matcher + " as written, so it may fit any MCP tool"
	}
	return answer, why
}

// ImportsMCPMatcher reports whether its matcher names MCP tools as Claude Code does, and Cursor has to translate that.
func (h *Hook) ImportsMCPMatcher() bool {
	return h.Claude && strings.Contains(h.Matcher, cursor.ClaudeMCPPrefix)
}

// Package simulator is a stand-in for Cursor, for tests only. It loads hooks, runs
// them in a POSIX shell and writes logs as Cursor is known to, and has a switch for
// each delivery gap that the doctor is tested against. What it shows is simulated evidence.
//
// It reads files with code of its own, so that it can disagree with the doctor.
package simulator

import (
	"cmp"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Gaps switches on the known ways in which hooks load and are not called.
type Gaps struct {
	LocalPluginHooks bool // a remote window
	LocalImports     bool // an Enterprise plan: local plugins are not loaded at all
	PluginHooks      bool // the command-line agent before 2026-08-11
	WorkspaceOpen    bool // it is requested, and its commands never run
	CloudAgent       bool // no user hooks, and no workspaceOpen, session, MCP or Tab events
}

// Config describes one window.
type Config struct {
	Home, Workspace string
	Env             []string
	Version         string // 3.18.25 by default
	Logs            string // the folder of launches; by default the editor's in Home
	Remote          bool   // the plugins log goes to the server's folder
	ThirdParty      bool   // Claude Code's settings are loaded
	PlainStdin      bool   // the payload comes on stdin, and not as a here-document
	Gaps            Gaps
}

// Window is one open workspace. It fails its test if it cannot write its logs.
type Window struct {
	Config
	t       testing.TB
	log     *journal
	files   []*source
	plugins []*source
}

// Call is one run of a hook.
type Call struct {
	Channel string // as the log names it
	Dir     string
	Command string
	Exit    int // negative after a timeout
	Stdout  string
	Stderr  string
}

// Outcome is what came of an event.
type Outcome struct {
	Calls    []Call
	Blocked  bool
	Asked    bool   // the user is asked
	Message  string // the user_message of each hook, a line each
	FollowUp string // the last followup_message

	pluginPaths []string
}

// Open launches a window on the workspace.
func Open(t testing.TB, config Config) *Window {
	t.Helper()
	config.Version = cmp.Or(config.Version, "3.18.25")
	w := &Window{Config: config, t: t, log: newJournal(t, config)}
	w.Reload()
	return w
}

// Reload is "Developer: Reload Window". Only this loads plugins; hooks files also reload on save.
func (w *Window) Reload() {
	w.log.line("Initializing Cursor Hooks Service...")
	w.log.line("Project config path: %s", filepath.Join(w.Workspace, ".cursor", "hooks.json"))
	w.files = w.hooksFiles()
	w.plugins = slices.Concat(w.localPlugins(), w.cachedPlugins())
	for _, root := range w.Step(cursor.WorkspaceOpen, "").pluginPaths {
		if plugin := loadPlugin(root); plugin != nil && filepath.IsAbs(root) {
			w.plugins = append(w.plugins, plugin)
		}
	}
}

// Shell has the agent run a command line, as far as hooks allow. Nothing is really run but the hooks.
func (w *Window) Shell(command string) Outcome {
	var all Outcome
	for _, event := range []string{"preToolUse", "beforeShellExecution", "afterShellExecution", "postToolUse"} {
		outcome := w.Step(event, command)
		all.Calls, all.Blocked, all.Message = append(all.Calls, outcome.Calls...), outcome.Blocked, outcome.Message
		all.Asked = (all.Asked || outcome.Asked) && !all.Blocked
		if outcome.Blocked {
			break
		}
	}
	return all
}

// Step raises one event; match is what it is about, as in host.Occasion.
func (w *Window) Step(name, match string) Outcome {
	event, known := cursor.Host.Event(name)
	if !known {
		w.t.Fatalf("Cursor has no event %s", name)
	}
	for _, file := range w.files {
		w.refresh(file)
	}
	var outcome Outcome
	if w.Gaps.CloudAgent && event.LocalOnly {
		return outcome
	}
	w.log.line("Hook step requested: %s", name)
	if name == cursor.WorkspaceOpen && w.Gaps.WorkspaceOpen {
		return outcome
	}
	payload := cursor.Host.Payload(name, host.Occasion{Workspace: w.Workspace, Version: w.Version, Match: match})
	due := w.due(event, payload)
	if len(due) > 0 {
		w.log.line("Found %d hook(s) to execute for step: %s", len(due), name)
	}
	for i, hook := range due {
		w.log.line("Executing hook %d/%d from %s config", i+1, len(due), hook.source.channel)
		w.log.line("Running script in directory: %s", w.dirOf(name, hook))
		outcome.take(event, hook, w.run(name, hook, payload))
	}
	return outcome
}

// due lists every matching hook of every source that is delivered to.
func (w *Window) due(event host.Event, payload []byte) []hook {
	var due []hook
	subject, tested := event.MatcherText(payload)
	for _, source := range w.inMergeOrder() {
		if source.channel == pluginChannel && w.Gaps.PluginHooks || source.local && w.Gaps.LocalPluginHooks ||
			source.channel == "user" && w.Gaps.CloudAgent {
			continue
		}
		for _, entry := range source.hooks[event.Name] {
			if source.channel == "claude-user" && w.hasOwn(event.Name, entry.Command) {
				w.log.line("%s%s: command:%s", cursor.LogDuplicateRemoved, event.Name, entry.Command)
				continue
			}
			if entry.Command != "" && (!tested || matches(entry.Matcher, subject)) {
				due = append(due, hook{entry, source})
			}
		}
	}
	return due
}

// inMergeOrder lists the sources as their replies are merged: Cursor's files, plugins, Claude Code's files.
func (w *Window) inMergeOrder() []*source {
	own := slices.DeleteFunc(slices.Clone(w.files), (*source).ofClaudeCode)
	return slices.Concat(own, w.plugins, w.files[len(own):])
}

// hasOwn reports whether one of Cursor's own files has a hook with this event and command.
func (w *Window) hasOwn(event, command string) bool {
	return slices.ContainsFunc(w.files, func(file *source) bool {
		return !file.ofClaudeCode() &&
			slices.ContainsFunc(file.hooks[event], func(e entry) bool { return e.Command == command })
	})
}

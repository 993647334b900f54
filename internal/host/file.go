package host

import "github.com/hookproof/hookproof/internal/disk/jsondoc"

// Machine is where a host's files are looked for. Those of a scope whose folder is empty here are not read.
type Machine struct {
	OS      string // as in runtime.GOOS
	Home    string
	Profile string // the user's folder of the host
	Project string
	Getenv  func(string) string
}

// Scope is whose hooks a file holds.
type Scope int

// The scopes.
const (
	ScopeMachine Scope = iota
	ScopeProject
	ScopeUser
)

// File is a place, other than a plugin, from which a host loads hooks.
type File struct {
	Scope    Scope
	Subject  string // its name for a reader: "project hooks"
	Path     string
	Dir      string // the folder that its commands run from
	RunsFrom string // that as a sentence: "project hooks run from the project root"

	Settings     bool // hooks are only one of the things that it may hold
	NeedsVersion bool // the host is known to reject it without a version
	RefusesLink  bool // the host rejects it if it, or its folder, is a symbolic link
	Vital        bool // what would cost another file its hooks keeps the host from starting
	// Read, if set, reads a file that is not JSON. Its errors are those of jsondoc.Read.
	Read func(path string) (*jsondoc.Doc, error)
}

// Plugins is how a host reads plugins. Paths have slashes. In each list its own place comes first, and then those
// of other hosts that it falls back to.
type Plugins struct {
	Manifests    []string
	Marketplaces []string
	// AddsHooks says that the hooks which a manifest declares join those of hooks/hooks.json, and do not replace them.
	AddsHooks bool
	// Lenient says that names are free, and that entries of a marketplace may share a folder.
	Lenient      bool
	CommandsOnly bool // a plugin's prompt hooks do not run
}

// Document is a host's dialect of {"hooks": {"EVENT": [entry]}}.
type Document struct {
	Nested       bool // entries stand in groups: {"matcher": "…", "hooks": [entry]}
	Versioned    bool // it has a number "version" beside "hooks"
	StrictEvents bool // an unknown event loses the whole file, and not only its own hooks
	RunsCopyOnce bool // an entry that its files repeat runs once
	Standard     bool // a comment or a trailing comma is known to lose the file
	RefusesMark  bool // so is a byte-order mark
	RefusesTwice bool // so is "hooks", or the name of an event, that stands twice in its object
	// RootKeys, if set, are all that may stand at the root of a file that is not one of settings.
	RootKeys []string
	// Losses, if set, returns what the host cannot use in the list of one of its events.
	Losses func(e Event, list *jsondoc.Node) []Loss

	Fields       []string          // the documented fields of an entry
	FieldAliases map[string]string // as Host.EventAliases
	// FailClosed is the field with which a hook that fails blocks its action, and FailClosedValue its JSON then.
	FailClosed, FailClosedValue string
	Background                  []string // the fields that, if true, have the host go on without waiting for the hook
	OnWindows                   []string // the fields that replace the command there
	// If, if set, says whether the condition in an entry's "if" lets it run for a call. In doubt it is met.
	If func(condition, tool string, input *jsondoc.Node) (met, certain bool)
}

// Loss is a part of a hooks document that costs hooks.
type Loss struct {
	At         *jsondoc.Node // the part
	Of         *jsondoc.Node // the entry, group or list that is lost; nil for the whole file
	Cause, Fix string
	Fails      bool // the host does not pass over the entry: it tries to start it, and fails
}

// Matchers is a host's dialect of matchers. In each, a matcher is an unanchored regular expression.
type Matchers struct {
	Language Language
	// InLists, if set, are the characters that may join letters and digits in a matcher that is no regular
	// expression, but a list of exact names. Of them, | and the comma separate names.
	InLists string
	// NeedSubject says that an event with SubjectNone is known to ignore its matchers.
	NeedSubject bool
	// Synonyms gives, for a tool, the other names by which a matcher selects it.
	Synonyms map[string][]string
}

// Language is a dialect of regular expressions.
type Language string

// The languages.
const (
	JavaScript Language = "JavaScript"
	Rust       Language = "Rust"
)

// Shell is how a host starts a command. Outside Windows, sh runs it.
type Shell struct {
	PowerShell bool // on Windows, PowerShell runs it
	// JoinsPayload says that the shell, and not the host, hands the payload to the command: by a pipe in PowerShell,
	// which adds a byte-order mark, or by a here-document.
	JoinsPayload bool
	// LosesExitCode says that in PowerShell any failure of the command becomes exit code 1.
	LosesExitCode bool
	FollowsAgent  bool // it starts in the agent's current folder, which a cd changes
}

// SharedFile returns the JSON file that a project's team commits: the last, since local ones come first.
func (h *Host) SharedFile(project string) (shared File) {
	for _, file := range h.Files(Machine{Project: project, Getenv: func(string) string { return "" }}) {
		if file.Scope == ScopeProject && file.Read == nil {
			shared = file
		}
	}
	return shared
}

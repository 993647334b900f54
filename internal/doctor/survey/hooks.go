package survey

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/wrapper"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/record"
)

func (s *Survey) readFiles(inProject, inProfile []*record.Install) {
	for _, file := range s.files() {
		switch file.Scope {
		case host.ScopeMachine:
			s.managed = append(s.managed, filepath.Dir(file.Path))
			s.readFile(&Source{Kind: Enterprise}, file)
		case host.ScopeProject:
			s.readFile(&Source{Kind: Project, AllowedEvents: allowedBy(inProject)}, file)
		case host.ScopeUser:
			s.readFile(&Source{Kind: User, AllowedEvents: allowedBy(inProfile)}, file)
		}
	}
}

// files returns the host's own files of the scopes that are surveyed.
func (s *Survey) files() []host.File {
	surveyed := map[host.Scope]bool{
		host.ScopeMachine: !s.ProjectOnly, host.ScopeProject: s.hasProject(), host.ScopeUser: s.Profile != "",
	}
	return slices.DeleteFunc(s.Host.Files(s.places()), func(file host.File) bool { return !surveyed[file.Scope] })
}

// hasProject reports whether there is a project with a folder of its own for the host.
// Opened as a workspace, the home directory has the user's in that place.
func (s *Survey) hasProject() bool {
	return s.Project != "" && !tree.SameFile(filepath.Join(s.Project, s.Host.Folder), s.Profile)
}

func (s *Survey) places() host.Machine {
	return host.Machine{OS: s.HostOS, Home: s.Home, Profile: s.Profile, Project: s.Project, Getenv: s.Getenv}
}

// allowedBy returns the events that were allowed for those of the installs that have entries in their hooks file.
func allowedBy(installs []*record.Install) []string {
	var events []string
	for _, install := range installs {
		if install.Receipt != nil && install.HasEntries() {
			events = append(events, install.Receipt.Options.AllowEvents...)
		}
	}
	return events
}

// accepts reports whether a source may name an event.
func (s *Survey) accepts(source *Source, event string) bool {
	_, known := s.Event(event)
	return known || slices.Contains(source.AllowedEvents, event)
}

// readFile adds the source that a file holds, unless there is no such file.
func (s *Survey) readFile(source *Source, place host.File) {
	file := place.Path
	source.Place, source.File, source.Dir = place, file, place.Dir
	if place.RefusesLink {
		source.Link = LinkTo(file)
	}
	if s.outOfScope(file) {
		// The link is refused whatever it leads to. A file of settings may well have no hooks.
		if place.RefusesLink && !place.Settings && tree.Exists(file) {
			s.identify(&source.Origin, place.Subject, "")
			s.add(source)
		}
		return
	}
	if place.Read != nil {
		s.managed = append(s.managed, file) // --fix edits only JSON
	}
	doc, err := readPlace(place)
	if tree.Absent(err) {
		target, linkErr := os.Readlink(file)
		if linkErr != nil {
			return
		}
		err = &jsondoc.Error{
			Fault: jsondoc.Unreadable, Path: file, Cause: "is a link to " + target + ", which does not exist",
			Fix: "restore that file, or remove the link",
		}
	}
	if !errors.As(err, &source.Fault) {
		source.Doc = s.drafted(doc)
		source.Root = source.Doc.Root
		if place.Settings {
			s.settings = append(s.settings, settingsFile{source.Doc, place.Scope})
		}
	}
	broken := source.Fault != nil && source.Fault.Fault != jsondoc.Empty
	if place.Settings && !s.holdsHooks(source.Root) && !broken {
		return // settings of another kind
	}
	s.identify(&source.Origin, place.Subject, "")
	s.add(source)
}

// LinkTo returns the link on the way from the project's root to one of its files: its folder, or the file itself.
func LinkTo(file string) string {
	for _, name := range []string{filepath.Dir(file), file} {
		if entry, err := tree.Stat(name, ""); err == nil && entry.Kind == tree.Link {
			return name
		}
	}
	return ""
}

// drafted returns the draft that stands in for a document, or else the document.
func (s *Survey) drafted(doc *jsondoc.Doc) *jsondoc.Doc {
	if draft, found := s.Drafts.Of(doc.Path); found {
		parsed, _ := jsondoc.Parse(doc.Path, draft.Data) // --fix drafts only what it could parse
		return cmp.Or(parsed, doc)
	}
	return doc
}

// add reads the hooks of a source whose document is known.
func (s *Survey) add(source *Source) {
	s.Sources = append(s.Sources, source)
	source.Host, source.Events = s.Host, hookfile.Events(source.Root)
	source.Claude = s.IsCursor() && (source.Kind.IsClaude() || source.Kind.IsPlugin() && claudeShaped(source.Events))
	source.Losses = s.losses(source)
	if source.NotLoaded == "" {
		source.NotLoaded = s.rejection(source)
	}
	for _, entry := range hookfile.Hooks(source.Root, hookfile.Shape{Host: s.Host, OrClaude: source.Claude}) {
		source.Hooks = append(source.Hooks, s.hook(source, entry))
	}
}

// claudeShaped reports whether a plugin's events have Claude's names and nesting.
// One of the two alone is a slip in a document of Cursor's shape.
func claudeShaped(events *jsondoc.Node) bool {
	return slices.ContainsFunc(events.Members(), func(list *jsondoc.Node) bool {
		name := list.Key.Text
		return name != "" && 'A' <= name[0] && name[0] <= 'Z' && NestsHooks(list)
	})
}

// NestsHooks reports whether an entry of an event's list has a list of hooks of its own, as in Claude's shape.
func NestsHooks(list *jsondoc.Node) bool {
	return slices.ContainsFunc(list.Elements(), func(entry *jsondoc.Node) bool { return entry.Get("hooks") != nil })
}

// rejection says why the host would refuse a whole document, or nothing.
func (s *Survey) rejection(source *Source) string {
	switch {
	case source.Missing:
		return "the hooks file does not exist"
	case source.Link != "":
		return s.Host.Name + " refuses a project's file that is reached through a link"
	case source.Doc == nil:
		return "the file cannot be read"
	case source.Claude:
		return ""
	case source.Place.NeedsVersion && !source.Root.Get("version").Is(jsondoc.Number):
		return s.Host.Name + " rejects the whole file, which has no numeric version"
	}
	dialect, doc := s.Host.Document, source.Doc
	if dialect.Standard && len(doc.Comments)+len(doc.TrailingCommas) > 0 || dialect.RefusesMark && doc.BOM {
		return s.Host.Name + " rejects the whole file, which is not standard JSON"
	}
	for _, loss := range source.Losses {
		if loss.Of == nil {
			return source.Refusal() + ": " + loss.Cause
		}
	}
	if version, ok := source.Root.Get("version").Float(); ok && dialect.Versioned && !cursor.ValidVersion(version) {
		return "the file's version is not a positive integer"
	}
	for _, list := range source.Events.Members() {
		if dialect.StrictEvents && !s.accepts(source, list.Key.Text) {
			return s.Host.Name + " rejects the whole file for its unknown event " + jsondoc.Quote(list.Key.Text)
		}
	}
	return ""
}

// losses returns the parts of a document that cost hooks.
func (s *Survey) losses(source *Source) (losses []host.Loss) {
	dialect := s.Host.Document
	if dialect.RootKeys != nil && !source.Place.Settings && source.Events != source.Root {
		for _, member := range source.Root.Members() {
			if key := member.Key; !slices.Contains(dialect.RootKeys, key.Text) {
				losses = append(losses, host.Loss{
					At: key, Cause: "the document has the key " + jsondoc.Quote(key.Text),
					Fix: "remove it: only " + strings.Join(dialect.RootKeys, " and ") + " may stand there",
				})
			}
		}
	}
	if dialect.RefusesTwice && source.Doc != nil {
		for _, key := range source.Doc.Repeated {
			if _, isEvent := s.Host.Event(key.Text); isEvent || key.Text == "hooks" {
				losses = append(losses, host.Loss{
					At: key, Cause: "the key " + jsondoc.Quote(key.Text) + " stands twice", Fix: "join the two",
				})
			}
		}
	}
	for _, list := range source.Events.Members() {
		if event, known := s.Host.Event(list.Key.Text); known && dialect.Losses != nil {
			losses = append(losses, dialect.Losses(event, list)...)
		}
	}
	return losses
}

func (s *Survey) hook(source *Source, entry hookfile.Hook) *Hook {
	hook := &Hook{Hook: entry, Source: source, Prompt: entry.Type == "prompt", MatcherNode: entry.Field("matcher")}
	hook.Command, hook.Claude = "", entry.Claude || source.Kind.IsClaude()
	if s.Host.Document.Nested {
		hook.MatcherNode = entry.Group.Get("matcher")
	}
	for _, loss := range source.Losses {
		switch {
		case loss.Of == nil || !slices.Contains([]*jsondoc.Node{entry.Node, entry.Group, entry.Group.Parent}, loss.Of):
		case loss.Fails && hook.FailClosed:
			hook.CannotStart = true
		default:
			hook.Lost = loss.Cause
		}
	}
	if tag := entry.Node.Get(record.Tag); tag != nil {
		hook.MovedFrom, hook.Owner = tag.Get("plugin").Str(), tag.Get("owner").Str()
	}
	if source.Kind.IsClaude() {
		hook.Event, _ = cursor.FromClaudeEvent(entry.Key.Text)
	} else if s.accepts(source, entry.Key.Text) {
		hook.Event = entry.Key.Text
	}
	event, _ := s.Event(hook.Event)
	hook.Dir = source.Dir
	if source.Kind.IsPlugin() {
		hook.Dir = event.PluginDir(source.Dir, s.Project)
	}
	if entry.Node.Get("shell").Str() == "powershell" && slices.Contains(s.Host.Document.Fields, "shell") {
		hook.Type = "powershell" // its command is no text for sh
	}
	// What the host skips in a file that it accepts is not ours to judge.
	skipped := hook.Event == "" && (source.Claude || !s.Host.Document.StrictEvents)
	if hook.Type != "command" || entry.Command == "" || skipped {
		return hook
	}
	hook.CommandNode = entry.Node.Get("command")
	for _, name := range s.Host.Document.OnWindows {
		if own := entry.Node.Get(name); own.Str() != "" && s.TargetOS() == command.Windows {
			hook.CommandNode = own
		}
	}
	quoting := command.Linux
	if s.Host.Shell.PowerShell {
		quoting = s.TargetOS()
	}
	hook.Command = command.WithArgs(quoting, hook.CommandNode.Text, entry.Args)
	env := command.Env{
		Host: s.Host, OS: s.TargetOS(), Dir: source.Dir, Home: s.Home, ProjectRoot: s.Project,
		PluginRoot: source.PluginRoot(),
	}
	switch source.Kind {
	case SourcePlugin:
		env.ProjectRoot = "" // it will run in other people's projects
	case ClaudeUser:
		env.Dir, hook.Dir = "", filepath.Dir(source.File) // others report that folder, which is too little for a fault
	}
	if event.InWorkspace && source.Kind.IsPlugin() {
		s.probeInWorkspace(hook, env)
	} else {
		hook.Probed = command.Probe(command.Resolve(hook.Command, env), s.machine)
	}
	for _, run := range hook.Probed.Runs {
		if hook.Wrapper == nil && run.Facts.Script.Presence == command.Present {
			hook.Wrapper = wrapper.Inspect(run.Script, s.wrapperMachine())
		}
	}
	return hook
}

func (s *Survey) wrapperMachine() wrapper.Machine {
	if s.ProjectOnly {
		return wrapper.Machine{}
	}
	return wrapper.Machine{
		Home: s.Home, Path: s.Getenv("PATH"), BunInstall: s.Getenv("BUN_INSTALL"),
		NpmCache: s.Getenv("npm_config_cache"), Now: s.Now,
	}
}

// InspectWrappers looks again at what each wrapper would do, for a caller that
// has run hooks: a wrapper's first run installs its runtime.
func (s *Survey) InspectWrappers() {
	for _, hook := range s.Hooks() {
		if hook.Wrapper != nil {
			hook.Wrapper = cmp.Or(wrapper.Inspect(hook.Wrapper.Script, s.wrapperMachine()), hook.Wrapper)
		}
	}
}

package behavior

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Change is what an update does to a plugin, a hook, a server, a rule or a file.
type Change string

// The changes. A file is NowUsed if it was there before, but nothing ran it; NotUsed is the reverse.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Updated Change = "updated"
	NowUsed Change = "now-used"
	NotUsed Change = "no-longer-used"
	// These are for hooks only.
	SettingsChanged Change = "settings-changed"
	ScriptChanged   Change = "script-changed"
)

// Review is how an update changes what a plugin runs.
type Review struct {
	HookChanges   []HookChange   `json:"hookChanges,omitempty"`
	ServerChanges []ServerChange `json:"serverChanges,omitempty"`
	RuleChanges   []RuleChange   `json:"ruleChanges,omitempty"`
	// RunningFiles are the changed files that run or may run, are always-on rules, or declare what runs.
	RunningFiles []FileChange `json:"runningFiles,omitempty"`
	// OtherFiles are all other changed files, if the Update asks for them.
	OtherFiles []FileChange `json:"otherFiles,omitempty"`
	// OtherScripts are the changed scripts of a plugin that starts no code itself. A skill may run them.
	OtherScripts []string `json:"otherScripts,omitempty"`
	NewPrograms  []string `json:"newPrograms,omitempty"`
	NewRemarks   []Remark `json:"newRemarks,omitempty"`
}

// ServerChange is an MCP server that comes, goes or differs.
type ServerChange struct {
	Change Change `json:"change"`
	Server
}

// RuleChange is an always-on rule that comes, goes or differs.
type RuleChange struct {
	Change Change `json:"change"`
	Rule
}

// Role is why a file is part of what runs.
type Role string

// The roles.
const (
	Declaration Role = "declaration" // of the plugin, its hooks or its servers
	Used        Role = "code"        // one of Code.Files
	AlwaysOn    Role = "rule"
	// WithinReach is any other file of a plugin that runs code, unless it is known to be inert.
	WithinReach Role = "within-reach"
)

func (r Role) active() bool { return r == Used || r == AlwaysOn }

// FileChange is a file that comes, goes or differs.
type FileChange struct {
	Change Change `json:"change"`
	File   string `json:"file"`
	Role   Role   `json:"role,omitempty"`
	Diff   string `json:"diff,omitempty"`
	NoDiff string `json:"noDiff,omitempty"` // why there is none, although one was asked for
}

// Update is a plugin before and after a change.
type Update struct {
	Before, After *Plugin                // Before is nil for a new plugin
	Differing     []string               // the files that change, sorted
	Hooks         []hookfile.Hook        // those that run afterwards, as the installer writes them
	Off           map[*jsondoc.Node]bool // those of them that the user has switched off
	Differ        *Differ                // nil for no diffs
	AllFiles      bool                   // the files that do not run get diffs too
	Folder        string                 // what a diff puts before each path
}

// Review compares the two.
func (u Update) Review() Review {
	u.Before = cmp.Or(u.Before, &Plugin{})
	r := Review{HookChanges: u.compareHooks(), ServerChanges: u.compareServers(), RunningFiles: u.compareFiles()}
	running := map[string]Change{}
	for _, file := range r.RunningFiles {
		running[file.File] = file.Change
	}
	for _, rule := range u.After.Rules {
		if change := running[rule.File]; change == Updated {
			r.RuleChanges = append(r.RuleChanges, RuleChange{Updated, rule})
		} else if change != "" {
			r.RuleChanges = append(r.RuleChanges, RuleChange{Added, rule})
		}
	}
	for _, rule := range u.Before.Rules {
		if change := running[rule.File]; change == Removed || change == NotUsed {
			r.RuleChanges = append(r.RuleChanges, RuleChange{Removed, rule})
		}
	}
	for _, name := range u.Differing {
		file, from, to := u.sides(name)
		if running[name] != "" || from == nil && to == nil {
			continue
		}
		if to != nil && isScript(*to) {
			r.OtherScripts = append(r.OtherScripts, name)
		}
		if u.AllFiles {
			file.Diff, file.NoDiff = u.Differ.Diff(path.Join(u.Folder, name), from, to)
			r.OtherFiles = append(r.OtherFiles, file)
		}
	}
	r.NewPrograms = lists.Filter(u.After.Programs, func(program string) bool {
		return !slices.Contains(u.Before.Programs, program)
	})
	r.NewRemarks = NewRemarks(u.Before.Remarks, u.After.Remarks)
	return r
}

func (u Update) differs(name string) bool {
	_, found := slices.BinarySearch(u.Differing, name)
	return found
}

// NewRemarks returns those of after that before lacks. One that has only moved in its file is not new.
func NewRemarks(before, after []Remark) []Remark {
	known := map[Remark]bool{}
	for _, remark := range before {
		known[remark.withoutLine()] = true
	}
	return lists.Filter(after, func(remark Remark) bool { return !known[remark.withoutLine()] })
}

func (u Update) compareServers() (changes []ServerChange) {
	find := func(servers []Server, name string) int {
		return slices.IndexFunc(servers, func(server Server) bool { return server.Name == name })
	}
	for _, server := range u.After.Servers {
		if at := find(u.Before.Servers, server.Name); at < 0 {
			changes = append(changes, ServerChange{Added, server})
		} else if !u.Before.Servers[at].settings.Equal(server.settings) {
			changes = append(changes, ServerChange{Updated, server})
		}
	}
	for _, server := range u.Before.Servers {
		if find(u.After.Servers, server.Name) < 0 {
			changes = append(changes, ServerChange{Removed, server})
		}
	}
	return changes
}

func (u Update) compareFiles() (changes []FileChange) {
	before, after := u.Before.roles(), u.After.roles()
	reached := u.withinReach()
	names := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)), reached)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		file, from, to := u.sides(name)
		was, is := before[name], after[name]
		file.Role = cmp.Or(is, was, WithinReach)
		differs := u.differs(name)
		_, isReached := slices.BinarySearch(reached, name)
		switch {
		case from == nil && to == nil:
			continue
		case from == nil || to == nil:
		case is.active() && !was.active(), isReached && !differs:
			file.Change, from = NowUsed, nil // nobody has had a reason to read it, so all of it is shown
		case was.active() && !is.active():
			file.Change = NotUsed
		case !differs, !is.active() && tree.SameContent(*from, *to):
			continue
		}
		if file.Change != NotUsed || differs {
			file.Diff, file.NoDiff = u.Differ.Diff(path.Join(u.Folder, name), from, to)
		}
		changes = append(changes, file)
	}
	return changes
}

// withinReach returns the sorted files that a reviewer must see, whether or not anything was seen to use them:
// code finds its files in more ways than can be followed. With a plugin's first code, its old scripts count too.
func (u Update) withinReach() []string {
	if u.Differ == nil || !u.After.runsCode() {
		return nil
	}
	names := slices.Clone(u.Differing)
	ranBefore := u.Before.runsCode()
	for name, entry := range u.After.files.entries {
		if _, existed := u.Before.files.entries[name]; !existed || !ranBefore && isScript(entry) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	inert := u.After.inertAmong(names)
	return slices.DeleteFunc(names, func(name string) bool {
		_, isInert := slices.BinarySearch(inert, name)
		_, stays := u.After.files.entries[name]
		return isInert || !stays && forPeople(u.Before.files.entries[name])
	})
}

// sides returns a file before and after the update. It is nil where there is none.
func (u Update) sides(name string) (file FileChange, from, to *tree.Entry) {
	from, to = u.Before.files.shown(name), u.After.files.shown(name)
	file = FileChange{Change: Updated, File: name}
	if from == nil {
		file.Change = Added
	} else if to == nil {
		file.Change = Removed
	}
	return file, from, to
}

// roles returns the files that were seen to run, are always on, or declare hooks and servers.
func (p *Plugin) roles() map[string]Role {
	roles := map[string]Role{}
	if p.runsCode() {
		roles[layout.Manifest] = Declaration
	}
	add := func(declaredIn string, code Code) {
		roles[declaredIn] = cmp.Or(roles[declaredIn], Declaration)
		for _, name := range code.Files {
			roles[name] = Used
		}
	}
	for _, hook := range p.Hooks {
		add(hook.File, hook.Code)
	}
	for _, server := range p.Servers {
		add(server.File, server.Code)
	}
	for _, rule := range p.Rules {
		roles[rule.File] = AlwaysOn
	}
	return roles
}

// maxDiffs is how many bytes of diffs one Differ makes.
const maxDiffs = 8_000_000

// Differ makes masked diffs. It reads no large file, and stops when the diffs are more than anyone would read.
type Differ struct{ made int }

// Diff returns the unified diff between two files, of which one may be nil, or else why there is none.
// A nil Differ returns neither.
func (d *Differ) Diff(name string, before, after *tree.Entry) (diff, whyNot string) {
	if d == nil {
		return "", ""
	}
	if d.made > maxDiffs {
		return "", "the diffs before it reached the limit of 8 MB"
	}
	labels, texts := [2]string{"/dev/null", "/dev/null"}, [2][]byte{}
	for side, entry := range []*tree.Entry{before, after} {
		if entry == nil {
			continue
		}
		labels[side] = []string{"a/", "b/"}[side] + name
		if texts[side], whyNot = textOf(*entry); whyNot != "" {
			return "", whyNot
		}
	}
	diff = udiff.Unified(labels[0], labels[1], string(texts[0]), string(texts[1]))
	d.made += len(diff)
	switch {
	case diff != "":
		return secret.MaskDiff(diff, string(texts[0]), string(texts[1])), ""
	case before == nil || after == nil:
		return "", "it is empty"
	}
	return "", "its text is the same"
}

// HookChange is a hook that runs from now on, runs other code, or runs no more.
type HookChange struct {
	Change   Change `json:"change,omitempty"`
	Event    string `json:"event"`
	Matcher  string `json:"matcher,omitempty"`
	Command  string `json:"command"`
	Disabled bool   `json:"disabled,omitempty"` // the user has switched it off
}

// DescribeHook names a hook by its event, matcher and command.
func DescribeHook(hook hookfile.Hook) HookChange {
	text := cmp.Or(command.WithArgs(command.Linux, hook.Command, hook.Args), "prompt: "+hook.Node.Get("prompt").Str())
	return HookChange{Event: cmp.Or(hook.Event, hook.Key.Text), Matcher: hook.Matcher, Command: text}
}

// compareHooks knows a hook by its event, matcher and command. Those that share all three pair up in order.
func (u Update) compareHooks() (changes []HookChange) {
	note := func(hook hookfile.Hook, change Change) {
		described := DescribeHook(hook)
		described.Change, described.Disabled = change, u.Off[hook.Node]
		changes = append(changes, described)
	}
	unpaired := map[HookChange][]hookfile.Hook{}
	for _, hook := range u.Before.running {
		unpaired[DescribeHook(hook)] = append(unpaired[DescribeHook(hook)], hook)
	}
	for _, hook := range u.Hooks {
		earlier := unpaired[DescribeHook(hook)]
		if len(earlier) == 0 {
			note(hook, Added)
			continue
		}
		unpaired[DescribeHook(hook)] = earlier[1:]
		if !earlier[0].Node.Equal(hook.Node) {
			note(hook, SettingsChanged)
		}
		if slices.ContainsFunc(Resolve(u.After.files.root, hook.Command).Runs, func(run command.Run) bool {
			return u.differs(u.After.files.nameOf(run.Script))
		}) {
			note(hook, ScriptChanged)
		}
	}
	for _, hook := range u.Before.running {
		if left := unpaired[DescribeHook(hook)]; len(left) > 0 && left[0].Node == hook.Node {
			unpaired[DescribeHook(hook)] = left[1:]
			note(hook, Removed)
		}
	}
	return changes
}

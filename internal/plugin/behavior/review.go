package behavior

import (
	"cmp"
	"path"
	"slices"

	"github.com/aymanbagabas/go-udiff"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Change is what an update does to a server, a rule or a file.
type Change string

// The changes. A file is NowUsed if it was there before, but nothing ran it; NotUsed is the reverse.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Updated Change = "updated"
	NowUsed Change = "now-used"
	NotUsed Change = "no-longer-used"
)

// Review is how an update changes what a plugin runs, apart from its list of hooks.
type Review struct {
	ServerChanges []ServerChange `json:"serverChanges,omitempty"`
	RuleChanges   []RuleChange   `json:"ruleChanges,omitempty"`
	// RunningFiles are the changed files that run or are always-on rules, or that declare what runs.
	RunningFiles []FileChange `json:"runningFiles,omitempty"`
	// OtherFiles are all other changed files, if the Update asks for them.
	OtherFiles []FileChange `json:"otherFiles,omitempty"`
	// OtherScripts are changed scripts that no hook or server was seen to use. A skill may.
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
	Declaration Role = "declaration" // of hooks or servers
	Used        Role = "code"        // one of Code.Files
	AlwaysOn    Role = "rule"
)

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
	Before, After *Plugin  // Before is nil for a new plugin
	Differing     []string // the files that change, sorted
	HooksDiffer   bool
	Differ        *Differ // nil for no diffs
	AllFiles      bool    // the files that do not run get diffs too
	Folder        string  // what a diff puts before each path
}

// Review compares the two.
func (u Update) Review() Review {
	u.Before = cmp.Or(u.Before, &Plugin{})
	var r Review
	r.ServerChanges = u.compareServers()
	r.RunningFiles = u.compareFiles(len(r.ServerChanges) > 0)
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
		if running[name] != "" {
			continue
		}
		if entry, stays := u.After.files.entries[name]; stays && isScript(entry) {
			r.OtherScripts = append(r.OtherScripts, name)
		}
		if u.AllFiles {
			r.OtherFiles = append(r.OtherFiles, u.compareOther(name))
		}
	}
	for _, program := range u.After.Programs {
		if !slices.Contains(u.Before.Programs, program) {
			r.NewPrograms = append(r.NewPrograms, program)
		}
	}
	r.NewRemarks = NewRemarks(u.Before.Remarks, u.After.Remarks)
	return r
}

// NewRemarks returns those of after that before lacks. One that has only moved in its file is not new.
func NewRemarks(before, after []Remark) []Remark {
	known := map[Remark]bool{}
	for _, remark := range before {
		known[remark.withoutLine()] = true
	}
	return slices.DeleteFunc(slices.Clone(after), func(remark Remark) bool { return known[remark.withoutLine()] })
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

func (u Update) compareFiles(serversDiffer bool) (changes []FileChange) {
	before, after := u.Before.running(u.HooksDiffer, serversDiffer), u.After.running(u.HooksDiffer, serversDiffer)
	var names []string
	for _, roles := range []map[string]Role{before, after} {
		for name := range roles {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		old, existed := u.Before.files.entries[name]
		fresh, exists := u.After.files.entries[name]
		_, differs := slices.BinarySearch(u.Differing, name)
		file := FileChange{File: name, Role: cmp.Or(after[name], before[name])}
		from, to := &old, &fresh
		switch {
		case !existed && !exists:
			continue
		case !existed:
			file.Change, from = Added, nil
		case !exists:
			file.Change, to = Removed, nil
		case file.Role == Declaration && tree.SameContent(old, fresh):
			continue
		case file.Role == Declaration:
			file.Change = Updated
		case before[name] == "": // nobody has had a reason to read it, so all of it is shown
			file.Change, from = NowUsed, nil
		case after[name] == "":
			changes = append(changes, FileChange{Change: NotUsed, File: name, Role: file.Role})
			continue
		case differs:
			file.Change = Updated
		default:
			continue
		}
		file.Diff, file.NoDiff = u.Differ.Diff(path.Join(u.Folder, name), from, to)
		changes = append(changes, file)
	}
	return changes
}

// compareOther returns the change of a file that does not run.
func (u Update) compareOther(name string) FileChange {
	old, existed := u.Before.files.entries[name]
	fresh, exists := u.After.files.entries[name]
	file, from, to := FileChange{Change: Updated, File: name}, &old, &fresh
	switch {
	case !existed && !exists:
		file.NoDiff = "it is no regular file"
		return file
	case !existed:
		file.Change, from = Added, nil
	case !exists:
		file.Change, to = Removed, nil
	}
	file.Diff, file.NoDiff = u.Differ.Diff(path.Join(u.Folder, name), from, to)
	return file
}

// running returns the files that run or are always on, and if asked those that declare hooks and servers.
func (p *Plugin) running(hooksFiles, serversFiles bool) map[string]Role {
	roles := map[string]Role{}
	add := func(declaredIn string, declaration bool, code Code) {
		if declaration {
			roles[declaredIn] = cmp.Or(roles[declaredIn], Declaration)
		}
		for _, name := range code.Files {
			roles[name] = Used
		}
	}
	for _, hook := range p.Hooks {
		add(hook.File, hooksFiles, hook.Code)
	}
	for _, server := range p.Servers {
		add(server.File, serversFiles, server.Code)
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
		return secret.MaskDiff(diff), ""
	case before == nil || after == nil:
		return "", "it is empty"
	}
	return "", "its text is the same"
}

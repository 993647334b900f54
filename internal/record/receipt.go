package record

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Format is that of every receipt that is written. All earlier ones are read: 2 added disabled hooks and a folder
// in a repository, 3 the included paths. A release refuses a later format, where it would overlook and undo things.
const Format = 3

// A receipt lists every installed file, so it may be larger than a user's file.
const maxReceiptSize = 128 << 20

// Where a plugin's hooks are registered.
const (
	HooksManifest = "manifest"
	HooksUser     = "user"
	HooksProject  = "project"
)

// Receipt records one install. That of a project is committed, so it holds no
// time and no path of this machine, and whoever reads it trusts none of its paths.
type Receipt struct {
	Format int    `json:"formatVersion"`
	Mode   Mode   `json:"mode"`
	Name   string `json:"name"` // of the marketplace, or of the single plugin
	Token  string `json:"token,omitempty"`
	// Occurrence is the index of our entry in workspaceOpen; nil if we own none.
	Occurrence *int     `json:"occurrence"`
	Options    Options  `json:"options"`
	Source     Source   `json:"source,omitzero"`
	Plugins    []Plugin `json:"plugins"`
	// Rule is the digest, after tree.LF, of the rule that we wrote, if we did.
	Rule string `json:"rule,omitempty"`
	// Entries are the plugins' hooks that we moved into a hooks file.
	Entries   []hookfile.Entry `json:"entries,omitempty"`
	HooksFile hookfile.Trace   `json:"hooksFile,omitzero"`
	// Folders exist only because of our installs, and go with the last if they are empty.
	Folders []string `json:"createdFolders,omitempty"`
	// KeepRoot says that an empty folder stood where the managed root is.
	KeepRoot bool     `json:"keepRoot,omitempty"`
	Profile  *Binding `json:"profile,omitempty"`
	Commit   string   `json:"stagedCommit,omitempty"` // of a staged marketplace
	Files
}

// Options are the flags of an install that its updates reuse.
type Options struct {
	Plugins []string `json:"plugins,omitempty"` // empty means all
	Exclude []string `json:"exclude,omitempty"`
	Skills  []string `json:"skills,omitempty"`  // empty means all
	Include []string `json:"include,omitempty"` // slash paths in the source, copied though its git ignores them
	NoRule  bool     `json:"noRule,omitempty"`
	Hooks   string   `json:"hooks"`
	// Accepted holds the findings that were there when --ignore was given.
	Accepted []Accepted `json:"accepted,omitempty"`
	// Ignore holds codes that are excused wherever they occur. Only earlier releases add to it.
	Ignore      []string   `json:"ignore,omitempty"`
	AllowEvents []string   `json:"allowEvents,omitempty"`
	Disabled    []Disabled `json:"disabled,omitempty"`
}

// Accepted is one finding that does not count against an install.
type Accepted struct {
	Code string `json:"code"`
	At   string `json:"at"` // the finding's Anchor
}

// Excuses reports whether the options keep a finding from counting.
func (o Options) Excuses(f diag.Finding) bool {
	names := func(key string) bool { return strings.EqualFold(key, f.Code) || strings.EqualFold(key, f.Name) }
	return slices.ContainsFunc(o.Ignore, names) || slices.Contains(o.Accepted, Accepted{f.Code, f.Anchor})
}

// Plugin is one installed plugin.
type Plugin struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Description is what a staged marketplace shows of it.
	Description string    `json:"description,omitempty"`
	Source      Source    `json:"source,omitzero"` // set if it comes from a repository of its own
	Portable    *Portable `json:"portable,omitempty"`
}

// Portable describes a prepared Agent Plugins package.
type Portable struct {
	Skills          []string `json:"skills,omitempty"`
	Servers         []string `json:"mcpServers,omitempty"`
	DisabledServers []string `json:"disabledMcpServers,omitempty"`
	// Attested is the user's own word that it is active. It is never an observation.
	Attested bool `json:"attested,omitempty"`
}

// WithAttestation returns a copy that has the user's word.
func (p Portable) WithAttestation() *Portable {
	p.Attested = true
	return &p
}

// Binding ties a profile install to one physical folder.
type Binding struct {
	Path     string `json:"path"`
	Identity string `json:"identity"`
}

// Local is what holds for this machine only.
type Local struct {
	Format int    `json:"formatVersion"`
	Source string `json:"source,omitempty"`
	// Written is what hookproof last put into the plugins' folders here. Where git ignores those,
	// a pull changes the receipt and leaves them, and only this tells them from edited files.
	Written Files `json:"written,omitzero"`
}

// LocalFormat is the format of a Local.
const LocalFormat = 1

// HasPlugin reports whether the install's receipt lists a plugin.
func (i *Install) HasPlugin(name string) bool {
	return slices.ContainsFunc(i.Plugins(), func(p Plugin) bool { return p.Name == name })
}

// InstalledOverItself reports whether the source lay in the base. Earlier releases
// allowed that in a profile, so the installed files may be the only copy.
func (r *Receipt) InstalledOverItself(basePath string) bool {
	return r.Profile != nil && tree.Within(filepath.Join(r.Profile.Path, basePath), r.Source.Folder())
}

// Encode returns a Receipt or a Local as it is stored.
func Encode(record any) []byte {
	data, _ := jsondoc.Marshal(record, "  ") // texts, whole numbers and parsed JSON always encode
	return append(data, '\n')
}

// readReceipt fills in the receipt and the state that follows from it.
func (i *Install) readReceipt() {
	doc, err := jsondoc.ReadUpTo(i.ReceiptPath, maxReceiptSize)
	if err == nil {
		err = doc.Unambiguous()
	}
	i.State, i.Err = Lost, err
	if err != nil {
		i.Salvage = i.salvage()
		return
	}
	format, receipt := doc.Root.Get("formatVersion"), &Receipt{}
	switch number, _ := format.Float(); {
	case number > Format:
		cause := fmt.Sprintf("has format %s, and this release reads up to %d", format.Text, Format)
		i.State, i.Err = Newer, doc.Reject(format, cause, "upgrade hookproof")
	case format == nil && i.Committed && (doc.Root.Get("hookAdded") != nil || doc.Root.Get("hooksFileExisted") != nil):
		i.State, i.Receipt = Legacy, i.legacyReceipt(doc.Root)
	case doc.Decode(receipt) != nil || receipt.Mode != i.Mode || !receipt.sound():
		i.Err = doc.Reject(doc.Root, "is not a receipt that hookproof wrote", "restore it")
	default:
		i.State, i.Receipt = Recorded, receipt
	}
}

// salvage reads our own side of a merge conflict, for the options and for what
// was added to the user's files. Failing that, it presumes what does no harm.
func (i *Install) salvage() *Receipt {
	data, _ := tree.ReadFile(i.ReceiptPath, maxReceiptSize)
	var ours []byte
	theirs := false
	for line := range bytes.Lines(data) {
		switch marker := string(line[:min(len(line), 7)]); {
		case marker == "=======" || marker == "|||||||" || marker == ">>>>>>>":
			theirs = marker != ">>>>>>>"
		case marker != "<<<<<<<" && !theirs:
			ours = append(ours, line...)
		}
	}
	var side Receipt
	doc, err := jsondoc.Parse("", ours)
	if err == nil && doc.Root.Decode(&side) == nil && side.Mode == i.Mode && side.sound() {
		return &Receipt{
			Mode: i.Mode, Options: side.Options, Source: side.Source,
			HooksFile: side.HooksFile, Folders: side.Folders, Entries: side.Entries,
		}
	}
	if !i.Committed {
		return nil
	}
	return presumedReceipt()
}

// sound reports whether every name in the receipt is safe to act on.
func (r *Receipt) sound() bool {
	return r.Format >= 1 && r.Format <= Format && (r.Mode != ProjectMode || layout.ValidToken(r.Token)) &&
		(r.Mode == ProjectMode || r.Profile != nil) &&
		slices.Contains([]string{HooksManifest, r.Mode.Layout("").MovedHooks}, r.Options.Hooks) &&
		!slices.ContainsFunc(r.Plugins, func(p Plugin) bool { return p.Name != Slug(p.Name) }) &&
		!slices.ContainsFunc(r.Entries, func(e hookfile.Entry) bool { return e.Value.Get(Tag) == nil }) &&
		!slices.ContainsFunc(slices.Concat(r.Folders, r.Paths()), func(name string) bool {
			return name != path.Clean(name) || path.IsAbs(name) || strings.HasPrefix(name+"/", "../")
		})
}

// Slug turns a marketplace's name into one that is safe as a file name. A
// plugin's name is its own slug.
func Slug(name string) string {
	slug := strings.Trim(strings.Map(func(r rune) rune {
		if (r >= 'a' && r <= 'z') || (r >= '0' && r <= '9') || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(name)), ".-")
	return cmp.Or(slug, "marketplace")
}

// presumedReceipt stands for a project install that did not record what it
// added: an empty workspaceOpen and an empty rules folder go with it.
func presumedReceipt() *Receipt {
	return &Receipt{
		Mode: ProjectMode, Options: Options{Hooks: HooksManifest}, Folders: []string{layout.ProjectRules},
		HooksFile: hookfile.Trace{Keys: []string{"hooks." + cursor.WorkspaceOpen}},
	}
}

// legacyReceipt translates the receipt of the earlier Node installer. That one
// has no file digests, so the result lists no files.
func (i *Install) legacyReceipt(old *jsondoc.Node) *Receipt {
	receipt := presumedReceipt()
	if token := old.Get("hookToken").Str(); layout.ValidToken(token) {
		receipt.Token = token
		if index, _ := old.Get("hookIndex").Float(); old.Get("hookAdded").True() {
			receipt.Occurrence = new(int(min(max(index, -1), 1<<30)))
		}
	}
	if !old.Get("ruleFileExisted").True() {
		receipt.Rule = old.Get("ruleSha256").Str()
	}
	if existed := old.Get("hooksFileExisted"); existed.Is(jsondoc.Bool) && !existed.True() {
		receipt.HooksFile.Created = true
		receipt.Folders = append(receipt.Folders, cursor.Folder)
	}
	if doc, err := jsondoc.Read(filepath.Join(i.Base, layout.Inventory)); err == nil {
		receipt.Name = doc.Root.Get("name").Str()
		for _, entry := range doc.Root.Get("plugins").Elements() {
			plugin := Plugin{Name: Slug(entry.Get("name").Str()), Version: entry.Get("version").Str()}
			receipt.Plugins = append(receipt.Plugins, plugin)
		}
	}
	return receipt
}

// Union returns the names of all lists, sorted and each once, as a receipt stores them.
func Union(groups ...[]string) []string {
	names := slices.Concat(groups...)
	slices.Sort(names)
	return slices.Compact(names)
}

// Without returns the names that are not among the unwanted ones.
func Without(names, unwanted []string) []string {
	drop := map[string]bool{}
	for _, name := range unwanted {
		drop[name] = true
	}
	return lists.Filter(names, func(name string) bool { return !drop[name] })
}

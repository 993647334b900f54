package canary

import (
	"bytes"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Names in a canary's folder.
const (
	recordFile  = "record.json"
	arrivalsDir = "arrivals"
	openedDir   = "plugin"
)

const localPlugin = cursor.LocalPlugins + "/" + Name

// site is a profile or a project. Each holds all that is needed to clean it.
type site struct{ txn.Target }

func (s site) isProfile() bool             { return s.Work == "." }
func (s site) hooksFile() string           { return path.Join(s.Work, cursor.HooksFile) }
func (s site) inFolder(name string) string { return path.Join(s.Work, Name, name) }
func (s site) abs(name string) string      { return filepath.Join(s.Root, filepath.FromSlash(name)) }

// folders lists those that planting may have to create, innermost first.
func (s site) folders() []string {
	if s.isProfile() {
		return []string{cursor.LocalPlugins, path.Dir(cursor.LocalPlugins), s.Work}
	}
	return []string{s.Work}
}

// record is what a canary leaves for whoever removes it.
type record struct {
	PID     int       `json:"pid"`
	Expires time.Time `json:"expires"`
	Sibling string    `json:"sibling,omitempty"` // the root of the other site

	Plugin  bool           `json:"plugin,omitempty"`  // the local plugin is ours
	Created []string       `json:"created,omitempty"` // which of folders
	Trace   hookfile.Trace `json:"trace"`

	// The hooks file as it was, so that getting it back does not count as a change of its hooks.
	Digest  string    `json:"digest,omitempty"`
	Changed time.Time `json:"changed,omitzero"`
}

// record returns nil if the site has no canary's folder that can be shown to be ours.
func (s site) record() *record {
	var rec record
	data, err := tree.ReadFile(s.abs(s.inFolder(recordFile)), 1<<20)
	if err != nil || json.Unmarshal(data, &rec) != nil || rec.PID <= 0 {
		return nil
	}
	return &rec
}

// running needs no lock: the expiry bounds the harm of a process number that is used again.
func (r *record) running(now time.Time) bool {
	return r != nil && now.Before(r.Expires) && alive(r.PID)
}

// Trace is a canary that was found on disk.
type Trace struct {
	Path    string // its folder, or the hooks file if only entries are left; empty if there is none
	Running bool   // its process is still waiting
	PID     int
}

// Inspect looks for a canary in a profile or project, and changes nothing.
func Inspect(target txn.Target, now time.Time) Trace {
	s := site{target}
	if rec := s.record(); rec != nil {
		return Trace{Path: s.abs(s.inFolder(".")), Running: rec.running(now), PID: rec.PID}
	}
	// Entries outlive their folder when they are committed, or when git cleans what it ignores.
	file := s.abs(s.hooksFile())
	if data, err := tree.ReadFile(file, jsondoc.MaxSize); err == nil && bytes.Contains(data, []byte(Name)) {
		if doc, err := jsondoc.Parse(file, data); err == nil && len(canariesIn(doc.Root)) > 0 {
			return Trace{Path: file}
		}
	}
	return Trace{}
}

func canariesIn(document *jsondoc.Node) []hookfile.Entry {
	return slices.DeleteFunc(hookfile.Entries(document), func(entry hookfile.Entry) bool {
		return !IsCommand(entry.Value.Get("command").Str())
	})
}

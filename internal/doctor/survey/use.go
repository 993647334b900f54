package survey

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// For returns the options for another host, whose profile is where that host looks for it.
func (o Options) For(h *host.Host) Options {
	if h == cmp.Or(o.Host, cursor.Host) {
		o.Host = h
		return o
	}
	o.Host, o.Profile = h, ""
	if moved := o.Getenv(h.FolderVariable); h.FolderVariable != "" && filepath.IsAbs(moved) {
		o.Profile = moved
	} else if o.Home != "" {
		o.Profile = filepath.Join(o.Home, h.Folder)
	}
	return o
}

// SignOfUse returns a file of the host's own that holds hooks, enables plugins or publishes one, or "" if there is
// none. It is much cheaper than a survey.
func (o Options) SignOfUse() string {
	s := newSurvey(o)
	for _, file := range s.files() {
		if !s.leavesScope(file.Path) && s.declaresHooks(file) {
			return file.Path
		}
	}
	var signs []string
	if rules := s.Host.Plugins; s.Project != "" {
		signs = []string{filepath.Join(s.Project, rules.Manifests[0]), filepath.Join(s.Project, rules.Marketplaces[0])}
	}
	if s.IsCursor() && s.Profile != "" {
		signs = append(signs, filepath.Join(s.Profile, cursor.LocalPlugins), filepath.Join(s.Profile, cursor.PluginCache))
	}
	if at := slices.IndexFunc(signs, tree.Seen); at >= 0 {
		return signs[at]
	}
	return ""
}

// declaresHooks reports whether a file may bring hooks. One that cannot be read may.
func (s *Survey) declaresHooks(file host.File) bool {
	if !file.Settings {
		return tree.Seen(file.Path)
	}
	doc, err := readPlace(file)
	if err != nil {
		fault, ok := errors.AsType[*jsondoc.Error](err)
		return !tree.Absent(err) && (!ok || fault.Fault != jsondoc.Empty)
	}
	return s.holdsHooks(doc.Root) ||
		!s.ProjectOnly && len(enabledIn([]settingsFile{{Doc: doc}}, s.Host.Settings.Enabled)) > 0
}

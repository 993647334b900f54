package tree

import "path/filepath"

// Drafts holds files as they would be after a change that is not written yet, by their Location.
// The Path of a file that is to be renamed is its new one.
type Drafts map[string]Entry

// Of returns the draft that stands in for a file, under whichever name links give it.
func (d Drafts) Of(name string) (Entry, bool) {
	if len(d) == 0 {
		return Entry{}, false
	}
	draft, found := d[Location(name)]
	return draft, found
}

// Location returns the physical path of a file, or the one that it would have if it were created.
func Location(name string) string {
	if physical, err := Physical(name); err == nil {
		return physical
	}
	if folder, err := Physical(filepath.Dir(name)); err == nil {
		return filepath.Join(folder, filepath.Base(name))
	}
	return filepath.Clean(name)
}

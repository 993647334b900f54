package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/follow"
	"github.com/hookproof/hookproof/internal/text/page"
)

// move gives a file of the draft another name in its folder.
func (d *draft) move(file txn.File, edit diag.Edit) {
	from, to := tree.Location(edit.File), tree.Location(edit.MoveTo)
	d.files[from] = txn.File{Path: file.Path, Before: file.Before}
	d.files[to] = txn.File{Path: strings.TrimSuffix(file.Path, filepath.Base(from)) + filepath.Base(to), After: file.After}
	d.moved[from] = to
}

// objectionToMove says what may still need a file under its old name.
func (p *prover) objectionToMove(d *draft, edit diag.Edit) error {
	s, name := d.surveys[0], filepath.Base(edit.File)
	if _, err := tree.Readlink(edit.File); err == nil {
		return errors.New("it is a link")
	}
	if _, drafted := d.files[tree.Location(edit.MoveTo)]; drafted || tree.Seen(edit.MoveTo) {
		return fmt.Errorf("%s exists", filepath.Base(edit.MoveTo))
	}
	if p.references == nil {
		p.references = findReferences(s)
	}
	pattern, location := filepath.Base(filepath.Dir(edit.File))+"/*", tree.Location(edit.File)
	for _, file := range slices.Sorted(maps.Keys(p.references)) {
		text := p.references[file]
		_, glob, isGlob := strings.Cut(text, pattern)
		isLink := len(text) <= len(location) && tree.Within(text, location) // most texts are too long for a path
		if file != edit.File && (script.IndexWord(text, name) >= 0 || isLink ||
			isGlob && script.IndexWord(strings.TrimLeft(glob, "*/."), filepath.Ext(name)[1:]) == 0) {
			return fmt.Errorf("%s refers to it", page.View{Project: s.Project, Home: s.Home}.Path(file))
		}
	}
	return nil
}

// findReferences returns the text of each file from which an agent or a hook may be sent to a rule, and of each
// link the place that it leads to. Those are the hooks' code, the project's top, and what lies in its hidden folders.
func findReferences(s *survey.Survey) map[string]string {
	const depth = 4
	texts := s.Texts()
	_ = filepath.WalkDir(s.Project+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		name, _ := page.Below(s.Project, path)
		switch {
		case err != nil || tree.SameFile(path, s.Project):
		case entry.IsDir():
			if !strings.HasPrefix(name, ".") || strings.Count(name, "/") >= depth ||
				slices.Contains([]string{".git", ".venv", ".next", ".cache", "node_modules"}, entry.Name()) {
				return fs.SkipDir
			}
		case tree.KindOf(entry.Type()) == tree.Link:
			texts[path] = tree.Location(path)
		default:
			if data, _ := tree.ReadFile(path, follow.MaxHookSize); !slices.Contains(data, 0) {
				texts[path] = string(data)
			}
		}
		return nil //nolint:nilerr // a folder that cannot be read sends nobody to a rule, and the walk goes on
	})
	return texts
}

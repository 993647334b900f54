package replay

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// The reasons for which a play may not have a file. They read on from "it".
var (
	errExists  = errors.New("exists already, and a hook could change it")
	errOutside = errors.New("lies outside the project")
)

// provideFiles makes the files that an event is about, and reports whether the event may be raised.
// Formatters act on the files of an event that follows an action, so each must be one that the play made.
func (p *Play) provideFiles(event host.Event, payload *jsondoc.Node, trials []*Trial, events []string) bool {
	if event.Blocks {
		happens := len(events) > len(p.Before(event.Host))
		if p.Kind == host.ActionRead && p.Content != nil && event.Subject != host.SubjectTool && happens {
			_ = p.claim(p.file(), true) // for a guard that opens it; the payload has the content in any case
		}
		return true
	}
	names := filesIn(payload)
	if len(names) == 0 && (p.Kind == host.ActionWrite || p.Kind == host.ActionDelete) {
		names = []string{p.file()} // the payload names it inside a patch
	}
	for _, name := range names {
		path := p.stage.Absolute(name)
		if err := p.claim(path, p.Kind == host.ActionWrite || len(running(trials)) > 0); err != nil {
			p.Withheld = p.stage.show(path) + " was not written: it " + err.Error()
			return false
		}
	}
	return true
}

// filesIn returns the files that a payload names, and that a hook may therefore change.
func filesIn(payload *jsondoc.Node) (files []string) {
	input := payload.Get("tool_input")
	if doc, err := jsondoc.Parse("", []byte(input.Str())); err == nil { // the MCP events give it as text
		input = doc.Root
	}
	named := []*jsondoc.Node{payload.Get("file_path"), input.Get("file_path")}
	for _, node := range append(named, payload.Get("modified_files").Elements()...) {
		if node.Str() != "" {
			files = append(files, node.Text)
		}
	}
	return files
}

// claim makes sure that a path names no file of the user's. If the file is needed, it makes it.
func (p *Play) claim(path string, needed bool) error {
	s := p.stage
	made := slices.ContainsFunc(p.files, func(f *scratchFile) bool { return f.path == path })
	switch {
	case made, path == s.File, path == s.scratch:
		return nil
	case !s.inside(path):
		return errOutside
	case tree.Seen(path):
		return errExists
	case !needed:
		return nil
	}
	file := &scratchFile{text: host.SampleFileContent}
	if p.Kind != host.ActionEvent {
		file.text = cmp.Or(p.input.Get("content"), p.Content).Str()
	}
	p.files = append(p.files, file)
	if err := file.create(s.Workspace, path); err != nil {
		return errors.New("cannot be written: " + tree.Reason(err))
	}
	if p.Kind == host.ActionDelete {
		return os.Remove(path)
	}
	return nil
}

// removeFiles takes away what the play made, but for a file into which somebody else has saved something.
func (p *Play) removeFiles(ctx context.Context) {
	for _, file := range slices.Backward(p.files) {
		text, err := p.stage.ReadInside(file.path)
		if err == nil && p.Kind == host.ActionWrite && file.path == p.file() {
			p.Written = &text
		}
		foreseen := text == file.text || p.Leaves != nil && text == p.Leaves.Text
		if file.path == "" || tree.Absent(err) || err == nil && (foreseen || p.hooksWrote(ctx, file, text)) {
			p.Left = append(p.Left, file.remove()...)
		} else {
			_ = file.root.Close()
			p.Left = append(p.Left,
				p.stage.show(file.path)+" is still there: it changed, and not in a way that the hooks repeat")
		}
	}
}

// hooksWrote tells the work of a formatter from what the user saved under the same name meanwhile. Nothing on disk
// shows who wrote a file, so the hooks get a twin of it where no user looks, and must make the same of that.
func (p *Play) hooksWrote(ctx context.Context, file *scratchFile, text string) bool {
	twin := &scratchFile{text: file.text}
	defer func() { p.Left = append(p.Left, twin.remove()...) }()
	path := filepath.Join(filepath.Dir(file.path), "hookproof-"+rand.Text(), filepath.Base(file.path))
	if twin.create(p.stage.Workspace, path) != nil {
		return false
	}
	for _, trial := range p.Runs() {
		payload := bytes.ReplaceAll(trial.payload, []byte(jsondoc.Quote(file.path)), []byte(jsondoc.Quote(path)))
		if trial.Effect == host.Proceeds && !bytes.Equal(payload, trial.payload) {
			p.stage.Run(ctx, trial.Hook, payload)
		}
	}
	again, err := p.stage.ReadInside(path)
	// What a hook put beside the twin is nobody's: the folder's name is known to this play alone.
	_ = tree.RemoveScratch(filepath.Dir(path))
	return err == nil && again == text
}

// scratchFile is a file that a play made in the workspace, with the folders that it needed.
type scratchFile struct {
	text string
	path string // set once the file is made
	root *os.Root
	made []string // relative to root, each folder before its content
}

// create writes a new file below the workspace. Whether or not it fails, call remove afterwards.
func (s *scratchFile) create(workspace, path string) error {
	name, err := filepath.Rel(workspace, path)
	if err != nil {
		return err
	}
	// Through a root, no link can lead the write, or the removal, out of the workspace.
	if s.root, err = os.OpenRoot(workspace); err != nil {
		return err
	}
	for _, folder := range slices.Backward(tree.Parents(filepath.ToSlash(name))) {
		if _, err := s.root.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := s.root.Mkdir(folder, 0o777); err != nil {
			return err
		}
		s.made = append(s.made, folder)
	}
	file, err := s.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	s.path, s.made = path, append(s.made, name)
	_, err = file.WriteString(s.text)
	return errors.Join(err, file.Close())
}

// remove takes away what create made, and says what had to stay. A folder stays if something else was put into it.
func (s *scratchFile) remove() (left []string) {
	if s.root == nil {
		return nil
	}
	defer s.root.Close()
	for _, name := range slices.Backward(s.made) {
		// The root vouches that no link leads elsewhere. Its own Remove does nothing under Wine.
		_, err := s.root.Lstat(name)
		if err == nil {
			err = os.Remove(filepath.Join(s.root.Name(), name))
		}
		if err != nil && !tree.Absent(err) {
			why := tree.Reason(err)
			return []string{filepath.ToSlash(name) + ", which was made for the hooks, is still there: " + why}
		}
	}
	return nil
}

// inside reports whether a path, which need not exist, lies in the workspace once its links are followed.
func (s Stage) inside(path string) bool {
	existing := lists.Find(tree.Upward(path), tree.Seen)
	physical, err := tree.Physical(existing)
	if err != nil {
		physical = filepath.Dir(existing) // a link that leads nowhere
	}
	return tree.Within(s.Workspace, path) && tree.Contains(s.Workspace, physical)
}

// ReadInside returns the text of a file in the workspace. No file outside it is opened.
func (s Stage) ReadInside(path string) (string, error) {
	if !s.inside(path) {
		return "", errOutside
	}
	data, err := tree.ReadFile(path, jsondoc.MaxSize)
	return string(data), err
}

// show spells a path for a reader.
func (s Stage) show(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, s.Workspace+string(filepath.Separator)))
}

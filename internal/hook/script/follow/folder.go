package follow

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// This file notes what a hook expects of the folder in which it starts. The checks know whether that is the project.

// workingDir returns the working directory, as a script asks for it at some place.
func (e *evaluator) workingDir(at script.Place) *value {
	dir := e.process.dir.value
	if dir.isStartFolder {
		dir = dir.clone()
		dir.at = at
	}
	return dir
}

func (e *evaluator) changeDir(target *value) {
	if target.text == "-" { // the one before, which is not kept
		target = anything
	}
	e.set(e.process.dir, e.resolvePath(target))
}

// startFolder returns the folder in which the hook starts if a value can be no other, and otherwise nil.
func (e *evaluator) startFolder(v *value) *value {
	given := v.only(func(option *value) bool {
		return !option.isEmpty() && (option.kind != field || !e.lacks(option.read))
	})
	if given == nil || !given.isStartFolder {
		return nil
	}
	return given
}

// noteLookFor records that the hook looks for a file in the folder where it starts, and that none is there.
func (e *evaluator) noteLookFor(name *value) {
	if name.kind == template {
		rest, known := concat(name.parts[1:]...).constant()
		folder := e.startFolder(name.parts[0])
		if folder != nil && known && e.reader.presence(folder.text+rest) == command.Missing {
			e.fault(script.StartFolder, folder.at, strings.TrimLeft(rest, `/\`))
			return
		}
	}
	written, known := name.constant()
	if dir := e.startFolder(e.process.dir.value); dir != nil && known && bareName().MatchString(written) &&
		e.reader.presence(dir.text+"/"+written) == command.Missing {
		e.fault(script.StartFolderName, name.start(e.via), written)
	}
}

var bareName = pattern.Lazy(`^(\./)?\.?\w[\w./-]*$`)

// aboutRepository lists git's usual commands for the repository around the working directory.
var aboutRepository = strings.Fields("status diff log show rev-parse branch symbolic-ref ls-files add commit stash")

// noteGit records that git is asked about the repository around the folder where the hook starts.
func (e *evaluator) noteGit(args []*value, dir *value, at script.Place) {
	if len(args) > 2 && args[0].text == "-C" {
		dir, args = args[1], args[2:]
	}
	if len(args) > 0 && slices.Contains(aboutRepository, args[0].text) && e.startFolder(dir) != nil {
		e.fault(script.StartFolder, at, "git")
	}
}

// startsInStartFolder reports whether a path is made from that of the folder where the hook starts.
func (v *value) startsInStartFolder() bool {
	return v.isStartFolder || v.kind == template && v.parts[0].isStartFolder
}

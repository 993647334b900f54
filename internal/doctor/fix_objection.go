package doctor

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// objection looks for the harm of a repair that the doctor would not see in the result, and names the edited file.
func (p *prover) objection(d *draft, f diag.Finding) (file string, err error) {
	for _, edit := range f.Edits {
		if err := p.objectionTo(d, edit, f.Edits); err != nil {
			return edit.File, err
		}
	}
	return "", nil
}

func (p *prover) objectionTo(d *draft, edit diag.Edit, all []diag.Edit) error {
	s := d.surveys[0]
	if s.Managed(tree.Location(edit.File)) {
		return errors.New("it is a link into an installed plugin")
	}
	if _, err := d.open(edit); err != nil {
		return err
	}
	switch {
	case !edit.Create && tree.HardLinked(edit.File):
		return errors.New("it is a hard link, and its other name would not get the change")
	case edit.MoveTo != "":
		return p.objectionToMove(d, edit)
	case !edit.IsSplice(), edit.Widens:
		return nil
	case d.isDocument(edit.File):
		if rewritesProjectCommand(s, edit) && mirrorsHome(s) {
			return errors.New("the project looks like a copy of a home folder, where its paths mean other files")
		}
		return nil
	}
	for _, s := range d.surveys {
		for _, hook := range s.Hooks() {
			if err := dependsOnOldName(hook, edit, all); err != nil {
				return err
			}
		}
	}
	if through := p.sharedThrough(s, edit.File); through != "" {
		return fmt.Errorf("another agent's hooks may run it too, through %s",
			page.View{Project: s.Project, Home: s.Home}.Path(through))
	}
	return nil
}

// dependsOnOldName says why a hook's code may still need the name that one of some edits replaces.
func dependsOnOldName(hook *survey.Hook, edit diag.Edit, all []diag.Edit) error {
	code := hook.Script
	if code == nil {
		return nil
	}
	i := slices.IndexFunc(code.Files, func(file *script.File) bool { return tree.SameFile(file.Path, edit.File) })
	if i < 0 || edit.End > len(code.Files[i].Text) {
		return nil
	}
	edited := code.Files[i]
	old := edited.Text[edit.Start:edit.End]
	switch isExitCode := strings.Trim(old, "0123456789") == ""; {
	case len(code.Gaps) > 0 && isExitCode:
		return fmt.Errorf("code that was not read may lead to this exit: %s", code.Gaps[0].Reason)
	case len(code.Gaps) > 0:
		return fmt.Errorf("code that was not read may use %s: %s", old, code.Gaps[0].Reason)
	case isExitCode:
		return nil
	}
	for key := range code.OwnKeys {
		if key.Text == old && key.File == edited && key.Find(old).Offset == edit.Start {
			return fmt.Errorf("the same %s also reads data other than the payload", old)
		}
	}
	for _, file := range code.Files {
		var own []jsondoc.Edit
		for _, other := range all {
			if other.IsSplice() && tree.SameFile(other.File, file.Path) && other.End <= len(file.Text) {
				own = append(own, spliceOf(other))
			}
		}
		if line := lineWith(string(jsondoc.Apply([]byte(file.Text), own...)), old); line > 0 {
			return fmt.Errorf("line %d of %s also has the old name %s, and may need it", line, filepath.Base(file.Path), old)
		}
	}
	// The script's own name, as in "node check-path.js", is no use of the word.
	if script.IndexWord(strings.ReplaceAll(hook.Command, filepath.Base(edited.Path), ""), old) >= 0 {
		return fmt.Errorf("the hook's command also has the old name %s, and may need it", old)
	}
	return nil
}

// plainComment matches a line of comment that would evaluate nothing even if it were part of a long string.
var plainComment = pattern.Lazy("^\\s*(#\\s|//)[^${}`]*$")

// lineWith returns the number of the first line of code that holds a word, or 0.
func lineWith(text, word string) int {
	for i, line := range strings.Split(text, "\n") {
		if script.IndexWord(line, word) >= 0 && !plainComment().MatchString(line) {
			return i + 1
		}
	}
	return 0
}

// projectHooks returns the hooks of the project's own files.
func projectHooks(s *survey.Survey) []*survey.Hook {
	return slices.DeleteFunc(s.Hooks(), func(hook *survey.Hook) bool {
		return hook.Source.Kind != survey.Project && hook.Source.Kind != survey.ClaudeProject
	})
}

func rewritesProjectCommand(s *survey.Survey, edit diag.Edit) bool {
	return slices.ContainsFunc(projectHooks(s), func(hook *survey.Hook) bool {
		return hook.CommandNode != nil && hook.CommandNode.Start == edit.Start && hook.Source.Doc.Path == edit.File
	})
}

// mirrorsHome reports whether the project looks like a repository of dotfiles, whose hooks are written for the place
// that they are deployed to: by its name, by a shell's start-up file, or by a path below ~ that the project has.
func mirrorsHome(s *survey.Survey) bool {
	has := func(name string) bool { return tree.Seen(filepath.Join(s.Project, name)) }
	if strings.Contains(strings.ToLower(filepath.Base(s.Project)), "dotfiles") ||
		slices.ContainsFunc([]string{".bashrc", ".bash_profile", ".zshrc", ".profile", ".config/fish"}, has) {
		return true
	}
	return slices.ContainsFunc(projectHooks(s), func(hook *survey.Hook) bool {
		return slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool {
			name, inHome := page.Below(s.Home, run.Script)
			return inHome && !tree.Within(s.Project, run.Script) && has(name)
		})
	})
}

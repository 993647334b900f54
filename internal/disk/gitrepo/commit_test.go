package gitrepo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

// stage commits content and lays the result out as the installer does.
func (u *user) stage(previous string, content files) (dir, commit string) {
	u.t.Helper()
	dir = u.write(u.t.TempDir(), content)
	commit, gitDir, err := u.Commit(u.t.Context(), u.t.TempDir(), previous, u.scan(dir), "Stage")
	u.must(err)
	for _, entry := range gitDir {
		data, err := entry.Content()
		u.must(err)
		if entry.Kind == tree.Dir {
			u.must(os.Mkdir(filepath.Join(dir, entry.Path), entry.Mode))
		} else {
			u.must(os.WriteFile(filepath.Join(dir, entry.Path), data, entry.Mode))
		}
	}
	return dir, commit
}

func (u *user) verify(dir, commit string) []string {
	u.t.Helper()
	problems, err := u.Verify(u.t.Context(), dir, commit)
	u.must(err)
	return problems
}

func TestACommitIsTheSameWhateverTheUserConfigured(t *testing.T) {
	u := newUser(t)
	content := awkward()
	content[".gitattributes"], content[".gitignore"] = "* text=auto filter=up\n", "bin/\n"
	_, plain := u.stage("", content)
	u.meddle()
	u.Env = append(u.Env, "GIT_DEFAULT_HASH=sha256", "GIT_COMMITTER_NAME=other", "GIT_INDEX_FILE=elsewhere")
	dir, commit := u.stage("", content)
	if problems := u.verify(dir, commit); commit != plain || len(problems) > 0 {
		t.Errorf("got %s with %q, want %s", commit, problems, plain)
	}
	fetched, _, err := u.fetch(dir, "")
	u.must(err)
	u.wantFiles(fetched, content)
	u.Env = u.Env[:len(u.Env)-1]
	if status := u.git(dir, "--no-optional-locks", "-c", "core.fsmonitor=", "status", "--porcelain", "--ignored"); status != "" {
		t.Errorf("the user's git status shows\n%s", status)
	}
}

func TestACommitContinuesThePreviousHistory(t *testing.T) {
	u := newUser(t)
	old, first := u.stage("", files{"a": "1", "gone": ""})
	before := u.read(old)
	dir, second := u.stage(old, files{"a": "2"})
	u.wantFiles(old, before)
	u.must(os.RemoveAll(old))
	if log, problems := u.git(dir, "log", "--format=%H"), u.verify(dir, second); log != second+"\n"+first || len(problems) > 0 {
		t.Errorf("the log is %s, with %q", log, problems)
	}
	if _, _, err := u.Commit(t.Context(), t.TempDir(), old, nil, "m"); !errors.Is(err, ErrHistory) {
		t.Errorf("a lost history gives %v", err)
	}
}

func TestCommitRefusesWhatGitCannotHold(t *testing.T) {
	u := newUser(t)
	for want, entry := range map[string]tree.Entry{
		"nested git repository": {Path: "vendor/.git", Kind: tree.Dir},
		"not a regular file":    {Path: "pipe", Kind: tree.Other},
		"no such file":          {Path: "a", From: filepath.Join(u.home, "gone")},
	} {
		if _, _, err := u.Commit(t.Context(), t.TempDir(), "", []tree.Entry{entry}, "m"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestVerifyNamesEveryDifference(t *testing.T) {
	u := newUser(t)
	dir, commit := u.stage("", files{"changed": "a\n", "gone": "", "run*": "", "was-link@": "x", "same": ""})
	u.git(dir, "update-index", "--assume-unchanged", "changed")
	u.meddle()
	u.must(errors.Join(os.Remove(dir+"/gone"), os.Remove(dir+"/was-link"), os.Chmod(dir+"/run", 0o644)))
	u.write(dir, files{"changed": "a\r\n", "was-link": "x", "new": "", "sub/a.log": ""})
	want := []string{"changed was changed", "gone is missing", "run has a changed run bit", "was-link was changed",
		"new is not in the commit", "sub/a.log is not in the commit"}
	if got := u.verify(dir, commit); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestVerifyFindsADamagedRepository(t *testing.T) {
	u := newUser(t)
	for want, damage := range map[string]func(dir string){
		"HEAD is ":        func(dir string) { u.git(dir, "commit", "--allow-empty", "--message=theirs") },
		".git is missing": func(dir string) { u.must(os.RemoveAll(dir + "/.git")) },
		"the repository is damaged": func(dir string) {
			packs, _ := filepath.Glob(dir + "/.git/objects/pack/*.pack")
			data, err := os.ReadFile(packs[0])
			u.must(err)
			data[16] ^= 0xff
			u.must(os.WriteFile(packs[0], data, 0o644))
		},
	} {
		dir, commit := u.stage("", files{"a": "1"})
		damage(dir)
		if got := u.verify(dir, commit); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

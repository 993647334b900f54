package gitrepo

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/tree"
)

func (u *user) fetch(url, ref string) (string, Fetched, error) {
	dir := u.t.TempDir()
	fetched, err := u.Fetch(u.t.Context(), Remote{url, ref}, dir)
	return dir, fetched, err
}

func TestFetchGivesTheBlobsWhateverTheUserConfigured(t *testing.T) {
	u := newUser(t)
	want := awkward()
	source, _ := u.repository(want)
	want[".gitattributes"] = "*.txt filter=up export-ignore text eol=crlf ident working-tree-encoding=UTF-16\n"
	u.git(u.write(source, files{".gitattributes": want[".gitattributes"]}), "add", ".gitattributes")
	u.git(source, "commit", "--message=attributes")
	commit := u.git(source, "rev-parse", "HEAD")
	other, _ := u.repository(files{"a": ""})
	before := u.read(other)
	u.meddle()
	u.Env = append(u.Env, "GIT_DIR="+other+"/.git", "GIT_INDEX_FILE="+other+"/.git/index", "GIT_OBJECT_DIRECTORY="+other+"/.git/objects")
	var progress strings.Builder
	u.Progress = &progress

	dir, fetched, err := u.fetch("file://"+source, "")
	u.must(err)
	u.wantFiles(dir, want)
	u.wantFiles(other, before)
	if fetched.Commit != commit || len(fetched.Warnings) > 0 || !maps.Equal(fetched.Executable, map[string]bool{"bin/run.sh": true}) {
		t.Errorf("got %+v, want the commit %s", fetched, commit)
	}
	if !strings.Contains(progress.String(), "objects: 100%") {
		t.Errorf("the progress is %q", progress.String())
	}
}

func TestFetchFindsEachKindOfRef(t *testing.T) {
	u := newUser(t)
	source, first := u.repository(files{"v": "1"})
	second := u.commit(source, files{"v": "2"})
	u.git(source, "tag", "--annotate", "--message=two", "v2")
	u.git(source, "branch", "feature/x")
	u.git(source, "branch", "cafe")
	u.commit(source, files{"v": "3"})
	for _, protocol := range []string{"2", "0"} { // version 0 serves only the tips of refs
		u.configure("[protocol]\nversion = " + protocol + "\n")
		for ref, want := range map[string]string{"v2": second, "feature/x": second, "cafe": second, first: first, first[:8]: first} {
			if _, fetched, err := u.fetch(source, ref); err != nil || fetched.Commit != want {
				t.Errorf("%s gives %v, %v", ref, fetched.Commit, err)
			}
		}
	}
	for ref, want := range map[string]string{"nope": `no branch or tag "nope"`, strings.Repeat("1", 40): "has no commit"} {
		dir, _, err := u.fetch(source, ref)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", ref, err)
		}
		u.wantFiles(dir, files{})
	}
}

func TestFetchReadsASHA256Repository(t *testing.T) {
	u := newUser(t)
	source, commit := u.repository(files{"a": "1"}, "--object-format=sha256")
	if _, fetched, err := u.fetch(source, ""); err != nil || fetched.Commit != commit {
		t.Errorf("got %v, %v", fetched, err)
	}
}

func TestFetchFollowsRewritesAndHidesCredentials(t *testing.T) {
	u := newUser(t)
	source, commit := u.repository(files{"a": "1"})
	const url = "https://me:hunter22@example.invalid/"
	u.configure("[url \"" + filepath.Dir(source) + "/\"]\ninsteadOf = " + url + "\n")
	if _, fetched, err := u.fetch(url+filepath.Base(source), ""); err != nil || fetched.Commit != commit {
		t.Errorf("got %v, %v", fetched, err)
	}
	_, _, err := u.fetch(url+"gone?token=sesame123", "")
	if err == nil || strings.Contains(err.Error(), "hunter22") || strings.Contains(err.Error(), "sesame123") ||
		!strings.HasPrefix(err.Error(), "cannot fetch https://example.invalid/gone: ") {
		t.Errorf("got %v", err)
	}
}

func TestFetchNamesSubmodulesAndLFSPointers(t *testing.T) {
	u := newUser(t)
	source, commit := u.repository(files{"model.bin": lfsPointer + "v1\noid sha256:00\nsize 9\n"})
	u.git(source, "update-index", "--add", "--cacheinfo", modeSubmodule+","+commit+",vendor/lib")
	u.git(source, "commit", "--message=submodule")
	_, fetched, err := u.fetch(source, "")
	u.must(err)
	if w := fetched.Warnings; len(w) != 2 || !strings.HasPrefix(w[1], `"vendor/lib" is a submodule`) || !strings.HasPrefix(w[0], `"model.bin" is a Git LFS pointer`) {
		t.Errorf("got %q", w)
	}
}

// Where letter case is ignored, A and a make such a pair. Here it takes a tree that holds one name twice.
func TestFetchWritesNothingThroughALink(t *testing.T) {
	u, outside := newUser(t), t.TempDir()
	source, _ := u.repository(files{"link@": outside, "folder/planted": "x", "folder/inner@": "y"})
	listing := strings.NewReplacer("\tlink", "\ta", "\tfolder", "\ta").Replace(u.git(source, "ls-tree", "HEAD"))
	mktree := exec.Command("git", "mktree")
	mktree.Dir, mktree.Env, mktree.Stdin = source, u.Env, strings.NewReader(listing+"\n")
	id, err := mktree.Output()
	u.must(err)
	u.git(source, "branch", "twice", u.git(source, "commit-tree", "-m", "twice", strings.TrimSpace(string(id))))
	if _, _, err := u.fetch(source, "twice"); err == nil {
		t.Error("the commit was accepted")
	}
	u.wantFiles(outside, files{})
}

func TestUnfitCommitsAreRefusedBeforeAnythingIsWritten(t *testing.T) {
	for want, objects := range map[string][]object{
		"does not stay":       {{path: "a/../../b"}},
		"nested git":          {{path: "a/.GIT/config"}},
		"the limit is":        make([]object, tree.MaxFiles+1),
		"limit of 2 GB":       {{path: "a", size: tree.MaxBytes}, {path: "b", size: 1}},
		"the link \"a\" is t": {{path: "a", mode: modeLink, size: maxLink + 1}},
	} {
		if err := checkObjects(objects); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFetchLeavesAFolderThatIsInUseAlone(t *testing.T) {
	u := newUser(t)
	dir, _ := u.repository(files{"a": "1"})
	before := u.read(dir)
	if _, err := u.Fetch(t.Context(), Remote{URL: dir}, dir); err == nil {
		t.Error("the folder was accepted")
	}
	u.wantFiles(dir, before)
}

func TestWithoutGit(t *testing.T) {
	u := newUser(t)
	source, commit := u.repository(files{"a": "1"})
	u.Env = []string{"PATH=." + string(os.PathListSeparator) + u.home}
	_, _, fetchErr := u.fetch(source, "")
	_, _, commitErr := u.Commit(t.Context(), t.TempDir(), "", nil, "m")
	_, verifyErr := u.Verify(t.Context(), source, commit)
	for _, err := range []error{fetchErr, commitErr, verifyErr} {
		if !errors.Is(err, ErrNoGit) {
			t.Errorf("got %v", err)
		}
	}
	if index := u.Index(t.Context(), source); len(index) > 0 {
		t.Errorf("got %v", index)
	}
}

package install_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// meddler saves a source file anew while its copy is being written.
type meddler struct {
	txn.FS
	source string
}

func (m meddler) Create(name string, perm fs.FileMode, content io.Reader) error {
	if filepath.Base(name) == filepath.Base(m.source) {
		if err := os.WriteFile(m.source, []byte("a longer text"), 0o644); err != nil {
			return err
		}
	}
	return m.FS.Create(name, perm, content)
}

func TestASourceThatChangesWhileItIsStagedIsRefused(t *testing.T) {
	home, source := t.TempDir(), t.TempDir()
	for name, content := range map[string]string{"plugin.json": `{"name": "one"}`, "notes.md": "text"} {
		if err := os.WriteFile(filepath.Join(source, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	installer := install.Installer{
		Engine: txn.Engine{FS: meddler{txn.Disk(), filepath.Join(source, "notes.md")}},
		Home:   home, OS: runtime.GOOS, Getenv: func(string) string { return "" }, Now: time.Now,
	}
	_, err := installer.Install(t.Context(),
		install.Request{Source: source, Profile: filepath.Join(home, ".cursor"), Mode: record.LocalMode})
	if refusal := new(advice.Problem); !errors.As(err, &refusal) || refusal.Code != advice.Drift {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(home); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

//go:build unix

package install_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func mode(w *scenario.World, name string) string {
	info, err := os.Lstat(w.Path(name))
	if err != nil {
		return err.Error()
	}
	return info.Mode().String()
}

func TestCarriedFilesStayTheSameFiles(t *testing.T) {
	const guard = root + "/plugins/guard"
	w := world(t)
	w.Write("source/guard/shipped.log", "")
	install(w)
	var logs []*os.File
	for _, name := range []string{"audit.log", "shipped.log"} {
		log, err := os.OpenFile(w.Path(guard+"/"+name), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
		w.Equal("opening "+name, err, nil)
		defer log.Close()
		logs = append(logs, log)
	}
	w.Write(guard+"/private/token", "mine")
	w.Write(guard+"/.cache/notes", "mine")
	w.Must("sh", "-c", "cd .cursor/fusengine/plugins/guard && mkfifo queue && chmod 700 private hooks")
	w.Write("source/guard/new.txt", "new")
	install(w)
	for _, log := range logs {
		_, err := log.WriteString("later\n")
		w.Equal("writing", err, nil)
		w.Equal(log.Name(), w.Read(log.Name()), "later\n")
	}
	w.Equal("the FIFO", mode(w, guard+"/queue")[:1], "p")
	w.Equal("an added folder", mode(w, guard+"/private"), "drwx------")
	w.Equal("an installed folder", mode(w, guard+"/hooks"), "drwx------")

	uninstall(w, "--force")
	const copied = kept + "1/fusengine/plugins/guard"
	_, err := logs[0].WriteString("last\n")
	w.Equal("writing", err, nil)
	w.Equal("the kept log", w.Read(copied+"/audit.log"), "later\nlast\n")
	w.Equal("the kept FIFO", mode(w, copied+"/queue")[:1], "p")
	w.Equal("the kept folder", mode(w, copied+"/private"), "drwx------")
	w.Equal("what only looks like a cache", w.Read(copied+"/.cache/notes"), "mine")
}

func TestRootLeavesEveryFileWithItsUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	scenario.Need(t, "git")
	for _, target := range []string{"--project .", "--mode local --hooks user", "--mode marketplace"} {
		t.Run(target, func(t *testing.T) {
			w := world(t)
			w.Must("chown", "-R", "1234:1234", w.Home, w.Project)
			w.Must("sh", "-c", "hookproof install ../source "+target)
			w.Edit("source/guard/.cursor-plugin/plugin.json", "1.0.0", "1.1.0")
			w.Must("sh", "-c", "hookproof install ../source "+target)
			for _, top := range []string{w.Home, w.Project} {
				w.Equal("walking", filepath.Walk(top, func(name string, info fs.FileInfo, err error) error {
					if err == nil {
						w.Equal("the owner of "+name, info.Sys().(*syscall.Stat_t).Uid, uint32(1234))
					}
					return err
				}), nil)
			}
		})
	}
}

func TestAnAddedFileThatCursorWouldLoadIsAWarning(t *testing.T) {
	const notes = "/plugins/notes/"
	for name, content := range map[string]string{
		"hooks/hooks.json":    `{"version": 1, "hooks": {"stop": [{"command": "true"}]}}`,
		"mcp.json":            `{"mcpServers": {}}`,
		"rules/deep/more.mdc": "More.",
		"skills/new/SKILL.md": "A skill.",
		"commands/go.md":      "Go.",
	} {
		t.Run(name, func(t *testing.T) {
			w := world(t)
			install(w)
			w.Write(root+notes+"state/count.json", "7")
			w.Must("doctor", "--strict")
			w.Write(root+notes+name, content)
			result := w.Exec("doctor", "--strict")
			w.Equal("exit code", result.Code, 1)
			w.Says(result.Stdout, name+": warning: ", "(HP406)")
			w.Says(w.Must("hookproof", "repair").Stdout, "HP406")
			w.Must("hookproof", "repair", "--force")
			w.Must("doctor", "--strict")
			w.Equal("the copy", w.Read(kept+"1/fusengine"+notes+name), content)
			w.Equal("the state", w.Read(root+notes+"state/count.json"), "7")
		})
	}
}

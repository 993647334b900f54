package simulator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/hookproof/hookproof/internal/host/cursor"
)

// journal writes one window's logs.
type journal struct {
	t              testing.TB
	hooks, plugins string
}

func newJournal(t testing.TB, config Config) *journal {
	logs := cmp.Or(config.Logs, cursor.DesktopLogs(runtime.GOOS, config.Home, func(string) string { return "" }))
	launch := time.Now().Format("20060102T150405")
	windows, _ := os.ReadDir(filepath.Join(logs, launch)) // none in a new launch
	number := strconv.Itoa(len(windows) + 1)
	window := filepath.Join(logs, launch, "window"+number)
	host := filepath.Join(window, "exthost")
	if config.Remote {
		host = filepath.Join(cursor.ServerLogs(config.Home), launch, "exthost"+number)
	}
	return &journal{t,
		filepath.Join(window, "output_"+launch, "cursor.hooks.workspaceId-simulated.log"),
		filepath.Join(host, "agent-host", "Cursor Plugins.log")}
}

func (j *journal) line(format string, args ...any) {
	j.write(j.hooks, time.Now().UTC().Format("[2006-01-02T15:04:05.000Z] ")+fmt.Sprintf(format, args...))
}

func (j *journal) plugin(format string, args ...any) {
	j.write(j.plugins, time.Now().Format("2006-01-02 15:04:05.000 [info] ")+fmt.Sprintf(format, args...))
}

func (j *journal) run(event string, call Call, payload []byte, took time.Duration) {
	var input bytes.Buffer
	if err := json.Indent(&input, payload, "", "  "); err != nil {
		j.t.Fatal(err)
	}
	exit := "N/A"
	if call.Exit >= 0 {
		exit = strconv.Itoa(call.Exit)
	}
	rule := strings.Repeat("═", 64)
	lines := []string{
		rule, event, rule, fmt.Sprintf("Command: %s (%dms) exit code: %s", call.Command, took.Milliseconds(), exit),
		"", "INPUT:", input.String(), "", "OUTPUT:", cmp.Or(strings.TrimSpace(call.Stdout), "(empty)"),
	}
	if call.Stderr != "" {
		lines = append(lines, "", "STDERR:", strings.TrimSpace(call.Stderr))
	}
	j.write(j.hooks, strings.Join(append(lines, rule), "\n"))
}

func (j *journal) write(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		j.t.Fatal(err)
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err == nil {
		_, err = file.WriteString(text + "\n")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		j.t.Fatal(err)
	}
}

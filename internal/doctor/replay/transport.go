package replay

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/quote"
	"mvdan.cc/sh/v3/syntax"
)

// TransportKind is how a payload reached a hook.
type TransportKind int

// The transports.
const (
	Stdin TransportKind = iota
	PowerShellPipe
)

// Transport is how a payload reached a hook, and what would differ on the older builds of Cursor that append it
// to the command as a here-document. That is found by reading the command, so that no hook runs twice for it.
type Transport struct {
	Kind TransportKind
	// Bypassed is an earlier program of the command, which gets the payload on stdin but not from a here-document.
	Bypassed string
	// Unsafe says that a here-document after the command would not hold the payload as data.
	Unsafe bool
}

// call is a process to start.
type call struct {
	argv        []string
	payloadFile string // temporary
	transport   Transport
}

func posixCommand(text string, environ []string, payload []byte) (call, error) {
	file, err := savePayload(payload)
	return call{[]string{posixShell(environ), "-c", text}, file, withHereDocument(text)}, err
}

// posixShell returns the user's shell, as Cursor uses it, unless that is no POSIX shell.
func posixShell(environ []string) string {
	shell := getenv(environ, "SHELL")
	if filepath.IsAbs(shell) && slices.Contains([]string{"bash", "zsh", "dash", "ksh", "sh"}, filepath.Base(shell)) {
		if _, err := exec.LookPath(shell); err == nil {
			return shell
		}
	}
	return "/bin/sh"
}

// withHereDocument reads a command as it would be with a here-document appended.
func withHereDocument(text string) Transport {
	const payload, delimiter = `{"a":"b"}`, "CURSOR_HOOK_EOF"
	script := text + " <<'" + delimiter + "'\n" + payload + "\n" + delimiter
	offset := len(text) + len(" ")
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return Transport{Unsafe: true}
	}
	var receiver *syntax.Stmt
	syntax.Walk(file, func(node syntax.Node) bool {
		if stmt, ok := node.(*syntax.Stmt); ok && slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
			return int(r.OpPos.Offset()) == offset && r.Hdoc != nil && r.Hdoc.Lit() == payload+"\n"
		}) {
			receiver = stmt
		}
		return receiver == nil
	})
	if receiver == nil {
		return Transport{Unsafe: true}
	}
	return Transport{Bypassed: firstReader(file, receiver, script)}
}

// firstReader returns the first program outside the receiver that may read its stdin.
func firstReader(file *syntax.File, receiver *syntax.Stmt, script string) string {
	deaf := []string{
		"[", "test", "cd", "command", "type", "which", "set", "unset", ".", "source", ":", "true", "false", "exit",
		"echo", "printf", "mkdir", "touch", "chmod", "date", "dirname", "pwd", "git", "sleep",
	}
	var program string
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == syntax.Node(receiver) || program != "" {
			return false
		}
		if run, ok := node.(*syntax.CallExpr); ok && len(run.Args) > 0 && !slices.Contains(deaf, run.Args[0].Lit()) {
			program = script[run.Args[0].Pos().Offset():run.Args[0].End().Offset()]
		}
		return true
	})
	return program
}

// powerShellCommand runs a command in the form of Cursor's CLI, which adds no & before it, and keeps its exit code.
func powerShellCommand(text string, environ []string, payload []byte) (call, error) {
	shell, err := powerShell(environ)
	if err != nil {
		return call{}, err
	}
	file, err := savePayload(payload)
	script := "$OutputEncoding = [Text.UTF8Encoding]::new($true); " +
		"Get-Content -Raw -Encoding UTF8 -LiteralPath " + quote.PowerShell(file) +
		" | & { $input | " + text + "; $global:ok = $? }\n" +
		"if ($null -ne $LASTEXITCODE) { exit $LASTEXITCODE }; if (-not $ok) { exit 1 }"
	args := []string{shell, "-NoProfile", "-NonInteractive", "-Command", script}
	return call{args, file, Transport{Kind: PowerShellPipe}}, err
}

func powerShell(environ []string) (string, error) {
	folders := filepath.SplitList(getenv(environ, "PATH"))
	folders = append(folders, filepath.Join(getenv(environ, "SystemRoot"), "System32", "WindowsPowerShell", "v1.0"))
	for _, name := range []string{"pwsh", "powershell"} {
		for _, folder := range folders {
			if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
				return found, nil
			}
		}
	}
	return "", errors.New("neither pwsh nor powershell is on PATH")
}

func savePayload(payload []byte) (string, error) {
	file, err := os.CreateTemp("", "hookproof-payload-*.json")
	if err != nil {
		return "", err
	}
	_, err = file.Write(payload)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// getenv returns the last value of a name, in any case, since Windows spells PATH as Path.
func getenv(environ []string, name string) string {
	for _, pair := range slices.Backward(environ) {
		if key, value, _ := strings.Cut(pair, "="); strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

package replay

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/text/quote"
	"github.com/hookproof/hookproof/internal/text/variables"
)

// call is a process to start.
type call struct {
	argv        []string
	payloadFile string // temporary
	readsFile   bool   // the process opens that itself, and needs nothing on stdin
}

func posixCommand(text string, environ []string, payload []byte) (call, error) {
	file, err := savePayload(payload)
	return call{argv: []string{posixShell(environ), "-c", text}, payloadFile: file}, err
}

// posixShell returns the user's shell, as Cursor uses it, unless that is no POSIX shell.
func posixShell(environ []string) string {
	shell := variables.Get(environ, "SHELL")
	if filepath.IsAbs(shell) && slices.Contains([]string{"bash", "zsh", "dash", "ksh", "sh"}, filepath.Base(shell)) {
		if _, err := exec.LookPath(shell); err == nil {
			return shell
		}
	}
	return "/bin/sh"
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
	return call{argv: args, payloadFile: file, readsFile: true}, err
}

func powerShell(environ []string) (string, error) {
	folders := filepath.SplitList(variables.Get(environ, "PATH"))
	system := variables.Get(environ, "SystemRoot")
	folders = append(folders, filepath.Join(system, "System32", "WindowsPowerShell", "v1.0"))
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

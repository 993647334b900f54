package replay

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/text/quote"
	"github.com/hookproof/hookproof/internal/text/variables"
)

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

// powerShellScript runs a command in the form of Cursor's CLI, which adds no & before it, and keeps its exit code.
func powerShellScript(text, payloadFile string) string {
	return "$OutputEncoding = [Text.UTF8Encoding]::new($true); " +
		"Get-Content -Raw -Encoding UTF8 -LiteralPath " + quote.PowerShell(payloadFile) +
		" | & { $input | " + text + "; $global:ok = $? }\n" +
		"if ($null -ne $LASTEXITCODE) { exit $LASTEXITCODE }; if (-not $ok) { exit 1 }"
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

// shellCommand returns the process that runs a hook on the payload in a file, and the stdin to close afterwards.
// PowerShell opens the file itself, so that is nil for it.
func shellCommand(hook Hook, setting Setting, payloadFile string) (cmd *exec.Cmd, stdin *os.File, err error) {
	if setting.OS == command.Windows && hook.Event.Host.Shell.PowerShell {
		shell, err := powerShell(setting.Environ)
		script := powerShellScript(substitute(hook), payloadFile)
		return exec.Command(shell, "-NoProfile", "-NonInteractive", "-Command", script), nil, err
	}
	cmd = exec.Command(posixShell(setting.Environ), "-c", substitute(hook))
	stdin, _, err = tree.Open(payloadFile)
	cmd.Stdin = stdin
	return cmd, stdin, err
}

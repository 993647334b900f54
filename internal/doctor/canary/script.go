package canary

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// How each entry starts. Cursor may go on calling the hooks of a file that
// was deleted, so the entry answers by itself once the script is gone.
const (
	shCaller         = `sh -c 'if [ -f "$0" ]; then exec sh "$0" "$@"; fi; cat >/dev/null; echo {}' `
	powerShellCaller = `powershell -NoProfile -NonInteractive -ExecutionPolicy Bypass -Command `
)

// Both scripts take the channel and the event, and keep nothing of the payload but Cursor's version.
const (
	shScript = `# Temporary: written by hookproof doctor --live, which removes it again.
version=$(LC_ALL=C sed -n 's/.*"cursor_version" *: *"\([0-9a-z.+-]*\)".*/\1/p' 2>/dev/null)
reply='{}'
if kill -0 %[1]d 2>/dev/null && [ "$(date +%%s)" -le %[2]d ]; then
	{ printf '%%s\000' "${version:-$CURSOR_VERSION}" "$(pwd)" "$CURSOR_PROJECT_DIR" "$CURSOR_CODE_REMOTE" >%[3]s/"$1.$2.$$"; } 2>/dev/null
	if [ "$2" = workspaceOpen ]; then reply=%[4]s; fi
fi
printf '%%s\n' "$reply"
`
	// Windows PowerShell reads a script without a byte-order mark in a legacy code page.
	powerShellScript = "\uFEFF" + `# Temporary: written by hookproof doctor --live, which removes it again.
param($channel, $step)
$reply = '{}'
try {
	$version = $env:CURSOR_VERSION
	if ([Console]::In.ReadToEnd() -match '"cursor_version" *: *"([0-9a-z.+-]*)"') { $version = $Matches[1] }
	if ((Get-Process -Id %[1]d -ErrorAction Stop) -and [DateTimeOffset]::UtcNow.ToUnixTimeSeconds() -le %[2]d) {
		$fields = $version, [Environment]::CurrentDirectory, $env:CURSOR_PROJECT_DIR, $env:CURSOR_CODE_REMOTE, ''
		[IO.File]::WriteAllText([IO.Path]::Combine(%[3]s, "$channel.$step.$PID"), $fields -join [char]0)
		if ($step -eq 'workspaceOpen') { $reply = %[4]s }
	}
} catch {}
$reply
`
)

// IsCommand reports whether a hook's command is a canary's.
func IsCommand(text string) bool {
	return (strings.HasPrefix(text, shCaller) || strings.HasPrefix(text, powerShellCaller)) &&
		strings.Contains(strings.ReplaceAll(text, `\`, "/"), "/"+Name+"/canary.")
}

// script is the hook that one site's canaries run.
type script struct{ os, dir string }

func (s script) form() (name, text string) {
	if s.os == command.Windows {
		return "canary.ps1", powerShellScript
	}
	return "canary.sh", shScript
}

// file returns a script that records only while the process of rec lives, and until that expires.
func (s script) file(rec record) tree.Entry {
	name, text := s.form()
	reply := `{"pluginPaths": [` + ascii(jsondoc.Quote(filepath.Join(s.dir, openedDir))) + `]}`
	return tree.Text(name, fmt.Appendf(nil, text, rec.PID, rec.Expires.Unix(),
		quote.For(s.os, filepath.Join(s.dir, arrivalsDir)), quote.For(s.os, reply)))
}

func (s script) entry(channel Channel, event string) hookfile.Entry {
	name, _ := s.form()
	call := fmt.Sprintf("%s %s %s", quote.For(s.os, filepath.Join(s.dir, name)), channel, event)
	if s.os == command.Windows {
		return hookfile.Command(event, powerShellCaller+quote.For(s.os, "try { & "+call+" } catch { '{}' }"))
	}
	return hookfile.Command(event, shCaller+call)
}

func (s script) entries(channel Channel) (entries []hookfile.Entry) {
	for _, event := range Events {
		entries = append(entries, s.entry(channel, event))
	}
	return entries
}

// ascii escapes the rest of Unicode in a JSON string, so that no console code page can spoil it.
func ascii(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

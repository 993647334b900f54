package cursor

import (
	"strings"
	"testing"
)

func TestGapsReachOnlyTheirBuilds(t *testing.T) {
	const gitBash = "cursor-agent on Windows, started"
	for _, c := range []struct {
		name  string
		build Build
		where string
		want  Reach
	}{
		{"a remote window between the two reports is affected", Build{Version: "3.18.2", Remote: true}, "remote", Affected},
		{"versions compare as numbers", Build{Version: "3.170.0", Remote: true}, "remote", Possible},
		{"a remote window of unknown version is affected", Build{Remote: true}, "remote", Affected},
		{"the same version on the desktop is not", Build{Version: "3.19.3"}, "remote", Unaffected},
		{"the CLI of the day before the fix is affected", Build{Version: "2026.08.10-abc1234"}, "cursor-agent before", Affected},
		{"the CLI with the fix is not", Build{Version: "2026.08.11-abc1234"}, "cursor-agent before", Unaffected},
		{"an editor is never taken for an old CLI", Build{Version: "3.18.25"}, "cursor-agent before", Unaffected},
		{"Git Bash breaks the Windows CLI", Build{Version: "2026.09.01", OS: "windows", GitBash: true}, gitBash, Affected},
		{"another shell may not be the one in use", Build{Version: "2026.09.01", OS: "windows"}, gitBash, Possible},
		{"a later CLI in another shell is spared", Build{Version: "2027.01.01", OS: "windows"}, gitBash, Unaffected},
		{"3.7.27 is affected on Linux", Build{Version: "3.7.27", OS: "linux"}, "Cursor 3.7.27", Affected},
		{"and not on macOS", Build{Version: "3.7.27", OS: "darwin"}, "Cursor 3.7.27", Unaffected},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, gap := range Gaps {
				if strings.HasPrefix(gap.Where, c.where) {
					if got := gap.Reaches(c.build); got != c.want {
						t.Errorf("reach = %d, want %d", got, c.want)
					}
					return
				}
			}
			t.Fatal("no such gap")
		})
	}
}

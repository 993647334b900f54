package command

import "testing"

func TestLanguageOf(t *testing.T) {
	for _, c := range []struct {
		file, text, interpreter string
		want                    Language
	}{
		{"a.py", "", "", Python},
		{"a.py", "#!/bin/sh -e", "", Shell},
		{"a.sh", "#!/bin/sh", "python3.12", Python},
		{"a", "\ufeff#!/usr/bin/env zsh\r\n", "", OtherShell},
		{"a", "#!/usr/bin/env -S -u NODE_OPTIONS A=b node --no-warnings", "", JavaScript},
		{"a", "#!/usr/bin/env -S uv run --script", "", Python},
		{"a", "#!/usr/bin/env -S npx tsx", "", TypeScript},
		{"a.ts", "#!/usr/bin/env node", "", TypeScript},
		{"a.tsx", "", "bun", JSX},
		{"a.sh", "#!/usr/bin/awk -f", "", ""},
		{"a.sh", "#!/usr/bin/env", "", Shell},
		{"a.cmd", ":; exec sh", "", Shell},
	} {
		if got := LanguageOf("/hooks/"+c.file, c.text, c.interpreter); got != c.want {
			t.Errorf("%s with %q, read by %q: got %q, want %q", c.file, c.text, c.interpreter, got, c.want)
		}
	}
}

package check

import (
	"path/filepath"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

var codeLinkedFile = define(diag.Code{ID: "HP260", Name: "project-file-linked",
	Summary: "A project's hooks file is reached through a symbolic link, so Cursor refuses it.",
	Explanation: "That goes for `.cursor/hooks.json` and `.claude/settings.json`, and for a link in place of " +
		"their folder, wherever it leads. Cursor's only sign is the log line `" + cursor.LogLinkRefused + "`. " +
		"Keep the real file there, and let other places link to it. The user's `hooks.json` may be a link, and " +
		"so may the project's root and the scripts."})

func checkLink(p *Pass, source *survey.Source) {
	if source.Link == "" {
		return
	}
	what, kind := "the file is", "file"
	if source.Link != source.File {
		what, kind = filepath.Base(source.Link)+" is", "folder"
	}
	f := codeLinkedFile.Errorf("%s a link, so Cursor refuses it and logs %q", what, cursor.LogLinkRefused)
	if source.Kind == survey.ClaudeProject {
		f = codeLinkedFile.Errorf("%s a link, which Claude Code follows and Cursor refuses", what)
	}
	f.RejectsFile = true
	p.Report(source.Origin,
		f.WithFix("put the real %s in the link's place; other places may link to that", kind))
}

package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

// whereToEdit completes advice on a line that an installer wrote. An edit there would
// make the next update refuse, or be lost in it. Advice that restores the copy needs no more.
func (p *Pass) whereToEdit(about survey.Origin, f diag.Finding) string {
	switch {
	case f.Fix == "" || f.Line == 0 || f.Fix == restoreLink || strings.Contains(f.Fix, "hookproof "):
	case strings.Contains(f.Fix, toSwitchOff):
	case f.Install != "":
		return "; make any edit in the plugin's source and install it again, not in this copy"
	case p.isDownloaded(about):
		return "; an update replaces this downloaded copy, so leave edits to the plugin's author"
	}
	return ""
}

// isDownloaded reports whether something is a plugin in the cache of Cursor or of Claude Code.
func (p *Pass) isDownloaded(about survey.Origin) bool {
	return about.MayBeInactive && slices.ContainsFunc(p.Plugins, func(plugin *survey.Plugin) bool {
		return plugin.ID == about.ID && plugin.Kind.IsDownload()
	})
}

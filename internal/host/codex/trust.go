package codex

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var settings = host.Settings{
	Switches: []host.Switch{
		{Path: []string{"features", "hooks"}}, {Path: []string{"features", "codex_hooks"}},
		{Path: []string{"allow_managed_hooks_only"}, Off: true, OnlyManaged: true},
	},
	Enabled: "plugins", Cache: "plugins/cache", State: "state",
	Trust: trust, TrustsFolder: trustsFolder, HowToTrust: "start codex in the project, and review it under /hooks",
}

func trustsFolder(user *jsondoc.Node, folder string) bool {
	return slices.ContainsFunc(user.Get("projects").Members(), func(project *jsondoc.Node) bool {
		return samePath(project.Key.Text, folder) && project.Get("trust_level").Str() == "trusted"
	})
}

// samePath errs on the side of silence: Codex may store a path in lower case, or in Windows' long form.
func samePath(stored, path string) bool {
	return strings.EqualFold(strings.TrimPrefix(stored, `\\?\`), path)
}

var wordStart = pattern.Lazy(`\B[A-Z]`)

// trust looks up an entry by its file and its position (run).
func trust(user *jsondoc.Node, paths []string, entry *jsondoc.Node) host.Trust {
	group := entry.Parent.Parent
	list := group.Parent
	event := strings.ToLower(wordStart().ReplaceAllString(list.Key.Text, "_$0"))
	position := fmt.Sprintf(":%s:%d:%d", event, slices.Index(list.Items, group), slices.Index(entry.Parent.Items, entry))
	for _, state := range user.Get("hooks").Get("state").Members() {
		if !slices.ContainsFunc(paths, func(path string) bool { return samePath(state.Key.Text, path+position) }) {
			continue
		}
		stored, enabled := state.Get("trusted_hash").Str(), state.Get("enabled")
		switch now, known := hash(event, group, entry); {
		case enabled != nil && !enabled.True():
			return host.Disabled
		case stored == "":
			return host.Untrusted
		case known && stored != now:
			return host.TrustStale
		}
		return host.Trusted
	}
	return host.Untrusted
}

// hash returns what Codex stores for a hook that is trusted as it stands. That is known only for the events and the
// fields with which it was tried (run).
func hash(event string, group, entry *jsondoc.Node) (string, bool) {
	handler := map[string]any{"timeout": 600, "async": false}
	for _, field := range entry.Members() {
		if !slices.Contains([]string{"type", "command", "timeout", "statusMessage"}, field.Key.Text) || field.Text == "0" ||
			field.Is(jsondoc.Null) {
			return "", false
		}
		handler[field.Key.Text] = field
	}
	identity := map[string]any{"event_name": event, "hooks": []any{handler}}
	name := group.Parent.Key.Text
	if matcher := group.Get("matcher"); matcher.Is(jsondoc.String) && name != nested.Prompt && name != "Stop" {
		identity["matcher"] = matcher
	}
	tried := slices.Contains([]string{nested.Pre, nested.Post, nested.Prompt, "SessionStart", "Stop"}, name)
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(host.JSON(identity)))), tried
}

package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// reply is a hook's answer. It is read by encoding/json, which is as strict as Cursor's JSON.parse.
type reply map[string]any

// claudeFields are the fields of Claude Code's replies that Cursor's own events never read.
var claudeFields = []string{
	"hookSpecificOutput", "decision", "permissionDecision", "stopReason", "systemMessage", "suppressOutput",
}

func parse(stdout []byte) (reply, bool) {
	var fields reply
	// JavaScript's trim takes a byte-order mark for white space.
	err := json.Unmarshal(bytes.TrimPrefix(stdout, []byte("\uFEFF")), &fields)
	return fields, err == nil && fields != nil
}

// mayBeJSON reports whether output that was cut short could have gone on to be one JSON value.
func mayBeJSON(prefix []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(prefix)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

// stray returns the first line of stdout that does not belong to a leading JSON object.
func stray(stdout []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(stdout))
	var first reply
	if decoder.Decode(&first) == nil && first != nil {
		stdout = stdout[decoder.InputOffset():]
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(stdout)), "\n")
	return strings.TrimSpace(line)
}

// reason returns what a hook that exited with 2 had to say.
func reason(result Result) string {
	fields, _ := parse(result.Stdout)
	return cmp.Or(fields.message(), strings.TrimSpace(string(result.Stderr)))
}

func (r reply) message() string {
	for _, name := range []string{"user_message", "agent_message", "followup_message"} {
		if text, _ := r[name].(string); text != "" {
			return text
		}
	}
	return ""
}

// read judges the stdout of a hook that exited with 0.
func (v *Verdict) read(event host.Event, stdout []byte) {
	fields, ok := parse(stdout)
	if !ok {
		v.add(NotJSON, stray(stdout), "")
		v.unreadable(event)
		return
	}
	if v.Hook.Claude {
		fields.translate(event)
	}
	v.dropUnread(event, fields)
	if len(event.Permissions) > 0 && slices.ContainsFunc(v.Faults, func(f Fault) bool { return f.Kind == BadValue }) {
		v.unreadable(event)
		return
	}
	v.Reply, v.Message = fields, fields.message()
	if input, ok := fields["updated_input"]; ok {
		v.Effect, v.Rewrite = Rewritten, encode(input)
	}
	if fields["permission"] == "ask" {
		v.ask(event)
	}
	if fields["permission"] == "deny" || fields["continue"] == false {
		v.Effect = Blocked
	}
	entries, _ := fields["pluginPaths"].([]any)
	for _, entry := range entries {
		path, ok := entry.(string)
		if !ok {
			v.add(NoPlugin, encode(entry), "it is not text")
		} else if why := notAPlugin(path); why != "" {
			v.add(NoPlugin, path, why)
		} else {
			v.PluginPaths = append(v.PluginPaths, path)
		}
	}
}

// ask applies the reply "permission": "ask", which only some events take at its word.
func (v *Verdict) ask(event host.Event) {
	switch event.Ask {
	case host.AskIgnored:
		v.add(AskIgnored, "", "")
	case host.AskDenies:
		v.add(AskDenies, "", "")
		v.Effect = Blocked
	default:
		v.Effect = Asked
	}
}

// translate renames the parts of Claude Code's reply that Cursor documents for hooks imported from it.
func (r reply) translate(event host.Event) {
	parts := cursor.ClaudeReplies(event)
	for _, part := range parts {
		holder, name := r, part.Path
		if outer, inner, nested := strings.Cut(part.Path, "."); nested {
			holder, _ = r[outer].(map[string]any)
			name = inner
		}
		if value, ok := holder[name]; ok && (!part.IfBlock || holder["decision"] == "block") {
			r[part.As] = value
		}
	}
	for _, part := range parts {
		outer, _, _ := strings.Cut(part.Path, ".")
		delete(r, outer)
		if part.IfBlock {
			delete(r, "decision")
		}
	}
}

// dropUnread records, and removes from fields, whatever Cursor would not act on.
func (v *Verdict) dropUnread(event host.Event, fields reply) {
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	names := slices.Sorted(maps.Keys(fields))
	// A hook that serves both hosts answers in both shapes, and Cursor finds its own.
	answersCursor := slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(event.Reply, name) && (name != "continue" || fields[name] == false)
	})
	claude := slices.IndexFunc(claudeFields, func(name string) bool {
		return name != "suppressOutput" && fields[name] != nil
	})
	if claude >= 0 && !answersCursor {
		v.add(ClaudeShape, claudeFields[claude], "")
	}
	denies := len(event.Permissions) > 0 && fields["permission"] == "deny"
	var unread []string
	for _, name := range names {
		value := fields[name]
		switch want := expected(event, name, value); {
		case slices.Contains(event.Reply, name) && want == "":
			continue
		case slices.Contains(event.Reply, name):
			v.add(BadValue, encode(name)+": "+encode(value), want)
		case slices.Contains(claudeFields, name),
			claude >= 0 && (name == "reason" || name == "permissionDecisionReason"):
			// ClaudeShape covers these.
		case name == "continue" && (value == true || denies), name == "permission" && value == "allow":
			v.add(IdleField, name, "")
		case slices.Contains(names, meant(event, name)) && meant(event, name) != "": // both spellings, for any build
			v.add(IdleField, name, "")
		case meant(event, name) != "", name == "permission", name == "updated_input":
			v.add(IgnoredField, name, meant(event, name))
		default:
			unread = append(unread, name)
		}
		delete(fields, name)
	}
	// Fields that have no remedy of their own are one fault: a hook that echoes its payload has a dozen.
	if len(unread) > 0 {
		v.add(IgnoredField, strings.Join(unread, ", "), "")
	}
}

// expected describes what a reply field must hold, or is empty if value will do.
func expected(event host.Event, name string, value any) string {
	var ok bool
	want := "text"
	switch name {
	case "permission":
		text, _ := value.(string)
		ok, want = slices.Contains(event.AcceptedPermissions(), text), `"`+strings.Join(event.Permissions, `" or "`)+`"`
	case "continue":
		_, ok = value.(bool)
		want = "true or false"
	case "env", "updated_input":
		_, ok = value.(map[string]any)
		want = "an object"
	case "pluginPaths":
		_, ok = value.([]any)
		want = "a list of absolute paths"
	case "updated_mcp_tool_output":
		ok = true
	default:
		_, ok = value.(string)
	}
	if ok {
		return ""
	}
	return want
}

// meant returns the field of the event that name is another spelling of, such as userMessage.
func meant(event host.Event, name string) string {
	bare := strings.NewReplacer("_", "", "-", "")
	for _, field := range event.Reply {
		if strings.EqualFold(bare.Replace(field), bare.Replace(name)) {
			return field
		}
	}
	return ""
}

// notAPlugin says why Cursor would find no plugin at path, or is empty.
func notAPlugin(path string) string {
	if !filepath.IsAbs(path) {
		return "it is not an absolute path"
	}
	if _, err := os.Stat(path); tree.Absent(err) {
		return "it does not exist"
	}
	plugin, problem := inventory.ReadPlugin(path)
	if plugin != nil && problem == nil {
		problem = plugin.Check()
	}
	switch {
	case problem != nil:
		return problem.Error()
	case plugin == nil:
		return "it has no " + inventory.Manifests[0]
	}
	return ""
}

func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it was decoded from JSON
	return strings.TrimSpace(out.String())
}

package cursor

import (
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
)

// The events that every tool raises.
const pre, post = "preToolUse", "postToolUse"

// ignoreFile keeps files from the agent's own tools, Tab and @ mentions, but not from the terminal (doc, 2026-12).
const ignoreFile = ".cursorignore"

var actions = map[string]host.Chain{
	host.ActionShell: {Tool: "Shell", Target: "command",
		Before: []string{pre, "beforeShellExecution"}, After: []string{"afterShellExecution", post}},
	host.ActionMCP: {Target: "tool_name",
		Before: []string{pre, "beforeMCPExecution"}, After: []string{"afterMCPExecution", post}},
	host.ActionRead: {Tool: "Read", Target: "file_path", IgnoreFile: ignoreFile,
		Before: []string{pre, "beforeReadFile"}, After: []string{post}},
	host.ActionGrep: {Tool: "Grep", Target: "file_path", IgnoreFile: ignoreFile,
		Before: []string{pre}, After: []string{post}},
	host.ActionTab: {Target: "file_path", IgnoreFile: ignoreFile, Before: []string{"beforeTabFileRead"}},
	host.ActionWrite: {Tool: "Write", Target: "file_path", IgnoreFile: ignoreFile,
		Before: []string{pre}, After: []string{"afterFileEdit", post}},
	host.ActionDelete: {Tool: "Delete", Target: "file_path", Before: []string{pre}, After: []string{post}},
	host.ActionTool:   {Before: []string{pre}, After: []string{post}},
	host.ActionPrompt: {Target: "prompt", IgnoreFile: ignoreFile, Before: []string{"beforeSubmitPrompt"}},
}

func inputOf(call host.Call) *jsondoc.Node {
	switch call.Kind {
	case host.ActionShell:
		return jsondoc.NewObject(jsondoc.TextMember("command", call.Target), jsondoc.TextMember("cwd", ""),
			jsondoc.Member("timeout", jsondoc.NewNumber(30000)))
	case host.ActionGrep:
		return jsondoc.NewObject(jsondoc.TextMember("pattern", "."), jsondoc.TextMember("file_path", call.File),
			jsondoc.TextMember("output_mode", "content"))
	case host.ActionWrite:
		return jsondoc.NewObject(jsondoc.TextMember("file_path", call.File),
			jsondoc.TextMember("content", call.Content))
	}
	return jsondoc.NewObject(jsondoc.TextMember("file_path", call.File))
}

func tell(event host.Event, call host.Call) []*jsondoc.Node {
	file := jsondoc.TextMember("file_path", call.File)
	switch event.Name {
	case "beforeSubmitPrompt":
		return []*jsondoc.Node{jsondoc.TextMember("prompt", call.Target)}
	case "beforeShellExecution", "afterShellExecution":
		return []*jsondoc.Node{jsondoc.TextMember("command", call.Input.Get("command").Str())}
	case "beforeMCPExecution", "afterMCPExecution":
		members := []*jsondoc.Node{
			jsondoc.TextMember("tool_name", strings.TrimPrefix(call.Target, mcpPrefix)),
			jsondoc.TextMember("tool_input", call.Input.String()),
		}
		if call.Server != nil {
			members = append(members, jsondoc.Member("mcp_server_name", call.Server))
		}
		return members
	case "beforeReadFile", "beforeTabFileRead":
		return []*jsondoc.Node{file, jsondoc.TextMember("content", call.Content)}
	case "afterFileEdit":
		edit := jsondoc.NewObject(jsondoc.TextMember("old_string", ""),
			jsondoc.TextMember("new_string", call.Input.Get("content").Str()))
		return []*jsondoc.Node{file, jsondoc.Member("edits", jsondoc.NewArray(edit))}
	}
	return []*jsondoc.Node{jsondoc.TextMember("tool_name", call.Tool), jsondoc.Member("tool_input", call.Input)}
}

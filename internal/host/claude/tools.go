package claude

import (
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/nested"
)

var tools = []string{
	"Bash", "Read", "Write", "Edit", "NotebookEdit", "Glob", "Grep", "WebFetch", "WebSearch", "Agent", "PowerShell",
	"Skill", "AskUserQuestion", "ExitPlanMode",
}

var (
	filePath = nested.Text("file_path", "The file's absolute path.")
	command  = []host.Field{
		nested.Text("command", "The command line."),
		nested.Maybe("description", host.Text, "What the agent says that it does."),
		nested.Maybe("timeout", host.Number, "How long it may run, in milliseconds."),
		nested.Maybe("run_in_background", host.Boolean, "The agent does not wait for it."),
	}
	search = []host.Field{
		nested.Text("pattern", "What is searched for."), nested.Maybe("path", host.Text, "Where it is searched for."),
	}
)

var toolInputs = map[string][]host.Field{
	"Bash": command, "PowerShell": command, "Glob": search,
	"Grep": append(search, nested.Maybe("glob", host.Text, "Which files are searched.")),
	"Read": {filePath, nested.Maybe("offset", host.Number, "The first line."),
		nested.Maybe("limit", host.Number, "How many lines.")},
	"Write": {filePath, nested.Text("content", "The whole new content.")},
	"Edit": {filePath, nested.Text("old_string", "What is replaced."), nested.Text("new_string", "What replaces it."),
		nested.Maybe("replace_all", host.Boolean, "Every occurrence is replaced.")},
	"WebFetch":  {nested.Text("url", "The page."), nested.Text("prompt", "What to look for in it.")},
	"WebSearch": {nested.Text("query", "What is searched for.")},
	"Agent": {nested.Text("prompt", "The subagent's task."), nested.Text("description", "That in a few words."),
		nested.Maybe("subagent_type", host.Text, "The subagent's type.")},
}

// actions lacks a delete, for which there is no tool but the shell.
var actions = map[string]host.Chain{
	host.ActionShell: nested.Chain("Bash", "command"), host.ActionRead: nested.Chain("Read", "file_path"),
	host.ActionWrite: nested.Chain("Write", "file_path"), host.ActionMCP: nested.Chain("", "tool_name"),
	host.ActionGrep: nested.Chain("Grep", "path"), host.ActionTool: nested.Chain("", ""),
	host.ActionPrompt: nested.PromptChain,
}

func inputOf(call host.Call) *jsondoc.Node {
	switch call.Kind {
	case host.ActionShell:
		return jsondoc.NewObject(jsondoc.TextMember("command", call.Target))
	case host.ActionGrep:
		return jsondoc.NewObject(jsondoc.TextMember("pattern", "."), jsondoc.TextMember("path", call.File))
	case host.ActionWrite:
		return jsondoc.NewObject(jsondoc.TextMember("file_path", call.File),
			jsondoc.TextMember("content", call.Content))
	}
	return jsondoc.NewObject(jsondoc.TextMember("file_path", call.File))
}

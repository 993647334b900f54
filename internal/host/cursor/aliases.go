package cursor

// eventAliases are names, folded, that can only mean one event.
var eventAliases = map[string]string{
	"userpromptsubmit": "beforeSubmitPrompt", "userpromptsubmitted": "beforeSubmitPrompt",
	"beforepromptsubmit": "beforeSubmitPrompt",
	"beforetooluse":      "preToolUse", "aftertooluse": "postToolUse",
	"beforeshellcommand": "beforeShellExecution", "aftershellcommand": "afterShellExecution",
	"beforeshellexec": "beforeShellExecution", "aftershellexec": "afterShellExecution",
	"beforefileread": "beforeReadFile", "aftereditfile": "afterFileEdit",
	"beforecompact": "preCompact", "agentstop": "stop",
	"onsessionstart": "sessionStart", "onsessionend": "sessionEnd", "onstop": "stop",
}

// eventNeighbours are names, folded, for which Cursor has no event, with the one that comes closest.
var eventNeighbours = map[string]string{
	"beforefileedit": "preToolUse", "beforefilewrite": "preToolUse", "beforewritefile": "preToolUse",
	"beforeedit":     "preToolUse",
	"afterfilewrite": "afterFileEdit", "afterfilesave": "afterFileEdit",
	"onsave": "afterFileEdit", "afteredit": "afterFileEdit",
	"afterreadfile": "postToolUse", "afterfileread": "postToolUse", "permissionrequest": "preToolUse",
	"precommit": "beforeShellExecution", "beforecommit": "beforeShellExecution", "notification": "stop",
}

// fieldAliases are entry keys, folded, that can only mean one field.
var fieldAliases = map[string]string{
	"cmd": "command", "match": "matcher", "timeoutsec": "timeout", "timeoutseconds": "timeout",
	"failclose": "failClosed",
}

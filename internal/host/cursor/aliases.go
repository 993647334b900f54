package cursor

import "strings"

// eventAliases are names, folded, that can only mean one event.
var eventAliases = [...][2]string{
	{"userpromptsubmit", "beforeSubmitPrompt"}, {"userpromptsubmitted", "beforeSubmitPrompt"},
	{"beforepromptsubmit", "beforeSubmitPrompt"},
	{"beforetooluse", "preToolUse"}, {"aftertooluse", "postToolUse"},
	{"beforeshellcommand", "beforeShellExecution"}, {"aftershellcommand", "afterShellExecution"},
	{"beforeshellexec", "beforeShellExecution"}, {"aftershellexec", "afterShellExecution"},
	{"beforefileread", "beforeReadFile"}, {"aftereditfile", "afterFileEdit"},
	{"beforecompact", "preCompact"}, {"agentstop", "stop"},
	{"onsessionstart", "sessionStart"}, {"onsessionend", "sessionEnd"}, {"onstop", "stop"},
}

// eventNeighbours are names, folded, for which Cursor has no event, with the one that comes closest.
var eventNeighbours = [...][2]string{
	{"beforefileedit", "preToolUse"}, {"beforefilewrite", "preToolUse"}, {"beforewritefile", "preToolUse"},
	{"beforeedit", "preToolUse"},
	{"afterfilewrite", "afterFileEdit"}, {"afterfilesave", "afterFileEdit"},
	{"onsave", "afterFileEdit"}, {"afteredit", "afterFileEdit"},
	{"afterreadfile", "postToolUse"}, {"afterfileread", "postToolUse"}, {"permissionrequest", "preToolUse"},
	{"precommit", "beforeShellExecution"}, {"beforecommit", "beforeShellExecution"}, {"notification", "stop"},
}

// fieldAliases are entry keys, folded, that can only mean one field.
var fieldAliases = [...][2]string{
	{"cmd", "command"}, {"match", "matcher"}, {"timeoutsec", "timeout"}, {"timeoutseconds", "timeout"},
	{"failclose", "failClosed"},
}

// EventAlias returns the event that name certainly means: the same word in
// another case or with separators, or another agent's name for it.
func EventAlias(name string) (string, bool) { return alias(name, EventNames(), eventAliases[:]) }

// EventNeighbour returns the event that comes closest to the purpose of a name that Cursor has no event for.
func EventNeighbour(name string) (string, bool) { return alias(name, nil, eventNeighbours[:]) }

// FieldAlias returns the entry field that name certainly means.
func FieldAlias(name string) (string, bool) { return alias(name, EntryFields, fieldAliases[:]) }

func alias(name string, proper []string, aliases [][2]string) (string, bool) {
	folded := fold(name)
	for _, candidate := range proper {
		if fold(candidate) == folded {
			return candidate, true
		}
	}
	for _, pair := range aliases {
		if pair[0] == folded {
			return pair[1], true
		}
	}
	return "", false
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

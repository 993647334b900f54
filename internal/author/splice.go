package author

import (
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/trial/hooktest"
)

// withEntries returns a host's hooks file with the entries of the new hook. An event gets none if it runs the
// script already, as when only the script was lost.
func (d *draft) withEntries(old []byte, h *host.Host, handler *jsondoc.Node, added *Registration) ([]byte, error) {
	editor, err := hookfile.Edit(added.HooksFile, old, hookfile.Trace{})
	if err != nil {
		return nil, err
	}
	if err := checkShape(editor.Root(), h, added.HooksFile); err != nil {
		return nil, err
	}
	present := hookfile.Hooks(editor.Root(), hookfile.Shape{Host: h})
	var fresh []hookfile.Entry
	for _, entry := range d.hook.Entries[h] {
		at := slices.IndexFunc(present, func(hook hookfile.Hook) bool {
			return hook.Event == entry.Event.Name && d.runsScript(h, hook.Command)
		})
		if at >= 0 {
			added.Command = present[at].Command
		} else {
			fresh = append(fresh, hookfile.Entry{Event: entry.Event.Name, Value: listed(entry, handler)})
		}
	}
	if len(fresh) == 0 {
		return old, nil
	}
	editor.Unversioned = !h.Document.Versioned
	dormant, err := editor.RequireVersion()
	if err != nil {
		return nil, err
	}
	if len(dormant) > 0 {
		d.warn(fmt.Sprintf(`The hooks file had %s and no version. With "version": 1, Cursor runs all its hooks.`,
			english.Plural(len(dormant), "hook")))
	}
	// Each goes to the end of its list, which matters to Codex: it knows a trusted hook by its position.
	if err := editor.AddAll(fresh); err != nil {
		return nil, err
	}
	return editor.Content()
}

// shapes tells whether a document has hooks in Cursor's flat shape, and in the nested one of Claude Code.
func shapes(document *jsondoc.Node) (flat, nested bool) {
	for _, hook := range hookfile.Hooks(document, hookfile.CursorOrClaude) {
		flat, nested = flat || !hook.Claude, nested || hook.Claude
	}
	return flat, nested
}

// checkShape refuses a file that was written for another host, which the new entries would spoil for that one.
func checkShape(document *jsondoc.Node, h *host.Host, file string) error {
	other := ""
	switch flat, nested := shapes(document); {
	case nested && !h.Document.Nested:
		other = "Claude Code"
	case flat && !nested && h.Document.Nested:
		other = "Cursor"
	default:
		return nil
	}
	return &jsondoc.Error{
		Fault: jsondoc.Content, Path: file,
		Cause: "has hooks in " + other + "'s shape, and " + h.Name + "'s would be added to them",
		Fix:   "give each host a hooks file of its own, or name another host with --host",
	}
}

// listed returns what stands in the event's list: the handler with its matcher, or a group around it.
func listed(entry starter.Entry, handler *jsondoc.Node) *jsondoc.Node {
	var matcher []*jsondoc.Node
	if entry.Matcher != "" {
		matcher = append(matcher, jsondoc.TextMember("matcher", entry.Matcher))
	}
	if entry.Event.Host.Document.Nested {
		return jsondoc.NewObject(append(matcher, jsondoc.Member("hooks", jsondoc.NewArray(handler)))...)
	}
	return jsondoc.NewObject(slices.Concat(handler.Members(), matcher)...)
}

// runsScript reports whether a command starts the new script, perhaps through the launcher or with arguments.
func (d *draft) runsScript(h *host.Host, text string) bool {
	env := command.Env{Host: h, OS: d.OS, Dir: d.result.Root, ProjectRoot: d.result.Root}
	switch {
	case d.Plugin != "":
		env.ProjectRoot, env.PluginRoot = "", d.result.Root
	case h.VariableFor(host.HoldsProject) == "":
		env.ProjectRoot = survey.Repository(d.Dir)
	}
	return slices.ContainsFunc(command.Resolve(text, env).Runs, func(run command.Run) bool {
		return command.SamePath(d.OS, run.Script, d.result.Script)
	})
}

// withCases returns the test file with those cases of the starter's file that it lacks.
func (d *draft) withCases(old []byte) ([]byte, error) {
	offered, err := jsondoc.Parse("", d.hook.Tests)
	if err != nil {
		return nil, err
	}
	cases := offered.Root.Get("cases").Elements()
	if jsondoc.Blank(old) {
		d.result.Cases = len(cases)
		return slices.Concat(old, d.hook.Tests), nil
	}
	data, added, err := hooktest.AddCases(d.result.TestsFile, old, cases)
	d.result.Cases = added
	return data, err
}

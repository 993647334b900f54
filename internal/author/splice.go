package author

import (
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/text/english"
)

// withEntry returns the hooks file with the entry of the new hook. If an entry of the event runs the script
// already, because only the script was lost, the file stays as it is.
func (d *draft) withEntry(old []byte, timeout int) ([]byte, error) {
	editor, err := hookfile.Edit(d.result.HooksFile, old, hookfile.Trace{})
	if err != nil {
		return nil, err
	}
	for _, hook := range hookfile.Hooks(editor.Root(), hookfile.CursorOrClaude) {
		if hook.Claude {
			return nil, &jsondoc.Error{
				Fault: jsondoc.Content, Path: d.result.HooksFile,
				Cause: "has hooks in Claude Code's shape, and init writes only Cursor's",
				Fix:   "run init in an empty folder, and copy the script from there",
			}
		}
		if hook.Event == d.Event.Name && d.runsScript(hook.Command) {
			d.result.Command = hook.Command
			return old, nil
		}
	}
	dormant, err := editor.RequireVersion()
	if err != nil {
		return nil, err
	}
	if len(dormant) > 0 {
		d.warn(fmt.Sprintf(`The hooks file had %s and no version. With "version": 1, Cursor runs all its hooks.`,
			english.Plural(len(dormant), "hook")))
	}
	entry := jsondoc.NewObject(
		jsondoc.Member("command", jsondoc.NewString(d.result.Command)),
		jsondoc.Member("timeout", jsondoc.NewNumber(timeout)))
	if _, err := editor.Add(hookfile.Entry{Event: d.Event.Name, Value: entry}); err != nil {
		return nil, err
	}
	return editor.Content()
}

// runsScript reports whether a command starts the new script, perhaps through the launcher or with arguments.
func (d *draft) runsScript(text string) bool {
	env := command.Env{OS: d.OS, Dir: d.result.Root, ProjectRoot: d.result.Root}
	if d.Plugin != "" {
		env.ProjectRoot, env.PluginRoot = "", d.result.Root
	}
	return slices.ContainsFunc(command.Resolve(text, env).Runs, func(run command.Run) bool {
		return command.SamePath(d.OS, run.Script, d.result.Script)
	})
}

// withCases returns the test file with those cases of the starter's file that it lacks.
func (d *draft) withCases(old, starter []byte) ([]byte, error) {
	offered, err := jsondoc.Parse("", starter)
	if err != nil {
		return nil, err
	}
	cases := offered.Root.Get("cases").Elements()
	if jsondoc.Blank(old) {
		d.result.Cases = len(cases)
		return slices.Concat(old, starter), nil
	}
	doc, err := jsondoc.Parse(d.result.TestsFile, old)
	if err != nil {
		return nil, err
	}
	if err := doc.Unambiguous(); err != nil {
		return nil, err
	}
	if !doc.Root.Get("cases").Is(jsondoc.Array) {
		return nil, doc.Reject(doc.Root, `has no list of "cases"`, `write {"version": 1, "cases": []}`)
	}
	for _, one := range cases {
		list := doc.Root.Get("cases")
		if slices.ContainsFunc(list.Elements(), one.Equal) {
			continue
		}
		if doc, err = doc.Edited(doc.Append(list, one)...); err != nil {
			return nil, err
		}
		d.result.Cases++
	}
	return doc.Data, nil
}

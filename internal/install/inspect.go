package install

import (
	"cmp"
	"context"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Inspection is what a source would bring into an install.
type Inspection struct {
	Name     string            `json:"name"`
	Source   record.Source     `json:"source"`
	Plugins  []InspectedPlugin `json:"plugins"`
	Rule     *RuleReview       `json:"rule,omitempty"`
	Warnings []string          `json:"warnings,omitempty"`
}

// InspectedPlugin is one entry of a source.
type InspectedPlugin struct {
	record.Plugin
	NotFetched bool   `json:"notFetched,omitempty"` // it has a repository of its own, and was not named
	Floats     bool   `json:"floats,omitempty"`     // it follows a branch there
	Problem    string `json:"problem,omitempty"`    // why it cannot be installed
	Files      int    `json:"files,omitempty"`
	Bytes      int64  `json:"bytes,omitempty"`
	Behavior
	// RunningFiles holds the text of what runs, as diffs from nothing, if the request is verbose.
	RunningFiles []behavior.FileChange `json:"runningFiles,omitempty"`
}

// Behavior is what a plugin would run.
type Behavior = behavior.Plugin

// Inspect reads the request's source: the named plugins, or all that need no further fetch.
// It runs nothing, and writes only to temporary folders.
func (in *Installer) Inspect(ctx context.Context, request Request) (Inspection, error) {
	reader := in.newReader(ctx)
	defer reader.Close()
	from, err := reader.Open(record.ParseSource(request.Source))
	if err == nil {
		err = from.CheckNames(request.Plugins)
	}
	if err != nil {
		return Inspection{}, reader.Relabel(err)
	}
	found, notes := Inspection{Name: from.Name, Source: from.Origin, Plugins: []InspectedPlugin{}}, &advice.Notes{}
	var differ *behavior.Differ
	if request.Verbose {
		differ = &behavior.Differ{}
	}
	for _, entry := range from.Entries {
		if !request.Selects(entry.Name) {
			continue
		}
		plugin := InspectedPlugin{Plugin: record.Plugin{Name: entry.Name}}
		if entry.Remote != nil && !slices.Contains(request.Plugins, entry.Name) {
			plugin.Source, plugin.NotFetched = source.RemoteOf(entry), true
		} else if err := plugin.read(reader.Previewer(notes), from, entry, differ); err != nil {
			plugin.Problem = causeOf(reader.Relabel(err))
		}
		plugin.Description = cmp.Or(plugin.Description, entry.Node.Get("description").Str())
		found.Plugins = append(found.Plugins, plugin)
	}
	if text, err := from.Rule(); err != nil {
		notes.Warn("%s.", causeOf(reader.Relabel(err)))
	} else if text != nil {
		rule, remarks := behavior.ReadRule("AGENTS.md", text[len(source.RuleHeader):])
		found.Rule = &RuleReview{Rule: rule, Remarks: remarks}
	}
	found.Warnings = lists.Distinct(notes.Warnings)
	return found, ctx.Err()
}

func (p *InspectedPlugin) read(
	preparer *source.Preparer, from *source.Source, entry inventory.Entry, differ *behavior.Differ,
) error {
	if entry.Problem != nil {
		return advice.RefuseFor(advice.Unfit, entry.Problem)
	}
	floating, err := preparer.FetchEntries(from, []inventory.Entry{entry})
	if err != nil {
		return err
	}
	prepared, err := preparer.Prepare(from, entry, "")
	if err != nil {
		return err
	}
	p.Plugin, p.Floats = prepared.Plugin, len(floating) > 0
	for _, file := range prepared.Files {
		if file.Kind != tree.Dir {
			p.Files, p.Bytes = p.Files+1, p.Bytes+file.Length()
		}
	}
	// The author's own manifest is read where there is one, so that each place can be found in the source.
	declared := prepared.Original
	if found := prepared.Found; found.Manifest != nil && !found.Portable() && found.Root == declared.Root {
		declared = found
	}
	description, _ := declared.Field("description")
	p.Description, p.Behavior = description.Str(), *behavior.Read(declared, prepared.Files, nil)
	if differ != nil {
		p.RunningFiles = behavior.Update{After: &p.Behavior, Differ: differ, Folder: p.Name}.Review().RunningFiles
	}
	return nil
}

// causeOf returns what went wrong in one line.
func causeOf(err error) string {
	problem := advice.ProblemOf(err)
	if len(problem.Details) == 0 {
		return problem.Cause
	}
	return problem.Cause + ": " + problem.Details[0]
}

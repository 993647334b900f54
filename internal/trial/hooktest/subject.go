package hooktest

import (
	"cmp"
	"context"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
)

// Suites returns the project, and each plugin that is developed in it, for a command that brings actions of its own.
// A file that the host would not load is among the mistakes.
func Suites(ctx context.Context, options survey.Options) (suites []*Suite, mistakes []Mistake) {
	suites = suitesIn(ctx, options, projectOf(options.Project))
	mistakes = suites[0].unlisted()
	for _, s := range suites {
		mistakes = append(mistakes, s.Rejected()...)
		if tree.Exists(s.File) {
			var found []Mistake
			s.Cases, found = readCases(s.Survey.Host, s.File)
			mistakes = append(mistakes, slices.DeleteFunc(found, func(m Mistake) bool { return m.Message == noCases })...)
		}
	}
	return suites, mistakes
}

// Rejected returns what is known so far to keep hooks of the suite from being loaded.
func (s *Suite) Rejected() (mistakes []Mistake) {
	for _, rejection := range s.rejections {
		mistakes = append(mistakes, Mistake{*rejection.At, rejection.Message, rejection.Fix})
	}
	return mistakes
}

// Members returns an action as a case spells it, without what the case expects.
func Members(action replay.Action) []*jsondoc.Node {
	var members []*jsondoc.Node
	add := func(key string, value *jsondoc.Node) {
		if value != nil {
			members = append(members, jsondoc.Member(key, value))
		}
	}
	target := jsondoc.NewString(action.Target)
	if cmp.Or(action.Server, action.Input) != nil {
		add("tool", target)
		add("server", action.Server)
		add("input", action.Input)
		target, members = jsondoc.NewObject(members...), nil
	}
	add(action.Kind, target)
	add("content", action.Content)
	add("payload", action.Payload)
	add("env", action.Env)
	if when := When(action); when != "" {
		add("when", jsondoc.NewString(when))
	}
	return members
}

// AddCases returns the content of a test file with those of the cases that it lacks, and how many they are.
func AddCases(path string, old []byte, cases []*jsondoc.Node) (data []byte, added int, err error) {
	doc, err := jsondoc.Parse(path, old)
	if err == nil {
		err = doc.Unambiguous()
	}
	if err != nil {
		return nil, 0, err
	}
	if !doc.Root.Get("cases").Is(jsondoc.Array) {
		return nil, 0, doc.Reject(doc.Root, `has no list of "cases"`, `write {"version": 1, "cases": []}`)
	}
	for _, one := range cases {
		if list := doc.Root.Get("cases"); !slices.ContainsFunc(list.Elements(), one.Equal) {
			if doc, err = doc.Edited(doc.Append(list, one)...); err != nil {
				return nil, 0, err
			}
			added++
		}
	}
	return doc.Data, added, nil
}

package hooktest

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
)

// Subject is the hooks that Run would run together, for a command that brings actions of its own.
type Subject struct {
	Name   string // "project", "plugin guard"
	Survey *survey.Survey
	Hooks  []*survey.Hook
	File   string // its usual test file, which need not exist
	Cases  []Case

	suite *suite
}

// Case is an action, and the effect that a test file expects of it, if any.
type Case struct {
	Place
	Title string
	replay.Action
	Effect host.Effect
}

// Subjects returns the project, and each plugin that is developed in it. A file that the host would not load is
// among the mistakes.
func Subjects(ctx context.Context, options survey.Options) (subjects []*Subject, mistakes []Mistake) {
	suites := suitesIn(ctx, options, projectOf(options.Project))
	mistakes = suites[0].unlisted()
	for _, s := range suites {
		subject := &Subject{Name: s.subject(), Survey: s.survey, Hooks: s.hooks, File: s.usualFile(), suite: s}
		subjects, mistakes = append(subjects, subject), append(mistakes, mistakesOf(s.rejections)...)
		if !tree.Exists(subject.File) {
			continue
		}
		cases, found := readCases(s.survey.Host, subject.File)
		mistakes = append(mistakes, slices.DeleteFunc(found, func(m Mistake) bool { return m.Message == noCases })...)
		for _, c := range cases {
			subject.Cases = append(subject.Cases, Case{placeOf(c.doc, c.node), c.title(), c.Action, c.expect.effect})
		}
	}
	return subjects, mistakes
}

func mistakesOf(rejections []Failure) (mistakes []Mistake) {
	for _, rejection := range rejections {
		mistakes = append(mistakes, Mistake{*rejection.At, rejection.Message, rejection.Fix})
	}
	return mistakes
}

// Stage returns a stage for the subject, on which nothing has run yet. Close it when done.
func (s *Subject) Stage() (*replay.Stage, error) { return s.suite.stage() }

// Load runs the loaders of the installed plugins on the stage. A plugin that none names is a mistake.
func (s *Subject) Load(ctx context.Context, stage *replay.Stage) []Mistake {
	s.suite.load(ctx, stage)
	return mistakesOf(s.suite.rejections)
}

// Root returns the folder of the project or plugin.
func (s *Subject) Root() string { return filepath.Dir(filepath.Dir(s.File)) }

// Describe names a hook for a report.
func Describe(hook *survey.Hook) Hook { return describeHook(hook, "") }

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

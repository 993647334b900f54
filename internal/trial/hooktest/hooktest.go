// Package hooktest runs the cases of a project or a plugin against its hooks. The survey says which hooks there
// are, replay plays the action of each case, and this package compares the outcome with what the case expects.
//
// It runs no hook of the user's profile, never carries out an action, and overwrites no file.
package hooktest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
)

// Options say which cases to run. Paths are absolute.
type Options struct {
	// Options.Project is the folder whose test files run if Files is empty: a project, a plugin or a marketplace.
	survey.Options
	// Hosts are those through whose hooks each case runs, each in place of Options.Host.
	Hosts []*host.Host
	// ProjectNamed says that the user chose the project, so Files run with its hooks wherever they lie.
	ProjectNamed bool
	Files        []string
	Filter       string // text that the name or the action of a case must hold
	// Finished, if set, is told of each case as it ends.
	Finished func(CaseResult)
}

// Run runs the cases. A failed case and a mistake in a test file are in the report, and are no error.
// When ctx is cancelled it ends the running hook, removes what the case wrote, and returns ctx's error.
func Run(ctx context.Context, options Options) (Report, error) {
	report := Report{SchemaVersion: 1, Command: "test", Cases: []CaseResult{}, Unreached: []Hook{}}
	report.Host = options.Hosts[0].ID
	var suites []*Suite
	for _, h := range options.Hosts {
		options.Host, report.Hosts = h, append(report.Hosts, h.ID)
		found, mistakes := findSuites(ctx, options)
		if len(mistakes) == 0 {
			mistakes = selectCases(h, found, options.Filter)
		}
		if len(mistakes) > 0 {
			report.Mistakes = mistakes
			return report, ctx.Err()
		}
		suites = append(suites, found...)
	}
	for _, s := range suites {
		err := s.run(ctx, func(result CaseResult) {
			if len(options.Hosts) > 1 {
				result.Name += " in " + s.Survey.Host.Name
			}
			report.Cases = append(report.Cases, result)
			switch {
			case result.Skipped != "":
				report.Skipped++
			case result.OK:
				report.Passed++
			default:
				report.Failed++
			}
			if options.Finished != nil {
				options.Finished(result)
			}
		})
		if err != nil {
			return report, err
		}
		report.Unreached = append(report.Unreached, s.unreached()...)
	}
	report.OK = report.Failed == 0 && report.Passed > 0
	return report, nil
}

// selectCases reads the suites' files, and gives each suite the cases that pass the filter.
func selectCases(h *host.Host, suites []*Suite, filter string) (mistakes []Mistake) {
	var unselected []Mistake
	for _, s := range suites {
		for _, file := range s.files {
			cases, found := readCases(h, file)
			mistakes = append(mistakes, found...)
			unselected = append(unselected, Mistake{Place{File: file},
				fmt.Sprintf("--filter %q selects no case", filter), "give a part of a case's name or action"})
			for _, c := range cases {
				if strings.Contains(c.name, filter) || strings.Contains(c.describeAction(), filter) {
					s.Cases = append(s.Cases, c)
				}
			}
		}
	}
	if len(mistakes) == 0 && !slices.ContainsFunc(suites, func(s *Suite) bool { return len(s.Cases) > 0 }) {
		return unselected
	}
	return mistakes
}

package hooktest

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/hookproof/hookproof/internal/text/page"
)

// Annotation returns a remark that GitHub shows at the place.
func (p Place) Annotation(level page.Level, title string, lines ...string) page.Annotation {
	return page.Annotation{Level: level, File: p.File, Line: p.Line, Column: p.Column, Title: title, Lines: lines}
}

// annotate writes a workflow annotation for each mistake, failed case, note and unreached hook, then the summary.
func annotate(p *page.Page, report Report) {
	var all []page.Annotation
	for _, mistake := range report.Mistakes {
		all = append(all, mistake.Annotation(page.Error, "hookproof test", withFix(mistake.Message, mistake.Fix)))
	}
	for _, c := range report.Cases {
		if c.Skipped != "" {
			all = append(all, c.Annotation(page.Notice, c.Name, "skipped, since "+c.Skipped))
		} else if !c.OK {
			all = append(all, c.Annotation(page.Error, c.Name, c.details(p.View)...))
		} else if len(c.Notes) > 0 {
			all = append(all, c.Annotation(page.Notice, c.Name, c.noteLines()...))
		}
	}
	for _, hook := range report.Unreached {
		if !hook.unloaded { // the failed cases tell of those
			all = append(all, hook.Annotation(page.Notice, "No case reached this hook", hook.label()))
		}
	}
	p.Annotations(all)
	p.Line("%s", report.summary())
}

// junitSuite is the cases of one file or, at the root, all such suites.
type junitSuite struct {
	XMLName  xml.Name
	Name     string        `xml:"name,attr"`
	Tests    int           `xml:"tests,attr"`
	Failures int           `xml:"failures,attr"`
	Errors   int           `xml:"errors,attr"`
	Suites   []*junitSuite `xml:"testsuite"`
	Cases    []junitCase   `xml:"testcase"`
	Output   string        `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr,omitempty"`
	Seconds   string        `xml:"time,attr,omitempty"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Skipped   *junitProblem `xml:"skipped"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit writes the report as JUnit XML: a suite for each test file, and an error for each mistake.
func writeJUnit(w io.Writer, report Report, view page.View) error {
	all := junitSuite{XMLName: xml.Name{Local: "testsuites"}, Name: "hookproof test"}
	for _, mistake := range report.Mistakes {
		problem := &junitProblem{page.Safe(mistake.Message), page.Safe(mistake.Describe(view))}
		all.add(view, mistake.Place, junitCase{Name: page.Safe(mistake.show(view)), Error: problem})
	}
	for _, c := range report.Cases {
		one := junitCase{Name: page.Safe(c.Name), Seconds: fmt.Sprintf("%.3f", float64(c.Milliseconds)/1000)}
		if c.Skipped != "" {
			one.Skipped = &junitProblem{Message: page.Safe(c.Skipped)}
		} else if c.OK {
			one.Output = page.SafeLines(c.noteLines())
		} else {
			one.Failure = &junitProblem{page.Safe(c.Failures[0].Message), page.SafeLines(c.details(view))}
		}
		all.add(view, c.Place, one)
	}
	// JUnit has no place for what is not a test, so these go with the output of the last suite.
	for _, line := range listHooks(report.Unreached, view) {
		all.Suites[len(all.Suites)-1].Output += page.Safe("No case reached "+line) + "\n"
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, xml.Header+string(text))
	return err
}

// add puts a case into the suite of its file. The cases of one file come one after the other.
func (all *junitSuite) add(view page.View, at Place, c junitCase) {
	file, inRepository := page.Below(view.Repository, at.File)
	if !inRepository {
		file = at.File
	}
	c.File, c.ClassName, c.Line = page.Printable(file), page.Printable(file), at.Line
	if len(all.Suites) == 0 || all.Suites[len(all.Suites)-1].Name != c.File {
		all.Suites = append(all.Suites, &junitSuite{Name: c.File})
	}
	suite := all.Suites[len(all.Suites)-1]
	suite.Cases = append(suite.Cases, c)
	for _, counts := range []*junitSuite{all, suite} {
		counts.Tests++
		if c.Failure != nil {
			counts.Failures++
		}
		if c.Error != nil {
			counts.Errors++
		}
	}
}

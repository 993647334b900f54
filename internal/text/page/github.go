package page

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Level is the weight of an annotation.
type Level string

// The levels, in GitHub's words.
const (
	Error   Level = "error"
	Warning Level = "warning"
	Notice  Level = "notice"
)

// Annotation is a remark that GitHub shows beside a line of a file.
type Annotation struct {
	Level        Level
	File         string // absolute, or empty
	Line, Column int
	Title        string
	Lines        []string
}

// annotationsShown is how many annotations of one level GitHub shows for a step. The rest are only in its log.
const annotationsShown = 10

// Annotations adds a workflow command for each annotation: the gravest first, and else in the given order.
// The first notice counts those that GitHub will not show.
func (p *Page) Annotations(annotations []Annotation) {
	var more []string
	for _, level := range []Level{Error, Warning, Notice} {
		group := lists.Filter(annotations, func(a Annotation) bool { return a.Level == level })
		count := len(group)
		if level == Notice && (len(more) > 0 || count > annotationsShown) {
			count++ // the notice that counts takes the place of one
		}
		if count > annotationsShown {
			more = append(more, english.Plural(count-annotationsShown, "more "+string(level)))
		}
		if level == Notice && len(more) > 0 {
			fmt.Fprintf(p, "::notice title=hookproof::GitHub shows %d annotations of each level. "+
				"This step's log has %s.\n", annotationsShown, strings.Join(more, ", "))
		}
		for _, annotation := range group {
			p.annotate(annotation)
		}
	}
}

// annotate puts a place outside the repository into the annotation's text.
func (p *Page) annotate(a Annotation) {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	message, place := SafeLines(a.Lines), ""
	if file, ok := Below(p.Repository, a.File); ok {
		place = "file=" + property.Replace(Printable(file)) + ","
		if a.Line > 0 {
			place += fmt.Sprintf("line=%d,col=%d,", a.Line, max(a.Column, 1))
		}
	} else {
		message = Printable(p.At(a.File, a.Line, a.Column)) + message
	}
	fmt.Fprintf(p, "::%s %stitle=%s::%s\n", a.Level, place, property.Replace(Safe(a.Title)), data.Replace(message))
}

package behavior

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/plugin/frontmatter"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// Rule is a rule that goes into every request to the agent.
type Rule struct {
	File    string `json:"file"`
	Bytes   int64  `json:"bytes"`
	Heading string `json:"heading,omitempty"` // the first
}

// alwaysOn reports whether a rule says so, or has a pattern that every file matches.
func alwaysOn(matter frontmatter.Matter) bool {
	globs := matter.Fields["globs"]
	for glob := range strings.SplitSeq(globs.Text+","+strings.Join(globs.List, ","), ",") {
		glob = strings.TrimPrefix(strings.TrimPrefix(strings.Trim(glob, ` "'[]{}`), "./"), "/")
		if lists.Has("* ** **/* **/** *.* **/*.*", glob) {
			return true
		}
	}
	return matter.Fields["alwaysApply"].True()
}

// Describe gives the rule's size and first heading.
func (r Rule) Describe() string {
	if r.Heading == "" {
		return Size(r.Bytes)
	}
	return Size(r.Bytes) + `, "` + r.Heading + `"`
}

// ReadRule describes an always-on rule that is no part of a plugin.
func ReadRule(file string, text []byte) (Rule, []Remark) {
	r := &reader{remarked: map[Remark]bool{}}
	r.findHidden(origin{Place: Place{file, 1}}, string(text))
	return Rule{File: file, Bytes: int64(len(text)), Heading: firstHeading(text)}, r.Remarks
}

// firstHeading returns the first Markdown heading outside front matter and code blocks.
func firstHeading(text []byte) string {
	closing, atTop := "", true
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimSpace(line)
		title := strings.TrimLeft(line, "#")
		switch {
		case closing != "":
			if strings.HasPrefix(line, closing) {
				closing = ""
			}
		case atTop && line == "---", strings.HasPrefix(line, "```"):
			closing = line[:3]
		case title != line && strings.HasPrefix(title, " "):
			return fmt.Sprintf("%.100s", secret.Mask(strings.TrimSpace(title)))
		}
		atTop = atTop && line == ""
	}
	return ""
}

// Size spells a number of bytes for a reader.
func Size(bytes int64) string {
	switch {
	case bytes < 1000:
		return english.Plural(int(bytes), "byte")
	case bytes < 1000_000:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}

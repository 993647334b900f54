package manual

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// List returns one line for each event.
func List(events []Event) string {
	var rows [][]string
	for _, event := range events {
		blocks := ""
		if event.Blocks {
			blocks = "can block"
		}
		rows = append(rows, []string{event.Name, blocks, event.When})
	}
	return columns(rows) + "\nFor one event's payload, reply and known gaps, run `hookproof events NAME`.\n"
}

// Text returns the event's page for a terminal.
func (e Event) Text() string {
	var out strings.Builder
	section := func(title, body string) {
		if body == "" {
			return
		}
		out.WriteString("\n" + title + "\n")
		for line := range strings.Lines(body) {
			out.WriteString("  " + line)
		}
	}
	fmt.Fprintf(&out, "%s: %s\n%s\n", e.Name, e.When, e.matcherSentence())
	section("Its own fields", fieldColumns(e.ownFields()))
	section("Sample payload, on stdin", e.indentedSample())
	if e.sketched {
		section("Its own fields, and its reply", "They are not described here; see the documentation of "+e.host.Name+".\n")
	} else if len(e.Reply) == 0 {
		section("Reply", e.host.Name+" reads none.\n")
	}
	section("Reply, as JSON on stdout; {} means no opinion", fieldColumns(e.Reply))
	section("Notes", bullets(e.Notes))
	section("Known gaps", bullets(e.Gaps))
	arguments := e.Name
	if e.host != cursor.Host {
		arguments += " --host " + e.host.ID
	}
	if !e.sketched {
		fmt.Fprintf(&out, "\nTo start such a hook, run `hookproof init %s`.\n", arguments)
	}
	return out.String()
}

func (e Event) indentedSample() string {
	var out bytes.Buffer
	_ = json.Indent(&out, e.Sample, "", "  ") // the sample is our own JSON
	return out.String() + "\n"
}

func fieldColumns(fields []host.Field) string {
	var rows [][]string
	for _, field := range fields {
		rows = append(rows, []string{field.Name, string(field.Type), meaningOf(field)})
	}
	return columns(rows)
}

func columns(rows [][]string) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush() // a Builder does not fail
	return out.String()
}

func bullets[Item any](items []Item) string {
	var out strings.Builder
	for _, item := range items {
		fmt.Fprintf(&out, "- %v\n", item)
	}
	return out.String()
}

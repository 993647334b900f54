package cli

import (
	"io"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/author/manual"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

type eventsCmd struct {
	Event string `arg:"" optional:"" help:"The event to show; without one, all are listed."`
	JSON  bool   `name:"json" help:"Print the same as JSON."`
}

// Help is the text below the usage line.
func (eventsCmd) Help() string {
	return `Examples:

	hookproof events                       when does each event fire?
	hookproof events beforeShellExecution  its matcher, payload, reply and known gaps
	hookproof events stop --json`
}

// Run prints the list of events, or the page of one.
func (c *eventsCmd) Run(host *Host) error {
	events := manual.Events(cursor.Host)
	text := manual.List(events)
	if c.Event != "" {
		event, err := lookupEvent(c.Event)
		if err != nil {
			return err
		}
		events = []manual.Event{manual.Describe(event)}
		text = events[0].Text()
	}
	if c.JSON {
		return diag.WriteJSON(host.Stdout, struct {
			SchemaVersion int            `json:"schemaVersion"`
			Command       string         `json:"command"`
			OK            bool           `json:"ok"`
			AsOf          string         `json:"asOf"`
			Events        []manual.Event `json:"events"`
		}{1, "events", true, cursor.AsOf, events})
	}
	_, err := io.WriteString(host.Stdout, text)
	return err
}

// lookupEvent finds the event that an argument names, or says which one it may have meant.
func lookupEvent(name string) (host.Event, error) {
	event, known := cursor.Host.Event(name)
	if known {
		return event, nil
	}
	problem := advice.Usagef("Cursor has no event %q; the nearest is %s", name, check.NearestEvent(name))
	if own, mapped := cursor.FromClaudeEvent(name); mapped {
		problem = advice.Usagef("%s is Claude Code's name; Cursor calls that event %s", name, own)
	}
	problem.Fix = "Run `hookproof events` for all of them."
	return event, problem
}

// explain prints the page of an event, or of a finding's code.
func explain(host *Host, key string) error {
	if event, known := cursor.Host.Event(key); known {
		_, err := io.WriteString(host.Stdout, manual.Describe(event).Text())
		return err
	}
	code, err := doctor.LookupCode(key)
	if err != nil {
		if own, meant := cursor.Host.EventAlias(key); meant {
			return advice.Usagef("--explain: Cursor spells the event %q as %s", key, own)
		}
		problem := advice.Usagef("--explain: %v", err)
		problem.Fix = "For the events, which it explains too, run `hookproof events`."
		return problem
	}
	_, err = io.WriteString(host.Stdout, code.Explain())
	return err
}

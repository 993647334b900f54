package cli

import (
	"io"

	"github.com/hookproof/hookproof/internal/author/manual"
)

type eventsCmd struct {
	Event string `arg:"" optional:"" help:"The event to show; without one, all are listed."`
	hostFlag
	JSON bool `name:"json" help:"Print the same as JSON."`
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
	events := manual.Events(c.described())
	text := manual.List(events)
	if c.Event != "" {
		event, err := manual.Lookup(c.described(), c.Event)
		if err != nil {
			return err
		}
		events = []manual.Event{manual.Describe(event)}
		text = events[0].Text()
	}
	if c.JSON {
		return host.printJSON(struct {
			envelope
			AsOf   string         `json:"asOf"`
			Events []manual.Event `json:"events"`
		}{envelopeOf("events", nil), c.described().AsOf, events}, nil)
	}
	_, err := io.WriteString(host.Stdout, text)
	return err
}

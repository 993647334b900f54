package cli

import (
	"github.com/hookproof/hookproof/internal/author/manual"
	"github.com/hookproof/hookproof/internal/host/hosts"
)

type eventsCmd struct {
	Event string `arg:"" optional:"" help:"The event to show; without one, all are listed."`
	Host  string `enum:"${hosts}" default:"cursor" placeholder:"cursor|claude|codex" help:"The program whose hooks are meant."`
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
	described := hosts.ByID(c.Host)
	events := manual.Events(described)
	text := manual.List(events)
	if c.Event != "" {
		event, err := manual.Lookup(described, c.Event)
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
		}{envelopeOf("events", nil), described.AsOf, events}, nil)
	}
	return host.printText(text, nil)
}

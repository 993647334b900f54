package cli

import (
	"regexp"
	"strconv"

	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/install/report"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// switchCmd is disable and enable.
type switchCmd struct {
	Hooks string `arg:"" name:"plugin[:event[:n]]" help:"All hooks of a plugin, those of one event, or the n-th of those."`
	targetFlags
	writeFlags

	on bool
}

// Help is the text below the usage line.
func (switchCmd) Help() string {
	return `It works in project and local installs, needs no source, and lasts through updates and repairs.

Examples:

	hookproof disable guard --project .         every hook of the plugin
	hookproof disable guard:stop:2 --project .  its second stop hook
	hookproof enable guard --project .`
}

var hooksArgument = regexp.MustCompile(`^([^:]+)(?::([A-Za-z]\w*)(?::([1-9][0-9]{0,8}))?)?$`)

// Run switches hooks off or on.
func (c *switchCmd) Run(host *Host) error {
	req, err := c.requestOrNearest(host)
	if err != nil {
		return err
	}
	parts := hooksArgument.FindStringSubmatch(c.Hooks)
	if parts == nil {
		return advice.Usagef("%q is not PLUGIN, PLUGIN:EVENT or PLUGIN:EVENT:N, where N counts from 1", c.Hooks)
	}
	hooks := record.Disabled{Plugin: parts[1], Event: parts[2]}
	hooks.Number, _ = strconv.Atoi(parts[3]) // 0 if there is none
	if event, ok := cursor.FromClaudeEvent(hooks.Event); ok {
		hooks.Event = event
	}
	c.applyWrite(&req)
	results, err := host.installer().Switch(host.Ctx, req, hooks, c.on)
	name := "disable"
	if c.on {
		name = "enable"
	}
	return host.printOutcome(report.Outcome{Command: name, DryRun: c.DryRun, Installs: results}, req, c.JSON, err)
}

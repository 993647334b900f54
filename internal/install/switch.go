package install

import (
	"context"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Switch turns hooks of one installed plugin on or off.
func (in *Installer) Switch(ctx context.Context, request Request, hooks record.Disabled, on bool) ([]Result, error) {
	request.Plugins = []string{hooks.Plugin}
	action, verb := goal.Disabling, "disable"
	if on {
		action, verb = goal.Enabling, "enable"
	}
	return in.do(ctx, request, func(c *command) ([]Result, error) {
		sites, err := c.chooseHolders()
		if err != nil {
			return nil, err
		}
		if len(sites) > 1 {
			var commands []string
			for _, s := range sites {
				commands = append(commands, s.Narrow(s.place.Flags(), s.place.Installs()).Command(verb, hooks.String()))
			}
			return nil, advice.Refuse("", hooks.Plugin+" is installed more than once",
				"Say which you mean: "+strings.Join(slices.Compact(commands), " or ")+".")
		}
		return c.each(sites, func(current record.Current) (goal.Goal, error) {
			return goal.Switch(action, current, c.reader, hooks, request.Request)
		})
	})
}

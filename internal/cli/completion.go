package cli

import (
	"strings"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/cli/completion"
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"One of ${enum}."`
	Line  string `hidden:"" help:"Print what may complete this command line, as the script asks."`
}

// Help is the text below the usage line.
func (completionCmd) Help() string {
	return `Put the line for your shell into its start-up file.

Examples:

	eval "$(hookproof completion bash)"
	source <(hookproof completion zsh)
	hookproof completion fish | source
	hookproof completion powershell | Out-String | Invoke-Expression`
}

// Run prints the script.
func (c *completionCmd) Run(host *Host, parsed *kong.Context) error {
	text := completion.Scripts[c.Shell]
	if c.Line != "" {
		text = strings.Join(completion.Answer(parsed.Model.Node, c.Line), "\n")
	}
	return host.printText(text, nil)
}

package cli

import "github.com/hookproof/hookproof/internal/author/manual"

type schemaCmd struct {
	Name string `arg:"" enum:"hooks,tests,plugin,marketplace,report,probe" help:"One of ${enum}."`
}

// Help is the text below the usage line.
func (schemaCmd) Help() string {
	return `Save the schema beside the file that it describes, and name it at the top of that file: ` +
		`"$schema": "./hooks.schema.json". The editor then completes and checks as you type.

Examples:

	hookproof schema hooks > .cursor/hooks.schema.json   for hooks.json
	hookproof schema tests > .cursor/tests.schema.json   for hooks.test.json`
}

// Run prints the schema.
func (c *schemaCmd) Run(host *Host) error {
	return host.printText(string(manual.Schema(c.Name)), nil)
}

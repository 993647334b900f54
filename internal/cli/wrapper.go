package cli

import (
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/report"
)

type wrapperCmd struct {
	Dir       string `arg:"" name:"plugin-dir" help:"The plugin's folder."`
	Package   string `required:"" placeholder:"NAME@VERSION" help:"The npm package that holds the runtime, at an exact version."`
	Namespace string `placeholder:"NS" help:"Share the install in ~/.cursor/.NS-global (default: the script's own, or fusengine)."`
	DryRun    bool   `help:"Show the change and write nothing."`
}

// Help is the text below the usage line.
func (wrapperCmd) Help() string {
	return `Hooks call the script as ./scripts/hook.sh, for Windows through the ` +
		`launcher beside it. It runs the package's program with "hook cursor" and its own arguments, from the ` +
		`shared install, else after one "bun install", else through npx.

Examples:

	hookproof wrapper plugins/guard --package @acme/guard@1.4.2`
}

// Run writes the script, or shows what would change.
func (c *wrapperCmd) Run(host *Host) error {
	req := install.WrapperRequest{
		Plugin: host.Abs(c.Dir), Shown: c.Dir, Profile: host.Profile(""),
		Package: c.Package, Namespace: c.Namespace, DryRun: c.DryRun,
	}
	result, err := host.installer().WriteWrapper(host.Ctx, req)
	if err != nil {
		return err
	}
	p := host.page("text", "")
	report.Wrapper(p, req, result)
	if result.Next != "" {
		host.Notify(result.Next)
	}
	return p.Err()
}

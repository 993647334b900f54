package cli

import (
	"path/filepath"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/install"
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
	result, err := host.installer().WriteWrapper(host.Ctx, install.WrapperRequest{
		Plugin: host.Abs(c.Dir), Shown: c.Dir, Profile: host.Profile(""),
		Package: c.Package, Namespace: c.Namespace, DryRun: c.DryRun,
	})
	if err != nil {
		return err
	}
	page := newPage(host, "")
	switch {
	case result.Changed:
		page.line("Wrote %s, which runs %s.", result.Script, result.Pin)
		if result.Launcher != "" {
			page.line("Wrote %s, which starts it on Windows too.", result.Launcher)
		}
	case !c.DryRun:
		page.line("%s is up to date, and runs %s.", result.Script, result.Pin)
	case len(result.Changes) == 0:
		page.line("%s is up to date.", result.Script)
	}
	for _, change := range result.Changes {
		_ = diag.TextDiff(page, "Would "+change.Action+" "+filepath.Join(c.Dir, change.Path), change.Diff, page.view)
	}
	err = page.flush()
	if result.Next != "" {
		host.Notify(result.Next)
	}
	return err
}

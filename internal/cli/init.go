package cli

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/author"
	"github.com/hookproof/hookproof/internal/author/starter"
	"github.com/hookproof/hookproof/internal/doctor"
	agent "github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/page"
)

type initCmd struct {
	Event   string   `arg:"" help:"The event that calls the hook, such as beforeShellExecution, in any host's spelling."`
	Host    []string `enum:"${hosts},all" default:"cursor" placeholder:"cursor|claude|codex|all" help:"The programs to register the one script with."`
	Project string   `placeholder:"DIR" help:"The project; by default the nearest, or this folder. With --plugin, the folder that is or holds the plugin."`
	Lang    string   `enum:"sh,node,python" default:"sh" placeholder:"sh|node|python" help:"The script's language."`
	Plugin  string   `placeholder:"NAME" help:"Add the hook to this plugin, which is created in ./NAME if it is new."`
	DryRun  bool     `help:"Show the changes and write nothing."`
	JSON    bool     `name:"json" help:"Print the result as JSON."`
}

// Help is the text below the usage line.
func (initCmd) Help() string {
	return `It overwrites nothing. "hookproof events" lists the events.

Examples:

	hookproof init beforeShellExecution          a guard against destructive commands
	hookproof init beforeReadFile --lang node    a guard for files with secrets
	hookproof init afterFileEdit --plugin tidy   a formatter, as a plugin
	hookproof init stop --lang python            a skeleton, as for any other event
	hookproof init beforeReadFile --host all     one guard for Cursor, Claude Code and Codex`
}

// Run adds the hook, or shows what would change.
func (c *initCmd) Run(host *Host) error {
	all := slices.Contains(c.Host, "all")
	chosen := lists.Filter(hosts.All, func(h *agent.Host) bool { return all || slices.Contains(c.Host, h.ID) })
	event, err := author.FindEvent(c.Event, chosen[0])
	if err != nil {
		return err
	}
	dir := host.Abs(c.Project)
	if dir == "" && c.Plugin == "" {
		dir = doctor.FindProject(host.Dir, host.Home)
	}
	dir = cmp.Or(dir, host.Dir)
	req := author.Request{
		Event: event, Hosts: chosen, Language: starter.Language(c.Lang), Dir: dir, Plugin: c.Plugin,
		Profile: host.Profile(""), OS: host.OS, DryRun: c.DryRun,
	}
	result, err := author.Init(host.Ctx, host.Engine(), req)
	if c.JSON {
		return host.printJSON(struct {
			envelope
			DryRun bool   `json:"dryRun"`
			Event  string `json:"event"`
			*author.Result
		}{envelopeOf("init", err), c.DryRun, c.Event, result}, err)
	}
	if err != nil {
		return err
	}
	project := c.Project
	if c.Plugin != "" {
		project = result.Root
		if relative, inside := page.Below(host.Dir, project); inside {
			project = filepath.FromSlash(relative)
		}
	}
	p := host.page("text", host.Dir)
	result.Print(p, req, host.commands(project, ""))
	return p.Err()
}

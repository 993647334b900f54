// Package cli turns a command line into calls of the other packages, and their
// results into output and an exit code: 0 done, 1 refused or failed, 2 usage.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/loader"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// version is set by the release build.
var version string

type root struct {
	Version kong.VersionFlag `help:"Print the version."`
}

// Help is the text below the usage line.
func (root) Help() string {
	return `Examples:

	hookproof doctor                          why doesn't my hook fire?
	hookproof init beforeShellExecution       start a guard, with its tests
	hookproof install ./plugins --project .   share a marketplace with your team
	hookproof install ./my-plugin             try a plugin in your own Cursor`
}

// subcommand is one command of hookproof. Its flags are a struct with kong's tags and a method Run(*Host) error.
type subcommand struct {
	job, name, help string
	flags           any
}

// The jobs by which the help groups the commands.
const (
	checkJob = "Check hooks:"
	writeJob = "Write hooks:"
	shareJob = "Share plugins:"
	otherJob = "Other:"
)

// subcommands lists the commands in the order of the help. A new one is a file of its own and a line here.
func subcommands() []subcommand {
	return []subcommand{
		{checkJob, "doctor", "Find out why a hook does not fire.", &doctorCmd{}},
		{checkJob, "inspect", "Show what a source's plugins would run, before you install them.", &inspectCmd{}},
		{writeJob, "init", "Add a hook: its script, its entry and its test cases.", &initCmd{}},
		{writeJob, "test", "Run the cases that say what your hooks must block, allow or change.", &testCmd{}},
		{writeJob, "probe", "Show where a guard does not hold, with no test to write.", &probeCmd{}},
		{writeJob, "events", "List Cursor's events, or show one's payload and reply.", &eventsCmd{}},
		{writeJob, "schema", "Print a JSON schema, for completion and checks in an editor.", &schemaCmd{}},
		{writeJob, "wrapper", "Write scripts/hook.sh, with which a plugin finds its own runtime.", &wrapperCmd{}},
		{shareJob, "install", "Install or update plugins, in a project or in your profile.", &installCmd{}},
		{shareJob, "list", "Show what hookproof has installed.", &listCmd{}},
		{shareJob, "outdated", "Show which installs are behind their sources.", &outdatedCmd{}},
		{shareJob, "repair", "Restore installs to what their receipts record.", &repairCmd{}},
		{shareJob, "disable", "Switch off hooks of an installed plugin.", &switchCmd{}},
		{shareJob, "enable", "Switch them on again.", &switchCmd{on: true}},
		{shareJob, "uninstall", "Remove exactly what was installed.", &uninstallCmd{}},
		{otherJob, "completion", "Print the completion script for a shell.", &completionCmd{}},
		{otherJob, "load-plugins", "Tell Cursor where the installed plugins are.", &loaderCmd{}},
	}
}

// grammar returns the grammar of only the named command, since building them all
// takes a tenth of the doctor's time. The help and the completions get all.
func grammar(name string) []kong.Option {
	var all []kong.Option
	for _, sub := range subcommands() {
		option := kong.DynamicCommand(sub.name, sub.help, sub.job, sub.flags)
		if sub.name == name && name != "completion" {
			return []kong.Option{option}
		}
		all = append(all, option)
	}
	return all
}

// loaderCmd is here for the help only: Main calls the loader before any
// parsing, because a usage error would exit with 2.
type loaderCmd struct {
	Owner string `arg:"" optional:"" help:"--NS-owner=TOKEN, as the installer registered it."`
}

// Main runs the process as hookproof and returns its exit code. A thin main
// passes the command that it stands for.
func Main(command ...string) int {
	// Without a native loader at hand, the installer copies the running program under that name.
	self, _ := os.Executable()
	if strings.TrimSuffix(strings.ToLower(filepath.Base(self)), ".exe") == layout.Loader {
		return loader.Main(loader.Call{Args: os.Args[1:], Dir: ".", Native: true}, os.Stdout, os.Stderr)
	}
	args := slices.Concat(command, os.Args[1:])
	if len(args) > 0 && args[0] == layout.Loader {
		return loader.Main(loader.Call{Args: args[1:], Dir: "."}, os.Stdout, os.Stderr)
	}
	debug.SetGCPercent(400) // a run is short and small, so collecting early only costs time
	// Signals stay caught until the end: a second Ctrl-C must not cut a rollback short.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return run(processHost(ctx), args)
}

func run(host *Host, args []string) int {
	if len(args) == 0 {
		help := *host
		help.Stdout = host.Stderr
		run(&help, []string{"--help"})
		return 2
	}
	if args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	answered := false // by --help or --version
	parser, err := kong.New(&root{}, append(grammar(args[0]),
		kong.Name("hookproof"),
		kong.Description("Check, test and install Cursor's hooks and plugins."),
		kong.Vars{"version": "hookproof " + Version(), "hosts": strings.Join(hosts.IDs(), ",")},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Writers(host.Stdout, host.Stderr),
		kong.TypeMapper(reflect.TypeFor[[]string](), kong.MapperFunc(decodeList)),
		kong.Exit(func(int) { answered = true }),
		kong.KindMapper(reflect.String, kong.MapperFunc(decodeString)),
	)...)
	if err != nil {
		return host.exit(err)
	}
	parsed, err := parser.Parse(args)
	if answered {
		return 0
	}
	if err == nil {
		err = refuseEmpty(parsed)
	}
	if err != nil {
		return host.exit(&advice.Problem{Cause: err.Error(), Fix: helpFor(err), Usage: true})
	}
	noteRepeats(host, parsed)
	return host.exit(parsed.Run(host))
}

// helpFor says which help to read after a mistake on the command line.
func helpFor(err error) string {
	var mistake *kong.ParseError
	if errors.As(err, &mistake) && mistake.Context != nil && mistake.Context.Selected() != nil {
		return "Run `hookproof " + mistake.Context.Selected().Name + " --help` for what it takes."
	}
	return "Run `hookproof --help` for the commands, or `hookproof COMMAND --help` for the flags of one."
}

// Version returns the version of this build.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "devel"
}

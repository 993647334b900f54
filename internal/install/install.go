// Package install installs, updates, repairs and removes plugins in a project or a profile.
// This package picks the installs that a command is about, and takes each down one path:
//
//	observe (record) → goal → plan → transaction → the doctor's gate
//
// Only the place package knows how the modes differ.
package install

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/disk/gitrepo"
	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/doctor/change"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/place"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// Installer holds what the commands need of the machine.
type Installer struct {
	Engine     txn.Engine
	Git        gitrepo.Git
	Home, OS   string
	Getenv     func(string) string
	Now        func() time.Time
	Executable string // the running program, which is or lies beside the native loader
}

// Request is one command's arguments. Paths are absolute, as the user spelt them.
type Request struct {
	goal.Request
	Source           string // a folder or a git URL; empty for the recorded one
	Project, Profile string
	// Mode narrows the command to one place. Empty means the project, if there is one, and the profile.
	Mode record.Mode
	// Name narrows it to one install: a namespace in a project, or a source's name in the profile.
	Name     string
	All      bool // uninstall every namespace of the project
	DryRun   bool
	Verbose  bool // the review holds a diff of every file
	Commands advice.Commands

	removing bool
}

// Install installs a source, or updates what was installed from it. With no source it updates from the recorded ones.
func (in *Installer) Install(ctx context.Context, request Request) ([]Result, error) {
	return in.do(ctx, request, func(c *command) ([]Result, error) {
		if root := c.targets()[0].Root; !utf8.ValidString(root) {
			return nil, advice.Refuse("", "the path "+root+" is not UTF-8, so JSON cannot carry it",
				"Rename the folder.")
		}
		from, err := c.openSource()
		if err != nil {
			return nil, err
		}
		choose := c.chooseRecorded
		if from != nil {
			choose = func() ([]site, error) { return c.chooseFor(from) }
			request.Again = c.again(from)
		}
		sites, err := choose()
		if err != nil {
			return nil, err
		}
		return c.each(sites, func(current record.Current) (goal.Goal, error) {
			return goal.Update(current, c.reader, from, request.Request)
		})
	})
}

// Repair brings installs back to what their receipts record.
func (in *Installer) Repair(ctx context.Context, request Request) ([]Result, error) {
	return in.do(ctx, request, func(c *command) ([]Result, error) {
		sites, err := c.chooseHolders()
		if err != nil {
			return nil, err
		}
		given, err := c.openSource()
		if err != nil {
			return nil, err
		}
		if sites, err = c.narrowForRepair(sites, given); err != nil {
			return nil, err
		}
		return c.each(sites, func(current record.Current) (goal.Goal, error) {
			return goal.Repair(current, c.reader, given, request.Request)
		})
	})
}

// Uninstall removes the named plugins, or with none named whole installs:
// in a project that of one namespace, unless All is set. It is never gated.
func (in *Installer) Uninstall(ctx context.Context, request Request) ([]Result, error) {
	request.removing = true
	return in.do(ctx, request, func(c *command) ([]Result, error) {
		sites, err := c.chooseHolders()
		oneNamespace := request.Project != "" && len(request.Plugins) == 0 && !request.All
		if err == nil && oneNamespace {
			sites, err = c.narrowToNamespace(sites)
		}
		if err != nil {
			return nil, err
		}
		results, err := c.each(sites, func(current record.Current) (goal.Goal, error) {
			return goal.Remove(current, c.reader, request.Request)
		})
		if oneNamespace && len(results) > 0 {
			results[0].Done = append(results[0].Done, c.otherNamespaces()...)
		}
		return results, err
	})
}

// command is one run of a command, which may change several installs, each in its own transaction.
type command struct {
	machine *Installer
	request Request
	reader  *source.Reader
	setting place.Setting
	places  []place.Place
	writer  change.Writer // from begin
}

// do runs a command, and returns the results of the installs that it got through.
func (in *Installer) do(ctx context.Context, request Request, run func(*command) ([]Result, error)) ([]Result, error) {
	reader := in.newReader(ctx)
	defer reader.Close()
	c, err := in.newCommand(reader, request)
	if err != nil {
		return []Result{}, err
	}
	results, err := run(c)
	return append([]Result{}, results...), c.writer.End(reader.Relabel(err))
}

func (in *Installer) newReader(ctx context.Context) *source.Reader {
	return source.NewReader(ctx, in.Git, in.OS, in.Engine.Say)
}

func (in *Installer) newCommand(reader *source.Reader, request Request) (*command, error) {
	c := &command{machine: in, request: request, reader: reader}
	c.setting = place.Setting{
		Reader: reader, Commands: request.Commands, Executable: in.Executable,
		Force: request.Force, Rebind: request.Rebind, DryRun: request.DryRun, Removing: request.removing,
	}
	return c, c.findPlaces()
}

// openSource opens the source that the command line names, or returns nil if it names none.
func (c *command) openSource() (*source.Source, error) {
	if c.request.Source == "" {
		return nil, nil
	}
	return c.reader.Open(record.ParseSource(c.request.Source))
}

// findPlaces sets the places that the command covers.
func (c *command) findPlaces() error {
	request := c.request
	if request.Project != "" {
		root, err := c.projectRoot()
		if err != nil {
			return err
		}
		c.places = append(c.places, place.Project(root, c.setting))
	}
	if request.Mode == record.ProjectMode || (request.Profile == "" && request.Project != "") {
		return nil
	}
	if request.Profile == "" {
		return advice.Refuse("", "the environment names no home directory, so the profile is unknown",
			"Pass --profile DIR.")
	}
	root, err := profile.Resolve(request.Profile)
	if err != nil {
		return err
	}
	if tree.SameFile(root, c.machine.Home) {
		return advice.Refuse("", "the home directory is no profile", "Name its .cursor folder, or leave out --profile.")
	}
	if request.Mode != record.MarketplaceMode {
		c.places = append(c.places, place.Local(root, c.setting))
	}
	if request.Mode != record.LocalMode {
		c.places = append(c.places, place.Marketplace(root, c.setting))
	}
	return nil
}

// projectRoot returns the physical folder of the project.
func (c *command) projectRoot() (string, error) {
	spelt := c.request.Project
	root, err := tree.Physical(spelt)
	switch {
	case err != nil || !tree.IsFolder(root):
		return "", advice.Refuse("", "the project "+spelt+" is not a folder", "Create it, or correct its path.")
	case filepath.Base(root) == cursor.Folder:
		return "", advice.Refuse("", spelt+" is Cursor's folder, not a project", "Name the folder that holds it.")
	case tree.SameFile(root, c.machine.Home):
		return "", advice.Refuse("", "the home directory is no project: its .cursor folder is your profile",
			"Leave out --project to work on the profile.")
	}
	return root, nil
}

// targets returns the project and the profile, as far as the command covers them.
func (c *command) targets() []txn.Target {
	return slices.Compact(lists.Map(c.places, place.Place.Target))
}

// SourceOf turns an argument into a Request.Source, making a folder absolute with abs.
// A bare repository becomes a URL, since it has no files to copy.
func SourceOf(argument string, abs func(string) string) string {
	if _, remote := gitrepo.ParseRemote(argument); remote || argument == "" {
		return argument
	}
	folder, ref := abs(argument), ""
	if _, err := os.Stat(folder); err != nil && strings.Contains(argument, "#") {
		at := strings.LastIndex(argument, "#")
		folder, ref = abs(cmp.Or(argument[:at], ".")), argument[at:]
	}
	bare := tree.Seen(filepath.Join(folder, "HEAD")) && tree.Seen(filepath.Join(folder, "objects"))
	if ref != "" || bare {
		return "file:///" + strings.TrimPrefix(filepath.ToSlash(folder), "/") + ref
	}
	return folder
}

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
				commands = append(commands, s.flags().Command(verb, hooks.String()))
			}
			return nil, advice.Refuse("", hooks.Plugin+" is installed more than once",
				"Say which you mean: "+strings.Join(slices.Compact(commands), " or ")+".")
		}
		return c.each(sites, func(current record.Current) (goal.Goal, error) {
			return goal.Switch(action, current, c.reader, hooks, request.Request)
		})
	})
}

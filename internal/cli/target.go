package cli

import (
	"os"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// targetFlags say which installs a command is about.
type targetFlags struct {
	Project   string  `placeholder:"DIR" help:"The project to work on."`
	Namespace string  `placeholder:"NS" help:"Which install of the project: its folder in .cursor (default: fusengine)."`
	Mode      *string `enum:"local,marketplace" placeholder:"local|marketplace" help:"Work on the profile: on its local plugins, or on staged marketplaces."`
	Name      string  `placeholder:"NAME" help:"With --mode: only this install, by the name that list shows."`
	Profile   string  `placeholder:"DIR" help:"The user's .cursor folder."`
	JSON      bool    `name:"json" help:"Print the result as JSON."`
}

type writeFlags struct {
	DryRun  bool `help:"Show the plan with its diffs, and write nothing."`
	Force   bool `help:"Go on where files were edited or a receipt is lost, keeping a copy."`
	Verbose bool `help:"Show the diff of every file, not only of those that run."`
}

func (f writeFlags) applyWrite(req *install.Request) {
	req.Force, req.DryRun, req.Verbose = f.Force, f.DryRun, f.Verbose
}

// gateFlags are the way past the doctor's gate.
type gateFlags struct {
	Ignore     []string `placeholder:"CODE" help:"Accept the findings with this code or name that the install has now."`
	Unignore   []string `placeholder:"CODE" help:"Take back an earlier --ignore."`
	AllowEvent []string `placeholder:"NAME" help:"Accept an event of a newer Cursor."`
}

func (f gateFlags) applyGate(req *install.Request) (err error) {
	req.AllowEvents = f.AllowEvent
	if req.Ignore, err = doctor.CodeIDs("--ignore", f.Ignore); err != nil {
		return err
	}
	if req.Unignore, err = doctor.CodeIDs("--unignore", f.Unignore); err != nil {
		return err
	}
	if slices.ContainsFunc(req.Ignore, func(code string) bool { return slices.Contains(req.Unignore, code) }) {
		return advice.Usagef("--ignore and --unignore name the same code")
	}
	return nil
}

type hooksFlag struct {
	Hooks *string `enum:"manifest,user,project" placeholder:"manifest|user|project" help:"Where hooks are registered: in each plugin's manifest, or moved into the user's or the project's hooks.json."`
}

func (t targetFlags) request(host *Host) (install.Request, error) {
	req := install.Request{Project: host.Abs(t.Project), Profile: host.Profile(t.Profile), Name: t.Namespace}
	req.Commands = host.commands(t.Project, t.Profile)
	if t.Name != "" {
		req.Name = record.Slug(t.Name)
	}
	switch {
	case t.Name != "" && t.Mode == nil:
		return req, advice.Usagef("--name needs --mode; a project's installs are named with --namespace")
	case t.Project != "" && t.Mode != nil:
		return req, advice.Usagef(
			"--project and --mode exclude each other: an install goes into a project or into the profile")
	case t.Project != "":
		req.Mode = record.ProjectMode
	case t.Namespace != "":
		return req, advice.Usagef("--namespace needs --project")
	case t.Mode != nil:
		req.Mode = record.Mode(*t.Mode)
	}
	if err := layout.Namespace(t.Namespace).Check(); err != nil && t.Namespace != "" {
		return req, advice.Usagef("%v", err)
	}
	return req, nil
}

// requestOrNearest is request for a command that, with no target, covers the nearest project too.
func (t targetFlags) requestOrNearest(host *Host) (install.Request, error) {
	req, err := t.request(host)
	if req.Mode == "" && t.Profile == "" {
		req.Project = doctor.FindProject(host.Dir, host.Home)
	}
	return req, err
}

func (f hooksFlag) applyHooks(req *install.Request) error {
	if f.Hooks == nil {
		return nil
	}
	req.Hooks = *f.Hooks
	if req.Mode == "" || req.Hooks == record.HooksManifest || req.Hooks == req.Mode.Layout("").MovedHooks {
		return nil
	}
	if req.Mode == record.ProjectMode {
		return advice.Usagef("--hooks user is for installs in the profile; in a project, use --hooks project")
	}
	return advice.Usagef("--hooks project needs --project; in the profile, use --hooks user")
}

// checkProfile refuses a profile that is a file. One that does not exist yet is fine.
func checkProfile(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return advice.Usagef("--profile: %s is not a folder", dir)
	}
	return nil
}

// commands returns how advice names the project and the profile that these flags mean.
func (h *Host) commands(projectFlag, profileFlag string) advice.Commands {
	nearest := doctor.FindProject(h.Dir, h.Home)
	c := advice.Commands{OS: h.OS, Project: projectFlag, Profile: h.Profile(profileFlag)}
	c.NearestProject = projectFlag == "" || h.Abs(projectFlag) == nearest
	c.DefaultProfile = c.Profile == h.Profile("")
	if projectFlag == "" {
		c.Project = nearest
	}
	if h.Abs(c.Project) == h.Dir {
		c.Project = "."
	}
	return c
}

func (h *Host) installer() *install.Installer {
	installer := &install.Installer{
		Engine: h.Engine(), Home: h.Home, OS: h.OS, Getenv: h.Getenv, Now: h.Now, Executable: h.Executable,
	}
	installer.Git.Env = h.Env
	if h.Terminal(h.Stderr) {
		installer.Git.Progress = h.Stderr
	}
	return installer
}

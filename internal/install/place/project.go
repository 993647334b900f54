package place

import (
	"cmp"
	"crypto/rand"
	_ "embed" // for the launcher
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/hookfile"
	"github.com/hookproof/hookproof/internal/hook/launcher"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/install/goal"
	"github.com/hookproof/hookproof/internal/install/plan"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// loadScript has no #! line, which cmd would try to run and echo into the reply;
// every POSIX shell runs a file without one as a script. Its sh lines hide behind
// @rem rather than the usual ":;", which Wine's cmd echoes. It never exits with 2.
//
//go:embed load-plugins.cmd
var loadScript []byte

// project has a managed root for each install, which a workspaceOpen entry loads.
type project struct {
	Setting
	root   string
	loader func() (tree.Entry, error)
}

// Project returns the place of a project's installs. Root is physical.
func Project(root string, setting Setting) Place {
	return project{setting, root, sync.OnceValues(setting.findLoader)}
}

func (p project) Flags() advice.Target { return p.Commands.InProject() }

// Target lets an uninstall, and nothing else, go through a .cursor that has become a link within the project.
func (p project) Target() txn.Target {
	target := txn.Project(p.root)
	target.LinkedWork = p.Removing
	return target
}

// Check refuses a .cursor that is no real folder, unless an uninstall can follow it within the project.
func (p project) Check() error {
	folder := filepath.Join(p.root, cursor.Folder)
	if entry, err := tree.Stat(folder, ""); err != nil || entry.Kind == tree.Dir {
		return nil //nolint:nilerr // the transaction makes the folder, or says why it cannot
	}
	physical, err := tree.Physical(folder)
	switch {
	case !p.Removing || err != nil || !tree.IsFolder(physical):
		return advice.Refuse(advice.Collision, folder+" is a link or a file, and Cursor insists on a real folder",
			"Replace it with one.")
	case tree.Within(p.root, physical):
		return nil
	case filepath.Base(physical) == cursor.Folder:
		return advice.Refuse(advice.Collision, folder+" is a link to the folder of another project",
			"Remove the link to be rid of the install here, or uninstall it in "+filepath.Dir(physical)+".")
	}
	return advice.Refuse(advice.Collision, folder+" is a link to "+physical+", which other projects may share",
		"Move that folder into the link's place, and uninstall again.")
}

func (p project) Installs() []*record.Install {
	all := record.AllInProject(p.root)
	for _, ns := range record.StrandedIn(p.root) {
		if !slices.ContainsFunc(all, func(i *record.Install) bool { return i.Namespace() == ns }) {
			all = append(all, record.InProject(p.root, ns))
		}
	}
	return all
}

func (p project) Observe(name string, state txn.State) (record.Current, error) {
	found := record.InProject(p.root, layout.Namespace(name))
	// Comparing the loaders takes about as long as all the rest.
	built := make(chan bool, 1)
	go func() { built <- p.holdsLoader(found.Base) }()
	current, err := p.observe(p, found, record.AllInProject(p.root, name), state)
	current.LoaderBuilt = <-built
	for _, entry := range current.Entries {
		if found.State == record.Remnant && record.MachineFile(entry.Path) && isProgram(entry.From) {
			current.Programs = append(current.Programs, entry.Path)
		}
	}
	return current, err
}

func (p project) Complete(current record.Current, wanted *goal.Goal) error {
	if wanted.Gone {
		return nil
	}
	loader, err := p.loader()
	// The loader for another OS stays: WSL shares a checkout with Windows.
	wanted.Unlisted = lists.Filter(current.Entries, func(e tree.Entry) bool {
		return e.Kind == tree.File && record.MachineFile(e.Path) && e.Path != layout.Local && e.Path != loader.Path
	})
	wanted.Unlisted = append(wanted.Unlisted, loader)

	token := make([]byte, layout.TokenLength/2)
	_, _ = rand.Read(token) // it never fails
	wanted.Token = hex.EncodeToString(token)

	callsLauncher := func(entry hookfile.Entry) bool {
		return strings.HasPrefix(entry.Value.Get("command").Str(), path.Join(current.BasePath, launcher.Name)+" ")
	}
	if slices.ContainsFunc(wanted.Entries, callsLauncher) {
		wanted.AddFiles(executable(launcher.Name, []byte(launcher.Script)))
	}
	script := executable(layout.Launcher, loadScript)
	ignored := fmt.Sprintf("/%s\n/%s\n/%s\n", layout.Loader, layout.NativeLoader(command.Windows), layout.Local)
	listed := tree.Text(layout.Inventory, inventoryOf(wanted, wanted.Name, ""))
	wanted.AddFiles(attributes(), tree.Text(".gitignore", []byte(ignored)), listed, script)
	return err
}

func executable(name string, content []byte) tree.Entry {
	entry := tree.Text(name, content)
	entry.Mode = 0o755
	return entry
}

// Steps replaces the managed root as a whole, or only its records if nothing else differs.
func (p project) Steps(d *plan.Plan) ([]txn.Step, error) {
	current, ns := d.Current, d.Current.Namespace()
	d.Namespace = current.Name
	root := txn.Tree{Path: current.BasePath, Before: current.Entries}
	if d.Goal.Gone {
		if current.Was.KeepRoot {
			root.After = []tree.Entry{}
		}
		return []txn.Step{root}, nil
	}
	d.Receipt.KeepRoot = current.Was.KeepRoot || (current.State == record.Remnant && len(current.Entries) == 0)
	onlyRecords := current.State == record.Recorded && current.LoaderBuilt && len(d.Dirty) == 0
	machine := record.Local{Format: record.LocalFormat, Source: d.Goal.LocalSource, Written: current.Local.Written}
	if !onlyRecords {
		machine.Written = d.Written()
	}
	receipt, local := d.EncodedReceipt(), record.Encode(machine)
	if onlyRecords {
		first, errReceipt := d.Store(current.StoredReceipt, receipt)
		second, errLocal := d.Store(current.StoredLocal, local)
		return append(first, second...), cmp.Or(errReceipt, errLocal)
	}
	if current.State == record.Recorded && !current.LoaderBuilt {
		d.Did(advice.Put, "this build's native loader in %s; git ignores it.", current.BasePath)
	}
	warnOfNames(d)
	root.After = slices.Concat(d.Files, d.Goal.Unlisted, []tree.Entry{
		tree.Text(ns.Marker(), []byte(ns.MarkerText())), tree.Text(layout.Local, local),
		tree.Text(layout.Receipt, receipt),
	})
	if d.Goal.Action != goal.Removing {
		root.Validate = func(stage string) error { return p.runStagedLoader(stage, ns, d.Receipt) }
		d.Verified = []string{"The staged loader ran and printed " + english.Plural(len(d.Goal.Plugins),
			"plugin path") + "."}
	}
	return []txn.Step{root}, nil
}

// warnOfNames tells of files that a teammate on Windows or macOS could not check out.
func warnOfNames(d *plan.Plan) {
	if len(d.Receipt.Links) > 0 && len(d.Current.Was.Links) == 0 {
		d.Warn("%s is a link. Where core.symlinks is off, as on Windows by default, "+
			"git checks links out as text files.", slices.Min(slices.Collect(maps.Keys(d.Receipt.Links))))
	}
	byLowerCase := map[string]string{}
	for _, name := range d.Receipt.Paths() {
		if slices.ContainsFunc(strings.Split(name, "/"), layout.WindowsRefuses) {
			d.Warn("Windows has no such name as %s, so git cannot check it out there.", name)
		}
		if twin, taken := byLowerCase[strings.ToLower(name)]; taken {
			d.Warn("%s and %s differ only in letter case, so Windows and macOS keep only one.", twin, name)
		}
		byLowerCase[strings.ToLower(name)] = name
	}
}

func (p project) NextStep(d *plan.Plan, changed bool, _ []diag.Finding) string {
	if d.Goal.Action == goal.Removing || !changed {
		return ""
	}
	if d.Goal.Action.Switches() {
		return "Commit " + cursor.Folder + "/ for this to hold for your teammates too."
	}
	was, now := d.Current.Was, d.Receipt
	if d.Current.Trusted() && len(d.Differing) == 0 && now.Rule == was.Rule && now.Source == was.Source {
		return ""
	}
	return "Commit " + cursor.Folder + "/. " +
		"Teammates need hookproof on their PATH, and any program that a plugin starts. " + withoutHookproof(d)
}

// withoutHookproof says what a teammate loses whose Cursor cannot start the loader.
func withoutHookproof(d *plan.Plan) string {
	if len(d.Goal.Entries) > 0 {
		return "Without hookproof the hooks still run, but no rule, skill or server of a plugin is loaded."
	}
	hooks, guards := 0, 0
	for _, plugin := range d.Goal.Plugins {
		for _, hook := range plugin.On {
			hooks++
			if hook.FailClosed {
				guards++
			}
		}
	}
	lost := "Without hookproof no plugin is loaded"
	switch {
	case hooks == 0:
		return lost + "."
	case guards == 0:
		lost += ", so their hooks are skipped. "
	default:
		lost += ", so their hooks are skipped, even the " + english.Plural(guards, "failClosed guard") + ". "
	}
	return lost + d.Current.Flags.Command("repair --hooks project") + " lets hooks run without it."
}

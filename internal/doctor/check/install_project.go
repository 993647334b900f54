package check

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/lists"
)

var (
	codeEntryMissing = define(diag.Code{ID: "HP410", Name: "loader-entry-missing",
		Summary: "No `workspaceOpen` entry loads a project install.",
		Explanation: "Cursor learns of the installed plugins only from that entry in `.cursor/hooks.json`. " +
			"`hookproof repair` adds it again."})
	codeRootGone = define(diag.Code{ID: "HP411", Name: "install-gone",
		Summary: "A project install's folder is gone, or holds only this machine's files.",
		Explanation: "With its `workspaceOpen` entry still there, that hook fails each time the project opens: " +
			"`.cursor/hooks.json` was committed without the folder, or the folder was deleted. Without the entry, as " +
			"after switching to a branch that has no install, what is left does nothing, and should not be committed."})
	codeLoaderRefuses = define(diag.Code{ID: "HP412", Name: "loader-refuses",
		Summary: "The loader would refuse the install, so Cursor gets none of its plugins.",
		Explanation: "The loader is all or nothing: an unsafe, duplicate, missing or misnamed entry of the " +
			"inventory, or a link in place of one of its folders or manifests, stops it. The doctor asks the " +
			"loader's own code."})
	codeLoaderAbsent = define(diag.Code{ID: "HP413", Name: "native-loader-absent",
		Summary: "A checkout has no native loader, so its launcher needs `hookproof` on PATH.",
		Explanation: "Git ignores the native loader, so this is the normal state of a fresh clone, and a remark if " +
			"`hookproof` is on PATH. Otherwise it is a warning. `hookproof repair` puts the native loader in place, " +
			"with no change that git can see."})
	codeLoaderUnfit = define(diag.Code{ID: "HP414", Name: "native-loader-unfit",
		Summary: "The native loader cannot run on this machine.",
		Explanation: "It was built for another OS or CPU, as when a folder is shared with a container, or it is " +
			"damaged or lacks its run bit. `hookproof repair` replaces it."})
	codeLegacy = define(diag.Code{ID: "HP415", Name: "node-install",
		Summary: "The install was made by the earlier Node installer.",
		Explanation: "It has no digests, so its files cannot be verified. `hookproof install SOURCE --project .` " +
			"takes it over and keeps its token; teammates then need hookproof instead of Node."})
	codeNotShared = define(diag.Code{ID: "HP416", Name: "not-in-git",
		Summary: "A teammate's clone would lack installed files, or their run bit.",
		Explanation: "A pattern such as `dist/` or `.cursor/` in a `.gitignore` also hides installed files, and git " +
			"on Windows records no run bit. Use `git add --force` and `git add --chmod=+x`. If the install is meant " +
			"for you alone, pass `--ignore HP416`. Ignoring all of `plugins/` is only a remark if the source is a git " +
			"repository, since `hookproof repair` restores them at the recorded commits."})
)

func checkProjectInstall(p *Pass, install *survey.Install) {
	found := install.Found
	switch {
	case found.Mode != record.ProjectMode:
		return
	case isLeftover(install):
		p.Report(install.Origin,
			codeRootGone.Infof(
				"only this machine's files are left here, as after a branch switch; do not commit them").
				WithFix("remove them with %s", install.Flags.Command("uninstall")))
		return
	case found.State.Vacant():
		p.Report(install.Origin, at(install.Hooks.Doc, install.Entry.Place(),
			codeRootGone.Errorf("this entry loads %s, which holds no install", found.BasePath).
				WithFix("%s", reinstallAdvice(install))))
		return
	case install.Entry == nil && (install.Hooks == nil || install.Hooks.Doc != nil):
		f := codeEntryMissing.Errorf("no workspaceOpen entry runs %s/%s", found.BasePath, layout.Launcher).
			WithFix("run %s", repairCommand(install))
		if install.Hooks == nil {
			f.Message = "the file does not exist, so " + f.Message
		}
		p.Report(install.Origin, inFile(found.Abs(found.HooksFile), f))
	}
	for _, problem := range install.Problems {
		p.Report(install.Origin, problemFinding(codeLoaderRefuses, problem))
	}
	if found.State == record.Legacy {
		p.Report(install.Origin, codeLegacy.Infof("the earlier Node installer made this install").
			WithFix("take it over with %s", install.Flags.Command("install SOURCE")))
	} else if found.State != record.Foreign || len(install.Problems) == 0 {
		checkLoader(p, install)
	}
	checkIgnored(p, install)
	reportFiles(p, install, p.Project, install.GitLacksRunBit,
		codeNotShared.Warnf("git records this file without its run bit, so it will not run in a clone").
			WithFix("add it with `git add --chmod=+x`"))
}

// checkIgnored reports the installed files that git ignores. Leaving all
// plugins out is a choice, as long as their recorded commit can restore them.
func checkIgnored(p *Pass, install *survey.Install) {
	found, ignored := install.Found, install.GitIgnored
	if len(ignored) == 0 {
		return
	}
	plugins := path.Join(found.BasePath, layout.Plugins)
	others := lists.Filter(ignored, func(name string) bool { return !strings.HasPrefix(name, plugins+"/") })
	inPlugins := slices.DeleteFunc(found.Receipt.Paths(), func(name string) bool { return found.PluginOf(name) == "" })
	if found.Receipt.Source.Commit != "" && len(ignored)-len(others) == len(inPlugins) {
		f := codeNotShared.Infof("git ignores the plugins, so each clone needs %s once", repairCommand(install))
		f.File, ignored = found.Abs(plugins), others
		p.Report(install.Origin, f)
	}
	reportFiles(p, install, p.Project, ignored,
		codeNotShared.Warnf("git ignores this installed file, so a clone will lack it").
			WithFix("change the .gitignore, or add the file with `git add --force`"))
}

// reinstallAdvice returns the advice for an entry whose folder is gone, which repair has no source to rebuild from.
func reinstallAdvice(install *survey.Install) string {
	forced := install.Flags.With("--force")
	return fmt.Sprintf("restore %s from git, or run %s, or %s",
		install.Found.BasePath, forced.Command("install SOURCE"), forced.Command("uninstall"))
}

// isLeftover reports whether a folder is no install any more, and nothing expects it to be one.
func isLeftover(install *survey.Install) bool {
	return install.Found.State == record.Remnant && install.Entry == nil
}

func checkLoader(p *Pass, install *survey.Install) {
	loader := install.Loader
	var f diag.Finding
	switch built := loader.BuiltFor; {
	case !loader.Present && (p.ProjectOnly || loader.Fallback == command.Present):
		f = codeLoaderAbsent.Infof("absent, as in any fresh clone: the launcher runs hookproof from PATH instead")
	case !loader.Present:
		f = codeLoaderAbsent.Warnf(
			"the native loader is absent, as in any fresh clone, and hookproof is not on PATH: no plugin will load").
			WithFix("put hookproof on PATH, or run %s", repairCommand(install))
	case built == record.Platform{}:
		f = codeLoaderUnfit.Errorf("the native loader is damaged: it is not a program")
	case !runsOn(built, loader.Wanted):
		f = codeLoaderUnfit.Errorf("the native loader was built for %s, and this machine is %s/%s",
			strings.Trim(built.OS+"/"+built.Arch, "/"), loader.Wanted.OS, loader.Wanted.Arch)
	case loader.NoRunBit && loader.Fallback == command.Present:
		f = codeLoaderUnfit.Warnf("the native loader has no run bit, so the launcher runs hookproof from PATH instead")
	case loader.NoRunBit:
		f = codeLoaderUnfit.Errorf("the native loader has no run bit")
	default:
		return
	}
	if loader.Present {
		f.Fix = "run " + repairCommand(install)
	}
	p.Report(install.Origin, inFile(loader.Path, f))
}

// runsOn allows for what a header does not tell, and for macOS and Windows on ARM, which emulate amd64.
func runsOn(built, machine record.Platform) bool {
	emulated := machine.OS != command.Linux && machine.Arch == "arm64" && built.Arch == "amd64"
	return cmp.Or(built.OS, machine.OS) == machine.OS && (cmp.Or(built.Arch, machine.Arch) == machine.Arch || emulated)
}

package place

import (
	"bytes"
	"debug/buildinfo"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// findLoader returns the native loader for a managed root. It prefers the
// load-plugins of this build, which is smaller, to the running program.
func (s Setting) findLoader() (tree.Entry, error) {
	name := layout.NativeLoader(s.OS)
	program, err := tree.Physical(s.Executable)
	if err != nil || s.Executable == "" {
		return tree.Entry{}, errors.New("cannot find the running program, which provides the loader")
	}
	beside, err := tree.Physical(filepath.Join(filepath.Dir(program), name))
	if err == nil && builtTogether(beside, program) {
		program = beside
	}
	loader, err := tree.Stat(program, name)
	loader.Mode = 0o755
	return loader, err
}

// builtTogether reports whether candidate is our load-plugins, of the same build as program.
func builtTogether(candidate, program string) bool {
	if !isProgram(candidate) {
		return false
	}
	theirs, errTheirs := buildinfo.ReadFile(candidate)
	ours, errOurs := buildinfo.ReadFile(program)
	return errTheirs == nil && errOurs == nil && theirs.Path == ours.Main.Path+"/cmd/"+layout.Loader &&
		theirs.Main.Version == ours.Main.Version && theirs.GoVersion == ours.GoVersion &&
		slices.Equal(theirs.Settings, ours.Settings)
}

func isProgram(file string) bool {
	platform, _ := record.PlatformOf(file)
	return platform.OS != ""
}

// holdsLoader reports whether a managed root has this build's native loader, ready to run.
func (p project) holdsLoader(base string) bool {
	loader, errNew := p.loader()
	old, errOld := tree.Stat(filepath.Join(base, loader.Path), loader.Path)
	return errNew == nil && errOld == nil && (old.Executable() || p.OS == command.Windows) &&
		tree.SameContent(old, loader)
}

// runStagedLoader runs the new loader in the stage, a miniature project, exactly as Cursor will.
func (p project) runStagedLoader(stage string, ns layout.Namespace, receipt *record.Receipt) error {
	var stdout, stderr bytes.Buffer
	loader := filepath.Join(stage, filepath.FromSlash(ns.Root()), layout.NativeLoader(p.OS))
	cmd := exec.CommandContext(p.Ctx, loader, ns.Owner(receipt.Token))
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = stage, p.Git.Env, &stdout, &stderr
	switch err := cmd.Run(); {
	case err != nil && stderr.Len() > 0:
		text := strings.ReplaceAll(stderr.String(), stage+string(filepath.Separator), "")
		lines := strings.Split(strings.TrimSpace(text), "\n")
		complaints := lines[:max(1, len(lines)-1)] // the last line only says that no plugin was loaded
		return advice.Refuse(advice.Unfit, "the loader refuses the staged install", "Correct the source.",
			complaints...)
	case err != nil:
		return advice.Refuse("", "the staged loader cannot be run: "+tree.Reason(err),
			"Check that programs may run from "+p.root+".")
	}
	isPlugin := func(printed *jsondoc.Node, plugin record.Plugin) bool {
		return filepath.Base(printed.Str()) == plugin.Name
	}
	reply, err := jsondoc.Parse("", stdout.Bytes())
	if err != nil || !slices.EqualFunc(reply.Root.Get("pluginPaths").Elements(), receipt.Plugins, isPlugin) {
		return advice.Refuse("", "the staged loader did not print the plugins",
			"Reinstall hookproof: its load-plugins is damaged.")
	}
	return nil
}

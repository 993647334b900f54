package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

const module = "github.com/hookproof/hookproof"

var (
	targets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}
	// hookproof installs the load-plugins that lies beside it, so the two travel together.
	programs = []string{module + "/cmd/hookproof", module + "/cmd/load-plugins"}
)

// target is a system and a CPU, by Go's names.
type target struct{ os, cpu string }

func parseTarget(name string) target {
	system, cpu, _ := strings.Cut(name, "/")
	return target{system, cpu}
}

func (t target) archiveSuffix() string {
	if t.os == "windows" {
		return ".zip"
	}
	return ".tar.gz"
}

// source is the checkout, and what the packages take from it.
type source struct {
	dir      string
	licences []tree.Entry
	manual   []tree.Entry // the README first
	launcher tree.Entry
	manifest *jsondoc.Node // the launcher's package.json
}

func readSource() (*source, error) {
	s := &source{}
	dir, err := s.goTool(nil, "list", "-m", "-f", "{{.Dir}}", module)
	if err != nil {
		return nil, fmt.Errorf("run this in a checkout of hookproof: %w", err)
	}
	s.dir = strings.TrimSpace(dir)
	notices, noticesErr := s.notices()
	licence, licenceErr := tree.Stat(filepath.Join(s.dir, "LICENSE"), "LICENSE")
	launcher, launcherErr := tree.Stat(filepath.Join(s.dir, "npm", "bin", "hookproof.js"), "bin/hookproof.js")
	manifest, manifestErr := jsondoc.Read(filepath.Join(s.dir, "npm", "package.json"))
	if err := errors.Join(noticesErr, licenceErr, launcherErr, manifestErr); err != nil {
		return nil, err
	}
	launcher.Mode = 0o755
	s.licences = []tree.Entry{licence, notices}
	s.launcher, s.manifest = launcher, manifest.Root
	for _, name := range []string{"README.md", "CHANGELOG.md", "CONTRIBUTING.md"} {
		page, err := tree.Stat(filepath.Join(s.dir, name), name)
		if err != nil {
			return nil, err
		}
		s.manual = append(s.manual, page)
	}
	for _, folder := range []string{"docs", "examples"} {
		files, err := tree.Scan(filepath.Join(s.dir, folder))
		if err != nil {
			return nil, err
		}
		s.manual = append(s.manual, tree.Under(folder, files)...)
	}
	return s, nil
}

// notices gathers the licences of what is linked in, which must be shipped with it.
func (s *source) notices() (tree.Entry, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
	var modules []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		list, err := s.goTool([]string{"GOOS=" + system, "GOARCH=amd64"},
			append([]string{"list", "-deps", "-f", format}, programs...)...)
		if err != nil {
			return tree.Entry{}, err
		}
		modules = slices.AppendSeq(modules, strings.Lines(list))
	}
	slices.Sort(modules)
	var text strings.Builder
	for _, line := range slices.Compact(modules) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		licence, err := readLicence(dir)
		if err != nil {
			return tree.Entry{}, fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(&text, "== %s ==\n\n%s\n", name, licence)
	}
	return tree.Text("THIRD-PARTY-LICENSES", []byte(text.String())), nil
}

// readLicence joins a module's licence files, of which some have two.
func readLicence(dir string) (text []byte, err error) {
	children, err := os.ReadDir(dir)
	for _, child := range children {
		if name := child.Name(); strings.HasPrefix(name, "LICENSE") || strings.HasPrefix(name, "COPYING") {
			part, readErr := os.ReadFile(filepath.Join(dir, name))
			text, err = append(text, part...), errors.Join(err, readErr)
		}
	}
	if err == nil && text == nil {
		return nil, errors.New("the module has no licence file")
	}
	return text, err
}

// build compiles the programs for a target, static and free of this machine's paths.
func (s *source) build(t target, version string) ([]tree.Entry, error) {
	out, err := os.MkdirTemp("", "hookproof-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(out)
	env := []string{"GOOS=" + t.os, "GOARCH=" + t.cpu, "GOAMD64=v1", "GOARM64=v8.0"}
	args := []string{"build", "-trimpath", "-buildvcs=false",
		"-ldflags", "-s -w -X " + module + "/internal/cli.version=" + version, "-o", out}
	if _, err := s.goTool(env, append(args, programs...)...); err != nil {
		return nil, fmt.Errorf("cannot build for %s/%s: %w", t.os, t.cpu, err)
	}
	binaries, err := tree.Scan(out)
	for i, binary := range binaries {
		data, readErr := binary.Content()
		binaries[i], err = tree.Entry{Path: binary.Path, Mode: 0o755, Data: data}, errors.Join(err, readErr)
	}
	return binaries, err
}

func (s *source) goTool(env []string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, env), os.Stderr
	out, err := cmd.Output()
	return string(out), err
}

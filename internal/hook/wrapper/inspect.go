package wrapper

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/cursor"
)

// Tier is where the script gets its runtime.
type Tier int

// The tiers, in the order in which the script tries them.
const (
	Unseen  Tier = iota // the machine was not looked at
	Shared              // the shared install
	Install             // the same, after bun install
	Npx
	None
)

// retryAfter is how long the script waits before it repeats an install.
const retryAfter = time.Hour

const sizeLimit = 1 << 20

// Machine is where the script would run. With an empty Home, nothing but the script is read.
type Machine struct {
	Home       string
	Path       string // the value of PATH
	BunInstall string // the value of BUN_INSTALL
	NpmCache   string // the value of npm_config_cache
	Now        time.Time
}

// Status is what a script would do at the next event.
type Status struct {
	Pin     Pin
	Script  string // its path
	Edited  bool
	Tier    Tier
	Found   string // the version in the shared install, if any
	Log     string // what bun said, if its last install failed or was killed
	Network bool   // the next event downloads the package
}

// Inspect returns the status of the script at a path, or nil if it is none of ours.
func Inspect(script string, m Machine) *Status {
	if filepath.Base(script) != path.Base(File) {
		return nil
	}
	content, _ := tree.ReadFile(script, sizeLimit)
	pin, edited, ok := Recognise(content)
	if !ok {
		return nil
	}
	s := &Status{Pin: pin, Script: script, Edited: edited}
	if m.Home == "" {
		return s
	}
	shared := filepath.Join(m.Home, cursor.Folder, "."+pin.Namespace+"-global")
	notes := filepath.Join(shared, ".hookproof", pin.Package, pin.Version)
	outcome, expired := lastInstall(notes+".state", m.Now)
	if outcome == "failed" || outcome == "restarted" {
		s.Log = notes + ".log"
	}
	bunHome := cmp.Or(m.BunInstall, filepath.Join(m.Home, ".bun"))
	bun := m.has("bun") || executable(filepath.Join(bunHome, "bin", "bun"))
	var program string
	s.Found, program = readManifest(filepath.Join(shared, "node_modules", pin.Package), pin)
	lost := outcome == "installed" && (s.Found == "" || s.Found == pin.Version)

	switch {
	case s.Found == pin.Version && !strings.HasSuffix(outcome, "started") && runnable(program, m.has("node"), bun):
		s.Tier = Shared
	case bun && (outcome == "" || outcome == "started" || lost || expired):
		s.Tier, s.Network = Install, true
	case m.has("npx"):
		s.Tier, s.Network = Npx, !m.npxHas(pin)
	default:
		s.Tier = None
	}
	return s
}

func lastInstall(record string, now time.Time) (outcome string, expired bool) {
	entry, err := tree.Stat(record, "")
	if err != nil {
		return "", false
	}
	content, _ := tree.ReadFile(record, sizeLimit)
	return strings.TrimSpace(string(content)), now.Sub(entry.ModTime) > retryAfter
}

// readManifest returns the version of the package in dir and its program, chosen as npx chooses.
func readManifest(dir string, pin Pin) (version, program string) {
	content, _ := tree.ReadFile(filepath.Join(dir, "package.json"), sizeLimit)
	var manifest struct {
		Version string
		Bin     json.RawMessage
	}
	if json.Unmarshal(content, &manifest) != nil {
		return "", ""
	}
	var named map[string]string
	if json.Unmarshal(manifest.Bin, &program) != nil && json.Unmarshal(manifest.Bin, &named) == nil {
		program = named[path.Base(pin.Package)]
		if all := slices.Compact(slices.Sorted(maps.Values(named))); len(all) == 1 {
			program = all[0]
		}
	}
	return manifest.Version, filepath.Join(dir, program)
}

// runnable reports whether the program exists, and its interpreter too.
func runnable(program string, node, bun bool) bool {
	file := command.File{Path: program}
	if !file.ReadHead() {
		return false
	}
	interpreter := command.Interpreter(program)
	if file.Shebang != nil {
		interpreter = command.ShebangProgram(program, "#!"+strings.Join(file.Shebang, " "))
	}
	switch interpreter {
	case "node":
		return node || bun
	case "bun":
		return bun
	}
	return executable(program)
}

func (m Machine) has(program string) bool {
	return slices.ContainsFunc(filepath.SplitList(m.Path), func(dir string) bool {
		return filepath.IsAbs(dir) && executable(filepath.Join(dir, program))
	})
}

func (m Machine) npxHas(pin Pin) bool {
	cache := filepath.Join(cmp.Or(m.NpmCache, filepath.Join(m.Home, ".npm")), "_npx")
	installs, _ := os.ReadDir(cache)
	return slices.ContainsFunc(installs, func(install os.DirEntry) bool {
		version, _ := readManifest(filepath.Join(cache, install.Name(), "node_modules", pin.Package), pin)
		return version == pin.Version
	})
}

func executable(file string) bool {
	_, err := exec.LookPath(file)
	return err == nil
}

package follow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
)

// noteRequire records a call of require that always happens, in a file that Node takes for an ES module.
func (e *evaluator) noteRequire(at script.Place) {
	if !e.process.isNode || e.unsure > 0 || e.unit.path == "" || e.reader.source(e.unit.path).linked {
		return
	}
	reason := e.whyESModule(e.unit.path)
	toldAlready := slices.ContainsFunc(e.summary.Faults, func(fault script.Fault) bool {
		return fault.Kind == script.RequireInModule
	})
	if reason != "" && !toldAlready && !slices.ContainsFunc(e.summary.Files, func(file *script.File) bool {
		return guess.SuppliesRequire.Holds(file.Text)
	}) {
		e.fault(script.RequireInModule, at, reason)
	}
}

// whyESModule returns the file that makes a script an ES module: itself by its ending, or the nearest package.json.
// It returns "" if there is none.
func (e *evaluator) whyESModule(path string) string {
	switch command.Extension(path) {
	case ".mjs":
		return path
	case ".js":
		for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			manifest := filepath.Join(dir, "package.json")
			presence := e.reader.presence(manifest)
			if presence == command.Present && e.reader.declaresESModules(manifest) {
				return manifest
			}
			// Until a plugin is installed, the folders above it are not those in which it will run.
			isPluginSource := dir == e.env.PluginRoot && !strings.Contains(filepath.ToSlash(dir), "/.cursor/")
			if presence != command.Missing || isPluginSource {
				break
			}
		}
	}
	return ""
}

func (r *Reader) declaresESModules(manifest string) bool {
	return r.esModules.get(manifest, func() bool {
		doc, err := jsondoc.Read(manifest)
		return err == nil && doc.Root.Get("type").Str() == "module"
	})
}

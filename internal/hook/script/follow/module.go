package follow

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// declareModule gives the current scope the variables of a CommonJS module, and returns `module`.
func (e *evaluator) declareModule() *value {
	module := newObject()
	if e.unit.language.IsJavaScript() {
		exports := newObject()
		module.open = true
		module.members.add("exports", exports)
		e.scope.parent = &scope{}
		e.scope.parent.add("module", module)
		e.scope.parent.add("exports", exports)
	}
	return module
}

// later returns a value that is computed, once, when it is first needed.
func (e *evaluator) later(compute func() *value) *value {
	var result *value
	unit, unsure := e.unit, e.unsure
	return &value{kind: pending, load: func() *value {
		if result == nil {
			result = anything // for modules that import each other
			unit, e.unit, unsure, e.unsure = e.unit, unit, e.unsure, unsure
			result = compute()
			e.unit, e.unsure = unit, unsure
		}
		return result
	}}
}

// evalImport returns a module, which may be pending.
func (e *evaluator) evalImport(n *ir.Node) *value {
	specifier, at := e.eval(n.Kid(0)), e.place(n)
	if n.Text == "require" {
		e.noteRequire(specifier.start(at))
	}
	return specifier.each(func(option *value) *value {
		name, known := option.constant()
		if !known && e.unit.language.IsJavaScript() {
			name, known = e.presentModule(option)
		}
		switch {
		case !known:
			e.gap(at, "a module whose name is computed was not read")
			e.summary.Escapes = true
			return anything
		case e.unit.language == command.Python:
			e.noteSubmodule(name, at)
			return e.later(func() *value { return e.importPython(name, at) })
		case !strings.HasPrefix(name, ".") && !filepath.IsAbs(name):
			return libraryValue(strings.TrimSuffix(strings.TrimPrefix(name, "node:"), "/promises"))
		}
		return e.importJavaScript(name, option.start(at), specifier.kind != union)
	})
}

// folder returns the folder from which the current program's relative imports start, or "".
func (e *evaluator) folder() string {
	if e.unit.path != "" {
		return filepath.Dir(e.unit.path)
	}
	dir, _ := e.process.dir.value.constant()
	return dir
}

func (e *evaluator) importJavaScript(name string, at script.Place, certain bool) *value {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(e.folder(), name)
	}
	if file := e.javaScriptFile(path); file != "" {
		if lang := command.LanguageOfName(file); lang.IsJavaScript() {
			return e.later(func() *value { return e.loadModule(file, lang, at) })
		}
	} else if certain {
		e.noteMissing(path, at)
	}
	return anything
}

// presentModule returns the first of the absolute paths that a computed name may be at which there is a module.
func (e *evaluator) presentModule(name *value) (path string, found bool) {
	for _, s := range e.spellings(name) {
		if s.complete() && e.javaScriptFile(s.text) != "" {
			return s.text, true
		}
	}
	return "", false
}

// javaScriptFile returns the file that importing a path loads, or "".
func (e *evaluator) javaScriptFile(path string) string {
	// TypeScript is imported under the name of its output.
	typed := strings.NewReplacer(".js\n", ".ts", ".mjs\n", ".mts", ".cjs\n", ".cts", "\n", "").Replace(path + "\n")
	candidates := []string{path, typed}
	for _, ending := range []string{".js", ".ts", ".cjs", ".mjs", ".json", ".tsx", ".node", "/index.js", "/index.ts"} {
		candidates = append(candidates, path+filepath.FromSlash(ending))
	}
	return lists.Find(candidates, func(file string) bool { return e.reader.presence(file) == command.Present })
}

// noteMissing records that a file which the hook always loads is not there, or else that it was not read.
func (e *evaluator) noteMissing(path string, at script.Place) {
	path = filepath.Clean(path)
	if e.unsure == 0 && !e.tested && e.isGone(path) {
		e.fault(script.FileMissing, at, path)
	} else {
		e.gap(at, "%s was not read: it was not found", filepath.Base(path))
	}
	e.summary.Escapes = true
}

// isGone reports whether one of the hook's own files is missing, though nothing tests for it or will make it.
func (e *evaluator) isGone(path string) bool {
	relative, _ := filepath.Rel(e.env.Dir, path)
	generated := guess.MadeLater.Holds(filepath.ToSlash(relative))
	// Through a link, a script finds its files beside its target.
	linked := e.unit.path != "" && e.reader.source(e.unit.path).linked
	for tested := path; len(tested) > len(e.env.Dir); tested = filepath.Dir(tested) {
		if e.probed[tested] {
			return false
		}
	}
	return !generated && !linked && !strings.HasPrefix(filepath.Base(path), ".") && filepath.IsLocal(relative) &&
		e.reader.presence(path) == command.Missing
}

// noteSubmodule records that a module is missing from a local package. One outside of any package may be installed.
func (e *evaluator) noteSubmodule(name string, at script.Place) {
	folders, path := e.pythonPath(name)
	top, _, nested := strings.Cut(path, "/")
	for _, folder := range folders {
		inPackage := strings.HasPrefix(name, ".") && path != "" ||
			nested && e.reader.presence(filepath.Join(folder, top, "__init__.py")) == command.Present
		if module := filepath.Join(folder, path); inPackage {
			if e.reader.presence(module) == command.Missing && e.reader.presence(module+".py") == command.Missing {
				e.noteMissing(module+".py", at)
			}
			return
		}
	}
}

// Once a hook has loaded more than smallHook bytes, a module above smallModule that shows no sign of dealing
// with a payload or a reply is only searched for words.
const smallHook, smallModule = 48 << 10, 4 << 10

// loadModule follows a module, once in each process, and returns what it exports.
func (e *evaluator) loadModule(path string, lang command.Language, at script.Place) *value {
	if module := e.process.modules[path]; module != nil {
		return module
	}
	file := e.open(path, at)
	if file == nil {
		return anything
	}
	if e.size > smallHook && len(file.Text) > smallModule &&
		!e.reader.hookSigns.get(file, func() bool { return guess.PartOfAHook.HoldsByWords(file.Text) }) {
		e.leaveOut(at, filepath.Base(path)+" was not read: the hook is large, and it names nothing of a payload or a reply")
		e.summary.Literals = append(e.summary.Literals, file.Text)
		e.process.modules[path] = anything
		return anything
	}
	p, u := e.load(file, lang, at)
	if p.Root == nil {
		return anything
	}
	u.imported = true
	outer, result := e.frame, newObject()
	result.open, e.process.modules[path] = true, result
	if filepath.Base(path) == "__init__.py" {
		result.text = filepath.Dir(path)
	}
	e.unit, e.scope, e.returns, e.breaks = u, result.members, nil, nil
	module := e.declareModule()
	mark := len(e.trail)
	e.evalTop(p.Root)
	e.trail = e.trail[:mark] // the module is kept, also for the ways that have not imported it yet
	if exports := module.members.find("exports"); exports != nil && !exports.value.isEmpty() {
		result = exports.value
	}
	e.frame, e.process.modules[path] = outer, result
	return result
}

// pythonPath returns the folders in which Python looks for a module, and its path from there, without extension.
func (e *evaluator) pythonPath(name string) (folders []string, path string) {
	dotted := strings.TrimLeft(name, ".")
	folders = e.process.searchPath
	if levels := len(name) - len(dotted); levels > 0 {
		folders = []string{filepath.Join(e.folder(), strings.Repeat("../", levels-1))}
	}
	return folders, strings.ReplaceAll(dotted, ".", "/")
}

func (e *evaluator) importPython(name string, at script.Place) *value {
	folders, path := e.pythonPath(name)
	for _, folder := range folders {
		if module := e.pythonModule(filepath.Join(folder, path), at); module != nil {
			return module
		}
	}
	return libraryValue(name)
}

// pythonModule returns the module or the package at a path without extension, or nil if there is none.
// The text of a package's value is its folder.
func (e *evaluator) pythonModule(path string, at script.Place) *value {
	for _, file := range []string{path + ".py", filepath.Join(path, "__init__.py")} {
		if e.reader.presence(file) == command.Present {
			return e.loadModule(file, command.Python, at)
		}
	}
	if e.reader.presence(path) != command.NotRegular {
		return nil
	}
	folder := newObject()
	folder.text = path
	return folder
}

func (e *evaluator) submodule(folder, name string, at script.Place) *value {
	if module := e.pythonModule(filepath.Join(folder, name), at); module != nil {
		return module
	}
	// A package that neither defines nor imports anything has only its modules.
	if init := filepath.Join(folder, "__init__.py"); e.files[init] && !strings.HasPrefix(name, "__") {
		if file := e.reader.source(init).file; file != nil && !definesNames().MatchString(file.Text) {
			e.noteMissing(filepath.Join(folder, name+".py"), at)
		}
	}
	return anything
}

var definesNames = pattern.Lazy(`import|def|class|=`)

// include follows a file that a shell or PowerShell runs with the current variables.
func (e *evaluator) include(name *value, at script.Place) *value {
	path, found := e.findFile(name)
	if !found {
		written, known := name.constant()
		if path != "" && known && strings.ContainsAny(written, `/\`) {
			e.noteMissing(path, at)
		} else {
			e.gap(at, "a sourced file whose name is computed was not read")
		}
		e.summary.Escapes = true
		return someStatus
	}
	file := e.open(path, at)
	if file == nil {
		return someStatus
	}
	p, u := e.load(file, e.unit.language, at)
	if p.Root == nil || e.running[p.Root] {
		return someStatus
	}
	body, outer := p.Root, e.frame
	if u.language == command.PowerShell {
		body = body.Kid(1)
	}
	u.imported, e.running[p.Root] = true, true
	e.unit, e.returns, e.breaks = u, e.fork(), nil
	e.leave(e.returns, e.eval(body))
	result := e.meet(e.returns)
	e.frame = outer
	delete(e.running, p.Root)
	return result
}

// findFile returns the first existing file that a value may name. If there is none, it returns a path that was tried.
func (e *evaluator) findFile(name *value) (path string, found bool) {
	for _, s := range e.spellings(name) {
		if candidate := e.absolute(s); candidate != "" {
			if path = candidate; e.reader.presence(path) == command.Present {
				return path, true
			}
		}
	}
	return path, false
}

// absolute returns the path that a text names from the working directory, or "" if that is not known.
func (e *evaluator) absolute(s spelling) string {
	name := s.text
	if e.unit.language == command.PowerShell {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	dir, known := e.process.dir.value.constant()
	switch {
	case !s.complete() || name == "":
		return ""
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	case known && filepath.IsAbs(dir):
		return filepath.Join(dir, name)
	}
	return ""
}

// loaded returns the value after loading the module that it comes from, if that is still to be done.
func (v *value) loaded() *value {
	if v.kind == pending {
		return v.load()
	}
	if v.kind == union && slices.ContainsFunc(v.parts, func(option *value) bool { return option.kind == pending }) {
		return v.each((*value).loaded)
	}
	return v
}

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

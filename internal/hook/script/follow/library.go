package follow

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// synonyms give one name to the things that several languages, or one under several names, provide.
var synonyms = map[string]string{
	"process.stdin": "stdin", "sys.stdin": "stdin", "Bun.stdin": "stdin", "Deno.stdin": "stdin",
	"console.In": "stdin", "stdin.readable": "stdin",
	"process.stdout": "stdout", "sys.stdout": "stdout", "stdout.buffer": "stdout", "console.Out": "stdout",
	"process.stderr": "stderr", "sys.stderr": "stderr",
	"os.environ": "process.env", "os.path": "path", "path.posix": "path", "fs.promises": "fs",
}

func (e *evaluator) libraryMember(owner, name string, at script.Place) *value {
	full := owner + "." + name
	if synonym, found := synonyms[full]; found {
		return libraryValue(synonym)
	}
	switch full {
	case "process.argv", "sys.argv":
		args := e.process.args.clone()
		args.parts = append([]*value{e.pathValue(e.process.script, at)}, args.parts...)
		if full != "sys.argv" && e.process.script != "" {
			args.parts = append([]*value{textAt("node", at)}, args.parts...)
		}
		return args
	case "process.execPath":
		return textAt("node", at)
	case "sys.executable":
		return textAt("python3", at)
	case "stdin.isTTY":
		return noValue
	case "require.main":
		if e.process.main != nil {
			return e.process.main
		}
	case "import.meta.url":
		// A URL is not equal to a path, nor different from one that is made into a URL.
		return join(e.pathValue(e.unit.path, at), anything)
	case "import.meta.dirname":
		return e.pathValue(filepath.Dir(e.unit.path), at)
	}
	switch {
	case owner == "process.env" && name != "get" && name != "copy":
		return e.environment(name, at.Find(name))
	case name == "default", len(full) > maxParts:
		return libraryValue(owner)
	}
	return libraryValue(full)
}

// callLibrary follows a call of a function that the language or a dependency provides.
func (e *evaluator) callLibrary(target *value, c call) *value {
	if target.text == resolver {
		e.extend(target.parts[0], c.arg(0))
		return nothing
	}
	if e.unit.language == command.PowerShell {
		if result := e.callCmdlet(target.text, c); result != nil {
			return result
		}
	}
	if method, isStdin := strings.CutPrefix(target.text, "stdin."); isStdin {
		return e.callStdin(strings.ToLower(method), c)
	}
	for _, family := range []func(string, call) *value{e.callOutput, e.callData, e.callFile, e.callProcess} {
		if result := family(target.text, c); result != nil {
			return result
		}
	}
	e.summary.Acts = e.summary.Acts || reachesOut().MatchString(target.text)
	return e.callUnknown(c)
}

// reachesOut matches the names of functions that change files or use the network.
var reachesOut = pattern.Lazy(`^(fetch$|https?\.|urllib\.request|requests\.|` +
	`fs\.(write|append|create|rm|unlink|copy)|shutil\.|os\.(system|remove)|invoke-|out-file)`)

func (e *evaluator) callStdin(method string, c call) *value {
	switch method {
	case "isatty":
		return noValue
	case "setencoding", "resume", "destroy":
		return libraryValue("stdin")
	case "on":
		switch event, _ := c.arg(0).constant(); event {
		case "data", "line":
			e.callBack(c.arg(1), c.at, e.readStdin())
		case "end", "close":
			e.callBack(c.arg(1), c.at)
		default:
			e.onError(c.arg(1), c.at)
		}
		return libraryValue("stdin")
	case "json":
		return e.decode(e.readStdin(), "", c.at)
	case "read", "readline":
		if method == "read" && len(c.args) == 0 && e.unit.language == command.Python {
			return e.drainStdin()
		}
		return e.readStdin()
	case "text", "readtoend", "buffer.read", "stream":
		if len(c.args) == 0 {
			return edited(e.drainStdin())
		}
		return edited(e.readStdin())
	}
	e.unfollowed(e.readStdin())
	return e.callUnknown(c)
}

// onError follows a function that is called only when something goes wrong, as a way that is then given up.
func (e *evaluator) onError(handler *value, at script.Place) {
	if e.ended {
		return
	}
	j := e.fork()
	e.unsure++
	e.now.onError = true
	e.callBack(handler, at, anything)
	e.unsure--
	e.rewind(j)
}

// sinkOf returns where writing to a stream leads.
func (e *evaluator) sinkOf(stream *value) sink {
	switch {
	case stream == nil || stream.text == "stdout" || stream.text == "1":
		return e.stdout
	case stream.text == "stderr" || stream.text == "2":
		return toStderr
	}
	return sink{}
}

// The functions below return nil for a name that they do not know.

func (e *evaluator) callOutput(name string, c call) *value {
	switch name {
	case "console.log", "print":
		e.write(e.sinkOf(c.option("file")), spaced(c.args), c.at)
	case "console.error":
		e.write(toStderr, spaced(c.args), c.at)
	case "stdout.write", "stderr.write":
		e.write(e.sinkOf(libraryValue(name[:len("stdout")])), c.arg(0), c.at)
		if last := c.arg(max(1, len(c.args)-1)); last.kind == function {
			e.callBack(last, c.at)
		}
	case "fs.writeSync", "fs.writeFileSync":
		e.write(e.sinkOf(c.arg(0)), c.arg(1), c.at)
	case "json.dump":
		e.write(e.sinkOf(c.arg(1)), encode(c.arg(0)), c.at)
	case "process.exit", "sys.exit", "os._exit", "Deno.exit", "exit", "quit", "SystemExit":
		code := c.arg(0)
		if len(c.args) == 0 && name == "process.exit" {
			code = e.process.status.value
		}
		if message := code.trimmed(); e.unit.language == command.Python && (message.kind == text || message.kind == template) {
			e.write(toStderr, message, c.at)
			code = numberOf(1)
		}
		e.exit(code, c.at)
	default:
		return nil
	}
	return nothing
}

// resolver names the function that settles a promise. Its part is the list of what it was called with.
const resolver = "resolve a promise"

func (e *evaluator) callData(name string, c call) *value {
	first := c.arg(0)
	switch name {
	case "JSON.parse", "json.loads", "json.load":
		if first.kind == library && strings.HasPrefix(first.text, "stdin") {
			first = e.callStdin(strings.TrimPrefix(first.text+".read", "stdin."), call{at: c.at})
		}
		if e.unit.language == command.JQ {
			name = ""
		}
		return e.decode(first, name, c.at.Find(name))
	case "JSON.stringify", "json.dumps":
		return encode(first)
	case "String", "str", "Buffer.from", "Object.freeze", "Set",
		"set", "frozenset", "list", "sorted":
		if len(c.args) == 0 {
			return listOf()
		}
		return first
	case "Boolean", "bool":
		result := first.truth().value().clone()
		result.variable = first.variable
		return result
	case "Buffer.concat", "Promise.race":
		return e.element(first, c.at)
	case ir.Edited:
		return edited(first)
	case "typeof", "isinstance", "Array.isArray":
		if c.arg(1).text != "dict" && name != "Array.isArray" { // to ask for an object is not to deal with a text
			e.noteDecoded(first)
		}
		return e.typeTest(name, c)
	case "len":
		return e.member(first, textAt("length", c.at), c.at)
	case "dict":
		result := newObject()
		for _, source := range append(slices.Clip(c.args), namedObject(c)) {
			e.merge(result, source)
		}
		return result
	case "RegExp", "re.compile", "asyncio.run":
		return first
	case "re.search", "re.match":
		return e.method(first, "search", call{at: c.at, args: []*value{c.arg(1)}})
	case "Promise":
		results := listOf()
		e.callBack(first, c.at, &value{kind: library, text: resolver, parts: []*value{results}}, libraryValue("reject"))
		if len(results.parts) == 0 {
			return anything
		}
		return join(results.parts...)
	case "setTimeout", "process.on", "signal.signal":
		if first.kind != function {
			e.summary.PrintsOnExit = e.summary.PrintsOnExit || strings.HasSuffix(strings.ToLower(first.text), "exit")
			first = c.arg(1)
		}
		e.onError(first, c.at)
		return anything
	}
	return nil
}

// typeTest answers typeof and isinstance for the payload, whose type is known.
func (e *evaluator) typeTest(name string, c call) *value {
	subject := c.arg(0)
	isObject := subject.kind == field && subject.isPayload()
	isText := subject.kind == text || subject.kind == encoded
	switch {
	case e.unit.language == command.JQ || e.unit.language == command.PowerShell:
	case name == "typeof" && isObject:
		return textAt("object", c.at)
	case name == "typeof" && isText:
		return textAt("string", c.at)
	case name == "Array.isArray" && isObject:
		return noValue
	case isObject && c.arg(1).text == "dict", isText && c.arg(1).text == "str":
		return yesValue
	}
	return anything
}

func (e *evaluator) callFile(name string, c call) *value {
	first := c.arg(0)
	switch name {
	case "fs.readFileSync", "fs.readFile", "open":
		if mode := c.arg(1).text; name == "open" && strings.ContainsAny(mode, "wa") {
			e.summary.Acts = true
			return anything
		}
		content := e.fileContent(first)
		if last := c.arg(max(1, len(c.args)-1)); last.kind == function {
			e.callBack(last, c.at, nothing, content)
		}
		return content
	case "fs.readSync", "input", "io.TextIOWrapper":
		e.unfollowed(e.readStdin())
		return edited(e.stdin)
	case "stream/consumers.json":
		return e.callStdin("json", c)
	case "readline.createInterface":
		if first.kind == object {
			first = e.member(first, textAt("input", c.at), c.at)
		}
		if first.kind == library && first.text == "stdin" {
			return first
		}
		return anything
	case "fs.existsSync", "path.exists", "path.isfile":
		return e.exists(first)
	case "path.join", "pathlib.Path":
		return joinPath(c.args)
	case "path.resolve", "path.abspath", "path.realpath", "fs.realpathSync":
		return e.resolvePath(joinPath(c.args))
	case "path.dirname":
		return e.dirname(first)
	case "url.fileURLToPath", "url.pathToFileURL":
		return cmp.Or(first.only(func(option *value) bool { return option.kind != unknown }), anything)
	case "URL":
		return joinPath([]*value{e.dirname(c.arg(1)), first})
	case "process.cwd", "os.getcwd", "pathlib.Path.cwd":
		return e.workingDir(c.at)
	case "process.chdir", "os.chdir":
		e.changeDir(first)
		return nothing
	case "sys.path.insert", "sys.path.append":
		for _, s := range e.spellings(c.arg(max(0, len(c.args)-1))) {
			if folder := e.absolute(s); folder != "" {
				e.process.searchPath = append(e.process.searchPath, folder)
			}
		}
		return nothing
	}
	return nil
}

func (e *evaluator) callProcess(name string, c call) *value {
	switch name {
	case "process.env.get", "os.getenv":
		variable, known := c.arg(0).constant()
		if !known {
			return anything
		}
		return withDefault(e.environment(variable, c.arg(0).start(c.at)), c.arg(1))
	case "argparse.ArgumentParser", "util.parseArgs":
		e.summary.HasModes = true
		return anything
	case "os.execv", "os.execvp", "os.execve":
		if words := c.arg(1); words.kind == list && len(words.parts) > 0 {
			return e.exit(e.start(append([]*value{c.arg(0)}, words.parts[1:]...), c.at), c.at)
		}
		e.gap(c.at, "the script that is started here was not read")
		e.passOn(e.stdin)
		return e.exit(someStatus, c.at)
	case "runpy.run_path":
		if file, found := e.findFile(c.arg(0)); found {
			return e.exit(e.runScript(file, "python", nil, c.at), c.at)
		}
		fallthrough
	case "importlib.import_module", "importlib.util.spec_from_file_location", "eval", "exec":
		e.gap(c.at, "the code that %s loads was not read", name)
		e.passOn(e.stdin)
		return anything
	}
	if strings.HasPrefix(name, "child_process.") || strings.HasPrefix(name, "subprocess.") {
		return e.spawn(name, c)
	}
	return nil
}

// withDefault returns a value that another replaces where it is absent.
func withDefault(v, fallback *value) *value {
	switch {
	case v.kind == null:
		return fallback
	case v.truth() == yes || fallback.isEmpty() && v.kind != union:
		return v
	}
	result := join(v, fallback)
	noteAlternatives(result)
	return result
}

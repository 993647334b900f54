package behavior

import (
	"path"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// standardTools are on every machine that has a shell, or are the shell's own.
const standardTools = "sh env awk basename cat chmod cksum cmp comm cp cut date dd diff dirname du expr find fold " +
	"grep egrep head hostname id kill ln ls mkdir mkfifo mktemp mv nice nohup od paste printenv ps readlink " +
	"realpath rm rmdir sed seq sleep sort stat tail tee touch tr tty uname uniq wc which whoami xargs " +
	". : alias builtin cd command disown echo eval exec exit false hash popd printf pushd pwd read set shift shopt " +
	"source trap true type ulimit umask unset wait"

// startOf tells what a command comes down to, and returns its words without those that only hand it on.
func (c *code) startOf(nodes []*ir.Node) (command.Start, []*ir.Node) {
	for len(nodes) > 1 && lists.Has("sudo exec command", c.wordOf(nodes[0])) && !isOption(c.wordOf(nodes[1])) {
		nodes = nodes[1:]
	}
	return command.StartOf(lists.Map(nodes, c.wordOf), "", hole), nodes
}

// readerOfInput returns the language in which a statement runs its input, or "".
func (c *code) readerOfInput(node *ir.Node) command.Language {
	for node.Is(ir.Redirect) {
		node = node.Kid(0)
	}
	if node.Is(ir.Scope) { // behind NAME=value
		node = node.Kid(1)
	}
	if node.Is(ir.Command) {
		if start, _ := c.startOf(node.Kids); start.Way == command.RunsStdin {
			return command.LanguageOfProgram(start.Interpreter)
		}
	}
	return ""
}

// readCommand reads the start of a program with its arguments.
func (c *code) readCommand(node *ir.Node, arguments []*ir.Node, asCode bool) {
	if len(arguments) == 0 {
		return
	}
	start, arguments := c.startOf(arguments)
	at, words := c.at(node).Place, lists.Map(arguments, c.wordOf)
	for _, from := range []int{0, start.Words[0].From} { // a launcher, and what it starts
		c.noteProgram(words[from])
		c.judgeRun(at, path.Base(words[from]), words[from+1:], asCode)
	}
	ran, language := start.Words[0], command.LanguageOfProgram(start.Interpreter)
	if len(start.Operands) > 0 {
		ran = start.Operands[0]
	}
	isCode := start.Way == command.RunsCode || start.Way == command.PrintsCode
	if len(words) > 1 && lists.Has("eval source .", words[0]) {
		ran, language, isCode = command.Word{From: 1, Text: words[1]}, command.Shell, words[0] == "eval"
	}
	c.walk(arguments[ran.From], true)
	switch {
	case isCode:
		c.read(language, c.at(arguments[ran.From]), ran.Text, c.nesting+1)
	case c.downloaded[path.Clean(ran.Text)]:
		c.remark(at, DownloadAndRun, "runs a file that it has downloaded")
	case start.Way == command.RunsModule:
		c.noteFiles(strings.ReplaceAll(ran.Text, ".", "/"), true)
	case ran.From > 0:
		c.noteFiles(ran.Text, true)
	}
}

func (c *code) readRedirect(node *ir.Node) {
	body, word := node.Kid(0), c.wordOf(node.Kid(1))
	switch language := c.readerOfInput(body); {
	case node.Text == ir.FromText && language != "":
		c.read(language, c.at(node.Kid(1)), word, c.nesting+1)
	case node.Text == ir.FromOther:
		c.findCredentialFile(c.at(node).Place, word)
	case node.Text == ir.ToFile && body.Is(ir.Command) && lists.Has("curl wget", c.wordOf(body.Kid(0))):
		c.downloaded[path.Clean(word)] = word != hole
	}
}

func (s *script) noteProgram(name string) {
	if name != "" && !strings.ContainsAny(name, hole+`/\ `) && !lists.Has(standardTools, name) {
		s.programs[s.shown(strings.TrimSuffix(name, ".exe"))] = true
	}
}

// judgeRun notes what is remarkable about starting one program.
func (s *script) judgeRun(at Place, program string, arguments []string, asCode bool) {
	if slices.Contains(arguments, "--version") {
		return
	}
	line := program + " " + strings.Join(arguments, " ")
	for _, start := range []string{
		"gh auth token", "gcloud auth print-access-token", "az account get-access-token", "git credential fill",
		"security find-generic-password", "security find-internet-password", "secret-tool lookup", "op read",
	} {
		if strings.HasPrefix(line, start) {
			s.remark(at, Credentials, "reads credentials with "+start)
		}
	}
	if lists.Has("curl wget nc ncat ssh scp sftp", program) || program == "deno" && hostIn(line) != "" {
		s.remarkRequest(at, line, asCode || program == "deno")
	}
	for i, word := range arguments {
		isOutput := i > 0 && outputOption().MatchString(arguments[i-1])
		if isOutput && lists.Has("curl wget", program) && word != "-" && word != hole {
			s.downloaded[path.Clean(word)] = true
		}
		// A filter takes its pattern first, and a guard looks for the names of credentials.
		isFiltered := lists.Has("grep awk sed jq", program) && i > 0 && i == len(arguments)-1 &&
			!isOption(arguments[i-1])
		if isFiltered || lists.Has("source . cat cp scp tar zip base64 curl head tail", program) {
			s.findCredentialFile(at, word)
		}
	}
	for _, name := range unpinnedPackages(program, arguments) {
		s.remark(at, Unpinned, program+" takes "+s.shown(name)+" with no exact version")
	}
}

var outputOption = pattern.Lazy(`^(?:-[a-zA-Z]*[oO]|--output|--output-document)$`)

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

// fetcher is a way to have a package downloaded.
type fetcher struct {
	program, verb string
	installs      bool // every operand is a package; otherwise only the first, which is then run
}

var fetchers = []fetcher{
	{"npx", "", false}, {"bunx", "", false}, {"pnpx", "", false}, {"uvx", "", false},
	{"npm", "exec", false}, {"pnpm", "dlx", false}, {"yarn", "dlx", false}, {"bun", "x", false},
	{"pipx", "run", false}, {"uv", "tool run", false}, {"docker", "run", false}, {"podman", "run", false},
	{"npm", "install", true}, {"npm", "i", true}, {"pnpm", "add", true}, {"yarn", "add", true}, {"bun", "add", true},
	{"pip", "install", true}, {"pip3", "install", true}, {"pipx", "install", true}, {"uv", "tool install", true},
	{"python", "-m pip install", true}, {"python3", "-m pip install", true}, {"go", "install", true},
}

const (
	// switches are the options that are known to take no value. After another, the next word may be its value.
	switches = "-y --yes -q --quiet --silent -s -g --global -U --upgrade --user --bun -D --save-dev --no-save " +
		"--rm -i -t -it -d --init --interactive --no-cache --refresh --isolated --prefer-offline " +
		"--ignore-scripts --break-system-packages --"
	packageOptions = "--package --from --spec"
	offlineOptions = "--no --no-install --offline"
)

// unpinnedPackages returns the packages that a program would download in whatever version is the newest.
func unpinnedPackages(program string, arguments []string) []string {
	var packages []string
	for _, f := range fetchers {
		verb := strings.Fields(f.verb)
		if f.program == program && len(arguments) >= len(verb) && slices.Equal(arguments[:len(verb)], verb) {
			packages = f.packagesIn(arguments[len(verb):])
		}
	}
	pinned := exactVersion
	if lists.Has("docker podman", program) {
		pinned = imageVersion
	}
	return slices.DeleteFunc(packages, func(name string) bool {
		isPath := strings.IndexAny(name, "./~") == 0
		return name == "" || isPath || strings.Contains(name, "$") || pinned().MatchString(name)
	})
}

func (f fetcher) packagesIn(arguments []string) (packages []string) {
	for len(arguments) > 0 {
		word := arguments[0]
		arguments = arguments[1:]
		option, value, hasValue := strings.Cut(word, "=")
		switch {
		case !isOption(word) && f.installs:
			packages = append(packages, word)
		case !isOption(word) && packages == nil:
			return []string{word}
		case !isOption(word):
			return packages // the word is a command of those packages
		case lists.Has(offlineOptions, option):
			return nil
		case !lists.Has(switches, option):
			if !hasValue && len(arguments) > 0 && !isOption(arguments[0]) {
				value, arguments = arguments[0], arguments[1:]
			}
			if lists.Has(packageOptions, option) || (option == "-p" && lists.Has("npx bunx", f.program)) {
				packages = append(packages, value)
			}
		}
	}
	return packages
}

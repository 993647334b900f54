package command

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// starter is a program that runs a script, or another program.
type starter struct {
	family   string // the name under which its arguments are understood
	names    string
	language Language
	options
}

// launcherFamily is the family of the programs that run the rest of their arguments as a command.
const launcherFamily = "launcher"

const (
	nodeValued = "-C --conditions --env-file --env-file-if-exists --input-type --title --disable-warning " +
		"--watch-path --inspect-port --redirect-warnings --unhandled-rejections --experimental-default-type " +
		"--experimental-config-file --dns-result-order --icu-data-dir --openssl-config --diagnostic-dir " +
		"--localstorage-file --allow-fs-read --allow-fs-write"
	nodePreload = "-r --require --import --loader --experimental-loader"
	nodeCode    = "-e --eval -p --print -pe"
	nodeInline  = "-v --version -h --help --test --run"
)

// starters is the one table of how programs start scripts.
var starters = []starter{
	{"sh", "sh bash dash ash", Shell, options{}},
	{"sh", "zsh ksh", OtherShell, options{}},
	{"pwsh", "pwsh powershell", PowerShell, options{}},
	{"cmd", "cmd", "", options{}},
	{"node", "node nodejs", JavaScript, options{
		valued: nodeValued, preload: nodePreload, code: nodeCode, inline: nodeInline, growing: true}},
	{"tsx", "tsx ts-node ts-node-esm vite-node jiti zx", TypeScript, options{
		valued:  nodeValued + " --tsconfig -P --project -O --compilerOptions --compiler --include --exclude --config",
		preload: nodePreload, code: nodeCode, inline: nodeInline, chdir: "--cwd", verbs: "watch", growing: true}},
	{"bun", "bun", TypeScript, options{
		valued: "--env-file -c --config -d --define -l --loader --tsconfig-override --conditions --port --shell " +
			"--install --title",
		preload: "-r --preload --require --import", code: nodeCode, inline: "-v --version -h --help -F --filter",
		chdir: "--cwd", verbs: "run x", growing: true}},
	{"deno", "deno", TypeScript, options{
		valued: "-c --config --import-map --cert --location --seed --ext -L --log-level --preload",
		inline: "-V --version -h --help", verbs: "run"}},
	{"python", "python pythonw pypy py", Python, options{
		valued: "-W -X --check-hash-based-pycs", code: "-c", inline: "-m -V --version -h --help", clusters: true}},
	{"ruby", "ruby", Ruby, options{valued: "-I -r -E -F --encoding --enable --disable",
		code: "-e", inline: "-S -v --version -h --help", chdir: "-C", clusters: true}},
	{"perl", "perl", Perl, options{valued: "-I -M -m", code: "-e -E", inline: "-S -v -V -h", clusters: true}},
	{"php", "php", PHP, options{valued: "-d -c -z", code: "-r -R", inline: "-S -v --version -h -i -m"}},
	{"uv", "uv", "", options{
		valued: "--with -w --with-editable --with-requirements -p --python --project --package --extra --group " +
			"--only-group --no-group --no-extra --env-file --index --default-index -i --index-url --extra-index-url " +
			"-f --find-links --config-file --cache-dir --color --python-preference --exclude-newer --prerelease " +
			"--resolution --link-mode",
		inline: "-m --module -V --version -h --help", chdir: "--directory", verbs: "run"}},
	{"npx", "npx bunx pnpx", "", options{valued: "-p --package --prefix --registry --cache --loglevel --node-options",
		inline: "-c --call -w --workspace -v --version"}},
	{"packages", "npm pnpm yarn poetry pipenv pdm bundle", "", options{}},
	{launcherFamily, "env", "", options{valued: "-u --unset -C --chdir -S --split-string -P", clusters: true}},
	{launcherFamily, "timeout gtimeout", "", options{valued: "-s --signal -k --kill-after", clusters: true, operands: 1}},
	{launcherFamily, "nice stdbuf", "", options{valued: "-n --adjustment -i -o -e", clusters: true}},
	{launcherFamily, "nohup setsid cross-env", "", options{}},
}

// starterNamed returns the row of a program, whose name may end in a version. It is empty for another program.
func starterNamed(name string) starter {
	name = strings.TrimRight(name, "0123456789.")
	return lists.Find(starters, func(row starter) bool { return lists.Has(row.names, name) })
}

func family(name string) string { return starterNamed(name).family }

// StartsOthers reports whether a program is known to run a script, or another program.
func StartsOthers(program string) bool {
	return family(programName(program)) != "" || programName(program)+".cmd" == LauncherName
}

// options describes a program's options, each list separated by spaces.
type options struct {
	valued   string // take a value
	code     string // are followed by code, not by a script
	inline   string // mean that neither follows: -m MODULE, --version
	preload  string // take a module that is loaded first
	chdir    string // take the working directory
	verbs    string // are no options, but stand among them and say to run what follows
	clusters bool   // -abc is -a -b -c, and -Wx is -W x
	growing  bool   // the lists cannot be complete, and the first operand is a script
	operands int    // how many words stand between a launcher's options and its command
}

// option is an option that was given, with its value if it takes one.
type option struct {
	name  string
	value word
}

func (o options) takesValue(name string) bool {
	return lists.Has(o.valued, name) || lists.Has(o.preload, name) || lists.Has(o.chdir, name)
}

// isLast reports whether all that follows an option is that option's arguments.
func (o options) isLast(name string) bool {
	return lists.Has(o.code, name) || lists.Has(o.inline, name)
}

// parse splits args into the leading options and the rest.
func (o options) parse(args []word) (given []option, rest []word) {
	for len(args) > 0 && isOption(args[0]) {
		arg := args[0]
		args = args[1:]
		if arg.text == "--" {
			break
		}
		name, value, attached := strings.Cut(arg.text, "=")
		if o.clusters && arg.text[1] != '-' {
			name, value = arg.text[:2], arg.text[2:]
			for value != "" && !o.takesValue(name) && !o.isLast(name) {
				given = append(given, option{name: name})
				name, value = "-"+value[:1], value[1:]
			}
			attached = value != ""
		}
		found := option{name, arg.withText(value)}
		if !attached && len(args) > 0 && (o.takesValue(name) || o.growing && isValueOf(name, args)) {
			found.value, args = args[0], args[1:]
		}
		given = append(given, found)
		if o.isLast(name) {
			break
		}
	}
	return given, args
}

// isValueOf guesses for a long option that we do not know, since programs gain
// new ones: a word that is no script, before one that is, must be its value.
func isValueOf(name string, args []word) bool {
	if !strings.HasPrefix(name, "--") || len(args) < 2 || isOption(args[0]) || LanguageOfName(args[0].text) != "" ||
		strings.Contains(args[0].text, "/") || lists.Has("run exec x watch", args[0].text) {
		return false
	}
	next := slices.IndexFunc(args[1:], func(w word) bool { return !isOption(w) })
	return next >= 0 && LanguageOfName(args[1+next].text) != ""
}

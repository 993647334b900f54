package check

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/portable"
	"github.com/hookproof/hookproof/internal/text/page"
)

var (
	codeServerBroken = define(diag.Code{ID: "HP340", Name: "server-cannot-start",
		Summary: "A plugin's MCP server cannot start as it is written.",
		Explanation: "Its file cannot be read, it has neither `command` nor `url`, or its program, script or `cwd` " +
			"is not there. A `$schema` other than that of Agent Plugins loses the whole file, and in a portable " +
			"package that format may rule a server out. " +
			"The rest of the plugin still loads, so this is a warning at most. A program that is not " +
			"on PATH counts only for a plugin that is known to be loaded on this machine."})
	codeServerRelative = define(diag.Code{ID: "HP341", Name: "server-path-relative",
		Summary: "A plugin's MCP server names one of the plugin's files by a relative path.",
		Explanation: "Unlike a hook, a server does not start in the plugin's folder. Start the path with " +
			"`${CURSOR_PLUGIN_ROOT}`, or set `cwd` to that. It is a remark if the server has a `cwd` that cannot be " +
			"resolved here, and in the source of a portable package, whose paths `hookproof install` resolves."})
	codeServerVariable = define(diag.Code{ID: "HP342", Name: "server-variable-not-expanded",
		Summary: "A plugin's MCP server uses `${PLUGIN_ROOT}` or `${PLUGIN_DATA}`, which Cursor does not expand.",
		Explanation: "They belong to the Agent Plugins format. Cursor expands `${CURSOR_PLUGIN_ROOT}` in `command`, " +
			"`args`, `env` and `cwd`, and has no data folder. `hookproof install` resolves both for a portable " +
			"package, so in the source of one this is a remark."})
	codeServerPruned = define(diag.Code{ID: "HP343", Name: "servers-not-named",
		Summary: "A plugin's source has a `.mcp.json` that its manifest for Cursor does not name.",
		Explanation: "Cursor 3.12.10 left such a file out of a marketplace install, so its servers were missing. " +
			"It is a remark, and the servers are neither checked nor counted: the file may be meant " +
			"for Claude Code alone."})
)

func checkServers(p *Pass, plugin *survey.Plugin) {
	for _, fault := range plugin.ServerFaults {
		p.Report(plugin.Origin, atFault(fault.Detail,
			codeServerBroken.Warnf("the file %s, so none of its MCP servers starts", fault.Detail.Cause)))
	}
	told := map[*jsondoc.Doc]bool{}
	for _, server := range plugin.Servers {
		if f, lost := lostWithFile(plugin, server); lost && !told[server.Doc] {
			told[server.Doc] = true
			p.Report(plugin.Origin, f)
		} else if !lost && !server.Disabled {
			serverJudge{p, plugin, server}.check()
		}
	}
}

// inPackageFile reports whether a server is in the mcp.json of a portable package.
func inPackageFile(plugin *survey.Plugin, server survey.Server) bool {
	return plugin.Described.Portable() && server.Doc.Path == filepath.Join(plugin.Root, portable.ServersFile)
}

// lostWithFile says why Cursor would load no server of the file that holds this one.
func lostWithFile(plugin *survey.Plugin, server survey.Server) (f diag.Finding, lost bool) {
	const noneLoads = "the file %s, so none of its MCP servers is loaded"
	doc := server.Doc
	if server.Pruned {
		f = codeServerPruned.Infof("a marketplace install lacks this file, since the manifest does not name it").
			WithFix(`if its servers are the plugin's, add "mcpServers": "./%s"`, cursor.PrunedServers)
		return at(doc, doc.Root, f), true
	}
	if fault := portable.CheckFile(doc); fault != nil && inPackageFile(plugin, server) {
		return atFault(fault, codeServerBroken.Warnf(noneLoads, fault.Cause)), true
	}
	_, manifest := plugin.Described.Field("mcpServers")
	if declared := doc.Root.Get("$schema"); declared != nil && doc != manifest &&
		!strings.Contains(declared.Str(), "agent-plugins.org") {
		return at(doc, declared, codeServerBroken.Warnf(noneLoads, "has another $schema than that of Agent Plugins").
			WithFix("remove $schema")), true
	}
	return f, false
}

// loadingServers counts the servers of a plugin that Cursor would take up.
func loadingServers(plugin *survey.Plugin) (n int) {
	for _, server := range plugin.Servers {
		_, lost := lostWithFile(plugin, server)
		skipped := server.Disabled || server.Command.Str() == "" && server.URL.Str() == "" ||
			inPackageFile(plugin, server) && portable.CheckServer(server.Doc, server.Node) != nil
		if !lost && !skipped {
			n++
		}
	}
	return n
}

// serverJudge checks one server of a plugin.
type serverJudge struct {
	pass   *Pass
	plugin *survey.Plugin
	survey.Server
}

func (j serverJudge) check() {
	if inPackageFile(j.plugin, j.Server) {
		if fault := portable.CheckServer(j.Doc, j.Node); fault != nil {
			j.pass.Report(j.plugin.Origin, atFault(fault,
				codeServerBroken.Warnf("MCP server %s is skipped: %s", j.Name, fault.Cause)))
			return
		}
	}
	j.checkStart()
	j.checkRelativePaths()
	j.checkVariables()
}

func (j serverJudge) report(node *jsondoc.Node, f diag.Finding) {
	f.Message = "in MCP server " + j.Name + ", " + f.Message
	f.Anchor = j.pass.fileAnchor(j.Doc.Path, node)
	j.pass.Report(j.plugin.Origin, at(j.Doc, node, f))
}

// reportUnresolved reports what the Agent Plugins format asks of a host, and Cursor does not do.
func (j serverJudge) reportUnresolved(node *jsondoc.Node, f diag.Finding) {
	if j.plugin.Described.Portable() {
		f.Fix = "install the package with `hookproof install`, which resolves its paths"
		if j.plugin.Kind == survey.SourcePlugin {
			f.Severity = diag.Info
		}
	}
	j.report(node, f)
}

func (j serverJudge) checkStart() {
	switch {
	case j.Command.Str() == "" && j.URL.Str() == "":
		j.report(j.Node.Key, codeServerBroken.Warnf("there is no command and no url").
			WithFix(`give it a "command" or a "url", as text`))
	case strings.Contains(j.Command.Str(), " "):
		j.report(j.Command, codeServerBroken.Infof("the command is not checked: Cursor may not split it at spaces").
			WithFix(`name only the program here, and put its arguments into "args"`))
	case j.CwdMissing:
		j.report(j.Cwd, codeServerBroken.Warnf("the folder %s does not exist", j.Cwd.Text).
			WithFix("add the folder, or correct the path"))
	default:
		for _, run := range j.Probed.Runs {
			if !run.Conditional && !run.Guarded && !run.Prepared && !run.Assumed {
				j.checkRun(run)
			}
		}
	}
}

func (j serverJudge) checkRun(run command.Run) {
	isSource := j.plugin.Kind == survey.SourcePlugin
	if run.Facts.Program.Presence == command.Missing && !run.ProgramUnsure && !isSource && !j.plugin.MayBeInactive {
		j.report(j.Command, codeServerBroken.Warnf("%s was not found", run.Program).
			WithFix("%s", installAdvice(run.Program)))
	}
	name, inPlugin := page.Below(j.plugin.Root, run.Script)
	if !inPlugin {
		name = run.Script
	}
	switch {
	case isSource && !inPlugin: // it will run on other machines than this one
	case run.Facts.Script.Presence == command.Missing:
		f := codeServerBroken.Finding(warnIf(!isSource || !isGenerated(name)), "%s does not exist", name)
		j.report(j.wordNaming(run.Script), f.WithFix("add the file, or correct the path"))
	case run.Direct && run.Facts.Script.NoRunBit && j.pass.TargetOS() != command.Windows:
		j.report(j.wordNaming(run.Script), codeServerBroken.Warnf("%s is not executable", name).
			WithFix("set its run bit in the plugin's source, or start it with its interpreter"))
	}
}

func (j serverJudge) checkRelativePaths() {
	for _, run := range j.FromRoot.Runs {
		foundAnyway := func(other command.Run) bool { return other.Script == run.Script }
		if run.Facts.Script.Presence != command.Present || slices.ContainsFunc(j.Probed.Runs, foundAnyway) {
			continue
		}
		f := codeServerRelative.Warnf("%s is not found, since a server does not start in the plugin's folder",
			run.Written)
		if j.Cwd.Str() != "" {
			f = codeServerRelative.Infof("%s is found only if the cwd %s means the plugin's folder",
				run.Written, j.Cwd.Text)
		}
		named, _ := j.plugin.Described.Field("mcpServers")
		if named == nil && j.Doc.Path == filepath.Join(j.pass.Project, cursor.PrunedServers) {
			f.Severity = diag.Info // it is the project's own file for Claude Code too, which starts it from there
		}
		name, _ := page.Below(j.plugin.Root, run.Script)
		j.reportUnresolved(j.wordNaming(run.Script), f.WithFix("write ${CURSOR_PLUGIN_ROOT}/%s", name))
	}
}

func (j serverJudge) checkVariables() {
	values := slices.Concat([]*jsondoc.Node{j.Command}, j.Args, []*jsondoc.Node{j.Cwd}, j.Env)
	for _, name := range cursor.UnexpandedInServers {
		i := slices.IndexFunc(values, func(value *jsondoc.Node) bool {
			return strings.Contains(value.Str(), "${"+name+"}")
		})
		if i < 0 || j.givesValueTo(name) {
			continue
		}
		fix := "let the server choose a folder of its own"
		if strings.HasSuffix(name, "ROOT") {
			fix = "write ${CURSOR_PLUGIN_ROOT}"
		}
		j.reportUnresolved(values[i], codeServerVariable.Warnf("Cursor does not expand ${%s}", name).WithFix("%s", fix))
	}
}

// givesValueTo reports whether the server's environment, which a shell in its command would read, or the
// plugin's own variables define a name.
func (j serverJudge) givesValueTo(name string) bool {
	value := j.Node.Get("env").Get(name).Str()
	variables, _ := j.plugin.Described.Field("variables")
	return value != "" && value != "${"+name+"}" || variables.Get("properties").Get(name) != nil
}

// wordNaming returns the word of the server's command line that names a file, or else its command.
func (j serverJudge) wordNaming(file string) *jsondoc.Node {
	name := path.Base(filepath.ToSlash(file))
	for _, word := range append([]*jsondoc.Node{j.Command}, j.Args...) {
		if strings.Contains(word.Str(), name) {
			return word
		}
	}
	return j.Command
}

package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

var (
	codePackageRejected = define(diag.Code{ID: "HP370", Name: "package-rejected",
		Summary: "The Agent Plugins specification rejects a portable package's manifest.",
		Explanation: "A root `plugin.json` that names a `$schema` is held to Agent Plugins 1.0.0, unless the plugin " +
			"has a manifest for Cursor or Claude Code. `hookproof install` refuses it, as any conforming host must. " +
			"It is a remark if the `$schema` of a source is another tool's."})
	codeFieldIgnored = define(diag.Code{ID: "HP371", Name: "package-field-ignored",
		Summary: "A portable package's manifest has a field that Agent Plugins gives no meaning.",
		Explanation: "The package still loads, with the skills in `skills/` and the servers in `mcp.json`. It is a " +
			"warning for a field such as `hooks` that would name a part in Cursor's own manifest, " +
			"and otherwise a remark."})
)

func checkPackages(p *Pass) {
	for _, plugin := range p.Plugins {
		if plugin.Described != nil && plugin.Described.Standard() {
			checkPackage(p, plugin)
		}
	}
}

func checkPackage(p *Pass, plugin *survey.Plugin) {
	manifest := plugin.Described.Manifest
	if problem := plugin.Described.Check(); problem != nil {
		f := codePackageRejected.Warnf("the package is rejected: %s", problem.Detail.Cause)
		if plugin.Kind == survey.SourcePlugin && !strings.Contains(manifest.Root.Get("$schema").Str(), "agent-plugins.org") {
			f.Severity = diag.Info
		}
		p.Report(plugin.Origin, atFault(problem.Detail, f))
		return
	}
	for _, member := range inventory.IgnoredFields(manifest.Root) {
		f := codeFieldIgnored.Infof("Agent Plugins ignores this %s", member.Key).
			WithFix(`keep what is for one host in an "extensions" object`)
		if slices.Contains(inventory.Components, member.Key.Text) && !namesFixedPlace(member) {
			f = codeFieldIgnored.Warnf("Agent Plugins ignores %s, so nothing is loaded through it", member.Key).
				WithFix("declare it in a %s", layout.Manifest)
		}
		p.Report(plugin.Origin, at(manifest, member.Key, f))
	}
}

// namesFixedPlace reports whether a field only points to where a host looks anyway.
func namesFixedPlace(member *jsondoc.Node) bool {
	name, _ := inventory.Inside(member.Str())
	return member.Key.Text == "skills" && name == "skills" || member.Key.Text == "mcpServers" && name == "mcp.json"
}

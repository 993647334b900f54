package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/logs"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/english"
)

var (
	codeClientVersion = define(diag.Code{ID: "HP360", Name: "plugin-needs-newer-cursor",
		Summary: "A plugin's `minClientVersions` rules out the Cursor on this machine.",
		Explanation: "It gives the least version for each client, or `never`. The doctor compares the entry for " +
			"`cursor` with the editor's version, if that shows in its logs or files. In a plugin's source it is a " +
			"remark, since that is installed elsewhere."})
	codeVariables = define(diag.Code{ID: "HP361", Name: "plugin-needs-variables",
		Summary: "A plugin requires `variables`, whose values only Cursor's dashboard holds.",
		Explanation: "The doctor cannot see them. For a plugin that did not come from a marketplace it names them " +
			"in a remark, since Cursor documents no other way to set them. It is a warning if `variables` is no " +
			"JSON Schema of an object, which Cursor requires."})
	codeNoHooksInPlugin = define(diag.Code{ID: "HP362", Name: "plugin-without-hooks",
		Summary:     "A plugin was found that has no hooks.",
		Explanation: "It gets no verdict on hooks, so this remark shows that it was seen, and what it holds."})
)

func checkRequirements(p *Pass, plugin *survey.Plugin) {
	if plugin.NotLoaded != "" {
		return
	}
	checkClientVersion(p, plugin)
	checkVariables(p, plugin)
	if len(plugin.Sources) > 0 || p.Omit.Surroundings {
		return
	}
	if plugin.Described.Check() == nil { // or else its fault shows that it was seen
		f := codeNoHooksInPlugin.Infof("%s", describeContent(plugin))
		f.Digest.Plugin = tally(plugin, 0, "")
		p.Report(survey.Origin{ID: plugin.ID, Subject: plugin.Subject}, f)
	}
}

func checkClientVersion(p *Pass, plugin *survey.Plugin) {
	versions, doc := plugin.Described.Field("minClientVersions")
	least := versions.Get(cursor.EditorClient)
	severity := warnIf(plugin.Kind != survey.SourcePlugin)
	if least.Str() == cursor.NeverClient {
		p.Report(plugin.Origin, at(doc, least,
			codeClientVersion.Finding(severity, "the plugin says that it is not for Cursor's editor").
				WithFix("use it in a client that it is meant for")))
	}
	if build, older := p.editorBefore(least.Str()); older {
		p.Report(plugin.Origin, at(doc, least, codeClientVersion.Finding(severity,
			"the plugin needs Cursor %s, but this one is %s, going by %s", least.Text, build.Version, build.From).
			WithFix("update Cursor")))
	}
}

// editorBefore returns the editor in use, if it is older than a version. The two are compared as far as both go,
// so it is not if either is unknown.
func (p *Pass) editorBefore(version string) (logs.Sighting, bool) {
	want, _ := cursor.VersionNumbers(version)
	for _, build := range p.builds() {
		have, _ := cursor.VersionNumbers(build.Version)
		if shared := min(len(have), len(want)); !build.CLI() && slices.Compare(have[:shared], want[:shared]) < 0 {
			return build, true
		}
	}
	return logs.Sighting{}, false
}

func checkVariables(p *Pass, plugin *survey.Plugin) {
	variables, doc := plugin.Described.Field("variables")
	if variables == nil || len(variables.Items) == 0 {
		return
	}
	if variables.Get("type").Str() != "object" {
		p.Report(plugin.Origin, at(doc, variables.Key, codeVariables.Warnf("variables is no JSON Schema of an object").
			WithFix(`write {"type": "object", "properties": {…}}`)))
		return
	}
	var unset []string
	for _, name := range variables.Get("required").Elements() {
		if variables.Get("properties").Get(name.Str()).Get("default") == nil {
			unset = append(unset, name.Str())
		}
	}
	if len(unset) > 0 && plugin.Kind != survey.SourcePlugin && plugin.Kind != survey.CachedPlugin {
		p.Report(plugin.Origin, at(doc, variables.Get("required"), codeVariables.Infof(
			"the plugin requires %s, which Cursor's dashboard sets for a plugin from a marketplace",
			strings.Join(unset, ", ")).
			WithFix("if Cursor does not offer to configure this copy, install the plugin from its marketplace")))
	}
}

func describeContent(plugin *survey.Plugin) string {
	var parts []string
	for _, noun := range []string{"rule", "skill", "agent", "command"} {
		if count := len(plugin.Files[noun+"s"]); count > 0 {
			parts = append(parts, english.Plural(count, noun))
		}
	}
	if count := loadingServers(plugin); count > 0 {
		parts = append(parts, english.Plural(count, "MCP server"))
	}
	return strings.Join(append(parts, "no hooks"), ", ")
}

package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
	"github.com/hookproof/hookproof/internal/text/quote"
	"github.com/hookproof/hookproof/schema"
)

var (
	codeHooksFileMissing = define(diag.Code{ID: "HP301", Name: "hooks-file-missing",
		Summary: "A manifest names a hooks file that is not in the plugin.",
		Explanation: "The path is relative to the plugin's root, not to `.cursor-plugin`, and may not leave it. A " +
			"`hooks` value replaces the default `hooks/hooks.json`, so the plugin has no hooks at all."})
	codeManifestMissing = define(diag.Code{ID: "HP302", Name: "manifest-missing",
		Summary: "A plugin's folder has no manifest.",
		Explanation: "A plugin's root holds `.cursor-plugin/plugin.json`, of which only `name` is required; " +
			"`.claude-plugin/plugin.json` and a root `plugin.json` are fallbacks. Each folder in `plugins/local` is " +
			"one plugin: Cursor does not look further down, and does not read a marketplace there."})
	codeManifestInvalid = define(diag.Code{ID: "HP303", Name: "manifest-invalid",
		Summary: "A plugin's manifest breaks its schema.",
		Explanation: "`name` is required: " + inventory.NameRule + ". Components are paths or lists of paths, and " +
			"`hooks` and `mcpServers` may be inline. Unknown keys are fine."})
	codeComponent = define(diag.Code{ID: "HP304", Name: "component-missing",
		Summary: "A manifest names rules, skills, agents, commands, servers or a logo that the plugin does not hold.",
		Explanation: "A value in the manifest replaces discovery in the folder of that name, so a wrong path loses " +
			"the whole component. Paths are relative to the plugin's root, and what lies outside it is not installed " +
			"with the plugin."})
	codeOutsideLink = define(diag.Code{ID: "HP305", Name: "plugin-linked-from-outside",
		Summary: "A local plugin is a link that leads out of `plugins/local`.",
		Explanation: "Cursor rejects it, and says so only in `Cursor Plugins.log`. Remove the link and run " +
			"`hookproof install PLUGIN_DIR`, which makes a real copy; run it again after each edit."})
)

func checkPlugin(p *Pass, plugin *survey.Plugin) {
	switch {
	case plugin.LinkTarget != "":
		f := codeOutsideLink.Errorf(
			"Cursor rejects this plugin: it is a link to %s, not to a folder in plugins/local", plugin.LinkTarget).
			WithFix("remove the link, and make a real copy with %s",
				p.Commands.ProfileFlags().Command("install", quote.For(p.HostOS, linkedFolder(plugin))))
		p.Report(plugin.Origin, inFile(plugin.Root, f))
	case plugin.Fault != nil:
		p.Report(plugin.Origin, unreadable(plugin.Fault))
	case plugin.Described.Manifest == nil && plugin.NotLoaded != "":
		p.Report(plugin.Origin, noManifest(p.Host, plugin))
	}
	if manifest := plugin.Described.Manifest; manifest != nil {
		checkManifest(p, plugin, manifest)
	}
	for _, source := range plugin.Sources {
		if source.Missing {
			p.Report(source.Origin, atFault(source.Fault, codeHooksFileMissing.Errorf("%s", source.Fault.Cause)))
		}
	}
	for _, component := range plugin.Components {
		checkComponent(p, plugin, component)
	}
}

// linkedFolder returns where a local plugin's link leads, as a path that holds from any folder.
func linkedFolder(plugin *survey.Plugin) string {
	if filepath.IsAbs(plugin.LinkTarget) {
		return plugin.LinkTarget
	}
	return filepath.Join(filepath.Dir(plugin.Root), plugin.LinkTarget)
}

func noManifest(h *host.Host, plugin *survey.Plugin) diag.Finding {
	f := codeManifestMissing.Warnf("the folder has no %s, so %s does not take it for a plugin",
		h.Plugins.Manifests[0], h)
	if len(plugin.Sources) > 0 {
		f.Severity = diag.Error
	}
	switch {
	case plugin.Nested == "":
		return f.WithFix(`add that file, with {"name": %s}`, jsondoc.Quote(plugin.Name))
	case filepath.Base(plugin.Nested) == layout.Inventory:
		return f.WithFix(
			"it is a marketplace: move it elsewhere, and install its plugins with `hookproof install SOURCE`")
	}
	return f.WithFix("the plugin is one level too deep: move %s up into plugins/local",
		filepath.Base(filepath.Dir(filepath.Dir(plugin.Nested))))
}

func checkManifest(p *Pass, plugin *survey.Plugin, manifest *jsondoc.Doc) {
	checkStrictJSON(p, plugin.Origin, manifest)
	if plugin.Described.Standard() {
		return // checkPackage holds it to its own specification
	}
	for _, v := range schema.Plugin.Validate(manifest.Root) {
		f := codeManifestInvalid.Errorf("%s", v).WithFix("see schema/plugin.schema.json")
		switch field, _, _ := strings.Cut(v.Field, "["); {
		case v.Keyword == "required":
			f = codeManifestInvalid.Errorf("the manifest has no name").
				WithFix(`add "name": %s`, jsondoc.Quote(strings.ToLower(plugin.Name)))
		case v.Keyword == "pattern" && p.Host.Plugins.Lenient:
			continue
		case v.Keyword == "pattern":
			f = codeManifestInvalid.Errorf("%s is not a valid plugin name", v.Node).WithFix("%s", inventory.NameRule)
			if filepath.Base(filepath.Dir(manifest.Path)) == ".claude-plugin" {
				// The rule is known to hold only for Cursor's own manifest, and a download's user cannot change it.
				f.Severity = warnIf(plugin.Kind != survey.ClaudePlugin)
			}
		case v.Node.Is(jsondoc.Null) && v.Node != manifest.Root && field != "name":
			continue
		case slices.Contains(inventory.Components, field):
			f = codeManifestInvalid.Errorf("%s cannot be %s", v.Field, v.Node.Kind).
				WithFix("give a path, relative to the plugin's root")
		case field != "" && field != "name":
			f = codeManifestInvalid.Warnf("%s is %s, not text", v.Field, v.Node.Kind).WithFix("put it in double quotes")
		}
		p.Report(plugin.Origin, at(manifest, v.Node, f))
	}
	for _, right := range inventory.Components {
		member := cmp.Or(memberFold(manifest.Root, right), manifest.Root.Get(strings.TrimSuffix(right, "s")))
		if member != nil && manifest.Root.Get(right) == nil {
			p.Report(plugin.Origin, at(manifest, member.Key, misspelt(p.Host, member.Key.Text, right, false)))
		}
	}
}

func checkComponent(p *Pass, plugin *survey.Plugin, c survey.Component) {
	switch {
	case c.Outside:
		severity := diag.Error
		if c.Field == "logo" {
			severity = diag.Warning
		}
		p.Report(plugin.Origin, at(c.Doc, c.Node,
			codeComponent.Finding(severity, "%s: %s lies outside the plugin", c.Field, c.Node.Text).
				WithFix("move it into the plugin, and name it by a path relative to the plugin's root")))
	case c.Missing:
		p.Report(plugin.Origin, at(c.Doc, c.Node, codeComponent.Warnf("%s: %s does not exist", c.Field, c.Node.Text).
			WithFix("correct the path, which is relative to the plugin's root, or remove the field")))
	}
}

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

func checkPackage(p *Pass, plugin *survey.Plugin) {
	if !plugin.Described.Standard() {
		return
	}
	manifest := plugin.Described.Manifest
	if problem := plugin.Described.Check(); problem != nil {
		isStandard := strings.Contains(manifest.Root.Get("$schema").Str(), "agent-plugins.org")
		f := codePackageRejected.Finding(warnIf(isStandard || plugin.Kind != survey.SourcePlugin),
			"the package is rejected: %s", problem.Detail.Cause)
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

// Package layout names what an install puts on disk. These names are a stored
// format: a later release must keep reading every one of them.
package layout

import (
	"fmt"
	"slices"
	"strings"
)

// Names at the top of a managed root.
const (
	Inventory    = "marketplace.json"
	Plugins      = "plugins"
	Launcher     = "load-plugins.cmd"
	Loader       = "load-plugins"
	LegacyLoader = "load-plugins.mjs"
	Receipt      = "install-receipt.json"
	Local        = "local.json"
)

// Slash-separated paths below a project, a profile or a plugin.
const (
	Folder          = ".cursor"
	ProjectHooks    = Folder + "/hooks.json"
	ProjectRules    = Folder + "/rules"
	ProfileReceipts = "hookproof/receipts"
	Marketplaces    = "hookproof/marketplaces"
	Manifest        = ".cursor-plugin/plugin.json"
	Marketplace     = ".cursor-plugin/marketplace.json"
)

// TokenLength is the number of lower-case hex digits in an owner token.
const TokenLength = 16

// NativeLoader returns the file name of the native loader on an OS.
func NativeLoader(goos string) string {
	if goos == "windows" {
		return Loader + ".exe"
	}
	return Loader
}

// Namespace names one project install, and everything that belongs to it.
type Namespace string

// DefaultNamespace is used unless another is asked for.
const DefaultNamespace Namespace = "fusengine"

// reserved lists folders in .cursor that mean something to Cursor, or to us.
var reserved = []Namespace{"agents", "commands", "hooks", "plans", "plugins", "rules", "skills", "hookproof-kept"}

// Check returns an error if the namespace cannot name a folder on every OS and
// stand unquoted in every shell.
func (ns Namespace) Check() error {
	name := string(ns)
	if name == "" || len(name) > 64 || !consistsOf(name, "abcdefghijklmnopqrstuvwxyz0123456789-") ||
		name != strings.Trim(name, "-") {
		return fmt.Errorf("the namespace %q is not valid: use up to 64 lower-case letters, digits and inner hyphens",
			name)
	}
	if slices.Contains(reserved, ns) || WindowsRefuses(name) {
		return fmt.Errorf("the namespace %q is a reserved name: choose another", name)
	}
	return nil
}

// Root returns the managed root, relative to the project.
func (ns Namespace) Root() string { return Folder + "/" + string(ns) }

// Rule returns the rule made from AGENTS.md, relative to the project.
func (ns Namespace) Rule() string { return ProjectRules + "/" + string(ns) + ".mdc" }

// Marker returns the name of the file that marks a folder as ours.
func (ns Namespace) Marker() string { return ".managed-by-" + string(ns) }

// MarkerText returns the marker's exact content.
func (ns Namespace) MarkerText() string { return string(ns) + " cursor project installation\n" }

// Owner returns the loader's argument.
func (ns Namespace) Owner(token string) string { return "--" + string(ns) + "-owner=" + token }

// Command returns the workspaceOpen command, which is the same on every OS.
func (ns Namespace) Command(token string) string {
	return ns.Root() + "/" + Launcher + " " + ns.Owner(token)
}

// LegacyCommand returns the command that the earlier Node installer registered.
func (ns Namespace) LegacyCommand(token string) string {
	return "node " + ns.Root() + "/" + LegacyLoader + " " + ns.Owner(token)
}

// ParseOwner is the inverse of Owner.
func ParseOwner(argument string) (ns Namespace, token string, ok bool) {
	rest, dashed := strings.CutPrefix(argument, "--")
	name, token, _ := strings.Cut(rest, "-owner=")
	return Namespace(name), token, dashed && Namespace(name).Check() == nil && ValidToken(token)
}

// ValidToken reports whether text is an owner token.
func ValidToken(text string) bool {
	return len(text) == TokenLength && consistsOf(text, "0123456789abcdef")
}

// WindowsRefuses reports whether Windows cannot give a file this name.
func WindowsRefuses(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	switch stem {
	case "con", "prn", "aux", "nul":
		return true
	}
	if len(stem) == 4 && (stem[:3] == "com" || stem[:3] == "lpt") && stem[3] >= '1' && stem[3] <= '9' {
		return true
	}
	return strings.ContainsAny(name, `<>:"\|?*`) || strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ")
}

func consistsOf(text, alphabet string) bool { return strings.Trim(text, alphabet) == "" }

package portable

import (
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// Section numbers here are those of Agent Plugins 1.0.0. An mcp.json is held to that if it names a $schema.
// One without is only asked for what a server needs to start.

// transportFields lists the fields of each type of server (7.2.1).
var transportFields = map[string][]string{
	"stdio":           {"command", "args", "env", "cwd"},
	"streamable-http": {"url", "headers"},
	"sse":             {"url", "headers"},
}

// sharedFields are taken for every type. The specification has no switch, but a server that is off must stay off.
var sharedFields = []string{"type", "disabled", "enabled"}

var headerName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

func isStandard(doc *jsondoc.Doc) bool { return doc.Root.Get("$schema") != nil }

// CheckFile returns why no server of a package's mcp.json may be loaded, or nil (7.2.2).
func CheckFile(doc *jsondoc.Doc) *jsondoc.Error {
	if !doc.Root.Get("mcpServers").Is(jsondoc.Object) {
		return doc.Reject(doc.Root, `has no "mcpServers" object`, `put the servers in {"mcpServers": {…}}`)
	}
	if !isStandard(doc) {
		return nil
	}
	if declared := doc.Root.Get("$schema"); declared.Str() != inventory.StandardServersSchema {
		return doc.Reject(declared, "has another $schema than that of Agent Plugins 1.0.0",
			"write "+inventory.StandardServersSchema)
	}
	for _, member := range doc.Root.Members() {
		if key := member.Key; key.Text != "$schema" && key.Text != "mcpServers" {
			return doc.Reject(key, "has the unknown field "+key.String(), "remove it")
		}
	}
	return nil
}

// CheckServer returns why one server of a package's mcp.json must be skipped, or nil (7.2.2).
func CheckServer(doc *jsondoc.Doc, server *jsondoc.Node) *jsondoc.Error {
	if server.Get("command").Str() == "" && server.Get("url").Str() == "" {
		return doc.Reject(server, "it has no command and no url", `give it a "command" or a "url", as text`)
	}
	for _, field := range []struct {
		key  string
		kind jsondoc.Kind
	}{
		{"command", jsondoc.String}, {"cwd", jsondoc.String}, {"args", jsondoc.Array}, {"env", jsondoc.Object},
		{"headers", jsondoc.Object},
	} {
		value := server.Get(field.key)
		if value != nil && !value.Is(field.kind) {
			return doc.Reject(value, fmt.Sprintf("its %q is %s", field.key, value.Kind), "make it "+field.kind.String())
		}
		if inside, ok := inPackage(value.Str()); ok && climbs(inside) {
			return doc.Reject(value, fmt.Sprintf("its %q leaves the package", field.key), "use a path inside it")
		}
	}
	if !isStandard(doc) {
		return nil
	}
	if fault := checkFields(doc, server); fault != nil {
		return fault
	}
	if server.Get("type").Str() == "stdio" {
		return checkLocal(doc, server)
	}
	return checkRemote(doc, server)
}

// climbs reports whether a clean relative path leads out of its folder.
func climbs(name string) bool { return strings.HasPrefix(name+"/", "../") }

func checkFields(doc *jsondoc.Doc, server *jsondoc.Node) *jsondoc.Error {
	transport := server.Get("type").Str()
	own, known := transportFields[transport]
	if !known {
		return doc.Reject(server.Key, `it has no "type" that Agent Plugins knows`,
			`give it the "type" stdio, streamable-http or sse`)
	}
	for _, member := range server.Members() {
		key := member.Key
		if !slices.Contains(own, key.Text) && !slices.Contains(sharedFields, key.Text) {
			return doc.Reject(key, fmt.Sprintf("Agent Plugins allows no %s in a server of the type %s", key, transport),
				"remove the field")
		}
		if !inventory.AllText(member.Items) {
			return doc.Reject(member, fmt.Sprintf("its %s has a value that is not text", key), "put it in double quotes")
		}
	}
	return nil
}

func checkLocal(doc *jsondoc.Doc, server *jsondoc.Node) *jsondoc.Error {
	command := server.Get("command")
	start, _, _ := strings.Cut(command.Text, "/")
	if !slices.Contains([]string{".", cursorVariable, claudeVariable}, start) &&
		strings.ContainsAny(command.Text, "/\\ \t\n") {
		return doc.Reject(command, `its "command" is neither a program's name nor a path that starts with ./`,
			`write one of those, and put arguments into "args"`)
	}
	if cwd := server.Get("cwd"); cwd != nil {
		start, rest, hasSlash := strings.Cut(cwd.Text, "/")
		// The specification knows only its own variables, but Cursor expands those of its plugins too.
		variables := []string{rootVariable, dataVariable, cursorVariable, claudeVariable}
		rooted := slices.Contains(variables, start) || start == "." && hasSlash
		if !rooted || climbs(path.Join(".", rest)) {
			return doc.Reject(cwd, `its "cwd" is not spelt as a folder of the package or of its data`,
				"start it with ./, "+rootVariable+" or "+dataVariable+", and stay inside")
		}
	}
	for _, reserved := range []string{"PLUGIN_ROOT", "PLUGIN_DATA"} { // 9.2
		if value := server.Get("env").Get(reserved); value != nil {
			return doc.Reject(value.Key, `its "env" sets `+reserved+", which is the host's to set", "remove the entry")
		}
	}
	return nil
}

func checkRemote(doc *jsondoc.Doc, server *jsondoc.Node) *jsondoc.Error {
	written := server.Get("url")
	address, err := url.Parse(written.Text)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "https" && address.Scheme != "http":
		return doc.Reject(written, `its "url" is no absolute HTTP address`, "write it out, from https:// on")
	case address.User != nil || strings.Contains(written.Text, "#"):
		return doc.Reject(written, `its "url" has a user or a fragment`, "remove that part")
	case address.Scheme == "http" && !isLoopback(address.Hostname()):
		return doc.Reject(written, `its "url" is plain HTTP to another machine`, "use https://")
	}
	seen := map[string]bool{}
	for _, header := range server.Get("headers").Members() {
		name := strings.ToLower(header.Key.Text)
		if seen[name] || !headerName.MatchString(name) || strings.ContainsAny(header.Text, "\r\n\x00") {
			return doc.Reject(header.Key, "its header "+header.Key.String()+" is repeated or not valid in HTTP",
				"correct or remove it")
		}
		seen[name] = true
	}
	return nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

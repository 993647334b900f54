package portable

import (
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/disk/layout"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

const standardHead = `{"$schema": "` + inventory.StandardServersSchema + `", `

func TestAnInvalidServerIsSkippedAndTheRestLoads(t *testing.T) {
	const local, remote = `{"type": "stdio", "command": "x", `, `{"type": "sse", "url": "https://example.com", `
	for server, want := range map[string]string{
		`1`:                "no command and no url",
		`{"command": "x"}`: `no "type"`,
		`{"type": "http", "url": "https://example.com"}`:    `no "type"`,
		`{"type": "stdio", "url": "https://example.com"}`:   `allows no "url"`,
		`{"type": "stdio", "command": "./../x"}`:            "leaves the package",
		`{"type": "stdio", "command": "node x.js"}`:         "neither a program's name nor a path",
		`{"type": "stdio", "command": "${PLUGIN_ROOT}/x"}`:  "neither a program's name nor a path",
		`{"type": "sse", "url": "/mcp"}`:                    "no absolute HTTP address",
		`{"type": "sse", "url": "http://example.com"}`:      "plain HTTP",
		`{"type": "sse", "url": "https://me@example.com"}`:  "a user or a fragment",
		`{"type": "sse", "url": "https://example.com/#it"}`: "a user or a fragment",
		local + `"args": "y"}`:                              `"args" is`,
		local + `"args": [1]}`:                              "not text",
		local + `"timeout": 5}`:                             `allows no "timeout"`,
		local + `"cwd": "data"}`:                            "not spelt as a folder",
		local + `"cwd": "${PLUGIN_ROOT}/.."}`:               "leaves the package",
		local + `"cwd": "${PLUGIN_DATA}/a/../.."}`:          "not spelt as a folder",
		local + `"env": {"PLUGIN_DATA": "d"}}`:              "the host's to set",
		remote + `"headers": {"A": "1", "a": "2"}}`:         "repeated or not valid",
		remote + `"headers": {"A B": "1"}}`:                 "repeated or not valid",
	} {
		t.Run(server, func(t *testing.T) {
			prepared := prepare(t, files("mcp.json", standardHead+`"mcpServers": {"bad": `+server+
				`, "good": {"type": "sse", "url": "https://example.com"}}}`), "")
			if !slices.Equal(prepared.Servers, []string{"good"}) || strings.Contains(content(prepared, "mcp.json"), "bad") {
				t.Errorf("servers %v in %s", prepared.Servers, content(prepared, "mcp.json"))
			}
			if len(prepared.Notes) != 1 || !strings.Contains(prepared.Notes[0], want) {
				t.Errorf("notes %q, want %q", prepared.Notes, want)
			}
		})
	}
}

func TestValidServersAreKept(t *testing.T) {
	prepared := prepare(t, files("bin/my server", "", "mcp.json", standardHead+`"mcpServers": {
		"a": {"type": "stdio", "command": "./bin/my server", "args": ["../x"], "env": {"K": "v"}, "cwd": "./"},
		"b": {"type": "stdio", "command": "node", "cwd": "${PLUGIN_DATA}/b"},
		"c": {"type": "streamable-http", "url": "http://[::1]:80/mcp", "headers": {"X-Tenant": "t"}},
		"d": {"type": "sse", "url": "http://localhost/sse"},
		"off": {"type": "stdio", "command": "node", "disabled": true}}}`), "/r")
	if got := strings.Join(slices.Concat(prepared.Servers, prepared.DisabledServers, prepared.Notes), " "); got != "a b c d off" {
		t.Errorf("got %s", got)
	}
}

func TestAnInvalidFileCostsOnlyTheServers(t *testing.T) {
	for file, want := range map[string]string{
		"{\n  nope": "mcp.json:2:3",
		"{}":        `no "mcpServers"`,
		`{"mcpServers": {"s": {"url": "a"}, "s": {"url": "b"}}}`: "mcp.json:1:36",
		`{"$schema": "2.0.0", "mcpServers": {}}`:                 "another $schema",
		standardHead + `"mcpServers": {}, "inputs": []}`:         `unknown field "inputs"`,
		"-> ../mcp.json": "not a regular file",
		"-> mcp.json":    "not a regular file",
	} {
		t.Run(file, func(t *testing.T) {
			prepared := prepare(t, files("mcp.json", file, ".mcp.json", "{}", "skills/a/SKILL.md", ""), "")
			if len(prepared.Notes) != 1 || !strings.Contains(prepared.Notes[0], want) {
				t.Errorf("notes %q, want %q", prepared.Notes, want)
			}
			if kept := content(prepared, "mcp.json") != ""; kept {
				t.Error("mcp.json is installed")
			}
			sameJSON(t, content(prepared, layout.Manifest),
				`{"name": "kit", "version": "1.2.0", "skills": "./skills", "mcpServers": {}}`)
		})
	}
}

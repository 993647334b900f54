// Package wrapper_test runs `hookproof wrapper`, and its script with real bun and npx.
package wrapper_test

import (
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/scenario"
)

func TestMain(m *testing.M) { scenario.Slow(m) }

func TestWriteUpdateAndRefuse(t *testing.T) {
	w := scenario.New(t)
	w.Write("project/guard/.cursor-plugin/plugin.json", `{"name": "guard"}`)
	before := w.Stamps(".")
	w.Must("hookproof", "wrapper", "guard", "--package", "@acme/guard@1.0.0", "--dry-run")
	w.Run("hookproof", "wrapper", "guard", "--package", "@acme/guard@^1.0.0")
	w.Run("hookproof", "wrapper", "guard", "--package", "@acme/guard")
	w.Run("hookproof", "wrapper", "nowhere", "--package", "@acme/guard@1.0.0")
	w.Same(before, w.Stamps("."))

	w.Run("hookproof", "wrapper", "guard", "--package", "@acme/guard@1.0.0", "--namespace", "acme")
	w.Sh("find guard | LC_ALL=C sort; test -x guard/scripts/hook.sh")
	w.Write("project/guard/hooks/hooks.json", `{"version": 1, "hooks": {"stop": [{"command": "./scripts/hook.sh"}]}}`)
	w.Run("hookproof", "wrapper", "guard", "--package", "@acme/guard@1.0.0")
	w.Note("An update keeps the namespace.")
	w.Run("hookproof", "wrapper", "guard", "--package", "@acme/guard@1.1.0", "--dry-run")
	w.Run("hookproof", "wrapper", "guard", "--package", "@acme/guard@1.1.0")

	for _, content := range []string{w.Read("project/guard/scripts/hook.sh") + "# mine\n", "#!/bin/sh\necho mine\n"} {
		w.Write("project/guard/scripts/hook.sh", content)
		before = w.Stamps(".")
		w.Run("hookproof", "wrapper", "guard", "--package", "@acme/guard@1.2.0")
		w.Same(before, w.Stamps("."))
	}
	w.Golden(`wrapper [0-9a-f]{16}`, "wrapper DIGEST")
}

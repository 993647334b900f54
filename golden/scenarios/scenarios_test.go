//go:build unix

// Package scenarios_test runs the .txtar scenarios, one folder for each thing that a user does.
package scenarios_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/steps"
)

func TestScenarios(t *testing.T) {
	groups, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, group := range groups {
		if !group.IsDir() || group.Name() == "fixtures" {
			continue
		}
		t.Run(group.Name(), func(t *testing.T) {
			t.Parallel()
			files, _ := filepath.Glob(filepath.Join(group.Name(), "*.txtar"))
			steps.Run(t, files)
		})
	}
}

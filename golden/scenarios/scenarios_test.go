//go:build unix

// Package scenarios_test runs the .txtar scenarios, one folder for each thing that a user does.
package scenarios_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hookproof/hookproof/internal/testkit/steps"
)

// slowGroups call guards hundreds of times, or git dozens of times.
var slowGroups = []string{"author", "marketplace", "probe", "review", "teamwork"}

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
			if testing.Short() && slices.Contains(slowGroups, group.Name()) {
				t.Skip("skipped by -short")
			}
			t.Parallel()
			files, _ := filepath.Glob(filepath.Join(group.Name(), "*.txtar"))
			steps.Run(t, files)
		})
	}
}

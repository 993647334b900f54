//go:build unix

// Package codes_test requires a scenario for every finding code, in which the
// built program prints it: testdata/CODE.txtar, with a step "finding CODE".
package codes_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookproof/hookproof/internal/doctor/check"
	"github.com/hookproof/hookproof/internal/testkit/steps"
)

func TestEveryCodeIsPrinted(t *testing.T) {
	var files []string
	for _, code := range check.Codes() {
		file := filepath.Join("testdata", code.ID+".txtar")
		text, _ := os.ReadFile(file)
		script, _, _ := strings.Cut(string(text), "\n-- ")
		if !strings.Contains(script, "\nfinding "+code.ID+" ") {
			t.Errorf("%s %s needs golden/codes/%s, with a step `finding %[1]s`", code.ID, code.Name, file)
			continue
		}
		files = append(files, file)
	}
	present, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	for _, file := range present {
		if !slices.Contains(files, file) {
			t.Errorf("%s shows no code that it is named after", file)
		}
	}
	steps.Run(t, files)
}

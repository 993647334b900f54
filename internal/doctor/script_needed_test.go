package doctor_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// A fixture names a guess in a comment "guess NAME", and gets other warnings once that guess never holds.
func TestEachGuessHasAFixtureThatNeedsIt(t *testing.T) {
	archives := scriptArchives(t)
	for _, g := range guess.All {
		needed := false
		for name, archive := range archives {
			if !bytes.Contains(txtar.Format(archive), []byte("guess "+g.Name)) {
				continue
			}
			project, own := scratchProject(t, archive), g.Pattern
			with := scriptWarnings(t, project, name)
			g.Pattern = pattern.Lazy(`[^\s\S]`)
			needed = needed || !maps.Equal(with, scriptWarnings(t, project, name))
			g.Pattern = own
		}
		if !needed {
			t.Errorf("no fixture needs the guess %s: write one, or delete the guess", g.Name)
		}
	}
}

// A fixture needs a name if it holds all its parts, and gets another summary once the last is misspelt.
func TestEachModelledNameHasAFixtureThatNeedsIt(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads each fixture many times")
	}
	var fixtures []fixture
	for _, archive := range scriptArchives(t) {
		project := scratchProject(t, archive)
		for _, file := range archive.Files {
			fixtures = append(fixtures, fixture{project, file})
		}
	}
	for source, extensions := range map[string]string{
		"library.go": ".js .mjs .ts .py .ps1", "method.go": ".js .mjs .ts .py .ps1",
		"cmdlet.go": ".ps1", "utility.go": ".sh", "shell.go": ".sh",
	} {
		names := modelledNames(t, source)
		if len(names) == 0 {
			t.Errorf("found no names in %s", source)
		}
		for _, name := range names {
			if !slices.ContainsFunc(fixtures, func(f fixture) bool {
				return slices.Contains(strings.Fields(extensions), filepath.Ext(f.Name)) && f.needs(t, name)
			}) {
				t.Errorf("no fixture needs %s of %s: write one, or delete the name", name, source)
			}
		}
	}
}

type fixture struct {
	project string
	txtar.File
}

var namePart = regexp.MustCompile(`\w[\w-]*`)

func (f fixture) needs(t *testing.T, name string) bool {
	event, isHook := eventOfFixture(f.Name)
	// Python's os.environ stands for process.env.
	parts := namePart.FindAllString(strings.ToLower(strings.Replace(name, "process.env.", "environ.", 1)), -1)
	lower := strings.ToLower(string(f.Data))
	if !isHook || slices.ContainsFunc(parts, func(part string) bool { return script.IndexWord(lower, part) < 0 }) {
		return false
	}
	summaryOf := func(text []byte) string {
		if err := os.WriteFile(filepath.Join(f.project, f.Name), text, 0o644); err != nil {
			t.Fatal(err)
		}
		return describe(summarize(f.project, f.Name, event))
	}
	// Plain strings stay as they are.
	use := regexp.MustCompile(`(?im)("[^"$\n]*"|'[^'\n]*')|\b` + parts[len(parts)-1] + `\b`)
	misspelt := use.ReplaceAllFunc(f.Data, func(found []byte) []byte {
		if found[0] == '"' || found[0] == '\'' {
			return found
		}
		return slices.Concat(found, []byte("x"))
	})
	return summaryOf(misspelt) != summaryOf(f.Data)
}

// modelledNames returns the texts that a file of package follow compares a name with, or has as keys of synonyms.
func modelledNames(t *testing.T, source string) []string {
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../hook/script/follow", source), nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	isNamed := func(expr ast.Expr, names ...string) bool {
		ident, ok := expr.(*ast.Ident)
		return ok && slices.Contains(names, ident.Name)
	}
	var found []ast.Expr
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SwitchStmt:
			for _, clause := range node.Body.List {
				if isNamed(node.Tag, "name", "full", "method") {
					found = append(found, clause.(*ast.CaseClause).List...)
				}
			}
		case *ast.BinaryExpr:
			if node.Op == token.EQL && isNamed(node.X, "name") {
				found = append(found, node.Y)
			}
		case *ast.ValueSpec:
			if isNamed(node.Names[0], "synonyms") {
				for _, pair := range node.Values[0].(*ast.CompositeLit).Elts {
					found = append(found, pair.(*ast.KeyValueExpr).Key)
				}
			}
		}
	}
	var names []string
	for _, expr := range found {
		if literal, ok := expr.(*ast.BasicLit); ok && namePart.MatchString(literal.Value) {
			name, _ := strconv.Unquote(literal.Value)
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

package diag

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/text/page"
	"github.com/hookproof/hookproof/internal/text/secret"
)

// object is a piece of a SARIF log. The format nests deeply and is only ever written, so it has no types of its own.
type object = map[string]any

// longestDescription is what GitHub's code scanning takes as a rule's full description.
const longestDescription = 1000

// SARIF writes the report as a SARIF 2.1.0 log, with paths relative to the repository.
// Code scanning raises an alert for every result, so only warnings and errors are results. Remarks and healthy
// verdicts are notifications of the run.
func SARIF(w io.Writer, report Report, view View) error {
	rules, results, notices := []object{}, []object{}, []object{}
	index := map[string]int{}
	for _, f := range report.Findings {
		level := []string{"note", "warning", "error"}[f.Severity]
		entry := object{"level": level, "message": sarifText(page.Safe(sentence(f)))}
		if f.File != "" {
			location := object{"artifactLocation": sarifArtifact(f.File, view), "region": sarifRegion(f)}
			entry["locations"] = []object{{"physicalLocation": location}}
		}
		if f.Severity == Info {
			entry["descriptor"] = object{"id": f.Code}
			notices = append(notices, entry)
			continue
		}
		if _, seen := index[f.Code]; !seen {
			index[f.Code] = len(rules)
			rules = append(rules, sarifRule(f, view.Codes))
		}
		entry["ruleId"], entry["ruleIndex"] = f.Code, index[f.Code]
		if changes := sarifChanges(f.Edits, view); len(changes) > 0 {
			entry["fixes"] = []object{{"description": sarifText(page.Safe(f.Repair())), "artifactChanges": changes}}
		}
		results = append(results, entry)
	}
	driver := object{"name": "hookproof", "rules": rules}
	if view.Version != "" {
		driver["version"] = view.Version
	}
	return page.JSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": driver},
			"columnKind":  "unicodeCodePoints",
			"invocations": []object{{"executionSuccessful": true, "toolExecutionNotifications": notices}},
			"results":     results,
		}},
	})
}

// In a SARIF message, {0} is a placeholder and [text](target) is a link.
var sarifEscapes = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func sarifText(text string) object { return object{"text": sarifEscapes.Replace(text)} }

func sarifRule(f Finding, codes Registry) object {
	rule := object{"id": f.Code, "name": f.Name}
	if code, ok := codes.Lookup(f.Code); ok {
		explanation := strings.TrimSpace(code.Explanation)
		full := code.Summary + "\n\n" + explanation
		if len(sarifEscapes.Replace(full)) > longestDescription {
			full = code.Summary
		}
		rule["shortDescription"] = sarifText(code.Summary)
		rule["fullDescription"] = sarifText(full)
		rule["help"] = sarifText(explanation)
	}
	return rule
}

// sarifRegion gives both ends, as code scanning asks. Without a known end that is the end of the line's excerpt,
// and a finding about a whole file sits at its start.
func sarifRegion(f Finding) object {
	line, column := max(f.Line, 1), max(f.Column, 1)
	endLine, endColumn := f.EndLine, f.EndColumn
	if endLine < line {
		rest := f.Excerpt.Text[min(f.Excerpt.Caret, len(f.Excerpt.Text)):]
		endLine, endColumn = line, column+utf8.RuneCountInString(rest)
	}
	return object{"startLine": line, "startColumn": column, "endLine": endLine, "endColumn": endColumn}
}

func sarifArtifact(file string, view View) object {
	if rel, ok := page.Below(view.Repository, file); ok {
		return object{"uri": (&url.URL{Path: rel}).String(), "uriBaseId": "%SRCROOT%"}
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")
	return object{"uri": (&url.URL{Scheme: "file", Path: path}).String()}
}

// sarifChanges returns nothing for a repair that SARIF cannot express, or that would reveal a secret.
func sarifChanges(edits []Edit, view View) []object {
	var replacements []object
	for _, edit := range edits {
		if !edit.IsSplice() || edit.File != edits[0].File || secret.Mask(edit.Text) != edit.Text {
			return nil
		}
		replacements = append(replacements, object{
			"deletedRegion":   object{"byteOffset": edit.Start, "byteLength": edit.End - edit.Start},
			"insertedContent": object{"text": edit.Text},
		})
	}
	if replacements == nil {
		return nil
	}
	return []object{{"artifactLocation": sarifArtifact(edits[0].File, view), "replacements": replacements}}
}

package check

import (
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/english"
)

var (
	codeInvalidJSON = define(diag.Code{ID: "HP101", Name: "invalid-json", Summary: "A file is not JSON.",
		Explanation: "No host loads a file that it cannot parse, and Cursor says so only in its log. The " +
			"finding points at the first fault; the real slip, such as a missing comma, is often just before it. An " +
			"empty file is not JSON either."})
	codeEncoding = define(diag.Code{ID: "HP102", Name: "not-utf8", Summary: "A file is not in UTF-8.",
		Explanation: "Windows PowerShell writes UTF-16 with `>` and `Out-File`, which Cursor cannot parse. Save the " +
			"file as UTF-8."})
	codeMergeConflict = define(diag.Code{ID: "HP103", Name: "merge-conflict",
		Summary: "A file holds the markers of a merge conflict.",
		Explanation: "With `<<<<<<<` in it the file is not JSON, so Cursor loads nothing from it. Resolve the " +
			"conflict; both sides' hooks can usually stay."})
	codeUnreadable = define(diag.Code{ID: "HP104", Name: "unreadable-file", Summary: "A file cannot be read.",
		Explanation: "It is a folder, a FIFO, a link to nothing, closed to this user, larger than 10 MB or nested " +
			"deeper than 64 levels. Put a regular, readable file in its place."})
	codeLenientJSON = define(diag.Code{ID: "HP105", Name: "lenient-json",
		Summary: "A file has comments, trailing commas or a byte-order mark.",
		Explanation: "None of these is standard JSON, and it is not established that every Cursor build accepts " +
			"them. A build that does not loads nothing from the file. hookproof reads and preserves them. A key such " +
			"as `\"_comment\"` is a safe place for a remark. A byte-order mark is info, as others report that Cursor " +
			"accepts it.\n\nClaude Code and Codex reject a file with a comment, and Codex one with " +
			"a byte-order mark too."})
	codeRepeatedKey = define(diag.Code{ID: "HP106", Name: "repeated-key", Summary: "An object has the same key twice.",
		Explanation: "The last one counts, and whatever the earlier one holds is lost without a message. For an " +
			"event, join the two lists."})
)

func checkSyntax(p *Pass, source *survey.Source) {
	switch {
	case source.Missing:
	case source.Fault != nil:
		f := unreadable(source.Fault)
		f.RejectsFile = true
		p.Report(source.Origin, f)
		if source.Kind == survey.User && p.IsCursor() {
			p.Report(source.Origin,
				codeDelivery.Errorf("the user's hooks cannot be read, so duplicates cannot be ruled out").
					WithState(diag.Unparsable))
		}
	case source.Doc != nil && source.Root == source.Doc.Root: // an inline document is checked with its manifest
		checkStrictJSON(p, source.Origin, source.Doc)
	}
}

// unreadable words the JSON reader's refusal as a finding.
func unreadable(fault *jsondoc.Error) diag.Finding {
	code := codeInvalidJSON
	switch fault.Fault {
	case jsondoc.Encoding:
		code = codeEncoding
	case jsondoc.MergeConflict:
		code = codeMergeConflict
	case jsondoc.Limit, jsondoc.Unreadable:
		code = codeUnreadable
	}
	return atFault(fault, code.Errorf("the file %s", fault.Cause))
}

// atFault gives a finding the place and the advice of a fault.
func atFault(fault *jsondoc.Error, f diag.Finding) diag.Finding {
	f.File, f.Line, f.Column, f.Fix = fault.Path, fault.Line, fault.Column, fault.Fix
	f.Excerpt = lineAround(fault.Data, fault.Offset)
	return f
}

// checkStrictJSON reports what our reader forgives and the host's may not.
func checkStrictJSON(p *Pass, about survey.Origin, doc *jsondoc.Doc) {
	lenient := func(offset int, what, fix string) {
		f := codeLenientJSON.Warnf("%s, which is not standard JSON: %s may reject the file", what, p.Host)
		if p.Host.Document.Standard {
			f = codeLenientJSON.Errorf("%s, which is not standard JSON: %s rejects the file", what, p.Host)
			f.RejectsFile = true
		}
		p.Report(about, atOffset(doc, offset, f.WithFix("%s", fix)))
	}
	if doc.BOM && p.Host.Document.RefusesMark {
		lenient(0, "the file starts with a byte-order mark", "save it as UTF-8 without one")
	} else if doc.BOM {
		const mark = "the file starts with a byte-order mark, which is not standard JSON"
		p.Report(about, atOffset(doc, 0, codeLenientJSON.Infof(mark+", though %s is said to accept it", p.Host).
			WithFix("save it as UTF-8 without one")))
	}
	if n := len(doc.Comments); n > 0 {
		lenient(doc.Comments[0].Start, "the file has "+english.Plural(n, "comment"),
			`remove comments, or move them to a key such as "_comment"`)
	}
	if n := len(doc.TrailingCommas); n > 0 {
		lenient(doc.TrailingCommas[0], "the file has "+english.Plural(n, "trailing comma"),
			"remove each comma before a closing bracket")
	}
	for _, key := range doc.Repeated {
		if key.Text == "//" || strings.HasPrefix(key.Text, "_comment") {
			continue // the usual way to write several remarks; nothing is lost
		}
		p.Report(about, at(doc, key,
			codeRepeatedKey.Warnf("the key %q is repeated, which hides its earlier value", key.Text).
				WithFix("join the two into one")))
	}
}

package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/lists"
)

var (
	codeVersionMissing = define(diag.Code{ID: "HP107", Name: "version-missing",
		Summary: "A hooks file has no numeric `version`.",
		Explanation: "Cursor rejects a project's or user's file without a version, so that is an error. For " +
			"other files reports conflict, so it is a warning. Files in Claude's shape need none. `--fix` adds the " +
			"version, which wakes every hook in the file."})
	codeVersionUnknown = define(diag.Code{ID: "HP108", Name: "version-unknown",
		Summary: "A hooks file has a `version` other than 1.",
		Explanation: "`version` names the file's format, not the release of your hooks. Cursor takes any positive " +
			"integer and advises 1, so another one is info. Any other number is an error."})
)

func checkVersion(p *Pass, source *survey.Source) {
	if source.Claude || !source.Root.Is(jsondoc.Object) {
		return
	}
	version := source.Root.Get("version")
	switch number, numeric := version.Float(); {
	case numeric && number == 1:
	case numeric:
		p.ReportSource(source, version, otherVersion(number, version.Text).WithFix(`use "version": 1`))
	case version != nil || source.Root == source.Doc.Root:
		checkNoVersion(p, source, version)
	case len(source.Hooks) > 0: // no document says that inline hooks need a version
		p.ReportSource(source, source.Root,
			codeVersionMissing.Infof("the inline hooks have no version, for which some Cursor builds reject them").
				WithFix(`add "version": 1 beside the inner "hooks"`))
	}
}

func otherVersion(number float64, written string) diag.Finding {
	if cursor.ValidVersion(number) {
		return codeVersionUnknown.Infof("version is %s, which Cursor accepts, though it documents only format 1", written)
	}
	f := codeVersionUnknown.Errorf("version is %s, but Cursor needs a positive integer", written)
	f.RejectsFile = true
	return f
}

func checkNoVersion(p *Pass, source *survey.Source, version *jsondoc.Node) {
	severity, effect := diag.Warning, "some Cursor builds ignore such a file"
	if source.Place.NeedsVersion {
		effect = "Cursor rejects the whole file"
		if len(source.Root.Members()) > 0 {
			severity = diag.Error
		}
	}
	doc, one := source.Doc, jsondoc.NewNumber(1)
	f, place := codeVersionMissing.Finding(severity, "the file has no version: %s", effect).
		WithFix(`add "version": 1`), source.Root
	if version != nil {
		f, place = codeVersionMissing.Finding(severity, "version is %s, not a number: %s", version.Kind, effect).
			WithFix(`use "version": 1`), version
		if slices.Contains([]string{"1", "1.0", "1.0.0"}, strings.TrimPrefix(version.Str(), "v")) {
			f.Edits = splice(doc, doc.Replace(version, one))
		}
	} else if other := memberFold(source.Root, "version"); other != nil {
		f, place = f.WithFix(`spell the key "version"`).WithEdits(rewrite(doc, other.Key, "version")), other.Key
	} else {
		f.Edits = splice(doc, doc.Prepend(source.Root, jsondoc.Member("version", one))...)
	}
	f.RejectsFile = severity == diag.Error
	p.ReportSource(source, place, f)
}

// memberFold returns the member whose key is name in any letter case.
func memberFold(object *jsondoc.Node, name string) *jsondoc.Node {
	return lists.Find(object.Members(), func(m *jsondoc.Node) bool { return strings.EqualFold(m.Key.Text, name) })
}

package source

import (
	"bytes"
	"path/filepath"
	"unicode/utf8"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/disk/tree"
)

// RuleHeader starts the rule that we write. It also tells ours from somebody else's when the receipt is lost.
const RuleHeader = "---\ndescription: Installed by hookproof from AGENTS.md. Edit that file, not this one.\n" +
	"alwaysApply: true\n---\n\n"

// Rule is the source's Rule, unless the source's git ignores its AGENTS.md.
func (p *Preparer) Rule(s *Source) ([]byte, error) {
	rule, err := s.Rule()
	if rule == nil || (p.Restoring && p.For.Was.Rule != "") {
		return rule, err
	}
	for _, file := range []string{"AGENTS.md", tree.NameIn(s.Top, "AGENTS.md")} {
		if excluded, err := p.excludes(s.checkout, filepath.Join(s.Top, file)); err != nil {
			return nil, err
		} else if excluded {
			p.Notes.Warn("The source's git ignores %s, so no rule is written from it. --include takes it in.", file)
			return nil, nil
		}
	}
	return rule, nil
}

// Rule returns the project rule that the source's AGENTS.md asks for, or nil if it has none.
func (s *Source) Rule() ([]byte, error) {
	const orDecline = " Or pass --no-rule."
	name := filepath.Join(s.Top, "AGENTS.md")
	file, err := tree.Physical(name)
	if tree.Absent(err) {
		return nil, nil
	}
	if err == nil && !tree.Within(s.Root, file) {
		return nil, unfit("the link "+name+" leaves the source", "Replace it with a copy."+orDecline)
	}
	text, err := tree.ReadFile(name, jsondoc.MaxSize)
	if err != nil {
		return nil, unfit(name+" cannot be read: "+tree.Reason(err), "Make it a text file of at most 10 MB."+orDecline)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, unfit(name+" is not UTF-8", "Save it as UTF-8."+orDecline)
	}
	return append([]byte(RuleHeader), tree.LF(bytes.TrimPrefix(text, []byte("\ufeff")))...), nil
}

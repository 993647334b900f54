package plan

import (
	"bytes"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/install/source"
	"github.com/hookproof/hookproof/internal/plugin/behavior"
	"github.com/hookproof/hookproof/internal/record"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// planRule plans the project rule. A rule that is somebody else's is never replaced.
func (p *Plan) planRule() ([]txn.Step, error) {
	current, wanted := p.Current, p.Goal.Rule
	if p.Goal.KeepRule {
		p.Receipt.Rule = current.Was.Rule
		return nil, nil
	}
	recorded := current.Was.Rule != ""
	goByHeader := p.Goal.Force && (!current.Trusted() || wanted != nil)
	if current.RuleFile == "" || (wanted == nil && !recorded && !goByHeader) {
		return nil, nil
	}
	file := current.Rule
	if file.Err != nil {
		problem := *advice.ProblemOf(file.Err)
		if wanted != nil {
			problem.Fix += " Or pass --no-rule."
		}
		return nil, &problem
	}
	present := tree.LF(file.Content.Bytes())
	hasHeader := bytes.HasPrefix(present, []byte(source.RuleHeader))
	same := wanted != nil && bytes.Equal(present, wanted)
	// Like the loader's entry, our rule outlives the folder when git cleans that away.
	outlived := same && current.State.Vacant() && current.Stranded
	if ours := file.Content == nil || recorded || outlived || (goByHeader && hasHeader); !ours {
		return nil, p.leaveRule(wanted == nil || same, hasHeader)
	}
	if file.Content != nil && !same && !current.RuleIntact() {
		p.conflict(file.Path, wasEdited, "Move your edits to AGENTS.md")
		p.keepFile(file)
	}
	if wanted != nil {
		p.Receipt.Rule = tree.Sum(tree.LF(wanted))
		p.Needs(file.Path)
	}
	switch {
	case same || (file.Content == nil && wanted == nil):
		return nil, nil
	case wanted == nil:
		p.Did(advice.Remove, "the rule %s.", file.Path)
	default:
		rule, _ := behavior.ReadRule(file.Path, bytes.TrimPrefix(wanted, []byte(source.RuleHeader)))
		p.Did(advice.Write, "the always-on rule %s from AGENTS.md (%s); --no-rule declines it.",
			file.Path, rule.Describe())
	}
	return []txn.Step{txn.File{Path: file.Path, Before: file.Content, After: txn.ContentOf(wanted)}}, nil
}

// leaveRule deals with a rule that is not the install's, and refuses if it is in the way.
func (p *Plan) leaveRule(harmless, hasHeader bool) error {
	name := p.Current.RuleFile
	switch {
	case harmless:
		return nil
	case p.Current.State == record.Legacy:
		p.Receipt.Options.NoRule = true
		p.Warn("%s was there before the earlier install, so it stays yours and is not updated.", name)
		return nil
	}
	fix := "Rename it, or pass --no-rule."
	if hasHeader {
		fix = "If it is left from an earlier install, pass --force to keep a copy and replace it."
	}
	return advice.Refuse(advice.Collision, name+" exists and is not this install's", fix)
}

package check

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/frontmatter"
	"github.com/hookproof/hookproof/internal/text/page"
)

var (
	codeRuleIgnored = define(diag.Code{ID: "HP350", Name: "rule-not-mdc",
		Summary: "A file in `.cursor/rules` is plain Markdown, which Cursor ignores there.",
		Explanation: "A project's rule must end in `.mdc`; a plugin's need not. It is a warning if the file has a " +
			"rule's front matter, or if it lies directly in a folder that holds no `.mdc` at all. Any other may be " +
			"a document that a rule refers to, and is a remark."})
	codeSkillUnreadable = define(diag.Code{ID: "HP351", Name: "skill-unreadable",
		Summary: "A skill lacks what Cursor needs to offer it.",
		Explanation: "A skill is a folder with a `SKILL.md`, whose front matter has a `description` and the " +
			"folder's `name`. The doctor reads `.cursor/skills` and `.agents/skills` of the project and the user, " +
			"and the skills of plugins other than downloaded ones, nested ones too. " +
			"Another `name`, or front matter that is readable but not strict " +
			"YAML, is a remark: published skills have both. So is a file with nothing but headings."})
)

func checkMarkdown(p *Pass) {
	for _, plugin := range p.Plugins {
		checkSkills(p, plugin.Origin, plugin.Content)
	}
	for _, folder := range p.Folders {
		checkSkills(p, folder.Origin, folder.Content)
		checkPlainRules(p, folder)
	}
}

func atLine(file string, line int, f diag.Finding) diag.Finding {
	f.File, f.Line, f.Column = file, line, min(line, 1)
	return f
}

func checkPlainRules(p *Pass, folder *survey.Folder) {
	rules := folder.Files["rules"]
	hasRule := slices.ContainsFunc(rules, func(name string) bool { return path.Ext(name) == cursor.RuleExtension })
	for _, file := range folder.PlainRules {
		name, _ := page.Below(filepath.Join(p.Project, cursor.Folder), file.Path)
		stem := strings.TrimSuffix(name, path.Ext(name))
		hasTwin := slices.Contains(rules, stem+cursor.RuleExtension)
		if hasTwin || isCompanion(path.Base(stem)) {
			continue
		}
		hasRuleField := slices.ContainsFunc(cursor.RuleFields, func(key string) bool { return file.Fields[key].Line > 0 })
		meantAsRule := hasRuleField || !hasRule && !file.Placeholder && path.Dir(name) == "rules"
		f := codeRuleIgnored.Finding(warnIf(meantAsRule),
			"Cursor does not take this file for a rule, since it is no .mdc").
			WithFix("rename it to end in %s", cursor.RuleExtension)
		if !hasRuleField {
			f.Fix += ", and give it front matter with alwaysApply, globs or a description"
		} else if file.Invalid == nil && path.Ext(name) == ".md" {
			f = f.WithEdits(diag.Edit{File: file.Path, MoveTo: strings.TrimSuffix(file.Path, ".md") + cursor.RuleExtension})
		}
		p.Report(folder.Origin, atLine(file.Path, 1, f))
	}
}

// isCompanion reports whether a file's name, without extension, marks it as something other than a rule.
func isCompanion(stem string) bool {
	stem, _, _ = strings.Cut(strings.ToUpper(stem), ".")
	return strings.Contains(stem, "README") || strings.HasPrefix(stem, "_") ||
		slices.Contains([]string{"INDEX", "AGENTS", "CLAUDE", "SKILL", "CHANGELOG", "CONTRIBUTING", "LICENSE"}, stem)
}

func checkSkills(p *Pass, about survey.Origin, content survey.Content) {
	for _, file := range content.LostSkills {
		p.Report(about, inFile(file, codeSkillUnreadable.Warnf("the folder is no skill without a %s", cursor.SkillFile).
			WithFix("rename this file to %s", cursor.SkillFile)))
	}
	for _, skill := range content.Skills {
		if f, line, faulty := judgeSkill(skill, slices.Contains(content.Files["skills"], cursor.SkillFile)); faulty {
			p.Report(about, atLine(skill.Path, line, f))
		}
	}
}

// judgeSkill returns the gravest fault of a skill, and its line. A plugin that is one skill has it at its root.
func judgeSkill(skill survey.Markdown, atRoot bool) (f diag.Finding, line int, faulty bool) {
	folder := filepath.Base(filepath.Dir(skill.Path))
	name, description := skill.Fields["name"], skill.Fields["description"]
	code := codeSkillUnreadable
	switch {
	case skill.Err != nil:
		return code.Warnf("the skill cannot be read: %s", tree.Reason(skill.Err)).
			WithFix("make it a regular file that you may read"), 0, true
	case skill.Placeholder:
		return code.Infof("the skill has no front matter and no instructions yet"), 1, true
	case !skill.Present:
		return code.Warnf("the skill has no front matter, so the agent is not told when to use it").
			WithFix("start the file, in UTF-8, with name and description between two --- lines"), 1, true
	case errors.Is(skill.Invalid, frontmatter.ErrUnclosed):
		return code.Warnf("the skill cannot be read: %s", skill.Invalid).WithFix("end it with ---"), 1, true
	case description.Text == "" && len(description.List) == 0:
		return code.Warnf("the skill has no description, so the agent is not told when to use it").
			WithFix("add `description:` to its front matter"), max(description.Line, 1), true
	case skill.Invalid != nil:
		return code.Infof("the skill may not load: %s", skill.Invalid).
			WithFix("put a value that holds a colon in quotes"), 1, true
	case name.Text != folder && !atRoot && folder != "skills":
		return code.Infof("Cursor asks that a skill has the name of its folder, %s", folder).
			WithFix("write `name: %s`, or rename the folder", folder), max(name.Line, 1), true
	}
	return f, 0, false
}

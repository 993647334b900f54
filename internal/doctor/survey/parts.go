package survey

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/frontmatter"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// Content is what a plugin or a .cursor folder gives Cursor besides hooks.
type Content struct {
	Files map[string][]string // the slash paths of its rules, skills, agents and commands, by those words

	Skills     []Markdown
	LostSkills []string   // files that would make their folder a skill if they were named SKILL.md
	PlainRules []Markdown // a project's rules that are no .mdc files

	Servers      []Server
	ServerFaults []*inventory.Problem // files of servers that cannot be read
}

// Markdown is a rule or a skill, of which only the head was read.
type Markdown struct {
	Path string
	frontmatter.Matter
	Err error // why it cannot be read
}

// Folder is the .cursor or .agents folder of the project or of the user.
type Folder struct {
	Origin
	Content
}

// misspeltSkillFiles are the names that people give a SKILL.md by mistake.
var misspeltSkillFiles = []string{"skill.md", "Skill.md", "SKILL.MD", "SKILLS.md", "SKILL.mdc", "SKILL.md.txt"}

// readContent must follow the reading of all plugins.
func (s *Survey) readContent() {
	for _, plugin := range s.Plugins {
		if plugin.NotLoaded != "" {
			continue
		}
		plugin.Files = map[string][]string{"skills": plugin.Described.ComponentFiles("skills")}
		if len(plugin.Sources) == 0 && !s.Omit.Surroundings {
			for _, field := range []string{"rules", "agents", "commands"} {
				plugin.Files[field] = plugin.Described.ComponentFiles(field)
			}
		}
		// Nobody here can mend the skills of a download, and Claude Code asks less of its own.
		if !plugin.Kind.IsDownload() {
			s.readSkills(&plugin.Content, plugin.Root)
		}
		s.readServers(plugin)
	}
	if s.Omit.Surroundings {
		return
	}
	if root := filepath.Join(s.Project, cursor.Folder); s.hasProject() {
		s.readPlainRules(s.readFolder("project", root), root)
	}
	if s.Profile != "" {
		s.readFolder("profile", s.Profile)
	}
	if s.Project != "" {
		s.readFolder("project", filepath.Join(s.Project, cursor.AgentsFolder))
	}
	if s.Profile != "" && s.Home != "" {
		s.readFolder("profile", filepath.Join(s.Home, cursor.AgentsFolder))
	}
}

func (s *Survey) readFolder(subject, root string) *Folder {
	folder := &Folder{Origin: Origin{Subject: subject}}
	// The folder keeps its parts where a plugin without a manifest does.
	folder.Files = map[string][]string{"skills": (&inventory.Plugin{Root: root}).ComponentFiles("skills")}
	s.readSkills(&folder.Content, root)
	// One folder's skills are often links to the other's.
	for _, earlier := range s.Folders {
		folder.Skills = slices.DeleteFunc(folder.Skills, func(skill Markdown) bool {
			return slices.ContainsFunc(earlier.Skills, func(other Markdown) bool {
				return filepath.Base(filepath.Dir(other.Path)) == filepath.Base(filepath.Dir(skill.Path)) &&
					tree.SameFile(other.Path, skill.Path)
			})
		})
	}
	s.Folders = append(s.Folders, folder)
	return folder
}

func (s *Survey) readSkills(content *Content, root string) {
	names := content.Files["skills"]
	for _, name := range names {
		if path.Base(name) == cursor.SkillFile {
			content.Skills = s.appendMarkdown(content.Skills, filepath.Join(root, name))
		}
	}
	for _, folder := range s.folders(filepath.Join(root, "skills")) {
		if slices.Contains(names, path.Join("skills", folder, cursor.SkillFile)) {
			continue
		}
		has := func(name string) bool { return tree.Seen(filepath.Join(root, "skills", folder, name)) }
		if i := slices.IndexFunc(misspeltSkillFiles, has); i >= 0 && !has(cursor.SkillFile) {
			content.LostSkills = append(content.LostSkills, filepath.Join(root, "skills", folder, misspeltSkillFiles[i]))
		}
	}
}

func (s *Survey) readPlainRules(folder *Folder, root string) {
	folder.Files["rules"] = (&inventory.Plugin{Root: root}).ComponentFiles("rules")
	for i, name := range folder.Files["rules"] {
		if draft, drafted := s.Drafts.Of(filepath.Join(root, name)); drafted {
			name = path.Join(path.Dir(name), filepath.Base(draft.Path))
			folder.Files["rules"][i] = name
		}
		if path.Ext(name) != cursor.RuleExtension {
			folder.PlainRules = s.appendMarkdown(folder.PlainRules, filepath.Join(root, name))
		}
	}
}

// appendMarkdown reads a file's front matter, unless the file is out of scope.
func (s *Survey) appendMarkdown(list []Markdown, file string) []Markdown {
	if s.leavesScope(file) {
		return list
	}
	matter, err := frontmatter.Read(file)
	return append(list, Markdown{Path: file, Matter: matter, Err: err})
}

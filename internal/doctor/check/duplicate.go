package check

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

// maxCompared bounds the work for a file that runs one script under very many matchers.
const maxCompared = 100

// job is something that a hook does, as a key and in words. Two hooks with one job on one event do it twice.
type job struct{ key, name string }

func checkDuplicates(p *Pass) {
	hooks := slices.DeleteFunc(p.commandHooks(), func(h *survey.Hook) bool {
		return h.Event == "" || h.Source.NotLoaded != "" || h.Lost != ""
	})
	// The later of two hooks gets the finding, and a plugin's is the harder to remove.
	rank := func(h *survey.Hook) survey.Kind {
		if h.Source.Kind.IsPlugin() {
			return survey.Enterprise
		}
		return h.Source.Kind
	}
	slices.SortStableFunc(hooks, func(a, b *survey.Hook) int { return cmp.Compare(rank(a), rank(b)) })

	hooksByJob := map[[2]string][]*survey.Hook{}
	plugins, overlaps := indexPluginHooks(p.TargetOS(), hooks), overlaps{}
	for _, hook := range hooks {
		event, reported := eventOf(hook), false
		for _, job := range p.jobs(hook) {
			key := [2]string{hook.Event, job.key}
			earlier := hooksByJob[key][:min(len(hooksByJob[key]), maxCompared)]
			twin := lists.Find(earlier, func(other *survey.Hook) bool {
				return other != hook && loadedTogether(other, hook) && !differByIf(other, hook) && !runOnce(other, hook) &&
					overlaps.between(event, other, hook)
			})
			if twin != nil && !reported {
				reported = true
				p.reportDuplicate(hook, twin, "%s runs %s twice: here, and from %s",
					hook.Event, job.name, placeOf(twin, hook))
			}
			hooksByJob[key] = append(hooksByJob[key], hook)
		}
		if reported || hook.Source.Kind != survey.User {
			continue
		}
		if other := plugins.pointedInto(hook); other != nil {
			p.reportDuplicate(hook, other, "this hook points into a plugin that declares %s itself: %s",
				hook.Event, placeOf(other, hook))
		}
	}
}

func (p *Pass) reportDuplicate(hook, other *survey.Hook, format string, args ...any) {
	f := codeDelivery.Warnf(format, args...).WithState(diag.Duplicate).WithFix("remove one of the two")
	first, second := other.MatcherNode.Str(), hook.MatcherNode.Str()
	switch {
	case hook.Source.Kind.IsClaude() != other.Source.Kind.IsClaude():
		f.Fix = "Cursor also runs Claude Code's hooks while third-party loading is on: keep one of the two, " +
			"and Claude Code's if you use both tools"
	case p.IsCursor() && other.Source.Kind.IsPlugin() && !hook.Source.Kind.IsPlugin():
		f.Fix = "remove this entry; if the plugin's own hooks do not fire in your Cursor, install it with --hooks user"
	case first == second, matcher.All(first) && matcher.All(second):
	case matcher.All(first) || matcher.All(second):
		f.Fix = "keep only the one that runs on every occasion"
	default:
		// Each may cover occasions that the other does not, as Write and Edit do in Claude Code.
		f.Fix = "join the two into one entry, with the matcher " + jsondoc.Quote(first+"|"+second)
	}
	p.ReportHook(hook, nil, f)
}

// runOnce reports whether the host sees that one hook is a copy of the other. Those of a plugin count apart.
func runOnce(a, b *survey.Hook) bool {
	return a.Source.Host.Document.RunsCopyOnce && a.Command == b.Command && a.Source.Plugin == b.Source.Plugin
}

// differByIf reports whether "if" gives two hooks different occasions. What Cursor makes of Claude's is not known.
func differByIf(a, b *survey.Hook) bool {
	heeded := a.Claude || b.Claude || slices.Contains(a.Source.Host.Document.Fields, "if")
	return heeded && a.Node.Get("if").Str() != b.Node.Get("if").Str()
}

// placeOf says where other stands, for a message about hook.
func placeOf(other, hook *survey.Hook) string {
	line := other.Entry().Line
	if other.Source == hook.Source {
		return fmt.Sprintf("line %d", line)
	}
	place := fmt.Sprintf("%s (%s:%d)", other.Source.Subject, filepath.Base(other.Source.Doc.Path), line)
	if other.Source.Kind == survey.SourcePlugin {
		return place + ", once that is installed"
	}
	return place
}

// loadedTogether reports whether the host may load both hooks. A plugin's source is
// not loaded from the project, whose own files often run the same scripts.
func loadedTogether(a, b *survey.Hook) bool {
	if a.Source.Kind != survey.SourcePlugin && b.Source.Kind != survey.SourcePlugin {
		return true
	}
	return a.Source.ID == b.Source.ID || b.Source.Kind == survey.User
}

// jobs returns what a hook does: each script with its arguments, or for a command without scripts the command as a
// whole; then each installed program, wherever it lies.
func (p *Pass) jobs(hook *survey.Hook) []job {
	var own, installed []job
	hasScripts := false
	for _, run := range hook.Probed.Runs {
		file, isScript := run.Facts.Script, run.Script != "" && !run.Helper
		hasScripts = hasScripts || isScript
		if file.Presence == command.Missing {
			continue
		}
		if isScript {
			key := fmt.Sprintf("%s %q", command.PathKey(p.TargetOS(), cmp.Or(file.Physical, run.Script)), run.Args)
			if dependsOnLine(run) {
				key += hook.Command
			}
			own = append(own, job{key, p.shortPath(hook, run.Script)})
		}
		if program, name := p.installedProgram(hook, run); program != "" {
			installed = append(installed, job{installedKey(program, run), name})
		}
	}
	if !hasScripts && len(hook.Probed.Runs) > 0 {
		own = []job{{commandKey(hook), "the same command"}}
	}
	return append(own, installed...)
}

// dependsOnLine reports whether the rest of its command gives a run a condition or an input, and so another job.
func dependsOnLine(run command.Run) bool {
	return run.Conditional && !run.Guarded || run.Payload == command.PayloadNever
}

// commandKey stands for a command without scripts as a whole.
func commandKey(hook *survey.Hook) string {
	runs := hook.Probed.Runs
	key := strings.Join(strings.Fields(hook.Command), " ")
	simple := len(runs) == 1 && len(runs[0].Args) > 0 && len(hook.Probed.Remarks) == 0
	if !simple || strings.ContainsAny(key, "/$") || slices.Contains(runs[0].Args, "run") {
		key += "\x00" + cmp.Or(hook.Dir, hook.Source.Dir) // what it does may depend on where it runs
	}
	return key
}

// programFolder matches the folders into which package managers put the programs of any maker. There a name means
// one program, whereas many tools have a hook.sh in a folder of their own.
var programFolder = pattern.Lazy(`(?i)(?:^|^~|^/usr|^/usr/local|/homebrew|/\.linuxbrew|/go|/\.local|/\.cargo|/\.bun|` +
	`/\.deno|/\.volta|/\.yarn|/\.npm-global|/\.nix-profile|/\.?venv|/node/[^/]+)/bin$|/(?:shims|\.bin|pnpm|npm)$`)

var (
	packageFolder = pattern.Lazy(`^.*/(?:node_modules|site-packages)/`)
	versionNumber = pattern.Lazy(`\d+\.\d+\.\d+`)
)

// installedProgram returns what all installs of a run's program have in common, and its name.
// The former is empty unless the path shows that it is an installed program.
func (p *Pass) installedProgram(hook *survey.Hook, run command.Run) (program, name string) {
	file := strings.ReplaceAll(cmp.Or(run.Script, run.Program), `\`, "/")
	folder := strings.Replace(path.Dir(file), strings.ReplaceAll(p.Home, `\`, "/")+"/bin", "~/bin", 1)
	name = strings.TrimSuffix(strings.TrimSuffix(path.Base(file), ".exe"), ".cmd")
	switch {
	case run.Launcher, run.Helper, dependsOnLine(run):
	case run.Script == "" && (len(hook.Probed.Runs) > 1 || len(hook.Probed.Remarks) > 0): // one step, such as jq
	case command.Within(p.TargetOS(), hook.Source.PluginRoot(), run.Script): // a dependency that serves one plugin
	case folder == "." || programFolder().MatchString(folder):
		program = name
	case packageFolder().MatchString(file):
		program = packageFolder().ReplaceAllString(file, "")
	case versionNumber().MatchString(folder):
		program = versionNumber().ReplaceAllString(folder, "") + "/" + path.Base(file)
	}
	return program, name
}

// installedKey returns a key that a run shares with the same call of another install of its program.
func installedKey(program string, run command.Run) string {
	namesFile := func(arg string) bool { return arg == "run" || strings.ContainsAny(arg, "./$") }
	if slices.ContainsFunc(run.Args, namesFile) || len(run.Args) == 0 && run.Script == "" {
		program += "\x00" + run.Dir // what it does may depend on where it runs
	}
	return fmt.Sprintf("installed %s %q", program, run.Args)
}

var codeBothShellEvents = define(diag.Code{ID: "HP272", Name: "script-on-both-shell-events",
	Summary: "One script is registered for both `preToolUse` and `beforeShellExecution`.",
	Explanation: "A shell command raises both events, so the script runs twice for it, each time with another " +
		"payload. That is right for a script that tells the two apart by `hook_event_name`."})

func checkBothShellEvents(p *Pass) {
	preToolUse, _ := p.Event("preToolUse")
	hooks, onShellTool := p.commandHooks(), map[string][]*survey.Hook{}
	for _, hook := range hooks {
		if answer, _ := hook.Fires(preToolUse, "Shell"); answer == matcher.Yes {
			for _, job := range p.jobs(hook) {
				onShellTool[job.key] = append(onShellTool[job.key], hook)
			}
		}
	}
	for _, hook := range hooks {
		if hook.Event != "beforeShellExecution" || hook.Source.NotLoaded != "" {
			continue
		}
		for _, job := range p.jobs(hook) {
			twin := lists.Find(onShellTool[job.key], func(other *survey.Hook) bool { return loadedTogether(other, hook) })
			if twin != nil {
				p.ReportHook(hook, nil,
					codeBothShellEvents.Infof("a shell command runs %s twice: here, and on preToolUse from %s",
						job.name, placeOf(twin, hook)).
						WithFix("if once is enough, give the preToolUse entry a matcher that leaves out Shell"))
				break
			}
		}
	}
}

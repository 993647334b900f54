package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/plugin/inventory"
)

// Verdict is the judgement of one run. Its texts come from the hook, and are neither masked nor printable yet.
type Verdict struct {
	host.Ruling
	Hook   Hook
	Result Result
	// Complaint is set if the hook's interpreter exited with 2, unable to start the script, and so blocks by accident.
	Complaint   string
	PluginPaths []string // the plugins that Cursor would load
	NoPlugins   []string // the other entries of pluginPaths, each with why it is none
}

// Environ returns the variables that the reply sets for the later hooks of a session, as NAME=value.
func (v Verdict) Environ() []string {
	variables, _ := v.Reply["env"].(map[string]any)
	var environ []string
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value, isText := variables[name].(string)
		if isText && name != "" && !strings.ContainsAny(name, "=\x00") && !strings.Contains(value, "\x00") {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}

// Judge has the hook's host rule on a run. It reads the disk only to see what pluginPaths names.
func Judge(hook Hook, result Result) Verdict {
	answer := host.Answer{
		Unfinished: result.Ending != Exited && result.Ending != Flooded,
		Stderr:     strings.TrimSpace(string(result.Stderr)), FailClosed: hook.FailClosed, Imported: hook.Claude,
		Background: hook.Background,
	}
	if result.Ending == Exited {
		answer.ExitCode = result.ExitCode
	}
	// JavaScript's trim takes a byte-order mark for white space, and encoding/json is as strict as its JSON.parse.
	stdout, marked := bytes.CutPrefix(result.Stdout, []byte("\uFEFF"))
	stdout, answer.Marked = bytes.TrimSpace(stdout), marked
	if json.Unmarshal(stdout, &answer.Reply) != nil || answer.Reply == nil || answer.Unfinished {
		answer.Reply, answer.Text = nil, string(stdout)
	}
	v := Verdict{Ruling: hook.Event.Judge(answer), Hook: hook, Result: result, Complaint: complaint(answer)}
	if result.Ending == Flooded || v.Complaint != "" {
		v.Slips = nil // they would only follow from that
	}
	_, hostsLimit := hook.Limit()
	cutShort := result.Ending == Interrupted || result.Ending == TimedOut && !hostsLimit ||
		result.Ending == Flooded && mayBeJSON(stdout)
	if cutShort && hook.Event.Blocks {
		v.Effect, v.Reply = host.Undecided, map[string]any{}
	}
	v.findPlugins()
	return v
}

// mayBeJSON reports whether output that was cut short could have gone on to be one JSON value.
func mayBeJSON(prefix []byte) bool {
	return errors.Is(json.NewDecoder(bytes.NewReader(prefix)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}

// Stray returns the first line of stdout that does not belong to a leading JSON object.
func (r Result) Stray() string {
	stdout := r.Stdout
	decoder := json.NewDecoder(bytes.NewReader(stdout))
	var first map[string]any
	if decoder.Decode(&first) == nil && first != nil {
		stdout = stdout[decoder.InputOffset():]
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(stdout)), "\n")
	return strings.TrimSpace(line)
}

var complaintSigns = []string{
	": can't open ", ": cannot open ", ": syntax error", ": unexpected eof", ": illegal option", ": bad substitution",
	": parameter not set", ": error: unrecognized arguments", ": error: the following arguments",
}

// complaint returns the line with which sh, Python or an argument parser explains an exit with 2.
func complaint(answer host.Answer) string {
	if answer.ExitCode != host.ExitBlocks || answer.Reply != nil {
		return ""
	}
	for line := range strings.Lines(answer.Stderr) {
		for _, sign := range complaintSigns {
			if strings.Contains(strings.ToLower(line), sign) {
				return strings.TrimSpace(line)
			}
		}
	}
	return ""
}

func (v *Verdict) findPlugins() {
	entries, _ := v.Reply["pluginPaths"].([]any)
	for _, entry := range entries {
		path, ok := entry.(string)
		if !ok {
			v.NoPlugins = append(v.NoPlugins, host.JSON(entry)+" is no plugin: it is not text")
		} else if why := notAPlugin(path); why != "" {
			v.NoPlugins = append(v.NoPlugins, path+" is no plugin: "+why)
		} else {
			v.PluginPaths = append(v.PluginPaths, path)
		}
	}
}

// notAPlugin says why Cursor would find no plugin at path, or is empty.
func notAPlugin(path string) string {
	if !filepath.IsAbs(path) {
		return "it is not an absolute path"
	}
	if _, err := os.Stat(path); tree.Absent(err) {
		return "it does not exist"
	}
	plugin, problem := inventory.ReadPlugin(path)
	if plugin != nil && problem == nil {
		problem = plugin.Check()
	}
	switch {
	case problem != nil:
		return problem.Error()
	case plugin == nil:
		return "it has no " + inventory.Manifests[0]
	}
	return ""
}

// NoLoopLimit is the Hook.LoopLimit of a hook that may follow up for ever.
const NoLoopLimit = -1

// lateLoop stands for the last turn of a hook without a limit.
const lateLoop = 100

// LastLoop returns the highest loop_count at which Cursor still sends the hook's follow-up.
func (h Hook) LastLoop() int {
	switch {
	case h.LoopLimit > 0:
		return h.LoopLimit - 1
	case h.Unlimited():
		return lateLoop
	}
	return cursor.DefaultLoopLimit - 1
}

// Unlimited reports whether nothing but the hook itself ends its follow-ups.
func (h Hook) Unlimited() bool { return h.LoopLimit == NoLoopLimit || h.LoopLimit == 0 && h.Claude }

// FollowsUp reports whether the reply would have Cursor send another prompt.
func (v Verdict) FollowsUp() bool {
	text, _ := v.Reply["followup_message"].(string)
	return text != ""
}

// Outcome is what the hooks of an action decide together.
type Outcome struct {
	Effect host.Effect
	// Reply holds the fields that the host would act on, under its own names. It is never nil.
	Reply map[string]any
	// Rewrite is the tool's new input in the last reply that has one, or nil.
	Rewrite any
	// Decider is the run that Effect comes from, or nil if no hook ran.
	Decider *Trial
}

// byStrictness puts last what prevails.
var byStrictness = []host.Effect{host.Proceeds, host.Allowed, host.Rewritten, host.Asked, host.Undecided, host.Blocked}

// Outcome joins the verdicts of the hooks that ran: the strictest prevails, whatever its source, and the host joins
// the fields. With none, the effect is Allowed.
func (p *Play) Outcome() Outcome {
	outcome := Outcome{Effect: host.Allowed, Reply: map[string]any{}}
	for i, run := range p.Runs() {
		stricter := slices.Index(byStrictness, run.Effect) > slices.Index(byStrictness, outcome.Effect)
		if run.Rewrite != nil {
			outcome.Rewrite = run.Rewrite
		}
		laterRewrite := run.Effect == host.Rewritten && outcome.Effect == host.Rewritten
		if i == 0 || stricter || laterRewrite {
			outcome.Effect, outcome.Decider = run.Effect, run
		}
		for name, value := range run.Reply {
			outcome.Reply[name] = run.Hook.Event.Host.MergeField(name, outcome.Reply[name], value)
		}
	}
	return outcome
}

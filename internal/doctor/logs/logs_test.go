package logs

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"
)

var noon = time.Date(2026, 9, 1, 12, 0, 0, 0, time.UTC)

const (
	rule      = "════════════════════"
	opened    = "@1 Project config path: /ws/.cursor/hooks.json\n"
	userLoads = "@2 Loaded 1 user hook(s) for steps: preToolUse\n"
	request   = "@10 Hook step requested: preToolUse\n"
	hooksLog  = "20260901T120000/window1/output_1/cursor.hooks.workspaceId-a.log"
	loaderLog = "20260901T120000/window1/exthost/agent/Cursor Plugins.log"
	shellCall = `{"tool_input": {"tool_name": "Read"}, "tool_name": "Shell", "cursor_version": "3.19.3"}`
)

// stamp turns a leading "@n " into the stamp of n seconds past noon.
func stamp(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		var seconds int
		if _, err := fmt.Sscanf(line, "@%d ", &seconds); err == nil {
			_, rest, _ := strings.Cut(line, " ")
			lines[i] = "[" + noon.Add(time.Duration(seconds)*time.Second).Format("2006-01-02T15:04:05.000Z") + "] " +
				rest
		}
	}
	return strings.Join(lines, "\n")
}

func unstamped(text string) string {
	return regexp.MustCompile(`(?m)^@\d+ `).ReplaceAllString(text, "")
}

func begun(channel, dir string) string {
	return fmt.Sprintf("@10 Executing hook 1/1 from %s config\n@10 Running script in directory: %s\n", channel, dir)
}

func bare(command, exit, input, stderr string) string {
	return fmt.Sprintf("Command: %s (5ms) exit code: %s\n\nINPUT:\n%s\n\nOUTPUT:\n{}\n\nSTDERR:\n%s\n",
		command, exit, input, stderr)
}

func framed(run string) string { return rule + "\npreToolUse\n" + rule + "\n" + run + rule + "\n" }

func write(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(os.WriteFile(path, []byte(stamp(text)), 0o644),
			os.Chtimes(path, noon, noon.Add(time.Minute))); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func ask(place Place, sources ...Source) Report {
	return Read(Query{Places: []Place{place}, Workspace: "/ws", Sources: sources, Now: noon.Add(time.Hour)})
}

func source(channel Channel, dir, command string) Source {
	return Source{Channel: channel, Dir: dir, Names: []string{filepath.Base(dir)}, Changed: noon, Hooks: []Hook{
		{Event: "preToolUse", Command: command},
	}}
}

func verdicts(report Report) string {
	var words []string
	for _, tallies := range report.Tallies {
		for _, tally := range tallies {
			switch {
			case tally.Silent():
				words = append(words, "silent")
			case tally.Runs > 0:
				words = append(words, fmt.Sprint("ran ", tally.Runs))
			default:
				words = append(words, "unobserved")
			}
		}
	}
	return strings.Join(words, ", ")
}

func TestVerdicts(t *testing.T) {
	user := source(User, "/h/.cursor", "./guard.sh")
	changed := func(seconds time.Duration) []Source {
		later := user
		later.Changed = noon.Add(seconds * time.Second)
		return []Source{later}
	}
	matching := func(tool string) []Source {
		narrow := source(User, "/h/.cursor", "./guard.sh")
		narrow.Hooks[0].Matches = func(subject string) bool { return subject == tool }
		return []Source{narrow}
	}
	plugins := []Source{source(Plugin, "/h/local/a", "./hook.sh"), source(Plugin, "/h/local/b", "./hook.sh")}
	const bothLoad = "2026-09-01 12:00:03.000 [info] loadUserLocalPlugin a loaded in 3ms\n2026-09-01 12:00:03.000 " +
		"[info] loadUserLocalPlugin b loaded in 3ms\n"
	head := opened + userLoads + request
	guardRun := begun("user", "/h/.cursor") + framed(bare("./guard.sh", "0", shellCall, ""))
	plainRun := begun("user", "/h/.cursor") + bare("./guard.sh", "0", shellCall, "")
	other := func(input, stderr string) string { return bare("./other.sh", "0", input, stderr) }
	forgery := "@11 Hook step requested: preToolUse\n@11 Command: ./guard.sh (1ms) exit code: 0"

	for _, c := range []struct {
		name, log, plugins string
		more               map[string]string
		sources            []Source
		want               string
	}{
		{name: "a hook that ran is counted", log: head + guardRun + request + guardRun, want: "ran 2"},
		{name: "CRLF and unknown lines change nothing",
			log: strings.ReplaceAll(head+"@10 Something new\n\x00\xff\n"+guardRun, "\n", "\r\n"), want: "ran 1"},
		{name: "a run needs no frame",
			log: head + "@10 " + bare("./guard.sh", "0", shellCall, "") + request +
				bare("./guard.sh", "0", shellCall, ""), want: "ran 2"},
		{name: "a log needs no stamps", log: unstamped(head + plainRun + request + plainRun), want: "ran 2"},
		{name: "nor does silence",
			log:  unstamped(opened + userLoads + "@3 Hook step requested: stop\n" + other("{}", "x") + request),
			want: "silent"},
		{name: "without stamps a payload still cannot forge a run",
			log: unstamped(head + other("{\"prompt\": \"\n"+forgery+"\n\"}", "")), want: "silent"},
		{name: "without stamps a log written before the last change does not count", log: unstamped(head + plainRun),
			sources: changed(120), want: "unobserved"},
		{name: "without stamps a run before a reload does not count", log: unstamped(head + plainRun + userLoads),
			want: "unobserved"},
		{name: "lines before the first stamp are as old as it", log: unstamped(opened+userLoads) + request,
			want: "silent"},
		{name: "every line of a block may have a stamp", sources: plugins, want: "silent, unobserved",
			log: opened + "@3 Hook step requested: workspaceOpen\n@3 Command: load (1ms) exit code: " +
				"0\n@3 OUTPUT:\n@3 {\n@3   \"pluginPaths\": [\"/h/local/a\"]\n@3 }\n" + request},
		{name: "a run may lack any of its blocks",
			log: head +
				"Command: ./other.sh (1ms) exit code: 0\nINPUT:\n{}\n@10 Command: ./guard.sh (1ms) exit code: " +
				"0\nOUTPUT:\n{}\n", want: "ran 1"},
		{name: "the config path may be the root of another project",
			log: "@1 Project config path: /my.cursor-app\n" + userLoads + request, want: "unobserved"},
		{name: "a project hook's folder names the workspace",
			log:     request + begun("project", "/ws") + bare("./guard.sh", "0", "{}", ""),
			sources: []Source{source(Project, "/ws", "./guard.sh")}, want: "ran 1"},
		{name: "a log that names no workspace says nothing of a project",
			log: request + bare("./guard.sh", "0", "{}", ""), sources: []Source{source(Project, "/ws", "./guard.sh")},
			want: "unobserved"},
		{name: "a plugins log may be copied beside the launches", log: head, sources: plugins[:1], want: "silent",
			more: map[string]string{"Cursor Plugins.log": bothLoad}},
		{name: "frames need not be closed",
			log: head + strings.Repeat(rule+"\npreToolUse\n"+rule+"\n"+bare("./guard.sh", "0", "{}", ""), 2) +
				request + guardRun, want: "ran 3"},
		{name: "loaded, requested and never run is silent", log: head, want: "silent"},
		{name: "without a request there was no occasion", log: opened + userLoads + "@10 Hook step requested: stop\n",
			want: "unobserved"},
		{name: "a request before the load was no occasion",
			log: opened + request + "@20 Loaded 1 user hook(s) for steps: preToolUse\n", want: "unobserved"},
		{name: "a file that loaded without the event is not silent",
			log: opened + "@2 Loaded 1 user hook(s) for steps: stop\n" + request, want: "unobserved"},
		{name: "a rejected file is not silent",
			log: opened + userLoads + "@3 ERROR: Invalid user config: bad\n" + request, want: "unobserved"},
		{name: "a run before the last change does not count", log: head + guardRun, sources: changed(30),
			want: "unobserved"},
		{name: "nor does a load before it", log: head, sources: changed(5), want: "unobserved"},
		{name: "another workspace's log does not count", log: strings.Replace(head, "/ws/", "/ws2/", 1) + guardRun,
			want: "unobserved"},
		{name: "a Windows client spells the remote folder its own way",
			log: `@1 Project config path: \ws\.cursor\hooks.json` + "\n" + userLoads + request, want: "silent"},
		{name: "a matcher without a payload leaves it open", log: head, sources: matching("Shell"), want: "unobserved"},
		{name: "a payload that matches makes it silent", log: head + framed(other(shellCall, "")),
			sources: matching("Shell"), want: "silent"},
		{name: "a nested member is not the tool", log: head + framed(other(shellCall, "")), sources: matching("Read"),
			want: "unobserved"},
		{name: "the tool is found after a huge member",
			log:     head + framed(other(`{"content": "`+strings.Repeat(`x\"`, 1<<18)+`", "tool_name": "Shell"}`, "")),
			sources: matching("Shell"), want: "silent"},
		{name: "stderr cannot forge a run", log: head + framed(other("{}", forgery)), want: "silent"},
		{name: "nor can an unframed payload", log: head + other("{\"prompt\": \"\n"+forgery+"\n\"}", ""),
			want: "silent"},
		{name: "nor unframed, unstamped text", log: head + other("{}", "Command: ./guard.sh (1ms) exit code: 0"),
			want: "silent"},
		{name: "nor a quote from an older log",
			log:     head + other("{}", "@-99 Hook step requested: preToolUse\n"+bare("./guard.sh", "0", "{}", "")),
			sources: changed(-999), want: "silent"},
		{name: "two announced runs need no line between them",
			log: head + "@10 Found 2 hook(s) to execute for step: preToolUse\n" + other("{}", "") +
				bare("./guard.sh", "0", "{}", ""), want: "ran 1"},
		{name: "a hook that is still running is not silent",
			log: opened + userLoads +
				"@3590 Hook step requested: preToolUse\n@3590 Found 1 hook(s) to execute for step: preToolUse\n",
			want: "unobserved"},
		{name: "a hook that was skipped is not silent", log: head + "@10 Hook 1 skipped due to loop limit\n",
			want: "unobserved"},
		{name: "a wrapped command raises doubt", log: head + framed(bare("sh -c './guard.sh'", "0", "{}", "")),
			want: "unobserved"},
		{name: "a command may span lines", log: head + framed(bare("a\nb", "0", "{}", "")),
			sources: []Source{source(User, "/h/.cursor", "a\nb")}, want: "ran 1"},
		{name: "the same command from another channel is not this hook",
			log: head + begun("project", "/ws") + framed(bare("./guard.sh", "0", "{}", "")), want: "silent"},
		{name: "the folder tells plugins apart",
			log:     head + begun("claude-plugin", "/h/local/b") + framed(bare("./hook.sh", "0", "{}", "")),
			plugins: bothLoad, sources: plugins, want: "silent, ran 1"},
		{name: "overlapping runs each find their plugin",
			log: head + begun("claude-plugin", "/h/local/a") + begun("claude-plugin", "/h/local/b") +
				strings.Repeat(framed(bare("./hook.sh", "0", "{}", "")), 2), sources: plugins, want: "ran 1, ran 1"},
		{name: "a run that could be either's is neither's", log: head + framed(bare("./hook.sh", "0", "{}", "")),
			plugins: bothLoad, sources: plugins, want: "unobserved, unobserved"},
		{name: "a plugin not seen to load is not silent", log: head, sources: plugins, want: "unobserved, unobserved"},
		{name: "a plugin that another window loaded is not silent here", log: head, sources: plugins[:1],
			want: "unobserved", more: map[string]string{
				"20260901T120000/window2/exthost/Cursor Plugins.log": bothLoad,
				"20260901T120000/window2/output_1/cursor.hooks.workspaceId-b.log": "@1 Project config path: " +
					"/b/.cursor/hooks.json\n",
			}},
		{name: "the plugin root is substituted",
			log:     head + begun("claude-plugin", "/h/local/a") + framed(bare("node /h/local/a/x.js", "0", "{}", "")),
			sources: []Source{source(Plugin, "/h/local/a", "node ${CURSOR_PLUGIN_ROOT}/x.js")}, want: "ran 1"},
		{name: "the reply to workspaceOpen loads a plugin", sources: plugins, want: "silent, unobserved",
			log: opened + "@3 Hook step requested: workspaceOpen\nCommand: load (1ms) exit code: " +
				"0\nINPUT:\n{}\nOUTPUT:\n{\"pluginPaths\": [\"/h/local/a\"]}\n" + request},
		{name: "a hook that died with a newer launch is silent", log: head + guardRun, want: "silent",
			more: map[string]string{
				"20260901T130000/window1/output_1/cursor.hooks.workspaceId-a.log": opened + userLoads +
					"@99 Hook step requested: preToolUse\n",
			}},
	} {
		t.Run(c.name, func(t *testing.T) {
			files := map[string]string{hooksLog: c.log, loaderLog: c.plugins}
			for name, text := range c.more {
				files[name] = text
			}
			if c.sources == nil {
				c.sources = []Source{user}
			}
			if got := verdicts(ask(Place{Path: write(t, files)}, c.sources...)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestReportHoldsLoadsExitCodesAndVersion(t *testing.T) {
	dir := write(t, map[string]string{
		hooksLog: opened + userLoads +
			"@3 ERROR: Invalid project config: Unknown hook type: onSave. Valid types are: stop\n@3 ERROR: " +
			"Failed to parse project hooks configuration\n" +
			request + framed(bare("./guard.sh", "2", shellCall, "")) + "@20 Hook step requested: preToolUse\n" +
			framed(bare("./guard.sh", "N/A", shellCall, "")),
		loaderLog: "@1 loadUserLocalPlugin a rejected: symlink target /x is outside /y\n",
	})
	for name, place := range map[string]string{
		"the logs folder": dir, "one launch": filepath.Join(dir, "20260901T120000"),
		"one file": filepath.Join(dir, hooksLog),
	} {
		report := ask(Place{Path: place, Whole: true}, source(User, "/h/.cursor", "./guard.sh"))
		tally := report.Tallies[0][0]
		if !reflect.DeepEqual(tally.Exits, map[int]int{2: 1, NoExit: 1}) || tally.LastExit != NoExit ||
			!tally.LastRun.Equal(noon.Add(20*time.Second)) {
			t.Errorf("%s: tally = %+v", name, tally)
		}
		if load := report.Files[Project]; load.State != Rejected || load.Reason != "Unknown hook type: onSave" ||
			report.Version != "3.19.3" {
			t.Errorf("%s: project file = %+v, version = %q", name, load, report.Version)
		}
		if name != "one file" && report.Plugins["a"].State != Rejected {
			t.Errorf("%s: plugins = %+v", name, report.Plugins)
		}
	}
}

func TestACutLogIsNeverSilent(t *testing.T) {
	filler := strings.Repeat("@10 "+strings.Repeat("x", 1<<16)+"\n", fileBudget>>16+1)
	ran := opened + userLoads + request + framed(bare("./guard.sh", "0", "{}", ""))
	dir := write(t, map[string]string{
		hooksLog: ran + filler +
			"@11 Loaded 1 user hook(s) for steps: preToolUse\n@12 Hook step requested: preToolUse\n",
	})
	user := source(User, "/h/.cursor", "./guard.sh")
	if report := ask(Place{Path: dir}, user); verdicts(report) != "unobserved" || !report.Partial ||
		!report.Tallies[0][0].Unread {
		t.Errorf("the recent part gave %+v", report)
	}
	if got := verdicts(ask(Place{Path: dir, Whole: true}, user)); got != "ran 1" {
		t.Errorf("the whole gave %q", got)
	}
}

func TestTheRecentPartOfALogWithoutStampsCounts(t *testing.T) {
	run := unstamped(request) + bare("./guard.sh", "0", "{}", "")
	dir := write(t, map[string]string{
		hooksLog: unstamped(opened+userLoads) + run + strings.Repeat("x", fileBudget) + "\n" + run,
	})
	if got := verdicts(ask(Place{Path: dir}, source(User, "/h/.cursor", "./guard.sh"))); got != "ran 1" {
		t.Errorf("got %q", got)
	}
}

func TestAGiantPayloadIsNotHeld(t *testing.T) {
	const size = 48 << 20
	dir := write(t, map[string]string{
		hooksLog: opened + userLoads + request +
			framed(bare("./guard.sh", "0", `{"command": "`+strings.Repeat("x", size)+`"}`, "")),
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := verdicts(ask(Place{Path: dir, Whole: true}, source(User, "/h/.cursor", "./guard.sh")))
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; got != "ran 1" || allocated > 2<<20 {
		t.Errorf("got %q after allocating %d bytes", got, allocated)
	}
}

func TestBuilds(t *testing.T) {
	server := map[string]string{".cursor-server/bin/linux-x64/abc/product.json": `{"version": "3.16.21"}`}
	for _, c := range []struct {
		name       string
		files, env map[string]string
		report     Report
		want       string
	}{
		{name: "an empty home shows none", want: "[]"},
		{name: "a server's files tell version and remoteness", files: server,
			want: "[{{3.16.21 true false windows} its installed files}]"},
		{name: "logs outrank files", files: server, report: Report{Version: "3.19.3"},
			want: "[{{3.19.3 true false windows} its logs}]"},
		{name: "the environment outranks logs",
			env:    map[string]string{"CURSOR_VERSION": "3.20.1", "CURSOR_CODE_REMOTE": "true"},
			report: Report{Version: "3.19.3"}, want: "[{{3.20.1 true false windows} the environment}]"},
		{name: "a server of no known version proves nothing beside an editor",
			files: map[string]string{".cursor-server/x": "", "AppData/Roaming/Cursor/logs/x": ""}, want: "[]"},
		{name: "a server beside an editor is a second way in", report: Report{Version: "3.19.3"},
			want:  "[{{3.19.3 false false windows} its logs} {{3.19.3 true false windows} its installed files}]",
			files: map[string]string{".cursor-server/x": "", "AppData/Roaming/Cursor/logs/x": ""}},
		{name: "the CLI's version is not the editor's", report: Report{Version: "3.18.25"},
			want: "[{{3.18.25 false false windows} its logs} {{2026.07.01-b false false windows} its installed files}]",
			files: map[string]string{
				".local/share/cursor-agent/versions/2026.02.13-a/x": "",
				".local/share/cursor-agent/versions/2026.07.01-b/x": "",
			}},
		{name: "text that is no version is dropped",
			env: map[string]string{"CURSOR_VERSION": "1.2 \x1b[2J"}, want: "[]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			// On Windows every place that is searched comes from the home or the environment.
			machine := Machine{OS: "windows", Home: write(t, c.files), Getenv: func(name string) string {
				return c.env[name]
			}}
			if got := fmt.Sprint(machine.Builds(c.report)); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	f.Add(stamp(opened + userLoads + request + begun("user", "/h") + framed(bare("./guard.sh", "0", shellCall, "x"))))
	f.Fuzz(func(t *testing.T, log string) {
		r := &reading{
			Query: Query{Workspace: "/ws", Sources: []Source{source(User, "/h", "./guard.sh")}}, paths: paths{},
		}
		w := r.newWindow(logFile{}, nil)
		if err := parse(strings.NewReader(log), noon, time.UTC, false, func(rec *record) bool {
			w.take(rec)
			return true
		}); err != nil {
			t.Fatal(err)
		}
		if runs := w.watches["preToolUse"][0].Runs; runs > strings.Count(log, "Command: ") {
			t.Errorf("%d runs were invented", runs)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	dir := write(b, map[string]string{hooksLog: opened + userLoads})
	file, err := os.OpenFile(filepath.Join(dir, hooksLog), os.O_APPEND|os.O_WRONLY, 0)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	payload := "{\n  \"tool_name\": \"Shell\",\n  \"tool_output\": \"" + strings.Repeat("output ", 200) +
		"\",\n  \"workspace_roots\": [\"/ws\"]\n}"
	run := stamp(request + begun("user", "/h/.cursor") + framed(bare("./guard.sh", "0", payload, "")))
	out := bufio.NewWriter(file)
	const runs = 20000
	for range runs {
		_, _ = out.WriteString(run) // Flush reports the error
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(runs * len(run)))
	for b.Loop() {
		ask(Place{Path: dir, Whole: true}, source(User, "/h/.cursor", "./guard.sh"))
	}
}

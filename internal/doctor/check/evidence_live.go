package check

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/logs"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

var (
	codeCanaryDelivered = define(diag.Code{ID: "HP520", Name: "channel-delivered",
		Summary: "During `--live`, Cursor called the canary in a channel.",
		Explanation: "The state is `delivered`. The message names the events that arrived, Cursor's version, and the " +
			"folder that the canary ran in."})
	codeCanarySilent = define(diag.Code{ID: "HP521", Name: "channel-silent",
		Summary: "During `--live`, Cursor used a tool and did not call the canary in a channel.",
		Explanation: "The state is `silent`: another channel's canary was called, or Cursor's log shows the event. " +
			"Plugins load when the window does, so the result for them holds only if you reloaded it. Some " +
			"builds run a new local plugin's hooks only after a restart, and on Enterprise plans local plugins are " +
			"off by default.\n\n" +
			"Where hooks files arrive and plugins do not, `hookproof repair --hooks user` moves the hooks of local " +
			"plugins into your own file, and `--hooks project` those of a project install into the project's. " +
			"`hookproof install` takes the same flag. Once they are moved, this is info."})
	codeCanaryUnobserved = define(diag.Code{ID: "HP522", Name: "channel-unobserved",
		Summary: "`--live` learnt nothing about a channel.",
		Explanation: "The state is `unobserved`. Cursor was idle, or busy in another workspace, or the window was " +
			"not reloaded, or no canary could be put there. If nothing at all arrives although the agent used a " +
			"tool, this Cursor runs no hooks, or it reads another profile."})
	codePluginHooksArrive = define(diag.Code{ID: "HP523", Name: "plugin-hooks-arrive",
		Summary: "Plugin hooks arrive, so hooks that were moved out of plugins can go back.",
		Explanation: "`hookproof repair --hooks manifest` declares them in their plugins again and takes the entries " +
			"out of the hooks file."})
	codeCanaryLeft = define(diag.Code{ID: "HP524", Name: "canary-left-behind",
		Summary: "A canary of `--live` is still in place.",
		Explanation: "If its process is still waiting, this is info. Otherwise that process was killed: the canary " +
			"answers `{}` and records nothing, and the next `install`, `repair`, `uninstall`, `doctor --fix` or " +
			"`doctor --live` removes it."})
)

var (
	aboutLive      = survey.Origin{Subject: "live canaries"}
	canaryChannels = map[survey.Kind]canary.Channel{
		survey.User: canary.User, survey.Project: canary.Project, survey.LocalPlugin: canary.Local,
		survey.InstalledPlugin: canary.Opened,
	}
)

func checkLive(p *Pass) {
	live := p.Live
	if live == nil {
		return
	}
	report := func(f diag.Finding) { p.Report(aboutLive, f) }
	busy := slices.ContainsFunc(live.Probes, canary.Probe.Delivered)
	if !busy {
		report(nothingArrived(p))
	}
	for _, probe := range live.Probes {
		switch name := probe.Channel.Hooks(); {
		case probe.Skipped != nil:
			cause := firstCause(probe.Skipped)
			report(codeCanaryUnobserved.Warnf("%s were not tried: %s", name, cause).WithState(diag.Unobserved))
		case probe.Delivered():
			report(codeCanaryDelivered.Infof("%s arrive: %s", name, describeArrivals(probe)).WithState(diag.Delivered))
			if moved := movedHooks(p, probe.Channel); moved > 0 {
				report(codePluginHooksArrive.Infof("%s arrive here, so the %s moved out of plugins can go back",
					name, english.Plural(moved, "hook")).
					WithFix("unless other machines or cloud agents need them where they are, run %s",
						p.moveCommand(probe.Channel, "manifest")))
			}
		case busy:
			report(missedCanary(p, probe))
		}
	}
}

// firstCause words the first of several joined errors, without the details and advice of a refusal.
func firstCause(err error) string {
	first := advice.Split(err)[0]
	if problem, ok := errors.AsType[*advice.Problem](first); ok {
		return problem.Headline()
	}
	return first.Error()
}

// requestedWhileLive reports whether this workspace's log shows an event since the canaries were planted.
func requestedWhileLive(p *Pass, event string) bool {
	return p.Evidence.Logs.Requested[event].After(p.Live.Started)
}

func nothingArrived(p *Pass) diag.Finding {
	wait := p.Live.Wait
	if slices.ContainsFunc(canary.Events, func(event string) bool { return requestedWhileLive(p, event) }) {
		return codeCanarySilent.Warnf(
			"nothing arrived in %v through any channel, though Cursor's log shows the agent using a tool: "+
				"no hook is known to fire", wait).
			WithState(diag.Silent).
			WithFix("restart Cursor and try again; check that it reads %s and that no hooks file is rejected",
				p.Profile)
	}
	return codeCanaryUnobserved.Warnf("nothing arrived in %v: Cursor was idle, or it runs no hooks at all", wait).
		WithState(diag.Unobserved).
		WithFix("run this again, and have the agent use a tool while it waits; --wait gives more time")
}

func describeArrivals(probe canary.Probe) string {
	events := lists.Filter(canary.Events, probe.Heard)
	text := strings.Join(events, " and ")
	if len(events) < len(canary.Events) {
		text = "only " + text
	}
	var origins []string
	for _, arrival := range probe.Arrivals {
		origin := "from Cursor " + cmp.Or(arrival.Version, "of unknown version")
		if arrival.Remote {
			origin += " (remote)"
		}
		origin += ", run in " + arrival.Dir
		if arrival.Event != cursor.WorkspaceOpen && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return text + ", " + strings.Join(origins, " and ")
}

// missedCanary judges a channel that stayed quiet while others did not.
func missedCanary(p *Pass, probe canary.Probe) diag.Finding {
	live, name := p.Live, probe.Channel.Hooks()
	unobserved := func(why string) diag.Finding {
		return codeCanaryUnobserved.Warnf("%s had no occasion: %s", name, why).WithState(diag.Unobserved)
	}
	inThisWorkspace := func(a canary.Arrival) bool { return a.Workspace == "" || a.Workspace == live.Project }
	arriving, here := "", false
	for _, other := range live.Probes {
		if other.Delivered() {
			arriving = cmp.Or(arriving, other.Channel.Hooks())
			here = here || other.Channel == canary.Project || slices.ContainsFunc(other.Arrivals, inThisWorkspace)
		}
	}
	f := codeCanarySilent.Warnf("%s arrive and %s do not", arriving, name).WithState(diag.Silent)
	switch {
	case !here && (probe.Channel == canary.Project || probe.Channel == canary.Opened):
		return unobserved("the agent ran in another workspace").
			WithFix("open %s in Cursor, and run this again", p.Project)
	case probe.Channel == canary.User, probe.Channel == canary.Project:
		return f.WithFix("%s", fileRemedy(p, probe.Channel))
	case probe.Channel == canary.Opened && !live.Probe(canary.Project).Delivered():
		return f.WithFix("%s", fileRemedy(p, canary.Project))
	case probe.Channel == canary.Opened && !probe.Heard(cursor.WorkspaceOpen):
		if !requestedWhileLive(p, cursor.WorkspaceOpen) {
			return unobserved(
				"workspaceOpen did not arrive, so the window was not reloaded, or this Cursor does not run it").
				WithFix("run this again and reload the window; if you did, run %s",
					p.moveCommand(canary.Opened, "project"))
		}
		f.Message += ": Cursor requested workspaceOpen and did not run it"
	}
	return withMoveAdvice(p, probe.Channel, f)
}

func fileRemedy(p *Pass, channel canary.Channel) string {
	for _, source := range p.Sources {
		if canaryChannels[source.Kind] == channel && source.NotLoaded != "" {
			return "repair " + source.File + " first: " + source.NotLoaded
		}
	}
	if channel == canary.Project {
		return "open " + p.Project + " itself as the workspace, and trust it: Cursor loads project hooks only then"
	}
	return "check that this Cursor reads " + p.Profile + "; cloud agents never do"
}

func withMoveAdvice(p *Pass, channel canary.Channel, f diag.Finding) diag.Finding {
	live := p.Live
	to, file := "user", canary.User
	if channel == canary.Opened {
		to, file = "project", canary.Project
	}
	declared := slices.ContainsFunc(p.Hooks(), func(hook *survey.Hook) bool {
		return canaryChannels[hook.Source.Kind] == channel
	})
	if !declared && movedHooks(p, channel) > 0 && live.Probe(file).Delivered() {
		f.Severity, f.Message = diag.Info, f.Message+"; your plugins' hooks are already moved out of their way"
		return f
	}
	f = f.WithFix("run %s, and install further plugins with `--hooks %s`", p.moveCommand(channel, to), to)
	load, opened := p.Evidence.Logs.Plugins[canary.Name], live.Probe(canary.Opened)
	sawLoad := load.State == logs.Loaded && logs.NotBefore(load.At, live.Started)
	switch {
	case channel == canary.Local && sawLoad:
		f.Message += ", though Cursor loaded the plugin"
	case channel == canary.Opened, opened.Heard(cursor.WorkspaceOpen), requestedWhileLive(p, cursor.WorkspaceOpen):
	case opened.Channel != "" && live.Probe(canary.Project).Delivered():
		// The canary on workspaceOpen would have heard a reload.
		return codeCanaryUnobserved.Warnf("%s, but the window does not seem to have been reloaded", f.Message).
			WithState(diag.Unobserved).WithFix("if you did reload it, %s", f.Fix)
	default:
		f.Fix = "if you reloaded the window, " + f.Fix
	}
	if channel == canary.Local && !sawLoad {
		f.Fix += "; but first see that " + cursor.LocalImportsNote + ", and try a restart in place of the reload"
	} else if channel == canary.Local {
		f.Fix += "; but first try a restart in place of the reload, which some builds need for a new plugin"
	}
	return f
}

// movedHooks counts the hooks that our installer moved out of the plugins of a channel.
func movedHooks(p *Pass, channel canary.Channel) int {
	into, ok := map[canary.Channel]survey.Kind{canary.Local: survey.User, canary.Opened: survey.Project}[channel]
	moved := func(hook *survey.Hook) bool { return ok && hook.Source.Kind == into && hook.MovedFrom != "" }
	return len(lists.Filter(p.Hooks(), moved))
}

func checkCanariesLeft(p *Pass) {
	for _, trace := range p.Evidence.Canaries {
		f := codeCanaryLeft.Warnf("an interrupted `--live` left its canary behind; it is inert").
			WithFix("run %s; install, repair and uninstall remove it too", p.doctorCommand("--fix"))
		if trace.Running {
			f = codeCanaryLeft.Infof("a canary is in place while `--live` waits in process %d", trace.PID)
		}
		p.Report(survey.Origin{Subject: aboutLive.Subject, File: trace.Path}, f)
	}
}

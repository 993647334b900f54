package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/logs"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/cursor"
	"github.com/hookproof/hookproof/internal/host/matcher"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

var (
	codeBuild = define(diag.Code{ID: "HP510", Name: "cursor-build",
		Summary: "Which Cursor seems to be in use, and whether its window is remote.",
		Explanation: "A canary's word counts first, then the environment, then the newest logged payload, then " +
			"installed files. The editor and `cursor-agent` have unrelated version numbers and are reported apart."})
	codeGap = define(diag.Code{ID: "HP511", Name: "delivery-gap",
		Summary: "This kind of Cursor is known to load some hooks and not call them.",
		Explanation: "It is a warning when the build is one on which the gap was met and some of your hooks depend " +
			"on what it loses. It is info when the version has not been reported on, or no hook depends on it. Hooks " +
			"that the logs or `--live` show arriving are not counted."})
)

var aboutCursor = survey.Origin{Subject: "Cursor"}

func checkGaps(p *Pass) {
	for _, build := range p.builds() {
		p.Report(aboutCursor, codeBuild.Infof("%s, going by %s", buildName(build.Build), build.From))
		arriving := p.arrivingChannels()
		for _, gap := range cursor.Gaps {
			if reach := gap.Reaches(build.Build); reach != cursor.Unaffected {
				reportGap(p, gap, reach, build, arriving)
			}
		}
	}
}

// builds returns the Cursors in use. One that called a canary replaces the survey's guess at that kind of Cursor.
func (p *Pass) builds() []logs.Sighting {
	builds := p.Evidence.Builds
	if p.Live == nil {
		return builds
	}
	for _, probe := range p.Live.Probes {
		for _, arrival := range probe.Arrivals {
			seen := cursor.Build{Version: arrival.Version, Remote: arrival.Remote, OS: p.HostOS}
			if seen.Version != "" {
				others := lists.Filter(builds, func(b logs.Sighting) bool { return b.CLI() != seen.CLI() })
				return slices.Insert(others, 0, logs.Sighting{Build: seen, From: "the canaries"})
			}
		}
	}
	return builds
}

func buildName(build cursor.Build) string {
	name := "version " + cmp.Or(build.Version, "unknown")
	switch {
	case build.CLI():
		return "cursor-agent " + build.Version
	case build.Remote:
		return name + ", in a remote window"
	}
	return name
}

func reportGap(p *Pass, gap cursor.Gap, reach cursor.Reach, build logs.Sighting, arriving map[survey.Kind]bool) {
	var exposed []*survey.Hook
	refuted := false
	for _, hook := range p.Hooks() {
		if hook.Source.Kind == survey.SourcePlugin || canary.IsCommand(hook.Command) ||
			!gap.Takes(carriers[hook.Source.Kind], hook.Event) {
			continue
		}
		if answer, _ := hook.Matches(eventOf(hook), gap.Tool); gap.Tool != "" && answer == matcher.No {
			continue
		}
		// A gap that names no event takes a whole channel or nothing, so one delivered hook in that disproves it.
		arrives := p.isDelivered(hook) || !slices.Contains(gap.Events, hook.Event) && arriving[hook.Source.Kind]
		// Logs and canaries speak only of the editor here.
		if !build.CLI() && !gap.Cloud && !gap.Partial && arrives {
			refuted = true
		} else {
			exposed = append(exposed, hook)
		}
	}
	// With no hook at stake, only a gap that bears on how to install is worth a word.
	if len(exposed) == 0 && (refuted || reach != cursor.Affected || gap.Remedy != "") {
		return
	}
	grade := map[host.Evidence]string{
		host.Doc: "documented", host.Seen: "seen in public logs", host.Said: "reported, without logs",
	}
	f := codeGap.Infof("known gap in %s (%s): Cursor skips %s", gap.Where, grade[gap.Evidence], gap.Loses)
	if len(exposed) == 0 {
		f.Message += "; none of your hooks depends on it"
		p.Report(aboutCursor, f.WithFix("install plugins with `--hooks user`"))
		return
	}
	concerns := "concerns"
	if gap.Partial {
		concerns = "may concern" // only a hook that uses what is lost
	}
	f.Message += fmt.Sprintf("; that %s %s, first in %s", concerns,
		english.Plural(len(exposed), "hook"), exposed[0].Source.Subject)
	f.Severity = warnIf(reach == cursor.Affected && !gap.Partial)
	remedy := cmp.Or(gap.Remedy, p.moveAdvice(exposed[0].Source))
	if gap.Cloud {
		remedy = "if you use them, " + remedy
	} else if reach == cursor.Possible && !build.CLI() {
		remedy = "see with " + p.doctorCommand("--live") + " whether this version has it; if so, " + remedy
	}
	p.Report(aboutCursor, f.WithFix("%s", remedy))
}

var carriers = map[survey.Kind]cursor.Carriers{
	survey.LocalPlugin: cursor.ByLocalPlugin, survey.CachedPlugin: cursor.ByCachedPlugin,
	survey.InstalledPlugin: cursor.ByOpenedPlugin,
}

// isDelivered reports whether the logs show that a hook is called.
func (p *Pass) isDelivered(hook *survey.Hook) bool {
	seen := p.Evidence.Hooks[hook]
	return seen.Runs > 0 && !seen.Silent() && seen.LastExit != logs.NoExit
}

// arrivingChannels returns the channels in which the logs or a canary show a hook being called.
func (p *Pass) arrivingChannels() map[survey.Kind]bool {
	arriving := map[survey.Kind]bool{}
	for kind, channel := range canaryChannels {
		arriving[kind] = p.Live != nil && p.Live.Probe(channel).Delivered()
	}
	for _, hook := range lists.Filter(p.Hooks(), p.isDelivered) {
		arriving[hook.Source.Kind] = true
	}
	return arriving
}

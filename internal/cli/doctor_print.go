package cli

import (
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/disk/tree"
	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/bugreport"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/text/quote"
)

// reportView returns how a report of the doctor is shown.
func (h *Host) reportView(options doctor.Options) diag.View {
	view := h.view(options.Project)
	for _, flag := range options.Commands.Doctor() {
		view.FixFlags += " " + flag
	}
	if options.Live == nil {
		view.LiveCommand = options.Commands.Doctor().Command("doctor --live")
	}
	return view
}

func (c *doctorCmd) print(host *Host, options doctor.Options, report diag.Report) error {
	view := host.reportView(options)
	view.Verbose = c.Verbose
	for _, system := range c.OS {
		view.FixFlags += " --os " + system
	}
	switch c.Format {
	case "json":
		return diag.JSON(host.Stdout, report)
	case "sarif":
		view.Repository, view.Codes, view.Version = survey.Repository(view.Project), doctor.Codes(), Version()
		return diag.SARIF(host.Stdout, report, view)
	case "github":
		view.Repository = survey.Repository(view.Project)
		return diag.GitHub(host.Stdout, report, view)
	case "markdown":
		view.Codes = doctor.Codes()
		physicalHome, _ := tree.Physical(host.Home) // "" if there is no home to hide
		_, err := fmt.Fprint(host.Stdout, bugreport.Markdown(report, bugreport.Run{
			View: view, Command: "hookproof doctor" + view.FixFlags + c.repeatFlags(host),
			Homes: []string{physicalHome, host.Home}, Payload: c.Payload != "",
		}))
		return err
	}
	if report.Trace == nil {
		return diag.Text(host.Stdout, report, view)
	}
	if err := diag.TextTrace(host.Stdout, *report.Trace, view); err != nil {
		return err
	}
	fmt.Fprintln(host.Stdout)
	if c.Replay || c.Live {
		return diag.Text(host.Stdout, report, view)
	}
	if report.Count(diag.Error)+report.Count(diag.Warning) > 0 {
		fmt.Fprintf(host.Stdout, "Without --trace, the doctor shows %s\n", view.Summary(report))
	}
	return diag.TextAnswer(host.Stdout, report, view)
}

// repeatFlags returns the flags that ask this run's question again, each after a space. They change no file.
func (c *doctorCmd) repeatFlags(host *Host) string {
	var flags strings.Builder
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				flags.WriteString(" " + flag + " " + quote.For(host.OS, value))
			}
		}
	}
	if c.Scope == "project" {
		add("--scope", c.Scope)
	}
	if c.Strict {
		flags.WriteString(" --strict")
	}
	add("--ignore", c.Ignore...)
	add("--allow-event", c.AllowEvent...)
	add("--logs", c.Logs)
	add("--trace", c.Trace)
	add("--match", c.Match)
	if c.Replay {
		flags.WriteString(" --run")
	}
	add("--payload", c.Payload)
	return flags.String()
}

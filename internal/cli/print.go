package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/hookproof/hookproof/internal/install"
	"github.com/hookproof/hookproof/internal/install/report"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/page"
)

// errReported ends a command with exit code 1 when its output already says why.
var errReported = errors.New("failed")

// exit prints what ended a command, and returns the exit code.
func (h *Host) exit(err error) int {
	if err == nil {
		return 0
	}
	if errors.Is(err, errReported) {
		return 1
	}
	if several := advice.Split(err); len(several) > 1 {
		for _, one := range several {
			h.exit(one)
		}
		return 1
	}
	message := err.Error()
	if message == context.Canceled.Error() {
		message = "interrupted"
	}
	for line := range strings.SplitSeq("error: "+message, "\n") {
		h.Notify(line)
	}
	if advice.ProblemOf(err).Usage {
		return 2
	}
	return 1
}

// view returns how paths and colours are shown on stdout.
func (h *Host) view(project string) page.View {
	color := h.Terminal(h.Stdout) && h.Getenv("NO_COLOR") == "" && h.Getenv("TERM") != "dumb"
	return page.View{Project: project, Home: h.Home, Color: color, Width: h.Width()}
}

// page starts a page of results, on stdout.
func (h *Host) page(format, project string) *page.Page {
	return page.New(h.Stdout, format, h.view(project))
}

// notes starts a page on stderr.
func (h *Host) notes(project string) *page.Page {
	return page.New(h.Stderr, "text", page.View{Project: project, Home: h.Home})
}

// formatFlags choose among the formats of a review.
type formatFlags struct {
	Format string `enum:"text,json,markdown" default:"text" placeholder:"text|json|markdown" help:"How to print."`
	JSON   bool   `name:"json" help:"The same as --format json."`
}

// chooseFormat turns --json into the --format that it stands for.
func chooseFormat(format *string, asJSON bool) error {
	if asJSON && *format != "text" && *format != "json" {
		return advice.Usagef("--json and --format %s both choose the format: use one", *format)
	}
	if asJSON {
		*format = "json"
	}
	return nil
}

// envelope is how the JSON of a command starts.
type envelope struct {
	SchemaVersion int             `json:"schemaVersion"`
	Command       string          `json:"command"`
	OK            bool            `json:"ok"`
	Error         *advice.Problem `json:"error,omitempty"` // the first, if several installs were refused
}

func envelopeOf(command string, err error) envelope {
	head := envelope{SchemaVersion: 1, Command: command, OK: err == nil}
	if err != nil && !errors.Is(err, errReported) {
		head.Error = advice.ProblemOf(advice.Split(err)[0])
	}
	return head
}

// printJSON prints a document, and returns the error that ends the command.
func (h *Host) printJSON(document any, err error) error {
	return cmp.Or(err, page.JSON(h.Stdout, document))
}

// printOutcome prints what a command did to installs, and returns the error that ends it.
func (h *Host) printOutcome(outcome report.Outcome, req install.Request, asJSON bool, err error) error {
	if errors.Is(err, context.Canceled) {
		err = advice.Refuse("", "interrupted", "")
	}
	head := envelopeOf(outcome.Command, err)
	if asJSON {
		return h.printJSON(struct {
			envelope
			report.Outcome
		}{head, outcome}, err)
	}
	p := h.page("text", req.Project)
	p.Verbose = req.Verbose
	outcome.Print(p, req, head.Error)
	return cmp.Or(err, p.Err())
}

// printText prints a text of our own, unless making it has failed.
func (h *Host) printText(text string, err error) error {
	if err == nil {
		_, err = io.WriteString(h.Stdout, text)
	}
	return err
}

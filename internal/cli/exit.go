package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/text/advice"
	textpage "github.com/hookproof/hookproof/internal/text/page"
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
func (h *Host) view(project string) diag.View {
	return diag.View{Project: project, Home: h.Home, Color: h.Color(h.Stdout), Width: h.Width()}
}

// pageView returns how paths and colours are shown on stdout.
func (h *Host) pageView(project string) textpage.View {
	return textpage.View{Project: project, Home: h.Home, Color: h.Color(h.Stdout), Width: h.Width()}
}

// page starts a page of results, on stdout.
func (h *Host) page(format, project string) *textpage.Page {
	return textpage.New(h.Stdout, format, h.pageView(project))
}

// notes starts a page on stderr.
func (h *Host) notes(project string) *textpage.Page {
	return textpage.New(h.Stderr, "text", textpage.View{Project: project, Home: h.Home})
}

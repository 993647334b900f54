package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/text/advice"
)

type replayFlags struct {
	Replay  bool   `name:"run" help:"Run the hooks with sample payloads, as Cursor would, and judge their replies."`
	Payload string `placeholder:"FILE" help:"With --run, send this JSON payload to the hooks of its event."`
	Yes     bool   `short:"y" help:"Do not ask before running hooks or changing files."`
}

func errNoTerminal() error {
	return &advice.Problem{
		Cause: "there is no terminal to ask on", State: advice.NotRun, Fix: "Pass --yes to run these hooks.",
		Usage: true,
	}
}

// replay returns what --run asks of the doctor, or nil without that flag.
func (f replayFlags) replay(host *Host, options doctor.Options) (*doctor.Replay, error) {
	if !f.Replay {
		return nil, nil
	}
	asked := &doctor.Replay{Dir: host.Dir, PayloadFile: f.Payload, Notes: host.notes(options.Project)}
	if !f.Yes {
		asked.Confirm = func() error { return confirm(host) }
	}
	if f.Payload == "" {
		return asked, nil
	}
	if options.Match != "" {
		return nil, advice.Usagef("--payload and --match both supply the input: use one")
	}
	var err error
	asked.Payload, err = doctor.ReadPayload(host.Abs(f.Payload), options)
	return asked, err
}

// confirm gets the user's consent to run hooks.
func confirm(host *Host) error {
	if !host.Terminal(host.Stdin) {
		return errNoTerminal()
	}
	fmt.Fprint(host.Stderr, "Run them? [y/N] ")
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(host.Stdin).ReadString('\n')
		answer <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-host.Ctx.Done():
		fmt.Fprintln(host.Stderr)
		return host.Ctx.Err()
	case said := <-answer:
		if said != "y" && said != "yes" {
			host.Notify("Nothing was run.")
			return errReported
		}
		return nil
	}
}

package realhost

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

// URL is where the stand-in model listens. Each run has the port to itself, in its own network.
// A hook of the type http may post to URL+"/hook", which has no objection.
const URL = "http://127.0.0.1:8421"

// insideArgument makes the test program do a job instead of its tests.
const insideArgument = "run-a-real-host"

// job is what Run asks of the process in the new network.
type job struct {
	Host         string
	Action       Action
	Project      string
	Command, Env []string
}

// inside reads a job from stdin, prints its outcome, and returns an exit code.
func inside() int {
	var order job
	err := json.NewDecoder(os.Stdin).Decode(&order)
	if err == nil {
		err = order.do()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func (j job) do() error {
	if err := raiseLoopback(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", strings.TrimPrefix(URL, "http://"))
	if err != nil {
		return err
	}
	standIn := &model{job: j}
	go func() { _ = http.Serve(listener, standIn) }() // until this process ends

	cmd := exec.Command(j.Command[0], j.Command[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = j.Project, j.Env, diesWithParent()
	cmd.WaitDelay = time.Second // a hook that was left behind may hold the output open
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		return errors.Join(err, errors.New(string(output)))
	}
	standIn.Lock()
	defer standIn.Unlock()
	return json.NewEncoder(os.Stdout).Encode(Outcome{
		Prompted: standIn.prompted, Answer: standIn.answer, ExitCode: cmd.ProcessState.ExitCode(), Output: string(output),
	})
}

package replay

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

// TestHelperParent is the hook of the test below: it leaves a child that holds its pipes.
func TestHelperParent(t *testing.T) {
	role := os.Getenv("REPLAY_TEST_ROLE")
	if role == "" {
		t.Skip("run by TestTheJobEndsEveryDescendant")
	}
	if role == "parent" {
		child := helper("child")
		child.Stdout = os.Stdout
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		return
	}
	time.Sleep(5 * time.Minute)
}

func helper(role string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=TestHelperParent")
	cmd.Env = append(os.Environ(), "REPLAY_TEST_ROLE="+role)
	return cmd
}

func TestTheJobEndsEveryDescendant(t *testing.T) {
	parent := helper("parent")
	pipe, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	family, err := start(parent, "")
	if err != nil {
		t.Fatal(err)
	}
	defer family.release()
	output := newCapture(pipe)
	if state, err := parent.Process.Wait(); err != nil || !state.Success() || closedSoon(output.drained) {
		t.Fatalf("the parent left no child: %v", err)
	}
	family.end()
	select {
	case <-output.drained:
	case <-time.After(30 * time.Second):
		t.Error("the child is still alive")
	}
}

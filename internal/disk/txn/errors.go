package txn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/hookproof/hookproof/internal/text/advice"
)

// Reasons for which a transaction is refused or rolled back. Each is wrapped in a sentence that names the path.
var (
	// ErrOutside is a path or a link that leaves the target.
	ErrOutside = errors.New("leads outside")
	// ErrLink is a link on the way to a tree or to Target.Work.
	ErrLink = errors.New("is a link, and hookproof does not write through it")
	// ErrDrift is a source file that changed while it was staged.
	ErrDrift = errors.New("changed while it was being copied")
	// ErrConflict is a file or tree that another program changed on every attempt.
	ErrConflict = errors.New("keeps being changed by another program")
	// ErrReadOnly is a file whose mode asks that it be left alone.
	ErrReadOnly = errors.New("the file is read-only")
	// ErrPlanAgain, from a gate, rolls the work back and asks for a new plan.
	ErrPlanAgain = errors.New("the gate asks for another plan")
	// ErrNewerJournal is an interrupted transaction that this version cannot read.
	ErrNewerJournal = errors.New("was written by a newer version")
)

// failed blames a file operation's error, if there is one, on the path that the user knows.
func failed(location string, err error) error {
	if err == nil || errors.As(err, new(*advice.Problem)) {
		return err
	}
	cause, fix := explain(location, err)
	return &advice.Problem{Cause: cause, State: advice.Unchanged, Fix: fix + ", then run the command again.", Err: err}
}

func explain(location string, err error) (cause, fix string) {
	reason := reasonOf(err)
	pathErr, _ := errors.AsType[*fs.PathError](err)
	linkErr, _ := errors.AsType[*os.LinkError](err)
	cause, fix = reason.Error(), "Remove the cause"
	switch {
	case diskFull(reason):
		cause, fix = "the disk is full ("+cause+")", "Free some space"
	case inUse(reason):
		fix = "Close the program that uses it, or make it writable"
	case errors.Is(reason, fs.ErrExist):
		fix = "Rename it if its name differs from another only by letter case"
	case errors.Is(reason, ErrReadOnly):
		fix = "Make it writable"
	case errors.Is(reason, syscall.EROFS):
		fix = "Mount the file system writable"
	case errors.Is(reason, fs.ErrPermission):
		fix = "Make it and its folder writable"
	case errors.Is(reason, syscall.EXDEV), errors.Is(reason, syscall.EBUSY):
		cause = "it cannot be renamed, being on another disk than its .cursor folder " +
			"or in a container's image (" + cause + ")"
		fix = "Replace it with a plain copy of itself"
	case linkErr != nil && linkErr.Op == "symlink":
		cause = "a link cannot be made there (" + cause + ")"
		fix = "Allow links (on Windows: Developer Mode) or replace the link in the source with a copy"
	}
	if pathErr != nil && pathErr.Op == "read" {
		return fmt.Sprintf("cannot read %s: %s", pathErr.Path, cause), "Make it readable"
	}
	return fmt.Sprintf("cannot write %s: %s", location, cause), fix
}

// reasonOf strips the operation and the path, which is often one inside a stage.
func reasonOf(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// refused returns the problem of a plan that is not carried out. Its cause is formatted as by fmt.Errorf.
func refused(code, fix, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	return &advice.Problem{Code: code, Cause: err.Error(), State: advice.Unchanged, Fix: fix, Err: err}
}

func outside(name, root string) error {
	return refused(advice.Collision, "", "%q %w %s", name, ErrOutside, root)
}

func conflict(location string) error {
	return refused("", "Run the command again once that program is done.", "%s %w", location, ErrConflict)
}

// stuck returns the problem of a rollback that failed. The journal and the backup stay, and the next
// writing command finishes it. Cause is why the transaction was given up, or nil if an earlier run was killed.
func stuck(cause, err error) error {
	problem := &advice.Problem{
		Cause: "an interrupted run cannot be undone: " + advice.ProblemOf(err).Cause,
		State: advice.Unfinished, Err: err,
		Fix: "Remove the cause; the next install, repair or uninstall finishes the rollback.",
	}
	if cause != nil {
		problem.Cause = advice.ProblemOf(cause).Cause
		problem.Details = []string{"The rollback failed too: " + advice.ProblemOf(err).Cause}
	}
	return problem
}

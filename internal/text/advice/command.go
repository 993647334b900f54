// Package advice holds what hookproof tells a user: a problem with its fix, notes, and commands to run next.
package advice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/text/quote"
)

// Commands spells hookproof commands that, run where this one was, mean the same project and profile.
type Commands struct {
	OS      string // the system whose shell quotes them
	Project string // as the user would type it; empty if there is none
	Profile string // likewise
	// NearestProject and DefaultProfile say that a command finds them without a flag.
	NearestProject, DefaultProfile bool
}

// Target is the flags by which a command names what it is to work on.
type Target []string

// InProject names every install of the project.
func (c Commands) InProject() Target {
	return Target{"--project", quote.For(c.OS, cmp.Or(c.Project, "."))}
}

// InProfile names the profile's installs of one mode.
func (c Commands) InProfile(mode string) Target {
	return Target{"--mode", mode}.With(c.ProfileFlags()...)
}

// WholeProfile names every install of the profile. It spells out the default
// profile too: with no target at all, a command covers the nearest project as well.
func (c Commands) WholeProfile() Target { return Target{"--profile", quote.For(c.OS, c.Profile)} }

// ProfileFlags is for a command that works on the profile in any case.
func (c Commands) ProfileFlags() Target {
	if c.DefaultProfile || c.Profile == "" {
		return nil
	}
	return c.WholeProfile()
}

// Doctor returns the flags with which the doctor examines the same project and profile.
func (c Commands) Doctor() Target {
	if c.NearestProject || c.Project == "" {
		return c.ProfileFlags()
	}
	return c.InProject().With(c.ProfileFlags()...)
}

// With returns the target with further flags.
func (t Target) With(flags ...string) Target { return slices.Concat(t, flags) }

// Command returns a whole command in backquotes, such as `hookproof repair --force --project .`.
// The words come before the target, and are quoted already.
func (t Target) Command(words ...string) string {
	return "`" + strings.Join(slices.Concat([]string{"hookproof"}, words, t), " ") + "`"
}

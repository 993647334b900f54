package install

import (
	"cmp"
	"context"

	"github.com/hookproof/hookproof/internal/disk/profile"
	"github.com/hookproof/hookproof/internal/disk/txn"
	"github.com/hookproof/hookproof/internal/record"
)

// Listing is one install as its receipt records it. Whether it works is for the doctor to say.
type Listing struct {
	Summary
	State   record.State `json:"state"`
	Problem string       `json:"problem,omitempty"`
}

// Overview is what List finds.
type Overview struct {
	Installs    []Listing `json:"installs"`
	Interrupted []string  `json:"interrupted,omitempty"` // the targets in which a change was cut short
	profile.Presence
}

// List reads the installs. It writes nothing.
func (in *Installer) List(ctx context.Context, request Request) (Overview, error) {
	found := Overview{Installs: []Listing{}, Presence: profile.Detect(in.OS, in.Home, in.Getenv)}
	_, err := in.do(ctx, request, func(c *command) ([]Result, error) {
		for _, target := range c.targets() {
			if txn.Inspect(target).Interrupted {
				found.Interrupted = append(found.Interrupted, target.Root)
			}
		}
		for _, s := range c.sites() {
			if s.State.Vacant() {
				continue
			}
			listing := Listing{Summary: summarize(s.Install, s.Receipt), State: s.State}
			listing.Source = cmp.Or(listing.Source, s.Origin())
			if s.Err != nil {
				listing.Problem = s.Err.Error()
			} else if err := s.CheckBinding(); err != nil {
				listing.Problem = err.Error() + "; if you moved it, run " +
					request.Commands.WholeProfile().Command("repair --rebind")
			}
			found.Installs = append(found.Installs, listing)
		}
		return nil, nil
	})
	return found, err
}

package cli

import (
	"slices"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/hosts"
)

// hostsFlag is --host, for a command that serves several hosts in one run.
type hostsFlag struct {
	Host []string `enum:"${hosts},all" default:"cursor" placeholder:"cursor|claude|codex|all" help:"The program whose hooks are meant; may be repeated. All is each that has hooks or a manifest here."`
}

// chosen returns the hosts in their usual order, and at least one. The options say where all looks for hooks.
func (f hostsFlag) chosen(where survey.Options) []*host.Host {
	chosen := slices.DeleteFunc(slices.Clone(hosts.All), func(h *host.Host) bool {
		return !slices.Contains(f.Host, h.ID) && (!slices.Contains(f.Host, "all") || where.For(h).SignOfUse() == "")
	})
	if len(chosen) == 0 {
		return hosts.All[:1]
	}
	return chosen
}

package cli

import (
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/hosts"
)

// hostFlag is --host, for each command that serves any host.
type hostFlag struct {
	Host string `enum:"${hosts}" default:"cursor" placeholder:"cursor|claude|codex" help:"The program whose hooks are meant."`
}

func (f hostFlag) described() *host.Host { return hosts.ByID(f.Host) }

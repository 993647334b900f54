package host

import (
	"strings"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// Variable is a name that a host gives a value when it runs a hook.
type Variable struct {
	Name       string // with a final *, all that start so
	Holds      Holding
	Value      string // if it is always the same
	Evidence   Evidence
	PluginOnly bool // substituted in the hooks of plugins, and nowhere else
}

// Holding is what a variable holds, where that is something that hookproof knows too.
type Holding int

// The holdings.
const (
	HoldsOther Holding = iota
	HoldsProject
	HoldsPluginRoot
	HoldsPluginData // a folder of the plugin's that outlives its updates
	HoldsVersion
	HoldsSetting // something true of the machine or the window, which a replay passes on
)

// VariableFor returns the name of the first variable that holds something, or "" if the host has none.
func (h *Host) VariableFor(held Holding) string {
	return lists.Find(h.Variables, func(variable Variable) bool { return variable.Holds == held }).Name
}

// Variable finds one of the host's variables by name.
func (h *Host) Variable(name string) (Variable, bool) {
	for _, variable := range h.Variables {
		start, several := strings.CutSuffix(variable.Name, "*")
		if variable.Name == name || several && strings.HasPrefix(name, start) {
			return variable, true
		}
	}
	return Variable{}, false
}

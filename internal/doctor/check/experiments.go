package check

import (
	"github.com/hookproof/hookproof/internal/doctor/canary"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/wrapper"
)

// Experiments is what the doctor learnt by trying hooks, which a survey never does. All of it may be empty.
type Experiments struct {
	Live     *canary.Outcome                  // from --live
	Replay   *Replay                          // from --run
	Wrappers map[*survey.Hook]*wrapper.Status // as they are after --run
}

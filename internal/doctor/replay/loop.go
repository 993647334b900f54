package replay

import "github.com/hookproof/hookproof/internal/host/cursor"

// NoLoopLimit is the Hook.LoopLimit of a hook that may follow up for ever.
const NoLoopLimit = -1

// lateLoop stands for the last turn of a hook without a limit.
const lateLoop = 100

// LastLoop returns the highest loop_count at which Cursor still sends the hook's follow-up.
func (h Hook) LastLoop() int {
	switch {
	case h.LoopLimit > 0:
		return h.LoopLimit - 1
	case h.Unlimited():
		return lateLoop
	}
	return cursor.DefaultLoopLimit - 1
}

// Unlimited reports whether nothing but the hook itself ends its follow-ups.
func (h Hook) Unlimited() bool { return h.LoopLimit == NoLoopLimit || h.LoopLimit == 0 && h.Claude }

// FollowsUp reports whether the reply would have Cursor send another prompt.
func (v Verdict) FollowsUp() bool {
	text, _ := v.Reply["followup_message"].(string)
	return text != ""
}

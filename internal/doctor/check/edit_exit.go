package check

import (
	"slices"
	"strconv"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/hook/script/guess"
	"github.com/hookproof/hookproof/internal/host"
)

var (
	exitCall = script.Pattern(`^(?:\w+\.)?exit[ (] *([13-9])\b`)
	// A hook that says this refuses. The looser words that suffice for a warning do not suffice to start blocking.
	saysRefused = script.Pattern(`(?i)\b(blocked|denied|refused|refusing|rejected|forbidden|not allowed)\b`)
)

// exitEdits makes an exit block, if it is in the hook's one script and every way to it plainly refuses.
func (h scriptedHook) exitEdits(exit script.Exit) []diag.Edit {
	if !h.event.Blocks || len(h.Scripts) != 1 || exit.File != h.Scripts[0] || len(h.siblings()) > 0 {
		return nil
	}
	for _, other := range h.Exits {
		if other.Place == exit.Place && other.Code == exit.Code && (other.OnError || !h.plainlyRefuses(other)) {
			return nil
		}
	}
	// The place is that of the call, or of its argument.
	code, at := strconv.Itoa(exit.Code), exit.Place
	if call := exitCall().FindStringSubmatchIndex(at.File.Text[at.Offset:]); call != nil {
		at.Offset += call[2]
	}
	word, found := wordAt(at, code)
	if !found || !endsInExit().MatchString(word.before) {
		return nil
	}
	return rename([]script.Place{at}, code, strconv.Itoa(host.ExitBlocks))
}

var endsInExit = script.Pattern(`\bexit[ (] *$`)

// plainlyRefuses reports whether a refusal is printed on the way to an exit, and on no way to success.
func (h scriptedHook) plainlyRefuses(exit script.Exit) bool {
	return slices.ContainsFunc(exit.Must, func(output *script.Output) bool {
		denies := slices.ContainsFunc(output.Fields, func(f script.Field) bool {
			return host.Decides(f.Name) && !f.Varies && len(f.Values) == 1 && f.Values[0].Text != "ask" &&
				host.Refuses(f.Name, valueOf(f.Values[0]))
		})
		saysSo := saysRefused().MatchString(output.Text) && !guess.GivesUp.Holds(output.Text)
		return (denies || saysSo) && !slices.ContainsFunc(h.Exits, func(other script.Exit) bool {
			return other.Code == 0 && slices.Contains(other.Must, output)
		})
	})
}

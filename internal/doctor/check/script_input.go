package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/text/lists"
	"github.com/hookproof/hookproof/internal/text/pattern"
)

var (
	codeInputNotGiven = define(diag.Code{ID: "HP703", Name: "input-never-given",
		Summary: "A script takes its input from an argument or a variable that the host never gives.",
		Explanation: "The host writes the event to the hook's stdin, as JSON. No argument and no variable carries the " +
			"file, the command or the prompt."})
	codeStdinTaken = define(diag.Code{ID: "HP704", Name: "stdin-taken",
		Summary: "A script looks for the payload on a stdin that no longer has it.",
		Explanation: "In `python3 - <<'EOF'` the here-document is stdin, also after a pipe. Pass the program with " +
			"`-c`, move it to a file, or read the payload first and hand it over in a variable. Likewise, stdin can " +
			"be read only once: after `payload=$(cat)`, pipe that variable into each program."})
)

func checkInputs(h scriptedHook) {
	for _, fault := range h.faults(script.StdinTaken) {
		h.report(fault.Place, codeStdinTaken.Warnf("%s reads its program from stdin, so the program never gets the payload",
			fault.Detail).WithFix("put the program in a file, or pass it as an argument"))
	}
	if drained := h.faults(script.StdinDrained); len(drained) > 0 {
		at := drained[0].Place
		h.report(at, codeStdinTaken.Warnf("stdin has been read to its end before, so this gets nothing of the payload").
			WithFix("read it once and keep it: %s", keepsStdin.at(at)))
	}
	for _, input := range h.Inputs {
		meant, wanted := h.inputMeantBy(input)
		if !wanted || h.PassedOn || h.usesPayload() && (meant == "" || h.Escapes || h.mayRead(meant)) {
			continue
		}
		what := "passes no argument"
		if input.Variable != "" {
			what = "never sets " + input.Variable
		}
		fix := "read the JSON on stdin"
		if meant != "" {
			line := readsField.at(input.Place, meant, strings.ReplaceAll(meant, ".", `"]["`))
			fix = "read " + meant + " from the JSON on stdin: " + line
		}
		h.reportUnlessTwin(input.Place, codeInputNotGiven.Warnf(
			"%s %s, so the script never learns what the event is about", h.pass.Host, what).WithFix("%s", fix))
		return
	}
}

var hostPrefix = pattern.Lazy(`^(CURSOR|CLAUDE)_(HOOK_)?|^HOOK_`)

// inputMeantBy reports whether an argument or a variable is expected to hold the payload, or one field of it.
func (h scriptedHook) inputMeantBy(input *script.Input) (field string, wanted bool) {
	name := input.Into
	if input.Variable != "" {
		_, set := h.pass.Host.Variable(input.Variable)
		// The check of the command itself reports such a variable there.
		toldAlready := slices.ContainsFunc(h.hook.Probed.Remarks, func(remark command.Remark) bool {
			return remark.Kind == command.NeverSet && input.Inline()
		})
		if set || toldAlready {
			return "", false
		}
		name = hostPrefix().ReplaceAllString(input.Variable, "")
	}
	name = strings.TrimPrefix(name, "TOOL_INPUT_")
	field, known := h.event.FieldMeantBy(name)
	own := known && slices.Contains(h.event.Payload, strings.Split(field, ".")[0])
	switch {
	case input.Variable == "":
		if h.event.HasField("file_path") && name == "" && input.Operand {
			field, own = "file_path", true
		}
		return field, !h.usesPayload() && len(h.event.Payload) > 0 && own
	case name != input.Variable:
		// An event's name that nothing tests is only a label.
		return field, own || field == "hook_event_name" && input.Tested
	}
	// Of names without a prefix, short ones such as PATH and OUTPUT have other meanings.
	return field, !h.usesPayload() && own && strings.Contains(name, "_")
}

// usesPayload reports whether the hook does more with stdin than to empty it.
func (h scriptedHook) usesPayload() bool { return h.ReadsStdin && (len(h.Reads) > 0 || h.Escapes) }

// faults returns those of one kind.
func (h scriptedHook) faults(kind script.FaultKind) []script.Fault {
	return lists.Filter(h.Faults, func(fault script.Fault) bool { return fault.Kind == kind })
}

package check

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/english"
	"github.com/hookproof/hookproof/internal/text/lists"
)

var (
	codeFieldAbsent = define(diag.Code{ID: "HP701", Name: "payload-field-absent",
		Summary: "A script reads a field that its event's payload lacks, and never the right one.",
		Explanation: "The value is always empty, so the script exits with 0 and valid JSON, and does nothing. " +
			"`hookproof events EVENT` lists the fields. A script that also tries the right name is left alone. " +
			"`--fix` renames a field where only the name is wrong."})
	codeInputIsText = define(diag.Code{ID: "HP702", Name: "tool-input-is-text",
		Summary: "A script takes a field that holds JSON as text for an object.",
		Explanation: "On the MCP events `tool_input` is a string with JSON in it, as are `tool_output` and " +
			"`result_json`. Parse it first: `fromjson` in jq, `JSON.parse` or `json.loads`."})
)

func checkPayloadFields(h scriptedHook) {
	told := map[string]bool{}
	for _, read := range h.Reads {
		if h.isStep(read) {
			continue
		}
		if h.takesTextForObject(read) && !told[read.Path[0]] {
			told[read.Path[0]] = true
			h.report(read.Place, codeInputIsText.Warnf("on %s, %s is JSON as text, so %s is never found",
				h.event.Name, read.Path[0], read.Name()).
				WithFix("parse it first: %s", parsesField.at(read.Place, read.Path[0])))
		}
		// A payload that is passed on goes to code that was not read.
		if finds(h.event, read) || h.PassedOn || h.hasStandIn(read) {
			continue
		}
		meant, known := h.meantBy(read)
		if told[meant] || known && h.mayRead(meant) || !known && !h.isBlindWithout(read) {
			continue
		}
		told[meant] = true
		h.reportField(read, meant)
	}
	if len(told) == 0 {
		checkDecidingField(h)
	}
}

// checkDecidingField finds a field that the event lacks, and without which the hook never gets to its work.
func checkDecidingField(h scriptedHook) {
	sent := h
	if sent.Summary = h.AsSent; h.AsSent == nil || h.AsSent.PassedOn || slices.ContainsFunc(sent.Outputs, isUndecided) {
		return
	}
	consequence := "this guard never blocks"
	if !h.mayRefuse() || sent.mayRefuse() {
		if !h.works() || sent.works() {
			return
		}
		consequence = "the script never gets to its work"
	}
	for _, read := range sent.Reads {
		i := slices.IndexFunc(h.Reads, func(same *script.Read) bool { return same.Place == read.Place })
		if i < 0 || finds(h.event, read) || h.hasStandIn(h.Reads[i]) ||
			h.Escapes && h.MentionsBesideReads(read.Path[0]) {
			continue
		}
		fix := "test a field that `hookproof events " + h.event.Name + "` lists"
		if senders := h.pass.Host.EventsSending(read.Path[0]); len(senders) > 0 {
			fix = "drop this test, or register the script for " + english.OrList(senders)
		}
		h.reportUnlessTwin(read.Place, codeFieldAbsent.Warnf("the payload of %s has no %s, so %s",
			h.event.Name, read.Name(), consequence).WithFix("%s", fix))
		return
	}
}

// isUndecided reports whether an output may be a reply whose decision reading does not tell.
func isUndecided(output *script.Output) bool {
	return !output.Stderr && (output.Form == script.UnknownForm || output.Form == script.Fragment ||
		slices.ContainsFunc(output.Fields, func(f script.Field) bool { return f.Varies && host.Decides(f.Name) }))
}

// mayRefuse reports whether the hook blocks on some way that is not the handling of an error.
func (h scriptedHook) mayRefuse() bool {
	byReply := func(output *script.Output) bool { return !output.OnError && refuses(output) }
	return h.event.Blocks && (slices.ContainsFunc(h.Outputs, byReply) || h.exitsToBlock())
}

// works reports whether the hook does more than to let the action go on.
func (h scriptedHook) works() bool {
	return h.Acts || h.mayRefuse() || slices.ContainsFunc(h.Outputs, func(output *script.Output) bool {
		return !output.OnError && (output.Form != script.Reply ||
			slices.ContainsFunc(output.Fields, func(f script.Field) bool { return !host.Decides(f.Name) }))
	})
}

// isStep reports whether a read may only be the way to a field further in.
func (h scriptedHook) isStep(read *script.Read) bool {
	return slices.ContainsFunc(h.Reads, func(other *script.Read) bool {
		return len(other.Path) > len(read.Path) && slices.Equal(other.Path[:len(read.Path)], read.Path)
	})
}

func (h scriptedHook) takesTextForObject(read *script.Read) bool {
	isText := func(event host.Event) bool {
		return slices.ContainsFunc(event.PayloadFields(), func(f host.Field) bool {
			return f.Name == read.Path[0] && f.Type == host.JSONText
		})
	}
	if len(read.Path) < 2 || read.Path[1] == script.AnyElement || !isText(h.event) {
		return false
	}
	// A fallback to the text itself, or to a field that is there, shows that several shapes are tried.
	tried := slices.ContainsFunc(h.Reads, func(other *script.Read) bool {
		return slices.Contains(read.Beside, other) && len(other.Path) == 1 && finds(h.event, other)
	})
	return !tried && !slices.Contains(h.Decoded, read.Path[0]) && !h.PassedOn &&
		!h.servesOtherEvent(func(event host.Event, _ *script.Summary) bool { return !isText(event) })
}

// finds reports whether a read may find something in the event's payload.
func finds(event host.Event, read *script.Read) bool {
	switch {
	case len(read.Path) == 0:
		return true
	case read.AnyDepth:
		_, misnamed := event.FieldMeantBy(read.Path[0])
		inToolInput := event.Subject == host.SubjectTool && (!misnamed || event.HasField("tool_input."+read.Path[0]))
		return event.HasField(read.Path[0]) || inToolInput ||
			slices.ContainsFunc(event.PayloadFields(), func(f host.Field) bool { return hasMember(f, read.Path[0]) })
	case !event.HasField(read.Path[0]):
		return false
	case len(read.Path) > 1 && read.Path[0] == "tool_input" && !event.MCP:
		// The list of tools is not closed, so only a known other name for a member is wrong.
		meant, known := event.FieldMeantBy(read.Path[1])
		return !known || !strings.HasPrefix(meant, "tool_input.") || event.HasField("tool_input."+read.Path[1])
	case len(read.Path) > 2 && read.Path[1] == script.AnyElement:
		return memberMeantBy(event, read) == ""
	}
	return true
}

func hasMember(f host.Field, name string) bool {
	return slices.ContainsFunc(f.Members, func(member host.Field) bool { return member.Name == name })
}

// memberMeantBy returns the path of the member of a list's elements that a read misspells, or "".
func memberMeantBy(event host.Event, read *script.Read) string {
	for _, f := range event.PayloadFields() {
		for _, member := range f.Members {
			name := read.Path[2]
			if f.Name == read.Path[0] && member.Name != name &&
				(host.SameName(member.Name, name) || member.Name == "file_path" && name == "path") {
				return f.Name + script.AnyElement + "." + member.Name
			}
		}
	}
	return ""
}

// hasStandIn reports whether a read that finds nothing does no harm: another stands in for it,
// or it serves another event.
func (h scriptedHook) hasStandIn(read *script.Read) bool {
	return slices.ContainsFunc(read.Beside, func(other *script.Read) bool { return finds(h.event, other) }) ||
		h.servesOtherEvent(func(event host.Event, other *script.Summary) bool {
			return slices.ContainsFunc(other.Reads, func(same *script.Read) bool {
				return same.Place == read.Place && (finds(event, same) ||
					slices.ContainsFunc(same.Beside, func(beside *script.Read) bool { return finds(event, beside) }))
			})
		})
}

// meantBy returns the field that holds what a read looks for.
func (h scriptedHook) meantBy(read *script.Read) (string, bool) {
	if len(read.Path) > 2 && h.event.HasField(read.Path[0]) && read.Path[1] == script.AnyElement {
		return memberMeantBy(h.event, read), true
	}
	names := lists.Filter(read.Path, func(name string) bool { return name != script.AnyElement })
	meant, known := h.event.FieldMeantBy(names[len(names)-1])
	common := known && !slices.Contains(h.event.Payload, strings.Split(meant, ".")[0])
	if len(names) > 1 && (!known || common) {
		meant, known = h.event.FieldMeantBy(names[0])
	}
	if member, nested := strings.CutPrefix(meant, "tool_input."); nested {
		known = slices.ContainsFunc(h.pass.Host.ToolsWithInput(member), h.firesFor) &&
			(read.Path[0] != "tool_input" || !h.servesMCPTools())
	}
	return meant, known
}

// servesMCPTools reports whether the script looks for tools of MCP servers, whose input may have any member.
func (h scriptedHook) servesMCPTools() bool {
	return slices.ContainsFunc(h.Comparisons, func(c script.Comparison) bool {
		return c.Field == "tool_name" && strings.HasPrefix(strings.ToLower(c.Text), "mcp")
	})
}

// mayRead reports whether the hook reads a field, or may do so where it was not followed.
func (h scriptedHook) mayRead(path string) bool {
	name := host.Leaf(path)
	return h.Escapes && h.MentionsBesideReads(name) || slices.ContainsFunc(h.Reads, func(read *script.Read) bool {
		return read.AnyDepth && read.Path[0] == name || strings.HasPrefix(read.Name()+".", path+".")
	})
}

// isBlindWithout reports whether a field for which the event has no counterpart is one that the hook depends on:
// an exit code, or another event's subject while it reads nothing of its own.
func (h scriptedHook) isBlindWithout(read *script.Read) bool {
	if h.event.Name == "afterShellExecution" && host.SameName(read.Path[0], "exit_code") {
		return !h.inHelper(read.Place) // a shared helper may only copy it
	}
	onOtherEvent := func(other *survey.Hook) bool { return other.Event != h.hook.Event }
	if h.inHelper(read.Place) && slices.ContainsFunc(h.pass.hooksLoading(read.File), onOtherEvent) {
		return false // a helper reads it for the hooks of another event
	}
	subjects := []string{"tool_input", "file_path", "command", "prompt", "edits", "tool_name"}
	return slices.Contains(subjects, read.Path[0]) && !h.event.HasField(read.Path[0]) && len(h.siblings()) == 0 &&
		!slices.ContainsFunc(h.event.Payload, h.mayRead) && !h.mayRead("transcript_path") && !h.mayRead("hook_event_name")
}

func (h scriptedHook) reportField(read *script.Read, meant string) {
	consequence := "the value is always empty"
	if h.isGuard() && slices.Contains(h.event.Payload, strings.Split(meant, ".")[0]) {
		consequence = "this guard never blocks on it"
	}
	at, name := read.Place, read.Name()
	for _, step := range h.Reads {
		// The caret goes where the path first goes wrong.
		if len(step.Path) == 1 && strings.HasPrefix(name, step.Name()+script.AnyElement) && !finds(h.event, step) {
			at, name = step.Place, step.Name()
		}
		if len(step.Path) == 1 && step.Path[0] == read.Path[0] && !finds(h.event, step) &&
			step.File == read.File && step.Offset < read.Offset && !strings.Contains(at.File.Text[step.Offset:read.Offset], "\n") {
			at = step.Place
		}
	}
	f := codeFieldAbsent.Warnf("the payload of %s has no %s, so %s", h.event.Name, name, consequence)
	switch senders := h.pass.Host.EventsSending(read.Path[0]); {
	case name == "type" && h.event.HasField("tool_name"):
		f = f.WithFix("read tool_name for the kind of tool, or hook_event_name for the event")
	case meant != "" && h.hook.Claude:
		f = f.WithFix("read %s too, which is what %s sends", meant, h.pass.Host).WithEdits(h.readEdits(read, meant)...)
	case meant != "":
		f = f.WithFix("read %s", meant).WithEdits(h.readEdits(read, meant)...)
	case len(senders) > 0:
		f = f.WithFix("register the script for %s", english.OrList(senders))
	case !h.pass.IsCursor():
		f = f.WithFix("read a field that `hookproof events %s` lists", h.event.Name)
	default:
		f = f.WithFix("use postToolUse and postToolUseFailure, which tell success from failure")
	}
	h.reportUnlessTwin(at, f)
}

package doctor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// Payload is an input that the user wrote for the hooks of one event.
type Payload struct {
	Event string
	JSON  []byte // on one line
}

// ReadPayload reads a payload from a file. Its event is the one that it names, or else the traced one.
func ReadPayload(file string, options Options) (Payload, error) {
	doc, err := jsondoc.Read(file)
	if err != nil {
		return Payload{}, err
	}
	var line bytes.Buffer
	if !doc.Root.Is(jsondoc.Object) || json.Compact(&line, doc.Data[doc.Root.Start:doc.Root.End]) != nil {
		return Payload{}, fmt.Errorf("%s: a payload is one JSON object, without comments or trailing commas", file)
	}
	var named string
	if node := doc.Root.Get("hook_event_name"); node.Is(jsondoc.String) {
		named = node.Text
	}
	event := cmp.Or(options.Trace, named)
	switch _, known := options.Event(event); {
	case event == "":
		return Payload{}, advice.Usagef("%s has no hook_event_name: add one, or name the event with --trace", file)
	case named != "" && named != event:
		return Payload{}, advice.Usagef("%s is a payload for %s, but --trace names %s", file, named, event)
	case !known:
		return Payload{}, advice.Usagef("%s is a payload for %s, which is no event of Cursor's", file, named)
	}
	return Payload{event, line.Bytes()}, nil
}

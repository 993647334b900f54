package doctor

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/hookproof/hookproof/internal/disk/jsondoc"
	"github.com/hookproof/hookproof/internal/doctor/replay"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/advice"
)

// ReadPayload reads a payload from a file. Its event is the one that it names, or else the traced one.
func ReadPayload(file string, options Options) (replay.Action, error) {
	doc, err := jsondoc.Read(file)
	if err != nil {
		return replay.Action{}, err
	}
	if !doc.Root.Is(jsondoc.Object) || !json.Valid(doc.Data[doc.Root.Start:doc.Root.End]) {
		return replay.Action{},
			fmt.Errorf("%s: a payload is one JSON object, without comments or trailing commas", file)
	}
	named := doc.Root.Get("hook_event_name").Str()
	event := cmp.Or(options.Trace, named)
	switch described, known := options.Event(event); {
	case event == "":
		return replay.Action{},
			advice.Usagef("%s has no hook_event_name: add one, or name the event with --trace", file)
	case named != "" && named != event:
		return replay.Action{}, advice.Usagef("%s is a payload for %s, but --trace names %s", file, named, event)
	case !known:
		return replay.Action{},
			advice.Usagef("%s is a payload for %s, which is no event of %s's", file, named, described.Host)
	}
	return replay.Action{Kind: host.ActionEvent, Target: event, Payload: doc.Root, Whole: true}, nil
}

package cli

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"github.com/hookproof/hookproof/internal/doctor"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/host/hosts"
	"github.com/hookproof/hookproof/internal/text/advice"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// hostsFlag is --host, for a command that serves several hosts in one run.
type hostsFlag struct {
	Host []string `enum:"${hosts},all" default:"cursor" placeholder:"cursor|claude|codex|all" help:"The program whose hooks are meant; may be repeated. All is each that has hooks or a manifest here."`
}

// chosen returns the hosts in their usual order, and at least one. The options say where all looks for hooks.
func (f hostsFlag) chosen(where survey.Options) []*host.Host {
	chosen := lists.Filter(hosts.All, func(h *host.Host) bool {
		return slices.Contains(f.Host, h.ID) || slices.Contains(f.Host, "all") && where.For(h).SignOfUse() != ""
	})
	if len(chosen) == 0 {
		return hosts.All[:1]
	}
	return chosen
}

type liveFlags struct {
	Live bool          `help:"Put a harmless hook in each channel, and report which of them Cursor calls."`
	Wait time.Duration `default:"60s" placeholder:"60s" help:"How long --live waits for Cursor."`
	Logs string        `placeholder:"DIR" help:"Read all of Cursor's logs there: a logs folder, one launch or one file."`
}

// checkLive refuses flags that --live cannot work with. Call it before anything is written.
func (f liveFlags) checkLive(profileDir string, dryRun bool) error {
	switch {
	case f.Wait < 0:
		return advice.Usagef("--wait takes a time to wait, such as 90s or 2m")
	case f.Live && dryRun:
		return advice.Usagef("--live has no dry run: it has to put its canaries where Cursor finds them")
	case f.Live && profileDir == "":
		return advice.Usagef("--live needs a profile: set HOME, or pass --profile")
	}
	return nil
}

// live returns what --live asks of the doctor, or nil without that flag.
func (f liveFlags) live(host *Host) *doctor.Live {
	if !f.Live {
		return nil
	}
	return &doctor.Live{
		Engine: host.Engine(), Wait: f.Wait, Now: host.Now, Notes: host.notes(""), Terminal: host.Terminal(host.Stderr),
	}
}

// An unset variable in a script gives an empty value. None is taken: --project "" must
// not come to mean the profile, nor --plugin "" every plugin.

// refuseEmpty refuses an empty value of a flag or an argument that takes one text.
func refuseEmpty(parsed *kong.Context) error {
	for _, part := range parsed.Path {
		value := part.Positional
		if part.Flag != nil {
			value = part.Flag.Value
		}
		if value != nil && value.Target.Kind() == reflect.String && value.Target.String() == "" {
			return fmt.Errorf("%s is empty", value.ShortSummary())
		}
	}
	return nil
}

// decodeList adds one use of a flag to its list. Like kong's own decoder it splits at commas,
// but it refuses an empty value, where that one adds nothing.
func decodeList(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("value")
	if err != nil {
		return err
	}
	values := kong.SplitEscaped(token.String(), ',')
	if len(values) == 0 || slices.Contains(values, "") {
		return errors.New("a value is empty")
	}
	target.Set(reflect.AppendSlice(target, reflect.ValueOf(values)))
	return nil
}

// noteRepeats tells of each flag that takes one value and was given several.
func noteRepeats(host *Host, parsed *kong.Context) {
	uses := map[*kong.Flag]int{}
	for _, part := range parsed.Path {
		if part.Flag == nil || part.Flag.IsBool() || part.Flag.IsCumulative() {
			continue
		}
		uses[part.Flag]++
		if uses[part.Flag] == 2 {
			host.Notify("warning: --" + part.Flag.Name + " was given more than once, and only the last one counts")
		}
	}
}

// decodeString takes an argument byte for byte. Kong's own decoder goes through
// JSON, which would change a path that is not UTF-8.
func decodeString(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

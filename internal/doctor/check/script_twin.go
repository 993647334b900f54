package check

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
)

// reportUnlessTwin is report for a fault that only keeps a hook from doing its job on this host.
// That is a mere remark if the hook is imported, and one of the host's own does the job.
func (h scriptedHook) reportUnlessTwin(at script.Place, f diag.Finding) {
	h.report(at, h.besideTwin(f))
}

func (h scriptedHook) besideTwin(f diag.Finding) diag.Finding {
	if h.hook.Claude && slices.ContainsFunc(h.pass.Hooks(), h.isTwin) {
		f.Severity, f.Edits = diag.Info, nil
		f.Message += "; a hook for " + h.event.Host.Name + " seems to do the same job"
	}
	return f
}

// isTwin reports whether another hook is this one's counterpart: it comes at the same point, and starts a script of
// the same name, or one that loads this hook's, or the two alone share a file.
func (h scriptedHook) isTwin(other *survey.Hook) bool {
	if other.Claude || other.Script == nil || other.Source.NotLoaded != "" || len(h.Scripts) == 0 ||
		other.Source.PluginRoot() != h.hook.Source.PluginRoot() {
		return false
	}
	event, _ := h.event.Host.Event(other.Event)
	aboutTools := func(e host.Event) bool {
		return e.Subject == host.SubjectTool || e.Subject == host.SubjectCommand || e.HasField("file_path")
	}
	if event.Name != h.event.Name && (!aboutTools(event) || !aboutTools(h.event) || event.Blocks != h.event.Blocks) {
		return false
	}
	own := h.Scripts[len(h.Scripts)-1]
	return slices.ContainsFunc(other.Script.Scripts, func(file *script.File) bool {
		return file != own && host.SameName(h.jobOf(file), h.jobOf(own))
	}) || slices.Contains(other.Script.Files, own) && other.Script.Scripts[0] != h.Scripts[0] ||
		slices.ContainsFunc(h.Files, func(file *script.File) bool { return h.sharesOnlyWith(other, file) })
}

// sharesOnlyWith reports whether a file that the hook loads, and does not start, serves one other hook and no third.
func (h scriptedHook) sharesOnlyWith(other *survey.Hook, file *script.File) bool {
	loads := func(hook *survey.Hook) bool { return hook.Script != nil && slices.Contains(hook.Script.Files, file) }
	return !slices.Contains(h.Scripts, file) && loads(other) &&
		!slices.ContainsFunc(h.pass.Hooks(), func(third *survey.Hook) bool {
			return third.Command != h.hook.Command && third.Command != other.Command && loads(third)
		})
}

// jobOf returns a script's name without its extension and without the name of a host.
func (h scriptedHook) jobOf(file *script.File) string {
	name := strings.ToLower(filepath.Base(file.Path))
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return strings.NewReplacer(h.event.Host.ID, "", "claude", "", ".", "").Replace(name)
}

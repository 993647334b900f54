package probe

import (
	"slices"

	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
	"github.com/hookproof/hookproof/internal/host"
	"github.com/hookproof/hookproof/internal/text/lists"
)

// This file asks a hook's code what is worth trying. No verdict rests on it: each comes from a run.

// mayRefuse reports whether a hook comes before an action, and reading it does not show that it lets all pass.
func mayRefuse(s *survey.Survey, hook *survey.Hook) bool {
	event, _ := s.Event(hook.Event)
	code := hook.Script
	switch {
	case !event.Blocks:
		return false
	case code == nil || len(code.Gaps) > 0 || code.PassedOn:
		return true
	}
	mayBlock := func(exit script.Exit) bool { return exit.Code == host.ExitBlocks || exit.Code == script.UnknownCode }
	mayAct := func(field script.Field) bool {
		if !host.Decides(field.Name) {
			return !host.IsMessage(field.Name) // it may rewrite the action
		}
		refuses := func(value script.Literal) bool {
			return value.Text != "allow" && (value.Text != "true" || host.Refuses(field.Name, true))
		}
		return field.Varies || len(field.Values) == 0 || slices.ContainsFunc(field.Values, refuses)
	}
	return hook.FailClosed || slices.ContainsFunc(code.Exits, mayBlock) ||
		slices.ContainsFunc(code.Outputs, func(output *script.Output) bool {
			return !output.Stderr &&
				(output.Form != script.Reply || output.Open || slices.ContainsFunc(output.Fields, mayAct))
		})
}

// faultsOf returns a stopped form under each fault that could befall the hooks which stop it.
func faultsOf(stopped outcome) (forms []Form) {
	for _, hook := range stopped.stoppers {
		for _, helper := range helpersOf(hook) {
			form := stopped.Form
			form.Missing = helper
			forms = append(forms, form)
		}
	}
	if !slices.ContainsFunc(stopped.stoppers, func(hook *survey.Hook) bool { return !meetsMarks(hook) }) {
		form := stopped.Form
		form.Marked = true
		forms = append(forms, form)
	}
	return forms
}

// helpersOf returns the programs that a hook may call and a machine may lack. Whether it does call one shows when
// that is hidden. The interpreter of the guard itself is no helper: without it there is no guard to judge.
func helpersOf(hook *survey.Hook) []string {
	if hook.Script == nil {
		return nil
	}
	candidates := catalogue().Helpers
	isNoShell := func(file *script.File) bool { return command.LanguageOf(file.Path, file.Text, "") != command.Shell }
	scripts := lists.Filter(hook.Script.Scripts, func(f *script.File) bool { return f.Path != "" })
	if len(scripts) > 0 && !slices.ContainsFunc(scripts, isNoShell) {
		candidates = slices.Concat(candidates, catalogue().Runtimes)
	}
	return lists.Filter(candidates, func(program string) bool {
		namesIt := func(file *script.File) bool { return script.IndexWord(file.Text, program) >= 0 }
		return script.IndexWord(hook.Command, program) >= 0 || slices.ContainsFunc(hook.Script.Files, namesIt)
	})
}

// meetsMarks reports whether a hook would be handed byte-order marks on Windows. Our launcher drops them. A script
// that needs its #! line, or sh, does not start there at all, which is for the doctor to say.
func meetsMarks(hook *survey.Hook) bool {
	return hook.Source.Host.Shell.JoinsPayload && len(hook.Probed.Launchers) == 0 &&
		!slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool {
			return run.Direct || command.LanguageOfProgram(run.Interpreter) == command.Shell && run.Program != "bash"
		}) && slices.ContainsFunc(hook.Probed.Runs, func(run command.Run) bool { return run.Interpreter != "" })
}

package check

import (
	"github.com/hookproof/hookproof/diag"
	"github.com/hookproof/hookproof/internal/doctor/survey"
	"github.com/hookproof/hookproof/internal/record"
)

const registerStep = `in Cursor, open Customize → Plugins → "Add Plugins from Local Repository"`

var (
	codePluginDeleted = define(diag.Code{ID: "HP420", Name: "plugin-deleted",
		Summary: "A plugin that hookproof installed in the profile is gone.",
		Explanation: "Its receipt is still there. `hookproof repair` restores it from its source, and " +
			"`hookproof uninstall --plugin NAME` removes the receipt and any moved hooks."})
	codeBinding = define(diag.Code{ID: "HP421", Name: "profile-moved",
		Summary: "The profile is not the folder that an install was made in.",
		Explanation: "It was moved, copied or replaced, so update, repair and uninstall refuse to act. If the move " +
			"was intended, run `hookproof repair --rebind`."})
	codeActivation = define(diag.Code{ID: "HP422", Name: "manual-activation",
		Summary: "A portable package is prepared, and whether it is active cannot be seen.",
		Explanation: "Activate it in Cursor. `hookproof repair --attest` records your word that you did; that is " +
			"shown as attested, and never counts as observed."})
	codeStageDamaged = define(diag.Code{ID: "HP423", Name: "stage-damaged",
		Summary: "A staged marketplace is not the commit that its receipt records.",
		Explanation: "Git finds another HEAD, a damaged object, or files that differ from the commit. " +
			"`hookproof repair --mode marketplace --force` keeps a copy and stages it again. Without git, only the " +
			"files are compared with the receipt."})
	codeStage = define(diag.Code{ID: "AB7324", Name: "marketplace-registration",
		Summary: "The verdict on a staged marketplace.",
		Explanation: "- `registered` (info): Cursor's cache holds a complete download of the staged commit, or of " +
			"its version with the same files. It may still be disabled.\n" +
			"- `unregistered` (warning): it does not. No installer can do this step: " + registerStep + ", and pick " +
			"the staged folder.\n" +
			"- `corrupt` (error): the stage is not the commit that its receipt records."})
)

func checkProfileInstall(p *Pass, install *survey.Install) {
	found, repair := install.Found, repairCommand(install)
	for _, name := range install.Deleted {
		f := codePluginDeleted.Errorf("the folder of plugin %s is gone", name).
			WithFix("run %s, or %s", repair, install.Flags.Command("uninstall", "--plugin", name))
		p.Report(install.Origin, inFile(found.PluginRoot(name), f))
	}
	if install.Binding != nil {
		p.Report(install.Origin,
			codeBinding.Warnf("%v", install.Binding).WithFix("if you moved it, run %s", repair))
	}
	for _, plugin := range found.Plugins() {
		if plugin.Portable == nil || found.Mode == record.ProjectMode {
			continue
		}
		f := codeActivation.Infof("%s is prepared, and needs manual activation", plugin.Name).
			WithFix("activate it in Cursor, then run %s",
				repairCommand(install, "--attest", "--plugin", plugin.Name))
		if plugin.Portable.Attested {
			f = codeActivation.Infof("%s is active by your own word, which is no observation", plugin.Name).
				WithState(diag.Attested)
		}
		p.Report(install.Origin, inFile(found.PluginRoot(plugin.Name), f))
	}
	if len(install.Deleted) > 0 {
		return
	}
	for _, problem := range install.Stage.Problems {
		p.Report(install.Origin, codeStageDamaged.Errorf("%s", problem).
			WithFix("run %s, which keeps a copy", repairCommand(install, "--force")))
	}
	if install.Stage.VerifyErr != nil {
		p.Report(install.Origin,
			codeStageDamaged.Infof("its history was not verified: %v", install.Stage.VerifyErr))
	}
}

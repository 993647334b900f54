package install_test

import (
	"strings"
	"testing"
)

const kept = "project/.cursor/hookproof-kept/"

func TestEditsAreNeverDroppedSilently(t *testing.T) {
	w := world(t)
	install(w)
	w.Write(rule, w.Read(rule)+"And kind.\n")
	refused(t, w, "hookproof install --project .")
	w.Script(root+"/plugins/guard/guard.sh", script+"# mine\n")
	refused(t, w, "hookproof repair")
	refused(t, w, "hookproof uninstall --project .")
	w.Sh("hookproof install --project . --force | head -4")
	w.Equal("the script's copy", w.Read(kept+"1/fusengine/plugins/guard/guard.sh"), script+"# mine\n")
	w.Equal("the rule's copy", strings.HasSuffix(w.Read(kept+"1/rules/fusengine.mdc"), "And kind.\n"), true)
	w.Equal("the script", w.Read(root+"/plugins/guard/guard.sh"), script)

	w.Note("an edit that the source has taken over is no loss")
	w.Write(root+"/plugins/notes/rules/notes.mdc", "three\n")
	w.Write("source/notes/rules/notes.mdc", "three\n")
	install(w)

	w.Note("nor does an edit stand in the way of removing another plugin")
	w.Write(root+"/plugins/notes/rules/notes.mdc", "four\n")
	uninstall(w, "--plugin", "guard")
	refused(t, w, "hookproof uninstall --project .")
	w.Golden()
}

func TestAddedFilesSurvive(t *testing.T) {
	w := world(t)
	install(w)
	w.Write(root+"/plugins/guard/state/count", "7")
	w.Write(root+"/plugins/guard/__pycache__/x.pyc", "cache")
	w.Mkdir(root + "/plugins/guard/queue")
	w.Write(root+"/TODO", "mine")
	w.Write("source/guard/new.txt", "new")
	install(w)
	w.Equal("state after an update", w.Read(root+"/plugins/guard/state/count")+w.Read(root+"/TODO"), "7mine")
	w.Equal("an added folder after an update", w.Exists(root+"/plugins/guard/queue"), true)

	w.Note("the source now has a file where the state is")
	w.Write("source/guard/state", "theirs")
	refused(t, w, "hookproof install --project .")
	w.Sh("hookproof uninstall --project . | grep Kept; find .cursor -type f | sort")
	w.Golden()
}

func TestWhatIsNotOursIsNotOverwritten(t *testing.T) {
	w := world(t)
	w.Write(rule, "mine\n")
	refused(t, w, "hookproof install ../source --project . --force")
	install(w, "--no-rule")
	uninstall(w, "--force")
	w.Equal("the rule", w.Read(rule), "mine\n")
	w.Write(root+"/notes.txt", "mine")
	refused(t, w, "hookproof install ../source --project . --force")
	refused(t, w, "hookproof uninstall --project . --force")
	w.Golden()
}

func TestNobodyGetsWedged(t *testing.T) {
	const receipt = root + "/install-receipt.json"
	const rewrite = " install-receipt.json >r && mv r install-receipt.json"
	for name, damage := range map[string]string{
		"a lost receipt":               "rm install-receipt.json",
		"a conflicted receipt":         `printf '<<<<<<< HEAD\n' | cat -` + rewrite,
		"a receipt that leads outside": `sed 's|"plugins/notes/rules/notes.mdc"|"../../../outside"|'` + rewrite,
		"a lost marker":                "rm .managed-by-fusengine",
		"a lost source too":            "rm install-receipt.json local.json",
	} {
		for _, command := range []string{"install ../source", "repair", "uninstall"} {
			t.Run(name+"/"+command[:6], func(t *testing.T) {
				w := world(t)
				w.Write(hooksFile, userHooks)
				install(w)
				entry := w.Read(hooksFile)
				w.Write(root+"/plugins/guard/state", "7")
				w.Must("sh", "-c", "cd .cursor/fusengine && "+damage)
				refused(t, w, "hookproof "+command+" --project .")
				w.Must("sh", "-c", "hookproof "+command+" --project . --force")
				survives := w.Exists(root+"/plugins/guard/state") || w.Exists(kept+"1/fusengine/plugins/guard/state")
				w.Equal("state survives", survives, true)
				if command != "uninstall" {
					w.Equal("hooks.json", w.Read(hooksFile), entry)
					w.Equal("loaded", loaded(t, w, "project"), "guard notes")
					uninstall(w)
				}
				w.Equal("an entry remains", ourCommand.MatchString(w.Read(hooksFile)), false)
				w.Equal("a rule or a receipt remains", w.Exists(rule) || w.Exists(receipt), false)
			})
		}
	}
}

func TestANewerReceiptIsRefused(t *testing.T) {
	w := world(t)
	install(w)
	w.Edit(root+"/install-receipt.json", `"formatVersion": 3`, `"formatVersion": 4`)
	refused(t, w, "hookproof install ../source --project . --force")
	refused(t, w, "hookproof uninstall --project . --force")
	w.Sh("hookproof list")
	w.Golden()
}

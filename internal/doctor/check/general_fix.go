package check

const seeCursorsSchema = "; `hookproof schema hooks` prints the format"

// generalFix is the advice, by code, for a warning or an error whose check knows none that fits the case better.
var generalFix = map[string]string{
	codeNotRead.ID:          "make it readable, or move it out of the way",
	codeInvalidJSON.ID:      "correct the JSON at this place",
	codeUnreadable.ID:       "put a readable JSON file in its place",
	codeWrongShape.ID:       "correct the value" + seeCursorsSchema,
	codeVersionUnknown.ID:   `write "version": 1`,
	codeDelivery.ID:         "repair that file first",
	codeHooksFileMissing.ID: `add the file, or correct "hooks" in the manifest`,
	codePackageRejected.ID:  "correct the package's plugin.json",
	codeServerBroken.ID:     "correct the server's entry",
	codeCanaryUnobserved.ID: "remove that cause, and run this again",

	codeCrashes.ID:       "run the command by hand with a payload on stdin, which `hookproof events EVENT` shows",
	codeHangs.ID:         `make it finish sooner, or raise "timeout", which counts seconds`,
	codeFloods.ID:        "send long output to a file",
	codeExitTwo.ID:       "exit with 2 only to block, and otherwise with 0",
	codeReplyIgnored.ID:  "leave that out; `hookproof events EVENT` shows what an event reads",
	codeReplyValue.ID:    "reply with a value that `hookproof events EVENT` lists",
	codeReplyNoPlugin.ID: "print the absolute path of a plugin's folder",
}

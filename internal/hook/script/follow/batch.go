package follow

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script"
)

var (
	batchSet      = script.Pattern(`(?i)^set\s+"?(\w+)=(.*?)"?$`)
	batchVariable = script.Pattern(`(?i)%~dp0|%~?[1-9*]|%\w+%`)
	batchComment  = script.Pattern(`(?i)^(rem\b|::|echo\b|if\s+(not\s+)?exist\b)`)
)

// runBatch follows a batch file as the launcher that it nearly always is: to the first script that it starts.
// It returns nil if there is none.
func (e *evaluator) runBatch(file *script.File, args []*value) *value {
	variables := map[string]string{"%~dp0": filepath.Dir(file.Path) + "/", "%*": ""}
	for i, arg := range args {
		word, position := e.spellings(arg)[0].text, strconv.Itoa(i+1)
		variables["%"+position], variables["%~"+position] = word, word
		variables["%*"] += ` "` + word + `"`
	}
	at := script.Place{File: file}
	for written := range strings.Lines(file.Text) {
		line := batchVariable().ReplaceAllStringFunc(strings.Trim(written, "@ \t\r\n"), func(name string) string {
			if content, set := variables[strings.ToLower(name)]; set {
				return content
			}
			return hole
		})
		if set := batchSet().FindStringSubmatch(line); set != nil {
			variables["%"+strings.ToLower(set[1])+"%"] = set[2]
		} else if !batchComment().MatchString(line) && !strings.ContainsAny(line, "|<") {
			words := wordsOfLine(strings.ReplaceAll(line, `\`, "/"), at)
			for i, word := range words {
				path, found := e.findFile(word)
				if interpreter := command.Interpreter(path); found && i > 0 && interpreter != "" {
					e.leaveOut(at, "of this batch file, only the script that it starts was read")
					return e.runScript(path, interpreter, words[i+1:], at)
				}
			}
		}
		at.Offset += len(written)
	}
	return nil
}

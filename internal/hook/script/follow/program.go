package follow

import (
	"slices"
	"strings"

	"github.com/hookproof/hookproof/internal/hook/command"
	"github.com/hookproof/hookproof/internal/hook/script/ir"
	"github.com/hookproof/hookproof/internal/hook/script/parse"
)

type programKey struct {
	language command.Language
	text     string
}

// program is a text in the intermediate form.
type program struct {
	parse.Program
	literals string
}

// program translates a text, and adds its literals to the summary once.
func (e *evaluator) program(lang command.Language, text string) *program {
	p := e.reader.programs.get(programKey{lang, text}, func() *program {
		p := &program{Program: parse.Text(lang, text), literals: text}
		if p.Root != nil {
			p.literals = wordsOf(p.Root, ir.Text, ir.Regex)
		}
		return p
	})
	if !e.loaded[p] {
		e.summary.Literals = append(e.summary.Literals, p.literals)
		e.loaded[p] = true
	}
	return p
}

// wordsOf joins the texts of the nodes of some kinds.
func wordsOf(root *ir.Node, kinds ...ir.Kind) string {
	var words strings.Builder
	for node := range root.All() {
		if slices.Contains(kinds, node.Kind) {
			words.WriteString(node.Text)
			words.WriteByte('\n')
		}
	}
	return words.String()
}

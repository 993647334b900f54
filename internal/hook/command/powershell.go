package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookproof/hookproof/internal/text/lists"
)

// The texts of the NotPowerShell remarks on commands that PowerShell reads well alone, but not where Cursor puts them.
const (
	LacksCallOperator = "a program without &" // it starts with a quote, a variable or a bracket
	CommentHidesBrace = "a final comment"
)

// onWindows follows a command as PowerShell does in `PAYLOAD | & { $input | COMMAND }`, which Cursor's
// CLI runs. One that does not parse there gets a remark, and is then read as its author meant it.
func (r *resolver) onWindows(f frame, start state) {
	f.stdin = PayloadAlways
	tokens := lexPowerShell(f.text, 0, len(f.text))
	if construct := shSyntax(f.text, tokens); construct != "" {
		r.remark(NotPowerShell, construct)
		if file, err := parse(f.text, syntax.LangBash); err == nil {
			r.list(f, file.Stmts, start)
		}
		return
	}
	r.powerShellCode(f, start, 0, len(f.text))
	r.lostPayload()
	if len(tokens) == 0 || tokens[len(tokens)-1].kind == tokenBroken {
		return
	}
	if isExpression(f.text, tokens[0]) {
		r.remark(NotPowerShell, LacksCallOperator)
	}
	if end := tokens[len(tokens)-1].end; strings.Contains(f.text[end:], "#") {
		r.remark(NotPowerShell, CommentHidesBrace)
	}
}

// isExpression reports whether a command that starts with a token is a value to PowerShell, and no call.
func isExpression(text string, first token) bool {
	return first.kind == tokenBlock || first.kind == tokenGroup || strings.IndexByte(`'"[$@`, text[first.start]) >= 0
}

// shSyntax returns the first construct that shows tokens to be meant for sh.
func shSyntax(text string, tokens []token) string {
	head := true
	for i, t := range tokens {
		source := t.in(text)
		_, _, assigns := word{text: source}.assignment()
		switch {
		case head && assigns:
			return "NAME=value"
		case head && lists.Has("[ [[ test export env exec source command eval unset nohup true false :", source),
			i == 0 && lists.Has("if for while case !", source), t.kind == tokenRedirect && source[0] == '<':
			return source
		case i == 0 && t.kind == tokenGroup && !strings.Contains(source, "Join-Path"):
			return "( … )"
		case i == 0 && t.kind == tokenBlock && !strings.Contains(strings.ToLower(source), "$input"):
			return "{ …; }"
		case slices.ContainsFunc(t.parts, hasShOperator):
			return "${NAME:-default}"
		}
		head = t.kind == tokenOperator
	}
	return ""
}

func hasShOperator(p tokenPart) bool { return p.variable && strings.ContainsAny(p.text, "-=+?%#") }

// powerShellCode follows the statements in f.text[start:end].
func (r *resolver) powerShellCode(f frame, s state, start, end int) state {
	tokens := lexPowerShell(f.text, start, end)
	top, given := f.depth == 0, f.stdin
	conditional := s.conditional
	if !top && f.powerShell == "" {
		f.stdin = PayloadNever // in a block, only $input carries it
	}
	inherited := f.stdin
	if top {
		inherited = PayloadNever // the payload is piped into the first command
	}
	for len(tokens) > 0 {
		r.steps++
		if r.steps > maxSteps || f.depth > 2*maxDepth {
			r.remark(Dynamic, "")
			break
		}
		// Where a command starts, & calls it.
		n := 1 + slices.IndexFunc(tokens[1:], func(t token) bool { return t.kind == tokenOperator })
		if first := tokens[0].in(f.text); tokens[0].kind == tokenOperator && first != "&" {
			tokens = tokens[1:]
			continue
		}
		if n == 0 {
			n = len(tokens)
		}
		isInput := strings.EqualFold(f.text[tokens[0].start:tokens[n-1].end], "$input")
		if !isInput {
			s = r.powerShellCommand(f, s, tokens[:n])
		}
		if n == len(tokens) {
			break
		}
		operator := tokens[n].in(f.text)
		f.stdin, f.cutOff = inherited, top && operator != "|"
		switch operator {
		case "|":
			f.stdin = PayloadNever
			if isInput {
				f.stdin = given
			}
		case "&&", "||":
			if f.powerShell == "" {
				r.remark(NotPowerShell, operator)
			}
			s.conditional = s.conditional || operator == "||"
		default:
			s.conditional = conditional
		}
		tokens = tokens[n+1:]
	}
	return s
}

// powerShellCommand follows one element of a pipeline.
func (r *resolver) powerShellCommand(f frame, s state, tokens []token) state {
	called := f.depth == 0 && f.stdin == PayloadAlways
	if first := tokens[0].in(f.text); first == "&" || first == "." {
		called, tokens = true, tokens[1:]
	}
	if len(tokens) == 0 {
		return s
	}
	if last := tokens[len(tokens)-1]; last.kind == tokenBroken {
		r.remark(Syntax, notClosed)
		return s
	}
	inner := f
	inner.depth++
	switch first := tokens[0]; {
	case first.kind == tokenBlock:
		return r.powerShellCode(inner, s, first.start+1, first.end-1)
	case lists.Has("if try foreach for while switch trap", strings.ToLower(first.in(f.text))):
		for _, t := range tokens {
			if t.kind == tokenBlock {
				s = *merge(&s, new(r.powerShellCode(inner, *decides(s).ok, t.start+1, t.end-1)))
			} else if t.kind == tokenGroup && strings.Contains(strings.ToLower(t.in(f.text)), "test-path") {
				r.test(s, r.powerShellWords(f, s, lexPowerShell(f.text, t.start+1, t.end-1))...)
			}
		}
		return s
	case !called && len(first.parts) > 0 && first.parts[0].variable:
		return r.powerShellAssignment(f, s, tokens)
	case !called && (first.kind != tokenWord || isExpression(f.text, first)):
		return s
	}
	argv := r.powerShellWords(f, s, tokens)
	if len(argv) == 0 {
		return s
	}
	name := strings.ToLower(argv[0].text)
	verb, noun, _ := strings.Cut(name, "-")
	switch operands := withoutOptions(argv[1:]); {
	case lists.Has("cd chdir sl pushd set-location push-location", name):
		if len(operands) > 0 {
			return r.changeDir(s, operands[0])
		}
	case lists.Has("echo exit return break throw cat type ls dir rm cp mv mkdir sleep tee pwd date "+
		"sort select where % ? iex iwr irm start", name):
	case noun != "" && !strings.ContainsAny(noun, `./\`) && lists.Has("get set add out write new remove test invoke "+
		"start stop select where foreach convertfrom convertto join split import export copy move pop "+
		"resolve tee format", verb):
	case f.powerShell != "" && LanguageOfName(name) == PowerShell:
		script := argv[0].withText(slashed(argv[0].text))
		r.emit(f, s, launch{argv: argv, program: word{text: f.powerShell}, interpreter: "pwsh",
			script: &script, args: argv[1:]})
	default:
		r.invoke(f, s, argv)
	}
	return s
}

// powerShellAssignment follows `$name = value`, where it is one word or dynamic.
func (r *resolver) powerShellAssignment(f frame, s state, tokens []token) state {
	at := strings.IndexByte(f.text[tokens[0].start:tokens[len(tokens)-1].end], '=')
	if at < 0 {
		return s
	}
	name, exported := powerShellName(tokens[0].parts[0].text)
	value := unknown("$" + tokens[0].parts[0].text)
	right := lexPowerShell(f.text, tokens[0].start+at+1, tokens[len(tokens)-1].end)
	if len(right) == 1 && right[0].kind == tokenWord && strings.IndexByte(`'"$`, f.text[right[0].start]) >= 0 {
		value = r.powerShellWords(f, s, right)[0]
	}
	return s.assign(name, value, exported)
}

// powerShellName returns the key of a variable in state. Names have no letter
// case, and PowerShell's own are kept apart from the environment's.
func powerShellName(written string) (name string, environment bool) {
	name = strings.ToUpper(written)
	if name, ok := strings.CutPrefix(name, "ENV:"); ok {
		return name, true
	}
	return "$" + name, false
}

// powerShellWords expands a command's tokens, leaving out its redirections.
func (r *resolver) powerShellWords(f frame, s state, tokens []token) []word {
	var words []word
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		source := t.in(f.text)
		w := word{span: f.span(t.start, t.end)}
		switch t.kind {
		case tokenRedirect:
			if !strings.HasSuffix(source, "&1") && i+1 < len(tokens) {
				i++
				if tokens[i].in(f.text) == "/dev/null" && f.powerShell == "" {
					r.remark(NotPowerShell, "/dev/null")
				}
			}
			continue
		case tokenWord:
			for _, part := range t.parts {
				w.add(r.powerShellPart(f, s, part))
			}
		default:
			w.add(unknown(source))
		}
		if (source[0] == '~' || len(words) == 0) && strings.HasPrefix(slashed(w.text), "~/") {
			if len(words) > 0 && f.powerShell == "" && !strings.EqualFold(words[0].text, "cd") {
				r.remark(NotPowerShell, "~")
			}
			home := r.lookup(s, "HOME")
			w.inherit(home)
			w.text = home.text + w.text[1:]
		}
		n := len(words)
		if n > 0 && t.kind == tokenWord && tokens[i-1].kind == tokenWord && tokens[i-1].end == t.start {
			// PowerShell ends a word at its closing quote, where sh goes on.
			r.remark(NotPowerShell, `"…"/path`)
			words[n-1].add(w)
			words[n-1].span.End = max(words[n-1].span.End, w.span.End)
			continue
		}
		words = append(words, w)
	}
	return words
}

func (r *resolver) powerShellPart(f frame, s state, part tokenPart) word {
	if part.code {
		return unknown("$(" + part.text + ")")
	}
	if !part.variable {
		if strings.Contains(part.text, rootMark) {
			r.rootWithin(part.quotes)
		}
		return word{text: part.text}
	}
	name, environment := powerShellName(part.text)
	if v, ok := s.vars[name]; ok {
		return v.word
	}
	switch {
	case environment:
		return r.use(s, name, "$"+part.text)
	case name == "$HOME" || name == "$PWD":
		return r.lookup(s, name[1:])
	case lists.Has("$NULL $TRUE $FALSE $INPUT $ARGS $_ $PID $LASTEXITCODE $PSSCRIPTROOT $PSHOME $PROFILE", name) ||
		!syntax.ValidName(part.text):
		return unknown("$" + part.text)
	}
	value := r.use(s, part.text, "$"+part.text)
	if value.neverSet == 0 && f.powerShell == "" {
		r.remark(NotPowerShell, "$"+part.text)
	}
	return value
}

package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// function is a shell function, with the text that declared it.
type function struct {
	frame frame
	body  *syntax.Stmt
}

// list follows statements that run one after the other.
func (r *resolver) list(f frame, stmts []*syntax.Stmt, s state) outcome {
	result := succeeds(s)
	tolerated := f.tolerated
	for i, stmt := range stmts {
		exits, before := r.exits, s
		f.tolerated = tolerated || i < len(stmts)-1
		result = r.stmt(f, stmt, s)
		next := result.either()
		if next == nil {
			break
		}
		s = *next
		if r.exits == exits {
			s.conditional, s.ifPresent = before.conditional, before.ifPresent // every branch leads here
		}
	}
	return result
}

// then follows stmts if the branch that leads to them can be taken.
func (r *resolver) then(f frame, s *state, stmts ...*syntax.Stmt) outcome {
	if s == nil {
		return outcome{}
	}
	return r.list(f, stmts, *s)
}

// subshell follows statements whose changes, and exits, stay among themselves.
func (r *resolver) subshell(f frame, s state, stmts ...*syntax.Stmt) outcome {
	exits := r.exits
	result := r.list(f, stmts, s)
	r.exits = exits
	if result.ok != nil && result.ok.conditional {
		return decides(s)
	}
	return mayFail(s)
}

func (r *resolver) stmt(f frame, stmt *syntax.Stmt, s state) outcome {
	r.work += len(f.source(stmt)) / 8 // less, since nested statements count the same text again
	r.steps++
	if r.steps > maxSteps || r.work > maxWork {
		r.remark(Dynamic, "")
		return outcome{}
	}
	outer := f
	if stmt == f.appended && f.stdin != PayloadNever {
		f.stdin = PayloadAlways
	}
	if stmt.Background {
		f.cutOff, f.stdin = f.cutOff || f.stdin != PayloadNever, PayloadNever
	}
	for _, redirect := range stmt.Redirs {
		target := r.value(outer, &s, redirect.Word)
		switch redirect.Op {
		case syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			if (redirect.N == nil || redirect.N.Value == "0") && target.text != "/dev/stdin" && target.text != "0" {
				f.stdin, f.cutOff = PayloadNever, false
			}
		default:
			if redirect.Op != syntax.DplOut {
				r.writes(s, target)
			}
			r.made = append(r.made, r.locate(s, target).text)
			stderr := redirect.Op == syntax.RdrAll || redirect.N != nil && redirect.N.Value == "2"
			f.silenced = f.silenced || stderr && target.text == "/dev/null"
		}
	}
	exits := r.exits
	var result outcome
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		result = r.call(outer, f, call, s)
	} else {
		result = r.compound(f, stmt.Cmd, s)
	}
	switch {
	case stmt.Background:
		r.exits = exits
		return succeeds(s)
	case stmt.Negated:
		return outcome{result.failed, result.ok}
	}
	return result
}

func (r *resolver) compound(f frame, cmd syntax.Command, s state) outcome {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		return r.binary(f, cmd, s)
	case *syntax.Block:
		return r.list(f, cmd.Stmts, s)
	case *syntax.Subshell:
		return r.subshell(f, s, cmd.Stmts...)
	case *syntax.IfClause:
		return r.ifClause(f, cmd, s)
	case *syntax.CaseClause:
		r.value(f, &s, cmd.Word)
		result := decides(s)
		for _, item := range cmd.Items {
			result = result.or(r.then(f, decides(s).ok, item.Stmts...))
		}
		return result
	case *syntax.WhileClause:
		return decides(s).or(r.then(f, decides(s).ok, slices.Concat(cmd.Cond, cmd.Do)...))
	case *syntax.ForClause:
		if loop, ok := cmd.Loop.(*syntax.WordIter); ok {
			r.fields(f, &s, loop.Items)
			s = s.assign(loop.Name.Value, unknown("$"+loop.Name.Value), false)
		}
		return decides(s).or(r.then(f, decides(s).ok, cmd.Do...))
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			r.functions[cmd.Name.Value] = function{f, cmd.Body}
		}
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return r.stmt(f, cmd.Stmt, s)
		}
	case *syntax.DeclClause:
		for _, assign := range cmd.Args {
			s = r.assignment(f, s, assign, cmd.Variant.Value == "export")
		}
	case *syntax.TestClause:
		for node := range syntax.Preorder(cmd) {
			if operand, ok := node.(*syntax.Word); ok {
				r.noteTested(operand)
				r.test(s, r.value(f, &s, operand))
			}
		}
		if test, ok := cmd.X.(*syntax.UnaryTest); ok {
			if operand, ok := test.X.(*syntax.Word); ok {
				return r.fileTest(s, test.Op.String(), r.value(f, &s, operand))
			}
		}
		return decides(s)
	case *syntax.ArithmCmd, *syntax.LetClause:
		r.sourced = true
		return decides(s)
	case *syntax.CoprocClause:
		r.remark(Dynamic, f.source(cmd))
	}
	return succeeds(s)
}

func (r *resolver) ifClause(f frame, clause *syntax.IfClause, s state) outcome {
	if len(clause.Cond) == 0 {
		return r.list(f, clause.Then, s)
	}
	cond := r.list(f, clause.Cond, s)
	if cond.ok != nil && cond.failed != nil && (s.conditional || cond.ok.ifPresent+cond.failed.ifPresent == "") {
		cond = outcome{decides(*cond.ok).ok, decides(*cond.failed).ok}
	}
	result := r.then(f, cond.ok, clause.Then...)
	if clause.Else != nil && cond.failed != nil {
		return result.or(r.ifClause(f, clause.Else, *cond.failed))
	}
	return result.or(outcome{ok: cond.failed})
}

func (r *resolver) binary(f frame, cmd *syntax.BinaryCmd, s state) outcome {
	first := len(r.Runs)
	switch cmd.Op {
	case syntax.AndStmt:
		needed := f
		needed.tolerated = false
		left := r.stmt(needed, cmd.X, s)
		return r.then(f, left.ok, cmd.Y).or(outcome{failed: left.failed})
	case syntax.OrStmt:
		attempt := f
		attempt.tolerated = true
		left := r.stmt(attempt, cmd.X, s)
		if left.ok != nil && f.source(cmd.Y) == "exit 0" && strings.HasPrefix(f.source(cmd.X), "cd ") {
			r.test(s, left.ok.dir) // the folder is optional
		}
		fallback := len(r.Runs)
		result := r.then(f, left.failed, cmd.Y).or(outcome{ok: left.ok})
		if slices.ContainsFunc(r.Runs[fallback:], func(run Run) bool { return run.Script != "" }) {
			// With another script to fall back on, the first one is optional.
			for i := first; i < fallback; i++ {
				r.Runs[i].Conditional, r.Runs[i].IfPresent, r.Runs[i].ProgramUnsure = true, false, true
			}
		}
		return result
	}
	r.subshell(f, s, cmd.X)
	if !forwards(cmd.X) {
		f.stdin, f.cutOff = PayloadNever, false
	}
	r.subshell(f, s, cmd.Y)
	return decides(s)
}

// forwards reports whether stmt copies its input to its output.
func forwards(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(stmt.Redirs) == 0 && len(call.Args) > 0 &&
		(call.Args[0].Lit() == "tee" || call.Args[0].Lit() == "cat" && len(call.Args) == 1)
}

// call follows a simple command. Its words are expanded in outer, before its
// redirections and its own assignments take effect.
func (r *resolver) call(outer, f frame, call *syntax.CallExpr, s state) outcome {
	if len(call.Args) > 0 {
		if name := outer.source(call.Args[0]); name == "[" || name == "test" {
			r.noteTested(call)
		}
	}
	runs := len(r.Runs)
	argv := r.fields(outer, &s, call.Args)
	own := s
	for _, assign := range call.Assigns {
		own = r.assignment(outer, own, assign, len(argv) > 0)
	}
	if len(argv) == 0 {
		if len(r.Runs) > runs {
			return mayFail(own)
		}
		return succeeds(own)
	}
	if fn, ok := r.functions[argv[0].text]; ok && f.depth < maxDepth {
		fn.frame.depth, fn.frame.stdin, fn.frame.cutOff = f.depth+1, f.stdin, f.cutOff
		own.args = append([]word{unknown("$0")}, argv[1:]...)
		after := *merge(r.stmt(fn.frame, fn.body, own).either(), &s)
		after.args = s.args
		return decides(after)
	}
	return r.simpleCommand(f, s, own, argv)
}

func (r *resolver) assignment(f frame, s state, assign *syntax.Assign, export bool) state {
	switch {
	case assign.Name == nil:
		r.sourced = r.sourced || assign.Value != nil && assign.Value.Lit() == "" // as in export $(cat .env)
		return s
	case assign.Naked:
		if v, ok := s.vars[assign.Name.Value]; ok && export {
			v.exported = true
			return s.with(assign.Name.Value, v)
		}
		return s
	}
	value := r.value(f, &s, assign.Value)
	if assign.Append || assign.Array != nil || assign.Index != nil {
		value = unknown("$" + assign.Name.Value)
	}
	return s.assign(assign.Name.Value, value, export)
}

package concurrent

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// plain is an interleaving interpreter that rewrites syntax, and tries every thread at every step.
type plain struct {
	tree     *while.Program
	alphabet lts.Alphabet
	shared   map[ir.VarID]bool
}

// term is what is left to do. An atomic in it whose Label is "begun" holds the others off.
type term = []*while.Stmt

type outcome struct {
	label string // "" if it is silent
	rest  term
	state *ir.State // nil after a fault
}

func uses(s *while.Stmt) []ir.VarID {
	if s.Kind == while.Assign || s.Kind == while.Read {
		return append(slices.Collect(s.Expr.Vars()), s.Var)
	}
	return slices.Collect(s.Expr.Vars())
}

func each(block term, visit func(*while.Stmt)) {
	for _, s := range block {
		visit(s)
		each(s.Body, visit)
		each(s.Else, visit)
	}
}

func newPlain(tree *while.Program, alphabet lts.Alphabet) *plain {
	p := &plain{tree, alphabet, map[ir.VarID]bool{}}
	each(tree.Body, func(writer *while.Stmt) {
		each(tree.Body, func(user *while.Stmt) {
			if (writer.Kind == while.Assign || writer.Kind == while.Read) && writer.Thread != 0 && user.Thread != 0 && writer.Thread != user.Thread {
				p.shared[writer.Var] = p.shared[writer.Var] || slices.Contains(uses(user), writer.Var)
			}
		})
	})
	return p
}

// done reports whether a term has no step left.
func done(t term) bool {
	return !slices.ContainsFunc(t, func(s *while.Stmt) bool { return s.Kind.IsStep() || !done(s.Body) })
}

func locked(t term) bool {
	return len(t) > 0 && !done(t[:1]) && (t[0].Label == "begun" && t[0].Kind == while.Atomic ||
		t[0].Kind == while.Par && slices.ContainsFunc(t[0].Body, func(thread *while.Stmt) bool { return locked(thread.Body) }))
}

func (p *plain) steps(t term, state *ir.State) (outcomes []outcome) {
	for len(t) > 0 && done(t[:1]) {
		t = t[1:]
	}
	if len(t) == 0 {
		return nil
	}
	s, rest := t[0], t[1:]
	within := func(inner term, rebuild func(term) *while.Stmt) {
		for _, o := range p.steps(inner, state) {
			outcomes = append(outcomes, outcome{o.label, slices.Concat(term{rebuild(o.rest)}, rest), o.state})
		}
	}
	emit := func(suffix string, next term, state *ir.State) {
		kept := p.alphabet == lts.AllLabels || suffix == ".fault" || p.alphabet == lts.Decisions && suffix != "" ||
			p.alphabet == lts.Shared && slices.ContainsFunc(uses(s), func(v ir.VarID) bool { return p.shared[v] })
		outcomes = append(outcomes, outcome{map[bool]string{true: s.Label + suffix}[kept], slices.Concat(next, rest), state})
	}
	set := func(value arith.Int) {
		changed := state.Clone()
		changed.Set(s.Var, value)
		emit("", nil, changed)
	}
	var value arith.Int
	if s.Expr != nil {
		value, _ = state.Eval(s.Expr)
	}
	switch holds := !value.IsZero(); s.Kind {
	case while.Par, while.Thread:
		for i, thread := range s.Body {
			if !locked(t) || locked(thread.Body) {
				within(thread.Body, func(body term) *while.Stmt {
					return &while.Stmt{Kind: while.Par, Body: slices.Replace(slices.Clone(s.Body), i, i+1, &while.Stmt{Kind: while.Thread, Body: body})}
				})
			}
		}
	case while.Atomic:
		within(s.Body, func(body term) *while.Stmt { return &while.Stmt{Kind: while.Atomic, Label: "begun", Body: body} })
	case while.If, while.While:
		switch {
		case !holds:
			emit(".F", s.Else, state)
		case s.Kind == while.If:
			emit(".T", s.Body, state)
		default:
			emit(".T", slices.Concat(s.Body, term{s}), state)
		}
	case while.Assign:
		set(value)
	case while.Read:
		values, _ := s.Range.Values(10)
		for _, v := range values {
			set(v)
		}
	case while.Assert, while.Await, while.Skip, while.Print:
		if holds || s.Kind == while.Skip || s.Kind == while.Print {
			emit("", nil, state)
		} else if s.Kind == while.Assert {
			emit(".fault", nil, nil)
		}
	}
	return outcomes
}

func spell(t term) (key string) {
	for _, s := range t {
		if s.Kind.IsStep() {
			key += fmt.Sprint(s.Pos.Line, ":", s.Pos.Col, " ")
		} else if !done(term{s}) {
			key += fmt.Sprint(s.Kind, s.Label == "begun", "(", spell(s.Body), ")")
		}
	}
	return key
}

// words returns the k-words of all runs, or nil if there are too many states.
func (p *plain) words(k int) []string {
	type node struct {
		outcome
		window []string
	}
	var todo []node
	for a := range int64(2) {
		state := &ir.State{Values: make([]arith.Int, len(p.tree.Vars)), Has: make([]bool, len(p.tree.Vars))}
		for _, input := range p.tree.Inputs { // there is at most one
			state.Set(input.Var, arith.Of(a))
		}
		todo = append(todo, node{outcome: outcome{rest: p.tree.Body, state: state}})
	}
	words, seen := map[string]bool{}, map[string]bool{}
	slide := func(window []string, label string) []string {
		if window = append(slices.Clip(window), label); len(window) < k {
			return window
		}
		words[strings.Join(window, " ")] = true
		return window[1:]
	}
	for ; len(todo) > 0; todo = todo[1:] {
		n := todo[0]
		if n.label != "" {
			n.window = slide(n.window, n.label)
		}
		if n.state == nil || done(n.rest) {
			for len(n.window) > 0 && n.window[0] != "ε" {
				n.window = slide(n.window, "ε")
			}
			continue
		}
		key := fmt.Sprint(spell(n.rest), n.window, n.state.Key())
		if len(seen) > 8000 {
			return nil
		} else if seen[key] {
			continue
		}
		seen[key] = true
		outcomes := p.steps(n.rest, n.state)
		if len(outcomes) == 0 {
			outcomes = []outcome{{label: "deadlock.fault"}}
		}
		for _, o := range outcomes {
			todo = append(todo, node{o, n.window})
		}
	}
	return append([]string{}, slices.Sorted(maps.Keys(words))...)
}

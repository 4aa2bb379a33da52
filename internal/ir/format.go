package ir

import (
	"fmt"
	"strings"

	"github.com/sempath/sempath/lts"
)

// Format spells e as source code, with no more parentheses than it needs.
// A Fit does not show, as it does not in C.
func Format(e *Expr, vars []Var) string {
	f := formatter{vars: vars}
	f.expr(e, 0)
	return f.String()
}

type formatter struct {
	strings.Builder
	vars []Var
}

func (f *formatter) expr(e *Expr, context int) {
	own := e.Op.Precedence()
	if own < context {
		f.WriteByte('(')
		defer f.WriteByte(')')
	}
	//exhaustive:ignore // the table of ops spells the infix ones
	switch e.Op {
	case Const:
		f.WriteString(e.Value.String())
	case Load:
		f.WriteString(f.vars[e.Var].Name)
	case Elem:
		array, _, _ := strings.Cut(f.vars[e.Var].Name, "[")
		f.WriteString(array + "[")
		f.expr(e.X, 0)
		f.WriteByte(']')
	case Fit:
		f.expr(e.X, context)
	case Wrap:
		f.WriteString("wrap(")
		f.expr(e.X, 0)
		f.WriteByte(')')
	case Float:
		w, fn := e.floatFunc()
		fmt.Fprintf(f, "f%d.%s(", w, floatNames[fn])
		if f.expr(e.X, 0); fn < FSqrt {
			f.WriteString(", ")
			f.expr(e.Y, 0)
		}
		f.WriteByte(')')
	case Neg, Not:
		f.WriteString(e.Op.Symbol())
		f.expr(e.X, own)
	case Cond:
		f.expr(e.X, own+1)
		f.WriteString(" ? ")
		f.expr(e.Y, own)
		f.WriteString(" : ")
		f.expr(e.Z, own)
	default:
		f.expr(e.X, own)
		f.WriteString(" " + e.Op.Symbol() + " ")
		f.expr(e.Y, own+1)
	}
}

// String dumps the program, one node a line.
func (p *Program) String() string {
	var b strings.Builder
	for _, input := range p.Inputs {
		fmt.Fprintf(&b, "input %s in %s\n", p.Vars[input.Var].Name, input.Range)
	}
	fmt.Fprintf(&b, "entry %d\n", p.Entry)
	for i := range p.Nodes[1:] {
		at := lts.Node(i + 1)
		fmt.Fprintf(&b, "%d: %s", at, p.formatAction(&p.Nodes[at]))
		separator := ""
		for e := range p.Edges(at) {
			fmt.Fprintf(&b, "%s [%s] -> %d", separator, p.Graph.Info(e.Label).Name(), e.To)
			separator = " else"
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func (p *Program) formatAction(n *Node) string {
	switch n.Action {
	case Assign:
		return p.Vars[n.Var].Name + " := " + Format(n.Expr, p.Vars)
	case Store:
		return Format(&Expr{Op: Elem, Var: n.Var, X: n.Index}, p.Vars) + " := " + Format(n.Expr, p.Vars)
	case Print:
		return "print " + Format(n.Expr, p.Vars)
	case Assert:
		return "assert " + Format(n.Expr, p.Vars)
	case Read:
		return [...]string{FromInput: "read ", FromSchedule: "schedule ", Havoc: "havoc "}[n.Source] + p.Vars[n.Var].Name + " in " + n.Range.String()
	case Branch:
		return "if " + Format(n.Expr, p.Vars)
	case Skip:
	}
	return "skip"
}

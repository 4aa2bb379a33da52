package ir

import (
	"fmt"
	"strings"

	"github.com/sempath/sempath/lts"
)

var symbols = [...]string{
	Neg: "-", Not: "!", Mul: "*", Div: "/", Rem: "%", Add: "+", Sub: "-", Shl: "<<", Shr: ">>",
	Lt: "<", Le: "<=", Gt: ">", Ge: ">=", Eq: "==", Ne: "!=", BitAnd: "&", BitXor: "^", BitOr: "|",
	And: "&&", Or: "||", Fit: "",
}

// precedences are C's. A greater number binds more tightly.
var precedences = [...]int{
	Const: 13, Load: 13, Elem: 13, Wrap: 13, Fit: 13, Neg: 12, Not: 12, Mul: 11, Div: 11, Rem: 11, Add: 10, Sub: 10,
	Shl: 9, Shr: 9, Lt: 8, Le: 8, Gt: 8, Ge: 8, Eq: 7, Ne: 7, BitAnd: 6, BitXor: 5, BitOr: 4, And: 3, Or: 2, Cond: 1,
}

// Symbol returns the operator as source code spells it.
func (op Op) Symbol() string { return symbols[op] }

// Precedence ranks operators as C does. A greater number binds more tightly.
func (op Op) Precedence() int { return precedences[op] }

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
		return "read " + p.Vars[n.Var].Name + " in " + n.Range.String()
	case Branch:
		return "if " + Format(n.Expr, p.Vars)
	default:
		return "skip"
	}
}

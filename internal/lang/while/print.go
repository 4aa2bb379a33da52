package while

import (
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
)

// maxIndent keeps the text of a deeply nested program in proportion to the program.
const maxIndent = 40

// Format spells a program with one statement a line, so that [Parse] reads the
// same tree back. It keeps the labels that the source gave, and no comment.
func Format(tree *Program) string {
	p := printer{vars: tree.Vars}
	var inputs []string
	for _, input := range tree.Inputs {
		inputs = append(inputs, p.decl(input.Var, input.Range))
	}
	if len(inputs) > 0 {
		p.line("input " + strings.Join(inputs, ", ") + ";")
	}
	p.block(tree.Body)
	return p.String()
}

// Head spells a simple statement, or the head of an if or a while, without its label.
func (s *Stmt) Head(vars []ir.Var) string {
	p := printer{vars: vars}
	return keywordOf[s.Kind] + p.core(s)
}

var keywordOf = map[Kind]string{If: "if ", While: "while "}

type printer struct {
	strings.Builder
	vars  []ir.Var
	depth int
}

func (p *printer) line(text string) {
	p.WriteString(strings.Repeat("  ", min(p.depth, maxIndent)) + text + "\n")
}

func (p *printer) block(block []*Stmt) {
	for _, s := range block {
		switch s.Kind {
		case If, While:
			p.compound(s)
		case Atomic:
			p.line("atomic {")
			p.nested(s.Body)
			p.line("}")
		case Par:
			opening := "par {"
			for _, thread := range s.Body {
				p.line(opening)
				p.nested(thread.Body)
				opening = "} || {"
			}
			p.line("}")
		case Assign, Skip, Print, Assert, Read, Await, Thread:
			p.line(p.labelled(s) + ";")
		}
	}
}

func (p *printer) nested(block []*Stmt) {
	p.depth++
	p.block(block)
	p.depth--
}

// compound goes through a chain of else-ifs in a loop, as they are not nesting.
func (p *printer) compound(s *Stmt) {
	for opening := ""; ; opening, s = "} else ", s.Else[0] {
		p.line(opening + keywordOf[s.Kind] + "(" + p.labelled(s) + ") {")
		p.nested(s.Body)
		if len(s.Else) != 1 || s.Else[0].Kind != If {
			break
		}
	}
	if len(s.Else) > 0 {
		p.line("} else {")
		p.nested(s.Else)
	}
	p.line("}")
}

func (p *printer) labelled(s *Stmt) string {
	if s.Label == "" || slices.ContainsFunc([]rune(s.Label), func(r rune) bool { return !inWord(r) }) {
		return p.core(s) // the label was made from the position
	}
	return "[" + p.core(s) + "]" + s.Label
}

// core spells what a label's brackets enclose.
func (p *printer) core(s *Stmt) string {
	switch s.Kind {
	case Assign:
		return p.vars[s.Var].Name + " := " + ir.Format(s.Expr, p.vars)
	case Skip:
		return "skip"
	case Print:
		return "print " + ir.Format(s.Expr, p.vars)
	case Assert:
		return "assert " + ir.Format(s.Expr, p.vars)
	case Read:
		return "read " + p.decl(s.Var, s.Range)
	case Await:
		return "await " + ir.Format(s.Expr, p.vars)
	case If, While, Atomic, Par, Thread:
	}
	return ir.Format(s.Expr, p.vars)
}

func (p *printer) decl(v ir.VarID, values arith.Range) string {
	if !values.Bounded {
		return p.vars[v].Name
	}
	return p.vars[v].Name + " in " + values.String()
}

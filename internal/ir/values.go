package ir

import (
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// AtEOF says what a Read does with the events that a test spells EOF and BAD:
// the end of the input, and text that scanf cannot convert.
type AtEOF uint8

// The ways to meet them.
const (
	RefusesEOF AtEOF = iota
	// EOFIsLeast takes EOF as Range.Lo, as getchar does.
	EOFIsLeast
	// EOFOrBad takes BAD as Range.Lo, and EOF as the value above it.
	EOFOrBad
	// EOFKeeps leaves the variable as it is, which must be within Range. The
	// engines pass over both events, since one in Range does the same.
	EOFKeeps
)

// Symbol is an event that tests spell by a name.
type Symbol struct {
	Name  string
	Event arith.Int
}

// InterruptRule marks the transition of a trace at which a handler starts.
const InterruptRule = "interrupt"

// These are in no bounded range.
var (
	eof = Symbol{"EOF", arith.LastDouble.Add(arith.Of(1))}
	bad = Symbol{"BAD", arith.LastDouble.Add(arith.Of(2))}
)

// endings returns EOF and BAD, as far as a Read takes them, with the values that it gives them.
func (n *Node) endings() []Symbol {
	switch n.AtEOF {
	case EOFIsLeast:
		return []Symbol{{eof.Name, n.Range.Lo}}
	case EOFOrBad:
		return []Symbol{{eof.Name, n.Range.Lo.Add(arith.Of(1))}, {bad.Name, n.Range.Lo}}
	case EOFKeeps:
		return []Symbol{eof, bad}
	case RefusesEOF:
	}
	return nil
}

// Ending returns EOF or BAD, with its value, if a Read takes an event as that.
func (n *Node) Ending(event arith.Int) (Symbol, bool) {
	for i, s := range n.endings() {
		if event.Cmp(s.Event) == 0 || event.Cmp([...]Symbol{eof, bad}[i].Event) == 0 {
			return s, true
		}
	}
	return Symbol{}, false
}

// Accepts reports whether a Read takes an event.
func (n *Node) Accepts(event arith.Int) bool {
	if n.Range.Contains(event) {
		return true
	}
	_, ends := n.Ending(event)
	return ends
}

// notation says what a program's tests may hold besides integers. Link finds it.
type notation struct {
	floats bool
	// symbols has EOF and BAD themselves before each value that means one of them to every read that takes it.
	symbols []Symbol
}

func (p *Program) findNotation() {
	var reads []*Node
	var endings []Symbol
	p.notation = notation{symbols: slices.Clone(p.Symbols)}
	for i := range p.Nodes {
		n := &p.Nodes[i]
		for e := range n.Expr.All() {
			p.notation.floats = p.notation.floats || e.Op == Float
		}
		if n.Action == Read {
			reads = append(reads, n)
		}
		if n.AtEOF != RefusesEOF && endings == nil {
			endings = []Symbol{eof, bad}
		}
		for _, s := range n.endings() {
			if isGetchar := n.AtEOF == EOFIsLeast && s.Event.Cmp(arith.Of(-1)) == 0; n.AtEOF != EOFKeeps && !isGetchar && !slices.ContainsFunc(endings, s.is) { // getchar's EOF stays -1, as in C
				endings = append(endings, s)
			}
		}
	}
	for _, s := range endings {
		if !slices.ContainsFunc(reads, func(n *Node) bool {
			taken, _ := n.Ending(s.Event)
			return n.Range.Contains(s.Event) && taken.Name != s.Name
		}) {
			p.notation.symbols = append(p.notation.symbols, s)
		}
	}
}

func (s Symbol) is(other Symbol) bool { return s.Name == other.Name && s.Event.Cmp(other.Event) == 0 }

// Spell writes an input or an output.
func (p *Program) Spell(x arith.Int) lts.Value {
	if f, ok := x.Float(); ok && p.notation.floats {
		return lts.Value(arith.FormatFloat(f))
	}
	return lts.Value(x.String())
}

// SpellEvent writes a value of a stream.
func (p *Program) SpellEvent(x arith.Int) lts.Value {
	for _, s := range p.notation.symbols {
		if s.Event.Cmp(x) == 0 {
			return lts.Value(s.Name)
		}
	}
	return p.Spell(x)
}

// Show writes the value of a variable.
func (v Var) Show(x arith.Int) lts.Value {
	if v.Float != 0 {
		return lts.Value(arith.FormatFloat(v.Float.Value(x)))
	}
	return lts.Value(x.String())
}

// Takes words a range of inputs or events.
func (p *Program) Takes(r arith.Range) string {
	switch {
	case IsFloatEvents(r):
		return "any number"
	case len(p.Symbols) > 0 && r.Bounded && r.Lo.Cmp(p.Symbols[0].Event) == 0:
		var names []string
		for _, s := range p.Symbols {
			names = append(names, strconv.Quote(s.Name))
		}
		return text.List(names, "or")
	}
	return r.String()
}

// IsFloatEvents reports whether r is [FloatEvents].
func IsFloatEvents(r arith.Range) bool { return r.Bounded && r.Hi.Cmp(FloatEvents.Hi) == 0 }

func (n notation) parse(value lts.Value) (arith.Int, bool) {
	if x, ok := arith.Parse(string(value)); ok {
		return x, true
	}
	if f, ok := arith.ParseFloat(string(value)); ok && n.floats {
		return arith.FloatCode(f), true
	}
	for _, s := range n.symbols {
		if s.Name == string(value) {
			return s.Event, true
		}
	}
	return arith.Int{}, false
}

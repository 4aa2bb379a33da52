package ir

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/lts"
)

// AtEOF says what a Read does with the event that a test spells EOF.
type AtEOF uint8

// The ways to meet the end of input.
const (
	RefusesEOF AtEOF = iota
	// EOFIsLeast takes it as Range.Lo.
	EOFIsLeast
	// EOFKeeps leaves the variable as it is, which must be within Range. The
	// engines pass over this event, since one in Range does the same.
	EOFKeeps
)

// eof is the event that a test spells EOF. It is in no bounded range.
var eof = arith.LastDouble.Add(arith.Of(1))

// IsEOF reports whether a Read takes an event as the end of input.
func (n *Node) IsEOF(event arith.Int) bool {
	return n.AtEOF != RefusesEOF && event.Cmp(eof) == 0 || n.AtEOF == EOFIsLeast && event.Cmp(n.Range.Lo) == 0
}

// Accepts reports whether a Read takes an event.
func (n *Node) Accepts(event arith.Int) bool { return n.Range.Contains(event) || n.IsEOF(event) }

// notation says what a program's tests may hold besides integers. Link finds it.
type notation struct {
	floats, eof bool
	// ends holds the events that every read which takes them takes as EOF.
	ends []arith.Int
}

func (p *Program) findNotation() {
	var ends, others []arith.Range
	for i := range p.Nodes {
		n := &p.Nodes[i]
		for e := range n.Expr.All() {
			p.notation.floats = p.notation.floats || e.Op == Float
		}
		if n.Action != Read {
			continue
		}
		p.notation.eof = p.notation.eof || n.AtEOF != RefusesEOF
		taken := n.Range
		if n.AtEOF == EOFIsLeast {
			ends, taken.Lo = append(ends, n.Range), n.Range.Lo.Add(arith.Of(1))
		}
		others = append(others, taken)
	}
	for _, r := range ends {
		// C's own EOF is -1, and stays so.
		if r.Lo.Cmp(arith.Of(-1)) == 0 && r.Hi.Cmp(arith.Of(255)) == 0 || slices.ContainsFunc(p.notation.ends, sameAs(r.Lo)) {
			continue
		}
		if !slices.ContainsFunc(others, func(other arith.Range) bool { return other.Contains(r.Lo) }) {
			p.notation.ends = append(p.notation.ends, r.Lo)
		}
	}
}

func sameAs(x arith.Int) func(arith.Int) bool {
	return func(y arith.Int) bool { return x.Cmp(y) == 0 }
}

// Spell writes an input or an output.
func (p *Program) Spell(x arith.Int) lts.Value {
	if f, ok := x.Float(); ok && p.notation.floats {
		return lts.Value(arith.FormatFloat(f))
	}
	return lts.Value(x.String())
}

// SpellEvent writes a value of a stream.
func (p *Program) SpellEvent(x arith.Int) lts.Value {
	if p.notation.eof && (x.Cmp(eof) == 0 || slices.ContainsFunc(p.notation.ends, sameAs(x))) {
		return "EOF"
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
func Takes(r arith.Range) string {
	if IsFloatEvents(r) {
		return "any number"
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
	return eof, n.eof && value == "EOF"
}

package absint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
)

// maxQuote bounds the source that a reason quotes at once.
const maxQuote = 80

// argument is a reason under way: "A at line 3, then B at line 4, so C there".
type argument struct {
	premises []string
	line     int // of the last premise
}

func (a *argument) add(premise string, n *ir.Node) {
	if a.line = n.Pos.Line; a.line > 0 {
		premise += " at " + lineOf(n)
	}
	a.premises = slices.Compact(append(a.premises, premise)) // one statement may be several steps
}

func (a *argument) conclude(conclusion string, n *ir.Node) string {
	where := " at " + lineOf(n)
	switch {
	case len(a.premises) == 0:
		return conclusion + where
	case n.Pos.Line == 0: // a step that sempath added
		where = ""
	case a.line == n.Pos.Line:
		where = " there"
	}
	return strings.Join(a.premises, ", then ") + ", so " + conclusion + where
}

// spellCases words sets of claims of which one is true.
func (l *layout) spellCases(cases [][]claim) string {
	if len(cases) == 1 {
		return l.spell(cases[0])
	}
	spelled := make([]string, len(cases))
	for i, claims := range cases {
		if spelled[i] = l.spell(claims); strings.Contains(spelled[i], " and ") {
			spelled[i] = "(" + spelled[i] + ")"
		}
	}
	return "either " + strings.Join(spelled, " or ")
}

// premise says what taking an edge does or shows.
func (r *refuter) premise(e edge) string {
	n := &r.Nodes[e.from]
	switch {
	case n.Action == ir.Branch && e.way == otherwise:
		return r.quote(n) + r.byKind(n.Expr, " is false", " is 0")
	case n.Action == ir.Branch, n.Action == ir.Assert:
		return r.quote(n) + r.byKind(n.Expr, " holds", " is not 0")
	case n.Action == ir.Read && n.Range.Bounded:
		return r.Vars[n.Var].Name + " is read in " + n.Range.String()
	case n.Action == ir.Read:
		return r.Vars[n.Var].Name + " is read"
	case n.Action.Writes() && n.Text != "":
		return text.Shorten(n.Text, maxQuote)
	case n.Action == ir.Assign:
		return r.Vars[n.Var].Name + " := " + r.quote(n)
	}
	return "the statement does not fail"
}

// conclusion says why an edge is not taken, perhaps for no other cause than its own node.
func (r *refuter) conclusion(e edge, byItself bool) string {
	n := &r.Nodes[e.from]
	always := ""
	if byItself {
		always = " always"
	}
	switch {
	case e.way == otherwise && r.taken[e.from][faulting]:
		return r.quote(n) + " cannot be false"
	case e.way == otherwise, e.way == faulting && n.Action == ir.Assert:
		return r.quote(n) + r.byKind(n.Expr, always+" holds", " cannot be 0")
	case e.way == onward && (n.Action == ir.Branch || n.Action == ir.Assert):
		return r.quote(n) + r.byKind(n.Expr, " cannot hold", " can only be 0")
	case e.way == onward:
		return "the statement" + always + " fails"
	}
	switch divisors := slices.Collect(n.Expr.Divisors()); len(divisors) {
	case 0:
		return "nothing can fail"
	case 1:
		return "the divisor " + text.Shorten(ir.Format(divisors[0], r.Vars), maxQuote) + " cannot be 0"
	}
	return "no divisor can be 0"
}

// byKind chooses words for a condition, or for a number that stands for one.
func (l *layout) byKind(e *ir.Expr, ofCondition, ofNumber string) string {
	if isLogical(e) || e.Op == ir.Const || e.Op == ir.Load && l.Vars[e.Var].Bool {
		return ofCondition
	}
	return ofNumber
}

// quote spells a node's expression, as the user wrote it if its text is a keyword and a condition.
func (r *refuter) quote(n *ir.Node) string {
	e := n.Expr
	if e.Op == ir.Wrap {
		e = e.X // as in the source
	}
	spelled := ir.Format(e, r.Vars)
	if n.Action != ir.Branch && n.Action != ir.Assert || strings.Contains(n.Text, ";") || strings.Contains(n.Text, " range ") {
		return text.Shorten(spelled, maxQuote)
	}
	for _, keyword := range [...]string{"if", "while", "for", "assert"} {
		if own, ok := strings.CutPrefix(n.Text, keyword+" "); ok {
			spelled = unparenthesized(own)
		}
	}
	return text.Shorten(spelled, maxQuote)
}

// unparenthesized removes parentheses that enclose all of s.
func unparenthesized(s string) string {
	depth := 0
	for i, c := range s {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			if i > 0 && i == len(s)-1 {
				return s[1:i]
			}
			break
		}
	}
	return s
}

func lineOf(n *ir.Node) string { return fmt.Sprintf("line %d", n.Pos.Line) }

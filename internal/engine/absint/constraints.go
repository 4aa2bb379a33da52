package absint

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
)

// claim is one thing that a state says, small enough to quote: an equality, one
// bound, a congruence or the few values of a primitive form, or whether a variable has a value.
type claim struct {
	fact
	presence presence // if not perhaps, the claim is about this alone
}

// claims lists what s says, those that read best first.
func (s *state) claims() []claim {
	var claims []claim
	add := func(f linear.Expr, in strided.Set) {
		if isSingle(in) {
			claims = append(claims, claim{fact: fact{f, in}})
			return
		}
		if lo, ok := in.Min(); ok {
			claims = append(claims, claim{fact: fact{f, strided.AtLeast(lo)}})
		}
		if hi, ok := in.Max(); ok {
			claims = append(claims, claim{fact: fact{f, strided.AtMost(hi)}})
		}
		if offset, stride := in.Congruence(); stride != one {
			claims = append(claims, claim{fact: fact{f, strided.Congruent(offset, stride)}})
		}
		if in.Sparse() {
			claims = append(claims, claim{fact: fact{f, in}})
		}
	}
	for x, v := range s.values {
		if v != nil {
			add(linear.Variable(slot(x)), *v)
		}
	}
	for _, row := range s.equal {
		if len(row.Terms) > 1 {
			add(linear.Expr{Terms: row.Terms}, strided.Of(row.Const.Neg()))
		}
	}
	for i, x := range s.pack {
		for j, y := range s.pack[:i] {
			f, gap := linear.Variable(x).Sub(linear.Variable(y)), s.difference(i+1, j+1)
			if !s.boxBound(f, -1).Within(gap) {
				add(f, gap)
			}
		}
	}
	for _, sum := range s.sums {
		add(sum.of, sum.in)
	}
	for x, p := range s.has {
		if p != perhaps && !s.sure[x] {
			claims = append(claims, claim{fact{of: linear.Variable(slot(x))}, p})
		}
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return s.rankOf(a) - s.rankOf(b) })
	return claims
}

// rankOf ranks a claim by how far its slots are from what the user wrote.
func (l *layout) rankOf(c claim) (rank int) {
	for _, t := range c.of.Terms {
		if l.isGhost(t.Var) {
			rank = max(rank, 1)
		} else if l.Vars[l.variables[t.Var]].Hidden {
			rank = 2
		}
	}
	return rank
}

// isBound reports whether a claim is one bound and no more.
func (c claim) isBound() bool {
	return c.presence == perhaps && (c.in.Lo.Infinity == 0) != (c.in.Hi.Infinity == 0)
}

// given returns the state of which only the claims are known.
func (sp *space) given(claims []claim) *state {
	s := sp.anything()
	sp.spend(sp.stateCost)
	s.assumeSure()
	for _, c := range claims {
		if c.presence != perhaps {
			s.has[c.of.Terms[0].Var] = c.presence
		} else {
			s.record(c.of, c.in)
		}
	}
	s.reduce()
	return s
}

func (s *state) assumeSure() {
	for x, sure := range s.sure {
		if sure {
			s.has[x] = present
		}
	}
}

// entails reports whether the claims are sure to be true of s.
func (s *state) entails(claims []claim) bool {
	return !slices.ContainsFunc(claims, func(c claim) bool {
		if c.presence != perhaps {
			return s.has[c.of.Terms[0].Var] != c.presence
		}
		return !s.bound(c.of).Within(c.in)
	})
}

// minimal is delta debugging: it returns some of the items, which must be enough,
// of which none can be spared. It drops later ones first, and long runs of them before short ones.
func minimal[T any](items []T, enough func([]T) bool) []T {
	for size := max(len(items)/2, 1); size > 0; size /= 2 {
		for end := len(items); end > 0; end -= size {
			if fewer := slices.Concat(items[:max(end-size, 0)], items[end:]); enough(fewer) {
				items = fewer
			}
		}
	}
	return items
}

// spell words claims as a user would write them, joined by "and".
func (l *layout) spell(claims []claim) string {
	var parts []string
	for i := 0; i < len(claims); i++ {
		c := claims[i]
		if lo, hasLo := c.in.Min(); hasLo && c.isBound() && i+1 < len(claims) && claims[i+1].of.Equal(c.of) {
			if hi, hasHi := claims[i+1].in.Max(); hasHi && claims[i+1].isBound() {
				parts, i = append(parts, fmt.Sprintf("%s <= %s <= %s", lo, l.spellSum(c.of), hi)), i+1
				continue
			}
		}
		parts = append(parts, l.spellClaim(c))
	}
	return strings.Join(parts, " and ")
}

func (l *layout) spellClaim(c claim) string {
	switch c.presence {
	case present:
		return l.name(c.of.Terms[0].Var) + " has a value"
	case absent:
		return l.name(c.of.Terms[0].Var) + " has no value"
	case perhaps:
	}
	lo, hasLo := c.in.Min()
	hi, hasHi := c.in.Max()
	switch {
	case c.in.Sparse():
		members, _ := c.in.Members(math.MaxInt)
		values := make([]string, len(members))
		for i, x := range members {
			values[i] = x.String()
		}
		return l.spellSum(c.of) + " is " + text.List(values, "or")
	case hasLo && hasHi && l.isBool(c.of):
		return l.name(c.of.Terms[0].Var) + " is " + strconv.FormatBool(!lo.IsZero())
	case hasLo && hasHi:
		return l.spellComparison(c.of, ir.Eq, lo)
	case hasLo:
		return l.spellComparison(c.of, ir.Ge, lo)
	case hasHi:
		return l.spellComparison(c.of, ir.Le, hi)
	}
	subject := l.spellSum(c.of)
	switch offset, stride := c.in.Congruence(); {
	case stride == arith.Of(2) && offset.IsZero():
		return subject + " is even"
	case stride == arith.Of(2):
		return subject + " is odd"
	case offset.IsZero():
		return fmt.Sprintf("%s is a multiple of %s", subject, stride)
	default:
		return fmt.Sprintf("%s is %s modulo %s", subject, offset, stride)
	}
}

// spellComparison spells f op c with no negative coefficient.
func (l *layout) spellComparison(f linear.Expr, op ir.Op, c arith.Int) string {
	if f.Terms[0].Coef.Sign() < 0 {
		f, op, c = f.Neg(), op.Mirrored(), c.Neg()
	}
	left := linear.Expr{Terms: slices.DeleteFunc(slices.Clone(f.Terms), func(t linear.Term) bool { return t.Coef.Sign() < 0 })}
	right := left.Sub(f)
	switch {
	case len(right.Terms) > 0 && op == ir.Le && c == minusOne:
		op = ir.Lt
	case len(right.Terms) > 0 && op == ir.Ge && c == one:
		op = ir.Gt
	default:
		right.Const = c
	}
	return l.spellSum(left) + " " + op.Symbol() + " " + l.spellSum(right)
}

func (l *layout) spellSum(f linear.Expr) string {
	var b strings.Builder
	signed := func(c arith.Int) arith.Int {
		switch {
		case b.Len() == 0:
			return c
		case c.Sign() < 0:
			b.WriteString(" - ")
			return c.Neg()
		}
		b.WriteString(" + ")
		return c
	}
	terms := slices.Clone(f.Terms)
	slices.SortStableFunc(terms, func(s, t linear.Term) int { return t.Coef.Sign() - s.Coef.Sign() })
	for _, t := range terms {
		name, coef := l.name(t.Var), signed(t.Coef)
		if l.isGhost(t.Var) && (coef != one || l.ghost(t.Var).Op.Precedence() < ir.Mul.Precedence()) {
			name = "(" + name + ")"
		}
		if coef != one {
			b.WriteString(coef.String() + " * ")
		}
		b.WriteString(name)
	}
	if b.Len() == 0 || !f.Const.IsZero() {
		c := signed(f.Const)
		b.WriteString(c.String())
	}
	return b.String()
}

func (l *layout) ghost(x slot) *ir.Expr { return l.ghosts[int(x)-len(l.variables)] }

// isBool reports whether f is one variable, and that a bool.
func (l *layout) isBool(f linear.Expr) bool {
	x := f.Terms[0]
	return len(f.Terms) == 1 && !l.isGhost(x.Var) && l.Vars[l.variables[x.Var]].Bool
}

func (l *layout) name(x slot) string {
	if l.isSummary(x) {
		array, _, _ := strings.Cut(l.Vars[l.ghost(x).Var].Name, "[")
		return "each element of " + array
	}
	if l.isGhost(x) {
		return ir.Format(l.ghost(x), l.Vars)
	}
	return l.Vars[l.variables[x]].Name
}

// maxNames bounds the variables that a reason lists.
const maxNames = 5

// names lists the user's variables that the claims speak of.
func (l *layout) names(claims []claim) string {
	var names []string
	for _, c := range claims {
		for _, t := range c.of.Terms {
			if l.rankOf(c) == 0 && !slices.Contains(names, l.name(t.Var)) {
				names = append(names, l.name(t.Var))
			}
		}
	}
	switch {
	case len(names) == 0:
		return "the variables"
	case len(names) > maxNames:
		names = append(names[:maxNames], "others")
	}
	return text.List(names, "and")
}

package strided_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/strided"
	"github.com/sempath/sempath/internal/ir"
)

const trials = 4000

// sample is a set with some of its members, which were chosen first.
type sample struct {
	strided.Set
	members []arith.Int
}

// number is little, or near where machine integers or exact bounds end.
func number(r *rand.Rand) arith.Int {
	n := arith.Of(int64(r.IntN(25) - 12))
	if r.IntN(5) > 0 {
		return n
	}
	return n.Add(arith.Of(int64(1 - 2*r.IntN(2))).Lsh([]uint{31, 62, 63, 64, 255, 256, 257}[r.IntN(7)]))
}

// drawSparse joins numbers one by one, sometimes more than can be listed.
func drawSparse(r *rand.Rand) sample {
	s, base, scale := sample{Set: strided.None}, number(r), arith.Of([]int64{1, 1, 6, 1 << 29}[r.IntN(4)])
	for range 1 + r.IntN(1+r.IntN(1+r.IntN(60))) {
		x := base.Add(scale.Mul(arith.Of(r.Int64N(1 << r.IntN(8)))))
		s.Set, s.members = s.Join(strided.Of(x)), append(s.members, x)
	}
	return s
}

func draw(r *rand.Rand) sample {
	if r.IntN(2) == 0 {
		return drawSparse(r)
	}
	first, stride := number(r), arith.Of(int64(1+r.IntN(8)))
	if r.IntN(10) == 0 {
		stride = arith.GCD(number(r), arith.Int{}).Add(stride)
	}
	nth := func(i int) arith.Int { return first.Add(stride.Mul(arith.Of(int64(i)))) }
	count := 1 + r.IntN(5)
	s := sample{Set: strided.Congruent(first, stride)}
	for i := range count {
		s.members = append(s.members, nth(i))
	}
	if r.IntN(4) > 0 {
		s.Set = s.Meet(strided.AtLeast(first))
	} else {
		s.members = append(s.members, nth(-1), nth(-1000))
	}
	if r.IntN(4) > 0 {
		s.Set = s.Meet(strided.AtMost(nth(count - 1)))
	} else {
		s.members = append(s.members, nth(count), nth(1000))
	}
	return s
}

func mustHave(t *testing.T, result strided.Set, x arith.Int, operands ...any) {
	t.Helper()
	if !result.Has(x) || result.Empty() {
		t.Fatalf("%v lacks %v, from %v", result, x, operands)
	}
}

func TestOperatorsKeepEveryResult(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	operators := map[ir.Op]func(strided.Set, strided.Set) strided.Set{
		ir.Add: strided.Set.Add, ir.Sub: strided.Set.Sub, ir.Mul: strided.Set.Mul, ir.Div: strided.Set.Quo,
		ir.Rem: strided.Set.Rem, ir.BitAnd: strided.Set.And, ir.BitOr: strided.Set.Or, ir.BitXor: strided.Set.Xor,
	}
	for range trials {
		a, b := draw(r), draw(r)
		for op, abstract := range operators {
			result := abstract(a.Set, b.Set)
			for _, x := range a.members {
				for _, y := range b.members {
					if exact, cause := ir.Apply(op, x, y); cause == ir.OK {
						mustHave(t, result, exact, a.Set, op.Symbol(), b.Set)
					}
				}
			}
		}
	}
}

func TestUnaryOperationsKeepEveryResult(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range trials {
		a, c := draw(r), number(r)
		width := arith.Bits([]uint{1, 3, 8, 32, 64}[r.IntN(5)], r.IntN(2) == 0)
		least := uint(r.IntN(62))
		most := least + uint(r.IntN(3))
		for _, x := range a.members {
			mustHave(t, a.Set, x)
			mustHave(t, a.Neg(), x.Neg(), a.Set)
			mustHave(t, a.Square(), x.Mul(x), a.Set)
			mustHave(t, a.Scale(c), x.Mul(c), a.Set, c)
			mustHave(t, a.Wrap(width), width.Wrap(x), a.Set, width)
			if !c.IsZero() && x.Rem(c).IsZero() {
				mustHave(t, a.Unscale(c), x.Quo(c), a.Set, c)
			}
			for n := least; n <= most; n++ {
				mustHave(t, a.Lsh(least, most), x.Lsh(n), a.Set, n)
				mustHave(t, a.Rsh(least, most), x.Rsh(n), a.Set, n)
			}
		}
	}
}

func TestLattice(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	thresholds := []arith.Int{arith.Of(-5), arith.Of(0), arith.Of(7)}
	for range trials {
		a, b := draw(r), draw(r)
		meet := a.Meet(b.Set)
		require.True(t, a.Within(a.Join(b.Set)) && b.Within(a.Widen(b.Set, thresholds)), "%v and %v", a.Set, b.Set)
		if members, few := a.Members(40); few {
			require.Subset(t, strings.Fields(strings.Trim(fmt.Sprint(members), "[]")), strings.Fields(strings.Trim(fmt.Sprint(a.members), "[]")))
		}
		for _, x := range append(a.members, b.members...) {
			mustHave(t, a.Join(b.Set), x, a.Set, b.Set)
			mustHave(t, a.Widen(b.Set, thresholds), x, a.Set, b.Set)
			if a.Has(x) && b.Has(x) {
				mustHave(t, meet, x, a.Set, b.Set)
			}
			if a.Has(x) && a.Within(b.Set) {
				mustHave(t, b.Set, x, a.Set)
			}
		}
	}
}

func TestMeetOfLittleSetsIsExact(t *testing.T) {
	var sets []strided.Set
	for stride := range int64(7) {
		for offset := range max(stride, 2) {
			sets = append(sets, strided.Congruent(arith.Of(offset), arith.Of(stride)).Meet(strided.Between(arith.Of(-offset-9), arith.Of(30))))
		}
	}
	for _, a := range sets {
		for _, b := range sets {
			var both []arith.Int
			for x := int64(-20); x <= 30; x++ {
				if a.Has(arith.Of(x)) && b.Has(arith.Of(x)) {
					both = append(both, arith.Of(x))
				}
			}
			members, few := a.Meet(b).Members(100)
			require.True(t, few)
			require.Equal(t, both, members, "%v and %v", a, b)
		}
	}
}

func TestPrecision(t *testing.T) {
	n := arith.Of
	odd, bytes := strided.Congruent(n(1), n(2)), arith.Bits(8, false)
	codes := strided.Between(n(0), n(2)).Join(strided.Of(n(1000)))
	for want, got := range map[string]strided.Set{
		"[0 1 2 1000]":       codes,
		"[-999 -1 0 1]":      strided.Of(n(1)).Sub(codes),
		"[0 1 2 232]":        codes.Wrap(bytes),
		"[0 2 8]":            codes.And(strided.Of(n(10))),
		"0..2":               codes.Meet(strided.AtMost(n(999))),
		"[-2 -1 0 1 2 1000]": codes.Widen(strided.Of(n(-1)), []arith.Int{n(-2)}),
		"1..255, 1 modulo 2": odd.Wrap(bytes),
		"4..44":              strided.Between(n(260), n(300)).Wrap(bytes),
		"-1..1, 1 modulo 2":  odd.Rem(strided.Of(n(2))),
		"0..12, 0 modulo 4":  strided.Any.And(strided.Of(n(12))),
		".., 1 modulo 2":     strided.Any.Or(strided.Of(n(1))),
		"-3..3":              strided.Between(n(-7), n(7)).Quo(strided.Of(n(2))),
		"0..":                strided.Any.Square(),
		"0..10":              strided.Between(n(0), n(1)).Widen(strided.Of(n(2)), []arith.Int{n(1), n(10)}),
	} {
		require.Equal(t, want, got.String())
	}
}

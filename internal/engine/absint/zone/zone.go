// Package zone keeps bounds on the differences of a few variables, such as
// got - put ≤ 0. Variable 0 is always 0, so x - 0 ≤ c bounds x itself.
//
// Bounds are machine integers. One that is too large is loosened, never wrapped.
//
// This is the domain of zones, also known as difference-bound matrices.
package zone

import (
	"math"
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// Bound is an upper bound on a difference.
type Bound int64

const (
	// Unbounded says nothing.
	Unbounded Bound = math.MaxInt64
	// largest is small enough for the sum of two bounds not to overflow.
	largest Bound = 1 << 61
)

// AtMost returns the least Bound that is not below x.
func AtMost(x arith.Int) Bound {
	small, fits := x.Int64()
	if !fits {
		small = int64(x.Sign()) * math.MaxInt64
	}
	return loosened(Bound(small))
}

func loosened(b Bound) Bound {
	if b > largest {
		return Unbounded
	}
	return max(b, -largest)
}

func (b Bound) plus(c Bound) Bound {
	if b == Unbounded || c == Unbounded {
		return Unbounded
	}
	return loosened(b + c)
}

// Zone is a bound for each ordered pair of variables. Except after
// [Zone.Widen], each is the tightest that the others imply.
type Zone struct {
	size   int
	bounds []Bound
}

// New returns a zone that says nothing of the variables 1 to n.
func New(n int) Zone {
	z := Zone{n + 1, slices.Repeat([]Bound{Unbounded}, (n+1)*(n+1))}
	for i := range z.size {
		z.row(i)[i] = 0
	}
	return z
}

func (z Zone) row(i int) []Bound { return z.bounds[i*z.size:][:z.size] }

// Clone returns a copy that can be changed by itself.
func (z Zone) Clone() Zone { return Zone{z.size, slices.Clone(z.bounds)} }

// At returns the bound on variable i less variable j.
func (z Zone) At(i, j int) Bound { return z.bounds[i*z.size+j] }

// Limit adds that i - j ≤ b. If it returns false, nothing satisfies the zone.
func (z Zone) Limit(i, j int, b Bound) bool {
	if b >= z.At(i, j) {
		return true
	}
	if z.At(j, i).plus(b) < 0 {
		return false
	}
	for from := range z.size {
		z.shorten(from, z.At(from, i).plus(b), j)
	}
	return true
}

// shorten tightens the bounds of from, given that from - via ≤ b.
func (z Zone) shorten(from int, b Bound, via int) {
	if b == Unbounded {
		return
	}
	row := z.row(from)
	for to, onward := range z.row(via) {
		row[to] = min(row[to], b.plus(onward))
	}
}

// Close tightens each bound by the others. If it returns false, nothing satisfies the zone.
func (z Zone) Close() bool {
	for via := range z.size {
		for from := range z.size {
			z.shorten(from, z.At(from, via), via)
		}
	}
	for i := range z.size {
		if z.At(i, i) < 0 {
			return false
		}
	}
	return true
}

// Forget drops all that is known of variable i.
func (z Zone) Forget(i int) { z.Shift(i, Unbounded, Unbounded) }

// Shift moves variable i by an amount from -down to up.
func (z Zone) Shift(i int, down, up Bound) {
	for j := range z.size {
		if j != i {
			z.row(i)[j], z.row(j)[i] = z.At(i, j).plus(up), z.At(j, i).plus(down)
		}
	}
}

// Within reports whether each bound of z is as tight as that of other.
func (z Zone) Within(other Zone) bool {
	for i, b := range z.bounds {
		if b > other.bounds[i] {
			return false
		}
	}
	return true
}

// Join loosens z to hold other too.
func (z Zone) Join(other Zone) {
	for i, b := range other.bounds {
		z.bounds[i] = max(z.bounds[i], b)
	}
}

// Widen is Join, but a bound that moves goes on to the next of the ascending
// thresholds for its pair, or is dropped.
func (z Zone) Widen(other Zone, thresholds func(i, j int) []arith.Int) {
	for at, b := range other.bounds {
		if b <= z.bounds[at] {
			continue
		}
		z.bounds[at] = Unbounded
		steps := thresholds(at/z.size, at%z.size)
		if i, _ := slices.BinarySearchFunc(steps, arith.Of(int64(b)), arith.Int.Cmp); i < len(steps) {
			z.bounds[at] = AtMost(steps[i])
		}
	}
}

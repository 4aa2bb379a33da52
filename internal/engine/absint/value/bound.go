package value

import (
	"cmp"
	"math/big"

	"github.com/sempath/sempath/internal/arith"
)

// bound is an integer or an infinity.
type bound struct {
	n        arith.Int
	infinity int // its sign, or 0 for the integer n
}

var (
	minusInfinity = bound{infinity: -1}
	plusInfinity  = bound{infinity: 1}

	one = arith.Of(1)
	// largest is where bounds stop being exact, so that a program that squares
	// a number in a loop cannot make the analysis slow.
	largest = one.Lsh(maxBits)
)

const maxBits = 256

// Huge reports whether x is too large to be worth knowing exactly.
func Huge(x arith.Int) bool {
	_, small := x.Int64()
	return !small && x.Big().BitLen() > maxBits
}

func finite(n arith.Int) bound { return bound{n: n} }

func (a bound) cmp(b bound) int {
	if a.infinity != 0 || b.infinity != 0 {
		return cmp.Compare(a.infinity, b.infinity)
	}
	return a.n.Cmp(b.n)
}

func (a bound) sign() int { return a.cmp(bound{}) }

func (a bound) neg() bound { return bound{a.n.Neg(), -a.infinity} }

// add must not be given opposite infinities.
func (a bound) add(b bound) bound {
	if infinity := cmp.Or(a.infinity, b.infinity); infinity != 0 {
		return bound{infinity: infinity}
	}
	return finite(a.n.Add(b.n))
}

func (a bound) mul(b bound) bound {
	if a.infinity != 0 || b.infinity != 0 {
		return bound{infinity: a.sign() * b.sign()}
	}
	return finite(a.n.Mul(b.n))
}

// quo divides by a positive bound, toward zero.
func (a bound) quo(b bound) bound {
	switch {
	case a.infinity != 0:
		return a
	case b.infinity != 0:
		return bound{}
	}
	return finite(a.n.Quo(b.n))
}

func (a bound) rsh(n uint) bound { return bound{a.n.Rsh(n), a.infinity} }

func lesser(a, b bound) bound {
	if a.cmp(b) <= 0 {
		return a
	}
	return b
}

func greater(a, b bound) bound {
	if a.cmp(b) >= 0 {
		return a
	}
	return b
}

// divides reports whether x is a multiple of m. Only 0 is a multiple of 0.
func divides(m, x arith.Int) bool {
	if m.IsZero() {
		return x.IsZero()
	}
	return m == one || x.Rem(m).IsZero()
}

// inverse returns the inverse of x modulo m, which must be coprime to it.
func inverse(x, m arith.Int) arith.Int {
	if m == one {
		return arith.Int{}
	}
	return arith.OfBig(new(big.Int).ModInverse(x.Mod(m).Big(), m.Big()))
}

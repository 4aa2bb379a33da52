// Package arith has integers of any size, which cost little while they fit in
// 64 bits, and intervals of them.
package arith

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// MaxBits bounds one integer of a run. A program that squares a number in a
// loop would otherwise fill all memory within forty steps.
const MaxBits = 1 << 20

// Int is an immutable integer. The zero value is 0. Compare with [Int.Cmp].
type Int struct {
	small int64
	big   *big.Int // nil exactly when the value fits in small
}

// Of converts an int64.
func Of(v int64) Int { return Int{small: v} }

// OfBool returns 1 for true and 0 for false.
func OfBool(b bool) Int {
	if b {
		return Of(1)
	}
	return Int{}
}

// OfBig converts b, which must not change afterwards.
func OfBig(b *big.Int) Int {
	if b.IsInt64() {
		return Of(b.Int64())
	}
	return Int{big: b}
}

// Parse reads a decimal integer with an optional sign and at most [MaxBits] bits.
func Parse(s string) (Int, bool) {
	if v, err := strconv.ParseInt(s, 10, 64); err == nil {
		return Of(v), true
	}
	if len(s) > MaxBits/3 { // a digit is worth more than three bits
		return Int{}, false
	}
	b, ok := new(big.Int).SetString(s, 10)
	if !ok || b.BitLen() > MaxBits {
		return Int{}, false
	}
	return OfBig(b), true
}

// Int64 returns x, if it fits.
func (x Int) Int64() (int64, bool) { return x.small, x.big == nil }

// Big returns x as a big.Int, which the caller must not change.
func (x Int) Big() *big.Int {
	if x.big != nil {
		return x.big
	}
	return big.NewInt(x.small)
}

func (x Int) String() string {
	if x.big != nil {
		return x.big.String()
	}
	return strconv.FormatInt(x.small, 10)
}

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x == Int{} }

// TooBig reports whether x has more than [MaxBits] bits.
func (x Int) TooBig() bool { return x.Exceeds(MaxBits) }

// Exceeds reports whether x has more than so many bits, which must be at least 64.
func (x Int) Exceeds(bits int) bool { return x.big != nil && x.big.BitLen() > bits }

// Sign returns -1, 0 or 1.
func (x Int) Sign() int { return x.Cmp(Int{}) }

// Cmp returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int) int {
	switch {
	case x.big == nil && y.big == nil:
		return cmp.Compare(x.small, y.small)
	case y.big == nil:
		return x.big.Sign()
	case x.big == nil:
		return -y.big.Sign()
	}
	return x.big.Cmp(y.big)
}

func (x Int) wide(op func(z, x, y *big.Int) *big.Int, y Int) Int {
	return OfBig(op(new(big.Int), x.Big(), y.Big()))
}

// Neg returns -x.
func (x Int) Neg() Int { return Int{}.Sub(x) }

// Abs returns |x|.
func (x Int) Abs() Int {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	if sum := x.small + y.small; x.big == nil && y.big == nil && (sum^x.small)&(sum^y.small) >= 0 {
		return Of(sum)
	}
	return x.wide((*big.Int).Add, y)
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int {
	if diff := x.small - y.small; x.big == nil && y.big == nil && (x.small^y.small)&(x.small^diff) >= 0 {
		return Of(diff)
	}
	return x.wide((*big.Int).Sub, y)
}

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	if x.big == nil && y.big == nil {
		if product, ok := Mul64(x.small, y.small); ok {
			return Of(product)
		}
	}
	return x.wide((*big.Int).Mul, y)
}

// Mul64 returns x * y, if it fits.
func Mul64(x, y int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return int64(lo), int64(hi)-x>>63&y-y>>63&x == int64(lo)>>63
}

// Quo returns x / y, truncated toward zero. y must not be 0.
func (x Int) Quo(y Int) Int {
	if x.big == nil && y.big == nil && x.small != math.MinInt64 {
		return Of(x.small / y.small)
	}
	return x.wide((*big.Int).Quo, y)
}

// Rem returns the remainder of [Int.Quo], which has the sign of x.
func (x Int) Rem(y Int) Int {
	if x.big == nil && y.big == nil {
		return Of(x.small % y.small)
	}
	return x.wide((*big.Int).Rem, y)
}

// Mod returns x modulo a positive y: from 0 to y - 1.
func (x Int) Mod(y Int) Int {
	r := x.Rem(y)
	if r.Sign() < 0 {
		return r.Add(y)
	}
	return r
}

// And returns x & y, in two's complement.
func (x Int) And(y Int) Int {
	if x.big == nil && y.big == nil {
		return Of(x.small & y.small)
	}
	return x.wide((*big.Int).And, y)
}

// Or returns x | y, in two's complement.
func (x Int) Or(y Int) Int {
	if x.big == nil && y.big == nil {
		return Of(x.small | y.small)
	}
	return x.wide((*big.Int).Or, y)
}

// Xor returns x ^ y, in two's complement.
func (x Int) Xor(y Int) Int {
	if x.big == nil && y.big == nil {
		return Of(x.small ^ y.small)
	}
	return x.wide((*big.Int).Xor, y)
}

// Lsh returns x times 2^n.
func (x Int) Lsh(n uint) Int {
	if n < 63 {
		return x.Mul(Of(1 << n))
	}
	return OfBig(new(big.Int).Lsh(x.Big(), n))
}

// Rsh returns x divided by 2^n, rounded down.
func (x Int) Rsh(n uint) Int {
	if x.big == nil {
		return Of(x.small >> n)
	}
	return OfBig(new(big.Int).Rsh(x.big, n))
}

// GCD returns the greatest common divisor, which is never negative.
func GCD(x, y Int) Int {
	if one := Of(1); x == one || y == one {
		return one
	}
	if y.big != nil {
		return OfBig(new(big.Int).GCD(nil, nil, x.Big(), y.big))
	}
	for !y.IsZero() {
		x, y = y, x.Rem(y)
	}
	return x.Abs()
}

// AppendKey appends bytes that tell x from every other integer. The first is never 0.
func (x Int) AppendKey(key []byte) []byte {
	if x.big == nil {
		return binary.AppendVarint(append(key, 1), x.small)
	}
	return append(x.big.Append(append(key, 2), 16), ';')
}

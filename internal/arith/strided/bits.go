package strided

import (
	"math/bits"

	"github.com/sempath/sempath/internal/arith"
)

// lowBits is how many of the lowest bits are followed one by one.
const lowBits = 62

// knownBits returns masks of the low bits that are 0, and that are 1, in every member.
func (s Set) knownBits() (zeros, ones uint64) {
	const all = 1<<lowBits - 1
	stride, _ := s.stride.And(arith.Of(all)).Int64()
	offset, _ := s.offset.And(arith.Of(all)).Int64()
	known := uint64(stride&-stride-1) & all
	return known &^ uint64(offset), known & uint64(offset)
}

// withBits returns the integers that end in the longest run of known bits.
func withBits(zeros, ones uint64) Set {
	return Congruent(arith.Of(int64(ones)), one.Lsh(uint(bits.TrailingZeros64(^(zeros | ones)))))
}

// envelope returns the integers that need no more bits than some member does.
func (s Set) envelope() Set {
	most := arith.Greater(s.Hi, s.not().Hi)
	top := arith.PlusInfinity
	if most.Infinity == 0 {
		top = arith.Finite(one.Lsh(uint(most.N.Big().BitLen())).Sub(one))
	}
	if s.Lo.Sign() >= 0 {
		return interval(arith.Bound{}, top)
	}
	return interval(top.Neg().Add(arith.Finite(arith.Of(-1))), top)
}

func (s Set) not() Set { return s.Neg().Sub(Of(one)) }

// And returns the bitwise conjunctions, in two's complement.
func (s Set) And(t Set) Set {
	if s.Empty() || t.Empty() {
		return None
	}
	if exact, few := s.pairwise(&t, func(x, y int64) int64 { return x & y }); few {
		return exact
	}
	sZeros, sOnes := s.knownBits()
	tZeros, tOnes := t.knownBits()
	result := s.hull(t).envelope().Meet(withBits(sZeros|tZeros, sOnes&tOnes))
	for _, operand := range []Set{s, t} {
		if operand.Lo.Sign() >= 0 {
			result = result.Meet(interval(arith.Bound{}, operand.Hi))
		}
	}
	if s.Hi.Sign() < 0 && t.Hi.Sign() < 0 {
		return result.Meet(interval(arith.MinusInfinity, arith.Lesser(s.Hi, t.Hi)))
	}
	return result
}

// Or returns the bitwise disjunctions.
func (s Set) Or(t Set) Set { return s.not().And(t.not()).not() }

// Xor returns the bitwise differences.
func (s Set) Xor(t Set) Set {
	if s.Empty() || t.Empty() {
		return None
	}
	if exact, few := s.pairwise(&t, func(x, y int64) int64 { return x ^ y }); few {
		return exact
	}
	sZeros, sOnes := s.knownBits()
	tZeros, tOnes := t.knownBits()
	return s.hull(t).envelope().Meet(withBits(sZeros&tZeros|sOnes&tOnes, sZeros&tOnes|sOnes&tZeros))
}

// Distances returns the least and the greatest of a set of shifts, which are small and not negative.
func (s Set) Distances() (least, most uint) {
	lo, _ := s.Lo.N.Int64()
	hi, _ := s.Hi.N.Int64()
	return uint(lo), uint(hi)
}

// Lsh returns the members times 2^n, for n from least to most.
func (s Set) Lsh(least, most uint) Set {
	return s.Mul(newSet(arith.Finite(one.Lsh(least)), arith.Finite(one.Lsh(most)), one.Lsh(least), arith.Int{}))
}

// Rsh returns the members divided by 2^n and rounded down, for n from least to most.
func (s Set) Rsh(least, most uint) Set {
	if s.Empty() {
		return None
	}
	if distances := Between(arith.Of(int64(least)), arith.Of(int64(most))); s.Sparse() {
		if exact, few := s.pairwise(&distances, func(x, n int64) int64 { return x >> n }); few {
			return exact
		}
	}
	return interval(arith.Lesser(s.Lo.Rsh(least), s.Lo.Rsh(most)), arith.Greater(s.Hi.Rsh(least), s.Hi.Rsh(most)))
}

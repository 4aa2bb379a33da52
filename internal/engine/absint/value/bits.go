package value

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
	most := greater(s.hi, s.not().hi)
	top := plusInfinity
	if most.infinity == 0 {
		top = finite(one.Lsh(uint(most.n.Big().BitLen())).Sub(one))
	}
	if s.lo.sign() >= 0 {
		return interval(bound{}, top)
	}
	return interval(top.neg().add(finite(arith.Of(-1))), top)
}

func (s Set) not() Set { return s.Neg().Sub(Of(one)) }

// And returns the bitwise conjunctions, in two's complement.
func (s Set) And(t Set) Set {
	if s.Empty() || t.Empty() {
		return None
	}
	sZeros, sOnes := s.knownBits()
	tZeros, tOnes := t.knownBits()
	result := s.Join(t).envelope().Meet(withBits(sZeros|tZeros, sOnes&tOnes))
	for _, operand := range []Set{s, t} {
		if operand.lo.sign() >= 0 {
			result = result.Meet(interval(bound{}, operand.hi))
		}
	}
	if s.hi.sign() < 0 && t.hi.sign() < 0 {
		return result.Meet(interval(minusInfinity, lesser(s.hi, t.hi)))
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
	sZeros, sOnes := s.knownBits()
	tZeros, tOnes := t.knownBits()
	return s.Join(t).envelope().Meet(withBits(sZeros&tZeros|sOnes&tOnes, sZeros&tOnes|sOnes&tZeros))
}

// Lsh returns the members times 2^n, for n from least to most.
func (s Set) Lsh(least, most uint) Set {
	return s.Mul(newSet(finite(one.Lsh(least)), finite(one.Lsh(most)), one.Lsh(least), arith.Int{}))
}

// Rsh returns the members divided by 2^n and rounded down, for n from least to most.
func (s Set) Rsh(least, most uint) Set {
	if s.Empty() {
		return None
	}
	return interval(lesser(s.lo.rsh(least), s.lo.rsh(most)), greater(s.hi.rsh(least), s.hi.rsh(most)))
}

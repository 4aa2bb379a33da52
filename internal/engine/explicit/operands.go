package explicit

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/sempath/sempath/internal/arith"
)

// This file changes a test so that a comparison gets the value that it wanted.
// The method is input-to-state correspondence, as in the fuzzer Redqueen, with
// taint in place of searching the input for the operand.

// maxField is the most values of a test that are taken to spell one number.
const maxField = 8

var one, lowByte = arith.Of(1), arith.Of(0xff)

// guesses returns values that would turn a comparison round if one of its
// operands is a field of the test, or the other is a sum that ends in one.
func guesses(values []arith.Int, c comparison) (all [][]arith.Int) {
	add := func(positions []int, field ...arith.Int) {
		guess := slices.Clone(values)
		for i, position := range positions {
			guess[position] = field[i]
		}
		same := func(other []arith.Int) bool {
			return slices.EqualFunc(guess, other, func(x, y arith.Int) bool { return x.Cmp(y) == 0 })
		}
		if !same(values) && !slices.ContainsFunc(all, same) {
			all = append(all, guess)
		}
	}
	sides := []int{0, 1}
	if x, y := c.taints[0], c.taints[1]; y.last > x.last || y.last == x.last && y.count() < x.count() {
		sides = []int{1, 0} // a checksum mostly comes after its data, which should stay as it is
	}
	for _, side := range sides {
		if c.taints[side].mask == 0 {
			continue
		}
		have, want := c.operands[side], wanted(c, side)
		if field := c.taints[side].positions(maxField + 1); len(field) > 1 && len(field) <= maxField {
			for _, spelled := range spellings(want, len(field), values[field[0]]) {
				add(field, spelled...)
			}
		}
		last := c.taints[side].positions(1)
		v := values[last[0]]
		for _, x := range [...]arith.Int{v.Add(want.Sub(have)), v.Sub(want.Sub(have)), v.Xor(want.Xor(have))} {
			if add(last, x); v.And(lowByte) == v {
				add(last, x.And(lowByte))
			}
		}
	}
	return all
}

// wanted returns the nearest value of one operand that would turn a comparison round.
func wanted(c comparison, side int) arith.Int {
	other, held := c.operands[1-side], c.holds()
	for _, x := range [...]arith.Int{other, other.Add(one)} {
		if c.operands[side] = x; c.holds() != held {
			return x
		}
	}
	return other.Sub(one)
}

// spellings returns a number as so many bytes in either order and, if the field
// has begun with a digit, as hexadecimal and decimal text.
func spellings(number arith.Int, length int, first arith.Int) [][]arith.Int {
	little := make([]arith.Int, length)
	for i := range little {
		little[i] = number.Rsh(uint(8 * i)).And(lowByte)
	}
	big := slices.Clone(little)
	slices.Reverse(big)
	all := [][]arith.Int{little, big}
	if c, _ := first.Int64(); c < '0' || c > 'f' {
		return all
	}
	for _, format := range [...]string{"%0*X", "%0*x", "%0*d"} {
		if text := fmt.Sprintf(format, length, number.Big()); len(text) == length {
			digits := make([]arith.Int, length)
			for i := range digits {
				digits[i] = arith.Of(int64(text[i]))
			}
			all = append(all, digits)
		}
	}
	return all
}

// turn returns values with which a run comes to the same comparison, and it goes the other way.
func (t *tracer) turn(s suffix, c comparison) ([]arith.Int, bool) {
	works := func(values []arith.Int) bool {
		again, found := t.find(s.with(values), c.occurrence)
		return found && again.holds() != c.holds()
	}
	for _, guess := range guesses(s.values, c) {
		if works(guess) {
			return guess, true
		}
	}
	if !c.isEquality() || c.equal() {
		return nil, false
	}
	solved, ok := t.solveBits(s, c)
	return solved, ok && works(solved)
}

// solveBits is Gaussian elimination over GF(2). It takes the bits in which two
// operands differ to be an affine function of the last bytes that they depend on,
// as with any CRC, learns that by flipping each bit in turn, and solves it for 0.
func (t *tracer) solveBits(s suffix, c comparison) ([]arith.Int, bool) {
	positions := c.taints[0].join(c.taints[1]).positions(maxField)
	flipped := func(flips uint64) []arith.Int {
		values := slices.Clone(s.values)
		for i, position := range slices.Backward(positions) {
			values[position] = values[position].Xor(arith.Of(int64(flips >> (8 * (len(positions) - 1 - i)) & 0xff)))
		}
		return values
	}
	difference := func(c comparison) uint64 { return c.operands[0].Xor(c.operands[1]).Low64() }
	type row struct{ effect, flips uint64 }
	var basis [65]row // by the length of the effect
	reduce := func(r row) row {
		for r.effect != 0 && basis[bits.Len64(r.effect)].effect != 0 {
			pivot := basis[bits.Len64(r.effect)]
			r = row{r.effect ^ pivot.effect, r.flips ^ pivot.flips}
		}
		return r
	}
	for bit := range 8 * len(positions) {
		again, found := t.find(s.with(flipped(1<<bit)), c.occurrence)
		if !found { // the byte became a delimiter, say
			continue
		}
		if r := reduce(row{difference(again) ^ difference(c), 1 << bit}); r.effect != 0 {
			basis[bits.Len64(r.effect)] = r
		}
		if solution := reduce(row{effect: difference(c)}); solution.effect == 0 {
			return flipped(solution.flips), true
		}
	}
	return nil, false
}

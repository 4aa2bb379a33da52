package synth

import (
	"iter"
	"math/bits"
)

// maxWorking is the most samples that one search can hold.
const maxWorking = 512

// set holds samples by their index. It is an array so that it can be a key.
type set [maxWorking / 64]uint64

func firstN(n int) (s set) {
	for i := range n {
		s.add(i)
	}
	return s
}

func (s *set) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s *set) has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }
func (s *set) empty() bool    { return *s == set{} }

func (s *set) and(t *set) (both set) {
	for i := range s {
		both[i] = s[i] & t[i]
	}
	return both
}

func (s *set) minus(t *set) (rest set) {
	for i := range s {
		rest[i] = s[i] &^ t[i]
	}
	return rest
}

func (s *set) within(t *set) bool {
	for i := range s {
		if s[i]&^t[i] != 0 {
			return false
		}
	}
	return true
}

func (s *set) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s *set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(64*i + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

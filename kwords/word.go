package kwords

import (
	"slices"

	"github.com/sempath/sempath/lts"
)

// MaxK is the greatest length of a word.
const MaxK = 64

// Word is a sequence of consecutive labels.
type Word []lts.Label

// Contains reports whether factor's labels stand in a row in w: the paper's factor ⪯ w.
func (w Word) Contains(factor Word) bool {
	for i := 0; i+len(factor) <= len(w); i++ {
		if slices.Equal(w[i:i+len(factor)], factor) {
			return true
		}
	}
	return false
}

// Unpadded returns w without the ε at its end.
func (w Word) Unpadded() Word {
	if i := slices.Index(w, lts.Epsilon); i >= 0 {
		return w[:i]
	}
	return w
}

// Below reports whether lower ⊴ upper: whether each word of lower is a factor
// of some word of upper. Whatever covers upper then covers lower.
func Below(lower, upper []Word) bool {
	for _, w := range lower {
		if !slices.ContainsFunc(upper, func(u Word) bool { return u.Contains(w) }) {
			return false
		}
	}
	return true
}

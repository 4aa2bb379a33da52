package coverage

import (
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// candidate is a word that may be extended.
type candidate struct {
	id   kwords.ID
	at   placeID
	maxK uint8
}

// walk is a breadth-first search. It visits each word that the control flow allows
// and that contains no shorter refuted word, in the order of the labels, until
// visit returns false. It returns the greatest length that it visited whole.
func (l *Ledger) walk(visit func(kwords.ID) bool) (fits int) {
	var live []bool // by ID: visited, and not refuted
	level := []candidate{{kwords.Empty, anywhere, uint8(l.opts.K)}}
	refuted := 0
	for length := 1; length <= l.opts.K; length++ {
		var next []candidate
		count := 0
		for _, c := range level {
			for _, m := range l.flow.moves(c.at) {
				if !l.mayFollow(c, m.label, live) {
					continue
				}
				if count++; count+refuted > l.opts.maxWords {
					return length - 1
				}
				longer := candidate{l.words.Slide(c.id, m.label), m.to, c.maxK}
				if length == 1 {
					longer.maxK = uint8(lengthIn(l.graph, m.label, l.opts.K))
				}
				if !visit(longer.id) {
					return length - 1
				}
				if length < l.opts.K {
					next = append(next, longer)
				}
			}
		}
		live = append(live, make([]bool, l.words.NumIDs()-len(live))...)
		level = next[:0]
		for _, c := range next {
			if l.fact(c.id).refuted() {
				refuted++
				continue
			}
			live[c.id] = true
			if length < int(c.maxK) {
				level = append(level, c)
			}
		}
	}
	return l.opts.K
}

// mayFollow reports whether c and then label is a word with a live suffix.
// Its prefix, c, is live already, and between them they hold every factor.
func (l *Ledger) mayFollow(c candidate, label lts.Label, live []bool) bool {
	if c.id == kwords.Empty {
		return label != lts.Epsilon
	}
	rest := l.words.Suffix(c.id)
	if label == lts.Epsilon && !l.words.IsWord(rest) {
		return true
	}
	suffix, ok := l.words.Next(rest, label)
	return ok && int(suffix) < len(live) && live[suffix]
}

// lengthIn returns the length of the words that All-k-words asks for in the
// unit of a label.
func lengthIn(g *lts.Graph, label lts.Label, k int) int {
	if limit := g.Units()[g.Info(label).Unit].MaxK; limit > 0 {
		return min(k, limit)
	}
	return k
}

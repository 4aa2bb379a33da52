package coverage

import (
	"slices"

	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// candidate is a word that may be extended.
type candidate struct {
	id   kwords.ID
	at   placeID
	maxK uint8
}

// frontier is where a walk stands once it has visited the words of some length.
type frontier struct {
	length  int
	level   []candidate
	live    []bool // by ID: visited, and not refuted
	refuted int
	// contradicted counts the ledger's contradictions, since one may bring a refuted word back.
	contradicted int
}

func (l *Ledger) start() frontier {
	return frontier{level: []candidate{{kwords.Empty, anywhere, uint8(l.opts.K)}}, contradicted: len(l.contradicted)}
}

// walk is a breadth-first search. It visits each word that the control flow allows
// and that contains no shorter refuted word, in the order of the labels, until
// visit returns false. It returns the greatest length that it visited whole.
func (l *Ledger) walk(visit func(kwords.ID) bool) (fits int) { return l.walkFrom(l.start(), visit) }

// walkOpen is walk, but passes over the lengths at which an earlier one left no word open.
func (l *Ledger) walkOpen(visit func(kwords.ID) bool) {
	if l.settled.length == 0 || l.settled.contradicted != len(l.contradicted) {
		l.settled = l.start()
	}
	l.walkFrom(l.settled, visit)
}

func (l *Ledger) walkFrom(from frontier, visit func(kwords.ID) bool) (fits int) {
	level, live, refuted, settled := from.level, slices.Clone(from.live), from.refuted, true
	for length := from.length + 1; length <= l.opts.K; length++ {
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
				if settled = settled && !l.fact(longer.id).open(); length < l.opts.K {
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
		if settled && length > l.settled.length {
			l.settled = frontier{length, level, slices.Clone(live), refuted, from.contradicted}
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

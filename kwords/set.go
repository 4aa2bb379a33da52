package kwords

import (
	"fmt"
	"iter"

	"github.com/sempath/sempath/lts"
)

// ID numbers a sequence within one [Set], densely and in order of arrival. A
// sequence has a greater ID than its prefix and its suffix. Besides the words,
// the empty sequence and the runs of ε have IDs.
type ID int32

// Empty is the ID of the empty sequence: the window at the start of a run.
const Empty ID = 0

// Set is a set of words of up to K labels that holds every factor of each.
// It may be read, but not added to, from many goroutines. The zero value is
// not ready for use; call [NewSet]. A method that takes an [ID] needs one of the same set.
type Set struct {
	k     int
	nodes []node
	slots []slot

	stamps []stamp
}

// A node of the trie is its prefix plus one label. Its suffix is the same
// sequence without the first label.
type node struct {
	prefix, suffix ID
	child          ID // the first, or Empty; most long words have no other
	last           lts.Label
	tableAt        uint32 // the other children; see children.go
	tableBits      uint8  // 0 if there are none
	length         uint8
	padding        bool // nothing but ε
}

// NewSet returns an empty set for words of up to k labels. It panics unless 0 ≤ k ≤ [MaxK].
func NewSet(k int) *Set {
	if k < 0 || k > MaxK {
		panic(fmt.Sprintf("kwords: k is %d, but must be from 0 to %d", k, MaxK))
	}
	return &Set{k: k, nodes: []node{Empty: {padding: true}}}
}

// K returns the length of the longest words that s can hold.
func (s *Set) K() int { return s.k }

// NumIDs returns one more than the greatest ID. It grows exactly when s does.
func (s *Set) NumIDs() int { return len(s.nodes) }

// Slide moves a window one label along a run: it returns the last K labels of
// window followed by label, and adds them to s. A Silent label changes nothing.
func (s *Set) Slide(window ID, label lts.Label) ID {
	if label == lts.Silent || s.k == 0 {
		return window
	}
	if s.Len(window) == s.k {
		window = s.nodes[window].suffix
	}
	return s.extend(window, label)
}

func (s *Set) extend(prefix ID, label lts.Label) ID {
	if id, ok := s.Next(prefix, label); ok {
		return id
	}
	p := s.nodes[prefix]
	n := node{prefix: prefix, last: label, length: p.length + 1, padding: p.padding && label == lts.Epsilon}
	if prefix != Empty {
		n.suffix = s.extend(p.suffix, label)
	}
	id := ID(len(s.nodes))
	s.nodes = lengthen(s.nodes, 1)
	s.nodes[id] = n
	s.adopt(&s.nodes[prefix], slot{label, id})
	return id
}

// Pad adds the words of a run that ends at window: those that finish in ε.
func (s *Set) Pad(window ID) {
	if window == Empty {
		return
	}
	for range s.k - 1 {
		window = s.Slide(window, lts.Epsilon)
	}
}

// Add adds every word in a sequence of any length, and returns its last window.
func (s *Set) Add(labels []lts.Label) ID {
	window := Empty
	for _, l := range labels {
		window = s.Slide(window, l)
	}
	return window
}

// Merge adds the words of other, as far as they fit, and calls each, if it is
// not nil, once with the ID in s of every one, in the order of their IDs in other.
func (s *Set) Merge(other *Set, each func(ID)) { s.MergeNew(other, nil, each) }

// MergeNew is [Set.Merge] for a set that grows: it passes over the words that an earlier
// call merged. It takes nil or what that call returned, which is the ID in s for each ID of other.
func (s *Set) MergeNew(other *Set, ids []ID, each func(ID)) []ID {
	first := max(len(ids), 1)
	ids = lengthen(ids, len(other.nodes)-len(ids))
	for i := first; i < len(ids); i++ {
		n := other.nodes[i]
		if int(n.length) > s.k {
			continue
		}
		ids[i] = s.extend(ids[n.prefix], n.last)
		if each != nil && !n.padding {
			each(ids[i])
		}
	}
	return ids
}

// Next finds the sequence that is prefix followed by label.
func (s *Set) Next(prefix ID, label lts.Label) (ID, bool) {
	n := &s.nodes[prefix]
	if n.child == Empty || s.nodes[n.child].last == label {
		return n.child, n.child != Empty
	}
	if at := s.slotFor(n, label); at != nil {
		return at.id, at.id != Empty
	}
	return Empty, false
}

// Find returns the ID of w, if s holds it.
func (s *Set) Find(w Word) (ID, bool) {
	id, ok := Empty, true
	for i := 0; ok && i < len(w); i++ {
		id, ok = s.Next(id, w[i])
	}
	return id, ok
}

// Has reports whether s holds w.
func (s *Set) Has(w Word) bool {
	_, ok := s.Find(w)
	return ok
}

// IsWord reports whether the sequence starts with a real label.
func (s *Set) IsWord(id ID) bool { return !s.nodes[id].padding }

// Len counts the labels of a sequence.
func (s *Set) Len(id ID) int { return int(s.nodes[id].length) }

// Last returns the last label of a sequence.
func (s *Set) Last(id ID) lts.Label { return s.nodes[id].last }

// Prefix returns the sequence without its last label.
func (s *Set) Prefix(id ID) ID { return s.nodes[id].prefix }

// Suffix returns the sequence without its first label.
func (s *Set) Suffix(id ID) ID { return s.nodes[id].suffix }

// Word returns a new copy of the labels of a sequence.
func (s *Set) Word(id ID) Word {
	w := make(Word, s.Len(id))
	for i := len(w) - 1; i >= 0; i-- {
		w[i], id = s.nodes[id].last, s.nodes[id].prefix
	}
	return w
}

// Words yields the words of one length, in order of arrival.
func (s *Set) Words(length int) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for i, n := range s.nodes {
			if int(n.length) == length && !n.padding && !yield(s.Word(ID(i))) {
				return
			}
		}
	}
}

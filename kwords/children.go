package kwords

import "github.com/sempath/sempath/lts"

// A node's children but the first stand in a hash table of its own, a segment
// of Set.slots. Words are mostly visited sibling by sibling, so this misses the
// cache far less often than one map for the whole set would.

// maxProbes is how far a child may lie from its slot before the table doubles.
const maxProbes = 16

// A slot is free if its id is Empty.
type slot struct {
	label lts.Label
	id    ID
}

// slotFor returns the slot of n's table that holds a label or is free for it, or nil.
func (s *Set) slotFor(n *node, label lts.Label) *slot {
	if n.tableBits == 0 {
		return nil
	}
	table := s.table(n)
	home := int(uint32(label) * 0x9e3779b9 >> (32 - n.tableBits))
	for i := range min(len(table), maxProbes) {
		if at := &table[(home+i)&(len(table)-1)]; at.id == Empty || at.label == label {
			return at
		}
	}
	return nil
}

func (s *Set) table(n *node) []slot { return s.slots[n.tableAt:][:1<<n.tableBits] }

// adopt gives n a child whose label it does not have yet.
func (s *Set) adopt(n *node, child slot) {
	if n.child == Empty {
		n.child = child.id
		return
	}
	free := s.slotFor(n, child.label)
	for ; free == nil; free = s.slotFor(n, child.label) {
		s.doubleTable(n)
	}
	*free = child
}

func (s *Set) doubleTable(n *node) {
	var old []slot
	if n.tableBits > 0 {
		old = s.table(n)
	}
	n.tableAt, n.tableBits = uint32(len(s.slots)), n.tableBits+1
	s.slots = lengthen(s.slots, 1<<n.tableBits)
	for _, child := range old {
		if child.id != Empty {
			s.adopt(n, child)
		}
	}
}

// lengthen adds zero elements. It doubles the room, where append would grow by less and copy more.
func lengthen[T node | slot | ID](list []T, by int) []T {
	if len(list)+by > cap(list) {
		list = append(make([]T, 0, 2*len(list)+by), list...)
	}
	return list[:len(list)+by]
}

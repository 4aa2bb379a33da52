package record

import "slices"

// Predecessors maps each decision that only one label leads to, to that label.
//
// A word that starts at such a decision shows that label to have run before it.
// So a program need not set the cell of a word that the next will show.
type Predecessors map[Place]int

// PredecessorsOf finds them in f. A handler has none.
func PredecessorsOf(f *Func) Predecessors {
	predecessors, ways := Predecessors{}, map[Place]int{f.Start: 1}
	for i, l := range f.Labels {
		ways[l.Next]++
		if predecessors[l.Next] = i; ways[l.Next] > 1 || f.Handler {
			delete(predecessors, l.Next)
		}
	}
	return predecessors
}

// Extend puts before a word all the labels that must have come before it.
func (predecessors Predecessors) Extend(f *Func, word []int) []int {
	var before []int
	for first := word; len(first) > 0 && len(before) < len(predecessors); first = before[len(before)-1:] {
		predecessor, ok := predecessors[f.Labels[first[0]].At]
		if !ok {
			break
		}
		before = append(before, predecessor)
	}
	slices.Reverse(before)
	return append(before, word...)
}

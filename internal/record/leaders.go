package record

import "slices"

// Leaders says, for each decision that can be come to in only one way, which label that is.
//
// A word that starts at such a decision shows that label to have run before it.
// So a program need not set the cell of a word that the next will show.
type Leaders map[Place]int

// LeadersOf returns the leaders in f. A handler has none.
func LeadersOf(f *Func) Leaders {
	leaders, ways := Leaders{}, map[Place]int{f.Start: 1}
	for i, l := range f.Labels {
		ways[l.Next]++
		if leaders[l.Next] = i; ways[l.Next] > 1 || f.Handler {
			delete(leaders, l.Next)
		}
	}
	return leaders
}

// Extend puts before a word all the labels that must have come before it.
func (leaders Leaders) Extend(f *Func, word []int) []int {
	var before []int
	for first := word; len(first) > 0 && len(before) < len(leaders); first = before[len(before)-1:] {
		leader, ok := leaders[f.Labels[first[0]].At]
		if !ok {
			break
		}
		before = append(before, leader)
	}
	slices.Reverse(before)
	return append(before, word...)
}

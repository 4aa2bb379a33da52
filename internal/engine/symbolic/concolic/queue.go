package concolic

import (
	"cmp"
	"container/heap"
)

// Queue gives back items by least rank and then least tie, and otherwise in the
// order in which they came. The zero Queue is empty.
type Queue[T any] struct {
	entries entries[T]
	pushed  int64
}

type entry[T any] struct {
	rank, tie, order int64
	item             T
}

// Len counts the items.
func (q *Queue[T]) Len() int { return len(q.entries) }

// Push adds an item.
func (q *Queue[T]) Push(item T, rank, tie int64) {
	q.pushed++
	q.entries = append(q.entries, entry[T]{rank, tie, q.pushed, item})
	heap.Fix(&q.entries, len(q.entries)-1)
}

// Pop removes the first item of a queue that is not empty.
func (q *Queue[T]) Pop() T {
	item := q.entries[0].item
	heap.Pop(&q.entries)
	return item
}

// entries is a heap.Interface whose items never pass through an interface.
type entries[T any] []entry[T]

func (e entries[T]) Len() int { return len(e) }

func (e entries[T]) Swap(i, j int) { e[i], e[j] = e[j], e[i] }

func (e entries[T]) Less(i, j int) bool {
	a, b := &e[i], &e[j]
	return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.tie, b.tie), cmp.Compare(a.order, b.order)) < 0
}

func (e *entries[T]) Push(x any) { *e = append(*e, x.(entry[T])) }

func (e *entries[T]) Pop() any {
	last := len(*e) - 1
	(*e)[last] = entry[T]{}
	*e = (*e)[:last]
	return nil
}

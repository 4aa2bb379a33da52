// Package pqueue is a priority queue: a binary heap whose items, unlike those
// of container/heap, never pass through an interface.
package pqueue

// Queue gives back items by least priority, then by least tie, and then in the
// order in which they came. The zero Queue is empty.
type Queue[T any] struct {
	heap   []entry[T]
	pushed int64
}

type entry[T any] struct {
	priority, tie, order int64
	item                 T
}

func (a *entry[T]) before(b *entry[T]) bool {
	if a.priority != b.priority {
		return a.priority < b.priority
	}
	return a.tie < b.tie || a.tie == b.tie && a.order < b.order
}

// Len counts the items.
func (q *Queue[T]) Len() int { return len(q.heap) }

// Push adds an item.
func (q *Queue[T]) Push(item T, priority, tie int64) {
	q.pushed++
	q.heap = append(q.heap, entry[T]{priority, tie, q.pushed, item})
	for h, i := q.heap, len(q.heap)-1; i > 0 && h[i].before(&h[(i-1)/2]); i = (i - 1) / 2 {
		h[i], h[(i-1)/2] = h[(i-1)/2], h[i]
	}
}

// Pop removes the first item of a queue that is not empty, and returns it with its priority.
func (q *Queue[T]) Pop() (item T, priority int64) {
	h, last := q.heap, len(q.heap)-1
	first := h[0]
	h[0], h[last] = h[last], entry[T]{}
	q.heap = h[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && h[child+1].before(&h[child]) {
			child++
		}
		if !h[child].before(&h[i]) {
			break
		}
		h[i], h[child] = h[child], h[i]
	}
	return first.item, first.priority
}

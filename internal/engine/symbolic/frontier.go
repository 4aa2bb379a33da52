package symbolic

import (
	"github.com/sempath/sempath/internal/engine/symbolic/concolic"
	"github.com/sempath/sempath/internal/pqueue"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// path is a state with what the search keeps beside it.
type path struct {
	*concolic.State
	window      kwords.ID
	depth       int64            // how often it was set aside: about its events and forks
	joins       int              // the joins passed since it last read or forked
	marks       []*concolic.Mark // of the latest loops; shared, so never changed in place
	accelerated string           // the kind of turn that it last accelerated
}

// frontier holds the paths that wait, each in two queues.
type frontier struct {
	queues [2]pqueue.Queue[*slot] // the shallow first, and the novel first
	turn   int
	visits map[place]int64
	plain  int   // the paths that have no acceleration
	room   int64 // in bytes
}

// slot is emptied by the first queue to come to it.
type slot struct {
	path  *path
	bytes int64
}

type place struct {
	at            lts.Node
	window        kwords.ID
	accelerations int
}

// slotBytes is roughly what stays of a path in the queue that did not take it.
const slotBytes = 64

func newFrontier(room int64) frontier { return frontier{visits: map[place]int64{}, room: room} }

// push adds a path that is at some distance from an open word, if there is room.
func (f *frontier) push(t *path, distance int32) bool {
	s := &slot{t, 2 * t.Bytes()} // as much again for its marks
	if f.room < s.bytes {
		return false
	}
	f.room -= s.bytes + slotBytes
	if t.Accelerations == 0 {
		f.plain++
	}
	here := place{t.At, t.window, t.Accelerations}
	f.visits[here]++
	f.queues[0].Push(s, t.depth, int64(distance))
	f.queues[1].Push(s, f.visits[here]+int64(distance), t.depth)
	return true
}

// pop returns the next path, or nil if there is none.
func (f *frontier) pop() *path {
	f.turn = 1 - f.turn
	for q := &f.queues[f.turn]; q.Len() > 0; {
		s, _ := q.Pop()
		t := s.path
		if t == nil {
			f.room += slotBytes
			continue
		}
		s.path = nil
		f.room += s.bytes
		if t.Accelerations == 0 {
			f.plain--
		}
		return t
	}
	return nil
}

package symbolic

import (
	"github.com/sempath/sempath/internal/engine/symbolic/concolic"
	"github.com/sempath/sempath/internal/pqueue"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// thread is a state with what the search keeps beside it.
type thread struct {
	*concolic.State
	window kwords.ID
	depth  int64            // how often it was set aside: about its events and forks
	joins  int              // the joins passed since it last read or forked
	marks  []*concolic.Mark // of the latest loops; shared, so never changed in place
	leapt  string           // the kind of turn that it last leapt over
}

// frontier holds the threads that wait, each in two queues.
type frontier struct {
	queues [2]pqueue.Queue[*slot] // the shallow first, and the novel first
	turn   int
	visits map[place]int64
	plain  int   // the threads that have not leapt
	room   int64 // in bytes
}

// slot is emptied by the first queue to come to it.
type slot struct {
	thread *thread
	bytes  int64
}

type place struct {
	at     lts.Node
	window kwords.ID
	leaps  int
}

// slotBytes is roughly what stays of a thread in the queue that did not take it.
const slotBytes = 64

func newFrontier(room int64) frontier { return frontier{visits: map[place]int64{}, room: room} }

// push adds a thread that is at some distance from an open word, if there is room.
func (f *frontier) push(t *thread, distance int32) bool {
	s := &slot{t, 2 * t.Bytes()} // as much again for its marks
	if f.room < s.bytes {
		return false
	}
	f.room -= s.bytes + slotBytes
	if t.Leaps == 0 {
		f.plain++
	}
	here := place{t.At, t.window, t.Leaps}
	f.visits[here]++
	f.queues[0].Push(s, t.depth, int64(distance))
	f.queues[1].Push(s, f.visits[here]+int64(distance), t.depth)
	return true
}

// pop returns the next thread, or nil if there is none.
func (f *frontier) pop() *thread {
	f.turn = 1 - f.turn
	for q := &f.queues[f.turn]; q.Len() > 0; {
		s, _ := q.Pop()
		t := s.thread
		if t == nil {
			f.room += slotBytes
			continue
		}
		s.thread = nil
		f.room += s.bytes
		if t.Leaps == 0 {
			f.plain--
		}
		return t
	}
	return nil
}

//go:build go1.24

// Package objects keeps each handler's window from one call to the next, with
// the object that the call was for.
//
// A window is known by the last word that was recorded, so an object's whole
// state fits one atomic slot:
//
//	bits 63..17  a count of the changes to the slot
//	bit  16      whether a window is waiting
//	bits 15..0   the last word
//
// A call empties the slot at its first decision, and what it then holds is the
// call's ticket. At its last decision the call leaves its window only if the
// slot still equals the ticket. Otherwise another call has overlapped it, and
// it empties the slot again. So words join two calls only if no other call
// decided anything in between, and a call that is cut short joins nothing.
//
// The package may be called before it is initialised, and so has nothing to
// initialise. The race detector is told to ignore it: its atomics would
// otherwise order the user's goroutines, and hide their races.
package objects

import (
	"sync/atomic"
	"unsafe"
)

const (
	waiting = 1 << 16
	change  = 1 << 17
)

//go:linkname take
//go:norace
func take(tableOf *unsafe.Pointer, words uintptr, object unsafe.Pointer) (slot *uint64, ticket uint64, window *[2]uint64) {
	hideFromRaceDetector()
	t := (*table)(atomic.LoadPointer(tableOf))
	if t == nil {
		atomic.CompareAndSwapPointer(tableOf, nil, unsafe.Pointer(&table{windows: make([][2]uint64, words)}))
		t = (*table)(atomic.LoadPointer(tableOf))
	}
	slot = t.slot(object)
	was, ticket := empty(slot)
	if was&waiting != 0 {
		window = &t.windows[uint16(was)]
	}
	showToRaceDetector()
	return slot, ticket, window
}

//go:linkname leave
//go:norace
func leave(tableOf *unsafe.Pointer, slot *uint64, ticket uint64, word uintptr, low, high uint64) {
	hideFromRaceDetector()
	windows := (*table)(atomic.LoadPointer(tableOf)).windows
	if word < uintptr(len(windows)) {
		// Every writer of one element writes the same.
		if w := &windows[word]; w[0] != low || w[1] != high {
			w[0], w[1] = low, high
		}
		if !atomic.CompareAndSwapUint64(slot, ticket, ticket+change+waiting+uint64(uint16(word))) {
			empty(slot)
		}
	}
	showToRaceDetector()
}

func empty(slot *uint64) (was, now uint64) {
	for {
		was = atomic.LoadUint64(slot)
		now = was&^(change-1) + change
		if atomic.CompareAndSwapUint64(slot, was, now) {
			return was, now
		}
	}
}

//go:build go1.24

package objects

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

// table finds the slots of one handler by the addresses of their objects.
// Readers take no lock. An entry whose object has died is replaced when its
// address comes up again, or dropped when the index is next rebuilt.
type table struct {
	process uint64 // the slot of calls with no object; first, for its alignment
	windows [][2]uint64
	index   unsafe.Pointer // *index
	adding  sync.Mutex
}

// index is a hash table with linear probing, at most half full.
type index struct {
	entries []unsafe.Pointer // *entry
	used    int
}

type entry struct {
	slot    uint64 // first, for its alignment
	address uintptr
	memory  memory
	object  weak.Pointer[byte] // the collector clears it before the address is used again
}

type memory uint8

const (
	heap    memory = iota
	static         // a package-level variable: there for good
	foreign        // not Go's, so there is no telling when another object takes its place
)

//go:norace
func (t *table) slot(object unsafe.Pointer) *uint64 {
	if object == nil {
		return &t.process
	}
	var e *entry
	if x := (*index)(atomic.LoadPointer(&t.index)); x != nil {
		_, e = x.find(uintptr(object))
	}
	if e == nil || !e.alive() {
		e = t.add(object)
	}
	if e.memory == foreign {
		return new(uint64)
	}
	return &e.slot
}

//go:norace
func (e *entry) alive() bool { return e.memory != heap || e.object.Value() != nil }

// find returns the place of an address and the entry there, which may be nil.
//
//go:norace
func (x *index) find(address uintptr) (*unsafe.Pointer, *entry) {
	for i := uint64(address) * 0x9e3779b97f4a7c15 >> 32; ; i++ {
		place := &x.entries[i&uint64(len(x.entries)-1)]
		if e := (*entry)(atomic.LoadPointer(place)); e == nil || e.address == address {
			return place, e
		}
	}
}

//go:norace
func (t *table) add(object unsafe.Pointer) *entry {
	e := &entry{address: uintptr(object), memory: memoryOf(object)}
	if e.memory == heap {
		e.object = weak.Make((*byte)(object))
	}
	t.adding.Lock()
	defer t.adding.Unlock()
	x := (*index)(t.index)
	if x == nil || 2*x.used >= len(x.entries) {
		x = rebuilt(x)
		atomic.StorePointer(&t.index, unsafe.Pointer(x))
	}
	place, old := x.find(e.address)
	if old == nil {
		x.used++
	} else if old.alive() {
		return old
	}
	atomic.StorePointer(place, unsafe.Pointer(e))
	return e
}

// rebuilt returns an index of the entries that are alive, at most a quarter full.
//
//go:norace
func rebuilt(old *index) *index {
	if old == nil {
		old = &index{}
	}
	size := 64
	living := make([]*entry, old.used)
	x := &index{}
	for _, p := range old.entries {
		if e := (*entry)(p); e != nil && e.alive() {
			living[x.used] = e
			if x.used++; 4*x.used > size {
				size *= 2
			}
		}
	}
	x.entries = make([]unsafe.Pointer, size)
	for _, e := range living[:x.used] {
		place, _ := x.find(e.address)
		*place = unsafe.Pointer(e)
	}
	return x
}

// memoryOf tells where an object lives. weak.Make would end the program if it
// were given memory from C or mmap, whereas AddCleanup merely panics.
func memoryOf(object unsafe.Pointer) (m memory) {
	if base, _, _ := findObject(uintptr(object), 0, 0); base != 0 {
		return heap
	}
	defer func() {
		if recover() != nil {
			m = foreign
		}
	}()
	runtime.AddCleanup((*byte)(object), func(bool) {}, false)
	return static
}

// The runtime promises to keep this name and signature.
//
//go:linkname findObject runtime.findObject
func findObject(p, refBase, refOff uintptr) (base uintptr, span unsafe.Pointer, index uintptr)

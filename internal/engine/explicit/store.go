package explicit

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"

	"github.com/sempath/sempath/kwords"
)

// store holds each packed state once, and the windows with which it was
// reached. It has no pointers for the collector to follow. A state's bytes never move or change.
type store struct {
	count int
	// pages hold the records: a state's first window, its length, and its bytes.
	pages     [][]byte
	pageBytes int64
	// slots is a hash table with linear probing. A slot holds a hash and a stateID, or 0.
	slots []uint64
	// others holds each stateID with each window but its first.
	others map[uint64]struct{}
	probed [maxProbed]uint32
	// prefetched keeps the loads of probe from being optimised away.
	prefetched uint64
}

// stateID is the place of a record, in words of four bytes. It is never 0, which names a dummy.
type stateID uint32

const (
	pageBits = 14 // a page holds 2^14 words, or else one larger record
	// maxPages stops short of what a stateID can name by more than one batch adds.
	maxPages = 1<<(32-pageBits) - 2*maxBatch
)

func newStore() *store {
	return &store{pages: [][]byte{{0}}, slots: make([]uint64, 64), others: map[uint64]struct{}{}}
}

var hashSeed = maphash.MakeSeed()

func hashOf(state []byte) uint32 { return uint32(maphash.Bytes(hashSeed, state)) }

func (s *store) record(id stateID) []byte { return s.pages[id>>pageBits][id%(1<<pageBits)*4:] }

func (s *store) state(id stateID) []byte {
	record := s.record(id)[4:]
	length, size := binary.Uvarint(record)
	return record[size:][:length]
}

// maxProbed is how many lookups are under way at once.
const maxProbed = 128

// probe makes room for some arrivals, and returns the first slot that may be each one's. Most of
// the time of a lookup goes to waiting for memory, and in loops as short as
// these the processor waits for many loads at once.
func (s *store) probe(arrivals []arrival) *[maxProbed]uint32 {
	for s.count+len(arrivals) > len(s.slots)/4*3 {
		s.grow()
	}
	slots, mask, sum := s.slots, uint32(len(s.slots)-1), uint64(0)
	for i := range arrivals {
		sum += slots[arrivals[i].hash&mask]
	}
	for i := range arrivals {
		hash := arrivals[i].hash
		slot := hash & mask
		for slots[slot] != 0 && uint32(slots[slot]>>32) != hash {
			slot = (slot + 1) & mask
		}
		s.probed[i] = slot
	}
	for _, slot := range s.probed[:len(arrivals)] {
		sum += uint64(s.record(stateID(slots[slot]))[0])
	}
	s.prefetched += sum
	return &s.probed
}

// find returns the ID of a state, or else 0 and the slot for it.
func (s *store) find(state []byte, hash, from uint32) (id stateID, slot uint32) {
	mask := uint32(len(s.slots) - 1)
	for slot = from; s.slots[slot] != 0; slot = (slot + 1) & mask {
		if entry := s.slots[slot]; uint32(entry>>32) == hash && bytes.Equal(s.state(stateID(entry)), state) {
			return stateID(entry), slot
		}
	}
	return 0, slot
}

func (s *store) reachedWith(id stateID, window kwords.ID) bool {
	if kwords.ID(binary.LittleEndian.Uint32(s.record(id))) == window {
		return true
	}
	_, ok := s.others[uint64(id)<<32|uint64(window)]
	return ok
}

// add notes that a state was reached with a window, and reports whether that is new.
func (s *store) add(state []byte, hash, probed uint32, window kwords.ID) (stateID, bool) {
	id, slot := s.find(state, hash, probed)
	if id != 0 {
		if s.reachedWith(id, window) {
			return id, false
		}
		s.others[uint64(id)<<32|uint64(window)] = struct{}{}
		return id, true
	}
	id = s.write(state, window)
	s.slots[slot] = uint64(hash)<<32 | uint64(id)
	s.count++
	return id, true
}

func (s *store) write(state []byte, window kwords.ID) stateID {
	last, need := len(s.pages)-1, 4+binary.MaxVarintLen32+len(state)+3
	if len(s.pages[last])+need > min(cap(s.pages[last]), 4<<pageBits) {
		size := max(need, 4<<min(pageBits, 8+last))
		s.pages, s.pageBytes, last = append(s.pages, make([]byte, 0, size)), s.pageBytes+int64(size), last+1
	}
	page := s.pages[last]
	id := stateID(last<<pageBits | len(page)/4)
	page = binary.LittleEndian.AppendUint32(page, uint32(window))
	page = append(binary.AppendUvarint(page, uint64(len(state))), state...)
	s.pages[last] = page[:(len(page)+3)&^3]
	return id
}

func (s *store) grow() {
	old := s.slots
	s.slots = make([]uint64, 2*len(old))
	mask := uint32(len(s.slots) - 1)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		slot := uint32(entry>>32) & mask
		for s.slots[slot] != 0 {
			slot = (slot + 1) & mask
		}
		s.slots[slot] = entry
	}
}

// bytes estimates the memory in use, with the tables that were outgrown.
func (s *store) bytes() int64 {
	const perOther = 32
	return s.pageBytes + 16*int64(len(s.slots)) + perOther*int64(len(s.others))
}

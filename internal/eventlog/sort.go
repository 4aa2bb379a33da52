package eventlog

import (
	"bufio"
	"cmp"
	"container/heap"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
)

// sortBudget returns the bytes of records that are sorted in memory at once. Their buffers take more while they grow.
func sortBudget(memory int64) int {
	const enough = 32 << 20
	return int(min(cmp.Or(memory/4, enough), enough))
}

// sorter is an external merge sort. It packs records into one buffer, since an
// object for each, as the libraries have it, costs several times the sorting.
type sorter struct {
	budget   int
	entries  []entry
	payloads []byte

	file   *os.File // holds the sorted runs, one after another
	bounds []int64  // where each ends
	err    error
}

// key is a time, with a rank that no other record has.
type key struct {
	instant
	rank uint64
}

type entry struct {
	key
	offset int // of its payload
}

const (
	entrySize = 32 // in memory
	keySize   = 20 // on disk
)

func (t instant) compare(other instant) int {
	if t.whole != other.whole {
		return cmp.Compare(t.whole, other.whole)
	}
	return cmp.Compare(t.fraction, other.fraction)
}

func (k key) compare(other key) int {
	if order := k.instant.compare(other.instant); order != 0 {
		return order
	}
	return cmp.Compare(k.rank, other.rank)
}

func appendSized(to, b []byte) []byte { return append(binary.AppendUvarint(to, uint64(len(b))), b...) }

func cutSized(from []byte) (b, rest []byte) {
	size, n := binary.Uvarint(from)
	return from[n : n+int(size)], from[n+int(size):]
}

func (s *sorter) add(k key, payload []byte) {
	s.entries = append(s.entries, entry{k, len(s.payloads)})
	s.payloads = appendSized(s.payloads, payload)
}

func (s *sorter) isFull() bool { return entrySize*len(s.entries)+len(s.payloads) >= s.budget }

func (s *sorter) inMemory(yield func(key, []byte) bool) {
	slices.SortFunc(s.entries, func(a, b entry) int { return a.compare(b.key) })
	for _, e := range s.entries {
		if payload, _ := cutSized(s.payloads[e.offset:]); !yield(e.key, payload) {
			return
		}
	}
}

// spill moves what is in memory to the file, as one more sorted run.
func (s *sorter) spill() error {
	if s.file == nil {
		var err error
		if s.file, err = os.CreateTemp("", "sempath-sort-"); err != nil {
			return s.fail(err)
		}
		_ = os.Remove(s.file.Name()) // where an open file can be, even a kill then leaves nothing
	}
	w := bufio.NewWriterSize(s.file, bufferSize)
	for k, payload := range s.inMemory {
		b := binary.LittleEndian.AppendUint64(w.AvailableBuffer(), uint64(k.whole))
		b = binary.LittleEndian.AppendUint32(b, uint32(k.fraction))
		b = binary.LittleEndian.AppendUint64(b, k.rank)
		_, _ = w.Write(appendSized(b, payload)) // Flush reports it
	}
	s.entries, s.payloads = s.entries[:0], s.payloads[:0]
	if err := w.Flush(); err != nil {
		return s.fail(err)
	}
	end, err := s.file.Seek(0, io.SeekCurrent)
	s.bounds = append(s.bounds, end)
	return s.fail(err)
}

func (s *sorter) fail(err error) error {
	if err != nil && s.err == nil {
		s.err = fmt.Errorf("--time sorts a long log in a temporary file, which failed: %w; set TMPDIR to a folder with room", err)
	}
	return s.err
}

func (s *sorter) close() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// sorted yields all the records, unless s.err is set.
func (s *sorter) sorted() iter.Seq2[key, []byte] {
	if s.file == nil {
		return s.inMemory
	}
	return func(yield func(key, []byte) bool) {
		if s.spill() != nil {
			return
		}
		s.entries, s.payloads = nil, nil
		runs, start := sortedRuns{}, int64(0)
		for _, end := range s.bounds {
			size := min(bufferSize, max(s.budget/len(s.bounds), 512))
			if run := (&sortedRun{in: bufio.NewReaderSize(io.NewSectionReader(s.file, start, end-start), size)}); s.advance(run) {
				runs = append(runs, run)
			}
			start = end
		}
		for heap.Init(&runs); len(runs) > 0 && s.err == nil && yield(runs[0].key, runs[0].payload); {
			if s.advance(runs[0]) {
				heap.Fix(&runs, 0)
			} else {
				heap.Pop(&runs)
			}
		}
	}
}

// sortedRun is a part of the file, at its next record.
type sortedRun struct {
	key
	payload []byte
	in      *bufio.Reader
}

func (s *sorter) advance(run *sortedRun) bool {
	b, err := run.in.Peek(keySize)
	if len(b) == 0 && errors.Is(err, io.EOF) {
		return false
	}
	var size uint64
	if err == nil {
		le := binary.LittleEndian
		run.key = key{instant{int64(le.Uint64(b)), int32(le.Uint32(b[8:]))}, le.Uint64(b[12:])}
		_, _ = run.in.Discard(keySize) // it is buffered
		size, err = binary.ReadUvarint(run.in)
	}
	if err == nil {
		run.payload = slices.Grow(run.payload[:0], int(size))[:size]
		_, err = io.ReadFull(run.in, run.payload)
	}
	return s.fail(err) == nil
}

// sortedRuns is a heap.
type sortedRuns []*sortedRun

func (h sortedRuns) Len() int           { return len(h) }
func (h sortedRuns) Less(i, j int) bool { return h[i].compare(h[j].key) < 0 }
func (h sortedRuns) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *sortedRuns) Push(any)          { panic("no run joins a merge under way") }
func (h *sortedRuns) Pop() any          { *h = (*h)[:len(*h)-1]; return nil }

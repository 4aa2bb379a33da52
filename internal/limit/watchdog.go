package limit

import (
	"io"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Resource is what a process can run out of.
type Resource string

// The resources, by the names of their flags.
const (
	Time   Resource = "timeout"
	Memory Resource = "memory"
)

const (
	// A process needs about so much to start, and to write the least result.
	leastTime, leastMemory = 3 * time.Second, 64 << 20
	// codeBytes is what the program's own code adds to the memory that Go counts.
	codeBytes = 16 << 20
	// interval is short enough that little can be allocated between two looks.
	interval = 5 * time.Millisecond
)

// Watchdog tells when the process is about to pass twice its time or memory.
type Watchdog struct {
	mu      sync.Mutex
	end     time.Time // zero if there is no limit on time
	blocked bool      // the clock stands still
	stopped bool
}

// Watch starts a watchdog, which calls expire at most once, from another
// goroutine. A timeout of 0 is none. It also sets the garbage collector's limit,
// so that only memory in use counts.
func Watch(timeout time.Duration, memory int64, expire func(Resource)) *Watchdog {
	w := &Watchdog{}
	if timeout > 0 {
		w.end = time.Now().Add(max(min(timeout, longest)/10*19, leastTime))
	}
	most := max(min(memory, longest)/10*19-codeBytes, leastMemory)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), most/4*3))
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		for watching := true; watching; time.Sleep(interval) {
			metrics.Read(samples)
			watching = w.check(samples[0].Value.Uint64()-samples[1].Value.Uint64() > uint64(most), expire)
		}
	}()
	return w
}

// check holds the lock while it calls expire, so that Stop cannot return meanwhile.
func (w *Watchdog) check(full bool, expire func(Resource)) (again bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.stopped:
	case full:
		expire(Memory)
	case !w.end.IsZero() && !w.blocked && time.Now().After(w.end):
		expire(Time)
	default:
		return true
	}
	return false
}

// Stop ends the watch.
func (w *Watchdog) Stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stopped = true
}

// Untimed returns a writer whose waiting for its reader, such as a pager, does not count.
func (w *Watchdog) Untimed(to io.Writer) io.Writer { return untimed{w, to} }

type untimed struct {
	*Watchdog
	to io.Writer
}

func (u untimed) Write(p []byte) (int, error) {
	u.mu.Lock()
	u.blocked = true
	u.mu.Unlock()
	defer func(start time.Time) {
		u.mu.Lock()
		defer u.mu.Unlock()
		if u.blocked = false; !u.end.IsZero() {
			u.end = u.end.Add(time.Since(start))
		}
	}(time.Now())
	return u.to.Write(p)
}

package worker

import (
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/hook"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
)

// The caps on one trial. They are counts, so that a busy machine changes nothing.
const (
	maxTicks      = 100_000
	maxSleepTicks = 10_000 // if it sleeps beside a goroutine that wakes often, as each such tick is dear
	maxAllocated  = 32 << 20
	maxGoroutines = 20_000

	slice   = 5_000 // ticks for which a goroutine may keep the processor
	samples = 64    // of the stack, to find the function that does not return
	grace   = 100   // ticks for the deferred calls of a goroutine that is being ended
)

// collect collects garbage between tests. If they have left too much that is none, the worker dies, and is replaced.
func (w *worker) collect() {
	if w.garbage += hook.Allocated; w.garbage <= collectAfter {
		return
	}
	w.garbage = 0
	if runtime.GC(); heapInUse() > w.baseHeap+maxKept {
		os.Exit(1)
	}
}

func heapInUse() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// stop is called in place of a system call.
func (w *worker) stop() { w.abort(trial.Stopped) }

func (w *worker) outOfMemory() {
	hook.MaxAllocated = hook.Allocated + 1<<20 // for what follows
	w.abort(trial.OutOfMemory)
}

// abort ends the run and the current goroutine. Unlike a panic, that cannot be recovered from.
func (w *worker) abort(end trial.End) {
	if r := w.current; r != nil {
		if r.End == trial.Done {
			r.end(end, "", stack())
		}
		if r.steps == nil { // to end a compiled test would kill the worker, with no word of why
			hook.Owner, r.Tired = hook.Self(), true
			w.reply(&r.Outcome)
			os.Exit(1)
		}
	}
	watch.Fuel = grace
	runtime.Goexit()
}

func (w *worker) contend() {
	hook.Waiters++
	if r := w.current; r != nil {
		r.contended = stack()
	}
}

// refuel is called every so many ticks. It stands in for the scheduler's
// preemption, and with some seeds it changes goroutines very often.
func (w *worker) refuel() {
	r := w.current
	watch.Fuel = slice
	polls := r != nil && r.Woke != 0 && (hook.Clock || r.drifted) // a goroutine may be waiting for the clock to move
	switch {
	case r == nil || !hook.Guarded():
		return
	case r.End != trial.Done:
		w.abort(r.End)
	case runtime.NumGoroutine() > maxGoroutines:
		w.abort(trial.OutOfMemory)
	case r.ticks > r.maxTicks:
		r.sample()
		return
	case r.ticks > maxSleepTicks*w.patience && r.t != nil && r.Woke != 0 && !time.Now().Equal(r.began):
		w.abort(trial.Outlasted)
	case r.seed%3 != 0:
		watch.Fuel = int(r.yields.Next() % (4 << (r.seed % 5)))
	case r.ticks == 0:
		watch.Fuel = slice / 50 // most trials are short, and a mutant's cap is set by this count
	case polls:
		watch.Fuel = slice / 10
	}
	if r.ticks += watch.Fuel + 1; hook.Wakeups > 0 {
		runtime.Gosched()
	}
	if r.t != nil && (r.ticks-r.lookedTick > slice || polls && r.ticks-r.lookedTick > slice/10) {
		r.drift()
	}
}

// drift lets a nanosecond go by if the code keeps reading a clock that stands still. In virtual time a
// timer fires at its very instant, so a loop that waits to be past that instant would never end.
func (r *run) drift() {
	read := hook.Clock
	now := time.Now()
	stuck := read && now.Equal(r.lookedAt)
	r.lookedAt, r.lookedTick, hook.Clock = now, r.ticks, false
	if read {
		r.Traits |= trial.Timed
	}
	if stuck {
		r.drifted, r.began = true, r.began.Add(time.Nanosecond)
		time.Sleep(time.Nanosecond)
	}
}

// sample narrows the stack to the calls that last, and then ends the run.
func (r *run) sample() {
	now := stack()
	if r.samples++; r.samples == 1 {
		r.Stack = now
	}
	common := 0
	for common < min(len(now), len(r.Stack)) && now[len(now)-1-common].Func == r.Stack[len(r.Stack)-1-common].Func {
		common++
	}
	if common > 0 { // and else it is another goroutine's
		r.Stack = r.Stack[len(r.Stack)-common:]
		r.Stack[0].Line = min(r.Stack[0].Line, now[len(now)-common].Line)
	}
	if watch.Fuel = r.samples; r.samples < min(samples, 4*r.w.patience) {
		return
	}
	end := trial.Spun
	if r.t != nil && !time.Now().Equal(r.began) {
		end = trial.Outlasted
	}
	r.end(end, "", r.Stack)
	r.w.abort(end)
}

// stack returns the calls in progress, but for the worker's own and those that only carry them.
func stack() (frames []trial.Frame) {
	var pcs [100]uintptr
	for _, pc := range pcs[:runtime.Callers(1, pcs[:])] {
		known, ok := framesByPC.Load(pc)
		if !ok {
			f, _ := runtime.CallersFrames([]uintptr{pc}).Next()
			known = trial.Frame{Func: f.Function, File: f.File, Line: f.Line}
			framesByPC.Store(pc, known)
		}
		if f := known.(trial.Frame); !strings.HasPrefix(f.Func, "_sempath/") && !carriers[f.Func] {
			frames = append(frames, f)
		}
	}
	return frames
}

var (
	framesByPC sync.Map
	carriers   = map[string]bool{"reflect.Value.call": true, "reflect.Value.Call": true, "reflect.Value.CallSlice": true, "runtime.goexit": true}
)

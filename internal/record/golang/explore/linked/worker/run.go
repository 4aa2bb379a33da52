package worker

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/hook"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
)

// forever is how long a test may take in virtual time.
const forever = 10_000 * time.Hour

// run is one trial in progress.
type run struct {
	trial.Outcome
	w       *worker
	steps   trial.Sequence
	seed    uint64
	observe bool

	t       *testing.T
	slots   map[int][]reflect.Value // the results that later steps may use, by the ID of their step
	kinds   []trial.Feature
	logLock sync.Mutex
	began   time.Time // when the current step did
	started int       // steps in goroutines of their own

	ticks, maxTicks int
	yields          hook.Source
	samples         int           // of the stack, once the ticks are used up
	contended       []trial.Frame // where a goroutine last waited for a mutex

	lookedAt   time.Time // when drift last looked at the clock
	lookedTick int
	drifted    bool
}

// mutant is some outcomes to flip, and the ticks that the trial took without that.
type mutant struct {
	outcomes []int
	ticks    int
}

func (w *worker) run(index int, t trial.Trial, observe bool, m *mutant) *run {
	r := &run{w: w, steps: t.Steps, seed: t.Seed, observe: observe, maxTicks: maxTicks * w.patience, slots: map[int][]reflect.Value{}}
	r.Trial = index
	flip := -1 // which is blamed if the worker dies
	if m != nil {
		r.maxTicks = 4*m.ticks + 1000
		for _, flip = range m.outcomes {
			watch.Flipped[flip] = true
		}
		defer clear(watch.Flipped[:len(w.flips)])
	}
	_, _ = w.marks.WriteString(trial.Mark + strconv.Itoa(index) + " " + strconv.Itoa(flip) + "\n")
	w.collect()
	r.reset()
	w.current = r
	if t.Compiled != "" {
		r.compiled(t.Compiled)
	} else {
		r.bubble()
	}
	w.current = nil
	r.noteTraits()
	return r
}

func (r *run) reset() {
	clear(r.w.Cells)
	clear(watch.Hit[:r.w.Sites*watch.Outcomes])
	r.w.Forget()
	watch.Fuel, watch.Tainted = 0, false
	hook.Allocated, hook.MaxAllocated = 0, maxAllocated*uint64(min(r.w.patience, 8))
	hook.Waiters, hook.Chance, hook.Seeded, hook.Finalize, hook.Machine = 0, false, false, false, false

	// A small map has 8 orders, by the lowest bits of one draw. All ones is the greatest draw.
	skew := r.seed >> 1 % 9
	if skew == 8 {
		skew = ^uint64(0)
	}
	hook.Random = hook.Source{State: r.seed, Skewed: r.seed%2 == 1, Skew: skew}
	hook.Cheap, r.yields = hook.Source{State: r.seed}, hook.Source{State: r.seed}
	if hook.Serial {
		time.Local = zones[r.seed%uint64(len(zones))]
	}
}

var zones = []*time.Location{time.FixedZone("UTC", 0), time.FixedZone("EAST", 13*3600+900), time.FixedZone("WEST", -11*3600)}

func (r *run) noteTraits() {
	if hook.Chance {
		r.Traits |= trial.Chancy
	}
	if r.Woke != 0 {
		r.Traits |= trial.Concurrent
	}
	if watch.Tainted || r.drifted || hook.Machine || hook.Finalize && r.Traits&(trial.Timed|trial.Concurrent) != 0 {
		r.Traits |= trial.Unfit
	}
}

// compiled runs a test from its printed source. If it panics or is stopped, the worker dies.
func (r *run) compiled(name string) {
	hook.Compiled = true
	defer func() { hook.Compiled = false }()
	if !r.w.t.Run(name, r.w.Tests[name].(func(*testing.T))) {
		r.end(trial.Failed, "", nil)
	}
}

// bubble runs the steps in virtual time.
func (r *run) bubble() {
	done := make(chan struct{})
	go func() { // synctest ends its caller if a fuzz target fails
		defer close(done)
		defer func() {
			if recover() != nil {
				r.Traits |= trial.Leaks
			}
		}()
		synctest.Test(r.w.t, r.supervise)
	}()
	<-done
}

func (r *run) supervise(t *testing.T) {
	r.t = t
	if r.seed != 0 { // so that what depends on the time of day varies
		time.Sleep(time.Duration(r.yields.Next() % uint64(20*365*24*time.Hour)))
	}
	*r.w.Start = time.Now()
	timeout, done := time.NewTimer(forever), make(chan struct{})
	defer timeout.Stop()
	go func() {
		defer close(done)
		r.protect(r.perform)
	}()
	select {
	case <-done:
	case <-timeout.C:
		if hook.Waiters > 0 {
			r.end(trial.Deadlocked, "", r.contended)
		}
		r.end(trial.Blocked, "", nil)
	}
}

// protect ends the run if f does not return.
func (r *run) protect(f func()) {
	returned := false
	defer func() {
		switch p := recover().(type) {
		case nil:
			if !returned {
				r.end(trial.Failed, "", nil)
			}
		case unusable:
		default:
			if r.End == trial.Done {
				_, r.Runtime = p.(runtime.Error)
				r.end(trial.Panicked, fmt.Sprint(p), stack())
			}
		}
	}()
	f()
	returned = true
}

// unusable is the panic that ends a sequence early, at a step that would use a result which is not there.
type unusable struct{}

func (r *run) perform() {
	var cancels []context.CancelFunc
	defer func() {
		for _, cancel := range slices.Backward(cancels) {
			cancel()
		}
	}()
	for i, step := range r.steps {
		r.began = time.Now()
		hook.Clock, hook.Wakeups, r.contended = false, 0, nil
		ticks := r.ticks - watch.Fuel
		results := r.step(step)
		own := r.w.Ops[step.Op].Own && r.ticks-watch.Fuel != ticks // and not a method of the test's own fake
		if hook.Wakeups > 0 {
			r.Woke |= 1 << i
			synctest.Wait()
		}
		clock := hook.Clock
		waited := !time.Now().Equal(r.began)
		if clock || waited {
			r.Traits |= trial.Timed
		}
		if hook.Waiters > 0 || r.contended != nil && waited {
			r.Traits |= trial.Unfit // under plain synctest, time stands still while a goroutine waits for a mutex
		}
		if r.t.Failed() {
			r.end(trial.Failed, "", nil)
		}
		if r.End != trial.Done {
			return
		}
		for _, result := range results {
			if result.Type() == reflect.TypeFor[context.CancelFunc]() && !result.IsNil() {
				cancels = append(cancels, result.Interface().(context.CancelFunc))
			}
		}
		r.keep(step, results, own)
		r.Steps++
	}
}

func (r *run) step(step trial.Step) []reflect.Value {
	call := r.prepare(step.Op, step.Args, nil)
	if step.Go {
		if r.started++; r.started > 1 {
			r.Traits |= trial.Unfit // calls that one step wakes together race, in more ways than reruns show
		}
		go r.protect(func() { call() })
		return nil
	}
	return call()
}

// keep notes a step's results. Beside an error or a false, they are not for later steps to use.
func (r *run) keep(step trial.Step, results []reflect.Value, own bool) {
	if r.observe {
		r.Results = append(r.Results, r.snapshots(results))
	}
	if own {
		r.kinds = append(r.kinds, r.w.layout.Kind(step.Op, 0))
		for i, result := range results[:min(len(results), trial.KindsPerOp/numKinds-1)] {
			r.kinds = append(r.kinds, r.w.layout.Kind(step.Op, (i+1)*numKinds+kindOf(result)))
		}
	}
	if len(results) > 1 {
		if last := results[len(results)-1]; last.Type() == errorType && !last.IsNil() || last.Kind() == reflect.Bool && !last.Bool() {
			return
		}
	}
	slots := make([]reflect.Value, len(results))
	for i, result := range results {
		slots[i] = reflect.New(result.Type()).Elem() // a variable, whose address can be taken
		slots[i].Set(result)
	}
	r.slots[step.ID] = slots
}

// end notes how the run ended, unless it has ended already. Its goroutines end at their next tick.
func (r *run) end(end trial.End, what string, stack []trial.Frame) {
	if r.End == trial.Done {
		r.End, r.What, r.Stack, watch.Fuel = end, what, stack, 0
	}
}

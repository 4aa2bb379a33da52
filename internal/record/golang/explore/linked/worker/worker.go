// Package worker runs sequences of calls by reflection, in virtual time and
// behind the guard. It is linked into a package's test binary, with a
// generated driver that lists the package's API.
package worker

import (
	"bufio"
	"encoding/gob"
	"flag"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/hook"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/watch"
)

// Driver is what the generated code knows of the package.
type Driver struct {
	Ops []Op
	// Types has a nil pointer to each type that can be spelled, and else nil.
	Types []any
	// Tests has the compiled tests and fuzz targets, by name.
	Tests map[string]any
	Cells []byte
	Sites int
	// Forget drops the windows that handlers keep between calls.
	Forget func()
	// Start is the variable from which ops measure time.
	Start *time.Time
}

// Op is something that a step can call. It has one of Func, Method and Fuzz.
type Op struct {
	Func any
	// Method calls a method of a type that cannot be spelled.
	Method func(receiver reflect.Value) reflect.Value
	Fuzz   func(*testing.F)
	// Own says that it is the package's own, so that the kinds of its results count.
	Own bool
}

// ByName returns an Op.Method. It is a function of its own, since using it keeps the linker from dropping methods.
func ByName(name string) func(reflect.Value) reflect.Value {
	return func(receiver reflect.Value) reflect.Value { return receiver.MethodByName(name) }
}

// Identity returns a function that gives back its argument, whose type a nil pointer points to.
func Identity(pointer any) any {
	t := []reflect.Type{reflect.TypeOf(pointer).Elem()}
	return reflect.MakeFunc(reflect.FuncOf(t, t, false), func(args []reflect.Value) []reflect.Value { return args }).Interface()
}

// Limits of one process.
const (
	maxStack     = trial.WorkerMemory / 2
	maxHeap      = trial.WorkerMemory     // the collector runs within a test only near this
	maxKept      = trial.WorkerMemory / 2 // by package-level variables and goroutines, from one test to the next
	collectAfter = 16 << 20               // bytes that tests have allocated
	maxLeaked    = 2000                   // goroutines
)

type worker struct {
	Driver
	layout  trial.Layout
	t       *testing.T
	typeIDs map[reflect.Type]int
	targets map[int]reflect.Value // of the ops that are fuzz targets
	replies *gob.Encoder
	marks   *os.File

	best     []int32 // by feature, as trial.Improves takes it
	flips    []int32 // by outcome: how often it has been flipped
	current  *run
	garbage  uint64
	baseHeap uint64 // as it began to serve
	patience int
}

// Start is called from an init function, and takes the process over as the coordinator asks.
func Start(d Driver) {
	start := trial.Start(os.Getenv(trial.Variable))
	_ = os.Unsetenv(trial.Variable) // a test may run its own binary again
	in, out, marks := os.Stdin, os.Stdout, os.Stderr
	serveAs := func(f func(*testing.T)) []testing.InternalTest {
		return []testing.InternalTest{{Name: trial.TestName, F: f}}
	}
	matchAll := func(string, string) (bool, error) { return true, nil }
	switch start {
	case trial.Early: // TestMain never runs, so what it sets up is not set up hundreds of times
		os.Args = os.Args[:1]
		go testing.Main(matchAll, serveAs(func(t *testing.T) {
			serve(t, d, true, in, out, marks)
			os.Exit(0)
		}), nil, nil)
		select {} // init has its thread to itself, which would slow every change of goroutine
	case trial.Late:
		os.Args = append(os.Args, strings.FieldsFunc(os.Getenv(trial.Flags), func(r rune) bool { return r == '\n' })...)
		os.Stdin, _ = os.Open(os.DevNull) // as under go test
		hook.Generated = func(name string) bool { return d.Tests[name] != nil }
		hook.AfterTests = func() {
			hook.AfterTests = nil
			_, _, _ = flag.Set("test.run", ""), flag.Set("test.skip", ""), flag.Set("test.v", "false")
			testing.RunTests(matchAll, serveAs(func(t *testing.T) {
				serve(t, d, false, in, out, marks)
				hook.Armed = false // TestMain has yet to clean up
			}))
		}
	}
}

func serve(t *testing.T, d Driver, serial bool, in, out, marks *os.File) {
	w := &worker{Driver: d, t: t, marks: marks, typeIDs: map[reflect.Type]int{}, targets: map[int]reflect.Value{}}
	w.layout = trial.Layout{Cells: len(d.Cells), Sites: d.Sites, Ops: len(d.Ops)}
	w.best, w.flips = make([]int32, w.layout.Len()), make([]int32, d.Sites*watch.Outcomes)
	for id, pointer := range d.Types {
		if pointer != nil {
			w.typeIDs[reflect.TypeOf(pointer).Elem()] = id
		}
	}
	requests := gob.NewDecoder(bufio.NewReaderSize(in, 1<<16))
	w.replies = gob.NewEncoder(out)
	w.captureTargets()
	w.arm(serial)
	fmt.Fprint(out, trial.Greeting)
	goroutines := runtime.NumGoroutine()
	w.baseHeap = heapInUse()
	for {
		var request trial.Request
		if requests.Decode(&request) != nil {
			return
		}
		w.answer(&request)
		w.reply(&trial.Outcome{Final: true, Tired: runtime.NumGoroutine()-goroutines > maxLeaked})
	}
}

func (w *worker) reply(o *trial.Outcome) {
	if w.replies.Encode(o) != nil {
		os.Exit(1) // the coordinator is gone
	}
}

// arm turns the guard on for good, and checks that it holds.
func (w *worker) arm(serial bool) {
	_ = time.Now().String() // reads the time zone, which no test could
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxHeap)
	if serial {
		// The collector would change the order in which goroutines run.
		debug.SetGCPercent(-1)
	}
	hook.Stop, hook.Contend, hook.OutOfMemory = runtime.Goexit, w.contend, w.outOfMemory
	hook.Owner, hook.Serial, hook.Armed = hook.Self(), serial, true
	for _, harmless := range []func(){
		func() { _, _ = os.Stat(os.DevNull) },
		func() { _ = os.Getenv(trial.Variable) },
		func() { _ = syscall.Getpid() },
	} {
		crossed := make(chan bool, 2)
		go func() {
			defer close(crossed)
			harmless()
			crossed <- true
		}()
		if <-crossed {
			fmt.Fprintln(w.marks, "the guard does not hold with this version of Go")
			os.Exit(1)
		}
	}
	hook.Stop, watch.Refuel = w.stop, w.refuel
}

// captureTargets runs the set-up of each fuzz target. That is the user's own
// code on the user's own input, and may read files.
func (w *worker) captureTargets() {
	for id, op := range w.Ops {
		if op.Fuzz != nil {
			w.targets[id], _ = capture(op.Fuzz)
		}
	}
	for name, test := range w.Tests {
		if fuzz, ok := test.(func(*testing.F)); ok {
			target, seeds := capture(fuzz)
			w.Tests[name] = func(t *testing.T) {
				for _, seed := range seeds {
					target.Call(append([]reflect.Value{reflect.ValueOf(t)}, seed...))
				}
			}
		}
	}
}

// capture returns the function that a fuzz target gives to Fuzz, if it gets so far, and its seeds.
func capture(fuzz func(*testing.F)) (target reflect.Value, seeds [][]reflect.Value) {
	hook.FuzzTarget = func(f any) { target = reflect.ValueOf(f) }
	hook.FuzzSeed = func(args []any) {
		var seed []reflect.Value
		for _, arg := range args {
			seed = append(seed, reflect.ValueOf(arg))
		}
		seeds = append(seeds, seed)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // this F cannot do all that a real one can
		fuzz(new(testing.F))
	}()
	<-done
	hook.FuzzTarget, hook.FuzzSeed = nil, nil
	return target, seeds
}

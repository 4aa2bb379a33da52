// Package hook is what the patched standard library calls; package guard says where.
//
// The runtime imports it, so it imports nothing and has nothing to initialise.
// Any edit rebuilds the standard library for every user, so policy belongs in worker.
package hook

// The guard. Once it is armed, only the worker's own goroutine may cross.
var (
	Armed bool
	Owner uint64        // the worker's goroutine
	Self  func() uint64 // the current goroutine; the runtime sets it
	Stop  func()        // ends the current goroutine, which was about to cross
)

// Guarded reports whether the current goroutine may be running generated input.
//
//go:nosplit
func Guarded() bool { return Armed && Self() != Owner }

// Cross is called before anything that reaches outside the process's own memory.
//
//go:nosplit
func Cross() {
	if Guarded() {
		Stop()
	}
}

// The cap on memory.
var (
	Allocated, MaxAllocated uint64 // in bytes
	OutOfMemory             func() // ends the current goroutine
	Compiled                bool   // a test is running that may be outside virtual time, so every goroutine counts
)

// Allocate is called before a test allocates.
func Allocate(size uintptr) {
	if Allocated += uint64(size); Allocated > MaxAllocated {
		OutOfMemory()
	}
}

// Serial keeps the runtime from taking the processor from a goroutine by the real clock.
var Serial bool

// What a test has done. The worker resets them.
var (
	Wakeups  int  // goroutines that were started or made ready
	Waiters  int  // goroutines that are waiting for a mutex
	Clock    bool // it read the clock or set a timer
	Chance   bool // it ranged over a map, selected, or drew a random number
	Seeded   bool // it seeded a generator of random numbers
	Finalize bool // it set a finalizer, which would run outside virtual time
	Machine  bool // it asked about this machine
)

// Contend is called before a goroutine waits for a mutex.
var Contend func()

// Acquired is called after that wait.
func Acquired() { Waiters-- }

// Source is a seeded stream of random numbers (SplitMix64). A skewed one gives
// one number most of the time, which makes rare orders and extreme draws common.
type Source struct {
	State  uint64
	Skewed bool
	Skew   uint64
}

// The streams that stand in for the runtime's. The runtime's own caches draw on
// Cheap, at moments that depend on earlier tests, so it is kept apart.
var Random, Cheap, Boot Source

// Next returns the next number.
//
//go:nosplit
func (s *Source) Next() uint64 {
	s.State += 0x9e3779b97f4a7c15
	z := s.State
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	if z ^= z >> 31; s.Skewed && z>>20&15 != 0 {
		return s.Skew
	}
	return z
}

// DateStep is how many seconds apart the clocks of two workers start: a year, a month, and an odd part of a day.
const DateStep = 397*24*3600 + 11_111

// Fill stands in for the system's source of random bytes.
func Fill(b []byte) {
	Chance = true
	for i := range b {
		b[i] = byte(Random.Next())
	}
}

// These are for a worker that serves after the package's own tests.
var (
	Generated  func(name string) bool // reports whether a test is one that must run only behind the guard
	AfterTests func()
)

// While these are set, they are given the arguments of testing.F's Add and Fuzz.
var (
	FuzzSeed   func(args []any)
	FuzzTarget func(target any)
)

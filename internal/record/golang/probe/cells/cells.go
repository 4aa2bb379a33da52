// Package cells is what instrumented code calls. Each measured package gets a
// copy of its own, so that an edit rebuilds no more than it would have anyway.
//
// It imports nothing and has nothing to initialise. So it makes no import
// cycle, and leaves the order in which packages are initialised as it was.
//
// A cell is a byte that becomes 1 when its word has run. It is read before it
// is written: cores that run the same code then share the cache line instead
// of fighting over it. Racing writers all write 1, hence go:norace. Mark and
// Last are spelled so as to take the least of the inlining budget of the user's function.
package cells

import "unsafe"

// Base points at the cells: at Early, until package attach has mapped the file.
var Base = unsafe.Pointer(&Early)

// Window holds, in 16 bits each, the partial numbers of the next words to be
// completed. It serves up to k=5.
type Window uint64

// Mark records a word that is known when the code is compiled.
//
//go:norace
//go:nocheckptr
func Mark(cell uintptr) {
	if *(*byte)(unsafe.Pointer(uintptr(Base) + cell)) == 0 {
		*(*byte)(unsafe.Pointer(uintptr(Base) + cell)) = 1
	}
}

// Last records the word that a label completes in a window.
//
//go:norace
//go:nocheckptr
func Last(w Window, cell uintptr) {
	if p := (*byte)(unsafe.Pointer(uintptr(Base) + cell + uintptr(uint16(w)))); *p == 0 {
		*p = 1
	}
}

// Wide is a Window for up to k=9.
type Wide struct{ Low, High Window }

// Step records the word that a label completes, and moves the window on.
func (w *Wide) Step(cell uintptr, low, high Window) {
	Last(w.Low, cell)
	w.Low = w.Low>>16 + low + w.High<<48
	w.High = w.High>>16 + high
}

// Check marks the cell stray unless control is where the flow says it must be.
// It returns next. Only sempath's own checks ask for it.
func Check(expected, at, next int, stray uintptr) int {
	if expected != at {
		Mark(stray)
	}
	return next
}

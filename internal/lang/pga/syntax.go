// Package pga reads instruction sequences, as Bergstra tests them in "A Survey
// of Testing for Instruction Sequence Theory", and lowers them to the program form.
//
//	aux busy
//	(+bell.rung; busy.set:1; +busy.com; #2; door.open)^ω
//
// A call whose focus is a declared bit is served by that bit. Any other goes to
// the environment: it is an output of the run, and takes a reply from the stream.
// Backward jumps, other services and other ways of interleaving are not modelled.
package pga

import "github.com/sempath/sempath/lts"

// file is a parsed .pga file.
type file struct {
	name, source    string
	bits            []*bit
	inputs, outputs []*bit
	threads         []*thread
}

// bit is a single-bit service.
type bit struct {
	name  string // with its thread's before it, if it is that thread's own
	index int    // in file.bits
	role  role
}

type role uint8

const (
	auxiliary role = 1 << iota
	input
	output
)

// thread is one sequence, with its finite repetitions written out.
type thread struct {
	name         string // empty if the file has no thread blocks
	instructions []*instruction
	period       int // how many of the last instructions repeat for ever
}

// after returns the index of the instruction that lies so far beyond another,
// or false if the sequence has ended by then.
func (t *thread) after(index, distance int) (int, bool) {
	target, length := index+distance, len(t.instructions)
	switch {
	case target < length:
		return target, true
	case t.period == 0:
		return 0, false
	}
	return length - t.period + (target-length)%t.period, true
}

type kind uint8

const (
	voidCall     kind = iota // f.m
	positiveTest             // +f.m
	negativeTest             // -f.m
	jump                     // #n
	halt                     // !
)

// instruction is shared by the copies that a finite repetition makes.
type instruction struct {
	kind kind
	pos  lts.Pos
	text string

	call     string // f.m
	bit      *bit   // that serves the call; nil for the environment
	method   method // of the bit
	distance int    // of a jump
}

func (i *instruction) isTest() bool { return i.kind == positiveTest || i.kind == negativeTest }

// method is what a call does with a bit. Both parts are worked out from the bit's old value.
type method struct{ reply, effect function }

// function is one of the four functions from a bit to a bit.
type function byte

const (
	zero       function = '0'
	one        function = '1'
	identity   function = 'i'
	complement function = 'c'
)

var namedMethods = map[string]string{"get": "i/i", "set:0": "0/0", "set:1": "1/1", "com": "c/c"}

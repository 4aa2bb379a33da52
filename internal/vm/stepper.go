package vm

import (
	"context"
	"encoding/binary"
	"math/big"

	"golang.org/x/sys/cpu"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// Stepper takes a program from read to read, and can go back to any state that
// it saved. It serves one goroutine.
//
//	s.Start(inputs)
//	if s.Advance(1000) == vm.Waiting {
//		state, window := s.Save(nil), s.Window()
//		for _, event := range events {
//			s.Restore(state, window)
//			s.Feed(event)
//			s.Advance(1000)
//		}
//	}
type Stepper struct {
	core *core
	_    cpu.CacheLinePad
	// keptVars are the variables that are saved at keptAt, which is mostly the same from one state to the next.
	keptVars []ir.VarID
	keptAt   lts.Node
	_        cpu.CacheLinePad
}

// StepperBits bounds a Stepper's integers, so that no step of it takes long.
const StepperBits = 512

// NewStepper returns a Stepper that adds the words of all its steps to words.
func (m *Machine) NewStepper(words *kwords.Set) *Stepper {
	c := m.newCore(context.Background(), newTable(words))
	c.maxBits, c.registers = StepperBits, append(unshared[int64](len(c.registers)), c.registers...)
	c.tape = tape{events: unshared[arith.Int](1), small: unshared[int64](1)} // room for Feed
	return &Stepper{core: c, keptVars: m.kept(lts.Exit), keptAt: lts.Exit}
}

// unshared returns room for so many values on cache lines of their own. Steppers
// that are made one after another would otherwise slow each other's cores down.
func unshared[T any](count int) []T {
	const margin = 16
	return make([]T, margin+count+margin)[margin : margin : margin+count]
}

func (s *Stepper) kept() []ir.VarID {
	if at := s.core.plain.At; at != s.keptAt {
		s.keptVars, s.keptAt = s.core.kept(at), at
	}
	return s.keptVars
}

// Start goes to the first state, given a value for each input.
func (s *Stepper) Start(inputs []arith.Int) {
	s.core.forget()
	s.core.start(inputs)
	s.reset(kwords.Empty)
}

func (s *Stepper) reset(window kwords.ID) {
	c := s.core
	c.window, c.stop, c.steps, c.slowSteps, c.chainSteps, c.reads = window, Paused, 0, 0, 0, 0
	s.withdraw()
}

// withdraw takes back the events on offer.
func (s *Stepper) withdraw() {
	t := &s.core.tape
	t.events = t.events[:0]
	t.small = t.small[:0]
	t.stream, s.core.position = 0, 0
}

// Feed offers one event, which the next read takes.
func (s *Stepper) Feed(event arith.Int) {
	t := &s.core.tape
	t.events, t.small = t.events[:1], t.small[:1]
	t.events[0], t.small[0] = event, toRegister(event)
	s.offer(1)
}

// Repeat offers the events of a cycle, over and over.
func (s *Stepper) Repeat(cycle []arith.Int) {
	s.withdraw()
	t := &s.core.tape
	for _, event := range cycle {
		t.events, t.small = append(t.events, event), append(t.small, toRegister(event))
	}
	s.offer(0)
}

// offer goes to the start of the tape, of which so many events are not to be repeated.
func (s *Stepper) offer(stream int) {
	c := s.core
	if c.tape.stream, c.position = stream, 0; c.stop == Waiting {
		c.stop = Paused
	}
}

// Advance runs until the program stops or waits. It pauses soon after so many
// more steps, at a point that depends on nothing but the state it began in.
func (s *Stepper) Advance(steps int64) Stop {
	s.core.advance(s.core.steps+min(steps, never), never)
	return s.core.stop
}

// At returns the node that is run next.
func (s *Stepper) At() lts.Node { return s.core.plain.At }

// State returns a copy of the state. Variables that the machine does not keep may have any value.
func (s *Stepper) State() *ir.State { return s.core.state() }

// Small returns the value of a variable, if it has one of at most 63 bits.
func (s *Stepper) Small(v ir.VarID) (int64, bool) {
	return s.core.registers[v], s.core.registers[v] != absent
}

// Window returns the last labels, as an ID in the Stepper's words.
func (s *Stepper) Window() kwords.ID { return s.core.window }

// Steps counts the steps since Start or Restore.
func (s *Stepper) Steps() int64 { return s.core.steps }

// Reads counts the events taken since Start or Restore.
func (s *Stepper) Reads() int64 { return s.core.reads }

// Work is Steps weighted by their usual cost, for budgets that use no clock.
// It does not depend on what the Stepper has run before.
func (s *Stepper) Work() int64 {
	c := s.core
	return c.steps + slowWeight*c.slowSteps - c.chainSteps + c.chainSteps/chainDiscount
}

const (
	// slowWeight is about how many compiled steps take as long as one that is not.
	slowWeight = 32
	// chainDiscount lies between the cost of a chain that is looked up, which is next to nothing, and of one that is not.
	chainDiscount = 8
)

// A saved variable is a small value in zigzag form plus savedSmall, or one of the other marks.
const (
	savedNothing = iota
	savedPositive
	savedNegative
	savedSmall
)

// Save appends the state to packed: a byte or so for each variable. Two states
// are packed alike exactly when they agree on all that the machine keeps.
func (s *Stepper) Save(packed []byte) []byte {
	registers := s.core.registers
	packed = binary.AppendUvarint(packed, uint64(s.core.plain.At))
	for _, v := range s.kept() {
		if x := registers[v]; x != absent {
			packed = binary.AppendUvarint(packed, uint64(x<<1^x>>63)+savedSmall)
		} else {
			packed = s.saveAbsent(packed, v)
		}
	}
	return packed
}

func (s *Stepper) saveAbsent(packed []byte, v ir.VarID) []byte {
	if !s.core.plain.Has[v] {
		return append(packed, savedNothing)
	}
	value, mark := s.core.plain.Values[v].Big(), byte(savedPositive)
	if value.Sign() < 0 {
		mark = savedNegative
	}
	magnitude := value.Bytes()
	return append(binary.AppendUvarint(append(packed, mark), uint64(len(magnitude))), magnitude...)
}

// Restore goes back to a state that a Stepper of the same machine saved. The
// window is an ID in this Stepper's words; its last k-1 labels are enough.
func (s *Stepper) Restore(packed []byte, window kwords.ID) {
	c := s.core
	if c.wide > 0 {
		c.forget()
	}
	at, next := uvarint(packed, 0)
	c.plain.At = lts.Node(at)
	for _, v := range s.kept() {
		var mark uint64
		if mark, next = uvarint(packed, next); mark >= savedSmall {
			zigzag := mark - savedSmall
			c.registers[v] = int64(zigzag>>1) ^ -int64(zigzag&1)
		} else {
			next = s.restoreAbsent(v, mark, packed, next)
		}
	}
	s.reset(window)
}

func (s *Stepper) restoreAbsent(v ir.VarID, mark uint64, packed []byte, next int) int {
	if mark == savedNothing {
		s.core.registers[v], s.core.plain.Has[v] = absent, false
		return next
	}
	size, next := uvarint(packed, next)
	value := new(big.Int).SetBytes(packed[next:][:size])
	if mark == savedNegative {
		value.Neg(value)
	}
	s.core.put(v, arith.OfBig(value))
	return next + int(size)
}

// SavedAt returns the node of a saved state.
func SavedAt(packed []byte) lts.Node {
	at, _ := uvarint(packed, 0)
	return lts.Node(at)
}

// uvarint is [binary.Uvarint] from an offset, with no checks, so that it is inlined.
func uvarint(packed []byte, from int) (x uint64, next int) {
	x = uint64(packed[from])
	for shift := 7; packed[from] >= 0x80; shift += 7 {
		from++
		x += uint64(int64(packed[from])-1) << (shift & 63) // which takes back the mark on the byte before
	}
	return x, from + 1
}

package concolic

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/arith/linear"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// State is a point of control, with each value a linear expression over symbols.
// The first symbols are the inputs.
type State struct {
	At lts.Node
	// Refixed counts the values that an operand of the coming step has been
	// fixed at already. With an unbounded operand there is no end to them.
	Refixed int
	// Accelerations counts the calls of [Executor.Accelerate] behind the state. If there are
	// any, its tests are also those of states that did not repeated.
	Accelerations int

	values    []linear.Expr
	has       []bool
	condition linear.System
	model     []arith.Int // the state's own test: a value for each symbol
	history   *event
	steps     int64 // besides those of accelerations
	quotients []quotient
	forked    bool // it has not taken a step since
}

// event is a value read or, if repeated is not nil, turns of a loop.
type event struct {
	previous *event
	symbol   linear.Var // the value, or the number of turns
	repeated *turn
}

// quotient is a symbol for dividend / divisor, rounded down.
type quotient struct {
	dividend linear.Expr
	divisor  arith.Int
	symbol   linear.Var
}

func (s *State) set(v ir.VarID, e linear.Expr) { s.values[v], s.has[v] = e, true }

func (s *State) valueOf(symbol linear.Var) arith.Int { return s.model[symbol] }

func (s *State) newSymbol(value arith.Int) linear.Var {
	s.model = append(s.model, value)
	return linear.Var(len(s.model) - 1)
}

// freeSymbol adds a symbol for any integer of r, for now the one nearest 0.
func (s *State) freeSymbol(r arith.Range) linear.Var {
	symbol := s.newSymbol(r.Interval().NearestZero())
	if r.Bounded {
		e := linear.Variable(symbol)
		s.condition = s.condition.And(linear.AtLeast(e, r.Lo)).And(linear.AtMost(e, r.Hi))
	}
	return symbol
}

func (x *Executor) clone(s *State) *State {
	x.Work += 8 + s.Bytes()/128
	c := *s
	c.values, c.has, c.model = slices.Clone(s.values), slices.Clone(s.has), slices.Clone(s.model)
	c.quotients = slices.Clip(s.quotients)
	return &c
}

// Bytes estimates the memory that s holds.
func (s *State) Bytes() int64 {
	const number = int(unsafe.Sizeof(linear.Term{}))
	return int64(int(unsafe.Sizeof(*s)) + len(s.values)*int(unsafe.Sizeof(linear.Expr{})) + (len(s.model)+2*s.condition.Size())*number)
}

// Test returns a test that comes to s, and the steps that it takes to.
func (x *Executor) Test(s *State) (test ir.Test, steps int64) {
	test.Inputs, steps = slices.Clone(s.model[:len(x.program.Inputs)]), s.steps
	for e := s.history; e != nil; e = e.previous {
		if e.repeated == nil {
			test.Stream = append(test.Stream, s.model[e.symbol])
			continue
		}
		more, _ := s.model[e.symbol].Int64() // Accelerate has bounded it
		steps += more * e.repeated.steps
		backwards := slices.Clone(e.repeated.events)
		slices.Reverse(backwards)
		test.Stream = append(test.Stream, slices.Repeat(backwards, int(more))...)
	}
	slices.Reverse(test.Stream)
	x.Work += int64(len(test.Stream))
	return test, steps
}

// SameReads counts the values that the test of a fork reads before it first
// differs from that of the state that it was forked from.
func (x *Executor) SameReads(fork, from *State) int {
	same := 0
	for e := fork.history; e != nil; e = e.previous {
		x.Work++
		if same++; fork.model[e.symbol].Cmp(from.model[e.symbol]) != 0 {
			same = 0
		}
	}
	return same
}

// Concrete reports whether all the tests of s agree on the live variables.
func (x *Executor) Concrete(s *State) bool {
	return !slices.ContainsFunc(x.liveness.Vars(s.At), func(v ir.VarID) bool { return !s.values[v].IsConstant() })
}

// AppendKey appends bytes that two states share only if they have the same
// futures. It makes s forget the conditions that no longer bear on those.
func (x *Executor) AppendKey(key []byte, s *State) []byte {
	live := x.liveness.Vars(s.At)
	var symbolic []linear.Expr
	var symbols []linear.Var
	for _, v := range live {
		if e := s.values[v]; !e.IsConstant() {
			symbolic = append(symbolic, e)
			for _, t := range e.Terms {
				symbols = append(symbols, t.Var)
			}
		}
	}
	x.Work += int64(8 + len(live)/2 + 2*len(symbols) + 3*s.condition.Size())
	s.condition, s.quotients = s.condition.Around(symbolic...), nil
	symbols = append(symbols, s.condition.Vars()...)
	slices.Sort(symbols)
	symbols = slices.Compact(symbols)

	key = binary.AppendUvarint(key, uint64(s.At))
	for _, v := range live {
		if !s.has[v] {
			key = append(key, 0)
			continue
		}
		key = appendExpr(key, s.values[v], symbols)
	}
	for c := range s.condition.Constraints() {
		key = append(appendExpr(key, c.Expr, symbols), byte(c.Is))
	}
	return key
}

// appendExpr names each symbol by its rank, so that it does not matter how many
// values were read before. Its first byte is never 0.
func appendExpr(key []byte, e linear.Expr, symbols []linear.Var) []byte {
	key = e.Const.AppendKey(binary.AppendUvarint(key, uint64(1+len(e.Terms))))
	for _, t := range e.Terms {
		rank, _ := slices.BinarySearch(symbols, t.Var)
		key = t.Coef.AppendKey(binary.AppendUvarint(key, uint64(rank)))
	}
	return key
}

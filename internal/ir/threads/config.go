package threads

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Move is one step of a thread, with the value that it takes if it reads.
type Move struct {
	Thread int
	Event  arith.Int
}

// config is a configuration of a system: where its threads are, and its variables.
type config struct {
	system *System
	control
	state *ir.State
}

// newConfig returns the first configuration.
func (s *System) newConfig(inputs []arith.Int) *config { return &config{s, s.start(), s.Start(inputs)} }

func (c *config) movable() []int {
	return slices.DeleteFunc(c.system.ready(c.control), func(t int) bool {
		guard := c.system.Sites[c.at[t]].Guard
		if guard == nil {
			return false
		}
		value, _ := c.state.Eval(guard)
		return value.IsZero()
	})
}

func (c *config) node(t int) *ir.Node { return &c.system.Nodes[c.at[t]] }

// take makes a move. A failure ends all the threads.
func (c *config) take(m Move) {
	from := c.at[m.Thread]
	if c.state.At = from; c.system.Step(c.state, m.Event).Failure.Cause != ir.OK {
		clear(c.at)
		return
	}
	c.system.advance(&c.control, m.Thread, c.state.At, c.system.atomic(from, c.state.At))
}

// Check says why a test makes no sense for the system, and otherwise returns all of it but its schedule.
func (s *System) Check(t lts.Test) (ir.Test, error) {
	for _, thread := range slices.Concat(t.Schedule, t.ScheduleCycle) {
		if thread < 1 {
			return ir.Test{}, t.Pos.Errorf("there is no thread %d; they are numbered from 1", thread)
		}
	}
	t.Schedule, t.ScheduleCycle = nil, nil
	return s.Decode(t)
}

// Follow runs a test for as long as more says, which is told each move and
// whether the schedule had run out for it. It returns why no thread could move
// or the next entry could not be taken, if that is what stopped it.
func (s *System) Follow(t lts.Test, more func(m Move, unscheduled bool) bool) (obstacle string) {
	test, _ := s.Check(t) // the caller has checked it
	c := s.newConfig(test.Inputs)
	for last, entries, reads := 0, int64(0), int64(0); !c.ended(); {
		movable := c.movable()
		if len(movable) == 0 {
			return "deadlock: " + c.waits(s.ready(c.control))
		}
		next, _ := slices.BinarySearch(movable, last+1)
		m := Move{Thread: movable[next%len(movable)]}
		named, scheduled := t.Entry(entries)
		if scheduled && len(movable) > 1 {
			if entries++; !slices.Contains(movable, named) {
				return fmt.Sprintf("entry %s of the schedule is @%d, but %s; %s can move", text.Number(entries), named, c.whyNot(named), spellThreads(movable))
			}
			m.Thread = named
		}
		if n := c.node(m.Thread); n.Action == ir.Read {
			var offered bool
			if m.Event, offered = test.Event(reads); !offered || !n.Range.Contains(m.Event) {
				break
			}
			reads++
		}
		if !more(m, !scheduled && len(movable) > 1) {
			break
		}
		c.take(m)
		last = m.Thread
	}
	return ""
}

func (c *config) waits(threads []int) string {
	var waits []string
	for _, t := range threads {
		who := "the program"
		if t != 0 {
			who = "thread " + strconv.Itoa(t)
		}
		waits = append(waits, fmt.Sprintf("%s waits at line %d", who, c.node(t).Pos.Line))
	}
	return text.List(waits, "and")
}

func (c *config) whyNot(t int) string {
	switch {
	case t >= len(c.at):
		return "the program has " + text.Count(len(c.at)-1, "thread")
	case c.at[t] == lts.Exit:
		return fmt.Sprintf("thread %d is not running then", t)
	case !c.system.isStep(c.at[t]):
		return fmt.Sprintf("thread %d waits for the threads of its par", t)
	}
	return c.waits([]int{t})
}

func spellThreads(threads []int) string {
	var spelled []string
	for _, t := range threads {
		spelled = append(spelled, "@"+strconv.Itoa(t))
	}
	return text.List(spelled, "or")
}

// Test returns the test that makes some moves, as far as they can be made.
func (s *System) Test(inputs []arith.Int, moves []Move) lts.Test {
	var schedule []int
	test, c := ir.Test{Inputs: inputs}, s.newConfig(inputs)
	for _, m := range moves {
		movable := c.movable()
		if !slices.Contains(movable, m.Thread) {
			break
		}
		if len(movable) > 1 {
			schedule = append(schedule, m.Thread)
		}
		if c.node(m.Thread).Action == ir.Read {
			test.Stream = append(test.Stream, m.Event)
		}
		c.take(m)
	}
	spelled := s.Encode(test)
	spelled.Schedule = schedule
	return spelled
}

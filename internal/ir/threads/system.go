// Package threads gives the IR parallel composition, by lowering it away.
//
// A [System] is the control flow of each thread, with forks, joins, awaits and
// atomic regions. It has two lowerings to sequential programs. In
// [System.Search] the schedule is read from the stream, so every engine ranges
// over all schedules. In [System.Runner] it is the test's own, with the rules
// for taking entries and for going on without them. [System.Follow] is the plain
// semantics, which converts between the two kinds of test.
package threads

import (
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// MaxThreads keeps a set of threads within a machine word.
const MaxThreads = 60

// Deadlocked is how a lowering fails where no thread can move, as it does at a false assertion.
var Deadlocked = ir.Failure{Cause: ir.FalseAssertion}

// DeadlockSite names the label deadlock.fault.
const DeadlockSite = "deadlock"

// System is a program with threads.
type System struct {
	// Program has the steps of all the threads, and is not linked. A thread ends at lts.Exit.
	*ir.Program
	Threads  []Thread // Threads[0] is the main one, which moves only when no other runs
	Sites    []Site   // by node
	Deadlock lts.Label
	// MaxPlaces, unless 0, bounds the product of the control flows in place of the usual limit.
	MaxPlaces int
}

// Thread is where a thread starts, and the node that starts it.
type Thread struct{ Entry, Fork lts.Node }

// Site is what a node means to the scheduler.
type Site struct {
	Thread int
	// Children makes the node a fork. It is no step: its thread goes on to Next once they have all ended.
	Children []int
	// Guard, unless nil, must not be 0 for the step to be taken. It cannot fail.
	Guard *ir.Expr
	// Atomic, unless 0, names a region. No other thread moves between two steps of one.
	Atomic int32
	// fused marks a step that no other thread can tell from the one before it.
	fused bool
}

// nobody is the holder when any thread may move.
const nobody = -1

// control is where each thread is, with lts.Exit for one that is not running.
type control struct {
	at     []lts.Node
	holder int // the only thread that may move next
}

func (s *System) start() control {
	c := control{make([]lts.Node, len(s.Threads)), nobody}
	s.enter(c.at, 0, s.Threads[0].Entry)
	return c
}

func (c control) ended() bool { return c.at[0] == lts.Exit }

func (s *System) isStep(n lts.Node) bool { return n != lts.Exit && s.Sites[n].Children == nil }

// ready lists the threads that can move if their guards hold.
func (s *System) ready(c control) (threads []int) {
	for t, n := range c.at {
		if s.isStep(n) && (c.holder == nobody || c.holder == t) {
			threads = append(threads, t)
		}
	}
	return threads
}

// enter puts a thread at a node, and starts the children of a fork.
func (s *System) enter(at []lts.Node, t int, n lts.Node) {
	for at[t] = n; at[t] != lts.Exit && !s.isStep(at[t]); at[t] = s.Nodes[at[t]].Next {
		for _, child := range s.Sites[at[t]].Children {
			s.enter(at, child, s.Threads[child].Entry)
		}
		if !s.joined(at, at[t]) {
			return
		}
	}
}

func (s *System) joined(at []lts.Node, fork lts.Node) bool {
	return !slices.ContainsFunc(s.Sites[fork].Children, func(child int) bool { return at[child] != lts.Exit })
}

// advance moves a thread along an edge, and its ancestors past the forks that this joins.
func (s *System) advance(c *control, t int, to lts.Node, holds bool) {
	if c.holder = nobody; holds {
		c.holder = t
	}
	for s.enter(c.at, t, to); t != 0 && c.at[t] == lts.Exit && s.joined(c.at, s.Threads[t].Fork); {
		fork := s.Threads[t].Fork
		t = s.Sites[fork].Thread
		s.enter(c.at, t, s.Nodes[fork].Next)
	}
}

// atomic reports whether no other thread may move on an edge.
func (s *System) atomic(from, to lts.Node) bool {
	return s.Sites[from].Atomic != 0 && s.Sites[from].Atomic == s.Sites[to].Atomic
}

// uninterrupted reports whether a search need not try other threads on an edge.
func (s *System) uninterrupted(from, to lts.Node) bool {
	return s.atomic(from, to) || s.Sites[to].fused || s.Sites[from].Thread == 0 && s.isStep(to) && s.Sites[to].Guard == nil
}

// successors returns a step with each of its edges led to where to says.
func (s *System) successors(from lts.Node, to func(lts.Node) lts.Node) ir.Node {
	n := s.Nodes[from]
	if n.Next = to(n.Next); n.Action == ir.Branch {
		n.Else = to(n.Else)
	}
	return n
}

// blank returns a program with the system's labels, variables and inputs, and no node.
func (s *System) blank() *ir.Program {
	p := ir.New(s.Name, s.Language)
	p.Graph, p.Notes, p.Vars, p.Inputs = s.Graph.Labels(), s.Notes, slices.Clone(s.Vars), slices.Clone(s.Inputs)
	return p
}

// deadlock is a step that emits the label and ends the run.
func (s *System) deadlock() ir.Node {
	info := s.Graph.Info(s.Deadlock)
	return ir.Node{Action: ir.Assert, Expr: ir.Small(0), Fault: s.Deadlock, Pos: info.Pos, Text: info.Text}
}

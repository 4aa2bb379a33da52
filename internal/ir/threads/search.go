package threads

import (
	"slices"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// maxProductNodes is about where provers lose more by the size of a product than they gain by its precision.
const maxProductNodes = 10_000

// Search is a sequential program that has the runs of a system under all
// schedules. It reads the number of a thread wherever several may move. One
// that cannot move stands for the next that can, so that no value is refused.
type Search struct {
	*ir.Program
	system *System
	choice ir.VarID
	movers map[lts.Node]int // the thread of each node that is a step of the system
}

// Search lowers the system: to the product of its control flows if that is
// small, and otherwise with program counters.
func (s *System) Search() *Search {
	l := s.newSearch()
	if p := s.newProduct(); p == nil || !l.lowerProduct(p) {
		l = s.newSearch()
		l.lowerWithCounters()
	}
	l.Link()
	return l
}

func (s *System) newSearch() *Search {
	l := &Search{Program: s.blank(), system: s, movers: map[lts.Node]int{}}
	l.choice = l.AddVar(ir.Var{Name: "thread", Hidden: true, Preset: true})
	return l
}

// candidate is a thread that goes to a node if it is chosen, provided that its guard is nil or holds.
type candidate struct {
	target
	guard *ir.Expr
}

// schedule returns a node that lets one of the candidates move, or else deadlocks.
func (l *Search) schedule(candidates []candidate, where string) ir.Node {
	// Those from the chosen one on are tried in turn, and then those before it.
	tries, next := make([]target, len(candidates)), lts.Exit
	if l.system.Deadlock != lts.Silent && !slices.ContainsFunc(candidates, func(c candidate) bool { return c.guard == nil }) {
		next = l.AddNode(l.system.deadlock())
	}
	for _, round := range [][]candidate{candidates[:len(candidates)-1], candidates} {
		for i, c := range slices.Backward(round) {
			if c.guard == nil || next == lts.Exit { // with no deadlock, the last to be tried can move
				next = c.node
			} else {
				next = l.AddNode(branch(c.guard, c.node, next))
			}
			tries[i] = target{c.value, next}
		}
	}
	if len(tries) == 1 {
		return ir.Node{Next: tries[0].node}
	}
	threads := arith.Between(arith.Of(int64(tries[0].value)), arith.Of(int64(tries[len(tries)-1].value)))
	return ir.Node{Action: ir.Read, Source: ir.FromSchedule, Var: l.choice, Range: threads, Next: dispatch(l.Program, l.choice, tries, 0), Text: where}
}

func (l *Search) lowerProduct(p *product) (fits bool) {
	l.Nodes, l.Entry = make([]ir.Node, len(p.places)), p.node(p.start())
	for place := lts.Node(1); int(place) < len(p.places) && len(l.Nodes) <= maxProductNodes; place++ {
		var candidates []candidate
		c := p.places[place]
		for _, t := range p.ready(c) {
			step := l.AddNode(p.successors(c.at[t], func(to lts.Node) lts.Node { return p.after(place, t, to) }))
			l.movers[step], candidates = t, append(candidates, candidate{target{t, step}, p.Sites[c.at[t]].Guard})
		}
		scheduler := l.schedule(candidates, p.lines(c))
		l.Nodes[place] = scheduler
	}
	return len(l.Nodes) <= maxProductNodes
}

// lowerWithCounters keeps the numbers of the system's steps.
func (l *Search) lowerWithCounters() {
	s, c := l.system, l.system.newCounters(l.Program)
	digit := l.AddVar(ir.Var{Name: "step", Hidden: true, Preset: true})
	l.Nodes = make([]ir.Node, len(s.Nodes))
	main, others := l.AddNode(ir.Node{}), l.AddNode(ir.Node{})
	mainIsAtStep := l.AddNode(branch(ir.Binary(ir.Le, c.digit(0), ir.Small(c.steps[0])), main, others))
	l.Entry = l.AddNode(branch(ir.Variable(c.variable), mainIsAtStep, lts.Exit))

	var candidates [2][]candidate // the main thread, and the others
	for t := range s.Threads {
		var steps []target
		for _, from := range c.stepsOf(t) {
			step := s.successors(from, func(to lts.Node) lts.Node {
				move := c.move(from, to)
				switch move.Next = l.Entry; {
				case s.uninterrupted(from, to):
					move.Next = to
				case t != 0 && s.isStep(to):
					move.Next = others
				}
				return l.AddNode(move)
			})
			l.Nodes[from], l.movers[from], steps = step, t, append(steps, target{c.digits[from], from})
		}
		if len(steps) > 0 {
			find := assign(digit, c.digit(t))
			find.Next = dispatch(l.Program, digit, steps, 0)
			candidates[min(t, 1)] = append(candidates[min(t, 1)], candidate{target{t, l.AddNode(find)}, c.canMove(t)})
		}
	}
	for i, at := range []lts.Node{main, others} {
		if len(candidates[i]) > 0 {
			scheduler := l.schedule(candidates[i], "")
			l.Nodes[at] = scheduler
		}
	}
}

// Moves returns what a test of the search does in so many of its steps, and whether it ended by then.
func (l *Search) Moves(test ir.Test, steps int64) (moves []Move, ended bool) {
	state := l.Start(test.Inputs)
	for reads := int64(0); state.At != lts.Exit; steps-- {
		event, offered := test.Event(reads)
		if l.Nodes[state.At].Action == ir.Read {
			if reads++; !offered {
				return moves, true
			}
		}
		if steps == 0 {
			return moves, false
		}
		if t, isStep := l.movers[state.At]; isStep {
			moves = append(moves, Move{t, event})
		}
		if l.Step(state, event).Failure.Cause != ir.OK {
			break
		}
	}
	return moves, true
}

// Test returns a test of the search that makes the moves. Where steps are fused it may put them in another order.
func (l *Search) Test(inputs []arith.Int, moves []Move) ir.Test {
	test, state := ir.Test{Inputs: inputs}, l.Start(inputs)
	queues := make([][]int, len(l.system.Threads)) // each thread's moves
	for i, m := range moves {
		queues[m.Thread] = append(queues[m.Thread], i)
	}
	spare := len(l.Nodes) // fused steps, which no move need ask for
	for made, first := make([]bool, len(moves)), 0; first < len(moves) && state.At != lts.Exit && spare > 0; {
		n, event := &l.Nodes[state.At], arith.Of(int64(moves[first].Thread))
		if t, isStep := l.movers[state.At]; isStep {
			if len(queues[t]) == 0 {
				event, spare = n.Range.Interval().NearestZero(), spare-1
			} else {
				event, made[queues[t][0]], queues[t] = moves[queues[t][0]].Event, true, queues[t][1:]
			}
		}
		if n.Action == ir.Read {
			test.Stream = append(test.Stream, event)
		}
		if l.Step(state, event).Failure.Cause != ir.OK {
			break
		}
		for first < len(moves) && made[first] {
			first++
		}
	}
	return test
}

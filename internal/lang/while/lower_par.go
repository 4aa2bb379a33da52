package while

import (
	"cmp"
	"slices"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/ir/threads"
	"github.com/sempath/sempath/lts"
)

// lowerParallel lowers a program with par, await or atomic.
func lowerParallel(tree *Program) (*threads.System, error) {
	p, flows := controlFlow(tree, nil), sequentialFlows(tree)
	p.Inputs = inputsOf(tree, flows...)
	assignments := make([]analysis.Assignment, len(flows))
	for i, flow := range flows {
		flow.Inputs = p.Inputs
		assignments[i] = analysis.Assigned(flow)
	}
	mayLack := func(at lts.Node, v ir.VarID) bool {
		return slices.ContainsFunc(assignments, func(a analysis.Assignment) bool { return a.MayLack(at, v) })
	}
	addLabels(p, tree, mayLack)

	stmts, regions := []*Stmt{nil}, map[*Stmt]int32{} // by node; the atomic around a statement
	walk(tree.Body, func(s *Stmt) {
		if stmts = append(stmts, s); s.Kind == Atomic {
			regions[s] = cmp.Or(regions[s], int32(len(stmts)))
		}
		for _, inner := range slices.Concat(s.Body, s.Else) {
			regions[inner] = regions[s]
		}
	})
	if err := checkDeadlockLabel(stmts[1:]); err != nil {
		return nil, err
	}
	// Only steps and forks are points of control.
	past := func(at lts.Node) lts.Node {
		for at != lts.Exit && (stmts[at].Kind == Atomic || stmts[at].Kind == Thread) {
			at = p.Nodes[at].Next
		}
		return at
	}
	system := &threads.System{Program: ir.New(p.Name, p.Language), Threads: make([]threads.Thread, 1+tree.Threads), Sites: make([]threads.Site, 1)}
	system.Graph, system.Vars, system.Inputs = p.Graph, p.Vars, p.Inputs
	numbers, forks := make([]lts.Node, len(p.Nodes)), map[*Stmt]lts.Node{}
	for at := lts.Node(1); int(at) < len(stmts); at++ {
		s, n := stmts[at], p.Nodes[at]
		site := threads.Site{Thread: s.Thread, Atomic: regions[s]}
		switch s.Kind {
		case Thread:
			system.Threads[s.Thread] = threads.Thread{Entry: at, Fork: forks[s]}
			continue
		case Atomic:
			continue
		case Par:
			for _, thread := range s.Body {
				site.Children, forks[thread] = append(site.Children, thread.Thread), lts.Node(len(system.Nodes))
			}
		case Await:
			if err := checkGuard(tree, s, func(v ir.VarID) bool { return mayLack(at, v) }); err != nil {
				return nil, err
			}
			site.Guard, n.Action, n.Expr = s.Expr, ir.Skip, nil
			system.Deadlock = p.Graph.AddLabel(lts.LabelInfo{Site: threads.DeadlockSite, Kind: lts.Fault, Pos: s.Pos, Text: "no thread can move"})
		case Assign, Skip, Print, Assert, Read, If, While:
		}
		numbers[at], system.Sites = system.AddNode(n), append(system.Sites, site)
	}
	system.Threads[0].Entry = p.Entry
	for i, thread := range system.Threads {
		system.Threads[i].Entry = numbers[past(thread.Entry)]
	}
	for i, n := range system.Nodes {
		system.Nodes[i].Next, system.Nodes[i].Else = numbers[past(n.Next)], numbers[past(n.Else)]
	}
	return system, nil
}

// sequentialFlows returns, for each thread, the control flow in which it runs
// before those beside it. A variable has a value on every interleaving if it has one in all these.
func sequentialFlows(tree *Program) (flows []*ir.Program) {
	for t := min(1, tree.Threads); t <= tree.Threads; t++ {
		flows = append(flows, controlFlow(tree, func(par *Stmt) []*Stmt {
			first := 0 // a thread has a lower number than those within it
			for first+1 < len(par.Body) && par.Body[first+1].Thread <= t {
				first++
			}
			return slices.Concat(par.Body[first:], par.Body[:first])
		}))
	}
	return flows
}

// checkDeadlockLabel refuses a statement whose fault would have the name of a deadlock.
func checkDeadlockLabel(stmts []*Stmt) error {
	named := slices.IndexFunc(stmts, func(s *Stmt) bool { return s.Label == threads.DeadlockSite })
	if named >= 0 && slices.ContainsFunc(stmts, func(s *Stmt) bool { return s.Kind == Await }) {
		return stmts[named].Pos.Errorf("in a program with await, the label %s is that of a run in which no thread can move; choose another", threads.DeadlockSite)
	}
	return nil
}

// checkGuard refuses an await that may fail. It is asked at every step of the other threads, so no one step would be at fault.
func checkGuard(tree *Program, s *Stmt, mayLack func(ir.VarID) bool) error {
	for v := range s.Expr.Vars() {
		if mayLack(v) {
			return s.Pos.Errorf("this await may look at %s before it has a value; give it one first, as with %[1]s := 0 before the par", tree.Vars[v].Name)
		}
	}
	for range s.Expr.Divisors() {
		return s.Pos.Errorf("this await may divide by zero; let it divide only by numbers, or multiply instead")
	}
	return nil
}

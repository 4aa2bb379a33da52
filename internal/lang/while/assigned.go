package while

import "github.com/sempath/sempath/internal/ir"

// undeclaredInputs finds the variables that no path assigns before first reading them.
func undeclaredInputs(tree *Program) []ir.Input {
	ruledOut := make([]bool, len(tree.Vars))
	for _, input := range tree.Inputs {
		ruledOut[input.Var] = true
	}
	read := newMustSet(len(tree.Vars))
	read.follow(tree.Body, func(s *Stmt) {
		for v := range s.Expr.Vars() {
			read.add(v)
		}
		if s.assigns() && !read.has[s.Var] {
			ruledOut[s.Var] = true
		}
	})
	var inputs []ir.Input
	for v, out := range ruledOut {
		if !out {
			inputs = append(inputs, ir.Input{Var: ir.VarID(v)})
		}
	}
	return inputs
}

// readsWithoutValue finds the statements that read a variable which some path leaves unassigned.
func readsWithoutValue(tree *Program, inputs []ir.Input) map[*Stmt]bool {
	assigned := newMustSet(len(tree.Vars))
	for _, input := range inputs {
		assigned.add(input.Var)
	}
	unsure := map[*Stmt]bool{}
	assigned.follow(tree.Body, func(s *Stmt) {
		for v := range s.Expr.Vars() {
			if !assigned.has[v] {
				unsure[s] = true
			}
		}
		if s.assigns() {
			assigned.add(s.Var)
		}
	})
	return unsure
}

func (s *Stmt) assigns() bool { return s.Kind == Assign || s.Kind == Read }

// mustSet holds the variables that every path to a statement has added. Sets
// only grow along a path, so a loop's first turn decides and one pass is enough.
type mustSet struct {
	has   []bool
	trail []ir.VarID // in order of addition, for undoing a branch
}

func newMustSet(vars int) *mustSet { return &mustSet{has: make([]bool, vars)} }

func (m *mustSet) add(v ir.VarID) {
	if !m.has[v] {
		m.has[v], m.trail = true, append(m.trail, v)
	}
}

// undo cuts the trail to a length, and returns what it dropped.
func (m *mustSet) undo(length int) []ir.VarID {
	dropped := append([]ir.VarID(nil), m.trail[length:]...)
	for _, v := range dropped {
		m.has[v] = false
	}
	m.trail = m.trail[:length]
	return dropped
}

// follow calls visit at each statement, with m as it stands on arrival there.
func (m *mustSet) follow(body []*Stmt, visit func(*Stmt)) {
	type fork struct {
		trail  int
		inBody []ir.VarID
	}
	var forks []fork
	walk(body, visitor{
		before: func(s *Stmt) {
			visit(s)
			forks = append(forks, fork{trail: len(m.trail)})
		},
		between: func(*Stmt) {
			f := &forks[len(forks)-1]
			f.inBody = m.undo(f.trail)
		},
		after: func(*Stmt) {
			f := forks[len(forks)-1]
			forks = forks[:len(forks)-1]
			var inBoth []ir.VarID
			for _, v := range f.inBody {
				if m.has[v] {
					inBoth = append(inBoth, v)
				}
			}
			m.undo(f.trail)
			for _, v := range inBoth {
				m.add(v)
			}
		},
	})
}

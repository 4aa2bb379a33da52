package ir

import (
	"errors"
	"fmt"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/lts"
)

// Verify checks what the VM and the engines take for granted: that each step and
// operator has just its own operands, and that every variable, node and label exists.
// In tests, [Program.Link] calls it.
func (p *Program) Verify() error {
	if len(p.Nodes) == 0 || !p.hasNode(p.Entry) {
		return errors.New("the entry is no node")
	}
	isInput := map[VarID]bool{}
	for _, input := range p.Inputs {
		if !p.hasVars(input.Var, 1) || isInput[input.Var] || isEmpty(input.Range) {
			return fmt.Errorf("the input of variable %d is unknown, repeated or of empty range", input.Var)
		}
		isInput[input.Var] = true
	}
	for at := 1; at < len(p.Nodes); at++ {
		if err := p.verifyNode(&p.Nodes[at]); err != nil {
			return fmt.Errorf("node %d (%s): %w", at, p.Nodes[at].Pos, err)
		}
	}
	return nil
}

func (p *Program) verifyNode(n *Node) error {
	for _, label := range [...]lts.Label{n.Label, n.ElseLabel, n.Fault} {
		if label != lts.Silent && (label <= lts.Epsilon || int(label) >= p.Graph.NumLabels()) {
			return fmt.Errorf("there is no label %d", label)
		}
	}
	switch {
	case n.Action > Branch:
		return fmt.Errorf("there is no action %d", n.Action)
	case !p.hasNode(n.Next) || !p.hasNode(n.Else):
		return errors.New("it leads to no node")
	case n.Action != Branch && (n.Else != lts.Exit || n.ElseLabel != lts.Silent):
		return errors.New("only a branch has a second way out")
	case (n.Expr == nil) != (n.Action == Skip || n.Action == Read), (n.Index != nil) != (n.Action == Store):
		return errors.New("it has the wrong operands for its action")
	case n.Action.Writes() && !p.hasVars(n.Var, 1), n.Action == Store && !p.hasVars(n.Var, n.Len):
		return errors.New("it writes no variable")
	case (n.AtEOF == EOFIsLeast || n.AtEOF == EOFOrBad) && !n.Range.Bounded:
		return errors.New("it has no least value for EOF")
	case n.Action == Read && isEmpty(n.Range):
		return errors.New("it reads from an empty range")
	case n.Action != Read && (n.Source != FromInput || n.AtEOF != RefusesEOF):
		return errors.New("only a read has a source")
	}
	for _, whole := range [...]*Expr{n.Index, n.Expr} {
		for e := range whole.All() {
			if err := p.verifyExpr(e); err != nil {
				return fmt.Errorf("%s %w", e.Op, err)
			}
		}
	}
	return nil
}

func (p *Program) verifyExpr(e *Expr) error {
	if e.Op >= numOps || ops[e.Op].name == "" {
		return errors.New("is not in the table of ops")
	}
	for i, operand := range [...]*Expr{e.X, e.Y, e.Z} {
		if (operand != nil) != (i < e.Op.Arity()) {
			return fmt.Errorf("takes %d operands", e.Op.Arity())
		}
	}
	switch {
	case e.Op == Load && !p.hasVars(e.Var, 1), e.Op == Elem && !p.hasVars(e.Var, e.Len):
		return errors.New("reads no variable")
	case e.Op == Float && !e.hasFloatFunc():
		return errors.New("has no function")
	case e.Op != Elem && e.Len != 0:
		return errors.New("has a length")
	case (e.Op == Wrap || e.Op == Fit) && (e.Range == nil || isEmpty(*e.Range)), e.Op == Wrap && !e.Range.Bounded:
		return errors.New("needs a range")
	}
	return nil
}

func (e *Expr) hasFloatFunc() bool {
	w, fn := e.floatFunc()
	return (w == F32 || w == F64) && fn < numFloatFuncs
}

func (p *Program) hasNode(at lts.Node) bool { return 0 <= at && int(at) < len(p.Nodes) }

func (p *Program) hasVars(first VarID, count int32) bool {
	return first >= 0 && count > 0 && int(first)+int(count) <= len(p.Vars)
}

func isEmpty(r arith.Range) bool { return r.Bounded && r.Lo.Cmp(r.Hi) > 0 }

package lower

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// stored is a program as a recording holds it. It starts at step 1; step 0 is
// the end. Its lines count from the function's first, so it stays the same when that moves.
type stored struct {
	Vars  []storedVar `json:"vars"`
	Steps []step      `json:"steps"`
}

type storedVar struct {
	Name string `json:"name,omitempty"`
	// Coded marks a variable whose number would mean nothing to a reader.
	Coded bool `json:"coded,omitempty"`
}

type step struct {
	Do        string   `json:"do,omitempty"` // "set", "any" or "if"
	Var       ir.VarID `json:"var,omitempty"`
	Expr      string   `json:"expr,omitempty"`  // in prefix notation; for "any", the two bounds
	Label     int      `json:"label,omitempty"` // from 1
	Next      lts.Node `json:"next,omitempty"`
	ElseLabel int      `json:"else_label,omitempty"`
	Else      lts.Node `json:"else,omitempty"`
	Line      int      `json:"line,omitempty"`
	Text      string   `json:"text,omitempty"`
}

var actions = map[ir.Action]string{ir.Skip: "", ir.Assign: "set", ir.Read: "any", ir.Branch: "if"}

// binaryOps finds an operator by its symbol.
var binaryOps = func() map[string]ir.Op {
	ops := map[string]ir.Op{}
	for _, op := range operators {
		ops[op.Symbol()] = op
	}
	return ops
}()

// encoder leaves out the steps and variables on which no decision depends.
type encoder struct {
	stored
	program   *ir.Program
	relevance ir.Relevance
	steps     map[lts.Node]lts.Node
	order     []lts.Node
	vars      map[ir.VarID]ir.VarID
}

func encode(p *ir.Program) json.RawMessage {
	e := encoder{program: p, relevance: p.Relevance(), steps: map[lts.Node]lts.Node{lts.Exit: 0}, vars: map[ir.VarID]ir.VarID{}}
	e.step(p.Entry)
	for i := 0; i < len(e.order); i++ {
		n := &p.Nodes[e.order[i]]
		s := step{Do: actions[n.Action], Label: max(int(n.Label-firstLabel)+1, 0), Next: e.step(n.Next), Line: n.Pos.Line}
		if n.Action.Writes() {
			s.Var = e.variable(n.Var)
		}
		switch n.Action {
		case ir.Read:
			s.Expr = n.Range.Lo.String() + " " + n.Range.Hi.String()
		case ir.Branch:
			s.ElseLabel, s.Else = max(int(n.ElseLabel-firstLabel)+1, 0), e.step(n.Else)
			fallthrough
		case ir.Assign:
			s.Expr, s.Text = strings.Join(e.tokens(nil, n.Expr), " "), n.Text
		default:
		}
		e.Steps = append(e.Steps, s)
	}
	if len(e.Steps) == 0 {
		return nil
	}
	data, _ := json.Marshal(e.stored) // plain data always encodes
	return data
}

// step numbers the first step from at on that does anything. A loop in which
// nothing does becomes the end.
func (e *encoder) step(at lts.Node) lts.Node {
	var passed []lts.Node
	for {
		if _, known := e.steps[at]; known {
			break
		}
		n := &e.program.Nodes[at]
		if n.Label != lts.Silent || n.Action == ir.Branch || n.Action.Writes() && e.relevance.Has(n.Next, n.Var) {
			e.order = append(e.order, at)
			e.steps[at] = lts.Node(len(e.order))
			break
		}
		e.steps[at], passed, at = 0, append(passed, at), n.Next
	}
	for _, idle := range passed {
		e.steps[idle] = e.steps[at]
	}
	return e.steps[at]
}

func (e *encoder) variable(v ir.VarID) ir.VarID {
	if _, ok := e.vars[v]; !ok {
		e.vars[v] = ir.VarID(len(e.Vars))
		e.Vars = append(e.Vars, storedVar{e.program.Vars[v].Name, e.program.Vars[v].Hidden})
	}
	return e.vars[v]
}

func (e *encoder) tokens(list []string, x *ir.Expr) []string {
	switch x.Op {
	case ir.Const:
		return append(list, x.Value.String())
	case ir.Load:
		return append(list, "$"+arith.Of(int64(e.variable(x.Var))).String())
	case ir.Neg:
		return e.tokens(append(list, "neg"), x.X)
	case ir.Not:
		return e.tokens(append(list, "not"), x.X)
	case ir.Wrap:
		return e.tokens(append(list, "wrap", x.Range.Lo.String(), x.Range.Hi.String()), x.X)
	default:
		return e.tokens(e.tokens(append(list, x.Op.Symbol()), x.X), x.Y)
	}
}

var errMalformed = errors.New("the program for proofs is malformed")

// Decode returns the program that Function encoded, unlinked, over a graph in
// which the function starts at a position and has these labels.
func Decode(data json.RawMessage, at lts.Pos, graph *lts.Graph, labels []lts.Label) (*ir.Program, error) {
	var s stored
	if json.Unmarshal(data, &s) != nil || len(s.Steps) == 0 {
		return nil, errMalformed
	}
	p := &ir.Program{Name: at.File, Language: "go", Alphabet: lts.Decisions, Graph: graph, Nodes: make([]ir.Node, 1), Entry: 1}
	for _, v := range s.Vars {
		if v.Coded {
			v.Name = coded + v.Name
		}
		p.AddVar(ir.Var{Name: v.Name, Preset: true})
	}
	labels = append([]lts.Label{lts.Silent}, labels...)
	d := decoder{vars: len(s.Vars)}
	for _, step := range s.Steps {
		d.rest = strings.Fields(step.Expr)
		n := ir.Node{
			Label: labels[d.below(step.Label, len(labels))], ElseLabel: labels[d.below(step.ElseLabel, len(labels))],
			Next: lts.Node(d.below(int(step.Next), len(s.Steps)+1)), Else: lts.Node(d.below(int(step.Else), len(s.Steps)+1)),
		}
		switch step.Do {
		case "set":
			n.Action, n.Var, n.Expr = ir.Assign, d.variable(int(step.Var)), d.expr()
		case "any":
			n.Action, n.Var, n.Range = ir.Read, d.variable(int(step.Var)), d.bounds()
		case "if":
			n.Action, n.Expr = ir.Branch, d.expr()
		default:
			d.bad = d.bad || step.Do != ""
		}
		if d.bad || len(d.rest) > 0 {
			return nil, errMalformed
		}
		n.Pos, n.Text = lts.Pos{File: at.File, Line: at.Line + step.Line}, step.Text
		p.AddNode(n)
	}
	return p, nil
}

type decoder struct {
	rest []string
	vars int
	bad  bool
}

func (d *decoder) below(i, limit int) int {
	if i < 0 || i >= limit {
		d.bad = true
		return 0
	}
	return i
}

func (d *decoder) variable(i int) ir.VarID { return ir.VarID(d.below(i, d.vars)) }

func (d *decoder) token() (t string) {
	if len(d.rest) > 0 {
		t, d.rest = d.rest[0], d.rest[1:]
	}
	return t
}

func (d *decoder) number(token string) arith.Int {
	n, ok := arith.Parse(token)
	d.bad = d.bad || !ok
	return n
}

func (d *decoder) bounds() arith.Range {
	r := arith.Between(d.number(d.token()), d.number(d.token()))
	d.bad = d.bad || r.Lo.Cmp(r.Hi) > 0
	return r
}

func (d *decoder) expr() *ir.Expr {
	token := d.token()
	if op, ok := binaryOps[token]; ok {
		return ir.Binary(op, d.expr(), d.expr())
	}
	if index, ok := strings.CutPrefix(token, "$"); ok {
		i, _ := d.number(index).Int64()
		return ir.Variable(d.variable(int(i)))
	}
	switch token {
	case "neg":
		return ir.Unary(ir.Neg, d.expr())
	case "not":
		return ir.Unary(ir.Not, d.expr())
	case "wrap":
		r := d.bounds()
		return &ir.Expr{Op: ir.Wrap, Range: &r, X: d.expr()}
	}
	return ir.Number(d.number(token))
}

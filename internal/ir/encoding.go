package ir

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/lts"
)

// stored is a program as a recording holds it, in JSON. It starts at step 1;
// step 0 is the end. Every variable starts as 0, and every read is a havoc.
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
	Var       VarID    `json:"var,omitempty"`
	Expr      string   `json:"expr,omitempty"`  // in prefix notation; for "any", the two bounds
	Label     int      `json:"label,omitempty"` // from 1
	Next      lts.Node `json:"next,omitempty"`
	ElseLabel int      `json:"else_label,omitempty"`
	Else      lts.Node `json:"else,omitempty"`
	Line      int      `json:"line,omitempty"`
	Text      string   `json:"text,omitempty"`
}

var actions = map[Action]string{Skip: "", Assign: "set", Read: "any", Branch: "if"}

// storedOps finds an operator by its token.
var storedOps = func() map[string]Op {
	tokens := map[string]Op{}
	for op := range Ops() {
		if token := ops[op].stored; token != "" {
			tokens[token] = op
		}
	}
	return tokens
}()

// encoder numbers the variables as it meets them, and so drops those that are not used.
type encoder struct {
	stored
	program *Program
	vars    map[VarID]VarID
}

// Marshal encodes a program whose entry is node 1, and whose first label is the
// one after lts.Epsilon. It panics on an action or an operator that has no token.
func Marshal(p *Program) json.RawMessage {
	e := encoder{program: p, vars: map[VarID]VarID{}}
	label := func(l lts.Label) int { return max(int(l-lts.Epsilon), 0) }
	for _, n := range p.Nodes[1:] {
		do, ok := actions[n.Action]
		if !ok {
			panic("ir: no token for " + p.formatAction(&n))
		}
		s := step{Do: do, Label: label(n.Label), Next: n.Next, ElseLabel: label(n.ElseLabel), Else: n.Else, Line: n.Pos.Line}
		if n.Action.Writes() {
			s.Var = e.variable(n.Var)
		}
		if n.Action == Read {
			s.Expr = n.Range.Lo.String() + " " + n.Range.Hi.String()
		} else if n.Expr != nil {
			s.Expr, s.Text = strings.Join(e.tokens(nil, n.Expr), " "), n.Text
		}
		e.Steps = append(e.Steps, s)
	}
	data, _ := json.Marshal(e.stored) // plain data always encodes
	return data
}

func (e *encoder) variable(v VarID) VarID {
	if _, ok := e.vars[v]; !ok {
		e.vars[v] = VarID(len(e.Vars))
		e.Vars = append(e.Vars, storedVar{e.program.Vars[v].Name, e.program.Vars[v].Hidden})
	}
	return e.vars[v]
}

func (e *encoder) tokens(list []string, whole *Expr) []string {
	for x := range whole.All() {
		switch token := ops[x.Op].stored; {
		case x.Op == Const:
			list = append(list, x.Value.String())
		case x.Op == Load:
			list = append(list, "$"+strconv.Itoa(int(e.variable(x.Var))))
		case x.Op == Wrap:
			list = append(list, token, x.Range.Lo.String(), x.Range.Hi.String())
		case token == "":
			panic("ir: no token for " + x.Op.String())
		default:
			list = append(list, token)
		}
	}
	return list
}

var errMalformed = errors.New("the stored program is malformed")

// Unmarshal returns the program that Marshal encoded, unlinked, over a graph in
// which it has these labels. Its lines are counted from at.
func Unmarshal(data json.RawMessage, at lts.Pos, graph *lts.Graph, labels []lts.Label) (*Program, error) {
	var s stored
	if json.Unmarshal(data, &s) != nil {
		return nil, errMalformed
	}
	p := &Program{Name: at.File, Graph: graph, Nodes: make([]Node, 1), Entry: 1}
	for _, v := range s.Vars {
		p.AddVar(Var{Name: v.Name, Preset: true, Hidden: v.Coded})
	}
	labels = append([]lts.Label{lts.Silent}, labels...)
	for _, step := range s.Steps {
		if min(step.Label, step.ElseLabel) < 0 || max(step.Label, step.ElseLabel) >= len(labels) {
			return nil, errMalformed
		}
		d := decoder{rest: strings.Fields(step.Expr)}
		n := Node{
			Var: step.Var, Label: labels[step.Label], ElseLabel: labels[step.ElseLabel], Next: step.Next, Else: step.Else,
			Pos: lts.Pos{File: at.File, Line: at.Line + step.Line}, Text: step.Text,
		}
		switch step.Do {
		case "set":
			n.Action, n.Expr = Assign, d.expr()
		case "any":
			n.Action, n.Source, n.Range = Read, Havoc, d.bounds()
		case "if":
			n.Action, n.Expr = Branch, d.expr()
		default:
			d.bad = step.Do != ""
		}
		if d.bad || len(d.rest) > 0 {
			return nil, errMalformed
		}
		p.AddNode(n)
	}
	if p.Verify() != nil {
		return nil, errMalformed
	}
	return p, nil
}

type decoder struct {
	rest []string
	bad  bool
}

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
	return arith.Between(d.number(d.token()), d.number(d.token()))
}

func (d *decoder) expr() *Expr {
	token := d.token()
	if index, ok := strings.CutPrefix(token, "$"); ok {
		v, err := strconv.ParseInt(index, 10, 32)
		d.bad = d.bad || err != nil
		return Variable(VarID(v))
	}
	op, ok := storedOps[token]
	if !ok {
		return Number(d.number(token))
	}
	e := &Expr{Op: op}
	if op == Wrap {
		e.Range = new(d.bounds())
	}
	for _, operand := range []**Expr{&e.X, &e.Y, &e.Z}[:op.Arity()] {
		*operand = d.expr()
	}
	return e
}

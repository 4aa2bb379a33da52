package lower

import (
	"bytes"
	"encoding/json"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/lts"
)

// stored is the two programs of a function. If there is no second, as in format 1, the first stands alone.
type stored struct {
	Private  json.RawMessage `json:"private,omitempty"`
	RaceFree json.RawMessage `json:"race_free,omitempty"`
}

func encode(private, raceFree *ir.Program) json.RawMessage {
	s := stored{marshal(private), marshal(raceFree)}
	if s.RaceFree == nil || bytes.Equal(s.RaceFree, s.Private) {
		return s.Private
	}
	data, _ := json.Marshal(s) // plain data always encodes
	return data
}

// marshal stores the steps on which a decision depends. Lines count from the
// function's first, so the result stays the same when that moves.
func marshal(p *ir.Program) json.RawMessage {
	if p == nil {
		return nil
	}
	live := analysis.Live(p)
	compose.Prune(p, func(n *ir.Node) bool { return n.Label == lts.Silent && (n.Action == ir.Skip || live.Dead(n)) })
	if p.Entry == lts.Exit {
		return nil
	}
	return ir.Marshal(p)
}

// Split returns the programs that Function encoded. Either may be nil.
func Split(data json.RawMessage) (private, raceFree json.RawMessage) {
	var s stored
	if json.Unmarshal(data, &s) != nil || s.RaceFree == nil {
		return data, nil
	}
	return s.Private, s.RaceFree
}

// Decode returns one of those programs, unlinked, over a graph in
// which the function starts at a position and has these labels.
func Decode(data json.RawMessage, at lts.Pos, graph *lts.Graph, labels []lts.Label) (*ir.Program, error) {
	p, err := ir.Unmarshal(data, at, graph, labels)
	if err != nil {
		return nil, err
	}
	p.Language, p.Alphabet = "go", lts.Decisions
	for i, v := range p.Vars {
		if v.Hidden {
			p.Vars[i] = ir.Var{Name: coded + v.Name, Preset: true}
		}
	}
	markBools(p)
	return p, nil
}

// markBools marks the variables that are used as conditions, which in Go only bools are.
func markBools(p *ir.Program) {
	mark := func(e *ir.Expr) {
		if e != nil && e.Op == ir.Load {
			p.Vars[e.Var].Bool = true
		}
	}
	for _, n := range p.Nodes {
		if n.Action == ir.Branch {
			mark(n.Expr)
		}
		for e := range n.Expr.All() {
			if e.Op == ir.Not || e.Op == ir.And || e.Op == ir.Or {
				mark(e.X)
				mark(e.Y)
			}
		}
	}
}

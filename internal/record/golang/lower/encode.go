package lower

import (
	"encoding/json"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/analysis"
	"github.com/sempath/sempath/internal/ir/compose"
	"github.com/sempath/sempath/lts"
)

// encode stores the steps on which a decision depends. Lines count from the
// function's first, so the result stays the same when that moves.
func encode(p *ir.Program) json.RawMessage {
	live := analysis.Live(p)
	compose.Prune(p, func(n *ir.Node) bool { return n.Label == lts.Silent && (n.Action == ir.Skip || live.Dead(n)) })
	if p.Entry == lts.Exit {
		return nil
	}
	return ir.Marshal(p)
}

// Decode returns the program that Function encoded, unlinked, over a graph in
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
	return p, nil
}

package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// coded starts the name of each variable that stands for something else, such
// as a string, so that Reason can tell when a prover speaks of one.
const coded = "\x00"

var never = map[lts.Kind]string{
	lts.True: "cannot hold", lts.False: "cannot be false", lts.Case: "cannot be chosen", lts.None: "cannot miss every case",
}

var neverInLoop = map[lts.Kind]string{lts.True: "cannot make a turn", lts.False: "cannot end"}

// Reason returns a prover's reason why a decoded program lacks a word, if that
// is in the terms of the source. Otherwise it says which variables settle it.
func Reason(p *ir.Program, w kwords.Word, proved string) string {
	last := p.Graph.Info(w[len(w)-1])
	cannot := never[last.Kind]
	if strings.HasPrefix(last.Text, "for ") {
		cannot = neverInLoop[last.Kind]
	}
	reason := fmt.Sprintf("`%s` at line %d %s", last.Text, last.Pos.Line, cannot)
	if !strings.Contains(proved, coded) {
		if last.Kind == lts.Case && strings.HasSuffix(proved, " holds there") { // which is said of an earlier case
			return proved + ", and " + reason
		}
		return proved
	}
	var names []string
	for _, n := range p.Nodes {
		if n.Action == ir.Branch && p.Graph.Info(n.Label).Pos == last.Pos {
			for v := range n.Expr.Vars() {
				if name := strings.TrimPrefix(p.Vars[v].Name, coded); name != "" && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	if len(w) > 1 {
		reason += " after the labels before it"
	}
	if len(names) == 0 {
		return reason + ", given what is known there"
	}
	return reason + ", given what is known there of " + strings.Join(names, " and ")
}

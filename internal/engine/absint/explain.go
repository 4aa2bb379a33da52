package absint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

// A word is refuted first and explained afterwards, by running it again with
// ever fewer facts and steps. These limits keep that short, and the reason too.
const (
	maxRoutes      = 3
	maxRouteSearch = 2000
	maxLeadIn      = 8
	maxCases       = 3
	maxCaseStates  = 64
	maxLeadInSize  = 48 // operators and operands
	maxClaims      = 200
)

// route is consecutive edges.
type route []edge

// explain says why a word that r refutes is infeasible.
func (r *refuter) explain(w kwords.Word) string {
	if r.findSure(); r.local != nil {
		r.local.whole.findSure()
	}
	routes, all := r.routes(w)
	var reasons []string
	if !all {
		routes = routes[:min(len(routes), 1)]
	}
	for _, path := range routes {
		if reason := r.explainRoute(path); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	switch {
	case len(reasons) == 0:
		return "no values that the variables can have at " + lineOf(&r.Nodes[r.emitters[w[0]][0].from]) + " lead this way"
	case !all:
		return reasons[0] + "; every other way is ruled out too"
	}
	return strings.Join(reasons, "; ")
}

// findSure notes the variables that have a value wherever they matter, so that no reason need say so.
func (r *refuter) findSure() {
	if r.sure != nil {
		return
	}
	r.sure = slices.Repeat([]bool{true}, len(r.variables))
	for _, at := range r.Order {
		for _, s := range r.before[at] {
			for x, v := range r.variables {
				r.sure[x] = r.sure[x] && (s.has[x] == present || r.alwaysSet[v] || !r.liveness.Has(at, v))
			}
		}
	}
}

// routes lists a few of the routes that spell w, and reports whether they are all.
func (r *refuter) routes(w kwords.Word) (routes []route, all bool) {
	all = true
	searched := 0
	var extend func(path route, rest kwords.Word)
	extend = func(path route, rest kwords.Word) {
		at := r.target(path[len(path)-1])
		if len(rest) == 0 || at == lts.Exit && rest[0] == lts.Epsilon {
			if all = all && len(routes) < maxRoutes; all {
				routes = append(routes, slices.Clone(path))
			}
			return
		}
		for _, e := range r.edgesFrom(at) {
			searched++
			switch all = all && searched < maxRouteSearch; {
			case !all:
			case r.label(e) == rest[0]:
				extend(append(path, e), rest[1:])
			case r.label(e) == lts.Silent:
				extend(append(path, e), rest)
			}
		}
	}
	for _, e := range r.emitters[w[0]] {
		extend(route{e}, w[1:])
	}
	r.spend(searched)
	return routes, all
}

func (r *refuter) explainRoute(path route) string {
	first := path[0].from
	if len(r.before[first]) == 0 {
		return r.explainUnreached(first)
	}
	i := slices.IndexFunc(path, func(e edge) bool { return !r.taken[e.from][e.way] })
	if i < 0 {
		return r.bestArgument(path)
	}
	if len(r.before[path[i].from]) == 0 { // a loop that an earlier descent ruled out, though the last could not
		return "no run gets to this statement at " + lineOf(&r.Nodes[path[i].from])
	}
	if reason := r.ruledOut[r.label(path[i])]; reason != "" {
		return reason
	}
	if !r.local.allows(path[i]) {
		return r.local.whole.explainRoute(path[i : i+1])
	}
	if r.untaken[path[i]] == "" {
		r.untaken[path[i]] = r.bestArgument(path[i : i+1])
	}
	return r.untaken[path[i]]
}

// bestArgument tries the ways to explain a route, the easiest to check first.
func (r *refuter) bestArgument(path route) string {
	if reason, ok := r.argue(path, 0, r.anything()); ok {
		return reason
	}
	// The facts at a lone decision mostly restate it. Those at the top of its loop say why.
	if longer := r.withLeadIn(path); len(path) == 1 && len(longer) > 1 {
		if reason, ok := r.argue(longer, len(longer)-1, r.summary(longer)); ok {
			return reason
		}
	}
	if reason, ok := r.argue(path, 0, r.summary(path)); ok {
		return reason
	}
	if states := r.before[path[0].from]; len(states) <= maxCaseStates {
		if reason, ok := r.argue(path, 0, states...); ok {
			return reason
		}
	}
	return r.summarize(path)
}

// withLeadIn puts before a route the steps by which alone it can be reached.
func (r *refuter) withLeadIn(path route) route {
	size := 0
	for range maxLeadIn {
		into := r.edgesInto(path[0].from)
		if len(into) != 1 || path[0].from == r.Entry || len(r.before[into[0].from]) == 0 {
			break
		}
		for range r.Nodes[into[0].from].Expr.All() {
			size++
		}
		if size > maxLeadInSize {
			break
		}
		path = append(route{into[0]}, path...)
	}
	return path
}

// explainUnreached names the decisions that keep runs from a node.
func (r *refuter) explainUnreached(at lts.Node) string {
	if r.afterStartup && r.Rank[at] < 0 {
		return "only the start-up can come to " + lineOf(&r.Nodes[at]) + ", and its one run does not go this way"
	}
	var guards []string
	add := func(reasons ...string) {
		for _, reason := range reasons {
			if len(guards) <= maxRoutes && !slices.Contains(guards, reason) {
				guards = append(guards, reason)
			}
		}
	}
	seen := map[lts.Node]bool{at: true}
	for todo := []lts.Node{at}; len(todo) > 0 && len(guards) <= maxRoutes; todo = todo[1:] {
		r.spend(4)
		for _, e := range r.edgesInto(todo[0]) {
			switch known, explained := r.guards[e.from]; {
			case len(r.before[e.from]) > 0:
				add(r.explainRoute(route{e}))
			case explained:
				add(known...)
			case !seen[e.from]:
				seen[e.from], todo = true, append(todo, e.from)
			}
		}
	}
	reason := "no run gets to this statement at " + lineOf(&r.Nodes[at])
	switch r.guards[at] = guards; {
	case len(guards) == 0:
		return reason + ": nothing leads there"
	case len(guards) > maxRoutes:
		return reason + ": " + guards[0] + "; every other way there is ruled out too"
	}
	return reason + ": " + strings.Join(guards, "; ")
}

// summary returns one state for all those at the start of a route.
func (r *refuter) summary(path route) *state { return joined(clones(r.before[path[0].from])) }

// blockedAt runs a route from s, which it uses up, and returns the index of the
// edge that no state gets over, or -1. Steps for which heeded is false may do anything.
func (r *refuter) blockedAt(path route, s *state, heeded func(int) bool) int {
	states := []*state{s}
	for i, e := range path {
		if heeded == nil || heeded(i) {
			states = r.thin(r.step(e.from, states)[e.way])
		} else {
			for _, s := range states {
				s.havoc(&r.Nodes[e.from])
				s.assumeSure()
			}
		}
		if len(states) == 0 {
			return i
		}
	}
	return -1
}

// needed returns as few claims of s as block a route, if they all do.
func (r *refuter) needed(path route, s *state) ([]claim, bool) {
	blocks := func(claims []claim) bool { return r.blockedAt(path, r.given(claims), nil) >= 0 }
	for _, claims := range [][]claim{r.about(path, s).claims(), s.claims()} {
		if len(claims) <= maxClaims && blocks(claims) {
			return minimal(claims, blocks), true
		}
	}
	return nil, false
}

// about returns what s says of the variables that a route reads.
func (r *refuter) about(path route, s *state) *state {
	read := make([]bool, len(r.variables))
	for _, e := range path {
		for _, expr := range [...]*ir.Expr{r.Nodes[e.from].Index, r.Nodes[e.from].Expr} {
			for v := range expr.Vars() {
				if x := r.slotOf[v]; x != untracked {
					read[x] = true
				}
			}
		}
	}
	s = s.clone()
	for x := range read {
		if !read[x] {
			s.discard(slot(x))
		}
	}
	return s
}

// argue explains a route by facts at its start, where a run is in one of the
// states, and by its own steps. Its first leadIn edges are no part of the word.
func (r *refuter) argue(path route, leadIn int, states ...*state) (string, bool) {
	var cases [][]claim
	end := 0
	for _, s := range states {
		if slices.ContainsFunc(cases, s.entails) {
			continue
		}
		claims, ok := r.needed(path, s)
		if !ok || len(cases) == maxCases {
			return "", false
		}
		cases, end = append(cases, claims), max(end, r.blockedAt(path, r.given(claims), nil))
		if len(claims) == 0 {
			cases = [][]claim{nil}
		}
	}
	if end < leadIn {
		return "", false
	}
	steps := make([]int, end)
	for i := range steps {
		steps[i] = i
	}
	steps = minimal(steps, func(kept []int) bool {
		heeded := func(i int) bool { return i == end || slices.Contains(kept, i) }
		return !slices.ContainsFunc(cases, func(claims []claim) bool { return r.blockedAt(path[:end+1], r.given(claims), heeded) < 0 })
	})
	var a argument
	if len(cases[0]) > 0 {
		a.add(r.spellCases(cases), &r.Nodes[path[0].from])
	}
	for _, i := range steps {
		// An update just before a decision is under the reader's eye.
		n := &r.Nodes[path[i].from]
		inSight := i == leadIn-1 && r.Nodes[path[end].from].Action == ir.Branch && r.updates(n, cases[0])
		if !inSight && !r.isHiddenStep(n) {
			a.add(r.premise(path[i]), n)
		}
	}
	return a.conclude(r.conclusion(path[end], len(a.premises) == 0), &r.Nodes[path[end].from]), true
}

// updates reports whether a node assigns to a variable of the claims.
func (l *layout) updates(n *ir.Node, claims []claim) bool {
	return n.Action == ir.Assign && slices.ContainsFunc(claims, func(c claim) bool { return c.of.Has(l.slotOf[n.Var]) })
}

// isHiddenStep reports whether a node does nothing that the user would know of.
func (l *layout) isHiddenStep(n *ir.Node) bool {
	keeps := n.Action == ir.Assign && n.Expr.Op == ir.Load && n.Expr.Var == n.Var
	return keeps || n.Action.Writes() && l.Vars[n.Var].Hidden
}

// summarize explains a route whose cases are too many to list.
func (r *refuter) summarize(path route) string {
	first := path[0].from
	names, example := r.names(r.about(path, r.summary(path)).claims()), ""
	if claims, _ := r.needed(path, r.before[first][0]); len(claims) > 0 {
		example = " (such as " + r.spell(claims) + ")"
	}
	if len(path) > 1 {
		return fmt.Sprintf("no values that %s can have at %s%s lead this way", names, lineOf(&r.Nodes[first]), example)
	}
	return fmt.Sprintf("with any values that %s can have at %s%s, %s", names, lineOf(&r.Nodes[first]), example, r.conclusion(path[0], false))
}

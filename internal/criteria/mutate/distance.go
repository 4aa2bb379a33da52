package mutate

import (
	"context"
	"maps"
	"slices"

	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// Route is a transition sequence from one program to another.
type Route struct {
	// Distance is its length: the greater of Forward and Backward. No sequence is shorter than AtLeast.
	Distance, AtLeast int
	Forward, Backward int
	Edits             []Edit
	Diff              []Hunk
}

// Exact reports whether the distance is proved to be the least. Otherwise it is an upper bound.
func (r Route) Exact() bool { return r.Distance == r.AtLeast }

// Edit is a part of a route. From is empty for an insertion, and To for a deletion.
type Edit struct {
	At                lts.Pos // of the statement in the first program
	From, To          string
	Forward, Backward int
}

// Distance returns the shortest route that rewrites each part of p at most
// once. If the programs are too long and too unlike for that, or ctx ends, it
// returns a longer one.
func Distance(ctx context.Context, p, q *while.Program) Route {
	from, to := newSource(p, p.Inputs), newSource(q, q.Inputs)
	a := aligner{ctx: ctx, from: newGrammar(from.tokens), to: newGrammar(to.tokens), work: maxAlignmentWork}
	route := Route{AtLeast: lowerBound(from.tokens, to.tokens)}
	best := a.wholesale()
	for limit := max(route.AtLeast, 1); best.cost.length() > route.AtLeast && a.work > 0; limit += 1 + limit/2 {
		if found := a.align(min(limit, best.cost.length())); found != nil {
			best = found
			break
		}
	}
	route.Distance, route.Forward, route.Backward = best.cost.length(), best.cost.forward, best.cost.backward
	var edits script
	for w := best; w.before != nil; w = w.before {
		e, c := splice{w.start[0], w.end[0], to.tokens[w.start[1]:w.end[1]]}, w.cost.minus(w.before.cost)
		edits = append(edits, e)
		route.Edits = append(route.Edits, Edit{from.places[e.start], inline(from.tokens[e.start:e.end]), inline(e.with), c.forward, c.backward})
	}
	slices.Reverse(edits)
	slices.Reverse(route.Edits)
	route.Diff = from.diff(edits)
	return route
}

// maxAlignmentWork is a few seconds.
const maxAlignmentWork = 60_000_000

// way is a list of edits, last first. Each turns a substring of one into a substring of the other.
type way struct {
	cost       cost // of all
	start, end [2]int
	before     *way
}

// aligner finds the cheapest way. The length of a way is a maximum and not a
// sum, so each pair of places keeps all ways that no other beats in both counts.
type aligner struct {
	ctx      context.Context
	from, to *grammar
	work     int
}

// wholesale replaces all statements but those that both programs begin and end with.
func (a *aligner) wholesale() *way {
	var parts [2][][]token
	for side, g := range []*grammar{a.from, a.to} {
		for i := 0; i < len(g.tokens); i = g.statement[i].end {
			parts[side] = append(parts[side], g.tokens[i:g.statement[i].end])
		}
	}
	p, q, i := parts[0], parts[1], 0
	for len(p) > 0 && len(q) > 0 && slices.Equal(p[0], q[0]) {
		p, q, i = p[1:], q[1:], i+len(p[0])
	}
	for len(p) > 0 && len(q) > 0 && slices.Equal(p[len(p)-1], q[len(q)-1]) {
		p, q = p[:len(p)-1], q[:len(q)-1]
	}
	w, j := &way{}, i
	for range p {
		s := a.from.statement[i]
		w, i = &way{w.cost.plus(s.cost.plus(room).undone()), [2]int{i, j}, [2]int{s.end, j}, w}, s.end
	}
	for range q {
		s := a.to.statement[j]
		w, j = &way{w.cost.plus(s.cost.plus(room)), [2]int{i, j}, [2]int{i, s.end}, w}, s.end
	}
	return w
}

// phrases are those that start at one place.
type phrases struct {
	insertions, expressions []phrase
	statement               phrase
}

func (g *grammar) phrases(i int) *phrases {
	return &phrases{g.insertions(i), g.expressions(i), g.statement[i]}
}

// align returns the shortest way of at most a length, or nil if there is none or the work runs out.
func (a *aligner) align(limit int) *way {
	n, m := len(a.from.tokens), len(a.to.tokens)
	rows := make([]map[int][]*way, n+1) // by the places reached
	rows[0] = map[int][]*way{0: {{}}}
	targets := make([]*phrases, m+1)
	for i := range rows {
		if rows[i] == nil {
			continue
		}
		own := a.from.phrases(i)
		for columns := slices.Sorted(maps.Keys(rows[i])); len(columns) > 0; columns = columns[1:] {
			j := columns[0]
			if targets[j] == nil {
				targets[j] = a.to.phrases(j)
			}
			a.edits(i, j, own, targets[j], func(toI, toJ int, c cost) {
				if rows[toI] == nil {
					rows[toI] = map[int][]*way{}
				}
				known := rows[toI][toJ]
				a.work -= len(rows[i][j]) * (1 + len(known)/8)
				ways := extended(known, rows[i][j], way{cost: c, start: [2]int{i, j}, end: [2]int{toI, toJ}}, limit)
				if len(ways) == 0 {
					return
				}
				if rows[toI][toJ] = ways; toI == i && known == nil {
					at, _ := slices.BinarySearch(columns, toJ)
					columns = slices.Insert(columns, at, toJ)
				}
			})
		}
		if a.ctx.Err() != nil || a.work <= 0 {
			a.work = 0
			return nil
		}
		if i < n {
			rows[i] = nil
		}
	}
	if len(rows[n][m]) == 0 {
		return nil
	}
	return slices.MinFunc(rows[n][m], func(x, y *way) int {
		if longer := x.cost.length() - y.cost.length(); longer != 0 {
			return longer
		}
		return x.cost.forward + x.cost.backward - y.cost.forward - y.cost.backward
	})
}

// edits calls each with every way on from the places i and j.
func (a *aligner) edits(i, j int, old, fresh *phrases, each func(i, j int, c cost)) {
	if i < len(a.from.tokens) && j < len(a.to.tokens) {
		if x, y := a.from.tokens[i], a.to.tokens[j]; x == y {
			each(i+1, j+1, cost{})
		} else if x.class == y.class && x.class.replaceable() {
			each(i+1, j+1, swap)
		}
	}
	for _, gone := range old.insertions {
		each(gone.end, j, gone.cost.undone())
	}
	for _, added := range fresh.insertions {
		each(i, added.end, added.cost)
	}
	for _, gone := range old.expressions {
		for _, added := range fresh.expressions {
			each(gone.end, added.end, gone.cost.undone().plus(added.cost))
		}
	}
	if old.statement.end > 0 && fresh.statement.end > 0 {
		each(old.statement.end, fresh.statement.end, old.statement.cost.undone().plus(fresh.statement.cost))
	}
}

// extended adds to known each of ways followed by the edit, unless that is too long or is beaten.
func extended(known, ways []*way, edit way, limit int) []*way {
	for _, w := range ways {
		total := w.cost.plus(edit.cost)
		if total.length() > limit || slices.ContainsFunc(known, func(k *way) bool { return k.cost.within(total) }) {
			continue
		}
		if edit.cost != (cost{}) {
			w = &way{total, edit.start, edit.end, w}
		}
		known = append(slices.DeleteFunc(known, func(k *way) bool { return total.within(k.cost) }), w)
	}
	return known
}

// lowerBound holds for every transition sequence, however it wanders. No step
// moves a token, so those that are never rewritten are a common subsequence.
// Each other variable, constant, operator and keyword takes a step of its own,
// and so does making room for each operator beyond those that were there.
func lowerBound(p, q []token) int {
	var own [2][]string
	var surplus [len(steps)]int
	for side, tokens := range [][]token{p, q} {
		for _, t := range tokens {
			if t.class <= keyword {
				own[side] = append(own[side], t.text)
				surplus[t.class] += (2*side - 1) * (steps[t.class] - 1)
			}
		}
	}
	common := commonAtMost(own[0], own[1])
	least := cost{len(own[1]) - common, len(own[0]) - common}
	for _, more := range surplus {
		least = least.plus(cost{max(more, 0), max(-more, 0)})
	}
	if slices.Equal(p, q) {
		return 0
	}
	return max(least.length(), 1)
}

// commonAtMost returns the length of the longest common subsequence, or more if that would take long.
func commonAtMost(p, q []string) (common int) {
	for len(p) > 0 && len(q) > 0 && p[0] == q[0] {
		p, q, common = p[1:], q[1:], common+1
	}
	for len(p) > 0 && len(q) > 0 && p[len(p)-1] == q[len(q)-1] {
		p, q, common = p[:len(p)-1], q[:len(q)-1], common+1
	}
	if len(p)*len(q) > maxAlignmentWork {
		return common + min(len(p), len(q))
	}
	row := make([]int, len(q)+1)
	for _, x := range p {
		diagonal := 0
		for j, y := range q {
			if x == y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return common + row[len(q)]
}

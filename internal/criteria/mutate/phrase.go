package mutate

// cost counts the steps of a transition sequence.
type cost struct{ forward, backward int }

var (
	// swap takes a token back to its nonterminal, and that forward to another.
	swap = cost{1, 1}
	// room takes the empty string back to a nonterminal, from which something new can be derived.
	room = cost{0, 1}
)

func (c cost) plus(d cost) cost   { return cost{c.forward + d.forward, c.backward + d.backward} }
func (c cost) minus(d cost) cost  { return cost{c.forward - d.forward, c.backward - d.backward} }
func (c cost) undone() cost       { return cost{c.backward, c.forward} }
func (c cost) within(d cost) bool { return c.forward <= d.forward && c.backward <= d.backward }
func (c cost) length() int        { return max(c.forward, c.backward) }

// statement is a range of tokens. A simple one has no body.
type statement struct {
	start, end int
	keyword    token
	body       int // its first token
	otherwise  int // the token that ends the body
	derivation cost
	parent     int // or -1
}

// statements lists the statements of well-formed tokens in order.
func statements(tokens []token) []statement {
	all := make([]statement, 0, len(tokens)/4)
	current, atStart := -1, true
	for i, t := range tokens {
		if atStart && t != elseToken && t != endToken {
			if current >= 0 && tokens[i-1] != bodyToken && tokens[i-1] != elseToken {
				all[current].derivation = all[current].derivation.plus(room) // a body's further statements
			}
			all, current = append(all, statement{start: i, parent: current}), len(all)
		}
		s := &all[current]
		s.derivation.forward += steps[t.class]
		switch atStart = t.endsLine(); {
		case t.class == keyword:
			s.keyword = t
		case t == bodyToken:
			s.body = i + 1
		case (t == elseToken || t == endToken) && s.otherwise == 0:
			if s.otherwise = i; i == s.body {
				s.derivation.forward++ // ⟨program-body⟩ → Λ
			}
		}
		if t == semicolon || t == endToken {
			if s.end, current = i+1, s.parent; current >= 0 {
				all[current].derivation = all[current].derivation.plus(s.derivation)
			}
		}
	}
	return all
}

// phrase is the tokens from some start up to end, with what it costs to make them.
type phrase struct {
	end  int
	cost cost
}

// grammar knows the phrases of one string of tokens, by their start.
type grammar struct {
	tokens    []token
	statement []phrase // with the cost from ⟨program-body⟩; end is 0 where none starts
}

func newGrammar(tokens []token) *grammar {
	g := &grammar{tokens, make([]phrase, len(tokens)+1)}
	for _, s := range statements(tokens) {
		g.statement[s.start] = phrase{s.end, s.derivation}
	}
	return g
}

func (g *grammar) at(i int) token {
	if i < 0 || i >= len(g.tokens) {
		return semicolon
	}
	return g.tokens[i]
}

// longestExpression bounds the tokens that are made in one piece. Longer ones
// take several pieces, and a few more steps than they might.
const longestExpression = 48

// expressions lists the expressions that start at i, with their cost from
// ⟨expression⟩. The grammar knows no precedence, so a + b is one in a + b * c.
func (g *grammar) expressions(i int) (found []phrase) {
	if !g.at(i).startsOperand() {
		return nil
	}
	for end, depth, forward := i, 0, 0; end < i+longestExpression; end++ {
		t := g.at(end)
		//exhaustive:ignore only brackets nest
		switch t.class {
		case opening:
			depth++
		case closing:
			depth--
		}
		if depth < 0 || t.class == punctuation {
			break
		}
		if forward += steps[t.class]; depth == 0 && t.endsOperand() {
			found = append(found, phrase{end + 1, cost{forward, 0}})
		}
	}
	return found
}

// insertions lists what starts at i and can be made out of nothing: a
// statement, or the right side of one of the paper's short cuts.
//
//	⟨operator⟩ ⟨expression⟩      ) ⟨operator⟩ ⟨expression⟩      )
//	⟨expression⟩ ⟨operator⟩      ⟨expression⟩ ⟨operator⟩ (      (      ⟨unary⟩
func (g *grammar) insertions(i int) (found []phrase) {
	add := func(end int, c cost) { found = append(found, phrase{end, c.plus(room)}) }
	joining := cost{steps[arithmetic], 0}
	if s := g.statement[i]; s.end > 0 {
		add(s.end, s.cost)
	}
	operator := i
	//exhaustive:ignore no other token can be dropped by itself
	switch g.at(i).class {
	case closing:
		operator++
		fallthrough
	case opening:
		add(i+1, cost{1, 0})
	case unary:
		add(i+1, cost{steps[unary], 0})
	}
	if g.at(operator).class.binary() {
		for _, e := range g.expressions(operator + 1) {
			add(e.end, e.cost.plus(joining))
		}
	}
	for _, e := range g.expressions(i) {
		if g.at(e.end).class.binary() {
			if add(e.end+1, e.cost.plus(joining)); g.at(e.end+1).class == opening {
				add(e.end+2, e.cost.plus(joining))
			}
		}
	}
	return found
}

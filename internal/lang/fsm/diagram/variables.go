package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// variables is what is known of the names in guards and actions.
type variables struct {
	names      []string // of the declared ones
	declaredAt []lts.Pos
	assigned   map[ir.VarID]bool
	// undeclared are the names in guards that would otherwise be modelled, and
	// greatest is the greatest number that each is compared with.
	undeclared []string
	greatest   map[string]int64
	// commentForm is how the notation writes a comment around %s.
	commentForm  string
	realDivision bool // as in ECMAScript
}

const namePattern = `[\pL_][\pL\d_]*`

var (
	declaration = text.Pattern(`^\s+(` + namePattern + `)\s+in\s+(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*=\s*(-?\d{1,9}|true|false)(?:\s|[;,*']|$)`)
	assignment  = text.Pattern(`^(\+\+|--)?\s*(` + namePattern + `)\s*(?:(\+\+|--)|([-+*/%:]?)=([^=].*))?$`)
	anyName     = text.Pattern(namePattern)
)

var asNumber = strings.NewReplacer("true", "1", "false", "0")

func (b *builder) declare(s string, pos lts.Pos) {
	m := declaration().FindStringSubmatch(s)
	if m == nil {
		b.fail(pos, "cannot read this declaration; write %s NAME in LOW..HIGH = FIRST, such as tries in 0..3 = 0, with numbers of at most 9 digits", varMark)
		return
	}
	v := chart.Var{Name: m[1]}
	for i, field := range []*int64{&v.Min, &v.Max, &v.Start} {
		*field, _ = strconv.ParseInt(asNumber.Replace(m[2+i]), 10, 64)
	}
	switch _, others, _ := while.ParseExpr(v.Name, b.names); {
	case slices.Contains(b.names, v.Name):
		b.fail(pos, "%s is declared twice; remove one", v.Name)
	case len(others) == 0:
		b.fail(pos, "%s is a keyword of conditions; give the variable another name", v.Name)
	case v.Start < v.Min || v.Start > v.Max:
		b.fail(pos, "%s begins at %d, which is outside %d..%d; correct the value or the range", v.Name, v.Start, v.Min, v.Max)
	}
	b.Vars, b.names, b.declaredAt = append(b.Vars, v), append(b.names, v.Name), append(b.declaredAt, pos)
}

func (b *builder) mentionsVariable(s string) bool {
	return len(b.names) > 0 && slices.ContainsFunc(anyName().FindAllString(s, -1), func(name string) bool { return slices.Contains(b.names, name) })
}

// otherSpellings are the operators of ECMAScript, Python and pytransitions.
var otherSpellings = strings.NewReplacer("===", "==", "!==", "!=", " and ", " && ", " or ", " || ", " & ", " && ")

// negation is a "not" before one operand, where it binds as ! does.
var negation = text.Pattern(`\bnot\s+([\w']+\s*(?:$|&&|\|\||\))|\([^()]*\)\s*(?:$|&&|\|\||\)))`)

// expression reads s as While does, and returns the names that are not known. It returns nil for
// other text, and where the writer's language may mean something else by it.
func (b *builder) expression(s string, known []string) (e *ir.Expr, others []string) {
	e, others, err := while.ParseExpr(negation().ReplaceAllString(otherSpellings.Replace(s), "!$1"), known)
	if err != nil || strings.Contains(s, "//") || strings.Contains(s, "#") { // While's comments
		return nil, nil
	}
	for part := range e.All() {
		isChain := part.Op.Compares() && part.Op != ir.Eq && part.Op != ir.Ne && part.X.Op.Compares() // 9 > n > 5
		isBitwise := part.Op == ir.And && strings.Contains(s, " & ") && (!b.isTruthValue(part.X) || !b.isTruthValue(part.Y))
		if isChain || isBitwise || part.Op == ir.Div && b.realDivision {
			return nil, nil
		}
	}
	return e, others
}

// isTruthValue reports whether e is 0 or 1, taking that of a name that is not declared.
func (b *builder) isTruthValue(e *ir.Expr) bool {
	if e.Op == ir.Load {
		return int(e.Var) >= len(b.Vars) || b.Vars[e.Var].Min >= 0 && b.Vars[e.Var].Max <= 1
	}
	return e.Op.Compares() || e.Op == ir.Not || e.Op == ir.And || e.Op == ir.Or
}

var guardOpening = text.Pattern(`(?i)^\s*(?:if|when)\b`)

// condition returns the expression of a guard, or nil if it is not modelled.
func (b *builder) condition(guard string) *ir.Expr {
	guard = guardOpening().ReplaceAllString(unbracket(guard), "")
	e, others := b.expression(guard, b.names)
	if len(others) == 0 && b.mentionsVariable(guard) {
		return e
	}
	b.suggest(e, others)
	return nil
}

func unbracket(guard string) string {
	if strings.HasPrefix(guard, "[") && strings.HasSuffix(guard, "]") {
		guard = guard[1 : len(guard)-1]
	}
	return strings.TrimSpace(guard)
}

func isElse(guard string) bool {
	guard = strings.ToLower(unbracket(guard))
	return guard == "else" || guard == "otherwise" || guard == "default"
}

// suggest remembers names that could be declared.
func (b *builder) suggest(e *ir.Expr, others []string) {
	if b.greatest == nil {
		b.greatest = map[string]int64{}
	}
	for _, name := range others {
		if _, known := b.greatest[name]; !known {
			b.undeclared, b.greatest[name] = append(b.undeclared, name), 0
		}
		for part := range e.All() {
			if n, small := part.Value.Int64(); part.Op == ir.Const && small && n < 1e8 {
				b.greatest[name] = max(b.greatest[name], n)
			}
		}
	}
}

// declarationAdvice shows the declarations that would make guards hold.
func (b *builder) declarationAdvice() string {
	const shown = 3
	var lines []string
	for _, name := range b.undeclared[:min(len(b.undeclared), shown)] {
		lines = append(lines, fmt.Sprintf(b.commentForm, fmt.Sprintf("%s %s in 0..%d = 0", varMark, name, b.greatest[name]+1)))
	}
	if len(lines) == 0 {
		return "to model one, write it over variables that are declared like this: " + fmt.Sprintf(b.commentForm, varMark+" tries in 0..3 = 0")
	}
	return "to model them, assign their variables in actions, and add: " + text.List(lines, "and")
}

func conjoin(a, b *ir.Expr) *ir.Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return ir.Binary(ir.And, a, b)
}

// isAssignment reports whether a statement sets a declared variable.
func (b *builder) isAssignment(statement string) bool {
	if len(b.names) == 0 {
		return false
	}
	m := assignment().FindStringSubmatch(strings.TrimRight(statement, "; "))
	return m != nil && slices.Contains(b.names, m[2]) && (m[1] != "") != (m[3] != "" || m[5] != "")
}

// actions takes the assignments to declared variables out of an action's text.
func (b *builder) actions(s string, pos lts.Pos) (actions []chart.Action, rest string) {
	if !b.mentionsVariable(s) {
		return nil, s
	}
	if strings.HasPrefix(s, "{") && strings.HasSuffix(s, "}") {
		s = s[1 : len(s)-1]
	}
	var others []string
	for _, statement := range splitOutside(s, ",;") {
		if !b.isAssignment(statement) {
			if others = append(others, statement); b.mentionsVariable(statement) {
				b.leaveOut("these actions name a variable, but are not x = e, x++ or x--, so they have no effect", statement, pos)
			}
			continue
		}
		m := assignment().FindStringSubmatch(statement)
		name, value := m[2], m[5]
		if step := m[1] + m[3]; step != "" {
			value = name + step[:1] + "1"
		} else if m[4] != "" && m[4] != ":" {
			value = name + m[4] + "(" + value + ")"
		}
		actions = append(actions, b.assign(name, value, pos))
	}
	if len(actions) == 0 {
		return nil, s
	}
	return actions, strings.Join(others, ", ")
}

func (b *builder) assign(name, value string, pos lts.Pos) chart.Assign {
	e, others := b.expression(value, b.names)
	if e == nil || len(others) > 0 {
		e = nil
		b.note("these values are not modelled, so each may be any in its variable's range", name+" = "+strings.TrimSpace(value), pos)
	}
	if b.assigned == nil {
		b.assigned = map[ir.VarID]bool{}
	}
	v := ir.VarID(slices.Index(b.names, name))
	b.assigned[v] = true
	return chart.Assign{Var: v, Value: e, Pos: pos}
}

func (b *builder) noteConstants() {
	for v, name := range b.names {
		if !b.assigned[ir.VarID(v)] {
			b.note("no action assigns these variables, so each keeps its first value", name, b.declaredAt[v])
		}
	}
}

package syntax

import (
	"cmp"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
)

// Code that is not followed may hold anything that the tree cannot, so what it
// does is judged from its tokens. That only ever withholds a proof.

// Use is a function's mention of a static object that the program uses.
type Use struct {
	Object *Object
	Writes bool // it assigns to the object, or passes its address on
}

// Suspect is a function that nothing calls, and that may be an interrupt handler all the same.
type Suspect struct {
	Name string
	Uses []Use
}

var (
	// eventName matches the names that people give to what the world calls.
	eventName = text.Pattern(`(?i:isr|irq|interrupt|handler|callback|hook|(^|_)(cb|int|vect)($|_)|^on_|(^|_)ticks?$)|^on[A-Z]|[a-z]{2}Tick$`)
	// setupName matches those of functions that only prepare for an event, such as set_callback.
	setupName = text.Pattern(`(?i)(^|_)([gs]et|add)|register|attach|detach|install|remove|init|enable|disable`)
)

func isEventName(name string) bool {
	return eventName().MatchString(name) && !setupName().MatchString(name)
}

func (def *definition) tokens() []cc.Token {
	if def.allTokens == nil {
		def.allTokens = cc.NodeTokens(def.CompoundStatement)
	}
	return def.allTokens
}

// mentions reports whether a token names something, and is no member.
func mentions(tokens []cc.Token, i int) bool {
	return tokens[i].Ch == rune(cc.IDENTIFIER) && tokens[i-1].Ch != '.' && tokens[i-1].Ch != rune(cc.ARROW)
}

// callees lists the user's functions that one mentions.
func (b *builder) callees(def *definition) (list []*definition) {
	for i, t := range def.tokens() {
		if callee := cmp.Or(def.unit.functions[t.SrcStr()], b.linked.functions[t.SrcStr()]); callee != nil && callee != def && mentions(def.tokens(), i) {
			list = append(list, callee)
		}
	}
	return list
}

// reachedFrom lists a function and all that it leads to.
func (b *builder) reachedFrom(def *definition) []*definition {
	list, seen := []*definition{def}, map[*definition]bool{def: true}
	for i := 0; i < len(list); i++ {
		for _, callee := range b.callees(list[i]) {
			if !seen[callee] {
				list, seen[callee] = append(list, callee), true
			}
		}
	}
	return list
}

// uses lists what some functions mention. It must wait until the whole program has been built.
func (b *builder) uses(defs ...*definition) (list []Use) {
	for _, def := range defs {
		tokens := def.tokens()
		for i, t := range tokens {
			d := cmp.Or(def.unit.variables[t.SrcStr()], b.linked.variables[t.SrcStr()])
			if d != nil && d.object != nil && mentions(tokens, i) {
				list = append(list, Use{d.object, !d.object.Type.Const && mayWrite(tokens, i, d.object.Type)})
			}
		}
		if def.body != nil { // it is built, so its static locals may be in use
			for _, d := range def.body.locals {
				if d.object != nil && d.object.Static {
					list = append(list, Use{d.object, !d.object.Type.Const})
				}
			}
		}
	}
	return list
}

// mayWrite looks around the name of a variable, past its members, indices and parentheses.
func mayWrite(tokens []cc.Token, name int, t *Type) bool {
	before, after, indexed := name-1, name+1, false
	for tokens[before].Ch == '(' {
		before--
	}
	for depth := 0; depth > 0 || strings.ContainsRune(")[.", tokens[after].Ch) || tokens[after-1].Ch == '.'; after++ {
		switch tokens[after].Ch {
		case '[':
			depth, indexed = depth+1, true
		case ']':
			depth--
		}
	}
	first, next := tokens[before].SrcStr(), tokens[after].SrcStr()
	assigns := strings.HasSuffix(next, "=") && !slices.Contains([]string{"==", "!=", "<=", ">="}, next)
	decays := t.Kind == Array && !indexed || t.Kind == Struct && (next == "," || next == "+")
	return assigns || decays || first == "&" || first == "++" || first == "--" || next == "++" || next == "--"
}

// findSuspects looks at the functions that the program does not lead to.
func (b *builder) findSuspects(p *Program, units []*cc.AST, entry *definition) {
	var idle []*definition
	mentioned, tabled := map[*definition]bool{}, forTheLinker(units)
	for _, def := range b.definitions {
		if name := def.name(); def.fn == nil && !def.Declarator.IsInline() && name != "reach_error" {
			idle = append(idle, def)
			for _, callee := range b.callees(def) {
				mentioned[callee] = true
			}
		}
	}
	for _, def := range idle {
		name := def.name()
		writes := func(u Use) bool { return !u.Object.Type.Const }
		if name != "main" && !def.weak && (def.takesAndGivesNothing() || slices.ContainsFunc(b.uses(def), writes)) {
			p.Uncalled = append(p.Uncalled, name)
		}
		if slices.Contains(b.config.Stubs, name) || !tabled[name] && (mentioned[def] || def.Declarator.IsStatic() && !handlerName().MatchString(name)) {
			continue
		}
		reached := b.reachedFrom(def)
		s := Suspect{name, b.uses(reached...)}
		// A library has many functions that a program does not need, and the program's own file seldom has.
		likely := def.takesAndGivesNothing() && (entry.name() == "main" && b.pos(def.Declarator).File == p.Entry.Pos.File ||
			slices.ContainsFunc(s.Uses, func(u Use) bool { return u.Writes && u.Object.Type.Volatile }))
		if (likely || tabled[name] || isEventName(name) || handlerName().MatchString(name) && def.takesAndGivesNothing()) && !slices.Contains(reached, entry) {
			p.Suspects = append(p.Suspects, s)
		}
	}
}

// forTheLinker returns the names in aliases, and in the tables that are put in a section, as that of the vectors is.
func forTheLinker(units []*cc.AST) map[string]bool {
	names := map[string]bool{}
	for n := range declarations(units...) {
		tokens := cc.NodeTokens(n)
		if !hasAttribute(tokens, "section", "used", "alias") {
			continue
		}
		initialiser := false
		for _, t := range tokens {
			if initialiser = initialiser || t.Ch == '='; initialiser || t.Ch == rune(cc.STRINGLITERAL) {
				names[strings.Trim(t.SrcStr(), `"`)] = true
			}
		}
	}
	return names
}

// lastingSection matches the sections that start-up code leaves as they were before the reset.
var lastingSection = text.Pattern(`(?i)no_?init|uninit|backup|bkp|retain|persist`)

func outlastsReset(d *cc.Declarator) bool {
	a := d.Type().Attributes()
	return a != nil && (a.IsAttrSet("noinit") || slices.ContainsFunc(slices.Concat(a.AttrValue("section"), a.AttrValue("__section__")), func(v cc.Value) bool {
		name, _ := v.(cc.StringValue)
		return lastingSection().MatchString(string(name))
	}))
}

package syntax

import (
	"maps"
	"slices"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

var (
	conditional = text.Pattern(`(?m)^[ \t]*#[ \t]*(?:if|elif|ifdef|ifndef)\b((?:.*\\\n)*.*)`)
	// withinConditional matches a comment, a literal or the operand of a __has_ operator, and else captures a name.
	withinConditional = text.Pattern(`/[/*].*|'.*?'|__has_\w+\s*\(.*?\)|\d\w*|([A-Za-z_]\w*)`)
	// reserved names are the compiler's to define. So are linux, unix and AVR, by tradition.
	reserved = text.Pattern(`^(_[_A-Z]\w*|linux|unix|AVR)$`)
	// knownToC are the reserved names that no C compiler defines, and those that the parser has built in.
	knownToC = text.Pattern(`^(__cplusplus|__OBJC__|__ASSEMBLER__|__ASSEMBLY__|__has_\w+|__(LINE|FILE|DATE|TIME|COUNTER|VA_ARGS)__)$`)
)

// noteUndefined finds the reserved names that a unit's conditionals test, perhaps through
// other macros, and that it never defines. The user's compiler may well define them.
func (f *files) noteUndefined(ast *cc.AST) {
	seen := map[string]bool{}
	var check func(name string, at lts.Pos)
	check = func(name string, at lts.Pos) {
		if seen[name] {
			return
		}
		seen[name] = true
		if m := ast.Macros[name]; m != nil {
			for _, token := range m.ReplacementList() {
				if word := token.SrcStr(); !slices.ContainsFunc(m.Params, func(p cc.Token) bool { return p.SrcStr() == word }) {
					check(word, at)
				}
			}
		} else if _, noted := f.undefined[name]; !noted && reserved().MatchString(name) && !knownToC().MatchString(name) {
			f.undefined[name] = at
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.opened)) {
		s := f.sources[name]
		for _, line := range conditional().FindAllStringSubmatchIndex(s.text, -1) {
			for _, m := range withinConditional().FindAllStringSubmatch(s.text[line[2]:line[3]], -1) {
				check(m[1], s.pos(line[0]))
			}
		}
	}
	clear(f.opened)
}

package diagram

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const (
	plantName  = `[\pL\d_.$]+`
	plantEnd   = `(\[\*\]|(?:` + plantName + `)?\[[Hh]\*?\]|` + plantName + `|"[^"]+"|==+` + plantName + `==+)`
	plantStyle = `(?:\s*<<([^<>]*)>>|\s*\[\[.*?\]\]|\s*##?(?:\[\w+\])?[\w\\|/-]*(?:[;.][\w.]+(?::#?\w+)?|:#?\w+)*|\s+\$\w+)*`
	plantShaft = `[-.]+(?:\[[^\]]*\])?(?:left|right|up|down|le?|ri?|u|do?)?(?:\[[^\]]*\])?[-.]*`
)

var (
	plantChart       = text.Pattern(`(?im)\[\*\]|^\s*state\s`)
	plantStart       = text.Pattern(`(?im)^[ \t]*@startuml\b`)
	plantArrow       = text.Pattern(`(?i)^` + plantEnd + plantStyle + `\s*(x?` + plantShaft + `>(?:o\s)?|<` + plantShaft + `)\s*` + plantEnd + plantStyle + `\s*(?::(.*))?$`)
	plantState       = text.Pattern(`(?i)^(state|frame)\s+(?:"(.*)"\s+as\s+(` + plantName + `)|(` + plantName + `)\s+as\s+(?:"(.*?)"|(` + plantName + `))|(` + plantName + `)|"(.*?)")` + plantStyle + `\s*(?:(\{|\sbegin$)\s*(\})?|:(.*))?$`)
	plantDescription = text.Pattern(`^(` + plantName + `|"[^"]+")\s*:(.*)$`)
	plantClose       = text.Pattern(`(?i)^(?:\}|end\s?state)$`)
	plantDivider     = text.Pattern(`^(?:--+|\|\|+)$`)
	plantComment     = text.Pattern(`(?s)/'.*?'/|(?m:^[ \t]*'[^\n]*)|'\s*sempath:[^\n]*`)
	plantDecoration  = text.Pattern(`(?i)^(?:@startuml|(?:skinparam|skin|hide|show|scale|title|caption|header|footer|(?:left|right|center) (?:header|footer)|note|legend|mainframe|url|set|page|remove|restore|sprite|left to right|top to bottom|!theme|!pragma)\s|allow_?mixing)`)
	plantMarkup      = text.Pattern(`(?i)</?(?:b|i|u|s|color|size|font|back)\b[^>]*>|\*\*|""`)
	stateSmithSigns  = text.Pattern(`\$CONFIG|\$parent_alias|StateSmith|(?m:^\s*\w+\s*:\s*\d+\.\s*\w+\s*(?:\[.*\])?\s*/)`)
)

// plantBlocks are the decorations that take several lines.
var plantBlocks = []struct {
	opens, closes func() *regexp.Regexp
	closing       string
}{
	{text.Pattern(`(?i)^note\s[^:"]*$`), text.Pattern(`(?i)^(?:end\s?note|\})$`), "end note"},
	{text.Pattern(`(?i)^legend(?:\s+(?:top|bottom|left|right|center))*$`), text.Pattern(`(?i)^end\s?legend$`), "endlegend"},
	{text.Pattern(`(?i)^(?:(?:left|right|center)\s+)?(?:title|header|footer|caption)$`), text.Pattern(`(?i)^end\s?(?:title|header|footer|caption)$`), "end, and its keyword"},
	{text.Pattern(`(?i)^<style>$`), text.Pattern(`(?i)</style>`), "</style>"},
	{text.Pattern(`(?i)^(?:skinparam|sprite)\b.*\{$`), text.Pattern(`^\}$`), "}"},
}

// splitAtStartUML parts the diagrams of one PlantUML text, and keeps its state diagrams.
func splitAtStartUML(whole block) []block {
	starts := plantStart().FindAllStringIndex(whole.source, -1)
	if len(starts) < 2 || !slices.Contains(whole.extensions, ".puml") {
		return []block{whole}
	}
	var blocks []block
	for i, start := range starts {
		end := len(whole.source)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		if source := whole.source[start[0]:end]; plantChart().MatchString(source) {
			blocks = append(blocks, block{whole.notation, strings.Repeat("\n", strings.Count(whole.source[:start[0]], "\n")) + source})
		}
	}
	return blocks
}

type plantReader struct {
	nesting
	declared map[*chart.State]bool // by a state statement
	macros   []description         // their definitions
}

func readPlantUML(b *builder, source string) error {
	b.commentForm = "' %s"
	if !plantChart().MatchString(source) {
		return b.at(0).Errorf("this is no state diagram, since it has no [*] and no state; mark its start with [*] --> STATE")
	}
	if stateSmithSigns().MatchString(source) {
		b.dialect = stateSmith
	}
	r := &plantReader{nesting: newNesting(b), declared: map[*chart.State]bool{}}
	lines, ignored := r.withoutComments(strings.ReplaceAll(source, "\u00a0", " "))
	first := max(slices.IndexFunc(lines, plantStart().MatchString), 0)
	for i := first; i < len(lines) && b.err == nil && !strings.HasPrefix(strings.ToLower(lines[i]), "@enduml"); i++ {
		line, pos := lines[i], b.at(i+1)
		for ; strings.HasSuffix(line, `\`) && i+1 < len(lines); i++ {
			line = line[:len(line)-1] + lines[i+1]
		}
		if line == "" || r.statement(line, pos, ignored[pos.Line]) {
			continue
		}
		skipped := r.blockLength(line, lines[i+1:], pos)
		for j := i; j <= i+skipped && strings.HasPrefix(strings.ToLower(line), "note "); j++ {
			b.noteLines = append(b.noteLines, description{text: lines[j], pos: b.at(j + 1)})
		}
		if skipped > 0 {
			i += skipped
		} else if line[0] == '!' && !plantDecoration().MatchString(line) {
			r.preprocessor(line, pos)
		} else if !plantDecoration().MatchString(line) {
			b.fail(pos, "cannot read %q; a transition is written FROM --> TO : EVENT, with no space in an id", text.Shorten(line, 60))
		}
	}
	for i, a := range b.arrows {
		if a.from.Caption == "$parent_alias" { // StateSmith's name for the state around it
			b.arrows[i].from = a.from.Parent
		}
	}
	r.resolvePaths()
	r.noteMacros()
	return r.finish()
}

// resolvePaths reads P.a as the state a within P, where P is a state.
func (r *plantReader) resolvePaths() {
	same := map[*chart.State]*chart.State{}
	for _, s := range r.States {
		dot := strings.LastIndexByte(s.ID, '.')
		if dot < 0 || r.ids[r.key(s.ID)] != s || r.ids[r.key(s.ID[:dot])] == nil {
			continue
		}
		parent, child := r.ids[r.key(s.ID[:dot])], r.ids[r.key(s.ID[dot+1:])]
		parent = cmp.Or(same[parent], parent)
		switch {
		case s.Contains(parent):
		case child != nil && child.Parent.Named() == parent && !r.declared[s]:
			same[s] = child
		case !parent.Contains(s) && parent.Kind == chart.Plain:
			s.Parent = parent
		}
	}
	for i, a := range r.arrows {
		r.arrows[i].from, r.arrows[i].to = cmp.Or(same[a.from], a.from), cmp.Or(same[a.to], a.to)
	}
	for i, d := range r.descriptions {
		r.descriptions[i].state = cmp.Or(same[d.state], d.state)
	}
	for _, s := range r.States {
		s.Parent = cmp.Or(same[s.Parent], s.Parent)
	}
	r.States = slices.DeleteFunc(r.States, func(s *chart.State) bool { return same[s] != nil })
}

// noteMacros leaves no proof if a macro stands for a state, or may name a variable.
func (r *plantReader) noteMacros() {
	for _, macro := range r.macros {
		name, note := plantDefinition().FindStringSubmatch(macro.text)[1], r.note
		if r.ids[r.key(name)] != nil || r.ids[r.key("$"+name)] != nil || r.mentionsVariable(macro.text) {
			note = r.leaveOut
		}
		note("macros are not expanded", macro.text, macro.pos).advice = "plantuml -preproc expands them"
	}
}

// withoutComments returns the trimmed lines, and those that an ignore comment speaks of.
func (r *plantReader) withoutComments(source string) (lines []string, ignored map[int]bool) {
	var kept strings.Builder
	var marked []int
	end, line := 0, 1
	for _, at := range plantComment().FindAllStringIndex(source, -1) {
		comment := source[at[0]:at[1]]
		if line += strings.Count(source[end:at[0]], "\n"); r.comment(comment, r.at(line)) {
			marked = append(marked, line)
		}
		breaks := strings.Count(comment, "\n")
		kept.WriteString(source[end:at[0]] + strings.Repeat("\n", breaks))
		end, line = at[1], line+breaks
	}
	for line := range strings.SplitSeq(kept.String()+source[end:], "\n") {
		lines = append(lines, strings.TrimSpace(line))
	}
	ignored = map[int]bool{}
	for _, line := range marked {
		ignored[line+slices.IndexFunc(lines[line-1:], func(l string) bool { return l != "" })] = true
	}
	return lines, ignored
}

// blockLength counts the further lines of a decoration that a line opens.
func (r *plantReader) blockLength(line string, rest []string, pos lts.Pos) int {
	for _, block := range plantBlocks {
		if block.opens().MatchString(line) {
			end := slices.IndexFunc(rest, func(l string) bool {
				return block.closes().MatchString(l) && (l != "}" || strings.HasSuffix(line, "{"))
			})
			if end < 0 {
				r.fail(pos, "this block is never closed; add %s", block.closing)
			}
			return end + 1
		}
	}
	return 0
}

var (
	plantInclude    = text.Pattern(`(?i)^!(?:include|import)`)
	plantDefinition = text.Pattern(`(?i)^!(?:define\s+|(?:global\s+)?\$)(\w+)`)
)

// preprocessor passes over what, as a rule, holds only styles, and refuses the rest.
func (r *plantReader) preprocessor(line string, pos lts.Pos) {
	switch {
	case plantInclude().MatchString(line):
		r.leaveOut("included files are not read", line, pos)
	case plantDefinition().MatchString(line):
		r.macros = append(r.macros, description{text: line, pos: pos})
	default:
		r.fail(pos, "the preprocessor's %q is not modelled; expand the file with plantuml -preproc, and give the result", text.Shorten(line, 40))
	}
}

// statement reports whether a line says something of states.
func (r *plantReader) statement(line string, pos lts.Pos, ignored bool) bool {
	// A state is drawn where it is declared, or else where it is first named.
	plain := func(id string) *chart.State {
		s := r.state(strings.Trim(id, `"=`), r.scope(), pos)
		if strings.HasPrefix(id, "==") {
			r.fail(pos, "the bar %s is not modelled; declare it with state NAME <<fork>> or <<join>>", safe(id))
		}
		return s
	}
	if m := plantArrow().FindStringSubmatch(line); m != nil {
		from, to := m[1], m[4]
		for _, end := range [][2]string{{from, m[2]}, {to, m[5]}} {
			if end[1] != "" && end[0] != terminal {
				r.stereotype(r.endpoint(end[0], pos, plain), end[1])
			}
		}
		if m[3][0] == '<' {
			from, to = to, from
		}
		if strings.Contains(m[3], "hidden") {
			r.note("invisible edges are not transitions", from+" -> "+to, pos)
		} else {
			r.connect(from, to, arrow{label: plantText(m[6]), pos: pos, ignored: ignored}, plain)
		}
	} else if m := plantState().FindStringSubmatch(line); m != nil {
		if strings.EqualFold(m[1], "frame") { // it only groups the drawing
			r.open = append(r.open, r.open[len(r.open)-1])
			return true
		}
		s := plain(cmp.Or(m[3], m[6], m[4], m[7], m[8]))
		if !r.declared[s] {
			r.declared[s] = true
			r.moveHere(s)
		}
		if m[6] != "" {
			setCaption(s, m[4])
		}
		setCaption(s, strings.ReplaceAll(plantText(m[2]+m[5]), "\n", " "))
		r.stereotype(s, m[9])
		r.describe(s, description{text: plantText(m[12]), pos: pos, isUML: true, ignored: ignored})
		if m[10] != "" && m[11] == "" {
			r.enter(s, pos)
		}
	} else if m := plantDescription().FindStringSubmatch(line); m != nil && !slices.Contains([]string{"title", "header", "footer", "caption"}, strings.ToLower(m[1])) {
		r.describe(plain(m[1]), description{text: plantText(m[2]), pos: pos, isUML: true, ignored: ignored})
	} else if plantClose().MatchString(line) {
		r.leave(pos)
	} else if plantDivider().MatchString(line) {
		r.divide(pos)
	} else {
		return m != nil
	}
	return true
}

// plantText returns a label as it is drawn, with \n between its lines.
func plantText(s string) string {
	return strings.TrimSpace(unescapeEntities(plantMarkup().ReplaceAllString(plantEscapes.Replace(s), "")))
}

var plantEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\l`, "\n", `\r`, "\n", `\t`, " ")

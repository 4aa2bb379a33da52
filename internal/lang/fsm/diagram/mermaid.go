package diagram

import (
	"cmp"
	"strings"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

const (
	mermaidID    = `([^\s:{}"]+?)(?:\s*:::\s*[\w-]+)?` // with a class, perhaps
	mermaidTitle = `(?:"([^"]*)"\s*as\s+)?`
	// mermaidEnd ends a statement. Its group is what may follow on the line.
	mermaidEnd = `\s*;?\s*($|\}.*|%%.*|\s#.*)`
)

var (
	mermaidHeader      = text.Pattern(`(?i)^stateDiagram(-v2)?\b[\s;]*`)
	mermaidArrow       = text.Pattern(`^` + mermaidID + `\s*-->\s*` + mermaidID + `(?:` + mermaidEnd + `|\s*:(.*))$`)
	mermaidState       = text.Pattern(`(?i)^state\s+` + mermaidTitle + mermaidID + `(?:\s+as\s+"([^"]*)")?\s*(?:<<([\w*]+)>>|\[\[(\w+)\]\])?(?:\s*(\{.*)|` + mermaidEnd + `|\s*:(.*))$`)
	mermaidDescription = text.Pattern(`^` + mermaidID + `(?:` + mermaidEnd + `|\s*:(.*))$`)
	mermaidDecoration  = text.Pattern(`(?i)^(?:(?:direction|classDef|class|style|click|scale|hide|title|note)\s+[^\s:]|acc(?:Title|Descr)\s*:)`)
	mermaidLongNote    = text.Pattern(`(?i)^note\s+(?:left|right) of\s+[^:]*$`)
	mermaidNoteOn      = text.Pattern(`(?i)^note\s+(?:left|right) of\s+([^\s:\[]+)`)
	mermaidLongDescr   = text.Pattern(`(?i)^accDescr\s*\{`)
	mermaidEndNote     = text.Pattern(`(?i)^end\s+note\b`)
	mermaidDirective   = text.Pattern(`%%\s*sempath:.*`)
	endsInEntity       = text.Pattern(`[#&]\w+;$`)
	mermaidEntity      = text.Pattern(`#(\w+);`)
	mermaidNextArrow   = text.Pattern(`;\s*\S+\s*-->`)
	mermaidChartHeader = text.Pattern(`(?im)^\s*stateDiagram\b`)
)

func isMermaidChart(source string) bool {
	return mermaidChartHeader().MatchString(source) || isLooplabFlowchart(source)
}

type mermaidReader struct {
	nesting
	lines   []string
	number  int          // of the line last read
	ignored bool         // a comment on or above that line has the ignoreMark
	last    *chart.State // of the last state statement, whose { may follow
	uses    map[*chart.State]use
}

// use is how a state is named: outside all braces, first or as a target, and within some.
type use struct {
	outside   bool
	asTarget  lts.Pos // of an arrow
	otherwise bool
}

func readMermaid(b *builder, source string) error {
	b.commentForm = "%%%% %s"
	if isLooplabFlowchart(source) {
		readLooplabFlowchart(b, source)
		return nil
	}
	if strings.Contains(source, "classDef s_default") {
		b.dialect = pyTransitions
	}
	r := &mermaidReader{nesting: newNesting(b), lines: strings.Split(source, "\n"), uses: map[*chart.State]use{}}
	for line := r.header(); b.err == nil && !strings.HasPrefix(line, "```"); {
		if line = strings.TrimSpace(r.statement(line, r.at(r.number))); line != "" {
			continue
		}
		if line = r.nextLine(); line == "" {
			break
		}
	}
	if line := r.nextLine(); line != "" {
		b.note("what follows the diagram's closing ``` is not read", line, b.at(r.number))
	}
	r.noteExits()
	return r.finish()
}

// noteExits names the states that look like a way out of a composite state, but
// are drawn in it: within its braces they are only targets, and outside they are named too.
func (r *mermaidReader) noteExits() {
	for _, s := range r.States {
		if use := r.uses[s]; use.outside && use.asTarget.Line > 0 && !use.otherwise && s.Parent != r.Root {
			r.noteMove(s, use.asTarget, true)
		}
	}
}

// nextLine returns the next line that is more than a comment, or "" at the end.
func (r *mermaidReader) nextLine() string {
	for r.ignored = false; r.number < len(r.lines); {
		line := strings.TrimSpace(strings.ReplaceAll(r.lines[r.number], "\u00a0", " "))
		r.number++
		comment := mermaidDirective().FindString(line)
		if strings.HasPrefix(line, "%%") || strings.HasPrefix(line, "#") {
			comment = line
		}
		r.ignored = r.comment(comment, r.at(r.number)) || r.ignored
		if strings.HasPrefix(line, "%%{") {
			for r.number < len(r.lines) && !strings.Contains(r.lines[r.number-1], "}%%") {
				r.number++
			}
		}
		if line = strings.TrimSpace(strings.TrimSuffix(line, comment)); line != "" {
			return line
		}
	}
	return ""
}

// skipUntil passes over a block that began on the line last read.
func (r *mermaidReader) skipUntil(closing string, closes func(line string) bool) {
	opened := r.at(r.number)
	for r.number < len(r.lines) {
		if r.number++; closes(strings.TrimSpace(r.lines[r.number-1])) {
			return
		}
	}
	r.fail(opened, "this block is never closed; add %s", closing)
}

// header returns what follows the header on its line.
func (r *mermaidReader) header() string {
	line := r.nextLine()
	if strings.HasPrefix(line, "```") {
		line = r.nextLine()
	}
	if line == "---" {
		r.skipUntil("---", func(l string) bool { return l == "---" })
		line = r.nextLine()
	}
	header := mermaidHeader().FindString(line)
	if line == "" {
		r.fail(r.at(0), "the file holds no diagram; begin it with stateDiagram-v2")
	} else if header == "" {
		r.fail(r.at(r.number), "expected stateDiagram-v2, but found %q; no other kind of Mermaid diagram is a state machine", text.Shorten(line, 40))
	}
	return line[len(header):]
}

// statement reads the first statement of a line, and returns the rest.
func (r *mermaidReader) statement(line string, pos lts.Pos) (rest string) {
	last := r.last
	if line == "" || line[0] == '#' || line == ";" || strings.HasPrefix(line, "%%") {
		r.comment(line, pos)
		return ""
	}
	r.last = nil
	if m := mermaidArrow().FindStringSubmatch(line); m != nil && !strings.Contains(m[1], "%%") {
		r.arrow(m[1], m[2], m[4], pos)
		return m[3]
	}
	if m := mermaidState().FindStringSubmatch(line); m != nil {
		r.last = r.mention(m[2], pos, false)
		r.stereotype(r.last, cmp.Or(m[4], m[5]))
		r.show(r.last, cmp.Or(m[1], m[3]), pos)
		r.show(r.last, m[8], pos)
		return m[6] + m[7]
	}
	if m := mermaidNoteOn().FindStringSubmatch(line); m != nil && r.scope() != r.Root {
		r.mention(m[1], pos, true) // a note too draws its state in
	}
	switch {
	case line[0] == '{' && last != nil:
		r.enter(last, pos)
		return line[1:]
	case line[0] == '}':
		r.leave(pos)
		return line[1:]
	case strings.HasPrefix(line, "--") && !strings.HasPrefix(line, "-->"):
		r.divide(pos)
		return strings.TrimLeft(line, "-")
	case mermaidLongNote().MatchString(line):
		r.skipUntil("end note", func(l string) bool {
			r.noteLines = append(r.noteLines, description{text: l, pos: r.at(r.number)})
			return mermaidEndNote().MatchString(l)
		})
	case mermaidNoteOn().MatchString(line):
		r.noteLines = append(r.noteLines, description{text: line, pos: pos})
	case mermaidLongDescr().MatchString(line):
		if !strings.Contains(line, "}") {
			r.skipUntil("}", func(l string) bool { return strings.Contains(l, "}") })
		}
	case mermaidDecoration().MatchString(line):
	default:
		m := mermaidDescription().FindStringSubmatch(line)
		if m == nil || strings.Contains(m[1], "->") {
			r.fail(pos, "cannot read %q; a transition is written FROM --> TO : EVENT, with no space in an id", text.Shorten(line, 60))
			return ""
		}
		if m[1] != terminal {
			r.show(r.endpoint(m[1], pos, func(id string) *chart.State { return r.mention(id, pos, false) }), m[3], pos)
		}
		return m[2]
	}
	return ""
}

// mention returns a state. Mermaid draws it in the last composite state that names it.
func (r *mermaidReader) mention(id string, pos lts.Pos, asTarget bool) *chart.State {
	s := r.state(id, r.scope(), pos)
	before, use := s.Parent, r.uses[s]
	onlyTarget := !use.otherwise
	switch {
	case r.scope() == r.Root:
		use.outside = use.outside || asTarget || use.asTarget.Line == 0
	case asTarget:
		use.asTarget = pos
	default:
		use.otherwise = true
	}
	if r.uses[s] = use; r.scope() != r.Root {
		r.moveHere(s)
	}
	if s.Parent != before && before != r.Root {
		// It is meant to lie here if this is within the other, or the other only led to it.
		r.noteMove(s, pos, before.Contains(s) || onlyTarget && !asTarget)
		delete(r.uses, s)
	}
	return s
}

// noteMove leaves no proof unless the state keeps all the arrows that it was meant to inherit.
func (r *mermaidReader) noteMove(s *chart.State, pos lts.Pos, keepsArrows bool) {
	note := r.leaveOut
	if keepsArrows {
		note = r.note
	}
	note("Mermaid draws a state in the last composite state that names it, so these are read there", s.ID+" in "+s.Parent.Named().ID, pos).
		advice = "to keep a state outside, write the arrows to it outside the braces"
}

func (r *mermaidReader) show(s *chart.State, written string, pos lts.Pos) {
	if shown := mermaidText(written); shown != "" {
		setCaption(s, shown)
		r.describe(s, description{text: shown, pos: pos, ignored: r.ignored})
	}
}

func (r *mermaidReader) arrow(from, to, label string, pos lts.Pos) {
	if strings.Contains(from+" "+to, "-->") || mermaidNextArrow().MatchString(label) {
		r.fail(pos, "a line holds one transition; give each --> a line of its own")
	}
	if strings.Contains(label, " %%") {
		r.note("Mermaid draws a %% within a label, so it begins no comment there", label, pos)
	}
	r.connect(from, to, arrow{label: mermaidText(label), pos: pos, ignored: r.ignored}, func(id string) *chart.State {
		return r.mention(id, pos, id != from && (from != terminal || r.scope() == r.Root))
	})
}

// mermaidText returns a label as it is drawn, with \n between its lines.
func mermaidText(s string) string {
	s = lineBreak().ReplaceAllString(strings.ReplaceAll(s, `\n`, "\n"), "\n")
	if s = strings.TrimSpace(s); !endsInEntity().MatchString(s) {
		s = strings.TrimSuffix(s, ";") // which ends the statement
	}
	s = unescapeEntities(mermaidEntity().ReplaceAllStringFunc(s, func(code string) string {
		if strings.Trim(code, "#;0123456789") == "" {
			return "&" + code
		}
		return "&" + code[1:]
	}))
	return strings.TrimSpace(strings.ReplaceAll(s, "&&#", "&#"))
}

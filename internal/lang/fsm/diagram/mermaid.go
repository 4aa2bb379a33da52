package diagram

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// terminal is Mermaid's name for both the start and the end.
const terminal = "[*]"

const (
	stateID    = `([^\s:{}"]+?)(?::::[\w-]+)?` // with a class, perhaps
	stateTitle = `(?:"([^"]*)"\s*as\s+)?`
)

var (
	mermaidHeader      = regexp.MustCompile(`^stateDiagram(-v2)?\b[\s;]*`)
	mermaidArrow       = regexp.MustCompile(`^` + stateID + `\s*-->\s*` + stateID + `\s*(?::(.*)|;)?$`)
	mermaidState       = regexp.MustCompile(`^state\s+` + stateTitle + stateID + `(?:\s+as\s+"[^"]*")?\s*(?:<<(\w+)>>|\[\[(\w+)\]\])?\s*(?::(.*))?$`)
	mermaidComposite   = regexp.MustCompile(`^state\s+([^{]*?)\s*\{`)
	mermaidDescription = regexp.MustCompile(`^` + stateID + `\s*(?::(.*))?$`)
	mermaidDecoration  = regexp.MustCompile(`^(?:(?:direction|classDef|class|style|click|scale|hide|title|note)\s|acc(?:Title|Descr)\s*:)`)
	mermaidEntity      = regexp.MustCompile(`#(\w+);`)
	mermaidNextArrow   = regexp.MustCompile(`;\s*\S+\s*-->`)
	mermaidEndNote     = regexp.MustCompile(`^end\s+note\b`)
)

type mermaidReader struct {
	*builder
	lines   []string
	number  int  // of the line last read
	ignored bool // a comment on or above that line has the ignoreMark
	arrows  []arrow
	choices map[int]bool
}

func readMermaid(b *builder) error {
	r := &mermaidReader{builder: b, lines: strings.Split(b.Source, "\n"), choices: map[int]bool{}}
	if err := r.header(); err != nil {
		return err
	}
	for line, ok := r.nextLine(); ok && !strings.HasPrefix(line, "```"); line, ok = r.nextLine() {
		if err := r.statement(line); err != nil {
			return err
		}
	}
	if line, ok := r.nextLine(); ok {
		b.note("what follows the diagram's closing ``` is not read", line, b.at(r.number))
	}
	if err := r.bypassChoices(); err != nil {
		return err
	}
	b.addArrows(r.arrows)
	return nil
}

// nextLine returns the next line that is more than a comment.
func (r *mermaidReader) nextLine() (string, bool) {
	for r.ignored = false; r.number < len(r.lines); {
		line, comment, _ := strings.Cut(r.lines[r.number], "%%")
		r.ignored = r.ignored || strings.Contains(comment, ignoreMark)
		if r.number++; strings.HasPrefix(strings.TrimSpace(r.lines[r.number-1]), "%%{") {
			for r.number < len(r.lines) && !strings.Contains(r.lines[r.number-1], "}%%") {
				r.number++
			}
		}
		if line = strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " ")); line != "" {
			return line, true
		}
	}
	return "", false
}

// skipUntil passes over a block that began on the line last read.
func (r *mermaidReader) skipUntil(closing string, closes func(line string) bool) error {
	opened := r.at(r.number)
	for r.number < len(r.lines) {
		if r.number++; closes(strings.TrimSpace(r.lines[r.number-1])) {
			return nil
		}
	}
	return opened.Errorf("this block is never closed; add %s", closing)
}

func (r *mermaidReader) header() error {
	line, _ := r.nextLine()
	if strings.HasPrefix(line, "```") {
		line, _ = r.nextLine()
	}
	if line == "---" {
		if err := r.skipUntil("---", func(l string) bool { return l == "---" }); err != nil {
			return err
		}
		line, _ = r.nextLine()
	}
	if line == "" {
		return r.at(0).Errorf("the file holds no diagram; begin it with stateDiagram-v2")
	}
	header := mermaidHeader.FindString(line)
	if header == "" {
		return r.at(r.number).Errorf("expected stateDiagram-v2, but found %q; no other kind of Mermaid diagram is a state machine", text.Shorten(line, 40))
	}
	if rest := line[len(header):]; rest != "" {
		return r.statement(rest)
	}
	return nil
}

func (r *mermaidReader) statement(line string) error {
	pos := r.at(r.number)
	if m := mermaidArrow.FindStringSubmatch(line); m != nil {
		return r.arrow(m[1], m[2], m[3], pos)
	}
	if m := mermaidComposite.FindStringSubmatch(line); m != nil {
		return r.refuseComposite(m[1], pos)
	}
	if m := mermaidState.FindStringSubmatch(line); m != nil {
		state := r.describe(m[2], cmp.Or(m[1], m[5]), pos)
		switch kind := cmp.Or(m[3], m[4]); kind {
		case "choice":
			r.choices[state] = true
		case "fork", "join":
			return pos.Errorf("%s is a %s, and parallel states are not modelled; draw each region as a model of its own", text.Safe(m[2]), kind)
		}
		return nil
	}
	switch {
	case strings.HasPrefix(line, "note ") && !strings.ContainsAny(line, `:"`):
		return r.skipUntil("end note", mermaidEndNote.MatchString)
	case strings.HasPrefix(line, "accDescr") && strings.Contains(line, "{"):
		if strings.Contains(line, "}") {
			return nil
		}
		return r.skipUntil("}", func(l string) bool { return strings.Contains(l, "}") })
	case mermaidDecoration.MatchString(line):
		return nil
	case line == "--":
		return pos.Errorf("-- divides parallel states, which are not modelled; draw each region as a model of its own")
	case line == "{":
		return r.refuseComposite("the state above", pos)
	}
	if m := mermaidDescription.FindStringSubmatch(line); m != nil && !strings.Contains(m[1], "->") {
		r.describe(m[1], m[2], pos)
		return nil
	}
	return pos.Errorf("cannot read %q; a transition is written FROM --> TO : EVENT, with no space in an id", text.Shorten(line, 60))
}

func (r *mermaidReader) refuseComposite(name string, pos lts.Pos) error {
	for line, ok := r.nextLine(); ok && line != "}"; line, ok = r.nextLine() {
		if line == "--" {
			return pos.Errorf("%s holds nested, parallel states, which are not modelled; draw each region as a model of its own", text.Safe(name))
		}
	}
	return pos.Errorf("%s holds nested states, which are not modelled; draw them at the top level, or as a model of their own", text.Safe(name))
}

func (r *mermaidReader) describe(id, caption string, pos lts.Pos) int {
	state := r.state(id, pos)
	r.States[state].Caption = cmp.Or(r.States[state].Caption, strings.TrimSpace(caption))
	return state
}

func (r *mermaidReader) arrow(from, to, label string, pos lts.Pos) error {
	if strings.Contains(from+" "+to, "-->") || mermaidNextArrow.MatchString(label) {
		return pos.Errorf("a line holds one transition; give each --> a line of its own")
	}
	label = lineBreak.ReplaceAllString(strings.ReplaceAll(label, `\n`, "\n"), "\n")
	label = unescapeEntities(mermaidEntity.ReplaceAllStringFunc(label, func(code string) string {
		if strings.Trim(code, "#;0123456789") == "" {
			return "&" + code
		}
		return "&" + code[1:]
	}))
	label = strings.TrimSpace(strings.TrimSuffix(strings.ReplaceAll(label, "&&#", "&#"), ";"))
	if from == terminal {
		r.start(r.state(to, pos))
		if label != "" {
			r.note("the arrow that marks the start is no transition, so its label is left out", label, pos)
		}
		return nil
	}
	r.arrows = append(r.arrows, arrow{from: r.state(from, pos), to: r.state(to, pos), label: label, pos: pos, final: to == terminal, ignored: r.ignored})
	return nil
}

// bypassChoices leads each arrow into a choice straight to every state beyond it.
func (r *mermaidReader) bypassChoices() error {
	branches := map[int][]arrow{}
	for _, a := range r.arrows {
		if r.choices[a.from] {
			branches[a.from] = append(branches[a.from], a)
			r.note("the guards of a choice are not modelled, so the event before it may lead down any branch",
				strings.TrimSpace(r.States[a.from].ID+" -> "+r.States[a.to].ID+" "+a.label), a.pos)
		}
	}
	beyond := func(state int) (targets []int) {
		seen := map[int]bool{state: true}
		for todo := []int{state}; len(todo) > 0; todo = todo[1:] {
			if len(branches[todo[0]]) == 0 {
				targets = append(targets, todo[0])
			}
			for _, a := range branches[todo[0]] {
				if !seen[a.to] {
					seen[a.to], todo = true, append(todo, a.to)
				}
			}
		}
		return targets
	}
	var arrows []arrow
	for _, a := range r.arrows {
		if r.choices[a.from] {
			continue
		}
		for _, a.to = range beyond(a.to) {
			a.final = r.States[a.to].ID == terminal
			arrows = append(arrows, a)
		}
		if len(arrows) > maxTransitions {
			return tooManyTransitions(a.pos)
		}
	}
	starts := slices.Clone(r.Starts)
	r.arrows, r.Starts = arrows, nil
	for _, start := range starts {
		for _, state := range beyond(start) {
			r.start(state)
		}
	}
	return nil
}

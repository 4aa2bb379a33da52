package c

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/template"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

//go:embed replay.c.tmpl
var replayTemplate string

// ownNames are the C file's static functions and variables.
const ownNames = "done ends exited give judge judged next output ports print put run_suite scan set_timer signalled start tell test tests verdict"

// The ports of the C file, by its numbers. Those of the stubs follow.
const (
	outputPort = iota
	scanfPort
	getcharPort
	entryPort
	firstStubPort
)

// maxReplayed bounds the events of one test in the C file. What follows them is not checked.
const maxReplayed = 100_000

// script is one test, as the C file holds it.
type script struct {
	Name, End      string
	Lines          []string
	Count, Awaited int

	last event
}

// event is the C file's struct event.
type event struct {
	port, place, offset, width int
	bits                       uint64
}

// startsCall tells the calls of a stub apart: within one, the arguments come in order and then the result.
func (s *script) startsCall(e event) bool {
	rank := func(e event) int { return cmp.Or(e.place, math.MaxInt) }
	return e.port < entryPort || s.Count == 0 || e.port != s.last.port ||
		cmp.Or(cmp.Compare(rank(e), rank(s.last)), e.offset-s.last.offset) <= 0
}

func (s *script) add(e event) {
	if s.Count%3 == 0 {
		s.Lines = append(s.Lines, "")
	}
	bits := fmt.Sprint(e.bits)
	if int64(e.bits) < 0 {
		bits = fmt.Sprintf("%#x", e.bits)
	}
	starts := arith.OfBool(s.startsCall(e))
	line := &s.Lines[len(s.Lines)-1]
	*line = strings.TrimSpace(fmt.Sprintf("%s {%d, %s, %d, %d, %d, %s},", *line, e.port, starts, e.place, e.offset, e.width, bits))
	s.Count, s.last = s.Count+1, e
}

func (p *Program) canReplay() error {
	refuse := func(at lts.Pos, cause, advice string) error {
		return at.Errorf("--format c cannot replay tests, since %s; %s", cause, advice)
	}
	switch {
	case len(p.tree.Handlers) > 0:
		return refuse(p.tree.Handlers[0].Pos, "it cannot make the interrupt "+p.tree.Handlers[0].Name+" come on time", "write the suite as YAML")
	case p.register != nil:
		return refuse(p.register.Pos, "this uses a register", "move that into a function in a file of its own, leave the file out, and name the function with --stub")
	case p.volatile != nil:
		return refuse(p.volatile.Pos, "this reads a volatile as input", "pass --volatile memory, or read it in a function that you name with --stub")
	case p.tree.Entry.Internal:
		return refuse(p.tree.Entry.Pos, "it cannot call the static function "+p.tree.Entry.Name, "choose an entry that is not static")
	case p.tree.Entry.Name == "main" && len(p.Inputs) > 0:
		return refuse(p.tree.Entry.Pos, "main uses its parameters", "choose another entry with --entry")
	}
	for at, from := range p.byNode {
		if from.source == fromStub && from.place > len(from.fn.Params) {
			return refuse(p.Nodes[at].Pos, "it cannot stand in for "+from.fn.Name, "declare that with all its parameters")
		}
	}
	for _, fn := range p.stubs {
		if fn.Body != nil && !fn.Internal {
			return refuse(fn.Pos, "it cannot stand in for "+fn.Name+", which is defined here", "move that to a file of its own, and leave the file out")
		}
		if fn.Internal || isReserved(fn.Name) {
			return refuse(lts.Pos{File: p.Name}, "it cannot stand in for "+fn.Name+", which is static or is used by the replay itself", "wrap that in an external function, and stub the wrapper")
		}
	}
	return nil
}

func (p *Program) writeReplay(w io.Writer, runs []lts.Run) (notes []string, err error) {
	var scripts []*script
	var left []string
	for _, run := range runs {
		if s := p.script(run); s != nil {
			scripts = append(scripts, s)
		} else {
			left = append(left, run.Test.Title())
		}
	}
	if len(left) > 0 {
		notes = append(notes, "the C file leaves out the tests that read a local before it has a value, or that give a value out of range: "+
			text.Shorten(strings.Join(left, ", "), 200))
	}
	var ignored []string
	for _, c := range p.tree.LoneCharacters {
		ignored = append(ignored, fmt.Sprint("shown == ", c))
	}
	var d declarations
	stubs, start := d.stubs(p.stubs, p.tree.UnusedStubs), d.start(p.tree.Entry)
	return notes, template.Must(template.New("").Parse(replayTemplate)).Execute(w, map[string]any{
		"Name": strings.NewReplacer("*/", "* /", "/*", "/ *").Replace(text.Safe(p.Name)), "Tests": scripts, "Ignored": strings.Join(ignored, " || "),
		"Library": library(p.tree.Defines), "Stubs": stubs, "Types": d.types, "Start": start, "OwnNames": strings.Fields(ownNames),
	})
}

// script follows a run by the reference step. It returns nil if the compiled program cannot be made to do the same.
func (p *Program) script(run lts.Run) *script {
	test, err := p.Decode(run.Test)
	if err != nil || run.Rejected {
		return nil
	}
	s := &script{Name: cString(run.Test.Title()), End: "UNKNOWN"}
	x := p.Execute(test)
	for i, from := range p.ofInputs {
		s.add(from.event(entryPort, x.State, test.Inputs[i]))
	}
	var expected []lts.Value
	if run.Test.Expect != nil {
		expected = run.Test.Expect.Output
	}
	var last *ir.Node
	for steps := run.Steps; steps > 0 && x.End == ""; steps-- {
		if s.Count >= maxReplayed {
			return s
		}
		if from := p.byNode[x.At]; p.Nodes[x.At].Action == ir.Read {
			if from.source == fromNowhere {
				return nil
			}
			given, _ := test.Event(x.Reads)
			s.add(p.input(x.At, x.State, given))
		} else if from.source == fromReturn {
			s.add(event{port: firstStubPort + p.stubNumber(from.fn)})
		}
		var effect ir.Effect
		if last, effect = x.Step(); last != nil && last.Action == ir.Print && x.End != lts.Faulted {
			if len(expected) > 0 {
				effect.Value, expected = p.instead(effect.Value, expected[0]), expected[1:]
			}
			if bits := p.printed(effect.Value); bits > 255 || !slices.Contains(p.tree.LoneCharacters, byte(bits)) {
				s.add(event{port: outputPort, bits: bits})
			}
		}
	}
	end := run.End
	if run.Test.Expect != nil {
		end = cmp.Or(run.Test.Expect.End, end)
	}
	switch {
	case end == lts.Terminated:
		s.End = "TERMINATES"
	case end == lts.Faulted && (run.End != end || last.Fault != lts.Silent): // undefined behaviour may do anything
		s.End = "FAULTS"
	case end == lts.Diverges:
		s.End = "DIVERGES"
	case end == lts.Waiting && x.End == end && p.byNode[x.At].source != fromNowhere:
		next := p.input(x.At, x.State, arith.Int{})
		if s.End, s.Awaited = "WAITS", next.port; !s.startsCall(next) {
			s.Awaited = -next.port
		}
	}
	return s
}

// input returns the event for the Read at a node.
func (p *Program) input(at lts.Node, state *ir.State, given arith.Int) event {
	from, n := p.byNode[at], &p.Nodes[at]
	if from.source == fromStub {
		return from.event(firstStubPort+p.stubNumber(from.fn), state, given)
	}
	ending, ends := n.Ending(given)
	switch {
	case from.source == fromGetchar && ends:
		return event{port: getcharPort, bits: math.MaxUint64}
	case from.source == fromGetchar:
		return event{port: getcharPort, bits: given.Low64()}
	case !ends:
		from.offset = nil
		return from.event(scanfPort, state, given)
	case n.AtEOF == ir.EOFKeeps:
		return event{port: scanfPort, width: -1, bits: 1}
	case ending.Name == "EOF":
		return event{port: scanfPort, width: -1}
	}
	return event{port: scanfPort, width: -2}
}

func (from port) event(number int, state *ir.State, given arith.Int) event {
	e := event{port: number, place: from.place, width: from.typ.Width(), bits: given.Low64()}
	if from.offset != nil {
		offset, _ := state.Eval(from.offset)
		e.offset = int(offset.Low64())
	}
	if from.typ.Kind == syntax.Float {
		bits, _ := state.Eval(ir.FloatWidth(from.typ.Bits).FromEvent(ir.Number(given)))
		e.bits = bits.Low64()
	}
	return e
}

// printed returns an output as the C file compares it: an integer modulo 2^64, or the bits of a double.
func (p *Program) printed(v arith.Int) uint64 {
	if f, isFloat := v.Float(); isFloat && !p.unbounded {
		return ir.F64.Bits(f).Low64()
	}
	return v.Low64()
}

// instead returns what a test expects in place of an output.
func (p *Program) instead(actual arith.Int, expected lts.Value) arith.Int {
	if _, isFloat := actual.Float(); isFloat && !p.unbounded {
		f, _ := arith.ParseFloat(string(expected))
		return arith.FloatCode(f)
	}
	v, _ := arith.Parse(string(expected))
	return v
}

// cString quotes text for C, with no byte that could end the literal or start a trigraph.
func cString(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return `"` + b.String() + `"`
}

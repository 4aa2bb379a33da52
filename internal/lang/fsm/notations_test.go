package fsm

import (
	"flag"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/eventlog"
	"github.com/sempath/sempath/internal/lang/fsm/diagram"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

var charts = flag.Int("charts", 40, "how many random statecharts to try in every notation")

const declared = "sempath:var n in 0..2 = 0"

func (r rule) text() string {
	s := r.event
	if r.guard.text != "" {
		s += " [" + r.guard.text + "]"
	}
	if r.effect.value != "" {
		s += " / n = " + r.effect.value
	}
	return s
}

// behaviours lists the lines that are written within a state.
func (b *box) behaviours() (lines []string) {
	for _, r := range []rule{{event: "entry", effect: b.entry}, {event: "exit", effect: b.exit}} {
		if r.effect.value != "" {
			lines = append(lines, r.text())
		}
	}
	for _, r := range b.rules {
		if r.targets == nil {
			lines = append(lines, r.text())
		}
	}
	return lines
}

// drawArrows draws each rule, through the pseudostates that it needs.
func drawArrows(root *box, pseudo func(id, kind string), arrow func(from, to, label string)) {
	for _, b := range root.all() {
		for i, r := range b.rules {
			if r.targets == nil {
				continue
			}
			from, via, to := b.id, fmt.Sprint(b.id, "_", i), r.targets[0].id
			switch {
			case r.joins != nil:
				from = via
				pseudo(via, "join")
				arrow(r.joins[0].id, via, "")
				arrow(r.joins[1].id, via, "")
			case r.orElse != nil:
				pseudo(via, "choice")
				arrow(via, to, "["+r.branch.text+"]")
				arrow(via, r.orElse.id, "[else]")
				to = via
			case len(r.targets) > 1:
				pseudo(via, "fork")
				arrow(via, to, "")
				arrow(via, r.targets[1].id, "")
				to = via
			case r.history != "":
				to += "[" + r.history + "]"
			}
			arrow(from, to, r.text())
		}
	}
}

// asBraces writes what Mermaid and PlantUML share.
func asBraces(root *box) string {
	var out strings.Builder
	var body func(b *box)
	body = func(b *box) {
		if !b.parallel && !b.noStart {
			fmt.Fprintf(&out, "[*] --> %s\n", b.children[0].id)
		}
		for i, child := range b.children {
			switch {
			case b.parallel:
				out.WriteString("--\n"[:3*min(i, 1)])
				body(child)
			case child.children != nil:
				fmt.Fprintf(&out, "state %s {\n", child.id)
				body(child)
				out.WriteString("}\n")
			default:
				fmt.Fprintf(&out, "state \"State %s\" as %[1]s\n", child.id)
			}
			for _, line := range child.behaviours() {
				fmt.Fprintf(&out, "%s : %s\n", child.id, line)
			}
		}
	}
	body(root)
	drawArrows(root, func(id, kind string) { fmt.Fprintf(&out, "state %s <<%s>>\n", id, kind) }, func(from, to, label string) {
		out.WriteString(strings.TrimSuffix(from+" --> "+to+" : "+label, " : ") + "\n")
	})
	return out.String()
}

func asDOT(root *box) string {
	var out strings.Builder
	var body func(b *box)
	body = func(b *box) {
		if !b.parallel && !b.noStart {
			fmt.Fprintf(&out, "start_%s [shape=point]; start_%[1]s -> %s\n", b.id, b.children[0].id)
		}
		for _, child := range b.children {
			label := strings.Join(append([]string{child.id, "---"}, child.behaviours()...), `\n`)
			if child.children == nil {
				fmt.Fprintf(&out, "%s [label=\"%s\"]\n", child.id, label)
				continue
			}
			fmt.Fprintf(&out, "subgraph cluster_%s { label=\"%s\"; class=%q; %[1]s [style=invis]\n", child.id, label, map[bool]string{true: "parallel"}[child.parallel])
			fmt.Fprintf(&out, "\"%s[H]\" [label=H]; \"%[1]s[H*]\" [label=\"H*\"]\n", child.id)
			body(child)
			out.WriteString("}\n")
		}
	}
	body(root)
	drawArrows(root, func(id, kind string) { fmt.Fprintf(&out, "%s [class=%s]\n", id, kind) }, func(from, to, label string) {
		fmt.Fprintf(&out, "%q -> %q [label=%q ltail=cluster_%[1]s]\n", from, to, label)
	})
	return "digraph { compound=true // " + declared + "\n" + out.String() + "}"
}

func asSCXML(b *box) string {
	assign := func(e effect) string {
		if e.value == "" {
			return ""
		}
		return `<assign location="n" expr="` + e.value + `"/>`
	}
	var inner, choices string
	for _, child := range b.children {
		inner += asSCXML(child)
	}
	if b.parent == nil {
		return "<scxml><!-- " + declared + " -->\n" + inner + "</scxml>"
	}
	if b.children != nil && !b.parallel {
		inner += fmt.Sprintf(`<history id="%sH"/><history id="%[1]sH*" type="deep"/>`, b.id)
	}
	for i, r := range b.rules {
		cond, target := r.guard.text, strings.Join(ids(r.targets), " ")+r.history
		for _, j := range r.joins {
			cond = strings.TrimPrefix(cond+" && In('"+j.id+"')", " && ")
		}
		if via := fmt.Sprint(b.id, "_", i); r.orElse != nil {
			choices += fmt.Sprintf(`<state id=%q><transition cond=%q target=%q/><transition target=%q/></state>`, via, html.EscapeString(r.branch.text), target, r.orElse.id)
			target = via
		}
		inner += fmt.Sprintf("<transition event=%q cond=%q target=%q>%s</transition>\n", r.event, html.EscapeString(cond), target, assign(r.effect))
	}
	tag := map[bool]string{false: "state", true: "parallel"}[b.parallel]
	return fmt.Sprintf("<%s id=%q><onentry>%s</onentry><onexit>%s</onexit>\n%s</%[1]s>%[6]s\n", tag, b.id, assign(b.entry), assign(b.exit), inner, choices)
}

func inEveryNotation(root *box) map[string]string {
	sources := map[string]string{
		"m.mmd":  "stateDiagram-v2\n%% " + declared + "\n" + asBraces(root),
		"m.puml": "@startuml\n' " + declared + "\n" + asBraces(root) + "@enduml\n",
		"m.dot":  asDOT(root),
	}
	sources["m.md"] = "# Chart\n\n```mermaid\n" + sources["m.mmd"] + "```\n"
	if !slices.ContainsFunc(root.all(), func(b *box) bool { return b.noStart }) { // which SCXML cannot say
		sources["m.scxml"] = asSCXML(root)
	}
	return sources
}

func read(t *testing.T, file, source string, starts ...string) *Subject {
	t.Helper()
	c, err := diagram.Parse(file, source)
	require.NoError(t, err, source)
	s, err := New(c, starts...)
	require.NoError(t, err, source)
	return s
}

// replay runs a test on the interpreter, and adds its k-words.
func replay(t *testing.T, root *box, test lts.Test, k int, words map[string]bool) (states []lts.Value) {
	m, labels := start(root), []string{}
	for _, event := range test.Stream {
		next := m.after(string(event))
		require.NotNil(t, next, "%s", test)
		m, labels, states = next, append(labels, m.name()+" -"+string(event)+"-> "+next.name()), append(states, lts.Value(next.name()))
	}
	if !slices.ContainsFunc(events, func(event string) bool { return m.after(event) != nil }) {
		labels = append(labels, slices.Repeat([]string{"ε"}, k-1)...)
	}
	for i := k; i <= len(labels); i++ {
		words[strings.Join(labels[i-k:i], ", ")] = true
	}
	return states
}

func TestEveryNotationAgreesWithThePlainInterpreter(t *testing.T) {
	refuted := 0
	for seed := range *charts {
		root, k := randomChart(rand.New(rand.NewPCG(7, uint64(seed)))), 1+seed%3
		want := wordsOf(root, k)
		for file, source := range inEveryNotation(root) {
			s := read(t, file, source)
			g, err := coverage.Generate(t.Context(), s, nil, coverage.Options{K: k})
			require.NoError(t, err)
			require.Empty(t, g.Report.Contradictions)
			require.Zero(t, g.Report.Counts(k).Unknown, source)
			require.EqualValues(t, len(want), s.countWords(k), "seed %d\n%s", seed, source)
			var got []string
			for e := range g.Report.Words(k) {
				if e.Status == coverage.Missing {
					got = append(got, strings.Join(s.graph.Names(e.Word), ", "))
				} else {
					refuted++
				}
			}
			slices.Sort(got)
			require.Equal(t, want, got, "seed %d\n%s", seed, source)
			run := map[string]bool{}
			for _, test := range g.Tests {
				require.Equal(t, replay(t, root, test, k, run), test.Expect.States)
			}
			require.Len(t, run, len(want), "seed %d\n%s", seed, source)
		}
	}
	require.Greater(t, refuted, *charts)
}

// From a start that is not known, the hidden states are many but the labels agree.
func TestALogOfAChartClaimsOnlyWhatItRan(t *testing.T) {
	claimed := 0
	for seed := range *charts {
		random := rand.New(rand.NewPCG(8, uint64(seed)))
		root, midway := randomChart(random), seed%2
		var test lts.Test
		var log string
		for m, i := start(root), 0; i < 60; i++ {
			if event := events[random.IntN(len(events))]; m.after(event) != nil {
				if m, test.Stream = m.after(event), append(test.Stream, lts.Value(event)); len(test.Stream) > 3*midway {
					log += event + "\n"
				}
			}
		}
		if log == "" {
			continue
		}
		run, s := map[string]bool{}, read(t, "m.mmd", inEveryNotation(root)["m.mmd"], []string{AnyStart}[:midway]...)
		replay(t, root, test, 2, run)
		require.NoError(t, withLog(s, strings.NewReader(log), eventlog.Options{}).Recordings(t.Context(), 2, func(got lts.Run, words *kwords.Set) {
			require.NotEqual(t, lts.Faulted, got.End)
			count := 0
			for w := range words.Words(2) {
				require.Contains(t, run, strings.Join(s.graph.Names(w), ", "), "seed %d", seed)
				count++
			}
			require.True(t, midway == 1 || count == len(run), "seed %d", seed)
			claimed += count * midway
		}))
	}
	require.Greater(t, claimed, *charts)
}

func TestHiddenStatesThatShareTheirLabels(t *testing.T) {
	s := read(t, "m.mmd", "stateDiagram-v2\n%% "+declared+"\n[*] --> a\na --> b : x / n = rand()\nb --> c : y\nc --> d : z [n == 2]")
	report, err := coverage.Measure(t.Context(), withLog(s, strings.NewReader("x\ny\n"), eventlog.Options{}), nil, coverage.Options{K: 2})
	require.NoError(t, err)
	// No events show that n is not 2, so that the run has ended in c.
	require.Equal(t, coverage.Counts{Covered: 1, Missing: 2, Unknown: 1}, report.Counts(2))
}

func TestWhatIsLeftOutProvesNothing(t *testing.T) {
	for action, want := range map[string]coverage.Counts{"n = 1": {Missing: 1, Infeasible: 1}, "raise n": {Missing: 1, Unknown: 1}} {
		s := read(t, "m.mmd", "stateDiagram-v2\n%% "+declared+"\n[*] --> a\na --> b : x / "+action+"\nb --> c : y [n == 2]")
		report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: 1})
		require.NoError(t, err)
		require.Equal(t, want, report.Counts(1))
	}
}

func TestWhatMayBeMisreadProvesNothing(t *testing.T) {
	const guarded = "[*] --> a|a --> b : y [n == 2]|b --> a : z / n = 0|"
	mermaid := func(body string) string { return "m.mmd stateDiagram-v2|%% " + declared + "|" + body }
	scxml := func(body string) string {
		return `m.scxml <scxml datamodel="ecmascript"><!-- ` + declared + ` --><state id="b"/><state id="a">` + body + `</state><state id="c"><transition event="y" target="b"/></state></scxml>`
	}
	for name, sample := range map[string]string{
		"a note":               mermaid(guarded + "note right of a : entry / n = 2"),
		"a long note":          "m.puml ' " + declared + "|" + guarded + "note left of a|n++ each second|end note",
		"a parameter":          mermaid(guarded + "a --> a : set(n)"),
		"a fork's branch":      mermaid(guarded + "state f <<fork>>|a --> f : go|f --> c : / n = 2|f --> d|c --> a : back"),
		"one id in two states": mermaid("[*] --> P|state P {|[*] --> a|a --> done : x|}|state Q {|[*] --> b|b --> done : y|}"),
		"one initial state":    "m.puml [*] --> Q|state P {|[*] --> a|}|state Q {|[*] --> a|}|z --> a : x",
		"a macro":              "m.puml !define NEXT b|[*] --> a|a --> NEXT : x|b --> c : y",
		"a red state":          "m.dot digraph { a -> error [label=x]; error [color=red] }",
		"a guessed start":      mermaid("z --> P : x|state P {|[*] --> a|}"),
		"one region":           mermaid("classDef s_default fill:white|[*] --> z|state P {|a|--|b|}|z --> a : x|y --> z : y"),
		"another first value":  scxml(`<datamodel><data id="n" expr="2"/></datamodel>`),
		"a side effect":        scxml(`<transition event="x" cond="n++ > 5"/>`),
	} {
		file, source, _ := strings.Cut(strings.ReplaceAll(sample, "|", "\n"), " ")
		report, err := coverage.Measure(t.Context(), read(t, file, source), nil, coverage.Options{K: 1})
		require.NoError(t, err)
		assert.Zero(t, report.Counts(1).Infeasible, name)
		assert.Positive(t, report.Counts(1).Unknown, name)
	}
}

func TestARunMayBeginWithTheEventOnTheStartArrow(t *testing.T) {
	s := read(t, "m.mmd", "stateDiagram-v2\n[*] --> a : make\n[*] --> b : find\na --> c : x\nb --> c : x")
	report, err := coverage.Measure(t.Context(), withLog(s, strings.NewReader("make\nx\nmake\nx\n"), eventlog.Options{}), []lts.Test{{Stream: []lts.Value{"find", "x"}}}, coverage.Options{K: 1})
	require.NoError(t, err)
	require.Equal(t, coverage.Counts{Covered: 2}, report.Counts(1))
	require.Len(t, report.Runs, 3)
	for _, run := range report.Runs {
		require.Equal(t, lts.Terminated, run.End)
	}
}

func TestExpectedStatesAreChecked(t *testing.T) {
	s := build(t, []string{"0 a 1", "0 a 2", "1 b 0"})
	for states, want := range map[string]string{"1 0": "", "1 0 2": "", "2": "the state after event 1 is 1, but 2 was expected", "1 0 2 0": "the number of states is 3, but 4 was expected"} {
		test := lts.Test{Stream: []lts.Value{"a", "b", "a"}, Expect: &lts.Expect{}}
		for state := range strings.FieldsSeq(states) {
			test.Expect.States = append(test.Expect.States, lts.Value(state))
		}
		run, _ := s.Run(t.Context(), test, lts.RunOptions{})
		_, why := coverage.Judge(run)
		require.Equal(t, want, why)
	}
}

package diagram

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/lts"
)

func flatten(t testing.TB, c *chart.Chart) (*chart.Machine, error) {
	var starts []*chart.State
	if c.Root.Initial == nil && c.Root.Kind != chart.Parallel && slices.ContainsFunc(c.States, func(s *chart.State) bool { return s.Parent != c.Root }) {
		starts = c.States[:1]
	}
	return c.Flatten(t.Context(), starts, 1<<22)
}

// dump spells a machine as "start: from <input→output> to; ...", with a ! before each label that no arc has.
func dump(m *chart.Machine) string {
	var starts, labels []string
	for _, start := range m.Starts {
		starts = append(starts, m.Configurations[m.Nodes[start].Configuration].Name())
	}
	for i, l := range m.Labels {
		said, dead := l.Input, ""
		if l.Output != "" {
			said += "→" + l.Output
		}
		if l.Ignored {
			said += " ignored"
		}
		if !slices.ContainsFunc(m.Arcs, func(a chart.Arc) bool { return a.Label == i }) {
			dead = "!"
		}
		labels = append(labels, fmt.Sprintf("%s%s <%s> %s", dead, m.Configurations[l.From].Name(), said, m.Configurations[l.To].Name()))
	}
	return strings.Join(starts, ",") + ": " + strings.Join(labels, "; ")
}

type sample struct{ name, source, want, note string }

var dotSamples = []sample{
	{"start first", `digraph { __start0 [label="" shape=none]; __start0 -> a; a -> b [label="x/y"] }`, "a: a <x→y> b", ""},
	{"start last and labelled", `digraph { a -> b [label="x / y"]; __start0 -> b [label=go] }`, "b: a <x→y> b", "may begin with it: go"},
	{"point", `digraph { node [shape=point]; p; node [shape=circle]; p -> a; a -> a [label=x] }`, "a: a <x> a", ""},
	{"empty id", `digraph { "" -> a; a -> a [label=x] }`, "a: a <x> a", ""},
	{"a word for a mark", `digraph { start -> a; a -> a [label=x] }`, "a: a <x> a", ""},
	{"a state named start", `digraph { start -> a [label=x] }`, ": start <x> a", ""},
	{"ids, not captions", `digraph { 6 [label=s6]; 6 -> -1.5 [label=x] }`, ": 6 <x> -1.5", ""},
	{"HTML", `digraph { a -> b [label=<x | y &amp; z<br />one / two>] }`, ": a <x→one / two> b; a <y & z→one / two> b", ""},
	{"HTML table", `digraph { a -> b [label=<<table><tr><td>x</td><td>/</td><td>1</td></tr><tr><td>y</td><td>/</td><td>2</td></tr></table>>] }`, ": a <x→1> b; a <y→2> b", ""},
	{"commas", `digraph { a -> b [label="x, f(1,2) / u, v"] }`, ": a <x→u, v> b; a <f(1,2)→u, v> b", "is split into several events"},
	{"pairs", `digraph { a -> b [label="x/1, y/2\nz/3"] }`, ": a <x→1> b; a <y→2> b; a <z→3> b", "is split into several events: x/1, y/2 z/3 (line 1); --arrows whole"},
	{"lines", `digraph { a -> b [label="x\ly\l"] }`, ": a <x> b; a <y> b", "each line of these labels"},
	{"continued lines", `digraph { a -> b [label="x\n[n > 0, m]\n/ y"] }`, ": a <x→y> b", "guards are not modelled, so each is taken to be able to hold: [n > 0, m] (line 1)"},
	{"an arrow before the output", `digraph { a -> b [label="x\n&rarr; y"] }`, ": a <x→y> b", ""},
	{"pairs or a long output", `digraph { a -> b [label="x/1, y, z/2"] }`, ": a <x→1, y, z/2> b", "is read as one output"},
	{"a probability", `digraph { a -> b [label="x:0.25"] }`, ": a <x:0.25> b", "probabilities are not modelled"},
	{"index", `digraph { a -> b [label="send[0]"] }`, ": a <send[0]> b", ""},
	{"paths", `digraph { a -> b [label="GET /a/b / 200"]; b -> a [label="x / y"]; a -> a [label="u/v"] }`, ": a <GET /a/b→200> b; b <x→y> a; a <u→v> a", "split at a slash"},
	{"a request", `digraph { a -> b [label="POST /jobs"]; b -> a [label="x /y"] }`, ": a <POST /jobs> b; b <x→y> a", ""},
	{"a comma as the event", `digraph { a -> b [label=","] }`, ": a <,> b", ""},
	{"parallel", `digraph { a -> b [label=x]; a -> b [label=y]; a -> b [label=x] }`, ": a <x> b; a <y> b", ""},
	{"strict", `strict digraph { a -> b [label=x]; a -> b [label=y]; edge [label=z]; a -> b [color=red] }`, ": a <y> b", "so these are left out: a -> b x"},
	{"keys", `digraph { a -> b [key=1 label=x]; a -> b [key=1 color=red]; a -> b [key=2 label=y] }`, ": a <x> b; a <y> b", ""},
	{"a subgraph again", `digraph { subgraph s { edge [label=y] b c } a -> subgraph s { c -> d } [label=x] }`, ": c <y> d; a <x> b; a <x> c; a <x> d", ""},
	{"escapes", `digraph G { a -> b [label="\G:\T\H:\E:\\H\d"] }`, `: a <G:ab:a->b:\Hd> b`, ""},
	{"the current state", `digraph fsm { "a" -> "b" [ label = "x" ]; "a"; "b" [color = "red"]; }`, "b: a <x> b", "the highlighted state: b"},
	{"defaults", `digraph { edge [label=x]; a -> b; { edge [label=y]; b -> c } c -> a }`, ": a <x> b; b <y> c; c <x> a", ""},
	{"chains", `DiGraph G { a:n -> {b c} -> d, e [label="x" + "y"] }`, ": a <xy> b; a <xy> c; b <xy> d; b <xy> e; c <xy> d; c <xy> e", ""},
	{"cluster", `digraph { subgraph cluster_0 { label=up; a -> b [xlabel=x] } b -> a [label=y lhead=cluster_0] }`, ": a <x> b; b <y> a", ""},
	{"legend", `digraph { a -> b [label=x]; subgraph cluster_1 { k [shape=point]; k -> l [label=event]; label="Legend" } }`, ": a <x> b", "a legend is no part"},
	{"invisible", `digraph { a -> b [label=x]; b -> a [style=invis] }`, ": a <x> b", "invisible edges"},
	{"backwards", `digraph { a -> b [label=x dir=back]; c -> d [label=y dir=both] }`, ": b <x> a; c <y> d; d <y> c", ""},
	{"no label", `digraph { a -> b }`, ": a <b> b", "names no event"},
	{"end mark", `digraph { z [shape=point]; a -> b [label=x]; b -> z; a -> z }`, ": a <x> b", "arrows to an end are left out: a -> z"},
	{"ignored", "digraph {\n// sempath:ignore\na -> b [label=x]\na -> b [\nlabel=y]; /* sempath:ignore */\na -> b [label=z] }", ": a <x ignored> b; a <y ignored> b; a <z> b", ""},
	{"comments", "# 1 \"m\"\ndigraph { // a -> c\n /* a -> d */ a -> b [label=\"x\\\ny \\\"q\\\"\"] }\ndigraph {}", `: a <xy "q"> b`, "only the first graph"},
}

var autSamples = []sample{
	{"quoted or not", "des (1, 3, 2)\n(0, \"a, b/c\", 1)\n\n( 1 ,go, 0 )\n(1,i,1)", "1: 0 <a, b/c> 1; 1 <go> 0; 1 <i> 1", "hidden actions"},
}

var samplesByFile = map[string][]sample{
	"m.dot": slices.Concat(dotSamples, clusterSamples), "m.aut": autSamples, "m.mmd": slices.Concat(mermaidSamples, chartSamples),
	"m.puml": plantSamples, "m.scxml": scxmlSamples, "m.md": markdownSamples,
}

func TestSamples(t *testing.T) {
	for file, samples := range samplesByFile {
		for _, s := range samples {
			t.Run(file+"/"+s.name, func(t *testing.T) {
				c, err := Parse(file, s.source)
				require.NoError(t, err)
				m, err := flatten(t, c)
				require.NoError(t, err)
				assert.Equal(t, s.want, dump(m))
				if notes := slices.Concat(c.Notes, m.Notes); s.note == "" {
					assert.Empty(t, notes)
				} else {
					assert.Contains(t, strings.Join(notes, "\n"), s.note)
				}
			})
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"":                                                      "m.dot:1:1: expected digraph",
		"graph { a -- b }":                                      "m.dot:1:1: the graph is undirected",
		"digraph {\n a -> }":                                    "m.dot:2:7: expected a node after ->",
		"digraph { a -> b [label=\"x] }":                        "m.dot:1:25: this string is never closed",
		"digraph { a -> b [label=x y] }":                        "m.dot:1:28: expected = after y",
		"digraph { a -> b":                                      "m.dot:1:17: expected }, but found the end of the file",
		"digraph { a }":                                         "m.dot: the model has no state",
		"digraph" + strings.Repeat("{", 10001):                  "m.dot:1:10008: subgraphs are nested beyond",
		"des (0, 2, 2)\n(0, a, 1)":                              "m.aut:1: the header gives 2 transitions, but the file has 1",
		"des (0, 1, 2)\n(0, a, 2)":                              "m.aut:2: there is no state 2",
		"des (0, 1, 2)\n(0, a)":                                 "m.aut:2: expected a transition",
		"flowchart LR":                                          "m.mmd:1: expected stateDiagram-v2",
		"stateDiagram-v2\na-->b:x; b-->c:y":                     "m.mmd:2: a line holds one transition",
		"stateDiagram-v2\na -> b":                               "m.mmd:2: cannot read",
		"stateDiagram-v2\nstate On {\na":                        "m.mmd:2: the { of On is never closed",
		"stateDiagram-v2\na\n}":                                 "m.mmd:3: this } closes nothing",
		mermaid("%% sempath:var n in 0..3"):                     "m.mmd:2: cannot read this declaration",
		mermaid("%% sempath:var n in 0..3 = 4"):                 "m.mmd:2: n begins at 4, which is outside 0..3",
		mermaid("%% sempath:var if in 0..3 = 0"):                "m.mmd:2: if is a keyword",
		mermaid(counter + counter):                              "m.mmd:3: n is declared twice",
		mermaid(counter + "[*] --> a|a --> a : up / n++"):       "m.mmd:4: after up up up, n becomes 3, which is outside 0..2",
		mermaid(counter + "[*] --> a|a --> a : go [1 / n > 0]"): "m.mmd:4: after go, this cannot be computed: division by zero",
		mermaid(counter + "[*] --> a|a --> b : go|b --> b : [n == 0]"):                           "m.mmd:4: after go, the chart never comes to rest",
		mermaid("%% sempath:var n in 0..999999 = 0|[*] --> a|a --> a : up [n < 999999] / n++"):   "the chart passes --memory",
		mermaid("state P {|[*] --> off|--|[*] --> off|}"):                                        "m.mmd:3: P cannot begin in off, which is drawn elsewhere",
		mermaid("state f <<fork>>|state P {|a|b|}|f --> a|f --> b|state Q {|f2|}|state f {|x|}"): "m.mmd:2: f is a choice, fork, join or history",
		"@startuml\nA -> B : hello\n@enduml":                                                     "m.puml: this is no state diagram",
		"[*] --> a\n!if (1)":                                                                     "m.puml:2: the preprocessor's",
		"[*] --> a\na b c":                                                                       "m.puml:2: cannot read",
		"@startuml\n[*]->a\n@enduml\n@startuml\n[*]->b\n@enduml":                                 "m.puml: the file holds 2 state diagrams; give --diagram 1 (line 1) or 2 (line 4)",
		"<scxml>\n<state></scxml>":                                                               "m.scxml:2: this is not well-formed XML",
		"<html/>":                                                                                "m.scxml: the file holds no chart",
		`<scxml><state id="a"><transition target="b"/></state></scxml>`:                          "m.scxml:1:22: no state has the id b",
		`<scxml><state id="a"/><state id="a"/></scxml>`:                                          "m.scxml:1:23: the id a is that of line 1 too",
		`<scxml initial="a b"><state id="a"/><state id="b"/></scxml>`:                            "m.scxml:1:1: a and b cannot be active together",
		`<scxml><state id="a"><invoke src="b.scxml"/></state></scxml>`:                           "m.scxml:1:22: <invoke> of another chart is not modelled",
		"# Title\n```mermaid\npie\n```":                                                          "m.md: the file holds no state diagram",
		"# Title\n\n```mermaid\nstateDiagram\na -> b\n```":                                       "m.md:5: cannot read",
		"stateDiagram-v2\nnote left of a\nb":                                                     "m.mmd:2: this block is never closed",
	} {
		file, _, _ := strings.Cut(want, ":")
		if !strings.HasPrefix(file, "m.") {
			file = "m.mmd"
		}
		c, err := Parse(file, source)
		if err == nil {
			_, err = flatten(t, c)
		}
		assert.ErrorContains(t, err, want)
	}
}

func fuzz(f *testing.F, file string) {
	for _, s := range samplesByFile[file] {
		f.Add(s.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		c, err := Parse(file, source)
		var m *chart.Machine
		if err == nil {
			m, err = flatten(t, c)
		}
		if err != nil {
			require.ErrorAs(t, err, new(*lts.InputError))
			return
		}
		for _, l := range m.Labels {
			require.Less(t, max(l.From, l.To), len(m.Configurations))
			require.NotEmpty(t, l.Input)
			require.Positive(t, l.Arrow.Pos.Line)
		}
	})
}

func FuzzDOT(f *testing.F)       { fuzz(f, "m.dot") }
func FuzzAldebaran(f *testing.F) { fuzz(f, "m.aut") }
func FuzzMermaid(f *testing.F)   { fuzz(f, "m.mmd") }
func FuzzPlantUML(f *testing.F)  { fuzz(f, "m.puml") }
func FuzzSCXML(f *testing.F)     { fuzz(f, "m.scxml") }
func FuzzMarkdown(f *testing.F)  { fuzz(f, "m.md") }

func TestWholeArrows(t *testing.T) {
	const arrows = "[*] --> a|a --> b : up, or in / out [x]|b --> a : a/b [n < 2] / n++"
	for opts, source := range map[Options]string{{WholeArrows: true}: counter + arrows, {}: "%% sempath:arrows whole|" + counter + arrows} {
		c, err := opts.Parse("m.mmd", mermaid(source))
		require.NoError(t, err)
		m, err := flatten(t, c)
		require.NoError(t, err)
		require.Equal(t, "a: a <up, or in / out [x]> b; b <a/b> a", dump(m))
		require.Len(t, m.Nodes, 6)
		require.Empty(t, c.Notes)
	}
}

func TestDiagramPicksAmongStateDiagrams(t *testing.T) {
	source := "```mermaid\npie\n```\n```mermaid\nstateDiagram\na --> b : x\n```\n```dot\ndigraph { c -> d [label=y] }\n```"
	c, err := Options{Diagram: 2}.Parse("m.md", source)
	require.NoError(t, err)
	require.Equal(t, "y", c.Transitions[0].Event)
	require.Equal(t, 9, c.Transitions[0].Pos.Line)
	_, err = Options{Diagram: 3}.Parse("m.md", source)
	require.ErrorContains(t, err, "give --diagram 1 (line 5) or 2 (line 9)")
}

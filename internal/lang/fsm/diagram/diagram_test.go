package diagram

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/lts"
)

// dump spells a machine as "start: from input/output to; ...".
func dump(m *Machine) string {
	var starts, transitions []string
	for _, start := range m.Starts {
		starts = append(starts, m.States[start].ID)
	}
	for _, t := range m.Transitions {
		said := t.Input
		if t.Output != "" {
			said += "→" + t.Output
		}
		if t.Ignored {
			said += " ignored"
		}
		transitions = append(transitions, fmt.Sprintf("%s <%s> %s", m.States[t.From].ID, said, m.States[t.To].ID))
	}
	return strings.Join(starts, ",") + ": " + strings.Join(transitions, "; ")
}

type sample struct{ name, source, want, note string }

var dotSamples = []sample{
	{"start first", `digraph { __start0 [label="" shape=none]; __start0 -> a; a -> b [label="x/y"] }`, "a: a <x→y> b", ""},
	{"start last and labelled", `digraph { a -> b [label="x / y"]; __start0 -> b [label=go] }`, "b: a <x→y> b", "its label is left out: go"},
	{"point", `digraph { node [shape=point]; p; node [shape=circle]; p -> a; a -> a [label=x] }`, "a: a <x> a", ""},
	{"empty id", `digraph { "" -> a; a -> a [label=x] }`, "a: a <x> a", ""},
	{"a word for a mark", `digraph { start -> a; a -> a [label=x] }`, "a: a <x> a", ""},
	{"a state named start", `digraph { start -> a [label=x] }`, ": start <x> a", ""},
	{"ids, not captions", `digraph { 6 [label=s6]; 6 -> -1.5 [label=x] }`, ": 6 <x> -1.5", ""},
	{"HTML", `digraph { a -> b [label=<x | y &amp; z<br />one / two>] }`, ": a <x→one / two> b; a <y & z→one / two> b", ""},
	{"HTML table", `digraph { a -> b [label=<<table><tr><td>x</td><td>/</td><td>1</td></tr><tr><td>y</td><td>/</td><td>2</td></tr></table>>] }`, ": a <x→1> b; a <y→2> b", ""},
	{"commas", `digraph { a -> b [label="x, f(1,2) / u, v"] }`, ": a <x→u, v> b; a <f(1,2)→u, v> b", ""},
	{"pairs", `digraph { a -> b [label="x/1, y/2\nz/3"] }`, ": a <x→1> b; a <y→2> b; a <z→3> b", ""},
	{"lines", `digraph { a -> b [label="x\ly\l"] }`, ": a <x> b; a <y> b", "each line of these labels"},
	{"continued lines", `digraph { a -> b [label="x\n[n > 0, m]\n/ y"] }`, ": a <x→y> b", "guards are not modelled, so each is taken to be able to hold: [n > 0, m] (line 1)"},
	{"an arrow before the output", `digraph { a -> b [label="x\n&rarr; y"] }`, ": a <x→y> b", ""},
	{"pairs or a long output", `digraph { a -> b [label="x/1, y, z/2"] }`, ": a <x→1, y, z/2> b", "is read as one output"},
	{"a probability", `digraph { a -> b [label="x:0.25"] }`, ": a <x:0.25> b", "probabilities are not modelled"},
	{"index", `digraph { a -> b [label="send[0]"] }`, ": a <send[0]> b", ""},
	{"paths", `digraph { a -> b [label="GET /a/b / 200"]; b -> a [label="x / y"]; a -> a [label="u/v"] }`, ": a <GET /a/b→200> b; b <x→y> a; a <u→v> a", ""},
	{"a request", `digraph { a -> b [label="POST /jobs"]; b -> a [label="x /y"] }`, ": a <POST /jobs> b; b <x→y> a", ""},
	{"a comma as the event", `digraph { a -> b [label=","] }`, ": a <,> b", ""},
	{"parallel", `strict digraph { a -> b [label=x]; a -> b [label=y]; a -> b [label=x] }`, ": a <x> b; a <y> b", ""},
	{"defaults", `digraph { edge [label=x]; a -> b; { edge [label=y]; b -> c } c -> a }`, ": a <x> b; b <y> c; c <x> a", ""},
	{"chains", `DiGraph G { a:n -> {b c} -> d, e [label="x" + "y"] }`, ": a <xy> b; a <xy> c; b <xy> d; b <xy> e; c <xy> d; c <xy> e", ""},
	{"cluster", `digraph { subgraph cluster_0 { label=up; a -> b [xlabel=x] } b -> a [label=y lhead=cluster_0] }`, ": a <x> b; b <y> a", "nested states are not modelled"},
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

var mermaidSamples = []sample{
	{"plain", "stateDiagram-v2\n[*] --> a\na --> b : x, y / z\nb-->a:u\nb --> c: v\nc --> [*]", "a: a <x→z> b; a <y→z> b; b <u> a; b <v> c", ""},
	{"decorated", "---\ntitle: T\n---\n%%{init: {\n'a': 1}}%%\nstateDiagram\ndirection LR\nstate \"Long name\" as a\nb : waits\nclassDef c fill:#f00\n" +
		"note left of a\n a --> z\nend note\nnote right of b : hi\n[*] --> a:::c\na:::c --> b : x #35;1 %% why", "a: a <x #1> b", ""},
	{"ignored", "stateDiagram-v2\n%% sempath:ignore\na --> b : x\na --> b : y %% sempath:ignore\na --> b : z", ": a <x ignored> b; a <y ignored> b; a <z> b", ""},
	{"fenced", "```mermaid\nstateDiagram-v2\na --> b : x\n```\nb --> c : y", ": a <x> b", "is not read: b --> c : y (line 5)"},
	{"an event ends it", "stateDiagram-v2\n[*] --> a\na --> [*] : quit", "a: a <quit> [*]", ""},
	{"choice", "stateDiagram-v2\nstate c <<choice>>\n[*] --> a\na --> c : x\nc --> a : if n < 0\nc --> b : else", "a: a <x> a; a <x> b", "the guards of a choice"},
}

var samplesByFile = map[string][]sample{"m.dot": dotSamples, "m.aut": autSamples, "m.mmd": mermaidSamples}

func TestSamples(t *testing.T) {
	for file, samples := range samplesByFile {
		for _, s := range samples {
			t.Run(file+"/"+s.name, func(t *testing.T) {
				m, err := Parse(file, s.source)
				require.NoError(t, err)
				assert.Equal(t, s.want, dump(m))
				if s.note == "" {
					assert.Empty(t, m.Notes)
				} else {
					assert.Contains(t, strings.Join(m.Notes, "\n"), s.note)
				}
			})
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		"":                                     "m.dot:1:1: expected digraph",
		"graph { a -- b }":                     "m.dot:1:1: the graph is undirected",
		"digraph {\n a -> }":                   "m.dot:2:7: expected a node after ->",
		"digraph { a -> b [label=\"x] }":       "m.dot:1:25: this string is never closed",
		"digraph { a -> b [label=x y] }":       "m.dot:1:28: expected = after y",
		"digraph { a -> b":                     "m.dot:1:17: expected }, but found the end of the file",
		"digraph { a }":                        "m.dot: the model has no state",
		"digraph" + strings.Repeat("{", 10001): "m.dot:1:10008: subgraphs are nested beyond",
		"des (0, 2, 2)\n(0, a, 1)":             "m.aut:1: the header gives 2 transitions, but the file has 1",
		"des (0, 1, 2)\n(0, a, 2)":             "m.aut:2: there is no state 2",
		"des (0, 1, 2)\n(0, a)":                "m.aut:2: expected a transition",
		"flowchart LR":                         "m.mmd:1: expected stateDiagram-v2",
		"stateDiagram-v2\na-->b:x; b-->c:y":    "m.mmd:2: a line holds one transition",
		"stateDiagram-v2\na -> b":              "m.mmd:2: cannot read",
		"stateDiagram-v2\nstate On {\na\n}":    "m.mmd:2: On holds nested states",
		"stateDiagram-v2\nstate On {\n--\n}":   "m.mmd:2: On holds nested, parallel states",
		"stateDiagram-v2\nstate f <<fork>>":    "m.mmd:2: f is a fork",
		"stateDiagram-v2\nnote left of a\nb":   "m.mmd:2: this block is never closed",
	} {
		_, err := Parse(want[:len("m.dot")], source)
		assert.ErrorContains(t, err, want)
	}
}

func fuzz(f *testing.F, file string) {
	for _, s := range samplesByFile[file] {
		f.Add(s.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		m, err := Parse(file, source)
		if err != nil {
			var input *lts.InputError
			require.ErrorAs(t, err, &input)
			return
		}
		for _, start := range m.Starts {
			require.Less(t, start, len(m.States))
		}
		for _, tr := range m.Transitions {
			require.Less(t, max(tr.From, tr.To), len(m.States))
			require.NotEmpty(t, tr.Input)
			require.Positive(t, tr.Pos.Line)
		}
	})
}

func FuzzDOT(f *testing.F)       { fuzz(f, "m.dot") }
func FuzzAldebaran(f *testing.F) { fuzz(f, "m.aut") }
func FuzzMermaid(f *testing.F)   { fuzz(f, "m.mmd") }

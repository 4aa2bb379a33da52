package diagram

import "strings"

// lines lets a sample have | for a line end, and ¦ for a bar.
var lines = strings.NewReplacer("|", "\n", "¦", "|").Replace

func mermaid(body string) string { return lines("stateDiagram-v2|" + body) }

const counter = "%% sempath:var n in 0..2 = 0|"

var mermaidSamples = []sample{
	{"plain", mermaid("[*] --> a|a --> b : x, y / z|b-->a:u/v|b --> c: v/w|c --> [*]"), "a: a <x→z> b; a <y→z> b; b <u→v> a; b <v→w> c", "split into several events"},
	{"decorated", lines("---|title: T|---|%%{init: {|'a': 1}}%%|stateDiagram|direction LR|state \"Long name\" as a|b : waits|classDef c fill:#f00|" +
		"note left of a| a --> z|end note|note right of b : hi|[*] --> a:::c|a:::c --> b : x #35;1"), "a: a <x #1> b", ""},
	{"any case", lines("STATEDIAGRAM-V2|Direction LR|State \"x {y}\" AS a|Class a hot|Note Left Of a|b --> c|End Note|a ::: hot --> b : x"), ": a <x> b", ""},
	{"comments", mermaid("a --> b : 100%% done|#a --> c : x|[*] --> a %% a --> d|b%%--> e|b # f"), "a: a <100%% done> b", ""},
	{"no comment in a label", mermaid("a --> b : x %% why"), ": a <x %% why> b", "begins no comment"},
	{"ignored", mermaid("%% sempath:ignore|a --> b : x|a --> b : y %% sempath:ignore|a --> b : z"), ": a <x ignored> b; a <y ignored> b; a <z> b", ""},
	{"fenced", lines("```mermaid|stateDiagram-v2|a --> b : x|```|b --> c : y"), ": a <x> b", "is not read: b --> c : y (line 5)"},
	{"an event ends it", mermaid("[*] --> a|a --> [*] : quit"), "a: a <quit> [*]", ""},
	{"choice", mermaid("state c <<Choice>>|[*] --> a|a --> c : x|c --> a : if n < 0|c --> b : else"), "a: a <x> a; a <x> b", "the guards of a choice"},
	{"no event before a choice", mermaid("state c <<choice>>|[*] --> a|a --> c|c --> b : yes|c --> d : no"), "a: a <b> b; a <d> d", "names no event"},
	{"prose", mermaid("a --> b : time out / reset"), ": a <time out→reset> b", "split at a slash"},
	{"looplab's flowchart", lines("graph LR|    id0[shut]|    id1[ajar]||    id0 --> ¦push¦ id1||    style id1 fill:#00AA00|"), "ajar: shut <push> ajar", "highlighted"},
}

var chartSamples = []sample{
	{"inherited, unless it has its own", mermaid("[*] --> P|state P {|[*] --> a|a --> b : x|b --> a : y|}|P --> z : y"), "a: a <x> b; b <y> a; a <y> z", ""},
	{"on one line", mermaid("[*] --> P|state P { [*] --> a }|state Q|{|[*] --> b|}|P --> Q : x"), "a: a <x> b", ""},
	{"no initial state", mermaid("[*] --> P|state P {|a --> b : x|}|P --> z : y"), "P: !a <x> b; P <y> z", "mark no initial state"},
	{"several initial states", mermaid("[*] --> z|z --> P : x|state P {|[*] --> a|[*] --> b|}"), "z: z <x> a; z <x> b", "give each a parallel region"},
	{"an open guard may pass the event on", mermaid("[*] --> P|state P {|[*] --> a|a --> b : x [g > 4]|}|P --> z : x"), "a: a <x> b; a <x> z; b <x> z", "add: %% sempath:var g in 0..5 = 0"},
	{"regions", mermaid("[*] --> P|state P {|[*] --> a|a --> b : x|--|[*] --> c|c --> d : x|d --> c : y|}"), "a+c: a+c <x> b+d; b+c <x> b+d; b+d <y> b+c", ""},
	{"a region with one state", mermaid("[*] --> P|state P {|a|--|state B {|[*] --> c|c --> d : x|}|}"), "a+c: a+c <x> a+d", ""},
	{"completion", mermaid("[*] --> P|state P {|[*] --> a|a --> [*] : x|--|[*] --> b|b --> [*] : y|}|P --> z"), "a+b: a+b <x> P.[*]+b; a+P.[*] <x> z; a+b <y> a+P.[*]; P.[*]+b <y> z", ""},
	{"completion from a last state", mermaid("[*] --> P|state P {|[*] --> a|a --> b : x|b --> [*]|}|P --> z"), "a: a <x> b; b <z> z", "names no event"},
	{"completion of the whole", mermaid("[*] --> P|state P {|[*] --> a|a --> [*] : x|}|P --> [*]"), "a: a <x> [*]", ""},
	{"fork and join", mermaid("state f <<fork>>|state j <<join>>|[*] --> s|s --> f : go|f --> a|f --> b|a --> j : x|b --> c : y|c --> j|j --> z"),
		"s: s <go> a+b; a+b <x> j+b; a+c <x> z; a+b <y> a+c; j+b <y> z", ""},
	{"a join with an event", mermaid("state f <<fork>>|state j <<join>>|[*] --> f|f --> a|f --> b|a --> j : x|b --> j : x|j --> f : again"), "a+b: a+b <x> j; j <again> a+b", ""},
	{"no events at all", mermaid("state f <<fork>>|state j <<join>>|[*] --> f|f --> a|f --> b|a --> j|b --> j|j --> z|z --> [*]"), "a+b: a+b <z> z", "names no event"},
	{"a join that merges", mermaid("state j <<join>>|[*] --> a|a --> b : x|a --> j : y|b --> j : y|j --> z"), "a: a <x> b; a <y> z; b <y> z", "any one of them is enough"},
	{"history", mermaid("[*] --> P|state P {|[*] --> a|a --> b : x|}|P --> z : out|z --> P[H] : back"), "a: a <x> b; a <out> z; b <out> z; z <back> a; z <back> b", ""},
	{"history by its caption", mermaid("[*] --> z|state P {|state \"H\" as h|h --> a|a --> b : x|}|P --> z : out|z --> h : back"), "z: a <x> b; a <out> z; b <out> z; z <back> a; z <back> b", "read as history"},
	{"drawn in the last that names it", mermaid("[*] --> z|z --> P : in|state P {|[*] --> a|a --> z : out|}"), "z: z <in> a; a <out> z", "read there: z in P"},
	{"variables", mermaid(counter + "[*] --> a|a --> a : x [n < 1] / n++, beep|a --> b : x [else]|b --> c : y [n == 2]"), "a: a <x→beep> a; a <x> b; !b <y> c", ""},
	{"a choice sees the action", mermaid(counter + "state c <<choice>>|[*] --> a|a --> c : x / n += 2|c --> b : [n > 1] / n = 0|c --> d"), "a: a <x> b; !a <x> d", ""},
	{"entry, exit and internal", mermaid(counter + "[*] --> a|a : entry / n = 1|a : exit / n--|b : up [n < 1] / n++|a --> b : x|b --> c : [n == 1]"), "a: b <up> c; a <x> b", "internal transitions"},
	{"a guard of two events", mermaid(counter + "[*] --> a|a --> b : x, y [n > 0] / n = 0"), "a: !a <x> b; !a <y> b", "split into several"},
	{"bitwise or chained", mermaid(counter + "[*] --> a|a --> b : x / n = 2|b --> c : y [(n & 1) == 0]|b --> d : z [3 > n > 1]|b --> e : w [n > 2 & n < 9]"),
		"a: a <x> b; b <y> c; b <z> d; !b <w> e", "able to hold: [(n & 1) == 0] (line 5), [3 > n > 1]"},
	{"an open value", mermaid(counter + "[*] --> a|a --> b : x / n = rand()|b --> c : y [n == 2]"), "a: a <x> b; b <y> c", "may be any in its variable's range"},
	{"an action in prose", mermaid(counter + "[*] --> a|a --> b : x / raise n|b --> c : y [n == 2]"), "a: a <x→raise n> b; !b <y> c", "have no effect: raise n"},
	{"always overridden", mermaid("[*] --> P|state P {|[*] --> a|a --> a : x|}|P --> z : x"), "a: a <x> a", "in no word"},
	{"pytransitions", mermaid("state \"P\" as P|Class P s_default|state P {|[*] --> P_a|P_b --> [*]|}|P_a --> P_b: x ¦ y|P --> P: poke [internal]|[*] --> P"),
		"P_a: P_a <x> P_b; P_a <y> P_b; P_a <poke> P_a; P_b <poke> P_b", "split into several"},
}

var clusterSamples = []sample{
	{"only a grouping", `digraph { __start -> 0; subgraph cluster_0 { label=a; a -> b [label=x] } 0 -> a [label=y] }`, "0: a <x> b; 0 <y> a", ""},
	{"lhead and ltail", `digraph { compound=true; __start -> z; subgraph cluster_P { i [shape=point]; i -> a; a -> b [label=x] }
		z -> b [lhead=cluster_P label=in]; a -> z [ltail=cluster_P label=out] }`, "z: a <x> b; z <in> a; a <out> z; b <out> z", ""},
	{"lhead with no initial state", `digraph { compound=true; __start -> z; subgraph cluster_P { a b } z -> b [lhead=cluster_P label=in] }`, "z: z <in> b", "enters the node that it names"},
	{"regions", `digraph { compound=true; __start -> a [lhead=cluster_P]; subgraph cluster_P {
		subgraph cluster_1 { i [shape=point]; i -> a; a -> b [label=x] } subgraph cluster_2 { j [shape=point]; j -> c } } }`, "a+c: a+c <x> b+c", "read as parallel regions"},
	{"stateless", `digraph { compound=true; node [shape=box, style=rounded]; init [label="", shape=point]; init -> P;
		P [label="P\n----------\nentry / f\l"]; subgraph cluster_P { label="Substates of\nP"; a }
		P -> a [label="x / f, g [ok]"]; P -> P [label="🔄 r\l🔒 i\l"] }`, "P: P <x→f, g> a; a <x→f, g> a; P <r> P; a <r> P; P <i> P; a <i> a", "able to hold: [ok]"},
	{"stateless does not enter its first state", `digraph { compound=true; node [shape=box, style=rounded]; init [label="", shape=point]; init -> P; P [label=P];
		subgraph cluster_P { label="Substates of\nP"; i [label="", shape=point]; a } i -> a [label=""]; P -> P [label="🔄 r"] }`, "P: P <r> a; a <r> a", ""},
	{"pytransitions' current cluster, and a merged initial arrow", `digraph { subgraph cluster_P { graph [color=red fillcolor=darksalmon] P [shape=point] a }
		subgraph cluster_Q { Q [shape=point] b } P -> Q [label=in]; Q -> b [headlabel="x | "] }`, "P: P <in> b; b <x> b", "the highlighted state: P"},
	{"pytransitions' current state, with no edge", `digraph { z [color=red fillcolor=darksalmon]; a -> b [label=x] }`, "z: a <x> b", "the highlighted state: z"},
	{"a note on an edge", `digraph { __start -> a; i [shape=point style=invis]; n [shape=note]; a -> i [arrowhead=none]; i -> b [label=x]; i -> n }`, "a: a <x> b", "lines to notes"},
	{"pytransitions", `digraph { compound=true; z [label="z\l" color=red]; subgraph cluster_P { graph [label="P\l"] subgraph cluster_P_root { P [shape=point width=0.1] } P_a P_b }
		z -> P [lhead=cluster_P taillabel=in]; P -> P_a [headlabel=""]; P -> P_b [headlabel=x] }`, "z: z <in> P_a; P_a <x> P_b; P_b <x> P_b", "highlighted"},
	{"pytransitions' anchors", `digraph { compound=true; z [color=red]; subgraph cluster_P { subgraph cluster_P_root { P_anchor [shape=point width=0.0] }
		subgraph cluster_P_A { subgraph cluster_P_A_root { P_A_anchor [shape=point width=0.1] } a }
		subgraph cluster_P_B { subgraph cluster_P_B_root { P_B_anchor [shape=point width=0.1] } b } }
		z -> P_anchor [lhead=cluster_P taillabel=in]; P_A_anchor -> a [label=""]; P_B_anchor -> b [label=""] }`, "z: z <in> a+b", "highlighted"},
}

var plantSamples = []sample{
	{"decorated", lines("@startuml x|!theme plain|hide empty description|skinparam state {|Color<<a>> red|}|title T|/' a -> z|'/|' b -> z|state \"Long\" as a <<hot>> #pink|" +
		"note left of a|a -> z|end note|[*] -> a|a -[#red,dashed]down-> b : <b>x</b>|a <-- b : y|b : waits|@enduml|prose"), "a: a <x> b; b <y> a", ""},
	{"deep history", lines("[*] --> P|state P {|[*] --> Q|state Q {|[*] --> a|a --> b : x|}|}|P --> z : out|z --> P[H*] : deep|z --> P[H] : shallow"),
		"a: a <x> b; a <out> z; b <out> z; z <deep> a; z <deep> b; z <shallow> a", ""},
	{"regions, where first named", lines("[*] --> z|state P {|[*] --> a|a --> z : out|¦¦|[*] --> b|}|z --> P : in"), "z: a+b <out> z; z <in> a+b", ""},
	{"internal transitions", lines("[*] --> a : [ready]|a : on set(v) [v > 0] / keep|a : comment / idle|a : do / blink|a:Internal: tick/poll()|a : key down / beep"), "a: a <set(v)→keep> a; a <tick→poll()> a; a <key down→beep> a", "read as internal transitions"},
	{"any state", lines("[*] --> a|AnyState --> b : x"), "a: AnyState <x> b", "seem to stand for other states"},
	{"points", lines("[*] --> z|state P {|state in <<entryPoint>>|in --> a|a --> out <<exitPoint>> : y|}|z --> in : x|out --> z"), "z: a <y> z; z <x> a", ""},
	{"ignored", lines("[*] --> a|' sempath:ignore|a --> b : x|a --> b : y /' sempath:ignore '/|a --> b : z"), "a: a <x ignored> b; a <y ignored> b; a <z> b", ""},
	{"no-break spaces", lines("[*]\u00a0-->\u00a0a|a --> b :\u00a0x\u00a0y"), "a: a <x y> b", ""},
	{"paths", lines("[*] --> z|z --> P.a : x|state P {|a --> b : y|}|z --> P.c : w|P --> z : out"), "z: z <x> a; a <y> b; z <w> P.c; a <out> z; b <out> z; P.c <out> z", ""},
	{"StateSmith's do goes on to the ancestors", lines("' sempath:var n in 0..1 = 0|/'! $CONFIG '/|state P {|a : do / n = 1;|a : X / f();|}|[*] -> a|P --> b : [n == 1]|P --> c : X"),
		"a: a <X→f()> a; a <do> b", "in no word"},
	{"StateSmith leaves no common ancestor", lines("' sempath:var n in 0..1 = 0|/'! $CONFIG '/|state P {|[*] -> a|state a|state b|}|[*] -> P|P : enter / n = 0;|" +
		"P --> b : X / n = 1;|b --> P : Y|a --> c : Z [n == 1]"), "a: a <X> b; b <X> b; b <Y> a; a <Z> c", ""},
	{"StateSmith", lines("@startuml|' sempath:var n in 0..2 = 0|state P {|state a|state \"$parent_alias\" as PA|}|[*] -> A|a : enter / n = 0;|a : 1. UP / n++;|a --> b : 2. up [n >= 2]|" +
		"PA --> b : (X, Y)|a : X /|b --> a : [late()]|@enduml"), "a: a <UP> a; a <UP> b; a <X> a; a <Y> b; b <do> a", "able to hold: [late()]"},
}

func scxml(body string) string {
	return `<scxml xmlns="http://www.w3.org/2005/07/scxml">` + body + `</scxml>`
}

var scxmlSamples = []sample{
	{"the first that is enabled", scxml(`<state id="a"><transition event="x" cond="In('b')" target="a"/><transition event="x y" target="b"/><transition event="x" target="a"/></state><final id="b"/>`),
		"a: !a <x> a; a <x> b; a <y> b", ""},
	{"prefixes", scxml(`<state id="a"><transition event="e.x" target="b"/><transition event="e.*" target="c"/><transition event="*"/></state><state id="b"><transition event="e" target="a"/></state><state id="c"/>`),
		"a: a <e.x> b; a <e> c; a <*> a; b <e> a; b <e.x> a", ""},
	{"raise and done", scxml(`<state id="P"><state id="a"><transition event="x"><raise event="y"/></transition><transition event="y" target="f"/></state><final id="f"/>` +
		`<transition event="done.state.P" target="z"/></state><state id="z"/>`), "a: a <x> z; a <y> z", ""},
	{"variables", scxml(`<!-- sempath:var n in 0..2 = 0 --><state id="a"><transition cond="n === 2" target="b"/><transition event="x"><if cond="n &lt; 1"><assign location="n" expr="1"/>` +
		`<else/><assign location="n" expr="n + 1"/></if></transition></state><state id="b"/>`), "a: a <x> a; a <x> b", ""},
	{"a script", scxml(`<state id="a"><onentry><script>go()</script></onentry><transition event="x" cond="ok()" target="b"/><transition event="x" target="c"/></state><state id="b"/><state id="c"/>`),
		"a: a <x> b; a <x> c", "scripts are not modelled: <script> go()"},
	{"division in ECMAScript", `<scxml datamodel="ecmascript"><!-- sempath:var n in 0..2 = 1 --><state id="a"><transition event="x" cond="n / 2 > 0"/></state></scxml>`,
		"a: a <x> a", "may hold or not: n / 2 > 0"},
	{"a timer", scxml(`<state id="a"><onentry><send event="t" delay="2s"/></onentry><transition event="t" target="b"/></state><state id="b"/>`), "a: a <t> b", "time is not modelled"},
}

var markdownSamples = []sample{
	{"in a list", lines("# T||1. Item||   ~~~ Mermaid|   stateDiagram-v2|   [*] --> a|   a --> b : x|   ~~~||````text|```mermaid|stateDiagram|```|````"), "a: a <x> b", ""},
	{"in a quote", lines("> ```plantuml|> [*] -> a|> a -> b : x|> ```||```xml|<pom/>|```"), "a: a <x> b", ""},
	{"SCXML", lines("```xml|" + scxml(`<state id="a"><transition event="x"/></state>`) + "|```"), "a: a <x> a", ""},
}

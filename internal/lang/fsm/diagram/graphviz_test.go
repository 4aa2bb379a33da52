package diagram

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/graphviz"
	"github.com/sempath/sempath/internal/lang/fsm/chart"
)

func oneOf(random *rand.Rand, options ...string) string { return options[random.IntN(len(options))] }

// randomDOT has few names, so that edges, keys and subgraphs come again.
func randomDOT(random *rand.Rand) string {
	header := oneOf(random, "digraph G ", "strict digraph G ", "Strict DiGraph H ")
	attributes := func(depth int) string {
		if depth > 0 && header[0] != 'd' { // there a new key lets Graphviz break its own rule
			return oneOf(random, "[label=i]", "[color=blue]", "")
		}
		return oneOf(random, "[label=x]", "[label=y color=blue]", `[label="\T_\H"]`, `[label="\E\G"]`, `[label="p\\H\q"]`, `[label="u" + "v"]`,
			`[label=<<b>w</b>\H>]`, `[label="s\"t&amp;"]`, `[label=""]`, "[color=blue]", "[key=1]", "[key=1; label=z]", "[key=2][label=k]", "")
	}
	var body func(depth int) string
	operand := func(depth int) string {
		if depth < 2 && random.IntN(4) == 0 {
			return oneOf(random, "", "subgraph ", "subgraph s ", "SubGraph s ", `subgraph "t" `) + body(depth+1)
		}
		return oneOf(random, "a", "b", "c", `"a"`, "d, b", "<c>", "1.5", `"e f"`)
	}
	body = func(depth int) string {
		s := "{"
		for range random.IntN(7 - 2*depth) {
			switch random.IntN(6) {
			case 0:
				s += oneOf(random, "edge", "EDGE") + oneOf(random, "[label=m]", `[label="to\H"]`, "[key=1]")
			case 1:
				s += operand(depth)
			case 2:
				s += operand(depth) + " -> " + operand(depth) + " -> " + operand(depth) + attributes(depth)
			default:
				s += operand(depth) + " -> " + operand(depth) + attributes(depth)
			}
			s += oneOf(random, ";", "\n", "; /* a -> z */", " // b -> z\n")
		}
		return s + "}"
	}
	return header + body(0) + "\n"
}

func TestDOTIsReadAsGraphvizDrawsIt(t *testing.T) {
	path, err := graphviz.Find()
	if err != nil {
		t.Skip(err)
	}
	random, sources := rand.New(rand.NewPCG(1, 1)), make([]string, 400)
	for i := range sources {
		sources[i] = randomDOT(random)
	}
	dot := exec.CommandContext(t.Context(), path, "-Tjson")
	dot.Stdin = strings.NewReader(strings.Join(sources, ""))
	out, err := dot.Output()
	require.NoError(t, err)
	decoder, compared := json.NewDecoder(strings.NewReader(string(out))), 0
	for _, source := range sources {
		var drawn struct {
			Objects []struct{ Name string }
			Edges   []struct {
				Tail, Head int
				Label      []struct{ Text string } `json:"_ldraw_"`
			}
		}
		require.NoError(t, decoder.Decode(&drawn))
		var want, got []string
		for _, e := range drawn.Edges {
			edge := fmt.Sprintf("%s -> %s: ", drawn.Objects[e.Tail].Name, drawn.Objects[e.Head].Name)
			for _, part := range e.Label {
				edge += part.Text
			}
			want = append(want, edge)
		}
		g, err := parseDOT(&builder{Chart: new(chart.Chart)}, source)
		require.NoError(t, err, source)
		for _, e := range g.edges {
			got = append(got, fmt.Sprintf("%s -> %s: %s", e.from.id, e.to.id, g.text(e)))
		}
		require.ElementsMatch(t, want, got, source)
		compared += len(want)
	}
	require.Greater(t, compared, 1000)
}

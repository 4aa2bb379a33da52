package c_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/lts"
)

var (
	programCount = flag.Int("programs", 60, "how many random programs to compare with gcc")
	firstSeed    = flag.Int("seed", 0, "the seed of the first random program")
)

func findGCC(t *testing.T) string {
	gcc, err := exec.LookPath("gcc")
	if err != nil || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("this needs gcc for x86-64 Linux, whose choices sempath follows where C leaves them open")
	}
	return gcc
}

// compile builds one executable of many programs, which runs the one that its argument numbers.
// It traps where gcc sees undefined behaviour.
func compile(t *testing.T, programs []string, flags ...string) string {
	gcc := findGCC(t)
	var all, entries strings.Builder
	all.WriteString("#include \"harness.h\"\n#include <stdlib.h>\n")
	for i, program := range programs {
		fmt.Fprintf(&all, "#line 2\n%s", strings.ReplaceAll(program, "@", fmt.Sprintf("p%d_", i)))
		fmt.Fprintf(&entries, "p%d_main, ", i)
	}
	fmt.Fprintf(&all, "void (*entries[])() = {%s};\n", &entries)
	all.WriteString("int main(int n, char **args) { setvbuf(stdout, 0, _IOLBF, 0); entries[atoi(args[1])](); }\n")
	dir := t.TempDir()
	source, executable := filepath.Join(dir, "all.c"), filepath.Join(dir, "all")
	require.NoError(t, os.WriteFile(source, []byte(all.String()), 0o600))
	out, err := exec.Command(gcc, append(flags, "-std=gnu17", "-w", "-Itestdata", "-fsanitize=shift,signed-integer-overflow,integer-divide-by-zero,bounds-strict",
		"-fsanitize-undefined-trap-on-error", "-o", executable, source)...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return executable
}

// observe runs a program and logs what the harness logs. Each value of the
// stream is brought into range as a cast would.
func observe(p *ir.Program, stream []int64) (log []string, undefined bool) {
	for state := p.Start(nil); state.At != lts.Exit; {
		n, event := &p.Nodes[state.At], arith.Int{}
		if n.Action == ir.Read {
			values := n.Range
			if n.AtEOF == ir.EOFOrBad {
				values.Lo = values.Lo.Add(arith.Of(2))
			}
			event, stream = values.Wrap(arith.Of(stream[0])), stream[1:]
		}
		effect := p.Step(state, event)
		switch info := p.Graph.Info(effect.Label); {
		case effect.Failure.Cause != ir.OK:
			return log, true
		case n.Action == ir.Print:
			log = append(log, effect.Value.String())
		case info.Kind == lts.True || info.Kind == lts.False:
			log = append(log, fmt.Sprint(info.Pos.Line, strings.TrimPrefix(info.Name(), info.Site)))
		}
	}
	return log, false
}

func randomStream(random *rand.Rand) (stream []int64, text string) {
	for range 2000 {
		v := random.Int64N(9) - 3
		if random.IntN(4) == 0 {
			v = int64(random.Uint64()) >> random.IntN(64)
		}
		stream = append(stream, v)
	}
	return stream, strings.Trim(fmt.Sprint(stream), "[]")
}

// TestAgainstGCC compares outputs and decisions. Past undefined behaviour
// nothing can be compared, but gcc must not trap before sempath has seen it.
func TestAgainstGCC(t *testing.T) {
	programs := make([]string, *programCount)
	for i := range programs {
		programs[i] = randomProgram(uint64(*firstSeed + i))
	}
	executable := compile(t, programs)
	var refused, runs, undefinedRuns, trapped, compared int
	for i, program := range programs {
		seed := *firstSeed + i
		source := "#include \"harness.h\"\n" + strings.ReplaceAll(program, "@", "")
		p, err := c.Parse("random.c", source, c.Options{Includes: []string{"testdata"}})
		if err != nil {
			require.ErrorContains(t, err, "in an order that C leaves open", "seed %d:\n%s", seed, source)
			refused++
			continue
		}
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		for range 3 {
			stream, stdin := randomStream(random)
			command := exec.Command(executable, fmt.Sprint(i))
			command.Stdin = strings.NewReader(stdin)
			out, trap := command.Output()
			want := strings.Fields(string(out))
			got, undefined := observe(p, stream)
			if undefined {
				want = want[:min(len(want), len(got))]
				undefinedRuns++
			}
			if trap != nil {
				trapped++
			}
			require.Equal(t, strings.Join(want, " "), strings.Join(got, " "), "seed %d:\n%s", seed, source)
			require.True(t, undefined || trap == nil, "seed %d: only gcc sees undefined behaviour:\n%s", seed, source)
			runs, compared = runs+1, compared+len(got)
		}
	}
	t.Logf("%d programs refused; %d runs, %d undefined, %d trapped by gcc; %d outputs and decisions compared",
		refused, runs, undefinedRuns, trapped, compared)
	assert.Less(t, refused, len(programs)/5)
	assert.Less(t, undefinedRuns, runs/2)
	assert.Greater(t, trapped, undefinedRuns*2/3, "gcc folds some undefined behaviour away, but should see most of it")
}

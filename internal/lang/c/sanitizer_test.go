package c_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine"
	"github.com/sempath/sempath/internal/engine/absint"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/engine/explicit"
	"github.com/sempath/sempath/internal/engine/smt"
	"github.com/sempath/sempath/internal/engine/symbolic"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

var memoryPrograms = flag.Int("memory-programs", 24, "how many random programs with pointers to compare with gcc; a quarter go to the engines")

// Without -frounding-math, gcc turns 0.0 - x into -x for some x that can be 0.
var sanitizers = []string{"-fsanitize=address,null,float-cast-overflow", "-fsanitize-undefined-trap-on-error", "-fno-builtin", "-frounding-math"}

// sanitized runs one program of an executable, and reports whether it was stopped.
func sanitized(executable string, i int, stdin string) (output []string, stopped bool) {
	command := exec.Command(executable, fmt.Sprint(i))
	command.Stdin = strings.NewReader(stdin)
	command.Env = append(os.Environ(), "ASAN_OPTIONS=detect_leaks=0:detect_stack_use_after_return=1:symbolize=0")
	out, err := command.Output()
	return strings.Fields(string(out)), err != nil
}

func lowerRandom(t *testing.T, seed int) (*ir.Program, string) {
	source := "#include \"harness.h\"\n" + strings.ReplaceAll(randomMemoryProgram(uint64(seed)), "@", "")
	p, err := c.Parse("random.c", source, c.Options{Includes: []string{"testdata"}})
	require.NoError(t, err, "seed %d:\n%s", seed, source)
	return p, source
}

// TestAgainstSanitizers wants the same outputs and decisions, and undefined behaviour in the same runs.
func TestAgainstSanitizers(t *testing.T) {
	programs := make([]string, *memoryPrograms)
	for i := range programs {
		programs[i] = randomMemoryProgram(uint64(*firstSeed + i))
	}
	executable := compile(t, programs, sanitizers...)
	var runs, undefinedRuns, compared int
	for i := range programs {
		seed := *firstSeed + i
		p, source := lowerRandom(t, seed)
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		for range 3 {
			stream, stdin := randomStream(random)
			want, stopped := sanitized(executable, i, stdin)
			got, undefined := observe(p, stream)
			if undefined && stopped { // C leaves open whether a call in the same statement comes first
				n := min(len(want), len(got))
				require.LessOrEqual(t, max(len(want), len(got))-n, 2, "seed %d stops elsewhere on %v:\n%s", seed, stream[:6], source)
				want, got = want[:n], got[:n]
				undefinedRuns++
			}
			require.Equal(t, append(want, fmt.Sprint(stopped)), append(got, fmt.Sprint(undefined)), "seed %d on %v:\n%s", seed, stream[:6], source)
			runs, compared = runs+1, compared+len(got)
		}
	}
	t.Logf("%d runs, %d undefined; %d outputs and decisions compared", runs, undefinedRuns, compared)
	assert.Less(t, undefinedRuns, runs/2)
}

// TestGCCAgreesOnMemory checks the expectations of TestMemory.
func TestGCCAgreesOnMemory(t *testing.T) {
	const prologue = "#define P(e) printf(\"%lld\\n\", (long long)(e))\n#define IN ++stream\nstatic int stream;\n" + allHeaders
	dir, cases := t.TempDir(), memoryCases(t)
	args := append([]string{"-std=gnu17", "-w", "-fwhole-program", "-o", filepath.Join(dir, "all")}, sanitizers...)
	write := func(name, content string) {
		args = append(args, filepath.Join(dir, name))
		require.NoError(t, os.WriteFile(args[len(args)-1], []byte(content), 0o600))
	}
	var calls strings.Builder
	for i, test := range cases {
		if !strings.HasPrefix(test.name, "~") {
			entry := fmt.Sprintf("__attribute__((externally_visible)) void case%d(void)", i)
			write(fmt.Sprint(i, ".c"), prologue+strings.Replace(source(test.program), "int main(void)", entry, 1))
			fmt.Fprintf(&calls, "if (atoi(args[1]) == %d) case%[1]d();\n", i)
		}
	}
	write("main.c", allHeaders+"int main(int n, char **args) { setvbuf(stdout, 0, _IOLBF, 0);\n"+calls.String()+"}")
	out, err := exec.Command(findGCC(t), append(args, "-lm")...).CombinedOutput()
	require.NoError(t, err, "%s", out)
	for i, test := range cases {
		if want, cause, _ := strings.Cut(test.want, " ("); !strings.HasPrefix(test.name, "~") {
			got, stopped := sanitized(filepath.Join(dir, "all"), i, "")
			assert.Equal(t, fmt.Sprint(want, cause != ""), fmt.Sprint(strings.Join(got, " "), stopped), test.name)
		}
	}
}

func TestNoEngineContradictsExhaustiveSearch(t *testing.T) {
	var total coverage.Counts
	for i := range *memoryPrograms / 4 {
		whole, source := lowerRandom(t, *firstSeed+i)
		p := whole.Project(lts.Decisions)
		words, complete := oracle.Words(p, 2, 2_000_000)
		require.True(t, complete, source)
		engines := []engine.Engine{absint.New(p), symbolic.New(p), explicit.New(p, vm.Compile(p), nil)}
		if z3, err := exec.LookPath("z3"); err == nil && i%6 == 0 {
			engines = append(engines, smt.New(p, z3))
		}
		for _, e := range engines {
			for entry := range enginetest.Measure(t, p, e, 2, 2).Words(2) {
				total.Add(entry.Status)
				if ran := words.Has(entry.Word); ran && entry.Status == coverage.Infeasible || !ran && entry.Status == coverage.Missing {
					t.Fatalf("seed %d: %T calls %s %s in\n%s", *firstSeed+i, e, p.Graph.Format(entry.Word), entry.Status, source)
				}
			}
		}
	}
	t.Logf("%+v", total)
	assert.Positive(t, min(total.Infeasible, total.Missing))
}

package smt

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/engine/enginetest"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

// The test binary stands in for a solver when fakeVar names a behaviour.
const (
	fakeVar   = "SEMPATH_FAKE_SOLVER"
	parentVar = "SEMPATH_FAKE_PARENT"
)

func TestMain(m *testing.M) {
	switch {
	case os.Getenv(parentVar) != "":
		beParent()
	case os.Getenv(fakeVar) != "":
		beSolver(os.Getenv(fakeVar))
	default:
		os.Exit(m.Run())
	}
}

// beParent starts a solver, prints its process id, and waits to be killed.
func beParent() {
	os.Unsetenv(parentVar)
	if p, err := startProcess(context.Background(), os.Args[0], 0); err == nil && p.lines.Scan() {
		fmt.Println(p.lines.Text())
		time.Sleep(time.Minute)
	}
}

func beSolver(behaviour string) {
	switch behaviour {
	case "crash":
		os.Exit(3)
	case "hang":
		fmt.Println(os.Getpid())
		time.Sleep(time.Minute)
	case "flood":
		for line := strings.Repeat("sat ", 1000); ; {
			fmt.Println(line)
		}
	}
	in := bufio.NewReader(os.Stdin)
	random := rand.New(rand.NewPCG(5, 6))
	var z3 *process
	for count := 0; ; count++ {
		request := readRequest(in)
		checks := strings.Contains(request, "(check-sat")
		reply := "()"
		switch behaviour {
		case "babble":
			reply = "all is (well"
		case "sat", "unsat", "random":
			if checks {
				reply = strings.Replace(behaviour, "random", []string{"sat", "unsat"}[random.IntN(2)], 1) + " (:rlimit 1)"
			}
		default:
			if z3 == nil {
				z3, _ = startProcess(context.Background(), "z3", 1<<30)
			}
			reply, _ = z3.exchange(context.Background(), request, time.Minute)
			reply = corrupt(behaviour, request, reply, count)
		}
		fmt.Println(reply + "\n" + endOfReply)
	}
}

func readRequest(in *bufio.Reader) (request string) {
	for {
		line, err := in.ReadString('\n')
		if err != nil {
			os.Exit(0)
		}
		if strings.Contains(line, endOfReply) {
			return request
		}
		request += line
	}
}

// lastHorn is the latest Horn query that a corrupt solver was asked.
var lastHorn string

// corrupt changes the reply of a real z3, late enough to pass the first puzzles.
func corrupt(behaviour, request, reply string, count int) string {
	saysSat := strings.HasPrefix(reply, "sat")
	switch {
	case behaviour == "crash later" && count == 50:
		os.Exit(3)
	case behaviour == "unsat later" && count > 50 && saysSat,
		behaviour == "unsat but for puzzles" && saysSat && strings.Contains(request, "check-sat-assuming"):
		return "un" + reply
	case strings.HasPrefix(behaviour, "invariant ") && strings.Contains(request, "horn"):
		lastHorn = request
	case strings.HasPrefix(behaviour, "invariant ") && strings.Contains(request, "get-model"):
		reply = "("
		for _, declared := range regexp.MustCompile(`declare-fun (\w+) \((.*)\) Bool`).FindAllStringSubmatch(lastHorn, -1) {
			reply += "(define-fun " + declared[1] + " ("
			for i, sort := range strings.Fields(declared[2]) {
				reply += fmt.Sprintf("(x%d %s)", i, sort)
			}
			invariant := strings.TrimPrefix(behaviour, "invariant ")
			if declared[2] == "" {
				invariant = "true"
			}
			reply += ") Bool " + invariant + ")"
		}
		return reply + ")"
	}
	return reply
}

// The branch is feasible, but too deep for any witness or audit to show it.
const deep = `put := 0; got := 0;
while (true) {
  read c;
  if (c > 0) put := put + 1 else if (got < put) got := got + 1;
  if ([got > put]under) skip;
  if ([put == 100000]deep) skip;
}`

func TestBadSolversCostOnlyAnswers(t *testing.T) {
	for behaviour, note := range map[string]string{
		"crash": "stopped unexpectedly", "hang": "did not answer in time",
		"flood": "makes no sense", "babble": "makes no sense",
		"sat": "z3 gave an answer", "unsat": "is wrong", "random": "z3 gave an answer",
		"unsat later": "z3 gave an answer", "unsat but for puzzles": "z3 gave an answer",
		"invariant true": "is wrong", "invariant false": "is wrong", "invariant (< (+ x0 x1) 100000)": "is wrong",
	} {
		t.Run(behaviour, func(t *testing.T) {
			if strings.Contains(behaviour, " ") {
				realZ3(t)
			}
			t.Setenv(fakeVar, behaviour)
			p := randprog.Lower(deep).Project(lts.Decisions)
			e := New(p, os.Args[0]).(*z3Engine)
			if behaviour == "hang" {
				e.solver.grace, e.solver.slack = 20*time.Millisecond, 0
			}
			report := enginetest.Measure(t, p, e, 1, 6)
			enginetest.Agree(t, p, report)
			assert.Equal(t, coverage.Unknown, entries(p, report)["deep.T"].Status)
			require.Len(t, report.Subject.Notes, 1)
			assert.Contains(t, report.Subject.Notes[0], note)
			assert.Nil(t, e.solver.process)
		})
	}
}

func TestCrashedSolverIsRestarted(t *testing.T) {
	realZ3(t)
	t.Setenv(fakeVar, "crash later")
	p := randprog.Lower(queue).Project(lts.Decisions)
	e := New(p, os.Args[0]).(*z3Engine)
	report := enginetest.Measure(t, p, e, 1, 6)
	assert.Positive(t, e.solver.failures)
	assert.Equal(t, coverage.Infeasible, entries(p, report)["under.T"].Status)
}

func TestAbsentSolver(t *testing.T) {
	absent := filepath.Join(t.TempDir(), "z3")
	p := randprog.Lower(queue)
	report := enginetest.Measure(t, p, New(p, absent), 1, 6)
	require.Len(t, report.Subject.Notes, 1)
	assert.Contains(t, report.Subject.Notes[0], "could not be started")

	p = randprog.Lower("")
	notes := enginetest.Measure(t, p, New(p, absent), 1, 6).Subject.Notes
	require.Len(t, notes, 1, "with nothing to ask, nothing is started")
	assert.Contains(t, notes[0], "nothing to cover")
}

func TestSolverEndsWithContext(t *testing.T) {
	t.Setenv(fakeVar, "hang")
	ctx, cancel := context.WithCancel(t.Context())
	p, err := startProcess(ctx, os.Args[0], 0)
	require.NoError(t, err)
	cancel()
	select {
	case <-p.reaped:
	case <-time.After(30 * time.Second):
		t.Fatal("the solver is still running")
	}
}

func TestSolverEndsWithItsParent(t *testing.T) {
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		t.Skip("only Linux can do this")
	}
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), parentVar+"=1", fakeVar+"=hang")
	out, err := parent.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, parent.Start())
	running := scanProcess(t, out)
	assert.True(t, running())
	require.NoError(t, parent.Process.Kill())
	_ = parent.Wait()
	assert.Eventually(t, func() bool { return !running() }, 30*time.Second, 10*time.Millisecond)
}

// scanProcess reads a process id, and returns a test of whether it is running.
func scanProcess(t *testing.T, r io.Reader) func() bool {
	var pid int
	_, err := fmt.Fscan(r, &pid)
	require.NoError(t, err)
	return func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		return err == nil && !strings.Contains(string(stat), ") Z ")
	}
}

package concurrent

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/lts"
)

// promela translates programs into one model, whose verifier takes the number of one from $PROGRAM.
type promela struct {
	tree                *while.Program
	number              int
	processes, branches strings.Builder
}

func (p *promela) block(block term) (code string) {
	for _, s := range block {
		code += p.statement(s) + ";\n"
	}
	if code == "" {
		return "skip"
	}
	return code
}

func (p *promela) statement(s *while.Stmt) string {
	e, v := "", "v_"+p.tree.Vars[s.Var].Name
	if s.Expr != nil {
		renamed := make([]ir.Var, len(p.tree.Vars))
		for i, variable := range p.tree.Vars {
			renamed[i].Name = "v_" + variable.Name
		}
		e = "(" + ir.Format(s.Expr, renamed) + ")"
	}
	switch s.Kind {
	case while.Assign:
		return v + " = " + e
	case while.Read:
		return fmt.Sprintf("if :: %s = 0 :: %[1]s = 1 fi", v)
	case while.Await:
		return e
	case while.Assert: // A failure ends our runs, so no deadlock may follow it.
		return fmt.Sprintf("atomic { if :: %s :: else -> assert(false); do :: v_a = 1 - v_a od fi }", e)
	case while.If:
		return fmt.Sprintf("if :: %s -> %s :: else -> %s fi", e, p.block(s.Body), p.block(s.Else))
	case while.While:
		return fmt.Sprintf("do :: %s -> %s :: else -> break od; skip", e, p.block(s.Body))
	case while.Atomic:
		return "atomic { " + p.block(s.Body) + " }"
	case while.Par:
		var starts, joined []string
		for _, thread := range s.Body {
			name, body := fmt.Sprintf("p%d_%d", p.number, thread.Thread), p.block(thread.Body)
			fmt.Fprintf(&p.processes, "proctype %s() { %s; busy[%d] = 0 }\n", name, body, thread.Thread)
			starts, joined = append(starts, fmt.Sprintf("busy[%d] = 1; run %s()", thread.Thread, name)), append(joined, fmt.Sprintf("!busy[%d]", thread.Thread))
		}
		if s.Thread == 0 { // which lets the processes die before a loop starts more
			joined = append(joined, "_nr_pr == 1")
		}
		return "atomic { " + strings.Join(starts, "; ") + " }; (" + strings.Join(joined, " && ") + ")"
	case while.Skip, while.Print, while.Thread:
	}
	return "skip"
}

func TestVerdictsAreSpins(t *testing.T) {
	for _, tool := range []string{"spin", "gcc"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(tool, "is not installed")
		}
	}
	const batch = 36 // spin takes 255 kinds of process
	kinds := map[[2]bool]int{}
	for first := uint64(0); first < *seeds; first += batch {
		model, dir, ours := &promela{}, t.TempDir(), map[int][2]bool{}
		for seed := first; seed < min(first+batch, *seeds); seed++ {
			s, tree := open(t, randprog.Parallel(seed), lts.Shared, true)
			report, err := coverage.Measure(t.Context(), s, nil, coverage.Options{K: 1})
			require.NoError(t, err)
			var verdict [2]bool
			for _, fault := range report.Faults() {
				deadlock := s.graph.Format(fault.Word) == "deadlock.fault"
				verdict = [2]bool{verdict[0] || deadlock, verdict[1] || !deadlock}
			}
			model.tree, model.number, ours[int(seed)] = tree, int(seed), verdict
			body := model.block(tree.Body)
			fmt.Fprintf(&model.branches, ":: program == %d -> %s\n", seed, body)
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, "m.pml"), fmt.Appendf(nil, `int program; bit busy[8]; byte v_a, v_x, v_y, v_l0, v_l1, v_l2, v_l3, v_l4, v_l5;
%s init { c_code { now.program = atoi(getenv("PROGRAM")); }; if :: v_a = 0 :: v_a = 1 fi; if %s fi }`, &model.processes, &model.branches), 0o600))
		run := func(seed int, command ...string) string {
			cmd := exec.Command(command[0], command[1:]...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), fmt.Sprint("PROGRAM=", seed))
			output, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", output)
			return string(output)
		}
		run(0, "spin", "-a", "m.pml")
		run(0, "gcc", "-w", "-DSAFETY", "-DNOREDUCE", "-o", "pan", "pan.c")
		for seed, verdict := range ours {
			// An endless atomic block is searched to the depth limit, and has no verdict of its own.
			theirs := [2]bool{
				strings.Contains(run(seed, "./pan", "-w16", "-m5000", "-A"), "invalid end state (at"),
				strings.Contains(run(seed, "./pan", "-w16", "-m5000", "-E"), "assertion violated"),
			}
			require.Equal(t, theirs, verdict, "deadlock and assertion, for seed %d:\n%s", seed, randprog.Parallel(uint64(seed)))
			kinds[verdict]++
		}
	}
	require.GreaterOrEqual(t, len(kinds), 3, "the programs are too alike")
}

package equiv

import (
	"cmp"
	"context"
	"slices"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/program"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

// Patience starts small, since a witness of endless spinning takes as many turns,
// and a number that is squared in each allows few. It grows each time
// that a loop outlasts it and then ends after all.
const (
	firstPatience  = 1 << 2
	patienceGrowth = 1 << 6
	lastPatience   = 1 << 20
)

// Options tune [Pair.Decide]. The zero value gives the defaults of [coverage.Options].
type Options struct {
	Steps  int64 // the bound on each run that replays a test
	Memory int64
	Solver program.Solver
	// Rounds, unless 0, bounds the rounds of the engines. The first takes about
	// a millisecond for each engine, and each further one four times as long.
	Rounds int
}

// joint is the pair as one program.
type joint struct {
	program *ir.Program
	flag    lts.Label
	machine *vm.Machine // nil if the control flow has no way to the flag
}

// joint returns nil if the program would be too large.
func (p *Pair) joint(ctx context.Context, patience int64) *joint {
	if j, built := p.joints[patience]; built {
		return j
	}
	program := p.join(ctx, patience, true)
	if program == nil {
		program = p.join(ctx, patience, false)
	}
	var j *joint
	if program != nil {
		j = newJoint(program)
	}
	if p.joints == nil {
		p.joints = map[int64]*joint{}
	}
	if ctx.Err() == nil {
		p.joints[patience] = j
	}
	return j
}

func newJoint(program *ir.Program) *joint {
	j := &joint{program: program}
	if i := slices.IndexFunc(program.Nodes, func(n ir.Node) bool { return n.Label != lts.Silent }); i >= 0 {
		program.Link()
		j.flag, j.machine = program.Nodes[i].Label, vm.Compile(program)
	}
	return j
}

// keepsInStep reports whether a test provably never raises the flag.
func (j *joint) keepsInStep(ctx context.Context, test ir.Test, steps int64) bool {
	if j.machine == nil {
		return true
	}
	run := runProving(ctx, j.machine, test, steps)
	return run.End != lts.Truncated && len(run.Path.Prefix) == 0
}

// Decide compares the programs on all tests, by running the pair as one program
// through the engines. It works until ctx ends, unless opts.Rounds stops it
// sooner, and may be called again with more. The error is for a missing solver.
func (p *Pair) Decide(ctx context.Context, opts Options) (Result, error) {
	opts.Steps = cmp.Or(opts.Steps, lts.DefaultSteps)
	for {
		j := p.joint(ctx, p.patience)
		if j == nil {
			return unknown(ctx, "the pair is too large to be run as one program", true), nil
		}
		entry, final, err := j.ask(ctx, opts)
		switch {
		case err != nil:
			return Result{}, err
		case entry.Status == coverage.Infeasible && p.patience > 0:
			return Result{Verdict: Equivalent, Reason: entry.Reason}, nil
		case entry.Status == coverage.Infeasible:
			return unknown(ctx, "they agree wherever their loops end, but those are not proved to end", true), nil
		case entry.Status != coverage.Missing:
			return unknown(ctx, "neither a test nor a proof was found", final), nil
		}
		switch result := p.replay(ctx, j, *entry.Witness, opts.Steps); {
		case result.Verdict == Differs:
			return result, nil
		case p.patience == 0 || ctx.Err() != nil:
			return unknown(ctx, "they may differ on "+entry.Witness.String()+", but "+result.Reason, true), nil
		case result.Verdict == Equivalent && p.patience < lastPatience:
			p.patience *= patienceGrowth
		default:
			p.patience = 0 // no proof is left to find, but a difference may be
		}
	}
}

func unknown(ctx context.Context, reason string, final bool) Result {
	if ctx.Err() != nil {
		return Result{Verdict: Unknown, Reason: "time ran out"}
	}
	return Result{Verdict: Unknown, Reason: reason, Final: final}
}

// ofTheFlag matches what an engine's reason says of the flag, which the user has never seen.
var ofTheFlag = text.Pattern(`^(no run [^:]*: )?`)

// ask has the engines decide whether the flag is feasible, and says whether they have given up.
func (j *joint) ask(ctx context.Context, opts Options) (entry coverage.Entry, final bool, err error) {
	if j.machine == nil {
		return coverage.Entry{Status: coverage.Infeasible, Reason: "the change can reach no output, read or ending"}, true, nil
	}
	subject, err := program.New(j.program, program.Options{Solver: opts.Solver})
	if err != nil {
		return entry, false, err
	}
	const never = 1 << 62 // the caller's context keeps the time
	entry, more := subject.Reach(ctx, j.flag, opts.Rounds, coverage.Options{Steps: opts.Steps, Memory: opts.Memory, Timeout: never})
	entry.Reason = "run as one program, the pair never differs" + ofTheFlag().ReplaceAllString(entry.Reason, ": ")
	return entry, !more, nil
}

// shortStream is the most events that are easier to read than a cycle.
const shortStream = 40

// replay runs a witness of the flag on both programs. Its stream is cut at the
// flag, where one of them may be about to read.
func (p *Pair) replay(ctx context.Context, j *joint, witness lts.Test, steps int64) Result {
	run, _ := j.machine.Run(ctx, witness, lts.RunOptions{Steps: steps}, nil)
	offered, _ := j.program.Decode(witness) // the ledger has checked it
	steps = max(steps, witness.Steps)
	if run.Reads > shortStream && len(offered.Cycle) > 0 {
		if result := p.Try(ctx, offered, min(steps, 8*run.Steps)); result.Verdict == Differs && p.firstTakes(ctx, offered, steps) {
			return result
		}
	}
	return p.Run(ctx, offered.Cut(run.Reads), steps)
}

// firstTakes reports whether the first program refuses no value of a test within so many steps.
func (p *Pair) firstTakes(ctx context.Context, test ir.Test, steps int64) bool {
	if everyReadTakes(p.first, slices.Concat(test.Stream, test.Cycle)) {
		return true
	}
	run, _ := vm.Compile(p.first).Run(ctx, p.first.Encode(test), lts.RunOptions{Steps: steps}, nil)
	return !run.Rejected
}

func everyReadTakes(p *ir.Program, events []arith.Int) bool {
	return !slices.ContainsFunc(p.Nodes, func(n ir.Node) bool {
		return n.Action == ir.Read && slices.ContainsFunc(events, func(x arith.Int) bool { return !n.Range.Contains(x) })
	})
}

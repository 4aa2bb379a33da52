package vm_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest"
	"github.com/sempath/sempath/internal/ir/irtest/oracle"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

var seeds = flag.Uint64("seeds", 1000, "how many random programs of each kind to run")

func TestRunsAgreeWithTheOracle(t *testing.T) {
	ends := map[lts.End]int{}
	for seed := range *seeds {
		r := rand.New(rand.NewPCG(seed, 2))
		source := randprog.Source(seed)
		for _, p := range []*ir.Program{
			randprog.Lower(source).Project(lts.Alphabet(seed % 2)), randprog.Lower(randprog.Unbounded(source)),
			irtest.Program(seed, false), irtest.Program(seed, true),
		} {
			opts := lts.RunOptions{K: r.IntN(6), Steps: 1 + r.Int64N(1<<r.IntN(11))}
			ends[agree(t, p, randomTest(r, p), opts).End]++
		}
	}
	for _, end := range []lts.End{lts.Terminated, lts.Faulted, lts.Diverges, lts.Waiting, lts.Truncated} {
		require.Greater(t, ends[end], 20, end)
	}
}

func TestAReplayerAddsExactlyTheWordsOfEachRun(t *testing.T) {
	vm.SetMinChain(t, 1)
	shared := 0
	for seed := range *seeds / 5 {
		r := rand.New(rand.NewPCG(seed, 5))
		p := randprog.Lower(randprog.Source(seed)).Project(lts.Alphabet(seed % 2))
		m, k := vm.Compile(p), 1+r.IntN(5)
		replayer := m.NewReplayer(nil)
		var last, want *kwords.Set
		for range 8 {
			test, opts := randomTest(r, p), lts.RunOptions{K: k, Steps: 1 + r.Int64N(500), WordsOnly: true}
			_, own := m.Run(t.Context(), test, opts, nil)
			if _, got := replayer.Run(t.Context(), test, opts); got == last {
				shared++
			} else {
				last, want = got, kwords.NewSet(k)
			}
			want.Merge(own, nil)
			require.Equal(t, want.NumIDs(), last.NumIDs(), seed)
			for _, w := range allWords(want) {
				require.True(t, last.Has(w), seed)
			}
		}
	}
	require.Greater(t, shared, 500)
}

func randomTest(r *rand.Rand, p *ir.Program) lts.Test {
	var test ir.Test
	bounded := p.Inputs[0].Range.Bounded
	for _, input := range p.Inputs {
		test.Inputs = append(test.Inputs, input.Range.Wrap(irtest.Number(r, true)))
	}
	events := func(count int) (values []arith.Int) {
		for range count {
			value := irtest.Number(r, true)
			if bounded {
				value = arith.Of(int64(r.IntN(3)/2 - r.IntN(8)/7))
			}
			values = append(values, value)
		}
		return values
	}
	test.Stream, test.Cycle = events(r.IntN(6)), events(r.IntN(4))
	return p.Encode(test)
}

// agree runs a test on the machine, and checks all that it says against the oracle.
func agree(t *testing.T, p *ir.Program, test lts.Test, opts lts.RunOptions) lts.Run {
	t.Helper()
	about := lazy(func() string { return fmt.Sprintf("%s with %+v in\n%s", test, opts, p) })
	got, gotWords := vm.Compile(p).Run(t.Context(), test, opts, nil)
	stem, end, repeats := firstRepeat(p, test, opts.Steps)
	require.Equal(t, repeats, got.End == lts.Diverges, "%s", about)
	want, wantWords := oracle.Run(p, test, opts)
	if repeats {
		upTo := func(steps int64) (lts.Run, *kwords.Set) {
			if steps == 0 {
				return lts.Run{}, nil
			}
			return oracle.Run(p, test, lts.RunOptions{K: opts.K, Steps: steps})
		}
		prefix, _ := upTo(stem)
		once, _ := upTo(end)
		want, wantWords = upTo(end + int64(opts.K)*(end-stem))
		want, _ = upTo(max(end, want.LastNewWordAt))
		want.End, want.MoreOutput = lts.Diverges, once.Outputs > prefix.Outputs
		want.Path = lts.NewPath(prefix.Path.Prefix, once.Path.Prefix[len(prefix.Path.Prefix):])
	}
	require.Equal(t, got.End != lts.Terminated && got.End != lts.Waiting, got.Reason != "", "%s", about)
	want.Reason, want.At = got.Reason, got.At
	isFault := func(l lts.Label) bool { return p.Graph.Info(l).Kind == lts.Fault }
	want.Path.Unpadded = want.End == lts.Faulted && !slices.ContainsFunc(want.Path.Prefix, isFault)
	require.Equal(t, want, got, "%s", about)
	require.Equal(t, allWords(wantWords), allWords(gotWords), "%s", about)

	opts.WordsOnly = true
	bare, bareWords := vm.Compile(p).Run(t.Context(), test, opts, nil)
	bare.Path, bare.Output = got.Path, got.Output
	require.Equal(t, got, bare, "%s", about)
	require.Equal(t, allWords(wantWords), allWords(bareWords), "%s", about)
	for id := kwords.Empty + 1; int(id) < gotWords.NumIDs(); id++ {
		require.Equal(t, wantWords.Arrival(id), gotWords.Arrival(id), "%s", about)
	}
	return got
}

type lazy func() string

func (l lazy) String() string { return l() }

func allWords(s *kwords.Set) (words []kwords.Word) {
	for length := 1; length <= s.K(); length++ {
		words = slices.AppendSeq(words, s.Words(length))
	}
	return words
}

// firstRepeat remembers every state of a run to find the first that comes twice.
func firstRepeat(p *ir.Program, test lts.Test, bound int64) (first, second int64, found bool) {
	decoded, _ := p.Decode(test)
	type key struct {
		state    string
		position int
	}
	seen := map[key]int64{}
	state, position := p.Start(decoded.Inputs), 0
	for step := int64(0); step <= bound && state.At != lts.Exit; step++ {
		k := key{state.Key(), position}
		if earlier, ok := seen[k]; ok {
			return earlier, step, true
		}
		seen[k] = step
		event, offered := decoded.Event(int64(position))
		if n := p.Nodes[state.At]; n.Action == ir.Read {
			if !offered || !n.Range.Contains(event) {
				break
			}
			if position++; position == test.NumEvents() {
				position = len(test.Stream)
			}
		}
		if effect := p.Step(state, event); effect.Failure.Cause != ir.OK {
			break
		}
	}
	return 0, 0, false
}

package pga

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/lts"
)

// plain follows the rules of sections 7.5 and 8 by dropping instructions from
// the front of a text. It shares nothing with the parser or the lowering.
type plain struct {
	threads []plainThread // in the order of their turns
	bits    map[string]bool
	outputs []string
	fault   string // the label of an improper termination that comes next
	end     lts.End
}

type plainThread struct {
	name       string
	rest, tail []numbered // rest; tail^ω
}

type numbered struct{ site, text string }

func (t plainThread) drop(n int) plainThread {
	for ; n > 0 && len(t.rest) > 0; n-- {
		if t.rest = t.rest[1:]; len(t.rest) == 0 {
			t.rest = t.tail
		}
	}
	return t
}

// pending returns the call that waits for a reply from the environment, if any.
func (p plain) pending() string {
	if p.end != "" || p.fault != "" {
		return ""
	}
	call := strings.TrimLeft(p.threads[0].rest[0].text, "+-")
	if strings.HasPrefix(call, "env.") {
		return call
	}
	return ""
}

// step makes one transition. Only a pending call uses the reply.
func (p plain) step(reply bool) (next plain, label string, finalValues []lts.Value) {
	if p.fault != "" {
		return plain{end: lts.Faulted}, p.fault, nil
	}
	t, others := p.threads[0], slices.Clone(p.threads[1:])
	u := t.rest[0]
	if u.text == "!" {
		if p.threads = others; len(others) == 0 {
			p.end = lts.Terminated
			for _, name := range p.outputs {
				finalValues = append(finalValues, lts.Value(name)+"="+spellBit(p.bits[name]))
			}
		}
		return p, u.site, finalValues
	}
	if digits, isJump := strings.CutPrefix(u.text, "#"); isJump {
		n, _ := strconv.Atoi(digits)
		if t = t.drop(n); n == 0 || len(t.rest) == 0 {
			return plain{end: lts.Faulted}, u.site + ".fault", nil
		}
		p.threads = append([]plainThread{t}, others...)
		return p, u.site, nil
	}
	if focus, method, _ := strings.Cut(strings.TrimLeft(u.text, "+-"), "."); focus != "env" {
		if focus == "own" {
			focus = t.name + focus
		}
		p.bits = maps.Clone(p.bits)
		reply, p.bits[focus] = serve(method, p.bits[focus])
	}
	label, skipped := u.site, 0
	if u.text[0] == '+' || u.text[0] == '-' {
		if label += map[bool]string{true: ".T", false: ".F"}[reply]; reply != (u.text[0] == '+') {
			skipped = 1
		}
	}
	switch t = t.drop(1 + skipped); {
	case len(t.rest) > 0:
		p.threads = append(others, t)
	case label == u.site:
		return plain{end: lts.Faulted}, u.site + ".fault", nil
	default:
		p.fault = u.site + ".fault"
	}
	return p, label, nil
}

func serve(method string, old bool) (reply, value bool) {
	switch method {
	case "get":
		return old, old
	case "com":
		return !old, !old
	case "set:0", "set:1":
		return method == "set:1", method == "set:1"
	}
	results := map[byte]bool{'1': true, 'i': old, 'c': !old}
	return results[method[0]], results[method[2]]
}

func spellBit(b bool) lts.Value { return map[bool]lts.Value{true: "1", false: "0"}[b] }

func (p plain) with(a, b bool) plain {
	p.bits = map[string]bool{"a": a, "b": b}
	return p
}

// run takes at most so many steps.
func (p plain) run(test lts.Test, steps int) (labels []string, output []lts.Value, reads int64, end lts.End) {
	for p.end == "" && len(labels) < steps {
		reply, offered := test.Event(reads)
		if call := p.pending(); call != "" {
			if output = append(output, lts.Value(call)); !offered {
				return labels, output, reads, lts.Waiting
			}
			reads++
		}
		next, label, finalValues := p.step(reply == "1")
		p, labels, output = next, append(labels, label), append(output, finalValues...)
	}
	return labels, output, reads, cmp.Or(p.end, lts.Truncated)
}

// words returns L^k, by visiting every state with every window.
func (p plain) words(k int) map[string]bool {
	words, visited := map[string]bool{}, map[string]bool{}
	var visit func(p plain, window []string)
	visit = func(p plain, window []string) {
		if len(window) == k {
			if window[0] == "ε" {
				return
			}
			words[strings.Join(window, " ")], window = true, window[1:]
		}
		key := fmt.Sprint(p.bits, p.fault, p.end, window)
		for _, t := range p.threads {
			key += t.rest[0].site
		}
		if visited[key] {
			return
		}
		if visited[key] = true; p.end != "" {
			visit(p, slices.Concat(window, []string{"ε"}))
			return
		}
		for _, reply := range []bool{false, true} {
			next, label, _ := p.step(reply)
			visit(next, slices.Concat(window, []string{label}))
		}
	}
	for inputs := range 4 {
		visit(p.with(inputs&1 != 0, inputs&2 != 0), nil)
	}
	return words
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func randomInstruction(r *rand.Rand) string {
	switch sign := pick(r, "", "+", "-"); r.IntN(12) {
	case 0:
		return "!"
	case 1, 2:
		return "#" + pick(r, "0", "1", "2", "2", "2", "3", "3", "4", "7", "23")
	case 3, 4, 5, 6:
		return sign + "env." + pick(r, "m", "n", "get")
	default:
		general := pick(r, "0", "1", "i", "c") + "/" + pick(r, "0", "1", "i", "c")
		return sign + pick(r, "a", "b", "out", "shared", "own") + "." + pick(r, "get", "com", "set:0", "set:1", general, general)
	}
}

func randomThread(r *rand.Rand, name string) (plainThread, string) {
	t, parts := plainThread{name: name}, []string{}
	add := func(texts []string, times int) {
		for _, text := range slices.Repeat(texts, times) {
			t.rest = append(t.rest, numbered{strings.TrimPrefix(fmt.Sprint(name, ".i", len(t.rest)+1), "."), text})
		}
	}
	some := func(most int) (texts []string) {
		for range 1 + r.IntN(most) {
			texts = append(texts, randomInstruction(r))
		}
		return texts
	}
	if texts, times := some(3), r.IntN(3); times > 0 {
		add(texts, times)
		parts = append(parts, fmt.Sprintf("(%s)^%d", strings.Join(texts, "; "), times))
	}
	texts, ending := some(5), r.IntN(5)
	if ending < 2 {
		texts = append(texts, "!", "!")
	}
	add(texts, 1)
	last := strings.Join(texts, ";\n")
	if ending > 2 {
		t.tail, last = t.rest[len(t.rest)-len(texts):], "("+last+")^"+pick(r, "ω", "w")
	}
	return t, "aux own\n" + strings.Join(append(parts, last), "; ")
}

func randomFile(r *rand.Rand) (plain, string) {
	p, source := plain{outputs: []string{"out", "b"}}, "input a, b; output out, b; aux shared\n"
	names := pick(r, []string{""}, []string{"p", "q"}, []string{"p", "q", "r"})
	for _, name := range names {
		t, body := randomThread(r, name)
		if p.threads = append(p.threads, t); name != "" {
			body = "thread " + name + " { " + body + " }\n"
		}
		source += body
	}
	return p, source
}

func randomReplies(r *rand.Rand, most int) (replies []lts.Value) {
	for range r.IntN(most + 1) {
		replies = append(replies, spellBit(r.IntN(2) == 0))
	}
	return replies
}

func TestRunsAreThoseOfThePlainRules(t *testing.T) {
	ends := map[lts.End]int{}
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 0))
		p, source := randomFile(r)
		s := subjectOf(t, source, lts.AllLabels)
		for range 4 {
			a, b, bound := r.IntN(2) == 0, r.IntN(2) == 0, pick(r, 5, 400, 400, 400)
			test := lts.Test{Inputs: map[string]lts.Value{"a": spellBit(a), "b": spellBit(b)}, Stream: randomReplies(r, 5), Cycle: randomReplies(r, 2)}
			about := fmt.Sprintf("seed %d, -t '%s':\n%s", seed, test, source)
			run, _ := s.Run(t.Context(), test, lts.RunOptions{Steps: int64(bound)})
			labels, output, reads, end := p.with(a, b).run(test, bound)
			ends[run.End]++

			traced := []string{}
			s.Trace(test, int64(bound), func(step lts.Transition) bool {
				traced = append(traced, s.Graph().Info(step.Edge.Label).Name())
				return true
			})
			require.Equal(t, append([]string{}, labels...), traced, about)
			if run.End == lts.Diverges {
				labels, output, _, end = p.with(a, b).run(test, 1000)
				require.Equal(t, lts.Truncated, end, about)
				require.Equal(t, labels, s.Graph().Names(slices.Concat(run.Path.Prefix, slices.Repeat(run.Path.Cycle, 1000)))[:1000], about)
				if run.MoreOutput {
					output = output[:len(run.Output)]
				}
				require.Equal(t, output, run.Output, about)
				continue
			}
			require.Equal(t, end, run.End, about)
			require.Equal(t, traced, s.Graph().Names(run.Path.Prefix), about)
			require.Equal(t, output, run.Output, about)
			require.Equal(t, []int64{int64(len(labels)), int64(len(output)), reads}, []int64{run.Steps, run.Outputs, run.Reads}, about)
		}
	}
	for end := range flags {
		require.Greater(t, ends[end], 100, "too few runs end as %s for the test to say much", end)
	}
}

func TestWordsAreThoseOfThePlainRules(t *testing.T) {
	for seed := range uint64(90) {
		p, source := randomFile(rand.New(rand.NewPCG(seed, 1)))
		k := 1 + int(seed%3)
		report, err := coverage.Measure(t.Context(), subjectOf(t, source, lts.AllLabels), nil, coverage.Options{K: k})
		require.NoError(t, err)
		found := map[string]bool{}
		for e := range report.Words(k) {
			if e.Status != coverage.Infeasible {
				found[report.Graph.Format(e.Word)] = e.Status == coverage.Missing
			}
		}
		require.Equal(t, p.words(k), found, "seed %d, k=%d:\n%s", seed, k, source)
		require.Empty(t, report.Contradictions)
	}
}

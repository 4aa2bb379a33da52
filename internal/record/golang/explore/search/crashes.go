package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/mutator"
	"github.com/sempath/sempath/internal/record/golang/explore/pool"
	"github.com/sempath/sempath/internal/record/golang/explore/source"
	"github.com/sempath/sempath/internal/text"
)

// Crash is a panic, a fatal error or a hang.
type Crash struct {
	What string
	At   Place
	Seed uint64 // with which it comes about
	source.Test
}

// Patience is how many times the usual cap on ticks a test must use up to count as a hang.
const Patience = 300

// cause tells crashes apart: by the function, and the message less its numbers.
type cause struct{ function, what string }

// suspect is the best trial so far that ends in some way.
type suspect struct {
	trial.Trial
	outcome      *trial.Outcome
	misuse, size int
}

var (
	details = text.Pattern(`-?\d+|".*"|\[.*\]| with (length|capacity)`)
	// ofSynctest matches the complaints that only virtual time brings.
	ofSynctest = text.Pattern(`synctest|bubble|all goroutines are asleep`)
)

// site returns the frame of the package in which a trial went wrong, unless it was meant to.
func (s *searcher) site(steps trial.Sequence, o *trial.Outcome) (site trial.Frame, ok bool) {
	stack := o.Stack
	for i, f := range o.Stack { // of several panics, the first is the last in the stack
		if f.Func == "runtime.gopanic" {
			stack = o.Stack[i+1:]
		}
	}
	own := slices.DeleteFunc(slices.Clone(stack), func(f trial.Frame) bool { _, ok := s.Place(f); return !ok })
	if last := s.Model.Ops[steps[len(steps)-1].Op]; last.Role == api.Fuzz && (o.End == trial.Failed || o.End == trial.Panicked && len(own) == 0) {
		return trial.Frame{Func: last.Name}, true
	}
	if len(own) == 0 || o.End == trial.Failed || ofSynctest().MatchString(o.What) {
		return site, false
	}
	if strings.Contains(o.What, "stack overflow") || o.End == trial.Spun && len(stack) > 80 {
		// Where a recursion is cut off is chance.
		own = own[len(own)/2:]
		return slices.MinFunc(own, func(a, b trial.Frame) int { return cmp.Or(cmp.Compare(a.Func, b.Func), a.Line-b.Line) }), true
	}
	if o.End == trial.Panicked || o.End == trial.Died {
		place, _ := s.Place(own[0])
		if !o.Runtime && s.deliberate(stack) || place.Documented || o.End == trial.Panicked && s.Model.Ops[steps[len(steps)-1].Op].Panics {
			return site, false
		}
	}
	return own[0], true
}

// deliberate reports whether a call of panic was the package's own choice, and not the standard library's complaint.
func (s *searcher) deliberate(stack []trial.Frame) bool {
	f := stack[0]
	return !s.Standard(f) || strings.HasPrefix(f.Func, "log.") || strings.Contains(f.Func, ".Must")
}

func causeOf(site trial.Frame, o *trial.Outcome) cause {
	what := details().ReplaceAllString(strings.TrimPrefix(o.What, "panic: "), "")
	if o.End != trial.Panicked && o.End != trial.Died || strings.Contains(what, "stack overflow") {
		what = "it does not end"
	}
	return cause{site.Func, strings.Replace(what, "slice bounds", "index", 1)}
}

// suspect notes a trial that ended badly, if it is the best for its cause.
func (s *searcher) suspect(t trial.Trial, o *trial.Outcome) {
	// One fault may end a tenth of all trials. After many, only a sample is looked at.
	const many = 200
	var top trial.Frame
	if at := slices.IndexFunc(o.Stack, func(f trial.Frame) bool { _, own := s.Place(f); return own }); at >= 0 {
		top = o.Stack[at]
	}
	if s.ended[top]++; s.ended[top] > many && s.ended[top]%16 != 0 {
		return
	}
	site, ok := s.site(t.Steps, o)
	if !ok {
		return
	}
	c, now := causeOf(site, o), &suspect{Trial: t, outcome: o, misuse: s.misuse(t.Steps, o), size: t.Steps.Size()}
	if old := s.causes[c]; old == nil || cmp.Or(now.misuse-old.misuse, now.size-old.size) < 0 {
		s.causes[c] = now
	}
}

// confirmCrashes shrinks each suspect, and runs it again in a new process with the caps raised.
func (s *searcher) confirmCrashes(ctx context.Context) error {
	s.begin("shrinking crashes")
	causes := slices.SortedFunc(maps.Keys(s.causes), func(a, b cause) int { return cmp.Or(cmp.Compare(a.function, b.function), cmp.Compare(a.what, b.what)) })
	crashes, confirmed := make([]*Crash, len(causes)), make([]cause, len(causes))
	err := s.each(ctx, len(causes), func(w *pool.Worker, i int) (err error) {
		defer w.Close()
		crashes[i], confirmed[i], err = s.confirm(ctx, w, s.causes[causes[i]])
		return err
	})
	for i, crash := range crashes {
		if crash != nil && !slices.Contains(confirmed[:i], confirmed[i]) {
			s.Crashes = append(s.Crashes, *crash)
		}
	}
	slices.SortStableFunc(s.Crashes, func(a, b Crash) int { return a.Steps.Size() - b.Steps.Size() })
	s.Crashes = s.withoutEchoes(s.Crashes)
	return err
}

// withoutEchoes keeps the first of the panics that have one message and differ only in their last call:
// the calls before it left an object in a state that many methods trip over. So it is with those that need an object of no size.
func (s *searcher) withoutEchoes(crashes []Crash) (kept []Crash) {
	sameStart := func(a, b trial.Step) bool { return a.Op == b.Op && slices.EqualFunc(a.Args, b.Args, trial.Value.Equal) }
	for _, c := range crashes {
		if !slices.ContainsFunc(kept, func(first Crash) bool {
			if empty := s.madeEmpty(first.Steps); empty != nil && empty == s.madeEmpty(c.Steps) {
				return true
			}
			n := len(first.Steps) - 1
			return n > 0 && len(c.Steps) > n && slices.EqualFunc(first.Steps[:n], c.Steps[:n], sameStart) && len(first.Steps[n-1].Args) > 0 &&
				first.What == c.What && s.Model.Ops[c.Steps[len(c.Steps)-1].Op].Receiver == s.Model.Ops[first.Steps[n].Op].Receiver
		}) {
			kept = append(kept, c)
		}
	}
	return kept
}

// madeEmpty returns the type of an object that a shrunk sequence must construct of nothing but 0 or no bytes, if there is one.
func (s *searcher) madeEmpty(steps trial.Sequence) *api.Type {
	for _, step := range steps[:len(steps)-1] {
		if op := s.Model.Ops[step.Op]; op.Constructs() && len(step.Args) == 1 && mutator.IsEmpty(s.Model, step.Args[0]) {
			return op.Results[0].Type
		}
	}
	return nil
}

func (s *searcher) confirm(ctx context.Context, w *pool.Worker, c *suspect) (_ *Crash, _ cause, err error) {
	site, _ := s.site(c.Steps, c.outcome)
	like := &trial.Outcome{End: c.outcome.End}
	if site.File != "" {
		if like.Stack = []trial.Frame{site}; like.End != trial.Panicked {
			like.Stack[0].Line = 0
		}
	}
	if like.End == trial.TimedOut && c.misuse > 0 {
		return nil, cause{}, nil
	}
	c.Steps, err = s.shrink(ctx, w, c.Trial, trial.Request{Mode: trial.First, Like: like}, func(steps trial.Sequence) bool {
		return s.misuse(steps, c.outcome) <= c.misuse
	})
	if err != nil || s.misuse(c.Steps, c.outcome) > 0 {
		return nil, cause{}, err
	}
	w.Close()
	outcomes, err := w.Do(ctx, trial.Request{Mode: trial.Observe, Trials: []trial.Trial{c.Trial}, Patience: Patience})
	if err != nil {
		return nil, cause{}, err
	}
	o := &outcomes[0].Outcome
	site, ok := s.site(c.Steps, o)
	what := Describe(o)
	if !ok || what == "" || s.misuse(c.Steps, o) > 0 {
		return nil, cause{}, nil
	}
	crash := &Crash{What: what, Seed: c.Seed, Test: source.Test{Steps: c.Steps, Outcome: *o, Crashes: true}}
	if crash.At, ok = s.Place(site); !ok {
		crash.At = s.Targets[site.Func]
	}
	if n := len(c.Steps) - 1; o.End >= trial.Died && n > 0 { // its traits died with the worker
		if outcomes, err = w.Do(ctx, trial.Request{Mode: trial.Observe, Trials: []trial.Trial{{Steps: c.Steps[:n], Seed: c.Seed}}}); err == nil {
			crash.Outcome.Traits, crash.Outcome.Woke = outcomes[0].Traits, outcomes[0].Woke
		}
	}
	if crash.Outcome.Results = nil; o.End == trial.Died && strings.HasPrefix(o.What, "panic") { // of a goroutine, which the test must wait for
		crash.Outcome.Traits |= trial.Concurrent
	}
	return crash, causeOf(site, o), err
}

// Describe says how a trial crashed, or nothing if it did not.
func Describe(o *trial.Outcome) string {
	switch o.End {
	case trial.Panicked:
		return "panic: " + o.What
	case trial.Died:
		return o.What
	case trial.Failed:
		return "the fuzz target fails"
	case trial.Deadlocked:
		return "hang: it waits for a mutex that is never unlocked"
	case trial.Spun:
		return fmt.Sprintf("hang: still running after %d million steps", Patience/10)
	case trial.TimedOut:
		return "hang: it does not return"
	case trial.OutOfMemory:
		return "out of memory: it goes on allocating, or starting goroutines"
	case trial.Done, trial.Stopped, trial.Blocked, trial.Outlasted, trial.Unsteady:
	}
	return ""
}

// Package mutator makes sequences of calls at random, changes them, and lists the ways to make them smaller.
package mutator

import (
	"math/rand/v2"
	"slices"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/seeds"
)

// MaxSteps bounds a sequence, less its checks.
const MaxSteps = 24

// Mutator makes sequences for one package. It serves one goroutine.
type Mutator struct {
	model *api.Model
	seeds *seeds.Seeds
	rng   *rand.Rand
	// Shun is, for each op, the chance of passing it over. Blocks says that it has been seen to block.
	Shun   []float64
	Blocks []bool
	// DiesOfNil says that it had a nil argument in a trial that killed its worker.
	DiesOfNil []bool
}

// New returns a mutator that draws on rng.
func New(model *api.Model, seeds *seeds.Seeds, rng *rand.Rand) *Mutator {
	n := len(model.Ops)
	return &Mutator{model: model, seeds: seeds, rng: rng, Shun: make([]float64, n), Blocks: make([]bool, n), DiesOfNil: make([]bool, n)}
}

func (m *Mutator) percent(p int) bool { return m.rng.IntN(100) < p }

func pick[T any](m *Mutator, from []T) T { return from[m.rng.IntN(len(from))] }

// few returns a number from 0 to limit, each less likely than the one before.
func (m *Mutator) few(limit int) (n int) {
	for n < limit && m.percent(60) {
		n++
	}
	return n
}

// builder adds steps to a sequence.
type builder struct {
	*Mutator
	steps  trial.Sequence
	nextID int
	theme  *seeds.Theme
	used   seeds.Pool // the values of the whole sequence so far
}

// resume returns a builder that knows the steps so far, and draws no random number.
func (m *Mutator) resume(s trial.Sequence) *builder {
	b := &builder{Mutator: m, steps: s, theme: &m.seeds.Tests}
	for _, step := range s {
		b.nextID = max(b.nextID, step.ID+1)
	}
	return b
}

func (m *Mutator) builder(s trial.Sequence) *builder {
	b := m.resume(s)
	if len(m.seeds.Themes) > 0 && m.percent(85) {
		b.theme = pick(m, m.seeds.Themes)
	}
	s.Walk(b.remember)
	return b
}

// Fresh returns a new sequence.
func (m *Mutator) Fresh() trial.Sequence {
	b := m.builder(nil)
	for calls := 1 + m.few(12) + m.few(6); len(b.steps) == 0 || calls > 0 && len(b.steps) < MaxSteps/2; calls-- {
		b.extend()
	}
	return b.done()
}

// done returns the sequence. A fuzz target's input stands alone, as that is how it is written.
func (b *builder) done() trial.Sequence {
	if at := slices.IndexFunc(b.steps, func(s trial.Step) bool { return b.model.Ops[s.Op].Role == api.Fuzz }); at == 0 {
		return b.steps[:1]
	}
	b.steps = slices.DeleteFunc(b.steps, func(s trial.Step) bool { return b.model.Ops[s.Op].Role == api.Fuzz })
	return b.steps[:min(len(b.steps), MaxSteps)]
}

// extend adds a call, mostly on something that the sequence has made.
func (b *builder) extend() {
	if b.model.Sleep != nil && len(b.steps) > 0 && b.percent(8) {
		b.call(b.model.Sleep, nil, 0)
		return
	}
	if objects := b.objects(); len(objects) > 0 && b.percent(85) {
		object := pick(b.Mutator, objects)
		b.call(b.choose(b.model.Table[object.Type].Base().Methods), &object, 0)
		return
	}
	b.call(b.choose(b.model.Entries), nil, 0)
}

// choose picks an op, and is slow to pick one that is shunned or that only reads or sets something.
func (b *builder) choose(ops []*api.Op) (op *api.Op) {
	for range 8 {
		op = pick(b.Mutator, ops)
		if b.rng.Float64() >= b.Shun[op.ID] && (op.Own() && !op.Getter || b.percent(40)) {
			break
		}
	}
	return op
}

// results yields each result that later steps may use.
func (b *builder) results(yield func(trial.Value) bool) {
	for _, step := range b.steps {
		if op := b.model.Ops[step.Op]; !step.Go && !op.Shared && op.Role != api.Inspect {
			for _, r := range op.Results {
				if !yield(trial.Value{Kind: trial.Result, Type: r.Type.ID, Int: int64(step.ID), Index: r.Index}) {
					return
				}
			}
		}
	}
}

// objects lists the results that have ops, once more for each time that one has been a receiver.
func (b *builder) objects() (objects []trial.Value) {
	for v := range b.results {
		t := b.model.Table[v.Type].Base()
		if !slices.ContainsFunc(t.Methods, func(op *api.Op) bool { return !op.Getter || op.Own() }) {
			continue
		}
		objects = append(objects, v)
		for _, step := range b.steps {
			if !t.Basic() && b.model.Ops[step.Op].OnVariable() && SameVariable(step.Args[0], v) {
				objects = append(objects, v)
			}
		}
	}
	return objects
}

// SameVariable reports whether two values are one variable, its address, or what it points to.
func SameVariable(v, w trial.Value) bool {
	v, w = api.VariableOf(v), api.VariableOf(w)
	return v.Kind == trial.Result && w.Kind == trial.Result && v.Int == w.Int && v.Index == w.Index
}

// call adds a step, after any that its arguments need, and returns its ID.
func (b *builder) call(op *api.Op, receiver *trial.Value, depth int) (id int, ok bool) {
	args, ok := b.arguments(op, receiver, depth)
	if !ok {
		return 0, false
	}
	return b.add(trial.Step{Op: op.ID, Args: args, Go: depth == 0 && op.Own() && op.Role != api.Fuzz && b.Blocks[op.ID] && b.percent(50)}), true
}

func (b *builder) add(step trial.Step) (id int) {
	step.ID = b.nextID
	b.nextID++
	b.steps = append(b.steps, step)
	return step.ID
}

func (b *builder) arguments(op *api.Op, receiver *trial.Value, depth int) (args []trial.Value, ok bool) {
	args = make([]trial.Value, len(op.Params))
	given := b.seededCall(op)
	for i := range args {
		slot := op.Slot(i)
		if args[i], ok = b.seededArgument(slot, given); ok {
			continue
		}
		switch {
		case slot.Receiver && receiver != nil:
			args[i], ok = b.fit(*receiver, slot.Type)
		case slot.Receiver:
			args[i], ok = b.variable(slot.Type, depth)
		default:
			args[i], ok = b.other(slot, args[:i], depth), true
		}
		if !ok {
			return nil, false
		}
	}
	return args, true
}

// other mostly returns a value that is none of the earlier arguments, as an object is seldom meant to be given to itself.
func (b *builder) other(slot api.Slot, earlier []trial.Value, depth int) (v trial.Value) {
	for range 6 {
		v = b.value(slot, depth)
		if b.model.Table[v.Type].Basic() || !slices.ContainsFunc(earlier, func(w trial.Value) bool { return SameVariable(v, w) }) {
			break
		}
	}
	return v
}

// Mutate returns a changed copy of s. It may take steps from other.
func (m *Mutator) Mutate(s, other trial.Sequence) trial.Sequence {
	b := m.builder(WithoutChecks(s).Clone())
	for changes := 1 + m.few(4); changes > 0 || len(b.steps) == 0; changes-- {
		at := m.rng.IntN(max(len(b.steps), 1))
		switch roll := m.rng.IntN(100); {
		case len(b.steps) == 0 || roll < 12:
			b.extend()
		case roll < 26:
			b.before(at+1, b.extend)
		case roll < 30:
			b.steps = without(b.steps, at)
		case roll < 37:
			b.repeat(at)
		case roll < 39:
			b.swap(at)
		case roll < 43:
			b.otherOp(at)
		case roll < 47:
			b.splice(WithoutChecks(other))
		default:
			b.changeValue()
		}
	}
	return b.done()
}

// before lets f add steps as if the sequence ended before some step.
func (b *builder) before(at int, f func()) {
	rest := b.steps[at:]
	b.steps = slices.Clip(b.steps[:at])
	f()
	b.steps = append(b.steps, rest...)
}

// without returns s less one step and all that depend on it.
func without(s trial.Sequence, at int) trial.Sequence {
	rest, gone := slices.Clone(s[:at]), []int{s[at].ID}
	for _, step := range s[at+1:] {
		if step.Uses(gone...) {
			gone = append(gone, step.ID)
		} else {
			rest = append(rest, step)
		}
	}
	return rest
}

// repeat runs a step again, later or several times over.
func (b *builder) repeat(at int) {
	step := b.steps[at : at+1].Clone()
	b.before(at+1+b.rng.IntN(len(b.steps)-at), func() {
		for range 1 + b.few(6)*b.rng.IntN(2) {
			b.add(step.Clone()[0])
		}
	})
}

func (b *builder) swap(at int) {
	if at+1 < len(b.steps) && !b.steps[at+1].Uses(b.steps[at].ID) {
		b.steps[at], b.steps[at+1] = b.steps[at+1], b.steps[at]
	}
}

// otherOp gives a step's arguments to another op that takes the like.
func (b *builder) otherOp(at int) {
	step := b.steps[at : at+1].Clone()[0]
	old := b.model.Ops[step.Op]
	for range 20 {
		op := b.choose(b.model.Entries)
		if op == old || op.OnVariable() != old.OnVariable() || op.OnVariable() && op.Params[0].Type.Base() != old.Params[0].Type.Base() {
			continue
		}
		b.before(at+1, func() {
			if _, ok := b.call(op, receiverOf(old, step), 0); !ok {
				return
			}
			args, given := b.steps[len(b.steps)-1].Args, slices.Clone(step.Args)
			for i := range args {
				j := slices.IndexFunc(given, func(v trial.Value) bool { return b.interchangeable(v, op.Params[i].Type) })
				if j >= 0 && !op.Slot(i).Receiver {
					args[i] = given[j]
					args[i].Type = op.Params[i].Type.ID
					given = slices.Delete(given, j, j+1)
				}
			}
		})
		if !slices.ContainsFunc(b.steps, func(s trial.Step) bool { return s.Uses(step.ID) }) && b.percent(70) {
			b.steps = without(b.steps, slices.IndexFunc(b.steps, func(s trial.Step) bool { return s.ID == step.ID }))
		}
		return
	}
}

func (b *builder) interchangeable(v trial.Value, t *api.Type) bool {
	return v.Type == t.ID || v.Kind == trial.Text && t.Literal && (t.Class == api.String || t.Class == api.Bytes)
}

func receiverOf(op *api.Op, step trial.Step) *trial.Value {
	if !op.OnVariable() {
		return nil
	}
	return new(api.VariableOf(step.Args[0]))
}

// splice appends the steps of another sequence, which mostly use this one's objects in place of their own.
func (b *builder) splice(other trial.Sequence) {
	own := slices.Clone(b.steps)
	renamed := map[int64]int64{}
	for _, step := range other.Clone() {
		results := b.model.Ops[step.Op].Results
		twin := slices.IndexFunc(own, func(s trial.Step) bool { return !s.Go && slices.Equal(b.model.Ops[s.Op].Results, results) })
		if len(results) > 0 && len(results[0].Type.Base().Methods) > 0 && twin >= 0 && b.percent(70) {
			renamed[int64(step.ID)] = int64(own[twin].ID)
			own = slices.Delete(own, twin, twin+1)
			continue
		}
		trial.Sequence{step}.Walk(func(v *trial.Value) {
			if v.Kind == trial.Result {
				v.Int = renamed[v.Int]
			}
		})
		renamed[int64(step.ID)] = int64(b.add(step))
	}
}

// changeValue changes one value. A text is the likelier for being long.
func (b *builder) changeValue() {
	var chosen *trial.Value
	var slot api.Slot
	at, total := 0, 0
	for i := range b.steps {
		b.model.Walk(&b.steps[i], func(v *trial.Value, s api.Slot) {
			weight := 4
			if v.Kind == trial.Text {
				weight = 6 + min(len(v.Text), 24)
			} else if s.Receiver || v.Kind == trial.Pointer {
				weight = 1
			}
			if total += weight; b.rng.IntN(total) < weight {
				chosen, slot, at = v, s, i
			}
		})
	}
	if chosen == nil {
		b.extend()
		return
	}
	b.before(at, func() {
		field := chosen.Field
		b.change(chosen, slot)
		chosen.Field = field
	})
}

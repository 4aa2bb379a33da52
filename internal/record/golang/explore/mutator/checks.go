package mutator

import (
	"slices"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/text"
)

// WithoutChecks returns the steps of s that come before its checks.
func WithoutChecks(s trial.Sequence) trial.Sequence {
	if at := slices.IndexFunc(s, func(step trial.Step) bool { return step.Check }); at >= 0 {
		return slices.Clip(s[:at])
	}
	return s
}

// Checks lists the steps that could follow s to look at what it has done, the
// most telling first: for each variable that a later step used, and then for
// the last one made, its fields and its getters.
func (m *Mutator) Checks(s trial.Sequence) (checks trial.Sequence) {
	b := m.resume(s)
	var used, last []trial.Value
	for v := range b.results {
		t := m.model.Table[v.Type]
		if slices.ContainsFunc(s, func(step trial.Step) bool { return !step.Check && step.Uses(int(v.Int)) }) && !t.Basic() && !t.IsError() {
			used = slices.Insert(used, 0, v)
		} else if t.Base().Own && len(t.Base().Methods) > 0 {
			last = []trial.Value{v}
		}
	}
	for i, v := range slices.Concat(used, last) {
		t := m.model.Table[v.Type]
		ops := t.Base().Methods
		if i < len(used) && t.Inspect != nil && (t.Class == api.Bytes || t.Class == api.Pointer && !t.Elem.Is("bytes", "Buffer") || t.Class == api.Map || t.Own && m.mayChange(s, v)) {
			ops = slices.Concat([]*api.Op{t.Inspect}, ops)
		}
		for _, op := range ops {
			if arg, ok := b.fit(v, op.Params[0].Type); ok && op.Getter && slices.ContainsFunc(op.Results, isVisible) && m.Shun[op.ID] < 0.5 {
				checks = append(checks, trial.Step{ID: b.nextID + len(checks), Op: op.ID, Args: []trial.Value{arg}, Check: true})
			}
		}
	}
	return checks
}

// isVisible reports whether a test could assert anything of a result.
func isVisible(result api.Param) bool {
	t := result.Type
	return t.Class != api.Struct || len(t.Fields) > 0 || t.Is("time", "Time")
}

// mayChange reports whether a variable is a struct that a call in s could have changed.
func (m *Mutator) mayChange(s trial.Sequence, variable trial.Value) (may bool) {
	t := m.model.Table[variable.Type]
	for i, step := range s {
		if m.model.Ops[step.Op].Own() {
			s[i : i+1].Walk(func(v *trial.Value) { may = may || v.Kind == trial.Pointer && SameVariable(*v, variable) })
		}
	}
	return t.Class == api.Struct && (may || slices.ContainsFunc(t.Fields, func(f api.Param) bool { return f.Type.Class == api.Map || f.Type.Class == api.Pointer }))
}

// Checked returns s with up to some number of its checks, picked at random if there are more.
func (m *Mutator) Checked(s trial.Sequence, room int) trial.Sequence {
	s = WithoutChecks(s)
	checks := m.Checks(s)
	for len(checks) > room {
		at := m.rng.IntN(len(checks))
		checks = slices.Delete(checks, at, at+1)
	}
	if elapsed := m.model.Elapsed; elapsed != nil && m.model.Ops[s[0].Op].Role != api.Fuzz {
		checks = append(checks, trial.Step{ID: m.resume(slices.Concat(s, checks)).nextID, Op: elapsed.ID, Check: true})
	}
	return slices.Concat(s, checks)
}

var closes = text.Pattern(`^(Close|Stop|Shutdown|Cancel)$`)

// Closers lists the steps that could follow s to end the goroutines that it has started.
func (m *Mutator) Closers(s trial.Sequence) (closers trial.Sequence) {
	b := m.resume(s)
	for v := range b.results {
		for _, op := range m.model.Table[v.Type].Base().Methods {
			if arg, ok := b.fit(v, op.Params[0].Type); ok && len(op.Params) == 1 && closes().MatchString(op.Name) {
				closers = append(closers, trial.Step{ID: b.nextID + MaxSteps + len(closers), Op: op.ID, Args: []trial.Value{arg}, Check: true})
			}
		}
	}
	return closers
}

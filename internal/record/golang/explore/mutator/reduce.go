package mutator

import (
	"math"
	"slices"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
)

// Reductions lists ways to make a sequence simpler, the boldest first, in the
// manner of delta debugging. Each returns a new sequence, which may be empty.
// It only reads the model, and so serves any number of goroutines.
func Reductions(model *api.Model, s trial.Sequence) (all []func() trial.Sequence) {
	if core := WithoutChecks(s); len(core) < len(s)-1 {
		all = append(all, func() trial.Sequence { return core })
	}
	for at := range slices.Backward(s) {
		all = append(all, func() trial.Sequence { return without(s, at) })
	}
	for at, step := range s {
		if step.Go {
			all = append(all, func() trial.Sequence {
				plain := slices.Clone(s)
				plain[at].Go = false
				return plain
			})
		}
		place := 0
		model.Walk(&step, func(v *trial.Value, slot api.Slot) {
			own := place
			place++
			for _, simpler := range simplifications(model, s[:at], *v, slot) {
				all = append(all, func() trial.Sequence { return replaced(model, s, at, own, simpler) })
			}
		})
	}
	return append(all, renamings(s)...)
}

// replaced returns s with a value changed, which is given by its step and its place in the walk of that.
func replaced(model *api.Model, s trial.Sequence, at, place int, simpler func() trial.Value) trial.Sequence {
	s = slices.Clone(s)
	s[at] = s[at : at+1].Clone()[0]
	model.Walk(&s[at], func(v *trial.Value, _ api.Slot) {
		if place--; place == -1 {
			field := v.Field
			*v = simpler()
			v.Field = field
		}
	})
	return s
}

func simplifications(model *api.Model, before trial.Sequence, v trial.Value, slot api.Slot) (all []func() trial.Value) {
	offer := func(simpler trial.Value) { all = append(all, func() trial.Value { return simpler }) }
	t := model.Table[v.Type]
	//exhaustive:ignore // the rest are as simple as they get
	switch v.Kind {
	case trial.Text:
		for size := len(v.Text); size > 0; size /= 2 {
			for from := 0; from < len(v.Text); from += size {
				all = append(all, func() trial.Value {
					return trial.Value{Kind: v.Kind, Type: v.Type, Text: v.Text[:from] + v.Text[min(from+size, len(v.Text)):]}
				})
			}
		}
		for i := range min(len(v.Text), 32) {
			if c := v.Text[i]; (c < ' ' || c > '~') && t.Class == api.String {
				offer(trial.Value{Kind: v.Kind, Type: v.Type, Text: v.Text[:i] + "a" + v.Text[i+1:]})
			}
		}
	case trial.Number:
		for _, n := range simplerInts(v.Int, t) {
			offer(trial.Value{Kind: v.Kind, Type: v.Type, Int: n})
		}
	case trial.Float:
		if f := math.Float64frombits(uint64(v.Int)); f != 0 && f != 1 {
			offer(trial.Value{Kind: v.Kind, Type: v.Type, Int: int64(math.Float64bits(1))})
		}
	case trial.List, trial.Struct, trial.Map:
		width := 1
		if v.Kind == trial.Map {
			width = 2
		}
		for size := len(v.Elems) / width; size > 0; size /= 2 {
			for i := 0; i < len(v.Elems); i += size * width {
				all = append(all, func() trial.Value {
					fewer := v
					fewer.Elems = slices.Concat(v.Elems[:i], v.Elems[min(i+size*width, len(v.Elems)):])
					return fewer
				})
			}
		}
	case trial.Func:
		for i := range v.Do {
			fewer := v
			fewer.Do = slices.Concat(v.Do[:i], v.Do[i+1:])
			offer(fewer)
		}
	case trial.Result:
		for _, step := range before { // an earlier one, which may free a step
			if results := model.Ops[step.Op].Results; step.ID == int(v.Int) {
				break
			} else if len(results) > 0 && results[0].Type == t && !step.Go && !model.Ops[step.Op].Shared {
				offer(trial.Value{Kind: trial.Result, Type: v.Type, Int: int64(step.ID)})
			}
		}
	}
	if plain, ok := plainest(v, slot, model); ok {
		offer(plain)
	}
	return all
}

// plainest returns a literal to stand for a result, a call, or anything in an empty interface.
func plainest(v trial.Value, slot api.Slot, model *api.Model) (_ trial.Value, ok bool) {
	t := slot.Type
	if t.IsAny() && !model.Table[v.Type].Basic() && v.Kind != trial.Zero && !slot.Receiver {
		return trial.Value{Kind: trial.Text, Type: model.Table[0].Dynamic[0].ID, Text: "a"}, true
	}
	if ok = !slot.Receiver && t.Literal && (v.Kind == trial.Result || v.Kind == trial.Call); t.Class == api.String || t.Class == api.Bytes {
		return trial.Value{Kind: trial.Text, Type: t.ID, Text: "a"}, ok
	}
	return trial.Value{Kind: trial.Number, Type: t.ID, Int: 1}, ok && t.Basic() && t.Class != api.Float
}

func simplerInts(n int64, t *api.Type) []int64 {
	switch {
	case t.Class == api.Bool:
		return []int64{0}[:n]
	case len(t.Constants) > 0:
		if slices.ContainsFunc(t.Constants, func(c api.Constant) bool { return c.Int == n }) {
			return nil
		}
		return []int64{t.Constants[0].Int}
	case t.Is("time", "Duration"):
		round := []int64{int64(time.Second), 0, int64(time.Minute), int64(time.Hour), int64(time.Millisecond), int64(time.Duration(n).Round(time.Millisecond))}
		if at := slices.Index(round, n); at >= 0 {
			return round[:at]
		}
		return round
	case n < 0 && t.Class == api.Int:
		return []int64{1, 0, -1}[:2+min(-(n+1), 1)]
	}
	candidates := []int64{1, 2, 0, int64(uint64(n) >> 16), int64(uint64(n) / 2), n - 1}
	if uint64(n) > 32 {
		candidates = candidates[:5]
	}
	return slices.Compact(slices.DeleteFunc(candidates, func(c int64) bool { return uint64(c) >= uint64(n) || n == 1 }))
}

// renamings shorten a text that is used twice in all its places at once, as a key must be.
func renamings(s trial.Sequence) (all []func() trial.Sequence) {
	texts := textsOf(s)
	for i, text := range texts {
		if len(text) > 1 && slices.Index(texts, text) == i && slices.Contains(texts[i+1:], text) {
			for _, shorter := range []string{freeLetter(texts), text[:len(text)/2], text[len(text)/2:]} {
				all = append(all, func() trial.Sequence { return renamed(s, text, shorter, -1) })
			}
		}
	}
	return all
}

// Fillings lists ways to put a letter in place of empty texts, all at once and then one by one.
// A reader takes an empty text to matter, and a result that holds one looks like no result.
// So it is with a size of 0 for a constructor. The last way puts the letters in order.
func Fillings(model *api.Model, s trial.Sequence) (all []func() trial.Sequence) {
	texts := textsOf(s)
	for i, text := range texts {
		if text == "" {
			all = append(all, func() trial.Sequence { return renamed(s, "", freeLetter(texts), i) })
		}
	}
	if len(all) > 1 {
		all = slices.Insert(all, 0, func() trial.Sequence { return renamed(s, "", freeLetter(texts), -1) })
	}
	for at, step := range s {
		for i, arg := range step.Args {
			if model.Ops[step.Op].Constructs() && arg.Kind == trial.Number && IsEmpty(model, arg) {
				all = append(all, func() trial.Sequence {
					filled := s.Clone()
					filled[at].Args[i].Int = 1
					return filled
				})
			}
		}
	}
	if ordered := alphabetical(s); !slices.Equal(textsOf(ordered), texts) {
		all = append(all, func() trial.Sequence { return ordered })
	}
	return all
}

// IsEmpty reports whether v is a plain 0, or has no bytes.
func IsEmpty(model *api.Model, v trial.Value) bool {
	t := model.Table[v.Type]
	return v.Kind == trial.Number && v.Int == 0 && t.Class != api.Bool && t.Short == "" || v.Kind == trial.Text && v.Text == ""
}

// alphabetical renames the texts that are one letter to a, b, c and so on, in the order in which they come.
func alphabetical(s trial.Sequence) trial.Sequence {
	s, letters := s.Clone(), map[string]string{}
	s.Walk(func(v *trial.Value) {
		if v.Kind == trial.Text && len(v.Text) == 1 && 'a' <= v.Text[0]|0x20 && v.Text[0]|0x20 <= 'z' && len(letters) < 26 {
			if letters[v.Text] == "" {
				letters[v.Text] = string(rune('a' + len(letters)))
			}
			v.Text = letters[v.Text]
		}
	})
	return s
}

func textsOf(s trial.Sequence) (texts []string) {
	s.Walk(func(v *trial.Value) {
		if v.Kind == trial.Text {
			texts = append(texts, v.Text)
		}
	})
	return texts
}

func freeLetter(taken []string) string {
	letter := 'a'
	for letter < 'z' && slices.Contains(taken, string(letter)) {
		letter++
	}
	return string(letter)
}

// renamed changes a text in one of its places, counted among all texts, or with -1 in all.
func renamed(s trial.Sequence, old, text string, only int) trial.Sequence {
	s, place := s.Clone(), -1
	s.Walk(func(v *trial.Value) {
		if v.Kind != trial.Text {
			return
		}
		if place++; v.Text == old && (only < 0 || only == place) {
			v.Text = text
		}
	})
	return s
}

// Parts splits a sequence into those that share no variable.
func Parts(s trial.Sequence) (parts []trial.Sequence) {
	part := make([]int, len(s)) // of each step, named by one of its steps
	for i, step := range s {
		part[i] = i
		for j, earlier := range s[:i] {
			if old := part[j]; step.Uses(earlier.ID) {
				for k := range i {
					if part[k] == old {
						part[k] = i
					}
				}
			}
		}
	}
	byName := make([]trial.Sequence, len(s))
	for i, step := range s {
		byName[part[i]] = append(byName[part[i]], step)
	}
	return slices.DeleteFunc(byName, func(part trial.Sequence) bool { return part == nil })
}

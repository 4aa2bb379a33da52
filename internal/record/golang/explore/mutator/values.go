package mutator

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/text"
)

// maxDepth bounds the nesting of values, and of the calls that make them.
const maxDepth = 5

func zero(t *api.Type) trial.Value { return trial.Value{Type: t.ID} }

// fit makes a variable serve as a t, by its address or what it points to if need be.
func (b *builder) fit(v trial.Value, t *api.Type) (trial.Value, bool) {
	switch own := b.model.Table[v.Type]; {
	case t.Accepts(own):
		return v, true
	case t.Class == api.Pointer && t.Elem == own && v.Kind == trial.Result:
		return trial.Value{Kind: trial.Pointer, Type: t.ID, Elems: []trial.Value{v}}, true
	case own.Class == api.Pointer && own.Elem == t:
		return trial.Value{Kind: trial.Deref, Type: t.ID, Elems: []trial.Value{v}}, true
	}
	return v, false
}

// existing returns an earlier result that serves as a t.
func (b *builder) existing(t *api.Type) (found trial.Value, ok bool) {
	count := 0
	for v := range b.results {
		if b.model.Table[v.Type].IsError() { // it is mostly nil
			continue
		}
		if v, fits := b.fit(v, t); fits {
			if count++; b.rng.IntN(count) == 0 {
				found = v
			}
		}
	}
	return found, count > 0
}

// variable returns a variable that serves as a t, and makes one if need be.
func (b *builder) variable(t *api.Type, depth int) (trial.Value, bool) {
	if v, ok := b.existing(t); ok && b.percent(85) {
		return v, true
	}
	base := t.Base()
	if base.Literal && base.Declare != nil && (len(base.Makers) == 0 || depth >= maxDepth || b.percent(literalShare(base))) {
		declared := cmp.Or(t.Declare, base.Declare)
		return b.declare(b.literal(declared.Slot(0), depth+1), t)
	}
	return b.made(t, depth, false)
}

// literalShare is how often, in a hundred, a literal is written where an op could make the value.
func literalShare(t *api.Type) int {
	switch {
	case t.Basic(), t.Class == api.Bytes:
		return 90
	case t.Class == api.Func && t.Constructed:
		return 5
	case t.Constructed, !t.Whole && t.Class == api.Struct:
		return 20
	}
	return 85
}

func (b *builder) declare(literal trial.Value, t *api.Type) (trial.Value, bool) {
	id := b.add(trial.Step{Op: b.model.Table[literal.Type].Declare.ID, Args: []trial.Value{literal}})
	return b.fit(trial.Value{Kind: trial.Result, Type: literal.Type, Int: int64(id)}, t)
}

// made calls an op that makes a t. If that has no state to follow, the call may stand in place.
func (b *builder) made(t *api.Type, depth int, inPlace bool) (trial.Value, bool) {
	base := t.Base()
	if len(base.Makers) == 0 || depth > 2*maxDepth {
		return zero(t), false
	}
	maker := pick(b.Mutator, base.Makers)
	for tries := 0; tries < 20 && !b.suits(maker.Op, base, depth); tries++ {
		maker = pick(b.Mutator, base.Makers)
	}
	op := maker.Op
	result := op.Results[maker.Index].Type
	stateless := len(result.Base().Methods) == 0 || result.Class == api.Func || result.Basic() || op.Role == api.Fake
	if inPlace && len(op.Results) == 1 && t.Accepts(result) && stateless {
		args, ok := b.arguments(op, nil, depth+1)
		return trial.Value{Kind: trial.Call, Type: result.ID, Int: int64(op.ID), Elems: args}, ok
	}
	id, ok := b.call(op, nil, depth+1)
	if !ok {
		return zero(t), false
	}
	return b.fit(trial.Value{Kind: trial.Result, Type: result.ID, Int: int64(id), Index: maker.Index}, t)
}

// suits mostly takes the makers that need the fewest calls before them, and those that are meant for the job.
func (b *builder) suits(op *api.Op, t *api.Type, depth int) bool {
	if op.Depth() >= max(t.Depth, 1) && (depth > 1 || b.percent(85)) {
		return false
	}
	if op.Own() && !t.Own && b.percent(80) {
		return false
	}
	return b.rng.Float64() >= b.Shun[op.ID]
}

var (
	fillsBuffer = text.Pattern(`^(Try)?(Read|Peek|Fill|Put)|(To|Into)$`)
	isBuffer    = text.Pattern(`^(dst|dest|out)$`)
)

// IsOutput reports whether a slot seems to be for bytes that the call writes.
func IsOutput(s api.Slot) bool {
	return s.Type.Class == api.Bytes && s.Op.Role <= api.Method && s.Op.Params[s.Arg].Type == s.Type &&
		(fillsBuffer().MatchString(s.Op.Name) || isBuffer().MatchString(s.Name))
}

// value returns something for a slot, and adds the steps that it needs.
func (b *builder) value(s api.Slot, depth int) trial.Value {
	t, base := s.Type, s.Type.Base()
	if s.Op.Role == api.Fuzz {
		return b.literal(s, depth)
	}
	reuse := 70
	if base.Basic() || t.IsAny() || t.Class == api.Bytes || t.Class == api.Slice || t.Class == api.Func {
		reuse = 12
	}
	if b.percent(reuse) {
		if v, ok := b.existing(t); ok {
			return v
		}
	}
	switch {
	case t.Nilable() && b.percent(3) && !b.DiesOfNil[s.Op.ID], depth > maxDepth && !t.Basic():
		return zero(t)
	case IsOutput(s) && t.Declare != nil && b.percent(75):
		v, _ := b.declare(trial.Value{Kind: trial.Text, Type: t.ID, Text: string(make([]byte, b.length()))}, t)
		return v
	case t.Class == api.Interface:
		return b.dynamic(s, depth)
	case t.Name == "" && s.IsVariadic(): // such as options of an unexported type, whose list needs no name
		return b.literal(s, depth)
	case base.Literal && (len(base.Makers) == 0 || !base.Own && base.Class != api.Struct || b.percent(literalShare(base))):
		return b.observable(b.literal(s, depth), t, depth)
	}
	if v, ok := b.made(t, depth, true); ok {
		return v
	}
	return zero(t)
}

// observable may put a pointer in a variable, so that a test can see what a call did through it.
func (b *builder) observable(v trial.Value, t *api.Type, depth int) trial.Value {
	if own := b.model.Table[v.Type]; v.Kind == trial.Pointer && own.Declare != nil && depth <= 1 && b.percent(60) {
		v, _ = b.declare(v, t)
	}
	return v
}

// dynamic returns a value for an interface.
func (b *builder) dynamic(s api.Slot, depth int) trial.Value {
	t := s.Type
	if t.IsError() && b.percent(40) {
		return zero(t)
	}
	candidates := t.Dynamic
	if t.IsAny() {
		candidates = b.model.Table[0].Dynamic
		if given := b.seeds.Tests.At[place(s)]; given != nil && given.Bytes && b.percent(70) {
			candidates = slices.DeleteFunc(slices.Clone(candidates), func(t *api.Type) bool { return t.Class != api.Bytes })
		} else if len(b.model.Tagged) > 0 && b.percent(50) {
			candidates = b.model.Tagged
		}
	}
	if len(candidates) > 0 && (t.IsAny() || b.rng.IntN(len(candidates)+len(t.Makers)) < len(candidates)) {
		if dynamic := pick(b.Mutator, candidates); dynamic.Base().Literal {
			return b.observable(b.literal(s.Of(dynamic), depth+1), t, depth)
		}
	}
	if v, ok := b.made(t, depth, true); ok {
		return v
	}
	return zero(t)
}

// literal writes a value of a type that allows it, or a pointer to one.
func (b *builder) literal(s api.Slot, depth int) trial.Value {
	t := s.Type
	v := zero(t)
	switch t.Class {
	case api.Bool, api.Int, api.Uint, api.Float, api.String, api.Bytes:
		return b.scalar(s)
	case api.Slice, api.Array, api.Map:
		if v.Kind = trial.List; t.Class == api.Map {
			v.Kind = trial.Map
		}
		for range b.few(5) + b.rng.IntN(2)*max(1-depth/2, 0) {
			b.grow(&v, s, depth)
		}
		if depth < 3 && b.percent(2) {
			b.multiply(&v)
		}
	case api.Struct:
		v.Kind = trial.Struct
		share := min(100, pick(b.Mutator, []int{100, 300, 600})/max(len(t.Fields), 1))
		for _, field := range t.Fields {
			if b.percent(share) || b.theme.Fields[field.Name] && b.percent(70) {
				b.setField(&v, s, field, depth)
			}
		}
	case api.Pointer:
		v.Kind, v.Elems = trial.Pointer, []trial.Value{b.literal(s.Of(t.Elem), depth)}
	case api.Func:
		v.Kind, v.Text = trial.Func, cmp.Or(s.Name, s.Op.Name, "callback")
		for _, result := range t.Results {
			v.Elems = append(v.Elems, b.value(s.Of(result.Type), depth+2))
		}
		if b.percent(40) {
			b.callBack(&v, depth)
		}
	case api.Other, api.Interface, api.Chan:
	}
	return v
}

// grow adds an element to a list or a map, if there is room.
func (b *builder) grow(v *trial.Value, s api.Slot, depth int) {
	t := b.model.Table[v.Type]
	s = s.Of(t.Elem)
	switch {
	case t.Class == api.Map && t.Key.IsAny():
		v.Elems = append(v.Elems, b.scalar(s.Of(b.model.Table[0].Dynamic[0])), b.value(s, depth+1))
	case t.Class == api.Map:
		v.Elems = append(v.Elems, b.value(s.Of(t.Key), depth+1), b.value(s, depth+1))
	case t.Class == api.Slice || len(v.Elems) < t.Len:
		v.Elems = slices.Insert(v.Elems, b.rng.IntN(len(v.Elems)+1), b.value(s, depth+1))
	}
}

func (b *builder) setField(v *trial.Value, s api.Slot, field api.Param, depth int) {
	s.Name = field.Name
	value := b.value(s.Of(field.Type), depth+1)
	if value.Field = field.Index; value.Kind == trial.Number && field.Type.Class == api.Bool {
		value.Int = 1 // false is what it has unless it is set
	}
	at, found := slices.BinarySearchFunc(v.Elems, field.Index, func(v trial.Value, index int) int { return v.Field - index })
	if !found {
		v.Elems = slices.Insert(v.Elems, at, value)
	}
	v.Elems[at] = value
}

// callBack makes a callback call a method of one of its parameters, or now and then of an earlier result.
// Or it makes it slow: nothing else lets virtual time pass in the middle of a call.
func (b *builder) callBack(f *trial.Value, depth int) {
	if sleep := b.model.Sleep; sleep != nil && b.percent(35) {
		f.Do = append(f.Do, trial.Value{Kind: trial.Call, Int: int64(sleep.ID), Elems: []trial.Value{b.scalar(sleep.Slot(0))}})
		return
	}
	var objects []trial.Value
	for _, p := range b.model.Table[f.Type].Params {
		if base := p.Type.Base(); len(base.Methods) > 0 && !base.Basic() {
			objects = append(objects, trial.Value{Kind: trial.Param, Type: p.Type.ID, Int: int64(p.Index)})
		}
	}
	if b.percent(15) {
		objects = append(objects, b.objects()...)
	}
	if len(objects) == 0 || depth > maxDepth {
		return
	}
	object := pick(b.Mutator, objects)
	if op := b.choose(b.model.Table[object.Type].Base().Methods); op.Own() {
		if args, ok := b.arguments(op, &object, depth+2); ok {
			f.Do = append(f.Do, trial.Value{Kind: trial.Call, Int: int64(op.ID), Elems: args})
		}
	}
}

// change alters v, a little if it can, and else makes it anew.
func (b *builder) change(v *trial.Value, s api.Slot) {
	t := b.model.Table[v.Type]
	switch {
	case s.Receiver:
		if other, ok := b.variable(s.Type, 1); ok {
			*v = other
		}
	case v.Kind == trial.Text && b.percent(85):
		v.Text = b.changeText(v.Text, s, t.Class == api.Bytes)
		b.remember(v)
	case v.Kind == trial.Number && t.Class != api.Bool && len(t.Constants) == 0 && b.percent(50):
		v.Int = wrap(b.changeInt(v.Int), t)
	case (v.Kind == trial.List || v.Kind == trial.Map) && b.percent(85):
		b.changeList(v, s)
	case v.Kind == trial.Struct && len(t.Fields) > 0 && b.percent(90):
		b.setField(v, s, pick(b.Mutator, t.Fields), 1)
	case v.Kind == trial.Func && b.percent(60):
		v.Do = v.Do[:b.rng.IntN(len(v.Do)+1)]
		b.callBack(v, 1)
	case v.Kind == trial.Pointer && !api.IsVariable(v) && b.percent(90):
		b.change(&v.Elems[0], s.Of(t.Elem))
	case s.Op.Role == api.Declare && s.Type == s.Op.Params[0].Type || s.Type.Literal && v.Kind == trial.Struct:
		*v = b.literal(s, 1)
	default:
		*v = b.value(s, 1)
	}
}

func (b *builder) changeList(v *trial.Value, s api.Slot) {
	width := 1
	if v.Kind == trial.Map {
		width = 2
	}
	isArray := b.model.Table[v.Type].Class == api.Array
	switch at := b.rng.IntN(max(len(v.Elems), 1)) / width * width; {
	case len(v.Elems) > 0 && (b.percent(25) || len(v.Elems) > 20):
		v.Elems = slices.Delete(v.Elems, at, at+width)
	case b.percent(8):
		b.multiply(v)
	case len(v.Elems) > 0 && width == 1 && !isArray && b.percent(35):
		v.Elems = append(v.Elems, v.Elems[at].Clone())
	default:
		b.grow(v, s, 1)
	}
}

// multiply makes a slice or a map as long as some number that the package mentions, with copies of its last element.
func (b *builder) multiply(v *trial.Value) {
	const room = 70
	n, class := len(v.Elems), b.model.Table[v.Type].Class
	for i := range min(b.length()+b.rng.IntN(2), room) {
		switch {
		case n == 0 || len(v.Elems) >= 2*room:
		case class == api.Slice && i >= n:
			v.Elems = append(v.Elems, v.Elems[n-1].Clone())
		case class == api.Map && 2*i >= n && v.Elems[0].Kind == trial.Text:
			v.Elems = append(v.Elems, trial.Value{Kind: trial.Text, Type: v.Elems[0].Type, Text: "k" + strconv.Itoa(i)}, v.Elems[n-1].Clone())
		case class == api.Map && 2*i >= n && v.Elems[0].Kind == trial.Number && b.model.Table[v.Elems[0].Type].Class != api.Bool:
			v.Elems = append(v.Elems, trial.Value{Kind: trial.Number, Type: v.Elems[0].Type, Int: int64(i)}, v.Elems[n-1].Clone())
		}
	}
}

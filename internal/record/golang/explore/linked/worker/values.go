package worker

import (
	"fmt"
	"math"
	"reflect"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/hook"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
)

// maxLog bounds the log of callbacks, in bytes.
const maxLog = 1 << 10

// prepare evaluates the arguments of a call, and returns the call. params are those of the callback around it.
func (r *run) prepare(id int, args []trial.Value, params []reflect.Value) func() []reflect.Value {
	op := &r.w.Ops[id]
	f := reflect.ValueOf(op.Func)
	var in []reflect.Value
	switch {
	case op.Method != nil:
		f, args = op.Method(r.value(args[0], nil, params)), args[1:]
	case op.Fuzz != nil:
		if f, in = r.w.targets[id], append(in, reflect.ValueOf(r.t)); !f.IsValid() {
			panic(unusable{})
		}
	}
	for _, arg := range args {
		in = append(in, r.value(arg, f.Type().In(len(in)), params))
	}
	if f.Type().IsVariadic() {
		return func() []reflect.Value { return f.CallSlice(in) }
	}
	return func() []reflect.Value { return f.Call(in) }
}

// usable ends the sequence if v is nil. An empty slice or map is as good as any.
func usable(v reflect.Value) reflect.Value {
	if k := v.Kind(); k != reflect.Slice && k != reflect.Map && isNil(v) {
		panic(unusable{})
	}
	return v
}

func isNil(v reflect.Value) bool {
	//exhaustive:ignore // no other kind can be nil
	switch v.Kind() {
	case reflect.Interface:
		return v.IsNil() || v.Elem().Kind() == reflect.Pointer && v.Elem().IsNil()
	case reflect.Pointer, reflect.Func, reflect.Chan, reflect.Map, reflect.Slice:
		return v.IsNil()
	}
	return false
}

// value evaluates v where a value of type want is needed. That is nil only for a receiver.
func (r *run) value(v trial.Value, want reflect.Type, params []reflect.Value) reflect.Value {
	//exhaustive:ignore // the rest are literals
	switch v.Kind {
	case trial.Zero:
		return reflect.Zero(want)
	case trial.Result:
		slots := r.slots[int(v.Int)]
		if v.Index >= len(slots) {
			panic(unusable{})
		}
		return usable(slots[v.Index])
	case trial.Param:
		return usable(params[v.Int])
	case trial.Deref:
		return r.value(v.Elems[0], nil, params).Elem()
	case trial.Call:
		if results := r.prepare(int(v.Int), v.Elems, params)(); len(results) > 0 {
			return results[0]
		}
		return reflect.Value{}
	case trial.Pointer:
		if v.Elems[0].Kind == trial.Result {
			return r.value(v.Elems[0], nil, params).Addr()
		}
	}
	if want == nil || want.Kind() == reflect.Interface {
		want = reflect.TypeOf(r.w.Types[v.Type]).Elem()
	}
	out := reflect.New(want).Elem()
	r.fill(out, v, params)
	return out
}

// fill sets a new variable to a literal.
func (r *run) fill(out reflect.Value, v trial.Value, params []reflect.Value) {
	set := func(to reflect.Value, v trial.Value) { to.Set(r.value(v, to.Type(), params)) }
	switch t := out.Type(); v.Kind {
	case trial.Number:
		switch {
		case out.CanInt():
			out.SetInt(v.Int)
		case out.CanUint():
			out.SetUint(uint64(v.Int))
		default:
			out.SetBool(v.Int != 0)
		}
	case trial.Float:
		out.SetFloat(math.Float64frombits(uint64(v.Int)))
	case trial.Text:
		if t.Kind() == reflect.String {
			out.SetString(v.Text)
		} else { // with no spare capacity, which would hide a slice that runs past the end
			out.SetBytes(append(make([]byte, 0, len(v.Text)), v.Text...))
		}
	case trial.List:
		if t.Kind() == reflect.Slice {
			out.Set(reflect.MakeSlice(t, len(v.Elems), len(v.Elems)))
		}
		for i, elem := range v.Elems {
			set(out.Index(i), elem)
		}
	case trial.Map:
		out.Set(reflect.MakeMap(t))
		for i := 0; i < len(v.Elems); i += 2 {
			out.SetMapIndex(r.value(v.Elems[i], t.Key(), params), r.value(v.Elems[i+1], t.Elem(), params))
		}
	case trial.Struct:
		for _, field := range v.Elems {
			set(out.Field(field.Field), field)
		}
	case trial.Pointer:
		out.Set(reflect.New(t.Elem()))
		set(out.Elem(), v.Elems[0])
	case trial.Func:
		out.Set(reflect.MakeFunc(t, func(params []reflect.Value) []reflect.Value { return r.callback(t, v, params) }))
	case trial.Zero, trial.Result, trial.Deref, trial.Call, trial.Param, trial.Opaque, trial.Instant, trial.Unknown:
		panic("not a literal")
	}
}

func (r *run) callback(t reflect.Type, v trial.Value, params []reflect.Value) []reflect.Value {
	// The printed callback could not stop short, so the trial must not count.
	defer func() {
		if p := recover(); p == (unusable{}) {
			r.w.abort(trial.Failed)
		} else if p != nil {
			panic(p)
		}
	}()
	if r.observe {
		logged := []any{v.Text}
		for _, param := range params {
			if isBasic(param.Kind()) {
				logged = append(logged, param.Interface())
			}
		}
		line := fmt.Sprintln(logged...)
		r.logLock.Lock()
		if len(r.Log) < maxLog {
			r.Log += line
		}
		r.logLock.Unlock()
	}
	for _, call := range v.Do {
		if r.w.Ops[call.Int].Own {
			r.value(call, nil, params)
		} else {
			r.sleep(time.Duration(r.value(call.Elems[0], reflect.TypeFor[time.Duration](), params).Int()))
		}
	}
	results := make([]reflect.Value, t.NumOut())
	for i := range results {
		results[i] = reflect.New(t.Out(i)).Elem()
		results[i].Set(r.value(v.Elems[i], t.Out(i), params))
	}
	return results
}

// sleep is a callback's. If another goroutine wakes at the instant that it ends,
// the two race, and in ways that a worker's one processor does not show.
func (r *run) sleep(d time.Duration) {
	if d <= 0 {
		return
	}
	const alone = 2 // wakeups: of the goroutine that moves the clock, and of this one
	time.Sleep(d - time.Nanosecond)
	before := hook.Wakeups
	if time.Sleep(time.Nanosecond); hook.Wakeups-before != alone {
		r.Traits |= trial.Unfit
	}
}

package worker

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
)

// How much of a result is looked at: no more than a test should spell out.
const (
	maxDepth     = 4
	maxText      = 400
	maxBasics    = 12 // in a list or a map
	maxComposite = 3
)

var (
	errorType = reflect.TypeFor[error]()
	timeType  = reflect.TypeFor[time.Time]()
)

func isBasic(k reflect.Kind) bool {
	return reflect.Bool <= k && k <= reflect.Uint64 || k == reflect.Float32 || k == reflect.Float64 || k == reflect.String
}

// snapshots looks at the results of a call. Beside an error, only a count means anything.
func (r *run) snapshots(results []reflect.Value) []trial.Value {
	failed := len(results) > 0 && results[len(results)-1].Type() == errorType && !results[len(results)-1].IsNil()
	values := make([]trial.Value, len(results))
	for i, result := range results {
		if values[i].Kind = trial.Unknown; !failed || i == len(results)-1 || result.Kind() == reflect.Int {
			values[i] = r.snapshot(result, 0)
		}
	}
	return values
}

// snapshot copies what a caller can see of a value. Of an error, that is only whether there is one.
func (r *run) snapshot(v reflect.Value, depth int) trial.Value {
	switch kind := v.Kind(); {
	case kind == reflect.Interface && v.IsNil(), kind != reflect.Interface && isNil(v):
		return trial.Value{}
	case v.Type().Implements(errorType) && (kind == reflect.Interface || kind == reflect.Pointer), kind == reflect.Func, kind == reflect.Chan:
		return trial.Value{Kind: trial.Opaque}
	case kind == reflect.Bool && v.Bool():
		return trial.Value{Kind: trial.Number, Int: 1}
	case kind == reflect.Bool:
		return trial.Value{Kind: trial.Number}
	case v.CanInt():
		return trial.Value{Kind: trial.Number, Int: v.Int()}
	case v.CanUint() && kind != reflect.Uintptr:
		return trial.Value{Kind: trial.Number, Int: int64(v.Uint())}
	case v.CanFloat() && !math.IsNaN(v.Float()):
		return trial.Value{Kind: trial.Float, Int: int64(math.Float64bits(v.Float()))}
	case kind == reflect.String && v.Len() <= maxText:
		return trial.Value{Kind: trial.Text, Text: string([]byte(v.String()))}
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 && v.Len() <= maxText:
		return trial.Value{Kind: trial.Text, Text: string(v.Bytes())}
	case kind == reflect.String:
		return trial.Value{Kind: trial.List, Int: int64(v.Len())}
	case v.Type() == timeType && v.IsZero():
		return trial.Value{}
	case v.Type() == timeType:
		return trial.Value{Kind: trial.Instant, Int: int64(v.Interface().(time.Time).Sub(*r.w.Start))}
	case depth < maxDepth:
		return r.composite(v, depth+1)
	}
	return trial.Value{Kind: trial.Unknown}
}

func (r *run) composite(v reflect.Value, depth int) (s trial.Value) {
	//exhaustive:ignore // nothing is asserted of any other kind
	switch t := v.Type(); v.Kind() {
	case reflect.Interface:
		if id, known := r.w.typeIDs[v.Elem().Type()]; known && !isNil(v.Elem()) {
			s = r.snapshot(v.Elem(), depth-1)
			s.Type = id
			return s
		}
		return trial.Value{Kind: trial.Opaque}
	case reflect.Pointer:
		return trial.Value{Kind: trial.Pointer, Elems: []trial.Value{r.snapshot(v.Elem(), depth)}}
	case reflect.Struct:
		s.Kind = trial.Struct
		for i := range v.NumField() {
			if v.Field(i).CanInterface() {
				field := r.snapshot(v.Field(i), depth)
				field.Field = i
				s.Elems = append(s.Elems, field)
			}
		}
		return s
	case reflect.Slice, reflect.Array:
		s = trial.Value{Kind: trial.List, Int: int64(v.Len())}
		for i := range min(v.Len(), room(t.Elem())) {
			s.Elems = append(s.Elems, r.snapshot(v.Index(i), depth))
		}
		return s
	case reflect.Map:
		s = trial.Value{Kind: trial.Map, Int: int64(v.Len())}
		if !isBasic(t.Key().Kind()) || v.Len() > room(t.Elem()) {
			return s
		}
		var pairs [][]trial.Value
		for key, value := range v.Seq2() {
			pairs = append(pairs, []trial.Value{r.snapshot(key, depth), r.snapshot(value, depth)})
		}
		slices.SortFunc(pairs, func(a, b []trial.Value) int {
			return cmp.Or(cmp.Compare(a[0].Int, b[0].Int), cmp.Compare(a[0].Text, b[0].Text))
		})
		s.Elems = slices.Concat(pairs...)
		return s
	}
	return trial.Value{Kind: trial.Unknown}
}

func room(elem reflect.Type) int {
	if isBasic(elem.Kind()) {
		return maxBasics
	}
	return maxComposite
}

// numKinds counts the kinds of one result.
const numKinds = 4

// kindOf sorts a result coarsely: zero, nil or empty; one; more; and negative.
func kindOf(v reflect.Value) int {
	switch kind := v.Kind(); {
	case kind == reflect.String, kind == reflect.Slice, kind == reflect.Map:
		return min(v.Len(), 2)
	case v.IsZero():
		return 0
	case v.CanInt() && v.Int() < 0, v.CanFloat() && v.Float() < 0:
		return 3
	case v.CanInt():
		return int(min(v.Int(), 2))
	case v.CanUint():
		return int(min(v.Uint(), 2))
	}
	return 1
}

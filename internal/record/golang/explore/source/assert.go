package source

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/text"
)

// got stands for a result in an assertion, until it is known whether that needs a variable.
const got = "\x00got"

// maxExpected bounds the length of a literal that a result is compared with as a whole.
const maxExpected = 400

// incidental matches a text with an address or a place in the source, which stay the same only within one build.
var incidental = text.Pattern(`0x[0-9a-f]{6,}|\.go:\d|/\w+\.go\b`)

func (p *printer) wantEqual(e, want string) []string {
	return []string{fmt.Sprintf("%s(t, %s, %s)", p.helper("wantEqual"), e, want)}
}

// assertions returns statements that hold if e, of type t, is as a snapshot has it.
func (p *printer) assertions(e string, t *api.Type, s trial.Value) []string {
	switch {
	case s.Kind == trial.Unknown:
		return nil
	case t.IsError() && s.Kind == trial.Zero:
		return []string{fmt.Sprintf("%s(t, %s)", p.helper("wantNoError"), e)}
	case t.IsError():
		return []string{fmt.Sprintf("%s(t, %s)", p.helper("wantError"), e)}
	case t.Is("time", "Time"):
		return p.instant(e, s)
	case s.Kind == trial.Zero && t.Class != api.Bytes && t.Class != api.Slice && t.Class != api.Map:
		return p.wantEqual(e+" == nil", "true")
	case t.Class != api.Interface && t.Nilable() && (s.Kind == trial.Zero || s.Kind == trial.Text && s.Text == "" || isEmptyList(s)):
		return p.wantEqual("len("+e+")", "0") // whether it is nil is seldom promised
	case t.Basic() || t.Class == api.Bytes:
		return p.scalarAssertions(e, t, s)
	}
	if want, ok := p.expected(s, t); ok {
		if text := p.value(want, untyped); len(text) <= maxExpected {
			return p.wantEqual(e, text)
		}
	}
	return p.parts(e, t, s)
}

func isEmptyList(s trial.Value) bool {
	return (s.Kind == trial.List || s.Kind == trial.Map) && s.Int == 0
}

func (p *printer) instant(e string, s trial.Value) []string {
	switch {
	case s.Kind == trial.Zero:
		return p.wantEqual(e+".IsZero()", "true")
	case s.Int == math.MinInt64 || s.Int == math.MaxInt64:
		return nil
	}
	text, natural := duration(s.Int)
	if natural == "int" {
		text = "time.Duration(0)"
	}
	return p.wantEqual(e+".Sub(start)", text)
}

func (p *printer) scalarAssertions(e string, t *api.Type, s trial.Value) []string {
	switch {
	case s.Kind == trial.List:
		return p.wantEqual("len("+e+")", fmt.Sprint(s.Int))
	case incidental().MatchString(s.Text), s.Kind == trial.Number && s.Int == math.MinInt64: // amd64 alone makes that of a float out of range
		return nil
	case isInexact(s):
		text, _ := float(math.Float64frombits(uint64(s.Int)), t.Bits)
		return []string{fmt.Sprintf("%s(t, %s, %s)", p.helper("wantClose"), convert(e, t, "float64"), text)}
	case t.Class == api.Bytes && isText(s.Text):
		return p.wantEqual("string("+e+")", quote(s.Text))
	case t.Name == "":
		plain := *t
		plain.Name = t.Go.Underlying().String()
		e, t = convert(e, t, plain.Name), &plain
	}
	return p.wantEqual(e, p.scalar(s, t, untyped))
}

func convert(e string, t *api.Type, to string) string {
	if t.Name == to {
		return e
	}
	return to + "(" + e + ")"
}

// isInexact reports whether s is a float whose last digits may depend on the processor, or on the order of a sum.
func isInexact(s trial.Value) bool {
	f := math.Float64frombits(uint64(s.Int)) * 1024
	return s.Kind == trial.Float && !math.IsInf(f, 0) && (f != math.Trunc(f) || math.Abs(f) > 1<<53)
}

// parts asserts what is known within a value that cannot be compared as a whole.
func (p *printer) parts(e string, t *api.Type, s trial.Value) (all []string) {
	switch {
	case t.Class == api.Interface, s.Kind == trial.Opaque:
	case s.Kind == trial.Pointer && t.Elem.Class == api.Struct && !t.Elem.Is("time", "Time"):
		all = p.parts(e, t.Elem, s.Elems[0])
	case s.Kind == trial.Pointer:
		all = p.assertions("(*"+e+")", t.Elem, s.Elems[0])
	case s.Kind == trial.Struct:
		const fewFields = 4
		for _, field := range s.Elems {
			if f := t.Field(field.Field); f.Type.Class != api.Func && (len(s.Elems) <= fewFields || !isZero(field, f.Type) || f.Type.IsError()) {
				all = append(all, p.within(e+"."+f.Name, f.Type, field)...)
			}
		}
		return all
	case s.Kind == trial.List, s.Kind == trial.Map:
		if t.Class != api.Array {
			all = p.wantEqual("len("+e+")", fmt.Sprint(s.Int))
		}
		for i, elem := range s.Elems {
			if s.Kind == trial.List && i < 3 {
				all = append(all, p.within(fmt.Sprintf("%s[%d]", e, i), t.Elem, elem)...)
			} else if key := s.Elems[max(i-1, 0)]; s.Kind == trial.Map && i%2 == 1 && i < 6 && key.Kind != trial.Unknown && key.Kind != trial.List {
				all = append(all, p.within(e+"["+p.scalar(key, t.Key, typed)+"]", t.Elem, elem)...)
			}
		}
		return all
	}
	if len(all) == 0 && t.Nilable() {
		return p.wantEqual(e+" != nil", "true")
	}
	return all
}

// within is assertions for a part of a value, where it says little that a pointer is there.
func (p *printer) within(e string, t *api.Type, s trial.Value) []string {
	return slices.DeleteFunc(p.assertions(e, t, s), onlyNotNil)
}

func onlyNotNil(assertion string) bool { return strings.HasSuffix(assertion, " != nil, true)") }

func isZero(s trial.Value, t *api.Type) bool {
	switch {
	case t.Class == api.Interface: // whatever it holds, it is not nil
	case s.Kind == trial.Struct, s.Kind == trial.List && t.Class == api.Array:
		for i, elem := range s.Elems {
			if s.Kind == trial.Struct && !isZero(elem, t.Field(s.Elems[i].Field).Type) || s.Kind == trial.List && !isZero(elem, t.Elem) {
				return false
			}
		}
		return true
	case t.Basic():
		return s.Kind != trial.Unknown && s.Int == 0 && s.Text == ""
	}
	return s.Kind == trial.Zero
}

// expected turns a snapshot into a literal, if that would be deeply equal to what it was taken of.
func (p *printer) expected(s trial.Value, t *api.Type) (_ trial.Value, ok bool) {
	if t.Class == api.Interface && s.Type != 0 {
		t = p.Table[s.Type]
	}
	//exhaustive:ignore // the rest are not wholly known
	switch s.Type = t.ID; s.Kind {
	case trial.Zero:
		return s, t.Name != ""
	case trial.Number, trial.Float, trial.Text:
		return s, t.Name != "" && !isInexact(s) && !incidental().MatchString(s.Text)
	case trial.List:
		ok = t.Class != api.String && int(s.Int) == len(s.Elems)
	case trial.Map:
		ok = 2*int(s.Int) == len(s.Elems)
	case trial.Struct:
		ok = t.Whole
	case trial.Pointer:
		ok = t.Elem.Class == api.Struct
	}
	if !ok || t.Name == "" {
		return s, false
	}
	var elems []trial.Value
	for i, elem := range s.Elems {
		inner := p.Inner(api.Slot{}, &s, i).Type
		want, ok := p.expected(elem, inner)
		if !ok {
			return s, false
		}
		if s.Kind != trial.Struct || !isZero(elem, inner) {
			elems = append(elems, want)
		}
	}
	s.Elems = elems
	return s, true
}

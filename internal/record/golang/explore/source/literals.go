package source

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
)

// context says how much of a value's type its place makes plain.
type context uint8

const (
	untyped context = iota // none of it: the place is an interface, or a new variable
	typed                  // an untyped constant will do
	element                // and a composite literal may leave its type out
)

// maxLine is the length beyond which a composite literal gets a line for each element.
const maxLine = 72

func in(t *api.Type, c context) context {
	if t.Class == api.Interface {
		return untyped
	}
	return c
}

func (p *printer) value(v trial.Value, c context) string {
	t := p.Table[v.Type]
	switch v.Kind {
	case trial.Zero:
		return zero(t, c)
	case trial.Number, trial.Float, trial.Text:
		return p.scalar(v, t, c)
	case trial.List, trial.Map, trial.Struct:
		if c == element {
			return braces(p.elements(v, t))
		}
		return t.Name + braces(p.elements(v, t))
	case trial.Pointer:
		return p.pointer(v, t, c)
	case trial.Result:
		return p.names[variable{int(v.Int), v.Index}]
	case trial.Param:
		return p.params[v.Int]
	case trial.Deref:
		return "*" + p.value(v.Elems[0], typed)
	case trial.Call:
		return p.call(p.Ops[v.Int], v.Elems)
	case trial.Func:
		if c == untyped && t.Short != "" {
			return t.Name + "(" + p.callback(v, t) + ")"
		}
		return p.callback(v, t)
	case trial.Opaque, trial.Instant, trial.Unknown:
	}
	panic("source: a snapshot is no expression")
}

func zero(t *api.Type, c context) string {
	switch {
	case t.Class == api.Interface, t.Nilable() && c != untyped:
		return "nil"
	case t.Nilable():
		return "(" + t.Name + ")(nil)"
	case t.Class == api.Struct, t.Class == api.Array:
		return t.Name + "{}"
	case t.Class == api.Bool:
		return "false"
	case t.Class == api.String:
		return `""`
	}
	return "0"
}

func (p *printer) pointer(v trial.Value, t *api.Type, c context) string {
	switch target := v.Elems[0]; {
	case target.Kind == trial.Result:
		return "&" + p.value(target, typed)
	case target.Kind == trial.Struct && c == element && t.Short == "":
		return p.value(target, element)
	case target.Kind == trial.Struct, target.Kind == trial.List, target.Kind == trial.Map:
		return "&" + p.value(target, typed)
	case p.Allows("go1.26") && target.Kind != trial.Zero && t.Elem.Class != api.Interface:
		return "new(" + p.value(target, untyped) + ")"
	case target.Kind == trial.Zero, t.Elem.Basic() && target.Int == 0 && target.Text == "":
		return "new(" + t.Elem.Name + ")"
	default:
		return "&[]" + t.Elem.Name + "{" + p.value(target, in(t.Elem, typed)) + "}[0]"
	}
}

func (p *printer) elements(v trial.Value, t *api.Type) (elements []string) {
	var keys []string
	for i, elem := range v.Elems {
		switch {
		case v.Kind == trial.Struct:
			field := t.Field(elem.Field)
			elements = append(elements, field.Name+": "+p.value(elem, in(field.Type, typed)))
		case v.Kind == trial.List:
			elements = append(elements, p.value(elem, in(t.Elem, element)))
		case i%2 == 1:
			key := p.value(v.Elems[i-1], in(t.Key, element))
			if at := slices.Index(keys, key); at >= 0 { // the compiler refuses a constant key twice
				keys, elements = slices.Delete(keys, at, at+1), slices.Delete(elements, at, at+1)
			}
			keys, elements = append(keys, key), append(elements, key+": "+p.value(elem, in(t.Elem, element)))
		}
	}
	return elements
}

func braces(elements []string) string {
	if line := strings.Join(elements, ", "); len(line) <= maxLine && !strings.Contains(line, "\n") {
		return "{" + line + "}"
	}
	return "{\n" + strings.Join(elements, ",\n") + ",\n}"
}

func (p *printer) scalar(v trial.Value, t *api.Type, c context) string {
	if at := slices.IndexFunc(t.Constants, func(c api.Constant) bool { return c.Int == v.Int && c.Text == v.Text }); at >= 0 {
		return t.Constants[at].Name
	}
	var text, natural string // natural is the type that the text has by itself
	//exhaustive:ignore // the rest are no scalars
	switch t.Class {
	case api.Bytes:
		return p.bytes(v.Text, t.Name)
	case api.String:
		text, natural = quote(v.Text), "string"
	case api.Bool:
		text, natural = strconv.FormatBool(v.Int != 0), "bool"
	case api.Uint:
		text = strconv.FormatUint(uint64(v.Int), 10)
	case api.Float:
		if text, natural = float(math.Float64frombits(uint64(v.Int)), t.Bits); strings.HasSuffix(text, ")") {
			c = untyped // a call is no constant
		}
	default:
		text, natural = strconv.FormatInt(v.Int, 10), "int"
		if t.Is("time", "Duration") {
			text, natural = duration(v.Int)
		}
	}
	if c == untyped && t.Name != natural {
		return t.Name + "(" + text + ")"
	}
	return text
}

func float(f float64, bits int) (text, natural string) {
	switch {
	case math.IsInf(f, 0):
		return fmt.Sprintf("math.Inf(%v)", math.Copysign(1, f)), "float64"
	case f == 0 && math.Signbit(f):
		return "math.Copysign(0, -1)", "float64"
	}
	if text = strconv.FormatFloat(f, 'g', -1, bits); strings.ContainsAny(text, ".e") {
		return text, "float64"
	}
	return text, "int"
}

func duration(n int64) (text, natural string) {
	for _, unit := range []struct {
		size time.Duration
		name string
	}{
		{time.Hour, "Hour"}, {time.Minute, "Minute"}, {time.Second, "Second"},
		{time.Millisecond, "Millisecond"}, {time.Microsecond, "Microsecond"}, {time.Nanosecond, "Nanosecond"},
	} {
		if count := n / int64(unit.size); count != 0 && n%int64(unit.size) == 0 {
			return strings.TrimPrefix(fmt.Sprintf("%d*time.%s", count, unit.name), "1*"), "time.Duration"
		}
	}
	return "0", "int"
}

// quote leaves nothing in a literal that could act on a terminal, or change the direction of the text.
func quote(text string) string {
	if strings.ContainsAny(text, `"\`) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '`' }) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}

func isText(data string) bool {
	return utf8.ValidString(data) && !strings.ContainsFunc(data, func(r rune) bool { return r < '\t' })
}

func (p *printer) bytes(data, typeName string) string {
	switch {
	case data != "" && strings.Trim(data, "\x00") == "":
		return fmt.Sprintf("make(%s, %d)", typeName, len(data))
	case data != "" && isText(data) && !p.Crashes: // a conversion may leave spare capacity, which hides a slice past the end
		return typeName + "(" + quote(data) + ")"
	}
	var lines []string
	for line := range slices.Chunk([]byte(data), 12) {
		var all []string
		for _, b := range line {
			if isText(data) && b < utf8.RuneSelf {
				all = append(all, strconv.QuoteRune(rune(b)))
			} else {
				all = append(all, fmt.Sprintf("0x%02x", b))
			}
		}
		lines = append(lines, strings.Join(all, ", "))
	}
	return typeName + braces(lines)
}

// call fills an op's template.
func (p *printer) call(op *api.Op, args []trial.Value) string {
	text := api.Placeholder().ReplaceAllStringFunc(op.Template, func(placeholder string) string {
		i, _ := strconv.Atoi(placeholder[1:]) // it is all digits
		arg, t := args[i], op.Params[i].Type
		switch {
		case op.Role == api.Declare, op.Role == api.Fuzz:
			return p.value(arg, untyped)
		case i == 0 && op.OnVariable() && (arg.Kind == trial.Pointer || arg.Kind == trial.Deref):
			if strings.HasPrefix(op.Template, "$0.") { // a selector takes the address, or follows it
				return p.value(arg.Elems[0], typed)
			}
			return "(" + p.value(arg, typed) + ")"
		case op.Variadic && i == len(args)-1:
			return p.spread(arg, t)
		}
		return p.value(arg, in(t, typed))
	})
	if cut, ok := strings.CutSuffix(text, ", )"); ok {
		return cut + ")"
	}
	return text
}

func (p *printer) spread(arg trial.Value, t *api.Type) string {
	if arg.Kind != trial.List && arg.Kind != trial.Zero {
		return p.value(arg, typed) + "..."
	}
	var all []string
	for _, elem := range arg.Elems {
		all = append(all, p.value(elem, in(t.Elem, typed)))
	}
	return strings.Join(all, ", ")
}

func (p *printer) callback(v trial.Value, t *api.Type) string {
	used := make([]bool, len(t.Params))
	for _, call := range v.Do {
		if receiver := api.VariableOf(call.Elems[0]); receiver.Kind == trial.Param {
			used[receiver.Int] = true
		}
	}
	outer, logged := p.params, []string{strconv.Quote(v.Text)}
	defer func() { p.params = outer }()
	p.params = nil
	for i, param := range t.Params {
		name, logs := "_", p.logs && param.Type.Basic()
		if used[i] || logs {
			name = p.free(nameFor(param), p.params)
		}
		if p.params = append(p.params, name); logs {
			logged = append(logged, name)
		}
	}
	name := api.Unnamed
	if slices.ContainsFunc(p.params, func(name string) bool { return name != "_" }) {
		name = func(param api.Param) string { return p.params[param.Index] }
	}
	signature := api.Signature(api.Declared(t.Params, t.Variadic, name), api.Declared(t.Results, false, api.Unnamed))
	var body, results []string
	if p.logs {
		body = append(body, "calls.add("+strings.Join(logged, ", ")+")")
	}
	for _, call := range v.Do {
		body = append(body, discarded(p.Ops[call.Int], p.value(call, typed)))
	}
	for i, result := range v.Elems {
		results = append(results, p.value(result, in(t.Results[i].Type, typed)))
	}
	if len(results) > 0 {
		body = append(body, "return "+strings.Join(results, ", "))
	}
	if len(body) > 1 {
		return "func" + signature + " {\n" + strings.Join(body, "\n") + "\n}"
	}
	return "func" + signature + " { " + strings.Join(body, "") + " }"
}

package mutator

import (
	"go/constant"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sempath/sempath/internal/record/golang/explore/api"
	"github.com/sempath/sempath/internal/record/golang/explore/linked/trial"
	"github.com/sempath/sempath/internal/record/golang/explore/seeds"
)

// stock has the values that are tried whatever the package.
var stock = seeds.Pool{
	Texts:  []string{"", "a", "b", "c", "a", "b", "ab", "abc", "key", "A", "0", "1", "-1", "1.5", "true", " ", "a b", "a.b", "a,b", "\n", "é", "\x00", "\xff"},
	Ints:   []int64{0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 16, -1, 100},
	Floats: []float64{0, 1, 2, 0.5, 0.1, 1.5, 10, 100, -1, 1e-3, 1e-10, 1e10, math.MaxFloat32, math.Inf(1)},
	Durations: []int64{
		0, 1, -1, int64(time.Millisecond), int64(10 * time.Millisecond), int64(100 * time.Millisecond),
		int64(time.Second), int64(time.Second), int64(2 * time.Second), int64(10 * time.Second), int64(time.Minute), int64(time.Hour),
	},
}

// remember lets later steps use a value again.
func (b *builder) remember(v *trial.Value) {
	switch t := b.model.Table[v.Type]; {
	case v.Kind == trial.Text:
		b.used.Texts, b.used.Ints = append(b.used.Texts, v.Text), append(b.used.Ints, int64(len(v.Text)))
	case v.Kind == trial.Float:
		b.used.Floats = append(b.used.Floats, math.Float64frombits(uint64(v.Int)))
	case v.Kind == trial.Number && t.Is("time", "Duration"):
		b.used.Durations = append(b.used.Durations, v.Int)
	case v.Kind == trial.Number && t.Class != api.Bool:
		b.used.Ints = append(b.used.Ints, v.Int)
	}
}

// draw picks from one of the pools that bear on a slot: what tests pass there,
// the rest of the theme, the sequence itself, the source, and the stock.
func draw[T any](b *builder, s api.Slot, of func(*seeds.Pool) []T) T {
	for {
		var pool *seeds.Pool
		switch roll := b.rng.IntN(100); {
		case roll < 20:
			pool = b.theme.At[place(s)]
		case roll < 32:
			pool = b.seeds.Tests.At[place(s)]
		case roll < 47:
			pool = &b.theme.Pool
		case roll < 75:
			pool = &b.used
		case roll < 85:
			pool = &b.seeds.Source
		default:
			pool = &stock
		}
		if pool != nil && len(of(pool)) > 0 {
			return pick(b.Mutator, of(pool))
		}
	}
}

func place(s api.Slot) seeds.Place {
	switch {
	case s.Op == nil:
		return seeds.Place{}
	case s.Name != s.Op.Params[s.Arg].Name || s.Op.Role == api.Assign:
		return seeds.Place{Name: s.Name, Arg: -1}
	case s.Op.OnVariable():
		return seeds.Place{Name: s.Op.Name, Arg: s.Arg - 1}
	}
	return seeds.Place{Name: s.Op.Name, Arg: s.Arg}
}

// seededCall now and then returns the arguments of a call that a test makes, such as a document and a path into it.
func (b *builder) seededCall(op *api.Op) []constant.Value {
	for _, calls := range [][][]constant.Value{b.theme.Calls[op.Name], b.seeds.Tests.Calls[op.Name]} {
		if len(calls) > 0 && b.percent(30) {
			return pick(b.Mutator, calls)
		}
	}
	return nil
}

// seededArgument returns what such a call passes in a slot, if that is known and fits.
func (b *builder) seededArgument(s api.Slot, call []constant.Value) (v trial.Value, ok bool) {
	t, at := s.Type, place(s).Arg
	if at < 0 || at >= len(call) || !t.Literal {
		return v, false
	}
	switch n, exact := constant.Int64Val(constant.ToInt(call[at])); {
	case call[at].Kind() == constant.String && (t.Class == api.String || t.Class == api.Bytes):
		text := constant.StringVal(call[at])
		v = trial.Value{Kind: trial.Text, Type: t.ID, Text: text[:min(len(text), seeds.MaxText)]}
	case exact && (t.Class == api.Int || t.Class == api.Uint):
		v = trial.Value{Kind: trial.Number, Type: t.ID, Int: wrap(n, t)}
	default:
		return v, false
	}
	b.remember(&v)
	return v, true
}

func texts(p *seeds.Pool) []string    { return p.Texts }
func ints(p *seeds.Pool) []int64      { return p.Ints }
func floats(p *seeds.Pool) []float64  { return p.Floats }
func durations(p *seeds.Pool) []int64 { return p.Durations }

func (b *builder) scalar(s api.Slot) trial.Value {
	t := s.Type
	v := trial.Value{Kind: trial.Number, Type: t.ID}
	switch {
	case t.Class == api.Bool:
		v.Int = b.rng.Int64N(2)
	case t.Class == api.String || t.Class == api.Bytes:
		v.Kind, v.Text = trial.Text, b.text(s)
	case t.Class == api.Float:
		f := draw(b, s, floats)
		if b.percent(40) {
			f = float64(draw(b, s, ints))
		}
		if t.Bits == 32 {
			f = float64(float32(f))
		}
		v.Kind, v.Int = trial.Float, int64(math.Float64bits(f))
	case t.Is("time", "Duration"):
		if v.Int = draw(b, s, durations); b.percent(25) {
			v.Int = pick(b.Mutator, []int64{v.Int + 1, v.Int - 1, v.Int * 2, v.Int / 2, v.Int + draw(b, s, durations), -v.Int})
		}
	default:
		v.Int = wrap(b.integer(s), t)
	}
	if len(t.Constants) > 0 && b.percent(min(90, 30*len(t.Constants))) {
		c := pick(b.Mutator, t.Constants)
		v.Int, v.Text = c.Int, c.Text
	}
	b.remember(&v)
	return v
}

func (b *builder) integer(s api.Slot) int64 {
	switch roll := b.rng.IntN(100); {
	case roll < 30:
		return pick(b.Mutator, stock.Ints)
	case roll < 32:
		return 1<<(b.rng.IntN(s.Type.Bits)+1) - 1
	case roll < 33:
		return 1<<(s.Type.Bits-1) - b.rng.Int64N(2)
	case roll < 45:
		return b.changeInt(draw(b, s, ints))
	}
	return draw(b, s, ints)
}

func (b *builder) changeInt(n int64) int64 {
	return pick(b.Mutator, []int64{n + 1, n - 1, n + 1, n - 1, n + 2, n - 2, n * 2, n / 2, n ^ 1<<b.rng.IntN(8), n + draw(b, api.Slot{}, ints)})
}

// wrap cuts n to the width of a type.
func wrap(n int64, t *api.Type) int64 {
	spare := 64 - t.Bits
	if t.Class == api.Int {
		return n << spare >> spare
	}
	return int64(uint64(n) << spare >> spare)
}

// length picks the length of a buffer.
func (b *builder) length() int {
	if n := b.integer(api.Slot{Type: &api.Type{Bits: 8}}); 0 <= n && n <= seeds.MaxText {
		return int(n)
	}
	return 64
}

func (b *builder) text(s api.Slot) string {
	binary := s.Type.Class == api.Bytes
	switch roll := b.rng.IntN(100); {
	case roll < 12:
		return b.token()
	case roll < 22 && binary:
		n := b.length()
		return strings.Repeat("abcdefghijklmnopqrstuvwxyz", n/26+1)[:n]
	case roll < 35:
		return b.changeText(draw(b, s, texts), s, binary)
	}
	return draw(b, s, texts)
}

// token returns a short text: a constant of the source, a number, or a word of a text that the sequence or the theme has.
func (b *builder) token() string {
	switch roll := b.rng.IntN(100); {
	case roll < 45 && len(b.seeds.Source.Texts) > 0:
		return pick(b.Mutator, b.seeds.Source.Texts)
	case roll < 52:
		return strconv.FormatInt(draw(b, api.Slot{}, ints), 10)
	case roll < 62:
		return string(rune(' ' + b.rng.IntN(95)))
	}
	text := draw(b, api.Slot{}, texts)
	from, to := b.word(text)
	return text[from:to]
}

// word picks a run of letters and digits, or one other byte.
func (b *builder) word(text string) (from, to int) {
	if text == "" {
		return 0, 0
	}
	inWord := func(i int) bool {
		c := text[i]
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80
	}
	from = b.rng.IntN(len(text))
	for to = from + 1; inWord(from) && to < len(text) && inWord(to); {
		to++
	}
	for inWord(from) && from > 0 && inWord(from-1) {
		from--
	}
	return from, to
}

// span picks a part of a text, mostly a short one.
func (b *builder) span(text string) (from, to int) {
	if b.percent(30) {
		return b.word(text)
	}
	from = b.rng.IntN(len(text) + 1)
	return from, from + b.rng.IntN(min(len(text)-from, 1<<b.few(10))+1)
}

// changeText makes one edit, as a byte-level fuzzer with a dictionary would.
func (b *builder) changeText(text string, s api.Slot, binary bool) string {
	from, to := b.span(text)
	var put string
	switch roll := b.rng.IntN(100); {
	case text != "" && (roll < 8 || roll < 45 && binary && !isPrintable(text)):
		if from = b.rng.IntN(len(text)); b.percent(50) { // headers decide most
			from = b.rng.IntN(min(len(text), 1<<b.few(6)))
		}
		c := text[from]
		to, put = from+1, string([]byte{pick(b.Mutator, []byte{
			c ^ 1<<b.rng.IntN(8), c ^ 1<<b.rng.IntN(8), c + 1, c - 1, byte(b.rng.Uint32()), byte(draw(b, s, ints)), byte(len(text) - from - 1), 0, 0xff,
		})})
	case roll >= 70 && text != "":
		return b.changeStructure(text, s)
	default:
		from, to, put = b.edit(text, from, to, s)
	}
	text = text[:from] + put + text[to:]
	return text[:min(len(text), seeds.MaxText)]
}

// edit says what to put in place of a span, which it may move.
func (b *builder) edit(text string, from, to int, s api.Slot) (_, _ int, put string) {
	switch roll := b.rng.IntN(100); {
	case roll < 15:
		return from, max(to, min(from+1, len(text))), ""
	case roll < 22:
		return from, len(text), ""
	case roll < 25:
		return 0, from, ""
	case roll < 50:
		return from, from, b.token()
	case roll < 56:
		return len(text), len(text), b.token()
	case roll < 60:
		return from, from, b.token() + b.token()
	case roll < 75:
		return from, to, b.token()
	case roll < 83:
		return from, from, strings.Repeat(text[from:to], 1<<b.few(6))
	case roll < 86:
		return from, from, string([]byte{byte(b.rng.Uint32())})
	case roll < 90:
		return len(text), len(text), b.token() + draw(b, s, texts)
	}
	other := draw(b, s, texts)
	start, end := b.span(other)
	if b.percent(50) {
		end = start + b.rng.IntN(len(other)-start+1)
	}
	return from, pick(b.Mutator, []int{from, to}), other[start:end]
}

func isPrintable(text string) bool {
	return len(text) > 4 && !strings.ContainsFunc(text, func(r rune) bool { return r == '\uFFFD' || r < '\t' })
}

package lower

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/engine/absint"
	"github.com/sempath/sempath/internal/record/golang/flow/flowtest"
	"github.com/sempath/sempath/kwords"
	"github.com/sempath/sempath/lts"
)

const prelude = `
type inner struct{ m int }
type node struct { n, k int; name string; next *node; s []int; a [2]int; err error; m2 map[int]int; in inner; *inner }
type same node
type fault struct{}
var global int
var eof error
func (fault) Error() string { return "" }
func (p *node) setN() { p.n = 7 }
func (p *node) setK() int { p.k = 7; return 7 }
func (p *node) viaSetN() { p.setN() }
func (p *node) isEmpty() bool { return len(p.s) == 0 }
func (p node) onCopy() { p.n = 7 }
func put[T any](p *T, v T) { *p = v }
func first[S ~[]int](s S) { s[0] = 7 }
func enter[M ~map[int]int](m M) { m[0] = 7 }
func drop[M ~map[int]int](m M) { delete(m, 0) }
func twice(n int) int { return 2 * n }
func (p *node) sum() (n int) { for _, v := range p.s { n += twice(v) }; return n + p.next.k + global }
func (p *node) look() int { return p.m2[0] }
func (p *node) anyKey() int { for k := range p.m2 { return k }; return 0 }
func (p *node) promoted() int { return p.m }
func (p node) copied() int { return p.n }
func (i *inner) get() int { return i.m }
func waiting(c chan int) int { return len(c) }
func loop(p *node) { again(p) }
func again(p *node) { loop(p); p.n++ }
func spin(p *node) { spin(p) }
func check(f func() int) { if f == nil { panic(f()) } }
func rescue() { recover() }
func checked(f func() int) { defer rescue(); check(f) }
func newNode() *node { p := &node{}; p.n = 1; return p }
func open() (*node, error) { return newNode(), nil }
func failure() error { return fault{} }
func maybe(n int) *node { if n > 0 { return nil }; return &node{} }
func rescued() *node { defer func() { recover() }(); return &node{} }
func tidy() *node { defer newNode(); return &node{} }
func undone() (p *node) { defer func() { p = nil }(); return &node{} }
func cleared() *node { p := &node{}; put(&p, nil); return p }
`

// verdict says how a word of a function's body is refuted. The word names
// outcomes by decision, from 1 in the order of the source: "1T 2F", or "3b" for a second case.
func verdict(t *testing.T, imports, body, word string) string {
	t.Helper()
	pkg, funcs := flowtest.Parse(t, "package p;"+imports+
		"\nfunc f(p, q *node, v node, s []int, i, j int, pi *int, x any, c chan int, hook func(), name string, err error, u float64) {\n"+body+"}"+prelude)
	graph, byName := lts.NewGraph(), map[string]lts.Label{}
	var labels []lts.Label
	for i, d := range funcs[0].Decisions {
		cases := 0
		for _, l := range d.Labels {
			if l.Kind == lts.Case {
				cases++
			}
			name := fmt.Sprintf("%d%c", i+1, map[lts.Kind]int{lts.True: 'T', lts.False: 'F', lts.Case: 'a' + cases - 1, lts.None: 'N'}[l.Kind])
			byName[name] = graph.AddLabel(lts.LabelInfo{Site: name, Kind: l.Kind})
			labels = append(labels, byName[name])
		}
	}
	var w kwords.Word
	for name := range strings.FieldsSeq(word) {
		require.Contains(t, byName, name)
		w = append(w, byName[name])
	}
	private, raceFree := Split(New(pkg).Function(funcs[0], false))
	for i, data := range [][]byte{private, raceFree} {
		if data != nil {
			p, err := Decode(data, lts.Pos{File: "p.go", Line: 2}, graph, labels)
			require.NoError(t, err)
			if _, ok := absint.NewProver(t.Context(), p, 3).Refute(w); ok {
				return []string{"proved", "race-free"}[i]
			}
		}
	}
	return "open"
}

// Each statement stands between two tests of a place, and must keep the proof or lose it.
func TestWhatIsForgotten(t *testing.T) {
	for _, c := range []struct{ place, how, keeps, loses string }{
		{"v.n", "proved", "hook() | p.n = 7 | *pi = 7 | v.k = 7 | v.onCopy() | <-c | _ = &v.next.n | go hook() | defer func() { v.n = 7 }() | defer put(&v, *p)", "func() { defer func() { v.n = 7 }() }() | v.n = j | v = *p | v.n++ | for v.n = range s {}"},
		{"w.n", "race-free", "p.k = 7 | s[0] = 7", "w.setN() | p.n = 7 | *pi = 7 | hook() | *p = v"},
		{
			"p.n", "race-free", "q.k = 7 | s[0] = 7 | global = 7 | q.setK() | spin(q) | check(nil) | v.onCopy() | q = nil | p.next = q | name = `` | map[int]int{}[0] = 7",
			"q.n = 7 | *pi = 7 | p = q | *q = v | (*same)(q).n = 7 | q.viaSetN() | put(pi, 7) | loop(q) | checked(nil) | hook() | <-c | c <- 1 | close(c) | go hook() | " +
				"newNode().n = 7 | _ = err.Error() | p, p.n = q, 1 | for range c {} | for range func(func() bool) {} {} | select { case <-c: default: }",
		},
		{"p.next.n", "race-free", "q.k = 7 | q.s = nil", "q.next = p | p.next, p.next.n = q, 1 | put(&q.next, p)"},
		{"p.m", "race-free", "p.n = 7", "q.inner = nil | *q.inner = inner{} | q.inner.m = 7"},
		{"s[i]", "race-free", "p.n = 7 | j = 7", "i = j | s = p.s | p.s[j] = 7 | p.a[0] = 7 | *pi = 7 | _ = append(p.s, 7) | copy(p.s, s) | clear(p.s) | first(p.s) | p.a = v.a"},
		{"p.s[p.n]", "race-free", "q.k = 7", "q.n = 7 | q.s = s"},
		{"v.a[i]", "race-free", "v.n = 7", "v.a[j] = 7 | v = *p | v.a = p.a"},
		{"len(p.s)", "race-free", "p.s[0] = 7 | p.n = 7", "q.s = s | p.s = p.s[1:]"},
		{
			"len(p.m2)", "race-free", "p.n = 7 | s[0] = 7 | j = q.m2[0] | q.look()",
			"q.m2[0] = 7 | q.m2[0]++ | delete(q.m2, 0) | clear(q.m2) | enter(q.m2) | drop(q.m2) | q.m2 = nil | hook()",
		},
		{"twice(i)", "proved", "hook() | j = 7", "i = j"},
		{"p.sum()", "race-free", "q.n = 7 | q.m2[0] = 7", "s[0] = 7 | q.s = s | q.k = 7 | q.next = p | global = 7 | p = q | hook()"},
		{"p.look()", "race-free", "q.n = 7", "q.m2[0] = 7 | q.m2 = nil"},
		{"p.in.get()", "race-free", "q.n = 7", "q.m = 7 | *pi = 7 | p = q"},
		{"global", "race-free", "p.n = 7", "*pi = 7 | global = j | hook()"},
	} {
		for want, statements := range map[string]string{c.how: c.keeps + " | ", "open": c.loses} {
			for statement := range strings.SplitSeq(statements, " | ") {
				last := 2 + strings.Count(statement, "for ") + strings.Count(statement, "select ")
				body := fmt.Sprintf("w := v; w.setN(); if %s != 1 { return }; %s; if %[1]s != 1 {}", c.place, statement)
				assert.Equal(t, want, verdict(t, "", body, fmt.Sprint(last, "T")), body)
			}
		}
	}
}

func TestProofs(t *testing.T) {
	for _, c := range []struct{ body, word, want string }{
		// Literals and constructors
		{"if i > 0 { hook = rescue } else { hook = p.setN }; if hook == nil {}", "2T", "proved"},
		{"w := struct{ f func() }{hook}; hook = w.f; if hook == nil {}", "1T", "open"},
		{"w := node{k: 1, s: []int{1}}; if w.n == 0 && w.k == 1 && len(w.s) == 1 && w.next == nil {}", "1F", "proved"},
		{"var w node; if w.name != `` {}", "1T", "proved"},
		{"if p == nil { p = &node{n: 1} }; if p.n == 0 {}", "1T 2T", "race-free"},
		{"if p == nil { p = new(node) }; if p.next == nil {}", "1T 2F", "race-free"},
		{"v.n, v.k = 1, 2; v = node{n: v.k, k: v.n}; if v.n == 2 && v.k == 1 {}", "1T", "open"},
		{"if newNode() == nil {}", "1T", "proved"},
		{"p, err = open(); if p == nil {}", "1T", "proved"},
		{"p, err = open(); if err == nil {}", "1T", "open"},
		{"if err = failure(); err == nil {}", "1T", "proved"},
		{"if maybe(i) == nil {}", "1T", "open"},
		{"if rescued() == nil {}", "1T", "open"},
		{"if cleared() == nil {}", "1T", "open"},
		{"if tidy() == nil {}", "1T", "proved"},
		{"if undone() == nil {}", "1T", "open"},
		// Order of evaluation
		{"p.k = 1; if p.k == 7 && p.setK() > 0 {}", "1T", "open"},
		{"p.k = 1; p.k += p.setK(); if p.k == 14 {}", "1T", "open"},
		{"p.k = 1; switch p.k { case p.setK(): case 1: }", "1b", "open"},
		{"p.next.next = q; if q != nil && p.next.next == nil {}", "1T", "open"},
		// Type switches
		{"for { switch y := x.(type) { case *node: if y.n > 0 {} }; x = q }", "2T 1a 2F", "open"},
		{"for { switch y := x.(type) { case int: if y > 0 {} }; x = j }", "2T 1a 2F", "open"},
		// Lengths
		{"for range p.s {}; for range p.s {}", "1T 1F 2F", "race-free"},
		{"if len(s) == 1 { s = s[1:] }; if len(s) > 0 {}", "1T 2T", "proved"},
		{"if name == `` {}; if len(name) > 0 {}", "1T 2T", "proved"},
		{"if name == `` {}; if len(name) > 0 {}", "1F 2F", "proved"},
		{"if s == nil {}; for range s {}", "1T 2T", "proved"},
		{"n := copy(s, p.s); if n > len(s) {}", "1T", "proved"},
		{"n := min(i, j); if n > i {}", "1T", "proved"},
		{"_ = s[0]; for range s {}; for range s {}", "1F 2F", "proved"},
		{"if j > 0 && s[0] > 0 {}; if len(s) == 0 {}", "2T", "open"},
		{"_ = s[:4]; if len(s) == 0 {}", "1T", "open"},
		{"if len(s) > 0 {}; s = append(s, p.s...); if len(s) > 0 {}", "1T 2F", "proved"},
		{"b := []byte(name + `x`); if len(b) == 0 {}", "1T", "proved"},
		{"r := []rune(name); if len(r) < len(name) {}", "1T", "open"},
		{"j = p.n; if p == nil {}", "1T", "proved"},
		{"p.isEmpty(); if p == nil {}", "1T", "open"},
		{"if len(s)+1 < 0 {}", "1T", "proved"},
		{"if len(x.([]struct{}))+1 < 0 {}", "1T", "open"},
		{"if len(p.m2) == 0 { return }; for range p.m2 {}", "1F 2F", "race-free"},
		{"if p.m2 == nil {}; for range p.m2 {}", "1T 2T", "race-free"},
		{"m := make(map[int]int, 9); for range m {}", "1T", "race-free"},
		{"if len(p.m2) == 1 { for range p.m2 { p.m2[j] = 0 } }", "1T 2T 2T", "open"},
		{"if len(p.m2) == 2 { for range p.m2 { clear(p.m2) } }", "1T 2T 2F", "open"},
		{"if len(p.m2) == 1 { for k := range p.m2 { if k == 0 {} } }", "1T 2T 3F", "open"},
		// Calls that may differ though nothing that they name has changed
		{"if p.anyKey() > 0 {}; if p.anyKey() > 0 {}", "1T 2F", "open"},
		{"if waiting(c) > 0 {}; if waiting(c) > 0 {}", "1T 2F", "open"},
		{"if p.setK() > 0 {}; if p.setK() > 0 {}", "1T 2F", "open"},
		{"if p.promoted() > 0 {}; q.inner = nil; if p.promoted() > 0 {}", "1T 2F", "open"},
		{"if p.get() > 0 {}; q.inner = nil; if p.get() > 0 {}", "1T 2F", "open"},
		{"if p.in.get() > 0 {}; if q.in.get() > 0 {}", "1T 2F", "open"},
		{"if p.copied() > 0 {}; q.n++; if p.copied() > 0 {}", "1T 2F", "open"},
		// Conditions that dominate a word
		{"if i == 0 {}; hook(); if i == 0 && q.isEmpty() {}", "1F 2T", "proved"},
		{"if i == 5 { return }; if j > 0 {}; if j > 9 {}; for range s {}; if p != nil {}; if i == 5 {}", "6T", "proved"},
		{"if name == `b` { return }; if j > 0 {}; for range s {}; switch name { case `a`: case `b`: case `c`: }", "4b", "proved"},
		{"if i != j { return }; for range s {}; if i < j {}", "3T", "proved"},
		{"if p == q { return }; hook(); if q != p {}", "2F", "proved"},
		{"if p == q { return }; p = p.next; if q != p {}", "2F", "open"},
		{"if err == eof {}; if err != eof {}", "1T 2T", "race-free"},
		{"if err == eof {}; hook(); if err != eof {}", "1T 2T", "open"},
		{"if x == (p == q) {}; if x == (p != q) {}", "1T 2F", "open"},
		{"if copy(func() ([]int, []int) { return s, s }()) > 0 {}", "1T", "open"},
		{"if u < 1 {}; if u < 1 {}", "1T 2F", "proved"},
		{"if u < 1 {}; if u >= 1 {}", "1F 2F", "open"},
		{"if i != 5 { if j > 0 {}; if j > 9 {}; for range s {}; if p != nil {} }; if i == 5 {}", "5T 6T", "proved"},
		{"if i == 5 { return }; i++; if i == 5 {}", "2T", "open"},
		{"a := v.a; if a == v.a {}; a[i]++; if a == v.a {}", "1T 2F", "open"},
	} {
		assert.Equal(t, c.want, verdict(t, "", c.body, c.word), "%s: %s", c.body, c.word)
	}
}

func TestWhatIsNotEvaluatedProvesNothing(t *testing.T) {
	assert.Equal(t, "open", verdict(t, `import "bytes"`, "if i > 0 && bytes.IndexByte(make([]byte, i), 0) > 0 {}; if i < -1 {}", "2T"))
	const generic = `import "unsafe"; func g[T any](p *struct{ v T }) { _ = unsafe.Sizeof(p.v); if p == nil {} }`
	assert.Equal(t, "open", verdict(t, generic, "", "1T"))
}

func TestABufferGivesNoError(t *testing.T) {
	const body = "b := new(bytes.Buffer); if _, err = b.Write(nil); err != nil {}; if b.WriteByte(0) != nil {}; if n, _ := b.Write(nil); n > 0 {}"
	for word, want := range map[string]string{"1T": "proved", "2T": "proved", "3T": "open"} {
		assert.Equal(t, want, verdict(t, `import "bytes"`, body, word), word)
	}
}

func TestWithUnsafeAnyStoreMayAlias(t *testing.T) {
	const body = "if p.n != 1 { return }; *(*uint8)(%s) = 7; if p.n != 1 {}"
	require.Equal(t, "open", verdict(t, `import "unsafe"`, fmt.Sprintf(body, "unsafe.Pointer(p)"), "2T"))
	const between = "if p.n != 1 { return }; %s; if p.n != 1 {}"
	require.Equal(t, "open", verdict(t, `import "unsafe"`, fmt.Sprintf(between, "unsafe.Slice(&p.n, 1)[0] = 7"), "2T"))
	require.Equal(t, "race-free", verdict(t, `import "unsafe"`, fmt.Sprintf(between, "_ = unsafe.Slice(unsafe.StringData(name), 1); q.k = 7"), "2T"))
	require.Equal(t, "race-free", verdict(t, `import _ "unsafe"`, fmt.Sprintf(body, "new(uint8)"), "2T"))
}

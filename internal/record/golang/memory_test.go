package golang_test

import (
	"fmt"
	"strings"
)

// The statements and conditions of the random functions that use memory.
// testdata/random.txtar has their types and callees. Many of these places are
// one and the same in some calls, and others in others.

var places = []string{
	"o.n", "r.n", "o.k", "o.next.n", "r.next.n", "o.next.next.n", "(*o).n", "o.m", "o.inner.m", "in.m", "o.z", "r.extra.z",
	"o.s[0]", "o.s[i]", "r.s[1]", "sl[i]", "sl[0]", "o.arr[0]", "o.arr[i]", "o.s[o.at]", "*pi", "twin.n",
	"v.n", "v.m", "v.next.n", "v.arr[i]", "v.z", "w.n", "w.m", "g.n", "gp.n", "gi", "e", "d",
}

// lvalues can be assigned to, though they have no access path.
var lvalues = []string{"self(o).n", "byKey[0].n", "[]*node{r}[0].k", "*address(o)", "x2.(*node).n"}

var disturbances = strings.Split(`o, r = r, o; o = o.next; r = &w; r = gp; gp = o; o.next = r; r.next = r; o.next.next = o; v.next = r
o.next, o.next.n = r, 1; o, o.n = r, 2; i, o.s[i] = 1-i, 1; o.n, r.n = 1, 2; i = 1 - i; o.at = 1 - o.at; r.at = 0
pi = &o.n; pi = &sl[1]; pi = &w.m; pi = &gi; pi = &r.arr[0]; pi = &e; pi = &o.z; in = &r.inner; in = &w.inner; twin = (*same)(r)
sl = o.s; sl = r.arr[:]; o.s = sl; o.s = append(o.s[:1], 2); _ = append(sl[:0], 1); copy(sl, r.s[1:]); clear(o.s); o.arr = [2]int8{1}
*o = v; *r = w; v = *o; w = *r; g = v; *in = inner{m: 1}; o.inner = v.inner; o.extra = &extra{z: 1}; *r.extra = extra{}; *(*[2]int8)(sl) = r.arr
v = node{n: v.m, inner: inner{m: v.n}, next: o, s: sl, extra: r.extra}; o = &node{n: 1, next: r, s: sl, extra: new(extra)}
o.next = &node{k: o.bump(), n: o.n, next: o, s: sl, extra: o.extra}; o.next.n = o.relink(r); r = fresh(o)
o.t = nil; r.t = append(r.t, 1); o.t = o.t[:0]; in.t = make([]int8, 2); o.t = sl[1:]; v.t = o.t
o.err = nil; r.err = failure(a); o.err = always(); o.err = rescued(a); o.err = sometimes(a); _, o.err = both(a); x = typedNil()
o.bump(); r.deep(); w.bump(); o.grow(); o.reset(); set(pi, 1); setAll(sl); put(&o.k, 2); look(o); v.byValue(); recurse(o, 2); o.late(); o.panics()
tab[a&1] = 1; tab[0]++; delete(tab, b&1); clear(table); table[1] = 0; tab = table; tab = map[int8]int8{}; enter(tab, a&1); drop(tab); table = make(map[int8]int8)
touch(); hook(); bump(); changer.bump(); func() { o.n++ }(); each(func() { r.k++ }); defer o.bump(); async(o); o.signal(); byKey[1] = r
ask <- o|<-done; select { case ask <- r: }|<-done; mutex.Lock()|lend(o)|mutex.Lock()|mutex.Unlock()`, "\n")

// choosePlaces picks the few places that a function keeps coming back to, since
// a wrong proof needs one place to be tested twice.
func (g *generator) choosePlaces() {
	g.places = []string{g.pick(places...), g.pick(places...)}
}

func (g *generator) declareMemory() {
	g.both("o, r := setUp(u); v, w, i := *o, *r, u>>2&1; pi, sl, in, twin := pointer(o, u), r.s, &r.inner, (*same)(o)")
	g.both("byKey, x2, bump, hook := map[int]*node{0: r}, any(o), r.bump, bumper(o); var changer interface{ bump() int8 } = o")
	g.both("tab := []map[int8]int8{table, {0: 1}}[u&1]")
	g.both("use(tab, v, &w, i, pi, sl, in, twin, byKey, x2, bump, hook, changer)")
}

func (g *generator) memoryCondition() string {
	p := g.pick(g.places...)
	switch g.IntN(16) {
	case 3, 4:
		return g.pick("len(tab) > 0", "len(table) == 0", "len(tab) == 1", "has(tab, 0)")
	case 5, 6:
		return g.pick("o.odd()", "r.total() > 1", "o.inner.filled()", "o.filled()", "in.filled()", "w.odd()", "at(sl, i) > 0", "o.copied()", "o.promoted()", "peek(pi)")
	case 0:
		return g.pick("len(o.t) > 0", "len(r.t) == 0", "o.t == nil", "len(v.t) > 0")
	case 1:
		return g.pick("o.err == nil", "o.err != nil", "r.err != nil", "x == nil")
	case 2:
		return g.pick(p+" > 0 && o.bump() > 0", "r.bump() > 0 && "+p+" > 1", p+" == "+g.pick(places...))
	}
	return p + g.pick(" == 0", " == 1", " > 0", " > 1")
}

// disturb writes a statement that may change a place by another name.
func (g *generator) disturb() {
	switch n := g.IntN(10); {
	case n == 0:
		g.both("%s = %s", g.pick(g.places...), g.pick("0", "1", "2", g.pick(places...)))
	case n < 4:
		g.both("%s%s", g.pick(g.pick(places...), g.pick(places...), g.pick(places...), g.pick(lvalues...)), g.pick(" = 0", " = 1", "++", " ^= 1"))
	default:
		statement := g.pick(strings.Split(g.pick(disturbances...), "; ")...)
		if strings.HasPrefix(statement, "select") {
			g.line(strings.ReplaceAll(strings.Replace(statement, " case", "\ncase", 1), "|", "; "), fmt.Sprintf("Case(%d)\nask <- r; <-done", g.lines+2))
			g.lines++
		} else {
			g.both("%s", strings.ReplaceAll(statement, "|", "; "))
		}
	}
}

// memoryBlock tests the chosen places again and again, with a disturbance or none between.
func (g *generator) memoryBlock() {
	for range 12 {
		c := g.memoryCondition()
		if g.IntN(4) == 0 { // a value that is read in the very statement that may change it
			place := g.pick(g.places...)
			g.both("%s, c = %s, %s", g.pick(g.pick(places...), g.pick(lvalues...)), g.pick("0", "1", "2"), place)
			c = "c == " + place
		}
		for range 2 {
			g.line("if "+c+" {", "if If(@, "+c+") {")
			g.both("}")
			if strings.Contains(c, "tab") {
				g.line("for range tab {", "for j, n := 0, len(tab); If(@, j < n); j++ {")
				g.both("}")
			}
			for range g.IntN(3) {
				g.disturb()
			}
		}
	}
}

package c_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// memoryWriter makes a random program of pointers, unions, bit-fields and floats,
// whose only input is six bits. Whatever is undefined in it is of a kind that
// gcc's sanitizers see: no access leaves a member for another part of its object.
type memoryWriter struct {
	writer
	cells   []string // the members of a struct @rec
	overlay []string // those of a union @any
}

// memoryDeclarations has # for an integer type. Each of the pointers p, q, b
// and r is meant to have two things after it.
const memoryDeclarations = `
typedef $ @word;
@word @row[4] = {1, 2, 3, 4}, @grid[2][3] = {{5}, {6, 7}};
struct @node { unsigned key; @word w[3]; struct @node *next; unsigned (*f)(unsigned); union @any any; };
struct @rec @recs[3], @one; union @any @u, @us[2];
unsigned @count;
unsigned @inc(unsigned x) { return x + 1; }
unsigned @odd(unsigned x) { if (TEST(x & 1)) return 3 * x; return x / 2; }
unsigned (*const @table[3])(unsigned) = {@inc, @odd, 0};
struct @node @n0 = {1, {2}, 0, @inc}, @pool[3] = {{3, {4, 5}, &@n0, @odd}, {6, {7}, @pool, @inc}, {8, {9}, &@pool[1], @odd}}, *@head = &@pool[2];
@word *@p = @row, *@kept = @row; unsigned char *@b = (unsigned char *)@recs; struct @rec *@r = @recs;
float @x = 1.5f; double @y = -0.1;
@word *@later(@word *a, @word *b) { if (TEST(*a < *b)) return b; return a; }
void @swap(void *a, void *b, unsigned n) { for (char *s = a, *t = b; TEST(n); n--) { char c = *s; *s++ = *t; *t++ = c; } }
unsigned @sum(const void *v, unsigned n) { unsigned s = 0; const unsigned char *at = v, *end = at + n; while (TEST(at < end)) s = s * 31 + *at++; return s; }
void @visit(void (*f)(struct @node *, void *), void *user) { int fuel = 4; for (struct @node *n = @head; TEST(n && fuel--); n = n->next) f(n, user); }
void @add(struct @node *n, void *user) { *(@word *)user ^= n->key; }
void @turn(struct @node *n, void *user) { n->key = n->f(n->key); }
void @keep(@word v) { @word mine[2] = {v, v}; @kept = mine; SHOW(*@kept); }
long long @bits(double d) { long long n = 1; if (TEST(d == d)) memcpy(&n, &d, 8); return n; }
`

func randomMemoryProgram(seed uint64) string {
	w := &memoryWriter{writer: writer{Rand: rand.New(rand.NewPCG(seed, 3))}}
	w.line("struct %s @rec { %s };", w.one("", "", "__attribute__((packed))"), w.members("", &w.cells, true))
	var inner []string
	parts := w.members("s.", &inner, w.IntN(2) == 0)
	w.overlay = append(inner, "a", "b")
	w.line("union @any { %s a; struct { %s } s; %s b; };", w.integer(), parts, w.integer())
	w.line("%s", strings.ReplaceAll(memoryDeclarations, "$", w.integer()))
	w.line("void @main(void) {\n@word local[3] = {9, 8}, *q = local; struct @node mine = @n0, *n = &mine;")
	w.line("for (int round = 0; TEST(round < 3); round++) {\nunsigned k = __VERIFIER_nondet_bool(); k += 2 * __VERIFIER_nondet_bool();")
	for range 4 + w.IntN(8) {
		if w.IntN(3) == 0 {
			w.line("if (TEST(%s %s %s))", w.number(), w.one("<", "==", "&", "!="), w.number())
		}
		w.line("{ %s }", w.statement())
	}
	w.line("}\nSHOW(@sum(@recs, sizeof @recs)); SHOW(@sum(&@u, sizeof @u)); SHOW(@sum(@grid, sizeof @grid)); SHOW(@bits(@x));\n}")
	return w.String()
}

func (w *memoryWriter) integer() string {
	return w.one("uint8_t", "int8_t", "uint16_t", "int16_t", "uint32_t", "int32_t", "uint64_t")
}

func (w *memoryWriter) members(prefix string, names *[]string, arrays bool) (text string) {
	for i := range 2 + w.IntN(4) {
		name := fmt.Sprint("m", i)
		switch n := w.IntN(6); {
		case n < 2:
			text += fmt.Sprintf("%s %s : %d; ", w.one("uint8_t", "unsigned", "int", "uint16_t"), name, 1+w.IntN(8))
		case n == 2:
			text += fmt.Sprintf("%s %s : %d; unsigned : %d; ", w.one("unsigned", "int"), name, 9+w.IntN(20), w.IntN(3))
		case n == 3 && arrays:
			text, name = text+w.integer()+" "+name+"[2]; ", name+"[k & 1]"
		default:
			text += w.integer() + " " + name + "; "
		}
		*names = append(*names, prefix+name)
	}
	return text
}

func (w *memoryWriter) rarely(usual, unusual string) string {
	if w.IntN(30) == 0 {
		return unusual
	}
	return usual
}

func (w *memoryWriter) upTo(n int) string {
	return w.one(fmt.Sprint(w.IntN(n+1)), fmt.Sprintf("k %% %d", n+1), fmt.Sprintf("(k + round) %% %d", n+1))
}

func (w *memoryWriter) node() string {
	return w.one("n", "@head", "(@pool + "+w.upTo(2)+")", "(&@n0)", "(&mine)", w.rarely("n", "n->next"))
}

func (w *memoryWriter) words() string {
	return w.one("@p", "q", "(@row + "+w.upTo(2)+")", "&local["+w.upTo(1)+"]", "@grid["+w.upTo(1)+"]", "&@grid[0][1]",
		w.node()+"->w", "&"+w.node()+"->w["+w.upTo(1)+"]")
}

func (w *memoryWriter) record() string { return w.one("@r", "(@recs + "+w.upTo(2)+")", "(&@one)") }

// bytes has at least two after it.
func (w *memoryWriter) bytes() string {
	return w.one("@b", "(unsigned char *)"+w.words(), "((unsigned char *)@recs + "+w.upTo(3)+")", "(unsigned char *)@us", "(unsigned char *)&"+w.node()+"->key")
}

func (w *memoryWriter) place() string {
	switch w.IntN(9) {
	case 0, 1:
		return "(" + w.words() + ")[" + w.upTo(1) + "]"
	case 2, 3:
		return w.record() + "->" + w.one(w.cells...)
	case 4, 5:
		return w.one("@u.", "@us["+w.upTo(1)+"].", w.node()+"->any.") + w.one(w.overlay...)
	case 6:
		return "(" + w.bytes() + ")[" + w.upTo(1) + "]"
	case 7:
		return "(*(" + w.one("uint16_t", "int16_t") + " *)" + w.bytes() + ")"
	}
	return w.one(w.node()+"->key", "@count", w.rarely("*q", "*@kept"), w.rarely("*@p", "(k & 1 ? @row + 2 : local + 1)[k]"))
}

func (w *memoryWriter) number() string {
	return "(unsigned long)" + w.one("k", "round", w.one("1", "200", "-3", "0x12345"), w.place(), w.place(), w.place())
}

func (w *memoryWriter) real() string {
	return w.one("@x", "@y", "0.3f", "2.5", "1e30f", "0.0", "(float)"+w.number(), "(int)k", "-@x")
}

func (w *memoryWriter) statement() string {
	switch w.IntN(20) {
	case 0, 1, 2:
		return fmt.Sprintf("%s %s %s %s %s;", w.place(), w.one("=", "=", "+=", "^="), w.number(), w.one("+", "*", "^", "-"), w.number())
	case 3, 4, 5:
		return "SHOW(" + w.place() + ");"
	case 6:
		return w.one("@p", "q") + " = " + w.one(w.words(), "@later("+w.words()+", "+w.words()+")") + ";"
	case 7:
		return w.one("@b = "+w.bytes(), "@r = "+w.record(), "n = "+w.node(), "@head = "+w.node(), w.node()+"->next = "+w.node()) + ";"
	case 8:
		return w.one("@visit(@turn, 0);", "@visit(k ? @add : @turn, "+w.words()+");", w.node()+"->f = @table["+w.rarely(w.upTo(1), w.upTo(2))+"];")
	case 9:
		return "@count = " + w.one(w.node()+"->f", "@table["+w.upTo(1)+"]") + "(" + w.number() + ");"
	case 10:
		return w.one("@swap(&@one, "+w.record()+", sizeof @one);", "@swap("+w.bytes()+", "+w.bytes()+", 2);", "@swap(&mine, "+w.node()+", sizeof mine);")
	case 11:
		return w.one("memmove("+w.bytes()+", "+w.bytes()+", "+w.upTo(2)+");", "memmove(@recs, @recs + 1, 2 * sizeof @one);",
			"memmove(@row + 1, @row, k * sizeof *@row);", "memcpy(@us, @recs, "+w.upTo(2)+");")
	case 12:
		return w.one("memset("+w.record()+", "+w.number()+", sizeof @one);", "memset("+w.bytes()+", 0xA5, "+w.upTo(2)+");",
			"memset(local, k, "+w.rarely("sizeof local", "sizeof local + k")+");")
	case 13:
		return w.one("mine = *"+w.node()+";", "@u = "+w.node()+"->any;", w.node()+"->any = @us["+w.upTo(1)+"];")
	case 14:
		return "@word *from = " + w.words() + ", *at = from; while (TEST(at != from + 2)) *at++ ^= k; SHOW(at - from); SHOW(from == q); SHOW(at[-1]);"
	case 15:
		return w.one("@keep(k);", "@word inner[2] = {k}; @kept = inner; SHOW(*@kept);", "@kept = q;",
			"@word some[k + 1]; memset(some, 1, sizeof some); SHOW(some["+w.rarely("k", "1")+"]);")
	case 16:
		return fmt.Sprintf("SHOW(!memcmp(%s, %s, 2)); SHOW(%s++ & 1);", w.bytes(), w.bytes(), w.record()+"->"+w.cells[0])
	case 17:
		return fmt.Sprintf("if (TEST(%s %s %s)) SHOW((%s)(%s / 8));", w.real(), w.one("<", ">=", "==", "!="), w.real(), w.one("int", "long"), w.rarely("(k * 9.75f)", "@x"))
	}
	return fmt.Sprintf("%s %s %s %s %s; SHOW(@bits(@y));", w.one("@x", "@y"), w.one("=", "+=", "*="), w.real(), w.one("+", "-", "*", "/"), w.real())
}

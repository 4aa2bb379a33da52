package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, abi ABI, contents ...string) *Program {
	t.Helper()
	var units []Unit
	for i, content := range contents {
		units = append(units, Unit{Name: string(rune('a'+i)) + ".c", Content: content})
	}
	p, err := Parse(units, Config{Name: "a.c", Entry: "f", ABI: abi})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// statement returns the expression of a function's ith statement, before its value is dropped.
func statement(f *Func, i int) *Expr {
	e := f.Body.List[i].Expr
	if e.Kind == Convert {
		return e.X
	}
	return e
}

func typeName(t *Type) string {
	switch {
	case t.Kind == Float:
		return fmt.Sprint("f", t.Bits)
	case t.Kind == Pointer:
		return "ptr"
	case t.Signed:
		return fmt.Sprint("i", t.Bits)
	}
	return fmt.Sprint("u", t.Bits)
}

// dump writes an expression with its conversions as calls.
func dump(e *Expr) string {
	switch e.Kind { //nolint:exhaustive // the cases below use no others
	case Constant:
		return e.Value.String()
	case Variable:
		return e.Object.Name
	case Member:
		return dump(e.X) + "." + e.Field.Name
	case Deref:
		return "*" + dump(e.X)
	case Offset:
		return fmt.Sprintf("(%s + %d bytes each of %s)", dump(e.X), e.Scale, dump(e.Y))
	case Convert:
		return typeName(e.Type) + "(" + dump(e.X) + ")"
	case Binary:
		return fmt.Sprintf("(%s %s %s)", dump(e.X), e.Op.Symbol(), dump(e.Y))
	case Assign:
		return dump(e.X) + " = " + dump(e.Y)
	case Character:
		return "character"
	}
	return fmt.Sprint("kind ", e.Kind)
}

func TestConversionsAreExplicit(t *testing.T) {
	const globals = `#include <stdio.h>
		unsigned char c, *p; unsigned short s; int i; unsigned u; long l; float x;
		struct { unsigned low : 3; } bits;`
	for _, c := range []struct {
		abi             ABI
		statement, want string
	}{
		{LP64, "c = c + c", "c = u8((i32(c) + i32(c)))"},
		{LP64, "i = i < u", "i = (u32(i) < u)"},
		{LP64, "i = l < u", "i = (l < i64(u))"},
		{ILP32, "i = l < u", "i = (u32(l) < u)"},
		{LP64, "i = s * s", "i = (i32(s) * i32(s))"},
		{AVR, "i = s * s", "i = i16((s * s))"},
		{LP64, "i = bits.low - i", "i = (i32(bits.low) - i)"},
		{LP64, "i = x * l", "i = i32((x * f32(l)))"},
		{LP64, "l = c << l", "l = i64((i32(c) << l))"},
		{LP64, "p[i] = getchar()", "*(p + 1 bytes each of i) = u8(character)"},
	} {
		f := parse(t, c.abi, globals+"void f(void) {"+c.statement+";}").Entry
		if got := dump(statement(f, 0)); got != c.want {
			t.Errorf("%s on %s is %s, want %s", c.statement, c.abi, got, c.want)
		}
	}
}

func TestLayoutFollowsTheTarget(t *testing.T) {
	const source = `struct { char c; void *p; long long n; unsigned a : 3, b : 4; } s; void f(void) { s.c = 1; }`
	for abi, want := range map[ABI][]int{
		LP64:  {0, 64, 128, 192, 195},
		ILP32: {0, 32, 64, 128, 131},
		ARM32: {0, 32, 64, 128, 131},
		AVR:   {0, 8, 24, 88, 91},
	} {
		var got []int
		for _, field := range statement(parse(t, abi, source).Entry, 0).X.X.Type.Fields {
			got = append(got, field.Offset)
		}
		if !slices.Equal(got, want) {
			t.Errorf("on %s the members start at the bits %v, want %v", abi, got, want)
		}
	}
}

func TestNamesAreLinkedUnlessStatic(t *testing.T) {
	p := parse(t, LP64,
		"extern int shared; static int own; void g(void); void f(void) { shared = own; g(); }",
		"int shared; static int own; void g(void) { shared = own; }")
	first := statement(p.Entry, 0)
	second := statement(statement(p.Entry, 1).X.Func, 0)
	if first.X.Object != second.X.Object {
		t.Error("an external variable is two objects")
	}
	if first.Y.Object == second.Y.Object {
		t.Error("two static variables are one object")
	}
}

func TestSitesOfOneMacroAreNumbered(t *testing.T) {
	p := parse(t, LP64, "#define TWICE(s) s; s\nint n;\nvoid f(void) {\n  TWICE(n++);\n  n--; // sempath:ignore\n}")
	var got []string
	for _, s := range p.Entry.Body.List {
		got = append(got, fmt.Sprint(s.Site.Name, " ", s.Site.Ignored))
	}
	if want := []string{"a.c:4:3 false", "a.c:4:3#2 false", "a.c:5:3 true"}; !slices.Equal(got, want) {
		t.Errorf("the sites are %q, want %q", got, want)
	}
}

func TestRefusalStaysWithItsFunction(t *testing.T) {
	p := parse(t, LP64, "void g(void) { __asm__(\"mov r0, r1\"); }\nvoid f(void) { g(); }")
	if len(p.Entry.Refusals) > 0 {
		t.Errorf("the caller is refused: %v", p.Entry.Refusals)
	}
	refusals := statement(p.Entry, 0).X.Func.Refusals
	if len(refusals) != 1 || refusals[0].Pos.Line != 1 || !strings.Contains(refusals[0].Cause, "assembly") {
		t.Errorf("the callee's refusals are %v, want the assembly on line 1", refusals)
	}
}

func TestBadFilesAreNamedWithPlaceAndAdvice(t *testing.T) {
	for content, want := range map[string]string{
		"\n#include \"absent.h\"\n":  `a.c:2:10: the header "absent.h" was not found; name its folder with -I`,
		"void g(void) {}":            "a.c: there is no function f; choose one with --entry: g",
		"void f(void) {\n  int = ;}": "a.c:2:",
	} {
		_, err := Parse([]Unit{{Name: "a.c", Content: content}}, Config{Name: "a.c", Entry: "f", ABI: LP64})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", content, err, want)
		}
	}
}

package c

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// standIns replace the functions of the C library that the lowering knows, under each name that a compiler may call them by.
var standIns = []struct{ result, names, parameters, body string }{
	{"int", "printf", "const char *f, ...", "FORMATTED(print)"},
	{"int", "fprintf", "FILE *file, const char *f, ...", "FORMATTED(print)"},
	{"int", "__printf_chk", "int flag, const char *f, ...", "FORMATTED(print)"},
	{"int", "__fprintf_chk", "FILE *file, int flag, const char *f, ...", "FORMATTED(print)"},
	{"int", "putchar", "int c", "{ output(c & 255); return c; }"},
	{"int", "putc fputc", "int c, FILE *file", "{ output(c & 255); return c; }"},
	{"int", "scanf __isoc99_scanf __isoc23_scanf", "const char *f, ...", "FORMATTED(scan)"},
	{"int", "fscanf __isoc99_fscanf __isoc23_fscanf", "FILE *file, const char *f, ...", "FORMATTED(scan)"},
	{"int", "getchar", "void", "{ return (int)next(GETCHAR)->bits; }"},
	{"int", "getc fgetc", "FILE *file", "{ return (int)next(GETCHAR)->bits; }"},
	{"void", "abort", "void", "{ exit(0); }"},
	{"void", "assume __VERIFIER_assume", "int holds", "{ if (!holds) exit(0); }"},
	{"void", "reach_error __VERIFIER_error", "void", "{ signalled(SIGABRT); }"},
}

// isReserved reports whether the C file needs a function of the library for itself, or stands in for it.
func isReserved(name string) bool {
	const used = "_exit atexit exit fclose fflush fork fread freopen fwrite memcpy memset perror rewind setitimer signal snprintf " +
		"strchr strcmp strlen tmpfile vsnprintf waitpid"
	names := strings.Fields(used)
	for _, s := range standIns {
		names = append(names, strings.Fields(s.names)...)
	}
	return slices.Contains(names, name)
}

// library returns the stand-ins for the functions that the program does not define itself.
func library(defines func(name string) bool) (lines []string) {
	for _, s := range standIns {
		for name := range strings.FieldsSeq(s.names) {
			if !defines(name) {
				lines = append(lines, fmt.Sprintf("DEFINE(%s, %s, (%s)) %s", s.result, name, s.parameters, s.body))
			}
		}
	}
	return lines
}

// declarations spells functions in C without the program's headers: with types
// that are passed as the program's are, and with void * for every pointer.
type declarations struct {
	types []string
	named map[*syntax.Type]string
}

type stubCode struct{ Name, Code string }

func (d *declarations) stubs(used []*syntax.Func, unused []string) (all []stubCode) {
	for i, fn := range used {
		params, places := []string{}, []string{"&result"}
		for n, param := range fn.Params {
			params, places = append(params, fmt.Sprintf("%s a%d", d.name(param.Type), n+1)), append(places, "0")
			if param.Type.Kind == syntax.Pointer {
				places[n+1] = fmt.Sprint("a", n+1)
			}
		}
		if len(params) == 0 {
			params = append(params, "void")
		} else if fn.Variadic {
			params = append(params, "...")
		}
		result := d.name(fn.Result)
		before, after := "    static "+result+" result;\n", "    return result;\n"
		if fn.Result.Kind == syntax.Void {
			before, after, places[0] = "", "", "0"
		}
		body := ""
		if takesInput(fn) {
			body = fmt.Sprintf("\n%s    give(%d, (void *const[]){%s});\n%s", before, firstStubPort+i, strings.Join(places, ", "), after)
		}
		all = append(all, stubCode{fn.Name, fmt.Sprintf("\nDEFINE(%s, %s, (%s)) {%s}", result, fn.Name, strings.Join(params, ", "), body)})
	}
	for _, name := range unused {
		if !isReserved(name) && !slices.ContainsFunc(used, func(fn *syntax.Func) bool { return fn.Name == name }) {
			all = append(all, stubCode{name, fmt.Sprintf("__attribute__((weak)) DEFINE(void, %s, (void)) { next(%d); }", name, firstStubPort+len(all))})
		}
	}
	return all
}

// start returns the code that calls the entry with a test's inputs. main needs none.
func (d *declarations) start(entry *syntax.Func) string {
	if entry.Name == "main" {
		return "static void start(void) {}"
	}
	var types, locals, places, args []string
	for i, param := range entry.Params {
		name, held := fmt.Sprint("a", i+1), param.Type
		types, places, args = append(types, d.name(held)), append(places, "&"+name), append(args, name)
		if param.Pointee != nil {
			held, args[i] = param.Pointee.Type, fmt.Sprintf("given[%d] ? &%s : 0", i+1, name)
		}
		locals = append(locals, fmt.Sprintf("    static %s %s;\n", d.name(held), name))
	}
	if len(types) == 0 {
		types = append(types, "void")
	}
	return fmt.Sprintf("%s entry(%s) LINKED(%s);\n__attribute__((weak)) int main(void) { return 0; }\n\n"+
		"static void start(void) {\n    static char given[%d];\n%s    void *const places[] = {%s};\n    memset(given, 1, sizeof given);\n"+
		"    while (done < test->count && test->events[done].port == ENTRY) {\n        const struct event *e = next(ENTRY);\n        put(e, places[e->place]);\n    }\n"+
		"    entry(%s);\n    exit(0);\n}",
		d.name(entry.Result), strings.Join(types, ", "), entry.Name, len(args)+1, strings.Join(locals, ""),
		strings.Join(append([]string{"given"}, places...), ", "), strings.Join(args, ", "))
}

// name returns a type's name, and declares it first if it is an array, a struct or a union.
func (d *declarations) name(t *syntax.Type) string {
	switch t.Kind {
	case syntax.Void, syntax.Function:
		return "void"
	case syntax.Pointer:
		return "void *"
	case syntax.Float:
		return map[int]string{4: "float", 8: "double"}[t.Size]
	case syntax.Integer:
		return fmt.Sprintf("%sint%d_t", map[bool]string{false: "u"}[t.Signed], 8*max(t.Size, 1))
	case syntax.Array, syntax.Struct:
	}
	if name, known := d.named[t]; known {
		return name
	}
	var form string
	if t.Kind == syntax.Array {
		form = fmt.Sprintf("%s %%s[%d]", d.name(t.Elem), t.Len)
	} else {
		form = d.record(t) + " %s"
	}
	if d.named == nil {
		d.named = map[*syntax.Type]string{}
	}
	d.named[t] = fmt.Sprint("type_", len(d.named)+1)
	d.types = append(d.types, "typedef "+fmt.Sprintf(form, d.named[t])+";")
	return d.named[t]
}

// record puts each member at its offset. Bit-fields and padding become bytes, unless a float's alignment makes the padding.
func (d *declarations) record(t *syntax.Type) string {
	var b strings.Builder
	end := 0
	for i, f := range t.Fields {
		size := f.Offset/8 - end
		switch {
		case f.Type.BitField && t.Union:
			fmt.Fprintf(&b, " char m%d[%d];", i, (f.Type.Bits+7)/8)
			continue
		case f.Type.BitField:
			if size = (f.Offset+f.Type.Width()+7)/8 - end; size > 0 {
				fmt.Fprintf(&b, " char m%d[%d];", i, size)
				end += size
			}
			continue
		case !t.Union && size > 0 && (size >= f.Type.Size || !f.Type.Scalar() || t.Align == 1):
			fmt.Fprintf(&b, " char gap%d[%d];", i, size)
		}
		fmt.Fprintf(&b, " %s m%d;", d.name(f.Type), i)
		end = f.Offset/8 + f.Type.Size
	}
	attribute := fmt.Sprintf("aligned(%d)", max(t.Align, 1))
	if t.Align == 1 {
		attribute = "packed"
	}
	return fmt.Sprintf("%s __attribute__((%s)) {%s }", map[bool]string{false: "struct", true: "union"}[t.Union], attribute, b.String())
}

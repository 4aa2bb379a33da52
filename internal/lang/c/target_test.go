package c_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

// inFolder writes files, by name and content, into a new working directory.
func inFolder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.MkdirAll(filepath.Dir(files[i]), 0o777))
		require.NoError(t, os.WriteFile(files[i], []byte(files[i+1]), 0o666))
	}
}

func compiler(t *testing.T, command ...string) func(input string, args ...string) string {
	if _, err := exec.LookPath(command[0]); err != nil {
		t.Skip(command[0] + " is not installed")
	}
	return func(input string, args ...string) string {
		cmd := exec.Command(command[0], append(command[1:len(command):len(command)], args...)...)
		cmd.Stdin = strings.NewReader(input)
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, string(out))
		return string(out)
	}
}

// gcc asserts what sempath says of each macro's value, size and sign, and of some expressions.
func TestTargetsAgreeWithGCC(t *testing.T) {
	const headers = "#include <float.h>\n#include <limits.h>\n#include <stddef.h>\n#include <stdint.h>\n" +
		"struct s { char c; long long n; short h; void *p; double d; }; struct b { char c; unsigned f : 3, g : 7; };\n" +
		"enum { TOP = 0x8000 }; typedef enum { SMALL, SLOW = 38400, FAST = 115200 } baud; enum { LOW = -40000 };\n"
	macro := regexp.MustCompile(`(?m)^#define ((?:__)?(?:U?INT|SIZE|PTRDIFF|WCHAR|WINT|SIG_ATOMIC|[SU]?CHAR|U?SHRT|U?L?LONG|BYTE|ORDER|BIGGEST|(?:FLT|DBL)_(?:MANT|DIG|M.._EXP|RADIX))\w*) `)
	unmodelled := regexp.MustCompile(`TYPE__|128|INT24|FLOAT80|^__\w*[^_]$|^__(SIZE|WCHAR|PTRDIFF)_T__|^U?LONG_LONG`)
	for abi, command := range map[syntax.ABI][]string{
		syntax.LP64: {"gcc", "-m64"}, syntax.ILP32: {"gcc", "-m32"}, syntax.ARM32: {"arm-none-eabi-gcc", "-fno-short-enums"}, syntax.AVR: {"avr-gcc"},
	} {
		t.Run(string(abi), func(t *testing.T) {
			gcc := compiler(t, append(command, "-ffreestanding", "-D_LIBC_LIMITS_H_", "-xc")...)
			if command[0] == "gcc" && !strings.HasPrefix(gcc("", "-dumpmachine"), "x86_64-linux") {
				t.Skip("gcc is not for x86-64 Linux")
			}
			expressions := strings.Split("(char)200;'\\377';sizeof(struct s);offsetof(struct s, p);sizeof(struct b);sizeof(enum { E });_Alignof(max_align_t);"+
				"(unsigned short)1 - 2;(uint8_t)1 - 2;40000;0x8000;70000;3000000000;-1L < 1U;sizeof 1.0;UINT8_C(1);UINT16_C(1);INT32_C(1);UINT64_C(1);INTMAX_C(1);"+
				"(int_fast8_t)-1;(uint_fast16_t)-1;(uintptr_t)-1;(wchar_t)-1;sizeof((unsigned short)1 + 1);TOP;SLOW;FAST;LOW;SMALL", ";")
			for _, m := range macro.FindAllStringSubmatch(gcc(headers, "-dM", "-E", "-"), -1) {
				if !unmodelled.MatchString(m[1]) {
					expressions = append(expressions, m[1])
				}
			}
			require.Greater(t, len(expressions), 140)
			program := "#include <stdio.h>\n" + headers + "int main(void) {\n"
			for _, e := range expressions {
				program += fmt.Sprintf("printf(\"%%llu %%d %%d\", (unsigned long long)(%s), (int)sizeof(%[1]s), 0 * (%[1]s) - 1 < 0);\n", strings.ReplaceAll(e, "{ E }", "e"))
			}
			p, err := c.Parse("m.c", "enum e { E };\n"+program+"}", c.Options{ABI: abi})
			require.NoError(t, err)
			claims, said := headers, strings.Fields(play(p))
			require.Len(t, said, 3*len(expressions))
			for i, e := range expressions {
				claims += fmt.Sprintf("_Static_assert((unsigned long long)(%s) == %sULL && sizeof(%[1]s) == %[3]s && (0 * (%[1]s) - 1 < 0) == %[4]s, %[1]q);\n",
					strings.ReplaceAll(e, "{ E }", "e"), said[3*i], said[3*i+1], said[3*i+2])
			}
			gcc("enum e { E };\n"+claims, "-fsyntax-only", "-w", "-")
		})
	}
}

func TestWhatTheParserCutsOfAnEnumOnAVRIsRefused(t *testing.T) {
	for rest, want := range map[string]string{
		"int main(void) { enum baud b = FAST; }":           "b has an enum type that is wider than an int",
		"int main(void) { return sizeof(enum baud); }":     "wider than an int",
		"enum { BYTES = FAST / 10 }; int main(void) {}":    "FAST does not fit in an int",
		"int main(void) { enum { N = 70000 }; return N; }": "needs more than 16 bits",
	} {
		_, err := c.Parse("m.c", "enum baud { FAST = 115200 }; "+rest, c.Options{ABI: syntax.AVR})
		assert.ErrorContains(t, err, want)
	}
}

func TestSlipsThatGCCOnlyWarnsOf(t *testing.T) {
	const source = "#if 0\n#error can't \"do\n#endif\n#warning it's old\n#define N \\ \t\n 3\nint n = N; // not \\ \nint n = 4;\n | P(n); P('\\'');"
	assert.Equal(t, "3 39", play(lower(t, source, c.Options{})))
}

func TestAssumptionsAreNamed(t *testing.T) {
	notes := func(program string, opts c.Options) string {
		p, err := c.Parse("m.c", program, opts)
		require.NoError(t, err)
		return strings.Join(p.Notes, "\n")
	}
	const conditionals = "#ifndef _M_H\n#define _M_H\n#define ORDER __BYTE_ORDER\n#if ORDER == 1 || \\\n defined(_WIN32) /* __NOT */\n#endif\n" +
		"#if __GNUC__ && !defined __cplusplus && !MINE && __has_include(<_X.h>)\n#endif\n#endif\nint main(void) {}"
	assert.Contains(t, notes(conditionals, c.Options{}), "with -D: _WIN32 (m.c:4), __BYTE_ORDER (m.c:4).")
	assert.NotContains(t, notes(conditionals, c.Options{Defines: []string{"__BYTE_ORDER"}, Undefines: []string{"_WIN32"}}), "reserved")

	const volatiles = "volatile int kept, sensor; extern volatile int reg; void tick(void) {} int main(void) { kept = sensor; reg = 1; return kept; }"
	assert.Contains(t, notes(volatiles, c.Options{}), "keeps what is written: kept.")
	assert.Contains(t, notes(volatiles, c.Options{}), "with --interrupt: tick.")
	assert.NotContains(t, notes(volatiles, c.Options{VolatileMemory: true}), "volatile")
}

func TestVolatileMemoryLeavesRegistersInput(t *testing.T) {
	const program = "volatile int v; extern volatile int reg; | v = 7; reg = 7; P(v); P(reg); P(*(volatile char *)0x40);"
	assert.Equal(t, "1 2 3", play(lower(t, program, c.Options{})))
	assert.Equal(t, "7 1 2", play(lower(t, program, c.Options{VolatileMemory: true})))
}

func TestSeveralFilesAreOneProgram(t *testing.T) {
	inFolder(t,
		"src/a.c", "#include <stdio.h>\n#include <config.h>\nint shared; static int own = 1; static int get(void) { return own; } int other(void);\n"+
			"int main(void) { shared = N; printf(\"%d %d %d %d %d\", get(), other(), FORCED, (char)200, (int)sizeof(long)); }",
		"src/b.c", "int shared; static int own = 20; static int get(void) { return own; }\nint other(void) { return get() + shared + N + sizeof TEXT; }",
		"src/test.c", "int main(void) {}",
		"mine.c", "#include <stdio.h>\nint other(void); int main(void) { putchar(other() + N); }",
		"inc dir/config.h", "#define N 3", "forced.h", "#define FORCED 9", "build/flags.rsp", "-D N=100 -DGONE -UGONE",
		"build/compile_commands.json", `[
			{"directory": ".", "file": "../src/a.c", "command": "ccache arm-none-eabi-gcc \"-I../inc dir\" -include ../forced.h -c ../src/a.c"},
			{"directory": ".", "file": "../src/b.c", "arguments": ["arm-none-eabi-gcc", "@flags.rsp", "-DTEXT=\"a b\"", "-c", "../src/b.c"]},
			{"directory": ".", "file": "start.S", "command": "as start.S"}]`,
		"odd/compile_commands.json", `[{"directory": "..", "file": "src/test.c", "command": "cc -fshort-enums -c src/test.c"}]`,
		"cut/compile_commands.json", "[\n{\"file\": ",
	)
	const database = "build/compile_commands.json"
	p, err := c.Load([]string{database}, c.Options{})
	require.NoError(t, err)
	assert.Equal(t, "1 127 9 200 4", play(p.Program))
	assert.Contains(t, p.Notes, "Files that are not C are left out: start.S.")

	p, err = c.Load([]string{database, "src/b.c", "mine.c"}, c.Options{Defines: []string{"N=2"}})
	require.NoError(t, err)
	assert.Equal(t, "28", play(p.Program), "b.c keeps its own flags, and -D comes last")

	for operands, want := range map[string]string{
		"src/test.c mine.c":         "mine.c:2:22: main is defined twice, first at src/test.c:1:5",
		"odd/compile_commands.json": "-fshort-enums, which sempath does not model; to go on regardless, ",
		"cut/compile_commands.json": "compile_commands.json:2: this is not a compilation database",
	} {
		_, err := c.Load(strings.Fields(operands), c.Options{Defines: []string{"N=2"}})
		assert.ErrorContains(t, err, want)
	}
	p, err = c.Load([]string{"odd/compile_commands.json"}, c.Options{ABI: syntax.LP64})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(p.Notes, " "), "The build uses -fshort-enums")
}

func TestAnIncludeMayBeAbsolute(t *testing.T) {
	inFolder(t, "limit.h", "#define LIMIT 3")
	header, _ := filepath.Abs("limit.h")
	assert.Equal(t, "3", play(lower(t, fmt.Sprintf("#include %q\n#include <%[1]s>\n | P(LIMIT);", filepath.ToSlash(header)), c.Options{})))
}

package syntax

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Config says how to read a program.
type Config struct {
	Name      string // of the whole, for messages
	Entry     string // the function at which runs start
	ABI       ABI
	OtherChar bool     // a plain char has the sign that the ABI does not give it
	Stubs     []string // patterns, as for path.Match, of externals whose calls are input
	// The names of interrupt handlers, and of the functions that turn them off and on.
	Interrupts, Masks, Unmasks []string
}

// Unit is a C file with the flags that it is compiled with.
type Unit struct {
	Name, Content string
	Macros        []string // directives that come before its first line
	Includes      []string // folders
	LateIncludes  []string // folders that come after the built-in headers
	Standard      string   // as for -std
}

// Define returns the directive for -D NAME or -D NAME=VALUE.
func Define(flag string) string {
	name, value, given := strings.Cut(flag, "=")
	if !given {
		value = "1"
	}
	return Undefine(strings.Split(name, "(")[0]) + "\n#define " + name + " " + value
}

// Undefine returns the directive for -U NAME.
func Undefine(name string) string { return "#undef " + name }

// Parse reads and links the units of a C program, with the headers that they include.
func Parse(units []Unit, config Config) (*Program, error) {
	files := &files{sources: map[string]*source{}, opened: map[string]bool{}, undefined: map[string]lts.Pos{}}
	var trees []*cc.AST
	for _, u := range units {
		ast, err := files.parse(u, config)
		if err != nil {
			return nil, err
		}
		trees = append(trees, ast)
	}
	library := func(name, content string) (*cc.AST, error) {
		return translate(&source{name: name, text: content, parsed: []byte(content)}, Unit{}, files, config)
	}
	p, err := build(trees, library, files.sources[units[0].Name], files.sources, config)
	if err == nil {
		p.Undefined = files.undefined
	}
	return p, err
}

func (f *files) parse(u Unit, config Config) (*cc.AST, error) {
	main, err := newSource(u.Name, u.Content)
	if err != nil {
		return nil, err
	}
	f.sources[u.Name], f.opened[u.Name] = main, true
	ast, err := translate(main, u, f, config)
	if err != nil && f.dropLineDirectives() {
		_, placed := translate(main, u, f, config)
		err = cmp.Or(placed, err)
	}
	if err = cmp.Or(f.err, err); err == nil {
		f.noteUndefined(ast)
	}
	return ast, err
}

// standardMacros cannot go in predefined.h: the parser lets no file define them.
func standardMacros(standard string) string {
	macros := "#define __STDC__ 1\n#define __STDC_HOSTED__ 1\n"
	if strings.HasPrefix(standard, "c") {
		macros += "#define __STRICT_ANSI__ 1\n"
	}
	year := strings.TrimLeft(standard, "cgnu")
	if year == "89" || year == "90" {
		return macros
	}
	return macros + "#define __STDC_VERSION__ " + cmp.Or(map[string]string{"99": "199901L", "11": "201112L"}[year], "201710L") + "\n"
}

// expansionLimit stops macros that double at each level, and headers that include themselves.
func expansionLimit(size int) int { return 4_000_000 + 8*size }

func translate(main *source, u Unit, files *files, config Config) (ast *cc.AST, err error) {
	whole := lts.Pos{File: main.name}
	defer func() {
		if recover() != nil {
			err = whole.Errorf("the C parser gave up on this file; check that a C compiler takes it, and that no header includes itself")
		}
	}()
	abi, err := config.layout()
	if err != nil {
		return nil, err
	}
	search := u.searchPath()
	settings := &cc.Config{
		ABI: abi, ABILayout: true, FS: files, FSOnly: true,
		IncludePaths: append([]string{""}, search...), SysIncludePaths: search,
		ExpansionLimit: expansionLimit(len(main.text)), IgnoreNegativeShiftAmounts: true,
		PragmaHandler: pragmaOnce(), HasBuiltin: func(name string) bool { return name == "__builtin_expect" },
	}
	sources := []cc.Source{
		{Name: "<predefined>", Value: standardMacros(u.Standard) + config.predefined(abi)},
		{Name: ownHeaders + "/predefined.h"},
		{Name: "-D", Value: strings.Join(u.Macros, "\n") + "\n"},
		{Name: main.name, Value: main.parsed},
	}
	if len(u.Macros) > 0 || strings.Contains(main.text, "#") {
		var expanded strings.Builder
		if err := cc.Preprocess(settings, sources, &expanded); err != nil {
			return nil, explain(err, main, files)
		}
		if _, problem := screen(expanded.String()); problem != "" {
			return nil, whole.Errorf("once macros are expanded, %s", problem)
		}
		settings.PragmaHandler = pragmaOnce()
	}
	if ast, err = cc.Translate(settings, sources); err != nil {
		return nil, explain(err, main, files)
	}
	return ast, nil
}

// searchPath puts the built-in headers before any C library's, which are full of its compiler's extensions.
func (u Unit) searchPath() []string {
	var early, libraries []string
	for _, dir := range u.Includes {
		lacks := func(header string) bool { _, err := os.Stat(filepath.Join(dir, header)); return err != nil }
		if slices.ContainsFunc([]string{"stdint.h", "stdio.h", "stdlib.h", "string.h"}, lacks) {
			early = append(early, dir)
		} else {
			libraries = append(libraries, dir)
		}
	}
	// The parser joins even an absolute name to a folder.
	return slices.Concat(early, []string{ownHeaders}, libraries, u.LateIncludes, []string{"/"})
}

func pragmaOnce() func([]cc.Token) error {
	seen := map[string]bool{}
	return func(tokens []cc.Token) error {
		if len(tokens) == 0 || tokens[0].SrcStr() != "once" {
			return nil
		}
		file, _ := filepath.Abs(tokens[0].Position().Filename)
		if seen[file] {
			return cc.SkipSource
		}
		seen[file] = true
		return nil
	}
}

var (
	placedError = text.Pattern(`^(.*?):(\d+):(\d+): (.*)$`)
	avrHeader   = text.Pattern(`^.(avr|util|compat)/`)
	goOrigin    = text.Pattern(`\s*\(\w+\.go:\d+:.*$`)
)

// explain words the first of the parser's complaints that has a place.
func explain(err error, main *source, files *files) error {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		m := placedError().FindStringSubmatch(line)
		if m == nil || strings.Contains(m[4], "TODO") || strings.Contains(m[4], "internal error") {
			continue
		}
		at := lts.Pos{File: m[1]}
		at.Line, _ = strconv.Atoi(m[2])
		at.Col, _ = strconv.Atoi(m[3])
		if s := files.sources[at.File]; s == nil {
			at = lts.Pos{File: main.name}
		}
		cause := text.Shorten(goOrigin().ReplaceAllString(m[4], ""), 200)
		switch header, missing := strings.CutPrefix(cause, "include file not found: "); {
		case missing && avrHeader().MatchString(header), strings.HasPrefix(cause, "undefined: ") && files.lacksAVRDevice:
			return at.Errorf("%s; name avr-libc's include folder with -I, and the device with a macro such as -D__AVR_ATmega328P__", text.Safe(cause))
		case missing:
			return at.Errorf("the header %s was not found; name its folder with -I", text.Safe(header))
		case cause == "invalid character constant":
			return at.Errorf("this constant is not one character, so its value depends on the compiler; write the number")
		case strings.Contains(cause, "expansion"):
			return at.Errorf("preprocessing does not end within its limit; look for a header that includes itself, or macros that multiply")
		}
		return at.Errorf("%s; check that a C compiler takes the file with the same -D and -I", text.Safe(cause))
	}
	return lts.Pos{File: main.name}.Errorf("this is not C that the parser can type-check; check that a C compiler takes it")
}

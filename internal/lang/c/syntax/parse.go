package syntax

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// Config says how to read a file.
type Config struct {
	Entry    string   // the function at which runs start
	Defines  []string // NAME or NAME=VALUE
	Includes []string // folders
	Stubs    []string // patterns, as for path.Match, of externals whose calls are input
	ILP32    bool     // long has 32 bits, not 64
}

// Parse reads the C program in content, and any headers that it includes.
func Parse(name, content string, config Config) (*Program, error) {
	main, err := newSource(name, content)
	if err != nil {
		return nil, err
	}
	files := &files{sources: map[string]*source{name: main}}
	ast, err := translate(main, files, config)
	if err != nil && files.dropLineDirectives() {
		if _, placed := translate(main, files, config); placed != nil {
			err = placed
		}
	}
	if files.err != nil {
		return nil, files.err
	}
	if err != nil {
		return nil, err
	}
	library := func(name, content string) (*cc.AST, error) {
		return translate(&source{name: name, text: content, parsed: []byte(content)}, files, Config{ILP32: config.ILP32})
	}
	return build([]*cc.AST{ast}, library, main, files.sources, config)
}

// standardMacros cannot go in predefined.h: the parser lets no file define them.
const standardMacros = "#define __STDC__ 1\n#define __STDC_HOSTED__ 1\n#define __STDC_VERSION__ 201710L\n"

// expansionLimit stops macros that double at each level, and headers that include themselves.
func expansionLimit(size int) int { return 4_000_000 + 8*size }

func translate(main *source, files *files, config Config) (ast *cc.AST, err error) {
	whole := lts.Pos{File: main.name}
	defer func() {
		if recover() != nil {
			err = whole.Errorf("the C parser gave up on this file; check that a C compiler takes it, and that no header includes itself")
		}
	}()
	arch, model := "amd64", "#define __LP64__ 1\n"
	if config.ILP32 {
		arch, model = "386", "#define __ILP32__ 1\n"
	}
	abi, err := cc.NewABI("linux", arch)
	if err != nil {
		return nil, err
	}
	search := append(slices.Clone(config.Includes), ownHeaders)
	settings := &cc.Config{
		ABI: abi, ABILayout: true, FS: files, FSOnly: true,
		IncludePaths: append([]string{""}, search...), SysIncludePaths: search,
		ExpansionLimit: expansionLimit(len(main.text)), IgnoreNegativeShiftAmounts: true,
		PragmaHandler: pragmaOnce(), HasBuiltin: func(name string) bool { return name == "__builtin_expect" },
	}
	sources := []cc.Source{
		{Name: "<predefined>", Value: standardMacros + model},
		{Name: ownHeaders + "/predefined.h"},
		{Name: "-D", Value: defines(config.Defines)},
		{Name: main.name, Value: main.parsed},
	}
	if len(config.Defines) > 0 || strings.Contains(main.text, "#") {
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

func defines(flags []string) string {
	var b strings.Builder
	for _, flag := range flags {
		name, value, given := strings.Cut(flag, "=")
		if !given {
			value = "1"
		}
		fmt.Fprintf(&b, "#undef %s\n#define %s %s\n", strings.Split(name, "(")[0], name, value)
	}
	return b.String() + "\n"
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
	placedError = regexp.MustCompile(`^(.*?):(\d+):(\d+): (.*)$`)
	goOrigin    = regexp.MustCompile(`\s*\(\w+\.go:\d+:.*$`)
)

// explain words the first of the parser's complaints that has a place.
func explain(err error, main *source, files *files) error {
	for line := range strings.SplitSeq(err.Error(), "\n") {
		m := placedError.FindStringSubmatch(line)
		if m == nil || strings.Contains(m[4], "TODO") || strings.Contains(m[4], "internal error") {
			continue
		}
		at := lts.Pos{File: m[1]}
		at.Line, _ = strconv.Atoi(m[2])
		at.Col, _ = strconv.Atoi(m[3])
		if s := files.sources[at.File]; s == nil {
			at = lts.Pos{File: main.name}
		}
		cause := text.Shorten(goOrigin.ReplaceAllString(m[4], ""), 200)
		switch header, missing := strings.CutPrefix(cause, "include file not found: "); {
		case missing:
			return at.Errorf("the header %s was not found; name its folder with -I", text.Safe(header))
		case strings.Contains(cause, "expansion"):
			return at.Errorf("preprocessing does not end within its limit; look for a header that includes itself, or macros that multiply")
		}
		return at.Errorf("%s; check that a C compiler takes the file with the same -D and -I", text.Safe(cause))
	}
	return lts.Pos{File: main.name}.Errorf("this is not C that the parser can type-check; check that a C compiler takes it")
}

package c

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/sempath/sempath/internal/lang/c/syntax"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// DatabaseName is the name of a JSON compilation database, as CMake and Bear write it.
const DatabaseName = "compile_commands.json"

// command is an entry of a database.
type command struct {
	Directory, File, Command string
	Arguments                []string
}

// compilation is a command, as far as it bears on the program's meaning.
type compilation struct {
	syntax.Unit
	abi        syntax.ABI // "" unless the compiler or a flag says
	char       string     // "signed" or "unsigned", if a flag says
	unmodelled []string   // flags
}

// unmodelledFlags change the sizes or the arithmetic of types.
var unmodelledFlags = []string{
	"-fshort-enums", "-fshort-wchar", "-fpack-struct", "-funsigned-bitfields", "-fwrapv", "-fno-strict-overflow",
	"-fsingle-precision-constant", "-ffast-math", "-mbig-endian", "-mint8", "-mdouble=64", "-mx32",
}

// cortexMacros are those by which CMSIS tells the cores apart.
var cortexMacros = map[string]string{
	"cortex-m0": "__ARM_ARCH=6 __ARM_ARCH_6M__", "cortex-m3": "__ARM_ARCH=7 __ARM_ARCH_7M__",
	"cortex-m4": "__ARM_ARCH=7 __ARM_ARCH_7EM__", "cortex-m7": "__ARM_ARCH=7 __ARM_ARCH_7EM__",
	"cortex-m23": "__ARM_ARCH=8 __ARM_ARCH_8M_BASE__", "cortex-m33": "__ARM_ARCH=8 __ARM_ARCH_8M_MAIN__",
}

// readDatabase returns the first command for each C file, and the names of the other files.
func readDatabase(name string) (all []compilation, others []string, err error) {
	content, err := text.ReadFile(name)
	if err != nil {
		return nil, nil, err
	}
	var commands []command
	if err := json.Unmarshal([]byte(content), &commands); err != nil {
		at := lts.Pos{File: name}
		if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
			at.Line = 1 + strings.Count(content[:malformed.Offset], "\n")
		}
		return nil, nil, at.Errorf("this is not a compilation database, which is a JSON list of objects with a directory, a file and a command; have the build write it anew")
	}
	for _, entry := range commands {
		entry.Directory = resolve(filepath.Dir(name), entry.Directory)
		file := resolve(entry.Directory, entry.File)
		if filepath.Ext(file) != ".c" {
			others = append(others, filepath.Base(file))
		} else if !slices.ContainsFunc(all, func(c compilation) bool { return c.Name == file }) {
			c := compilation{Unit: syntax.Unit{Name: file}}
			if err := c.read(entry); err != nil {
				return nil, nil, lts.Pos{File: name}.Errorf("the command for %s cannot be read (%v); have the build write the database anew", text.Safe(entry.File), err)
			}
			all = append(all, c)
		}
	}
	if len(all) == 0 {
		return nil, nil, lts.Pos{File: name}.Errorf("it compiles no .c file; name the C files themselves")
	}
	return all, others, nil
}

// resolve spells a path as the user would: from the working directory, if it lies below that.
func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return filepath.Clean(path)
}

// maxResponseFiles stops one that names itself.
const maxResponseFiles = 100

// words returns the command's arguments, with each @file replaced by what it holds.
func (entry command) words() (words []string, err error) {
	if words = entry.Arguments; words == nil {
		words, err = shellwords.Parse(entry.Command)
	}
	for range maxResponseFiles {
		i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "@") })
		if i < 0 || err != nil {
			return words, err
		}
		var content string
		var inner []string
		if content, err = text.ReadFile(resolve(entry.Directory, words[i][1:])); err == nil {
			inner, err = shellwords.Parse(content)
		}
		words = slices.Concat(words[:i], inner, words[i+1:])
	}
	return nil, errors.New("its response files do not end")
}

func (c *compilation) read(entry command) error {
	words, err := entry.words()
	if err != nil {
		return err
	}
	for i := 0; i < len(words); i++ {
		word := words[i]
		// takes finds the value of a flag, in the same word or in the next.
		var value string
		takes := func(flags ...string) bool {
			for _, flag := range flags {
				if rest, ok := strings.CutPrefix(word, flag); ok {
					if value = rest; rest == "" && i+1 < len(words) {
						i++
						value = words[i]
					}
					return true
				}
			}
			return false
		}
		switch {
		case takes("-D"):
			c.Macros = append(c.Macros, syntax.Define(value))
		case takes("-U"):
			c.Macros = append(c.Macros, syntax.Undefine(value))
		case takes("-I", "-iquote"):
			c.Includes = append(c.Includes, resolve(entry.Directory, value))
		case takes("-isystem", "-idirafter"):
			c.LateIncludes = append(c.LateIncludes, resolve(entry.Directory, value))
		case takes("-include", "-imacros"):
			if _, err := os.Stat(resolve(entry.Directory, value)); err == nil {
				value, _ = filepath.Abs(resolve(entry.Directory, value))
			}
			c.Macros = append(c.Macros, fmt.Sprintf("#include %q", filepath.ToSlash(value)))
		case takes("-std="):
			c.Standard = value
		case takes("--target=", "-target"), takes("-mmcu="):
			c.target(word + value)
			if device, ok := strings.CutPrefix(value, "atmega"); ok {
				c.Macros = append(c.Macros, syntax.Define("__AVR_ATmega"+strings.ToUpper(device)+"__"))
			} else if device, ok := strings.CutPrefix(value, "attiny"); ok {
				c.Macros = append(c.Macros, syntax.Define("__AVR_ATtiny"+strings.ToUpper(device)+"__"))
			}
		case takes("-mcpu="):
			for flag := range strings.FieldsSeq(cortexMacros[strings.TrimSuffix(strings.Split(value, "+")[0], "plus")]) {
				c.Macros = append(c.Macros, syntax.Define(flag))
			}
		case word == "-mthumb":
			c.Macros = append(c.Macros, syntax.Define("__thumb__"))
		case word == "-m32":
			c.abi = syntax.ILP32
		case word == "-funsigned-char", word == "-fno-signed-char":
			c.char = "unsigned"
		case word == "-fsigned-char", word == "-fno-unsigned-char":
			c.char = "signed"
		case slices.Contains(unmodelledFlags, strings.Split(word, "=")[0]), slices.Contains(unmodelledFlags, word):
			c.unmodelled = append(c.unmodelled, word)
		case i <= 1 && !strings.HasPrefix(word, "-") && filepath.Ext(word) != ".c": // the compiler, perhaps behind ccache
			if name := filepath.Base(word); strings.Contains(name, "-gcc") {
				c.target(name)
			}
		}
	}
	if c.abi == syntax.AVR { // where nothing is padded anyway
		c.unmodelled = slices.DeleteFunc(c.unmodelled, func(flag string) bool { return flag == "-fpack-struct" })
	}
	return nil
}

// target takes the ABI from the name of a cross compiler, or from a flag that names a target.
func (c *compilation) target(name string) {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	switch {
	case has("x86_64") && !has("mingw", "windows"):
	case has("avr", "=at"):
		c.abi = syntax.AVR
	case has("arm", "thumb") && !has("arm64", "armeb"):
		c.abi = syntax.ARM32
	case has("i386", "i686"):
		c.abi = syntax.ILP32
	default:
		c.unmodelled = append(c.unmodelled, name)
	}
}

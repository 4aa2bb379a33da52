package syntax

import (
	"fmt"
	"strings"

	"modernc.org/cc/v4"
)

// ABI names a target: the sizes of its types, and the macros that gcc predefines for it.
type ABI string

// The targets. All are little-endian.
const (
	LP64  ABI = "lp64"  // x86-64 Linux
	ILP32 ABI = "ilp32" // 32-bit x86 Linux
	ARM32 ABI = "arm32" // arm-none-eabi, with -fno-short-enums
	AVR   ABI = "avr"
)

// platform is what a target's compiler chooses. A type is "char", "short", "int", "long" or "long long".
type platform struct {
	arch                   string // the parser's name for the nearest layout
	unsignedChar           bool
	int16, int32, int64    string
	fast8, fast16, fast32  string
	pointer                string // of the size of one
	wchar, wint, sigAtomic string // "unsigned" may come first
	alignment              int    // the greatest
	macros                 string // each is defined as 1
}

const linux = " __linux __linux__ __gnu_linux__ __unix __unix__"

var platforms = map[ABI]platform{
	LP64: {
		arch: "amd64", int16: "short", int32: "int", int64: "long", fast8: "char", fast16: "long", fast32: "long", pointer: "long",
		wchar: "int", wint: "unsigned int", sigAtomic: "int", alignment: 16,
		macros: "__LP64__ _LP64 __x86_64 __x86_64__ __amd64 __amd64__" + linux,
	},
	ILP32: {
		arch: "386", int16: "short", int32: "int", int64: "long long", fast8: "char", fast16: "int", fast32: "int", pointer: "int",
		wchar: "long", wint: "unsigned int", sigAtomic: "int", alignment: 16,
		macros: "__ILP32__ _ILP32 __i386 __i386__" + linux,
	},
	ARM32: {
		arch: "arm", unsignedChar: true, int16: "short", int32: "long", int64: "long long", fast8: "int", fast16: "int", fast32: "int", pointer: "int",
		wchar: "unsigned int", wint: "unsigned int", sigAtomic: "int", alignment: 8,
		macros: "__arm__ __ARMEL__ __ARM_EABI__ __ARM_32BIT_STATE",
	},
	AVR: {
		arch: "386", int16: "int", int32: "long", int64: "long long", fast8: "char", fast16: "int", fast32: "long", pointer: "int",
		wchar: "int", wint: "int", sigAtomic: "char", alignment: 1,
		macros: "__AVR __AVR__",
	},
}

// layout returns the sizes and alignments of a target's types.
func (config Config) layout() (*cc.ABI, error) {
	p := platforms[config.ABI]
	abi, err := cc.NewABI("linux", p.arch)
	if err != nil {
		return nil, err
	}
	abi.SignedChar = p.unsignedChar == config.OtherChar
	if config.ABI == AVR {
		sizes := map[cc.Kind]int64{cc.Int: 2, cc.UInt: 2, cc.Enum: 2, cc.Ptr: 2, cc.Double: 4, cc.LongDouble: 4}
		for kind, t := range abi.Types {
			if size, differs := sizes[kind]; differs {
				t.Size = size
			}
			abi.Types[kind] = cc.AbiType{Size: t.Size, Align: 1, FieldAlign: 1}
		}
	}
	return abi, nil
}

// UnsignedChar reports whether a plain char is unsigned, unless a flag says otherwise.
func (a ABI) UnsignedChar() bool { return platforms[a].unsignedChar }

var integerKinds = map[string]cc.Kind{"char": cc.Char, "short": cc.Short, "int": cc.Int, "long": cc.Long, "long long": cc.LongLong}

// macroWriter writes the macros by which gcc describes a target's types.
type macroWriter struct {
	strings.Builder
	abi *cc.ABI
}

func (w *macroWriter) define(name string, value any) { fmt.Fprintf(w, "#define %s %v\n", name, value) }

// integer defines the type, limits, width and constructor of constants for a name such as INT32.
func (w *macroWriter) integer(name, spelled string) {
	base, unsigned := strings.CutPrefix(spelled, "unsigned ")
	size, suffix := w.abi.Types[integerKinds[base]].Size, strings.Repeat("L", strings.Count(base, "long"))
	greatest, least := uint64(1)<<(8*size-1)-1, fmt.Sprintf("(-__%s_MAX__ - 1)", name)
	if unsigned {
		if size >= w.abi.Types[cc.Int].Size {
			suffix = "U" + suffix
		}
		greatest, least = 2*greatest+1, "0"+suffix
	} else if base == "char" {
		spelled = "signed char"
	}
	w.define("__"+name+"_TYPE__", spelled)
	w.define("__"+name+"_MAX__", fmt.Sprintf("%#x%s", greatest, suffix))
	w.define("__"+name+"_MIN__", least)
	w.define("__"+name+"_WIDTH__", 8*size)
	w.define("__"+name+"_C(c)", strings.TrimSuffix("c ## "+suffix, " ## "))
	w.define("__"+name+"_FORMAT__", `"`+map[string]string{"char": "hh", "short": "h", "long": "l", "long long": "ll"}[base]+`"`)
}

// predefined returns the macros that depend on the target; predefined.h has the rest.
func (config Config) predefined(abi *cc.ABI) string {
	p, w := platforms[config.ABI], macroWriter{abi: abi}
	for name := range strings.FieldsSeq(p.macros) {
		w.define(name, 1)
	}
	if !abi.SignedChar {
		w.define("__CHAR_UNSIGNED__", 1)
	}
	w.define("__BIGGEST_ALIGNMENT__", p.alignment)
	for name, t := range map[string]string{
		"INT8": "char", "INT16": p.int16, "INT32": p.int32, "INT64": p.int64, "INTMAX": p.int64, "INTPTR": p.pointer,
		"INT_LEAST8": "char", "INT_LEAST16": p.int16, "INT_LEAST32": p.int32, "INT_LEAST64": p.int64,
		"INT_FAST8": p.fast8, "INT_FAST16": p.fast16, "INT_FAST32": p.fast32, "INT_FAST64": p.int64,
	} {
		w.integer(name, t)
		w.integer("U"+name, "unsigned "+t)
	}
	for name, t := range map[string]string{
		"SCHAR": "char", "SHRT": "short", "INT": "int", "LONG": "long", "LONG_LONG": "long long", "PTRDIFF": p.pointer, "SIZE": "unsigned " + p.pointer,
		"WCHAR": p.wchar, "WINT": p.wint, "SIG_ATOMIC": p.sigAtomic, "CHAR16": "unsigned " + p.int16, "CHAR32": "unsigned " + p.int32,
	} {
		w.integer(name, t)
	}
	for name, kind := range map[string]cc.Kind{
		"SHORT": cc.Short, "INT": cc.Int, "LONG": cc.Long, "LONG_LONG": cc.LongLong, "POINTER": cc.Ptr, "SIZE_T": cc.Ptr, "PTRDIFF_T": cc.Ptr,
		"WCHAR_T": cc.Int, "WINT_T": cc.Int, "FLOAT": cc.Float, "DOUBLE": cc.Double, "LONG_DOUBLE": cc.LongDouble,
	} {
		w.define("__SIZEOF_"+name+"__", abi.Types[kind].Size)
	}
	return w.String()
}

package syntax

import (
	"cmp"
	"slices"
	"strings"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
)

// stdio returns what a function of <stdio.h> does, or nil. Where the result
// would depend on text that is not modelled, the call has none.
func (b *builder) stdio(c callSite) *Expr {
	switch c.name {
	case "fprintf":
		return b.printf(b.onStream(c, 0, "stdout", "stderr"))
	case "printf":
		return b.printf(c)
	case "putc", "fputc":
		return b.putchar(b.onStream(c, 1, "stdout", "stderr"))
	case "putchar":
		return b.putchar(c)
	case "puts", "fputs", "fflush", "vprintf", "vfprintf":
		return b.unused(c.args)
	case "fscanf":
		return b.scanf(b.onStream(c, 0, "stdin"))
	case "scanf":
		return b.scanf(c)
	case "getc", "fgetc":
		c = b.onStream(c, 0, "stdin")
		fallthrough
	case "getchar":
		b.wantArguments(c, 0)
		return &Expr{Kind: Character, Type: b.int}
	}
	return nil
}

// onStream returns the call without its i-th argument, which must name one of the streams.
func (b *builder) onStream(c callSite, i int, streams ...string) callSite {
	for _, stream := range streams {
		if i < len(c.args) && cc.NodeSource(unparen(c.args[i])) == stream {
			c.args = append(c.args[:i:i], c.args[i+1:]...)
			return c
		}
	}
	panic(Refusal{Pos: b.pos(c), Cause: "sempath models " + c.name + " only on " + strings.Join(streams, " or ")})
}

func (b *builder) putchar(c callSite) *Expr {
	b.wantArguments(c, 1)
	return &Expr{Kind: Output, Type: voidType, Args: []*Expr{b.converted(c.args[0], integer(8, false))}}
}

// conversion is a % in a format.
type conversion struct{ text, options, length, verb, before, after string }

var conversionPattern = text.Pattern(`%([-+ #'0-9.*]*)(hh|h|ll|l|j|z|t|L)?(.)`)

func (b *builder) format(c callSite) (conversions []conversion) {
	format, ok := "", false
	if len(c.args) > 0 {
		format, ok = stringLiteral(c.args[0])
	}
	if !ok {
		b.refuse(c, "the format of %s is not a string literal; make it one", c.name)
	}
	format, _, _ = strings.Cut(format, "\x00")
	from := 0
	for _, at := range conversionPattern().FindAllStringSubmatchIndex(format, -1) {
		if m := conversionPattern().FindStringSubmatch(format[at[0]:]); m[3] != "%" {
			conversions = append(conversions, conversion{text.Safe(m[0]), m[1], m[2], m[3], format[from:at[0]], ""})
			from = at[1]
		}
	}
	if len(conversions) > 0 {
		conversions[len(conversions)-1].after = format[from:]
	} else {
		b.noteText(strings.ReplaceAll(format, "%%", "%"))
	}
	return conversions
}

// noteText finds the texts that a compiler may print with putchar. For an empty one that is the end of the line.
func (b *builder) noteText(s string) {
	if s = cmp.Or(strings.TrimSuffix(s, "\x00"), "\n"); len(s) == 1 && !slices.Contains(b.loneCharacters, s[0]) {
		b.loneCharacters = append(b.loneCharacters, s[0])
	}
}

// converts returns the type that printf takes for a conversion, or nil if that is no number.
func (b *builder) converts(c conversion) *Type {
	if c.verb == "c" && c.length == "" {
		return integer(8, false)
	}
	if strings.Contains("fFeEgGaA", c.verb) && c.length != "L" {
		return b.double
	}
	if !strings.Contains("diuxXo", c.verb) {
		return nil
	}
	long := b.long(true).Bits
	bits := map[string]uint{"hh": 8, "h": 16, "": b.int.Bits, "l": long, "z": b.size.Bits, "t": b.size.Bits, "ll": 64, "j": 64, "L": 64}
	return integer(bits[c.length], c.verb == "d" || c.verb == "i")
}

// printf prints each number as its conversion shows it.
func (b *builder) printf(c callSite) *Expr {
	var shown []*Type
	for _, conv := range b.format(c) {
		if conv.verb == "n" || conv.verb == "$" {
			b.refuse(c, "sempath does not model %s in a format; remove it", conv.text)
		}
		for range strings.Count(conv.options, "*") {
			shown = append(shown, b.int)
		}
		shown = append(shown, b.converts(conv))
	}
	if len(c.args)-1 < len(shown) {
		b.wantArguments(c, len(shown)+1)
	}
	e := &Expr{Kind: Output, Type: voidType}
	for i, n := range c.args[1:] {
		switch {
		case i < len(shown) && shown[i] != nil:
			e.Args = append(e.Args, b.converted(n, shown[i]))
		case cc.IsIntegerType(n.Type()):
			e.Args = append(e.Args, b.integer(n))
		default:
			e.Args = append(e.Args, b.passive(n))
		}
	}
	return e
}

// scanf takes one value of the stream for each conversion.
func (b *builder) scanf(c callSite) *Expr {
	conversions := b.format(c)
	b.wantArguments(c, len(conversions)+1)
	if len(conversions) == 0 {
		b.refuse(c, "sempath models %s only with a conversion; use getchar", c.name)
	}
	e := &Expr{Kind: Scan, Type: b.int}
	for i, conv := range conversions {
		t := b.converts(conv)
		if t == b.double && conv.length == "" {
			t = &Type{Kind: Float, Size: 4, Bits: 32}
		}
		if t == nil || conv.options != "" {
			b.refuse(c, "sempath models %s only of numbers and single characters, and not %s; use %%d or the like, or getchar", c.name, conv.text)
		}
		target := b.written(b.deref(b.value(c.args[i+1]), c.args[i+1]), c.args[i+1])
		if target.Type.Kind != t.Kind || target.Type.Bits != t.Bits {
			b.refuse(c.args[i+1], "%s reads %s of %d bits, which this is not; make them agree", conv.text, map[TypeKind]string{Integer: "an integer", Float: "a float"}[t.Kind], t.Bits)
		}
		plain := strings.NewReplacer("%%", "%")
		e.Args = append(e.Args, target)
		e.Conversions = append(e.Conversions, Conversion{conv.verb[0], t, plain.Replace(conv.before), plain.Replace(conv.after)})
	}
	return e
}

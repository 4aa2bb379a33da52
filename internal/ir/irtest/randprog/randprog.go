// Package randprog writes small seeded While programs, for holding one engine
// against another in tests.
package randprog

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/lang/while"
	"github.com/sempath/sempath/internal/text"
)

// Source returns the program of a seed. Its inputs and reads have small ranges.
// It may loop, fault, share labels, and count without bound; most have few
// enough states to list.
func Source(seed uint64) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.printf("input a in %s, b in %s;\n", g.span(), g.span())
	g.printf("x := %d; y := %d;\n", g.IntN(3), g.IntN(3))
	if g.IntN(4) > 0 {
		g.printf("z := 0;\n")
	}
	g.printf("if (a > 9) z := 1;\n") // keeps z from being an input
	reactive := g.IntN(2) == 0
	if reactive {
		g.printf("while (true) {\nread b in %s;\n", g.span())
	}
	g.block(2)
	if reactive {
		g.printf("}\n")
	}
	return g.out.String()
}

var ranges = text.Pattern(` in -?\d+\.\.-?\d+`)

// Unbounded removes the ranges from a program. It then has every run that it
// had before, with the same labels under the same numbers, and more.
func Unbounded(source string) string {
	return ranges().ReplaceAllStringFunc(source, func(s string) string { return strings.Repeat(" ", len(s)) })
}

// Lower parses and lowers a program that is known to be well formed.
func Lower(source string) *ir.Program {
	tree, err := while.Parse("test.while", source)
	if err != nil {
		panic(fmt.Sprintf("%v in\n%s", err, source))
	}
	return while.Lower(tree)
}

type generator struct {
	*rand.Rand
	out strings.Builder
}

func (g *generator) printf(format string, args ...any) { fmt.Fprintf(&g.out, format, args...) }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) variable() string { return g.pick("x", "x", "y", "y", "z", "a", "b") }

func (g *generator) span() string {
	lo := g.IntN(3) - 2
	return fmt.Sprintf("%d..%d", lo, lo+1+g.IntN(3))
}

func (g *generator) block(depth int) {
	for range 1 + g.IntN(2+depth) {
		g.stmt(depth)
	}
}

func (g *generator) stmt(depth int) {
	switch choice := g.IntN(10); {
	case depth > 0 && choice < 4:
		g.printf("if (%s) {\n", g.labelled(g.cond(2)))
		g.block(depth - 1)
		if g.IntN(2) == 0 {
			g.printf("} else {\n")
			g.block(depth - 1)
		}
		g.printf("}\n")
	case depth > 0 && choice == 4:
		v := g.variable()
		g.printf("while (%s) {\n", g.labelled(g.pick(g.cond(1), fmt.Sprintf("%s < %d", v, g.IntN(6)))))
		g.block(depth - 1)
		g.printf("%s := %s + %s;\n}\n", v, v, g.pick("1", "1", "2", "0"))
	default:
		g.printf("%s;\n", g.labelled(g.simple()))
	}
}

func (g *generator) labelled(s string) string {
	if g.IntN(8) == 0 {
		return "[" + s + "]" + g.pick("p", "q")
	}
	return s
}

func (g *generator) simple() string {
	v := g.variable()
	switch g.IntN(12) {
	case 0:
		return "skip"
	case 1:
		return "print " + g.expr(2)
	case 2:
		return "assert " + g.cond(1) + " || " + g.cond(0)
	case 3:
		return "read " + v + " in " + g.span()
	case 4:
		return v + " := " + v + g.pick(" + 1", " - 1", " + 2")
	case 5, 6, 7:
		return v + " := " + g.expr(1)
	}
	return fmt.Sprintf("%s := (%s) %% %d", v, g.expr(2), 2+g.IntN(4))
}

func (g *generator) cond(depth int) string {
	switch choice := g.IntN(8); {
	case depth > 0 && choice < 2:
		return "(" + g.cond(depth-1) + g.pick(" && ", " || ") + g.cond(depth-1) + ")"
	case depth > 0 && choice == 2:
		return "!(" + g.cond(depth-1) + ")"
	case choice == 3:
		return g.expr(1)
	}
	return g.expr(g.IntN(2)) + g.pick(" < ", " <= ", " > ", " >= ", " == ", " == ", " != ") + g.expr(g.IntN(2))
}

func (g *generator) expr(depth int) string {
	switch choice := g.IntN(12); {
	case depth > 0 && choice < 6:
		return "(" + g.expr(depth-1) + g.pick(" + ", " + ", " - ", " - ", " * ") + g.expr(depth-1) + ")"
	case depth > 0 && choice == 6:
		return "(" + g.expr(depth-1) + g.pick(" / ", " % ") + g.pick("2", "3", "-2", g.variable()) + ")"
	case depth > 0 && choice == 7:
		return g.pick("-", "!") + g.variable()
	case choice%3 == 0:
		return fmt.Sprint(g.IntN(6) - 2)
	}
	return g.variable()
}

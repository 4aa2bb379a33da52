package randprog

import (
	"fmt"
	"math/rand/v2"
)

// Parallel returns the program with threads of a seed. Its variables stay
// within 0..2. It may loop, deadlock, fail an assertion, and nest its pars.
func Parallel(seed uint64) string {
	g := parallelGenerator{generator: generator{Rand: rand.New(rand.NewPCG(seed, 1))}}
	g.printf("input a in 0..1;\nx := 0; y := %d; l0 := 0; l1 := 0; l2 := 0; l3 := 0; l4 := 0; l5 := 0;\n", g.IntN(2))
	if g.IntN(6) == 0 {
		g.printf("while (%s) ", g.test(0))
	}
	g.par(2 + g.IntN(4)/3)
	for range g.IntN(2) {
		g.step(0, 1, false)
	}
	return g.out.String()
}

type parallelGenerator struct {
	generator
	threads int
}

func (g *parallelGenerator) par(width int) {
	for i := range width {
		g.threads++
		g.printf("%s {\n", map[bool]string{true: "par", false: "||"}[i == 0])
		if t := g.threads; g.IntN(4) == 0 {
			g.printf("while (%s) {\n", g.pick("true", g.test(t)))
			g.steps(t, 1, false)
			g.printf("}\n")
		} else if g.IntN(12) > 0 {
			g.steps(t, 1, false)
		}
		g.printf("}\n")
	}
}

func (g *parallelGenerator) steps(t, depth int, atomic bool) {
	for range 1 + g.IntN(2+depth) {
		g.step(t, depth, atomic)
	}
}

func (g *parallelGenerator) step(t, depth int, atomic bool) {
	nested := func(opening string, atomic bool) {
		g.printf("%s\n", opening)
		g.steps(t, depth-1, atomic)
		g.printf("}\n")
	}
	switch choice := g.IntN(20); {
	case depth > 0 && choice < 2:
		nested("if ("+g.test(t)+") {", atomic)
	case depth > 0 && choice == 2:
		nested("while ("+g.test(t)+") {", atomic)
	case depth > 0 && choice < 6 && !atomic:
		opening := g.pick("atomic {", "atomic { await "+g.test(t)+";", "atomic { while ("+g.test(t)+") x := (x + 1) % 3;")
		nested(opening, true)
	case depth > 0 && choice == 6 && !atomic && g.threads <= 2:
		g.par(2)
	case choice < 9 && !atomic:
		g.printf("await %s;\n", g.test(t))
	case choice == 9:
		g.printf("assert %s || %s;\n", g.test(t), g.test(t))
	case choice == 10:
		g.printf("read %s in 0..1;\n", g.name(t))
	case choice == 11:
		g.printf("%s;\n", g.labelled("print "+g.name(t)))
	default:
		g.printf("%s;\n", g.labelled(fmt.Sprintf("%s := (%s + %s) %% 3", g.name(t), g.name(t), g.pick("1", "2", "a"))))
	}
}

// name returns a shared variable, or the thread's own.
func (g *parallelGenerator) name(t int) string {
	return g.pick("x", "x", "y", fmt.Sprint("l", min(t, 5)))
}

func (g *parallelGenerator) test(t int) string {
	return g.name(t) + g.pick(" == ", " != ", " != ", " < ", " <= ") + g.pick("0", "1", "2", g.name(t))
}

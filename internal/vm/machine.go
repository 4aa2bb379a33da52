// Package vm is a register machine. It runs programs quickly, and records their words as it goes.
//
// Each node is compiled to a few instructions on 64-bit registers. Those only
// know the common case. When a step would fail, or a value would not be small,
// they give up before changing any variable, and [ir.Program.Step] takes that
// step. So the meaning of every rare case is written down once, in package ir.
//
// The labels from one decision to the next are fixed, so the code does nothing
// for them. At a decision it looks up the outcome in a table whose row stands
// for where that basic block began and the window at the time. The cell holds the
// next row and the number of steps. Only an empty cell costs more: filling it
// slides the window over the block, which is what records the words.
// The table also remembers the ways through long chains of decisions.
//
// [Machine.Run] runs a test, and tells when it will never stop. A [Stepper]
// goes from read to read, for searches.
package vm

import (
	"math"
	"sync"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/lts"
)

// Machine is a compiled program. It may be used from many goroutines.
type Machine struct {
	program *ir.Program
	// entries holds the first instruction of each node.
	entries []*instr
	// registers holds the first values: of variables, then of constants and temporaries.
	registers []int64
	// widePresets lists the variables whose first value is not small.
	widePresets []ir.VarID
	chains      []chain
	// kept lists the variables that a Stepper saves at a node.
	kept func(lts.Node) []ir.VarID
	// live is nil unless the program is a slice.
	live func(lts.Node, ir.VarID) bool
}

// Compile compiles a linked program.
func Compile(p *ir.Program) *Machine {
	m := &Machine{program: p, registers: make([]int64, len(p.Vars), len(p.Vars)+16)}
	for v, variable := range p.Vars {
		m.registers[v] = absent
		if variable.Preset {
			if m.registers[v] = toRegister(variable.Initial); m.registers[v] == absent {
				m.widePresets = append(m.widePresets, ir.VarID(v))
			}
		}
	}
	all := sync.OnceValue(func() []ir.VarID {
		vars := make([]ir.VarID, len(p.Vars))
		for v := range vars {
			vars[v] = ir.VarID(v)
		}
		return vars
	})
	m.kept = func(lts.Node) []ir.VarID { return all() }
	m.compile()
	return m
}

// A register holds a small value, which has 63 bits so that no sum of two
// overflows, or else absent: the variable has no value, or a wide one.
const (
	minSmall = -1 << 62
	maxSmall = 1<<62 - 1
	absent   = math.MinInt64
)

func isSmall(x int64) bool { return x^(x<<1) >= 0 }

func toRegister(x arith.Int) int64 {
	if v, fits := x.Int64(); fits && isSmall(v) {
		return v
	}
	return absent
}

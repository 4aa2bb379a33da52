// Package peers_test measures sempath beside other people's programs. It is a
// module of its own, so that they stay out of sempath's dependencies:
//
//	go -C bench/peers test -run '^$' -bench .
package peers_test

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"

	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/internal/vm"
	"github.com/sempath/sempath/lts"
)

// These are the loops of bench/machine, statement for statement, on Lua's quickest variables.
var loops = []struct {
	name, lua string
	n         int
}{
	{"collatz", `local n = ...
local longest, i = 0, 1
while i <= n do
	local x, length = i, 0
	while x ~= 1 do
		if x % 2 == 0 then x = x / 2 else x = 3 * x + 1 end
		length = length + 1
	end
	if length > longest then longest = length end
	i = i + 1
end
return longest`, 30_000},
	{"controller", `local n = ...
local level, pump, starts, tick = 0, 0, 0, 0
while tick < n do
	if tick % 3 == 0 then level = level + 5 else level = level + 1 end
	if pump == 1 then level = level - 4 end
	if level > 100 and pump == 0 then pump = 1; starts = starts + 1
	elseif level < 20 then pump = 0 end
	tick = tick + 1
end
return starts + level`, 2_000_000},
}

// BenchmarkLua reports how many times as fast as gopher-lua, which records nothing, a run with k=3 is.
func BenchmarkLua(b *testing.B) {
	for _, l := range loops {
		b.Run(l.name, func(b *testing.B) {
			source, err := os.ReadFile("../machine/testdata/" + l.name + ".while")
			require.NoError(b, err)
			m := vm.Compile(randprog.Lower(string(source)))
			test := lts.Test{Inputs: map[string]lts.Value{"n": lts.Value(strconv.Itoa(l.n))}, Steps: 1e12}

			state := lua.NewState()
			defer state.Close()
			chunk, err := state.LoadString(l.lua)
			require.NoError(b, err)

			var theirs, ours time.Duration
			for b.Loop() {
				start := time.Now()
				run, _ := m.Run(b.Context(), test, lts.RunOptions{K: 3}, nil)
				middle := time.Now()
				err := state.CallByParam(lua.P{Fn: chunk, NRet: 1, Protect: true}, lua.LNumber(l.n))
				ours, theirs = ours+middle.Sub(start), theirs+time.Since(middle)
				require.NoError(b, err)
				require.Equal(b, []lts.Value{lts.Value(state.Get(-1).String())}, run.Output)
				state.Pop(1)
			}
			b.ReportMetric(float64(theirs)/float64(ours), "x-as-fast")
		})
	}
}

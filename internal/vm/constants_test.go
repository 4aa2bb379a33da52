package vm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/internal/ir"
	"github.com/sempath/sempath/internal/ir/irtest/randprog"
	"github.com/sempath/sempath/lts"
)

// Arithmetic with a constant has instructions of its own, which change their method at 2^32 and at 2^62 over the constant.
func TestArithmeticWithConstantsAgreesAtItsBorders(t *testing.T) {
	for _, k := range []int64{2, 3, 7, 10, 641, 1 << 31, 1<<32 - 1, 1 << 32, 1<<32 + 1, 1<<62 - 1, -3, -1 << 62} {
		p := randprog.Lower(strings.ReplaceAll(`input x; input y;
			print x / K; print x % K; print x - K; print y + x / K; print x / K + y;
			if (x % K == 0) skip; print x * K; print y + K * x`, "K", fmt.Sprint("(", k, ")")))
		for _, border := range []int64{0, k, 1 << 32, 1 << 32 / k * k, 1 << 62 / k, 1 << 62} {
			for _, x := range []int64{border - 1, border, border + 1, 1 - border, -border, -1 - border} {
				for _, y := range []int64{5, 1<<62 - 1, -1 << 62} {
					agree(t, p, p.Encode(ir.Test{Inputs: []arith.Int{arith.Of(x), arith.Of(y)}}), lts.RunOptions{K: 1, Steps: 100})
				}
			}
		}
	}
}

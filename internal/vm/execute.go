package vm

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/sempath/sempath/internal/arith"
	"github.com/sempath/sempath/lts"
)

type opcode uint8

// In these comments d, x and y stand for the registers that those fields name.
const (
	opGiveUp opcode = iota // leave this node to ir.Program.Step
	opProbe                // end a block, with the outcome k
	opTest                 // go to next if x - y - k ≤ span modulo 2^64, and otherwise to other
	opAdd                  // d = x + y, and so on; a move adds 0
	opSub
	opMul
	opMulLow // d = the low 62 bits of x * y
	opDiv
	opRem
	opMulK // d = x * k + y, where span bounds the x that cannot overflow
	opDivK // d = x / k + y, where span is the reciprocal of k
	opRemK
	opDivPower // d = x / 2^shift + y, where span is 2^shift - 1
	opRemPower
	opAnd
	opOr
	opXor
	opShl
	opShr
	opFit      // d = x, if k ≤ x ≤ k + span
	opWrap     // d = k + (x - k) & span
	opElem     // d = register k + x, if x < span
	opStore    // register k + x = y, if x < span
	opRead     // d = the next event, if k ≤ it ≤ k + span
	opPrint    // output x
	opChain    // the chain k begins
	opChainEnd // the chain under way ends
	opLink     // stands for next, while compiling
)

// The outcomes of a block. One that ends at a break has no other, so it shares a cell.
const (
	toNext  = iota // the probe's node is a branch whose condition held
	toElse         // it did not hold
	toBreak        // the probe's node is about to be run
)

// instr is one instruction. Each names the one after it, so there are no jumps.
type instr struct {
	op    opcode
	shift uint8
	// fused says that test is that of the next instruction, which is then passed over.
	fused bool
	// feeds says that d is a temporary for that test alone, which need not be stored.
	feeds bool
	node  lts.Node
	test  test

	d, x, y     register
	next, other *instr
	k           int64
	span        uint64
}

// test is an opTest together with the probes that follow it. Following a
// pointer takes longer than most instructions do, and this way there are fewer.
type test struct {
	x, y    register
	k       int64
	span    uint64
	yes, no *instr
	// probeYes says to probe the cell toNext on the way to yes, and probeNo the cell toElse on the way to no.
	probeYes, probeNo bool
}

type register = uint32

// file is the registers as an array that no index can overrun, which spares a
// sixth of the time. The compiler has checked the indices against the true length.
type file [1 << (27 + 5*(bits.UintSize/64))]int64

//go:nocheckptr
func (c *core) file() *file { return (*file)(unsafe.Pointer(&c.registers[0])) }

// execute follows instructions from in, and returns the first that it cannot
// carry out: a probe whose cell is empty or takes more steps than the fuel
// that is left, a print whose value must be kept, or any other that gives up.
// It calls nothing, so that its variables stay in the processor's registers.
//
// The blank parameters take the registers that amd64 needs for products and shifts.
func execute(_ int, in *instr, _ int, fuel int64, row *row, r *file, c *core) (*instr, int64) {
	_, _ = r[0], row.cells // the one check for nil
	for {
		t := &in.test
		var v int64
		// The commonest come first, since a plain branch costs less than a jump by table.
		if in.op != opTest {
			//exhaustive:ignore // the next switch has the rest
			switch in.op {
			case opAdd:
				v = r[in.x] + r[in.y]
			case opRemK:
				v = r[in.x] - in.quotient(r[in.x])*in.k
				goto small
			case opRemPower:
				v = r[in.x] - in.rounded(r[in.x])&^int64(in.span)
				goto small
			default:
				//exhaustive:ignore // runCompiled has the rest
				switch in.op {
				case opDivPower:
					v = in.rounded(r[in.x])>>(in.shift&63) + r[in.y]
				case opDivK:
					v = in.quotient(r[in.x]) + r[in.y]
				case opMulK:
					if v = r[in.x]; uint64(v)+in.span > 2*in.span {
						goto leave
					}
					v = v*in.k + r[in.y]
				case opSub:
					v = r[in.x] - r[in.y]
				case opMul:
					var fits bool
					if v, fits = arith.Mul64(r[in.x], r[in.y]); !fits {
						goto leave
					}
				case opMulLow:
					v = r[in.x] * r[in.y] & maxSmall
				case opDiv:
					if r[in.y] == 0 {
						goto leave
					}
					v = r[in.x] / r[in.y]
				case opRem:
					if r[in.y] == 0 {
						goto leave
					}
					v = r[in.x] % r[in.y]
				case opAnd:
					v = r[in.x] & r[in.y]
				case opOr:
					v = r[in.x] | r[in.y]
				case opXor:
					v = r[in.x] ^ r[in.y]
				case opShl:
					n := uint64(r[in.y])
					if v = r[in.x] << (n & 63); n > 63 || v>>n != r[in.x] {
						goto leave
					}
				case opShr:
					n := uint64(r[in.y])
					if v = r[in.x] >> (n & 63); n > 63 {
						goto leave
					}
				case opFit:
					if v = r[in.x]; uint64(v-in.k) > in.span {
						goto leave
					}
				case opWrap:
					v = in.k + (r[in.x]-in.k)&int64(in.span)
				case opElem:
					if uint64(r[in.x]) >= in.span {
						goto leave
					}
					v = r[in.k+r[in.x]]
				case opStore:
					if uint64(r[in.x]) >= in.span {
						goto leave
					}
					r[in.k+r[in.x]] = r[in.y]
					in = in.next
					continue
				case opRead:
					if c.position == len(c.tape.small) {
						goto leave
					}
					if v = c.tape.small[c.position]; uint64(v-in.k) > in.span {
						goto leave
					}
					c.consume()
				case opPrint:
					if c.outputs < c.keepOutputs {
						goto leave
					}
					c.outputs++
					in = in.next
					continue
				case opProbe:
					cell := &row.cells[in.k&1]
					if fuel < cell.steps {
						goto leave
					}
					row, fuel, in = cell.to, fuel-cell.steps, in.next
					continue
				default:
					goto leave
				}
			}
			if !isSmall(v) {
				goto leave
			}
		small:
			if in.feeds {
				goto test
			}
			if r[in.d] = v; !in.fused {
				in = in.next
				continue
			}
		}
		v = r[t.x]
	test:
		if uint64(v-(r[t.y]+t.k)) <= t.span {
			if t.probeYes {
				cell := &row.cells[toNext]
				if fuel < cell.steps {
					in = in.unfused().next
					goto leave
				}
				row, fuel = cell.to, fuel-cell.steps
			}
			in = t.yes
		} else {
			if t.probeNo {
				cell := &row.cells[toElse]
				if fuel < cell.steps {
					in = in.unfused().other
					goto leave
				}
				row, fuel = cell.to, fuel-cell.steps
			}
			in = t.no
		}
	}
leave:
	c.row = row
	return in, fuel
}

// fuse fills in the test of a linked instruction, if it is one or comes before one.
func (in *instr) fuse(variables register) {
	in.fused = in.op != opTest && in.next != nil && in.next.op == opTest
	in.feeds = in.fused && in.d >= variables && in.d == in.next.x
	if t := in.unfused(); t.op == opTest {
		in.test = test{x: t.x, y: t.y, k: t.k, span: t.span}
		in.test.yes, in.test.probeYes = t.next.past(toNext)
		in.test.no, in.test.probeNo = t.other.past(toElse)
	}
}

func (in *instr) unfused() *instr {
	if in.fused {
		return in.next
	}
	return in
}

// past passes over in if it is a probe of the given cell.
func (in *instr) past(cell int64) (*instr, bool) {
	if in.probes(cell) {
		return in.next, true
	}
	return in, false
}

func (in *instr) probes(cell int64) bool { return in.op == opProbe && in.k&1 == cell }

// orient turns a linked test round if that lets fuse take in its probes. Modulo
// 2^64, the values outside a range are a range too.
func (in *instr) orient() {
	if in.op == opTest && in.span != math.MaxUint64 && (in.next.probes(toElse) || in.other.probes(toNext)) {
		in.k, in.span = in.k+int64(in.span)+1, ^in.span-1
		in.next, in.other = in.other, in.next
	}
}

// reciprocal returns 2^64 / d, rounded up, for d ≥ 2.
func reciprocal(d int64) uint64 { return math.MaxUint64/uint64(d) + 1 }

// quotient divides 32-bit numbers by a multiplication, after Lemire, Kaser and Kurz, "Faster Remainder by Direct Computation".
func (in *instr) quotient(x int64) int64 {
	if x>>32 != 0 {
		return x / in.k
	}
	high, _ := bits.Mul64(uint64(x), in.span)
	return int64(high)
}

// rounded moves x so that dropping its low bits rounds toward zero.
func (in *instr) rounded(x int64) int64 { return x + x>>63&int64(in.span) }

package arith_test

import (
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/arith"
)

// edges lie on both sides of every place where 64 bits overflow.
func edges() (values []*big.Int) {
	for _, bits := range []uint{0, 2, 31, 32, 62, 63, 64, 100} {
		for delta := int64(-1); delta <= 1; delta++ {
			v := new(big.Int).Lsh(big.NewInt(1), bits)
			v.Add(v, big.NewInt(delta))
			values = append(values, v, new(big.Int).Neg(v))
		}
	}
	return values
}

func TestArithmeticEqualsMathBig(t *testing.T) {
	ops := map[string]struct {
		ours   func(x, y arith.Int) arith.Int
		theirs func(z, x, y *big.Int) *big.Int
	}{
		"+": {arith.Int.Add, (*big.Int).Add}, "-": {arith.Int.Sub, (*big.Int).Sub}, "*": {arith.Int.Mul, (*big.Int).Mul},
		"/": {arith.Int.Quo, (*big.Int).Quo}, "%": {arith.Int.Rem, (*big.Int).Rem},
		"&": {arith.Int.And, (*big.Int).And}, "|": {arith.Int.Or, (*big.Int).Or}, "^": {arith.Int.Xor, (*big.Int).Xor},
		"gcd": {arith.GCD, func(z, x, y *big.Int) *big.Int { return z.GCD(nil, nil, x, y) }},
	}
	same := func(want *big.Int, got arith.Int, what ...any) {
		_, small := got.Int64()
		require.Equal(t, want.String(), got.String(), "%v", what)
		require.Equal(t, want.IsInt64(), small, "%v", what)
	}
	for _, x := range edges() {
		same(new(big.Int).Abs(x), arith.OfBig(x).Abs(), "abs", x)
		for _, n := range []uint{0, 1, 62, 63, 64} {
			same(new(big.Int).Lsh(x, n), arith.OfBig(x).Lsh(n), x, "<<", n)
			same(new(big.Int).Rsh(x, n), arith.OfBig(x).Rsh(n), x, ">>", n)
		}
		for _, y := range edges() {
			require.Equal(t, x.Cmp(y), arith.OfBig(x).Cmp(arith.OfBig(y)))
			for name, op := range ops {
				if y.Sign() != 0 || name != "/" && name != "%" {
					same(op.theirs(new(big.Int), x, y), op.ours(arith.OfBig(x), arith.OfBig(y)), x, name, y)
				}
			}
		}
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"010": "10", "+5": "5", "-0": "0", "99999999999999999999": "99999999999999999999"} {
		got, ok := arith.Parse(text)
		require.True(t, ok)
		require.Equal(t, want, got.String())
	}
	for _, text := range []string{"", "1.5", "1e3", "0x10", "1_000", " 1", strings.Repeat("9", 400_000)} {
		_, ok := arith.Parse(text)
		require.False(t, ok, "%.20s", text)
	}
}

func TestWrapIsMachineArithmetic(t *testing.T) {
	for v := int64(-700); v < 700; v++ {
		require.Equal(t, arith.Of(int64(int8(v))), arith.Bits(8, true).Wrap(arith.Of(v)))
		require.Equal(t, arith.Of(int64(uint8(v))), arith.Bits(8, false).Wrap(arith.Of(v)))
	}
}

package arith

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A test's values are integers, so floating-point numbers get codes of their own,
// above those of every machine integer: first each float by its bits, and then each double.
var (
	FirstFloat  = Of(1).Lsh(64)
	FirstDouble = FirstFloat.Add(Of(1).Lsh(32))
	LastDouble  = FirstDouble.Add(FirstFloat).Sub(Of(1))
)

// OfUint64 returns v as an Int.
func OfUint64(v uint64) Int { return Of(int64(v >> 1)).Lsh(1).Add(Of(int64(v & 1))) }

// Low64 returns x modulo 2^64.
func (x Int) Low64() uint64 {
	if x.big == nil {
		return uint64(x.small)
	}
	return x.Mod(FirstFloat).Big().Uint64()
}

// FloatCode returns the code of f: as a float if that is exact, and else as a double.
func FloatCode(f float64) Int {
	switch {
	case math.IsNaN(f):
		return FirstFloat.Add(Of(0x7fc00000))
	case float64(float32(f)) == f:
		return FirstFloat.Add(Of(int64(math.Float32bits(float32(f)))))
	}
	return FirstDouble.Add(OfUint64(math.Float64bits(f)))
}

// Float returns the number of which x is the code, if it is one.
func (x Int) Float() (float64, bool) {
	switch {
	case x.Cmp(FirstFloat) < 0 || x.Cmp(LastDouble) > 0:
		return 0, false
	case x.Cmp(FirstDouble) < 0:
		return float64(math.Float32frombits(uint32(x.Low64()))), true
	}
	return math.Float64frombits(x.Sub(FirstDouble).Low64()), true
}

var floatSyntax = regexp.MustCompile(`^(?:[-+]?inf|nan|([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)f?)$`)

// ParseFloat reads what [FormatFloat] writes. As in C, the suffix f rounds to a float.
func ParseFloat(s string) (float64, bool) {
	m, bits := floatSyntax.FindStringSubmatch(s), 64
	if m == nil {
		return 0, false
	}
	if m[1] != "" && m[1] != s {
		s, bits = m[1], 32
	}
	f, err := strconv.ParseFloat(s, bits)
	return f, err == nil
}

// FormatFloat spells f briefly and exactly: 3, 1.5, 0.1, 0.1f, -0.0, 1e+30, inf or nan.
func FormatFloat(f float64) string {
	double := strconv.FormatFloat(f, 'g', -1, 64)
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(double, "+"))
	case f == 0 && math.Signbit(f):
		return "-0.0"
	case f == math.Trunc(f) && math.Abs(f) < 1<<53:
		return strconv.FormatInt(int64(f), 10)
	}
	if single := strconv.FormatFloat(f, 'g', -1, 32); float64(float32(f)) == f && single != double {
		return single + "f"
	}
	return double
}

package arith

// Range is the type of a value: the integers from Lo to Hi, both included, or
// all integers if it is the zero Range. Analyses compute with its [Interval].
type Range struct {
	Lo, Hi  Int
	Bounded bool
}

// Between returns the range from lo to hi.
func Between(lo, hi Int) Range { return Range{lo, hi, true} }

// Bits returns the range of a machine integer of this width.
func Bits(width uint, signed bool) Range {
	one := Of(1)
	if signed {
		half := one.Lsh(width - 1)
		return Between(half.Neg(), half.Sub(one))
	}
	return Between(Int{}, one.Lsh(width).Sub(one))
}

// Contains reports whether x is in r.
func (r Range) Contains(x Int) bool {
	return !r.Bounded || r.Lo.Cmp(x) <= 0 && x.Cmp(r.Hi) <= 0
}

// Size counts the integers of a bounded range.
func (r Range) Size() Int { return r.Hi.Sub(r.Lo).Add(Of(1)) }

// Wrap returns the integer of r that is congruent to x modulo the size of r.
func (r Range) Wrap(x Int) Int {
	if r.Contains(x) {
		return x
	}
	return x.Sub(r.Lo).Mod(r.Size()).Add(r.Lo)
}

// Values lists r in ascending order, unless it holds more than limit integers.
func (r Range) Values(limit int) ([]Int, bool) {
	if !r.Bounded || r.Size().Cmp(Of(int64(limit))) > 0 {
		return nil, false
	}
	var values []Int
	for x := r.Lo; x.Cmp(r.Hi) <= 0; x = x.Add(Of(1)) {
		values = append(values, x)
	}
	return values, true
}

func (r Range) String() string {
	if !r.Bounded {
		return "any integer"
	}
	return r.Lo.String() + ".." + r.Hi.String()
}

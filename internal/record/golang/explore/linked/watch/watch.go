// Package watch is what a package under exploration calls; package sites says where.
//
// A site is a condition, a statement or a text parameter. It has three outcomes, and any
// outcome can be flipped, which makes a mutant of the package with no rebuild.
package watch

// The outcomes of a site.
const (
	Fails = iota
	Holds // or, for a statement, it ran
	Equal // an ordered comparison met equal operands
	Outcomes
)

// MaxSites bounds the sites of one package.
const MaxSites = 1 << 17

// Names for generated code, in which the predeclared ones may be shadowed.
type (
	Int    = int64
	Uint   = uint64
	Float  = float64
	String = string
)

// True keeps the value of a condition untyped.
const True = true

var (
	// Hit has a 1 for each outcome that has occurred.
	Hit [MaxSites * Outcomes]byte
	// Flipped marks the outcomes at which a condition gives the other answer, or a statement is skipped.
	Flipped [MaxSites * Outcomes]bool
	// Fuel counts down the ticks to the next call of Refuel.
	Fuel   int
	Refuel func()
	// Tainted says that a package-level variable was changed, or one was used that the package's tests leave changed.
	Tainted bool
)

// Tick counts one call or one turn of a loop.
func Tick() {
	if Fuel--; Fuel < 0 && Refuel != nil {
		Refuel()
	}
}

// Taint sets Tainted.
func Taint() { Tainted = true }

// Cond notes the value of a condition.
func Cond(site int, holds bool) bool {
	outcome := site*Outcomes + Fails
	if holds {
		outcome = site*Outcomes + Holds
	}
	Hit[outcome] = 1
	return holds != Flipped[outcome]
}

// Runs notes a statement, and says whether to run it. It ticks, so that goroutines can change places here.
func Runs(site int) bool {
	Tick()
	return Cond(site, true)
}

// Stores is Runs for the store of a constant, which counts only where it changes the variable.
func Stores(site int, changes bool) bool {
	if !changes {
		Tick()
		return true
	}
	return Runs(site)
}

// The outcomes of a text parameter. The mutant of each tidies that away.
const (
	padded    = iota // it has white space at an end
	upperCase        // it has a capital
	nonASCII
)

// Text notes what a parameter has that code is apt to normalise, and returns it.
func Text(site int, text string) string {
	has := func(outcome int) (flipped bool) {
		Hit[site*Outcomes+outcome] = 1
		return Flipped[site*Outcomes+outcome]
	}
	for text != "" && isSpace(text[0]) && has(padded) {
		text = text[1:]
	}
	for text != "" && isSpace(text[len(text)-1]) && has(padded) {
		text = text[:len(text)-1]
	}
	const room = 64 // a function may be called on each suffix of a long text
	for i := 0; i < len(text) && i < room; i++ {
		switch c := text[i]; {
		case 'A' <= c && c <= 'Z' && has(upperCase):
			text = text[:i] + string(rune(c+'a'-'A')) + text[i+1:]
		case c >= 0x80 && has(nonASCII):
			text = text[:i] + "?" + text[i+1:]
		}
	}
	return text
}

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

// The orders that an operator accepts, as a set.
const (
	Less = 1 << iota
	Same
	Greater
)

func compare[T Int | Uint | Float | String](site, accepts int, a, b T) bool {
	if a == b {
		Hit[site*Outcomes+Equal] = 1
		return Cond(site, accepts&Same != 0) != Flipped[site*Outcomes+Equal]
	}
	return Cond(site, accepts&Less != 0 && a < b || accepts&Greater != 0 && a > b)
}

// These make an ordered comparison. They are not generic, for the sake of old go lines.

// Ints compares signed integers.
func Ints(site, accepts int, a, b Int) bool { return compare(site, accepts, a, b) }

// Uints compares unsigned integers.
func Uints(site, accepts int, a, b Uint) bool { return compare(site, accepts, a, b) }

// Floats compares floating-point numbers.
func Floats(site, accepts int, a, b Float) bool { return compare(site, accepts, a, b) }

// Strings compares strings.
func Strings(site, accepts int, a, b String) bool { return compare(site, accepts, a, b) }

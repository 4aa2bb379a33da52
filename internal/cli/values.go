package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// repeatable reports whether a flag adds up its values. Its help must say so.
func repeatable(flag *pflag.Flag) bool {
	_, list := flag.Value.(pflag.SliceValue)
	return list || strings.Contains(flag.Usage, "may be repeated")
}

// setOnce refuses a second value for a flag that would keep only the last.
func setOnce(flags *pflag.FlagSet) func(*pflag.Flag, string) error {
	given := map[*pflag.Flag]string{}
	return func(flag *pflag.Flag, value string) error {
		if first, again := given[flag]; again && first != value && !repeatable(flag) {
			return fmt.Errorf("--%s takes one value, and is given both %q and %q; leave one out", flag.Name, first, value)
		}
		given[flag] = value
		return flags.Set(flag.Name, value)
	}
}

// checked is a flag whose text is checked as it is parsed.
type checked[T any] struct {
	value    *T
	parse    func(string) (T, error)
	typeName string   // stands for the value in the help
	choices  []string // for completion
	given    string
}

func (c *checked[T]) Set(s string) (err error) {
	c.given = s
	*c.value, err = c.parse(s)
	return err
}

func (c *checked[T]) completions() []string { return c.choices }
func (c *checked[T]) String() string        { return c.given }
func (c *checked[T]) Type() string          { return c.typeName }

// wholeFlag takes a decimal number in a range. 1_000_000 and 1e6 read too.
func wholeFlag[N int | int64](value *N, lo, hi N) *checked[N] {
	return &checked[N]{value: value, typeName: "N", parse: func(s string) (N, error) {
		n, err := strconv.ParseInt(strings.ReplaceAll(s, "_", ""), 10, 64)
		if f, floatErr := strconv.ParseFloat(s, 64); err != nil && floatErr == nil && f == math.Trunc(f) && math.Abs(f) < 1<<63 {
			n, err = int64(f), nil
		}
		if err != nil || n < int64(lo) || n > int64(hi) {
			return 0, fmt.Errorf("it must be a whole number from %d to %d", lo, hi)
		}
		return N(n), nil
	}}
}

// choiceFlag takes one of a few words.
func choiceFlag[S ~string](value *S, choices ...S) *checked[S] {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return &checked[S]{value: value, typeName: "WORD", choices: names, parse: func(s string) (S, error) {
		if !slices.Contains(names, s) {
			return "", fmt.Errorf("it must be one of %s", strings.Join(names, ", "))
		}
		return S(s), nil
	}}
}

// durationFlag takes 30s or 2m, or a bare number of seconds.
func durationFlag(value *time.Duration) *checked[time.Duration] {
	return &checked[time.Duration]{value: value, typeName: "TIME", parse: func(s string) (time.Duration, error) {
		d, err := time.ParseDuration(s)
		if err != nil {
			d, err = time.ParseDuration(s + "s")
		}
		if err != nil || d <= 0 {
			return 0, errors.New("it must be a time greater than zero, such as 500ms, 30s or 2m")
		}
		return d, nil
	}}
}

// sizeFlag takes bytes, with K, M, G or T for powers of 1,024.
func sizeFlag(value *int64) *checked[int64] {
	return &checked[int64]{value: value, typeName: "SIZE", parse: func(s string) (int64, error) {
		number := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(s), "B"), "I")
		unit := 1.0
		for i, prefix := range []string{"K", "M", "G", "T"} {
			if rest, ok := strings.CutSuffix(number, prefix); ok {
				number, unit = rest, math.Pow(1024, float64(i+1))
				break
			}
		}
		n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if size := n * unit; err == nil && size >= 1 && size < 1<<62 {
			return int64(size), nil
		}
		return 0, errors.New("it must be a size such as 512MiB or 2GiB")
	}}
}

func percentFlag(value *float64) *checked[float64] {
	return &checked[float64]{value: value, typeName: "PERCENT", parse: func(s string) (float64, error) {
		if n, err := strconv.ParseFloat(strings.TrimSuffix(s, "%"), 64); err == nil && 0 <= n && n <= 100 {
			return n, nil
		}
		return 0, errors.New("it must be a percentage from 0 to 100")
	}}
}

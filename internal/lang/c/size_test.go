package c_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/internal/lang/c"
	"github.com/sempath/sempath/internal/lang/c/syntax"
)

func TestTheAdviceOnALargeProgramWorks(t *testing.T) {
	source := "int n; void f0(void) { n = 1; n = 2; n = 3; n = 4; n = 5; n = 6; n = 7; n = 8; }"
	for i := range 6 {
		source += fmt.Sprintf("void f%d(void) { f%d(); f%[2]d(); f%[2]d(); f%[2]d(); f%[2]d(); f%[2]d(); f%[2]d(); }", i+1, i)
	}
	source += "int main(void) { f6(); }"
	_, err := c.Parse("m.c", source, c.Options{})
	require.ErrorContains(t, err, "with --stub, such as ")
	assert.Regexp(t, `f3 \(\d+% in \d+ copies\)`, err.Error())
	p, err := c.Parse("m.c", source, c.Options{Stubs: []string{"f3"}})
	require.NoError(t, err)
	assert.Contains(t, p.Notes[1], "during the call: f3.")
}

func TestAdviceNamesAFamilyOfExternalsAndAVRsHeaders(t *testing.T) {
	_, err := c.Parse("m.c", "int main(void) { HAL_a(); HAL_b(); HAL_c(); HAL_d(); log_it(); }", c.Options{})
	require.ErrorContains(t, err, "--stub 'HAL_*,log_it'")
	for _, source := range []string{"#include <avr/sleep.h>\n", "#include <avr/wdt.h>\nint main(void) { wdt_reset(); PORTB = 1; }"} {
		_, err = c.Parse("m.c", source, c.Options{ABI: syntax.AVR})
		require.ErrorContains(t, err, "name avr-libc's include folder with -I")
	}
}

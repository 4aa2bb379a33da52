package cli

import (
	"slices"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/require"
)

// TestARepeatedFlagIsNeverDropped gives each flag of each command two values.
func TestARepeatedFlagIsNeverDropped(t *testing.T) {
	parse := func(c command, name string, values ...string) (pflag.Value, error) {
		inv := &invocation{progress: &progress{}}
		inv.prepare(c)
		var args []string
		for _, value := range values {
			args = append(args, "--"+name+"="+value)
		}
		return inv.flags.Lookup(name).Value, inv.flags.ParseAll(args, setOnce(inv.flags))
	}
	for _, c := range commands {
		inv := &invocation{progress: &progress{}}
		inv.prepare(c)
		inv.flags.VisitAll(func(flag *pflag.Flag) {
			values := []string{"3", "7", "true", "false", "a=(?P<event>b)", "c=(?P<event>d)"}
			if choice, ok := flag.Value.(interface{ completions() []string }); ok {
				values = append(values, choice.completions()...)
			}
			values = slices.DeleteFunc(values, func(value string) bool { _, err := parse(c, flag.Name, value); return err != nil })
			require.GreaterOrEqual(t, len(values), 2, "the test knows no two values for %s --%s", c.name, flag.Name)
			_, err := parse(c, flag.Name, values[0], values[0])
			require.NoError(t, err, "%s --%s", c.name, flag.Name)

			both, err := parse(c, flag.Name, values[0], values[1])
			if !repeatable(flag) {
				require.ErrorContains(t, err, "takes one value", "%s --%s", c.name, flag.Name)
				return
			}
			require.NoError(t, err)
			if both.Type() == "func" { // which is called with each, and shows none
				return
			}
			require.Contains(t, both.String(), values[0], "%s --%s", c.name, flag.Name)
			require.Contains(t, both.String(), values[1], "%s --%s", c.name, flag.Name)
		})
	}
}

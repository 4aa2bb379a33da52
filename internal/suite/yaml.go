package suite

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// WriteYAML writes a suite in the layout that people write by hand. It streams,
// where a YAML encoder would hold a node for each of millions of events.
func WriteYAML(w io.Writer, tests []lts.Test) error {
	opening := "format: %d\ntests:\n"
	if len(tests) == 0 {
		opening = "format: %d\ntests: []\n"
	}
	_, err := fmt.Fprintf(w, opening, formatOf(tests))
	for i := 0; i < len(tests) && err == nil; i++ {
		_, err = fmt.Fprintf(w, "  - %s\n", strings.Join(yamlFields(tests[i]), "\n    "))
	}
	return err
}

func yamlFields(t lts.Test) []string {
	var fields, inputs, expect []string
	if t.Name != "" {
		fields = append(fields, "name: "+yamlString(t.Name))
	}
	for _, name := range slices.Sorted(maps.Keys(t.Inputs)) {
		inputs = append(inputs, yamlString(name)+": "+yamlValue(t.Inputs[name]))
	}
	if len(inputs) > 0 {
		fields = append(fields, "inputs: {"+strings.Join(inputs, ", ")+"}")
	}
	if len(t.Stream) > 0 {
		fields = append(fields, "stream: "+yamlList(t.Stream))
	}
	if len(t.Cycle) > 0 {
		fields = append(fields, "cycle: "+yamlList(t.Cycle))
	}
	if len(t.Schedule) > 0 {
		fields = append(fields, "schedule: "+strings.ReplaceAll(fmt.Sprint(t.Schedule), " ", ", "))
	}
	if len(t.ScheduleCycle) > 0 {
		fields = append(fields, "schedule_cycle: "+strings.ReplaceAll(fmt.Sprint(t.ScheduleCycle), " ", ", "))
	}
	if t.Steps > 0 {
		fields = append(fields, fmt.Sprintf("steps: %d", t.Steps))
	}
	if t.Expect != nil && t.Expect.Output != nil {
		expect = append(expect, "output: "+yamlList(t.Expect.Output))
	}
	if t.Expect != nil && t.Expect.States != nil {
		expect = append(expect, "states: "+yamlList(t.Expect.States))
	}
	if t.Expect != nil && t.Expect.End != "" {
		expect = append(expect, "end: "+string(t.Expect.End))
	}
	if len(expect) > 0 {
		fields = append(fields, "expect: {"+strings.Join(expect, ", ")+"}")
	}
	if len(fields) == 0 {
		return []string{"{}"}
	}
	return fields
}

func yamlList(values []lts.Value) string {
	spelled := make([]string, len(values))
	for i, v := range values {
		spelled[i] = yamlValue(v)
	}
	return "[" + strings.Join(spelled, ", ") + "]"
}

func yamlValue(v lts.Value) string {
	if isExactNumber(v) {
		return string(v)
	}
	return yamlString(string(v))
}

var (
	plain = text.Pattern(`^[A-Za-z_][\w.=-]*( [\w.=-]+)*$`)
	// Some reader of YAML takes each of these for something other than a string.
	reserved = []string{"true", "false", "yes", "no", "on", "off", "null"}
)

func yamlString(s string) string {
	if plain().MatchString(s) && !slices.Contains(reserved, strings.ToLower(s)) {
		return s
	}
	return strconv.Quote(strings.ToValidUTF8(s, "\ufffd")) // YAML has all of Go's escapes
}

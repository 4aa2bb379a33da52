package suite

import (
	"encoding/json"
	"io"
	"strconv"

	"github.com/sempath/sempath/lts"
)

// JSONTest is a test as JSON holds it, in suites and in reports.
type JSONTest struct {
	Name          string               `json:"name,omitzero"`
	Inputs        map[string]JSONValue `json:"inputs,omitempty"`
	Stream        []JSONValue          `json:"stream,omitempty"`
	Cycle         []JSONValue          `json:"cycle,omitempty"`
	Schedule      []int                `json:"schedule,omitempty"`
	ScheduleCycle []int                `json:"schedule_cycle,omitempty"`
	Steps         int64                `json:"steps,omitzero"`
	Expect        *jsonExpect          `json:"expect,omitzero"`
	Go            string               `json:"go,omitzero"`
}

type jsonExpect struct {
	Output []JSONValue `json:"output,omitzero"`
	States []lts.Value `json:"states,omitzero"`
	End    lts.End     `json:"end,omitzero"`
}

// JSONValue is written as a number if every reader of JSON keeps that exact,
// and otherwise as a string.
type JSONValue lts.Value

// MarshalJSON implements [json.Marshaler].
func (v JSONValue) MarshalJSON() ([]byte, error) {
	if isExactNumber(lts.Value(v)) {
		return []byte(v), nil
	}
	return json.Marshal(string(v))
}

func isExactNumber(v lts.Value) bool {
	n, err := strconv.ParseInt(string(v), 10, 64)
	return err == nil && -1<<53 <= n && n <= 1<<53 && strconv.FormatInt(n, 10) == string(v)
}

// JSONValues converts values. The result is nil only if they are.
func JSONValues(values []lts.Value) []JSONValue {
	if values == nil {
		return nil
	}
	converted := make([]JSONValue, len(values))
	for i, v := range values {
		converted[i] = JSONValue(v)
	}
	return converted
}

// ToJSON converts a test.
func ToJSON(t lts.Test) JSONTest {
	j := JSONTest{Name: t.Name, Inputs: map[string]JSONValue{}, Stream: JSONValues(t.Stream), Cycle: JSONValues(t.Cycle), Steps: t.Steps}
	j.Schedule, j.ScheduleCycle = t.Schedule, t.ScheduleCycle
	for name, v := range t.Inputs {
		j.Inputs[name] = JSONValue(v)
	}
	if t.Expect != nil {
		j.Expect = &jsonExpect{JSONValues(t.Expect.Output), t.Expect.States, t.Expect.End}
	}
	return j
}

// WriteJSON writes a suite, one test a line.
func WriteJSON(w io.Writer, tests []lts.Test) error {
	out := []byte(`{"format": ` + strconv.Itoa(formatOf(tests)) + `, "tests": [`)
	for i, t := range tests {
		line, err := json.Marshal(ToJSON(t))
		if err != nil {
			return err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(out, "\n  "...), line...)
	}
	_, err := w.Write(append(out, "\n]}\n"...))
	return err
}

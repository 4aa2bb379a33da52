package eventlog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const xesLog = `<?xml version="1.0" encoding="ISO-8859-1"?>
<log xmlns="http://www.xes-standard.org/">
<global scope="event"><string key="lifecycle:transition" value="complete"/></global>
<trace><string key="concept:name" value="7"/><string key="desk" value="north"/>
<event><date key="time:timestamp" value="2026-01-02T10:00:00.000+01:00"/><string key="concept:name" value="caf` + "\xe9" + ` &amp; go">
  <string key="concept:name" value="nested"/></string></event>
<event><string key="concept:name" value="open"/><string key="lifecycle:transition" value="start"/><date key="time:timestamp" value="2026-01-02T08:00:00Z"/></event>
</trace>
<trace><event><string key="concept:name" value="send"/><date key="time:timestamp" value="2026-01-02T08:00:01Z"/></event></trace>
</log>
`

const otelLog = `{"resourceLogs": [{"resource": {"attributes": [{"key": "service.name", "value": {"stringValue": "api"}}]}, "scopeLogs": [{"scope": {}, "logRecords": [
  {"timeUnixNano": "30", "eventName": "send", "traceId": "aa", "attributes": [{"key": "conn", "value": {"intValue": "7"}}]},
  {"timeUnixNano": "0", "observedTimeUnixNano": 10, "traceId": "aa",
   "body": {"stringValue": "open"}, "attributes": [{"key": "conn", "value": {"intValue": 7}}]}]}]}]}
{"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "call", "traceId": "bb", "startTimeUnixNano": "20", "endTimeUnixNano": "50", "kind": 2, "attributes": [{"key": "conn", "value": {"stringValue": "8"}}], "events": [{"name": "retry", "timeUnixNano": "40"}]}]}]}]}
`

func TestDocuments(t *testing.T) {
	for _, c := range []struct {
		log        string
		opts       Options
		want, note string
	}{
		{xesLog, Options{}, "5:7:café & go: 7:7:open: 9:2:send:", "--event lifecycle:transition"},
		{xesLog, Options{Event: names("concept:name", "lifecycle:transition")}, "5:7:café & go complete: 7:7:open start: 9:2:send complete:", ""},
		{xesLog, Options{Event: names("concept:name"), Time: names("time:timestamp")}, "7:7 #1:open: 9:#2:send: 5:7 #1:café & go:", ""},
		{xesLog, Options{Event: names("event"), Run: names("case:desk"), SkipBad: true}, "5:north:café & go: 7:north:open:", `line 9: the event has no value for "case:desk"`},
		{otelLog, Options{Run: names("conn")}, "2:7:send: 3:7:open: 5:8:call: 5:8:retry:", "spans are written as they end"},
		{otelLog, Options{Run: names("traceId"), Time: names("time"), Output: "service.name"}, "3:aa:open:api 5:bb:call: 2:aa:send:api 5:bb:retry:", ""},
		{otelLog, Options{Layout: OpenTelemetry, Time: names("time"), Rules: rules("o=^o", "c=^c")}, "3::o: 5::c:", "2 lines with no match"},
		{otelLog, Options{Event: names("conn"), Time: names("time")}, "3::7: 5::8: 2::7:", "passed over the events of spans"},
		{otelLog, Options{Event: names("conn", "event"), Time: names("time")}, "3::7 open: 5::8 call: 2::7 send: 5::8 retry:", ""},
		{otelLog[:len(otelLog)-40], Options{}, "2::send: 3::open:", "left out line 5"},
	} {
		for _, log := range []string{c.log, "\ufeff" + strings.ReplaceAll(c.log, "\n", "\r\n"), zipped(c.log)} {
			records, summary, err := read(iotest.HalfReader(strings.NewReader(log)), c.opts)
			require.NoError(t, err)
			assert.Equal(t, c.want, strings.Join(records, " "))
			if notes := strings.Join(summary.Notes(), "\n"); c.note == "" {
				assert.Empty(t, notes)
			} else {
				assert.Contains(t, notes, c.note)
			}
		}
	}
}

func TestTracesOfOneNameAreJoinedOnlyIfAsked(t *testing.T) {
	const trace = `<trace><string key="concept:name" value="x"/><event><string key="concept:name" value="a"/><int key="time" value="1"/></event></trace>`
	log := filepath.Join(t.TempDir(), "a.xes")
	require.NoError(t, os.WriteFile(log, []byte("<log>"+trace+trace+"</log>"), 0o600))
	for _, c := range []struct {
		opts Options
		runs int64
	}{{Options{}, 4}, {Options{Time: names("time")}, 4}, {Options{Time: names("time"), Run: names("case:concept:name")}, 1}} {
		tally := NewTally(2)
		require.NoError(t, tally.Add(t.Context(), names(log, log), c.opts))
		assert.Equal(t, c.runs, tally.Runs)
	}
}

func TestBadDocuments(t *testing.T) {
	for log, want := range map[string]string{
		"<?xml version=\"1.0\"?>\n<html/>":                ":2: this is XML but not XES",
		"<log>\n<trace></log>":                            ":2: this is not XML: element <trace> closed by </log>",
		"<log><trace>":                                    ":1: this is not XML: unexpected EOF",
		"<log><trace>\n<event/></trace></log>":            `:2: the event has no value for "event"`,
		`<?xml version="1.0" encoding="nonesuch"?><log/>`: "in UTF-8",
		`{"resourceLogs": {}}`:                            ":1: this is not OpenTelemetry's JSON: expected [",
		`{"resourceLogs": []}` + "\n}":                    ":2: this is not OpenTelemetry's JSON: invalid character",
		`{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"attributes": 1}]}]}`: "the field Attributes holds a number",
	} {
		_, _, err := read(strings.NewReader(log), Options{})
		assert.ErrorContains(t, err, want)
	}
}

func FuzzDocuments(f *testing.F) {
	f.Add(xesLog)
	f.Add(otelLog)
	f.Fuzz(func(t *testing.T, log string) {
		_, summary, _ := read(strings.NewReader(log), Options{SkipBad: true, Time: names("time")})
		require.LessOrEqual(t, summary.Events, int64(len(log)))
	})
}

package eventlog

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func known(event []byte) bool { return slices.Contains([]string{"open", "send"}, string(event)) }

func readLog(ctx context.Context, name string, opts Options, each func(*Record) error) (Summary, error) {
	summaries, err := Read(ctx, []string{name}, opts, Sink{each, func() {}})
	return summaries[0], err
}

func names(names ...string) []string { return names }

// rules reads EVENT=PATTERN, where an empty event is left to the groups.
func rules(spelled ...string) (rules []Rule) {
	for _, s := range spelled {
		event, pattern, _ := strings.Cut(s, "=")
		rules = append(rules, Rule{event, regexp.MustCompile(pattern)})
	}
	return rules
}

// read spells each record as line:run:event:output.
func read(log io.Reader, opts Options) (records []string, summary Summary, err error) {
	opts.Stdin = log
	summary, err = readLog(context.Background(), "-", opts, func(r *Record) error {
		records = append(records, fmt.Sprintf("%d:%s:%s:%s", r.Line, r.Run, r.Event, r.Output))
		return nil
	})
	return records, summary, err
}

func zipped(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write([]byte(s))
	w.Close()
	return b.String()
}

var fields = Options{Run: names("conn"), Output: "reply", Known: known}

var samples = []struct {
	name, log string
	opts      Options
	want      string
}{
	{"plain", "# a title\n open \n\n\"send\"\n", Options{}, "2::open: 4::send:"},
	{"one column", "Event\nopen\n", Options{}, "2::open:"},
	{"commas", "conn,event,reply\n7,open,ok\n", fields, "2:7:open:ok"},
	{"header found unasked", "time;event\n1,5;open\n", Options{}, "2::open:"},
	{"title", "The event log, May\n\nReply ; EVENT ; Conn\n\"a;\"\"b\"\"\" ; 'open' ; 7\n;;\n", fields, `4:7:open:a;"b"`},
	{"tabs", "conn\tevent\treply\n7\topen\t\"a\" b\n7\tsend\n", fields, `2:7:open:"a" b 3:7:send:`},
	{"backslashes", `conn|event|reply` + "\n" + `7|open|"say \"hi\""` + "\n", fields, `2:7:open:say "hi"`},
	{"spaces", "conn  event\n7     open\n", Options{Layout: Table, Run: names("conn")}, "2:7:open:"},
	{"a field of two lines", "conn,text,event\n7,\"a\nb\",open\n8,,send\n", Options{Run: names("conn")}, "2:7:open: 4:8:send:"},
	{"joined files", "conn,event\n7,open\nconn,event\n8,send\n", Options{Run: names("conn")}, "2:7:open: 4:8:send:"},
	{"JSON", `{"x":[1,{"event":"no"}],"Event":"no","event":"op\u0065n","CONN":7,"reply":null}` + "\n", fields, "1:7:open:"},
	{"JSON within", `{"req":{"kind":"open"},"a.b":-1e3}` + "\n", Options{Event: names("req.kind"), Run: names("a.b")}, "1:-1e3:open:"},
	{"JSON with a comment", "// a remark\n" + `{"event":"open"}` + "\n", Options{}, "2::open:"},
	{"colours", "got \x1b[1;32mopen\x1b[0m\n", Options{Rules: rules(`=got (?P<event>\w+)$`)}, "1::open:"},
	{"free text", "boot\n[7] open -> ok\n[8] send\n", Options{Rules: rules(`=\[(?P<run>\d+)] (?P<event>\w+)(?: -> (?P<output>.*))?$`)}, "2:7:open:ok 3:8:send:"},
	{"the first rule that matches", "7 was opened\nsent by 7\nsent by 8 twice\nidle\n",
		Options{Rules: rules(`open=(?P<run>\d) was`, `again=by (?P<run>\d) twice`, `=(?P<event>sent) by (?P<run>\d)`)}, "1:7:open: 2:7:sent: 3:8:again:"},
	{"rules on a field", `msg="job opened" conn=7` + "\nmsg=idle\nlevel=info\n", Options{Layout: Logfmt, Event: names("msg"), Run: names("conn"), Rules: rules("open=^job op")}, "1:7:open:"},
	{"joined columns", "path,host,verb,pid\n/a,h,GET,1\n,h,QUIT,1\n", Options{Event: names("verb", "path"), Run: names("host", "pid")}, "2:h 1:GET /a: 3:h 1:QUIT:"},
	{"joined keys", `{"b":2,"a":"x"}` + "\n", Options{Event: names("a", "b")}, "1::x 2:"},
	{"joined groups", "/a GET\n", Options{Event: names("verb", "path"), Rules: rules(`=(?P<path>\S+) (?P<verb>\w+)`)}, "1::GET /a:"},
	{"logfmt", `up Conn=7 Event=no event=open reply="a \"b\"=c"` + "\n# note\nevent=send conn=8 \n", Options{Layout: Logfmt, Run: names("conn"), Output: "reply"}, `1:7:open:a "b"=c 3:8:send:`},
	{"pairs with no flag are plain", "at=1 event=open\n", Options{}, "1::at=1 event=open:"},
	{"logfmt found unasked", `at=1 msg="a, b" conn=7` + "\n\x1b[0m\ufeff\nmsg=c conn=8\n", Options{Event: names("msg"), Run: names("conn")}, "1:7:a, b: 3:8:c:"},
	{"a title of pairs", "host=a day=3\nconn,event\n7,open\n", Options{Run: names("conn")}, "3:7:open:"},
	{"a directive for a header", "#Version: 1.0\n#Fields: conn event\n7 open\n#Date: today\n#Fields: event x conn\nsend\t-\t8\n", Options{Run: names("conn")}, "3:7:open: 6:8:send:"},
	{"Zeek", "#path\tconn\n#fields\tconn\tevent\n#types\tint\tenum\n7\topen\n#close\tnow\n", Options{Run: names("conn")}, "4:7:open:"},
	{"stray quotes between tabs", "event\tnote\nopen\t\"hello\nx\ty\nsend\tsaid\"\nopen\t\"never closed\n", Options{}, "2::open: 3::x: 4::send: 5::open:"},
	{"a stray quote before short rows", "conn\tevent\treply\n7\topen\t\"a\n7\tsend\n7\topen\tb\"\n", fields, `2:7:open:"a 3:7:send: 4:7:open:b"`},
	{"a field of two lines between tabs", "event\tnote\nopen\t\"a\nb\"\nsend\tc\n", Options{}, "2::open: 4::send:"},
	{"a date and a time", "day,at,event\n2026-01-03,01:00:00,b\n2026-01-02,23:00:00,a\n", Options{Time: names("day", "at")}, "3::a: 2::b:"},
	{"newest first", "t,event\n3,d\n2,c\n2,b\n1.5,a\n", Options{Time: names("t")}, "5::a: 4::b: 3::c: 2::d:"},
}

func TestSamplesReadAlikeHoweverTheyAreSaved(t *testing.T) {
	utf16 := func(s string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return encoded
	}
	for way, save := range map[string]func(string) string{
		"clean":       func(s string) string { return s },
		"CRLF":        func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"BOM":         func(s string) string { return "\ufeff" + s },
		"no last end": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"UTF-16":      utf16,
		"gzip":        func(s string) string { return zipped(utf16(s)) },
	} {
		for _, s := range samples {
			for _, log := range []io.Reader{strings.NewReader(save(s.log)), iotest.OneByteReader(strings.NewReader(save(s.log)))} {
				records, _, err := read(log, s.opts)
				require.NoError(t, err, "%s, %s", s.name, way)
				assert.Equal(t, s.want, strings.Join(records, " "), "%s, %s", s.name, way)
			}
		}
	}
}

func TestAMalformedLineIsReportedSkippedOrHalfWritten(t *testing.T) {
	const table, object = "conn,event,reply\n7,open,ok\n", `{"conn":7,"event":"open"}` + "\n"
	for _, c := range []struct{ good, bad, want string }{
		{table, "7,op", ":3: the row has 2 fields, but the header has 3"},
		{table, "7,open,a,b", ":3: the row has 4 fields"},
		{table, `7,"open`, ":3: a quote is never closed"},
		{table, "7,,", `:3: the field "event" is empty`},
		{table, ",open,", `:3: the field "conn" is empty`},
		{object, `{"conn":7,"event":"op`, ":2: the line is not JSON"},
		{object, `[]`, ":2: the line is not a JSON object"},
		{object, `{"conn":7}`, `:2: the line has no value for "event"`},
	} {
		log := c.good + c.bad + "\n" + c.good
		_, _, err := read(strings.NewReader(log), fields)
		assert.ErrorContains(t, err, "standard input"+c.want)

		skipping := fields
		skipping.SkipBad = true
		records, summary, err := read(strings.NewReader(log), skipping)
		require.NoError(t, err)
		assert.Len(t, records, 2)
		assert.EqualValues(t, 1, summary.Bad)

		records, summary, err = read(strings.NewReader(c.good+c.bad), fields)
		require.NoError(t, err)
		assert.Len(t, records, 1)
		assert.Equal(t, strings.Count(c.good, "\n")+1, summary.HalfWritten)
	}
}

func TestALogThatCannotBeReadAtAll(t *testing.T) {
	for log, want := range map[string]string{
		"conn,kind\n7,open\n":     `no header has a column named "event", and the log starts "conn,kind"`,
		"conn,kind\n7,open":       `no header has a column named "event"`,
		"id,event\n":              `no column is named "conn" for --run; the header has id, event`,
		"conn,event,event\n":      `two columns are named "event"`,
		`[{"event":"open"}]`:      "one JSON array",
		"PK\x03\x04\x14\x00\x00a": "not text",
	} {
		_, _, err := read(strings.NewReader(log), Options{Run: names("conn")})
		assert.ErrorContains(t, err, want)
	}
}

func TestRulesLeaveNoFlagUnused(t *testing.T) {
	for want, opts := range map[string]Options{
		"--event has no use":                   {Event: names("msg"), Rules: rules("a=x")},
		"give --log-format if that is a field": {Run: names("conn"), Rules: rules("a=x")},
	} {
		_, _, err := read(strings.NewReader(`{"msg":"y","conn":"x"}`+"\n"), opts)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheLimitOnALine(t *testing.T) {
	longest := strings.Repeat("x", maxLine)
	records, summary, err := read(strings.NewReader("a\n"+longest+"\n"+longest+"x\n"+longest+longest+"xx\nb\n"), Options{SkipBad: true})
	require.NoError(t, err)
	require.Len(t, records, 3)
	require.Equal(t, "5::b:", records[2])
	require.EqualError(t, summary.FirstBad, "line 3: the line is longer than the limit of 16 MiB")
}

func TestGzipThatBreaksOff(t *testing.T) {
	whole := zipped("open\nsend\n")
	records, summary, err := read(strings.NewReader(whole[:len(whole)-4]), Options{})
	require.NoError(t, err)
	require.Len(t, records, 2)
	require.True(t, summary.Truncated)
}

func TestFollowingThroughRotation(t *testing.T) {
	name := filepath.Join(t.TempDir(), "app.csv")
	write := func(name string, flag int, s string) {
		f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, 0o600)
		require.NoError(t, err)
		defer f.Close()
		_, err = f.WriteString(s)
		require.NoError(t, err)
	}
	write(name, 0, "n,event\n1,a\n2,ha")
	// Each step is taken at the first tick after its event was read.
	steps := map[string]func(){
		"a": func() { write(name, os.O_APPEND, "lf\n") },
		"half": func() {
			require.NoError(t, os.Rename(name, name+".1"))
			write(name+".1", os.O_APPEND, "3,late\n")
			write(name, 0, "A title\n\nevent,n\nmoved,4\n")
		},
		"moved": func() { write(name, os.O_TRUNC, "truncated-and-longer,5\n") },
	}
	var events []string
	summary, err := readLog(t.Context(), name, Options{Follow: true, Tick: func() bool {
		if len(events) > 0 {
			if last := events[len(events)-1]; steps[last] != nil {
				steps[last]()
				delete(steps, last)
			}
		}
		return len(events) < 5
	}}, func(r *Record) error {
		events = append(events, string(r.Event))
		return nil
	})
	require.NoError(t, err)
	require.Equal(t, []string{"a", "half", "late", "moved", "truncated-and-longer"}, events)
	require.Equal(t, 2, summary.Rotations)
}

func TestASilentStreamCanBeInterrupted(t *testing.T) {
	silent, writer := io.Pipe()
	defer writer.Close()
	go func() { _, _ = writer.Write([]byte("open\nse")) }()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	summary, err := readLog(ctx, "-", Options{Stdin: silent, Follow: true}, func(*Record) error { cancel(); return nil })
	require.NoError(t, err)
	require.EqualValues(t, 1, summary.Events)
	require.Equal(t, 2, summary.HalfWritten)
}

func TestRowsAboveTheHeaderAreNotDroppedInSilence(t *testing.T) {
	const log = "Our log,,\n7,open,ok\n7,send,ok\nconn,event,reply\n8,open,ok\n"
	for _, opts := range []Options{fields, {}} {
		records, summary, err := read(strings.NewReader(log), opts)
		require.NoError(t, err)
		require.Len(t, records, 1)
		require.Equal(t, []string{"standard input: passed over 2 rows above the header; to have rows read, put the header first"}, summary.Notes())
	}
}

func TestRowsWithinAQuotedFieldAreNotSwallowedInSilence(t *testing.T) {
	records, summary, err := read(strings.NewReader("event,note\nopen,\"hello\nsend,x\nsend,said\"\n"), Options{})
	require.NoError(t, err)
	require.Len(t, records, 1)
	require.Equal(t, 2, summary.Swallowed)
}

func FuzzRead(f *testing.F) {
	for i, s := range samples {
		f.Add(s.log, uint8(i))
	}
	f.Fuzz(func(t *testing.T, log string, sample uint8) {
		opts := samples[int(sample)%len(samples)].opts
		opts.SkipBad = true
		whole, _, err := read(strings.NewReader(log), opts)
		pieces, _, piecesErr := read(iotest.HalfReader(strings.NewReader(log)), opts)
		require.Equal(t, whole, pieces)
		require.Equal(t, err, piecesErr)
	})
}

func FuzzJSONAgreesWithTheLibrary(f *testing.F) {
	f.Add(`{"event":"a\n\u00e9","x":[1,-0.5e+3,true,null,{}],"y":{"z":[]}}`)
	f.Add(`{"event":"a","x":01}`)
	f.Fuzz(func(t *testing.T, line string) {
		if line = string(trim([]byte(line))); !strings.HasPrefix(line, "{") {
			return
		}
		require.Equal(t, json.Valid([]byte(line)), newJSONDecoder(&Options{Event: names("y.z")}).scan([]byte(line)))
	})
}

func FuzzRowsAgreeWithTheLibrary(f *testing.F) {
	f.Add(`a "b"`, "c,\nd", "")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		row := []string{a, b, c}
		for i, cell := range row {
			if row[i] = string(trim([]byte(cell))); strings.ContainsAny(cell, "\\'\ufeff\x1b") { // the library knows neither way of quoting
				return
			}
		}
		var line bytes.Buffer
		require.NoError(t, csv.NewWriter(&line).WriteAll([][]string{row}))
		var got table
		require.NoError(t, got.split(bytes.TrimSuffix(line.Bytes(), []byte("\n")), ','))
		require.Equal(t, fmt.Sprintf("%q", row), fmt.Sprintf("%q", got.cells))
	})
}

func TestTheTallyAgreesWithAPlainCount(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for k := 1; k <= 4; k++ {
		var log strings.Builder
		runs, want := map[int][]string{}, map[string]int64{}
		log.WriteString("conn,event\n")
		for range 20_000 {
			conn, event := random.IntN(3), fmt.Sprintf("e%de", random.IntN(30))
			fmt.Fprintf(&log, "%d,%s\n", conn, event)
			if runs[conn] = append(runs[conn], event); event == "e0e" {
				runs[conn] = nil
			} else if n := len(runs[conn]); n >= k {
				want[strings.Join(runs[conn][n-k:], " ")]++
			}
		}
		tally, got := NewTally(k), map[string]int64{}
		require.NoError(t, tally.Add(t.Context(), names("-"), Options{Stdin: strings.NewReader(log.String()), Run: names("conn"), Reset: "e0e"}))
		words, events := tally.Words()
		for _, seen := range words {
			got[events.Format(seen.Word)] = seen.Count
		}
		require.Equal(t, want, got)
	}
}

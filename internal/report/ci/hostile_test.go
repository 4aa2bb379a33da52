package ci

import (
	"encoding/json"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/lang/fsm"
	"github.com/sempath/sempath/internal/lang/fsm/chart"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/lts"
)

// The HTML report has the like of this test in the module browser.
func TestHostileTextShowsAsTextInEveryFormat(t *testing.T) {
	const (
		hostile = "\"'</script>&```\x1b[2J\t."
		shown   = "</script>&```\\x1b[2J"
	)
	// A model's file, states and events are any text, and its labels and source text are made of them.
	file, event := "file"+hostile, "event"+hostile
	root := &chart.State{}
	a, b := &chart.State{ID: "state" + hostile, Parent: root}, &chart.State{ID: "b", Caption: "caption" + hostile, Parent: root}
	subject, err := fsm.New(&chart.Chart{
		File: file, Source: "one\ntwo\n", Root: root, States: []*chart.State{a, b},
		Transitions: []*chart.Transition{
			{Source: a, Targets: []*chart.State{b}, Event: event, Pos: lts.Pos{File: file, Line: 1}},
			{Source: b, Targets: []*chart.State{a}, Event: event, Pos: lts.Pos{File: file, Line: 2}},
		},
	}, a.ID)
	require.NoError(t, err)
	test := lts.Test{Name: "name" + hostile, Stream: []lts.Value{lts.Value(event)}, Expect: &lts.Expect{End: lts.Faulted}}
	r, err := coverage.Measure(t.Context(), subject, []lts.Test{test}, coverage.Options{K: 1})
	require.NoError(t, err)

	written := func(write func(io.Writer, *coverage.Report) error) string {
		var out strings.Builder
		require.NoError(t, write(&out, r))
		require.False(t, strings.ContainsAny(out.String(), "\x1b\t"), out.String())
		return out.String()
	}
	forTools := func(write func(io.Writer, *coverage.Report, Paths) error) string {
		return written(func(w io.Writer, r *coverage.Report) error { return write(w, r, nil) })
	}
	plain := written(func(w io.Writer, r *coverage.Report) error {
		return native.CoverText(w, r, native.Options{Options: render.Options{All: true}})
	})
	comment := written(func(w io.Writer, r *coverage.Report) error { return native.Markdown(w, r, native.Options{}) })
	for _, source := range []string{"file", "name", "event"} {
		require.Contains(t, plain, source+`"'`+shown)
		require.Contains(t, comment, source+`"'`+shown)
	}
	for i, part := range strings.Split(comment, "````") {
		require.Equal(t, i%2 == 1, strings.Contains(part, "</script>"), "it stands in code, and only there: %s", part)
	}

	var doc struct {
		Words []struct{ Word, Tests []string }
	}
	require.NoError(t, json.Unmarshal([]byte(written(func(w io.Writer, r *coverage.Report) error { return native.CoverJSON(w, r, nil) })), &doc))
	require.Equal(t, []string{"state" + hostile + " -" + event + "-> b"}, doc.Words[0].Word)
	require.Equal(t, []string{test.Name}, doc.Words[0].Tests)

	var log sarifLog
	require.NoError(t, json.Unmarshal([]byte(forTools(SARIF)), &log))
	require.Contains(t, log.Runs[0].Results[0].Message.Text, "</script>&```")
	require.NotContains(t, log.Runs[0].Results[0].Message.Text, "\x1b")

	var cobertura struct {
		Class struct {
			File string `xml:"filename,attr"`
		} `xml:"packages>package>classes>class"`
	}
	require.NoError(t, xml.Unmarshal([]byte(forTools(Cobertura)), &cobertura))
	require.Contains(t, cobertura.Class.File, `file"'`+shown)
	require.Contains(t, forTools(LCOV), `SF:file"'`+shown)
}

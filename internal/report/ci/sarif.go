package ci

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxResults is as many as GitHub's code scanning shows.
const maxResults = 5000

// Brackets would be read as a link, and braces as a placeholder.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(s string) sarifMessage { return sarifMessage{sarifEscapes.Replace(text.Safe(s))} }

func rule(id, short, full, help string) sarifRule {
	return sarifRule{id, sarifText(short), sarifText(full), sarifText(help)}
}

var sarifRules = []sarifRule{
	rule("missing-word", "No test runs this sequence, though one can",
		"These steps can run one straight after the other, and do so in no test.",
		"Add the test that the message gives, with the outcome that you expect of it."),
	rule("unknown-word", "No test runs this sequence, and it is not proved impossible",
		"The control flow lets these steps run one straight after the other, and they do so in no test.",
		"Add a test that runs them in this order. If none can, dismiss this, or leave the code out with a sempath:ignore comment."),
	rule("crash", "A generated test crashes or hangs here",
		"A search for tests has found calls that end in a panic or a fatal error, or that do not end.",
		"Run the test that the message gives. Mend the code, or have it refuse such calls."),
}

// sarifWriter makes the results of one report.
type sarifWriter struct {
	*coverage.Report
	paths   Paths
	sources sources
	names   map[lts.Label]string
}

// SARIF writes each crash as a result, and each missing or unknown word with its
// steps in order. Where there are too many, those that end in a fault go first, and then
// the missing ones.
func SARIF(w io.Writer, r *coverage.Report, paths Paths) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Rules = "sempath", sarifRules
	s := sarifWriter{r, paths, sources{r.Graph, map[string][]string{}}, baseline.StableNames(r)}
	run.Results = append(run.Results, s.crashes()...)
	left := 0
	for rank := range 3 {
		for e := range r.Words(r.K) {
			switch {
			case urgency(r.Graph, e) != rank:
			case len(run.Results) < maxResults:
				run.Results = append(run.Results, s.word(e))
			default:
				left++
			}
		}
	}
	notes := native.Remarks(r)
	if left > 0 {
		notes = append(notes, fmt.Sprintf("%s left out, beyond the limit of 5,000 results.", text.Count(left, "more word")))
	}
	run.Invocations = []sarifInvocation{{Successful: !r.Interrupted, Notifications: []sarifNotice{}}}
	for _, note := range notes {
		run.Invocations[0].Notifications = append(run.Invocations[0].Notifications, sarifNotice{sarifText(note)})
	}
	return json.NewEncoder(w).Encode(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

// urgency is 0 for a word that reaches a fault, 1 if missing, 2 if unknown, and otherwise -1.
func urgency(g *lts.Graph, e coverage.Entry) int {
	switch labels := e.Word.Unpadded(); {
	case e.Status == coverage.Missing && g.Info(labels[len(labels)-1]).Kind == lts.Fault:
		return 0
	case e.Status == coverage.Missing:
		return 1
	case e.Status == coverage.Unknown:
		return 2
	}
	return -1
}

// fingerprints identifies a result by some parts that do not move with its line.
//
// GitHub reads only primaryLocationLineHash, and takes results with the same one
// for one alert. A hash of the line would join all the words that end there.
func fingerprints(parts ...string) map[string]string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%q", part)
	}
	digest := sum.Sum(nil)
	return map[string]string{"sempathWord/v1": fmt.Sprintf("%x", digest[:16]), "primaryLocationLineHash": fmt.Sprintf("%x:1", digest[:8])}
}

func (s sarifWriter) word(e coverage.Entry) sarifResult {
	g := s.Graph
	var names []string
	for _, label := range e.Word {
		names = append(names, s.names[label])
	}
	var steps []sarifStep
	for i, edge := range s.EdgesOf(e.Word) {
		what := strings.TrimSuffix(edge.Text+": "+native.Outcome(g.Info(edge.Label).Kind), ": ")
		steps = append(steps, sarifStep{i + 1, s.location(edge.Pos, what)})
	}
	message := sarifText("No test runs " + g.Format(e.Word) + ".")
	if len(s.UncountedRunsOf(e.Word)) > 0 {
		message = sarifText("No passing test runs " + g.Format(e.Word) + ".")
	}
	if e.Witness != nil {
		message.Text += " This one does:" + witnessText(*e.Witness)
	}
	return sarifResult{
		Rule: string(e.Status) + "-word", Level: []string{"error", "warning", "note"}[urgency(g, e)], Message: message,
		Locations:    []sarifLocation{steps[len(steps)-1].Location},
		Fingerprints: fingerprints(names...),
		CodeFlows:    []sarifCodeFlow{{[]sarifThread{{steps}}}},
	}
}

func (s sarifWriter) crashes() (results []sarifResult) {
	seen := map[[2]string]int{}
	for _, c := range s.Subject.Crashes[:min(len(s.Subject.Crashes), maxResults)] {
		at, code := c.At, ""
		if at.File == "" { // a result needs some place
			at = s.Graph.Units()[0].Pos
		}
		if lines := s.sources.lines(at.File); at.Line > 0 && at.Line <= len(lines) {
			code = text.Excerpt(lines[at.Line-1])
		}
		seen[[2]string{at.File, code}]++
		results = append(results, sarifResult{
			Rule: "crash", Level: "error", Message: sarifMessage{sarifText(c.What).Text + ". This test shows it:" + witnessText(c.Witness)},
			Locations:    []sarifLocation{s.location(at, c.What)},
			Fingerprints: fingerprints("crash", at.File, code, fmt.Sprint(seen[[2]string{at.File, code}])),
		})
	}
	return results
}

// witnessText keeps the log within what a service takes, however long its witnesses.
func witnessText(t lts.Test) string {
	const room = 4000
	spelled := " " + sarifText(render.Flags(t)).Text
	if t.Go != "" {
		spelled = ""
		for _, line := range t.GoBody() {
			spelled += "\n" + sarifText(strings.ReplaceAll(line, "\t", "    ")).Text
		}
	}
	if len(spelled) > room {
		return " a long test, which sempath cover --all prints"
	}
	return spelled
}

func (s sarifWriter) location(pos lts.Pos, what string) sarifLocation {
	file := s.paths.of(pos.File)
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(file))}
	if filepath.IsAbs(file) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	l := sarifLocation{Message: sarifText(what)}
	l.Physical.Artifact.URI = uri.String()
	l.Physical.Region.Line, l.Physical.Region.Column = max(pos.Line, 1), s.column(pos)
	return l
}

// column counts code points. Labels of C and Go count bytes, as their compilers do.
func (s sarifWriter) column(pos lts.Pos) int {
	lines := s.sources.lines(pos.File)
	if s.Subject.Kind != "c" && s.Subject.Kind != "go" || pos.Line < 1 || pos.Line > len(lines) || pos.Col < 1 || pos.Col > len(lines[pos.Line-1]) {
		return pos.Col
	}
	return utf8.RuneCountInString(lines[pos.Line-1][:pos.Col-1]) + 1
}

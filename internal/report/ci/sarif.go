package ci

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/report/render"
	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// maxResults is as many as GitHub's code scanning shows.
const maxResults = 5000

// The objects of SARIF 2.1.0.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		ColumnKind  string            `json:"columnKind"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifRule struct {
		ID          string       `json:"id"`
		Description sarifMessage `json:"shortDescription"`
	}
	sarifInvocation struct {
		Successful    bool          `json:"executionSuccessful"`
		Notifications []sarifNotice `json:"toolExecutionNotifications"`
	}
	sarifNotice struct {
		Message sarifMessage `json:"message"`
	}
	sarifResult struct {
		Rule         string            `json:"ruleId"`
		Level        string            `json:"level"`
		Message      sarifMessage      `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		CodeFlows    []sarifCodeFlow   `json:"codeFlows"`
	}
	sarifCodeFlow struct {
		Threads []sarifThread `json:"threadFlows"`
	}
	sarifThread struct {
		Steps []sarifStep `json:"locations"`
	}
	sarifStep struct {
		Order    int           `json:"executionOrder"`
		Location sarifLocation `json:"location"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line   int `json:"startLine"`
				Column int `json:"startColumn,omitzero"`
			} `json:"region"`
		} `json:"physicalLocation"`
		Message sarifMessage `json:"message"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
)

// Brackets would be read as a link, and braces as a placeholder.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(s string) sarifMessage { return sarifMessage{sarifEscapes.Replace(text.Safe(s))} }

// SARIF writes each missing or unknown word as a result with its steps in
// order. Where there are too many, those that end in a fault go first, and then
// the missing ones.
func SARIF(w io.Writer, r *coverage.Report) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name = "sempath"
	run.Tool.Driver.Rules = []sarifRule{
		{"missing-word", sarifText("No test runs this sequence, though one can")},
		{"unknown-word", sarifText("No test runs this sequence, and it is not proved impossible")},
	}
	names := baseline.StableNames(r)
	for rank := range 3 {
		for e := range r.Words(r.K) {
			if len(run.Results) == maxResults {
				break
			}
			if urgency(r.Graph, e) == rank {
				run.Results = append(run.Results, resultOf(r, e, names))
			}
		}
	}
	notes, counts := native.Remarks(r), r.Counts(r.K)
	if left := counts.Missing + counts.Unknown - len(run.Results); left > 0 {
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

func resultOf(r *coverage.Report, e coverage.Entry, names map[lts.Label]string) sarifResult {
	g, sum := r.Graph, sha256.New()
	for _, label := range e.Word {
		fmt.Fprintf(sum, "%q", names[label])
	}
	var steps []sarifStep
	for i, edge := range r.EdgesOf(e.Word) {
		steps = append(steps, sarifStep{i + 1, locationOf(g, edge)})
	}
	message := "No test runs " + g.Format(e.Word) + "."
	if e.Witness != nil {
		message += " This one does: " + new(render.Page).Flags(*e.Witness)
	}
	return sarifResult{
		Rule: string(e.Status) + "-word", Level: []string{"error", "warning", "note"}[urgency(g, e)], Message: sarifText(message),
		Locations:    []sarifLocation{steps[len(steps)-1].Location},
		Fingerprints: map[string]string{"sempathWord/v1": hex.EncodeToString(sum.Sum(nil)[:16])},
		CodeFlows:    []sarifCodeFlow{{[]sarifThread{{steps}}}},
	}
}

func locationOf(g *lts.Graph, e lts.Edge) sarifLocation {
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(e.Pos.File))}
	if filepath.IsAbs(e.Pos.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	l := sarifLocation{Message: sarifText(strings.TrimSuffix(e.Text+": "+native.Outcome(g.Info(e.Label).Kind), ": "))}
	l.Physical.Artifact.URI = uri.String()
	l.Physical.Region.Line, l.Physical.Region.Column = max(e.Pos.Line, 1), e.Pos.Col
	return l
}

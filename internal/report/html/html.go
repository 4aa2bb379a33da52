// Package html writes a coverage report as one HTML file that fetches nothing.
//
// The file holds the page's style and script from assets/, and the report as
// gzipped JSON in base64. No text of the user's is ever markup: the script puts
// it on the page as text nodes, and a content security policy lets nothing else run.
package html

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html"
	"io"
	"strings"

	"github.com/sempath/sempath/coverage"
	"github.com/sempath/sempath/internal/criteria/locate"
	"github.com/sempath/sempath/internal/report/baseline"
	"github.com/sempath/sempath/internal/report/native"
	"github.com/sempath/sempath/internal/text"
)

// Options add to what the report itself holds. The zero value adds nothing.
type Options struct {
	Change  *baseline.Change // since a baseline
	Ranking *locate.Ranking  // of the suspects
	// Interruptible is the subject, if it has interrupt handlers.
	Interruptible coverage.Tracer
}

//go:embed assets
var assets embed.FS

// The scripts share one scope, and the last starts the page.
var (
	scripts = []string{
		"dom.js", "report.js", "route.js", "word.js", "curve.js", "findings.js", "overview.js", "syntax.js", "source.js",
		"layout.js", "diagram.js", "grid.js", "list.js", "explorer.js", "pages.js", "main.js",
	}
	styles = []string{"base.css", "overview.css", "explorer.css"}
)

// Write writes the report. It draws with Graphviz if that is installed, and
// says in the report what it could not draw.
func Write(ctx context.Context, w io.Writer, r *coverage.Report, opts Options) error {
	drawings := startDrawing(ctx, r)
	doc := newDocument(r, opts)
	doc.Drawings = drawings()
	packed, err := pack(doc)
	if err != nil {
		return err
	}
	script, style := join(scripts...), join(styles...)
	_, err = strings.NewReplacer(
		"{{title}}", html.EscapeString(text.Safe(r.Subject.Name)+": "+native.Headline(r)),
		"{{policy}}", "default-src 'none'; img-src data:; script-src "+digest(script)+"; style-src "+digest(style),
		"{{style}}", style,
		"{{report}}", packed,
		"{{script}}", script,
	).WriteString(w, join("page.html"))
	return err
}

func join(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		content, err := assets.ReadFile("assets/" + name)
		if err != nil {
			panic(err) // the names are constants
		}
		all.Write(content)
	}
	// A checkout may have CRLF, and a browser takes the digest after reading that as LF.
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func pack(doc *document) (string, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zipper).Encode(doc), zipper.Close())
	return base64.StdEncoding.EncodeToString(packed.Bytes()), err
}

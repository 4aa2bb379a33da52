package diagram

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	markdown "github.com/yuin/goldmark/text"

	"github.com/sempath/sempath/internal/text"
)

var fenceLanguage = text.Pattern(`[a-z]+`) // also of {mermaid} and {.dot}

// fencedBlocks returns the state diagrams of a Markdown file.
func fencedBlocks(source string) (blocks []block) {
	data := []byte(source)
	document := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(markdown.NewReader(data))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		fenced, ok := n.(*ast.FencedCodeBlock)
		if !ok || !entering || fenced.Lines().Len() == 0 {
			return ast.WalkContinue, nil
		}
		language := fenceLanguage().FindString(strings.ToLower(string(fenced.Language(data))))
		body := string(fenced.Lines().Value(data))
		for _, n := range notations {
			if slices.Contains(n.fences, language) && n.isChart(body) {
				above := strings.Count(source[:fenced.Lines().At(0).Start], "\n")
				blocks = append(blocks, splitAtStartUML(block{n, strings.Repeat("\n", above) + body})...)
			}
		}
		return ast.WalkContinue, nil
	})
	return blocks
}

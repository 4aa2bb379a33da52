package suite

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/sempath/sempath/internal/text"
	"github.com/sempath/sempath/lts"
)

// parseDocument returns the tree of a YAML or JSON text, with positions.
func parseDocument(file, source string) (*yaml.Node, error) {
	if isJSON(source) {
		return jsonTree(source), nil
	}
	decoder := yaml.NewDecoder(strings.NewReader(prologue().ReplaceAllStringFunc(source, dropDirectives)))
	var document, second yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) || err == nil && len(document.Content) == 0 {
		return nil, lts.Pos{File: file, Line: 1, Col: 1}.Errorf(`the suite is empty; it needs the key "tests" with a list of tests`)
	}
	if err == nil {
		err = decoder.Decode(&second)
	}
	switch {
	case errors.Is(err, io.EOF), err == nil && second.Content[0].Kind == yaml.ScalarNode && second.Content[0].Value == "":
		return document.Content[0], nil
	case err == nil:
		return nil, lts.Pos{File: file, Line: second.Line, Col: second.Column}.Errorf("a second document starts here; keep one suite to a file")
	}
	pos, cause := lts.Pos{File: file}, err.Error()
	if load, ok := errors.AsType[*yaml.LoadError](err); ok {
		pos.Line, pos.Col, cause = load.Mark.Line, load.Mark.Column, load.Message
	}
	return nil, pos.Errorf("this is not YAML or JSON: %s; check the indentation (spaces, not tabs), brackets and quotes", cause)
}

var (
	prologue  = text.Pattern(`\A(?:(?:%.*|[ \t]*(?:#.*)?)\n)+---`)
	directive = text.Pattern(`(?m)^%\S*[ \t]*\S*`)
)

// dropDirectives makes comments of those that the library refuses and a reader
// may pass over. Values are read from their text, so every YAML 1 reads alike.
func dropDirectives(prologue string) string {
	return directive().ReplaceAllStringFunc(prologue, func(d string) string {
		if words := strings.Fields(d); words[0] == "%TAG" || words[0] == "%YAML" && !strings.HasPrefix(words[len(words)-1], "1.") {
			return d
		}
		return "#" + d[1:]
	})
}

func isJSON(source string) bool { return json.Valid([]byte(source)) }

// jsonTree converts valid JSON, not all of whose escapes the YAML reader takes.
func jsonTree(source string) *yaml.Node {
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	open := []*yaml.Node{{}}
	offset, line, column := 0, 1, 1
	for {
		rest := source[decoder.InputOffset():]
		for start := len(source) - len(strings.TrimLeft(rest, " \t\n,:")); offset < start; offset++ {
			if source[offset] == '\n' {
				line, column = line+1, 1
			} else if utf8.RuneStart(source[offset]) {
				column++
			}
		}
		token, err := decoder.Token()
		if err != nil {
			return open[0].Content[0]
		}
		parent, n := open[len(open)-1], &yaml.Node{Kind: yaml.ScalarNode, Line: line, Column: column}
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			n.Kind, open = yaml.MappingNode, append(open, n)
		case json.Delim('['):
			n.Kind, open = yaml.SequenceNode, append(open, n)
		case nil:
		default:
			n.Value, n.Style = fmt.Sprint(token), yaml.DoubleQuotedStyle
		}
		parent.Content = append(parent.Content, n)
	}
}

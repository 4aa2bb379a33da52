package instrument

import (
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/sempath/sempath/internal/text"
)

var directive = text.Pattern(`^// ?sempath:(handler|event)(\s|$)`)

// directives holds the comments of one kind that are not claimed yet, by the line that they are above.
type directives map[int]*ast.Comment

func (f *sourceFile) findDirectives(syntax *ast.File) {
	f.handlers, f.events = directives{}, directives{}
	kinds := map[string]directives{"handler": f.handlers, "event": f.events}
	for _, group := range syntax.Comments {
		for _, c := range group.List {
			if match := directive().FindStringSubmatch(c.Text); match != nil {
				kinds[match[1]][f.lineBelow(group)] = c
			}
		}
	}
}

// claim returns the comment above a line, or nil.
func (d directives) claim(line int) *ast.Comment {
	defer delete(d, line)
	return d[line]
}

// lineBelow returns the line of what a group of comments stands above. A last
// /* comment */ may be on that line itself.
func (f *sourceFile) lineBelow(group *ast.CommentGroup) int {
	for _, c := range slices.Backward(group.List) {
		if strings.HasPrefix(c.Text, "//") {
			return f.pos(c.Pos()).Line + 1
		}
	}
	return f.pos(group.End()).Line + 1
}

// strayDirectives warns of those that nothing has claimed.
func (f *sourceFile) strayDirectives() (warnings []string) {
	warn := func(d directives, message string) {
		for _, line := range slices.Sorted(maps.Keys(d)) {
			warnings = append(warnings, f.pos(d[line].Pos()).String()+": "+message)
		}
	}
	warn(f.handlers, "//sempath:handler does nothing here; put it on the line above a function")
	warn(f.events, "//sempath:event does nothing here; put it on the line above a switch or select")
	return warnings
}

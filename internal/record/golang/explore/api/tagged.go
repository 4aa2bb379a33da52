package api

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
)

// maxTagged bounds the structs with field tags that tests pass.
const maxTagged = 32

// taggedStructs spells a pointer to a struct for each sort of tagged field that the package's tests
// declare, if it may read tags. Fields are of one sort if they differ only in their names.
func (m *Model) taggedStructs() (spelled []string) {
	if !slices.ContainsFunc(m.Types.Imports(), func(p *types.Package) bool { return p.Path() == "reflect" }) {
		return nil
	}
	name := regexp.MustCompile(`:"\w+`)
	sorts, tags := map[string]bool{}, map[string]bool{}
	var later []string // those that only have another type
	for _, file := range m.Tests {
		for n := range ast.Preorder(file) {
			field, ok := n.(*ast.Field)
			if !ok || field.Tag == nil || len(field.Names) == 0 || !field.Names[0].IsExported() {
				continue
			}
			tag, t := name.ReplaceAllString(field.Tag.Value, `:"`), types.ExprString(field.Type)
			if sorts[t+tag] || m.check(t) == nil {
				continue
			}
			pointer := "*struct{" + field.Names[0].Name + " " + t + " " + field.Tag.Value + "}"
			if tags[tag] {
				later = append(later, pointer)
			} else {
				spelled = append(spelled, pointer)
			}
			sorts[t+tag], tags[tag] = true, true
		}
	}
	spelled = append(spelled, later...)
	return spelled[:min(len(spelled), maxTagged)]
}

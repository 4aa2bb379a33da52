package syntax

import (
	"embed"
	"path"
	"sync"

	"modernc.org/cc/v4"

	"github.com/sempath/sempath/internal/text"
)

// The C library is written in C, and a file of it is parsed only when one of its functions is mentioned.
//
//go:embed library
var libraryFiles embed.FS

type library struct {
	parse func(name, content string) (*cc.AST, error)
	units map[string]symbols // by file
}

var libraryDefinition = text.Pattern(`(?m)^\w[\w *]*?(\w+)\(.*\{`)

// libraryIndex maps each function of the library to its file.
var libraryIndex = sync.OnceValue(func() map[string]string {
	index := map[string]string{}
	files, _ := libraryFiles.ReadDir("library")
	for _, f := range files {
		content, _ := libraryFiles.ReadFile(path.Join("library", f.Name()))
		for _, m := range libraryDefinition().FindAllSubmatch(content, -1) {
			index[string(m[1])] = f.Name()
		}
	}
	return index
})

// libraryFunction returns the library's definition of a name, or nil.
func (b *builder) libraryFunction(name string) *definition {
	file := libraryIndex()[name]
	if file == "" {
		return nil
	}
	if b.library.units == nil {
		b.library.units = map[string]symbols{}
	}
	if _, read := b.library.units[file]; !read {
		content, _ := libraryFiles.ReadFile(path.Join("library", file))
		ast, err := b.library.parse("<library>/"+file, string(content))
		if err != nil {
			panic(err)
		}
		b.library.units[file] = newSymbols()
		b.link(ast, b.library.units[file]).isLibrary = true
		if errno := b.library.units[file].variables["errno"]; errno != nil {
			b.addVariable(b.linked, errno)
		}
	}
	return b.library.units[file].functions[name]
}

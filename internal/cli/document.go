package cli

import (
	"io"

	"github.com/sempath/sempath/internal/report/render"
)

// document is a result that can be written for people and for programs.
type document interface {
	WriteText(io.Writer, render.Options) error
	WriteJSON(io.Writer) error
}

func (o *output) writeResult(d document, all bool) error {
	if o.isJSON() {
		return o.write(d.WriteJSON)
	}
	return o.write(func(w io.Writer) error { return d.WriteText(w, o.textOptions(all)) })
}

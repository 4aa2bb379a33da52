package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/sempath/sempath/internal/graphviz"
	"github.com/sempath/sempath/viz"
)

var (
	dotFormat = format{"dot", []string{".dot", ".gv"}}
	svgFormat = format{string(graphviz.SVG), []string{".svg"}}
	pngFormat = format{string(graphviz.PNG), []string{".png"}}
)

// canvas is an output that takes a drawing.
type canvas struct {
	*output
	sizeFlag string // the flag that says how much is drawn
}

func newCanvas(inv *invocation, sizeFlag string, others ...format) canvas {
	return canvas{newOutput(inv, append([]format{dotFormat, svgFormat, pngFormat}, others...)...), sizeFlag}
}

func (c canvas) isPicture() bool { return c.format == svgFormat.name || c.format == pngFormat.name }

// settle also refuses, before any work is done, a picture that cannot be made.
func (c canvas) settle(sources ...string) error {
	if err := c.output.settle(sources...); err != nil || !c.isPicture() {
		return err
	}
	if c.format == pngFormat.name && c.file == "" && isTerminal(c.stdout) {
		return c.usageError("a PNG is not for a terminal; give -o FILE.png")
	}
	_, err := graphviz.Find()
	return err
}

func (c canvas) draw(d viz.Drawing) error {
	for _, cut := range d.Trimmed {
		c.notify("trimmed: %s", cut)
	}
	if len(d.Trimmed) > 0 {
		c.notify("a larger %s draws more", c.sizeFlag)
	}
	result, err := c.render(d)
	if err != nil {
		return err
	}
	return c.write(func(w io.Writer) error {
		_, err := w.Write(result)
		return err
	})
}

func (c canvas) render(d viz.Drawing) ([]byte, error) {
	if !c.isPicture() {
		return []byte(d.DOT), nil
	}
	ctx := c.ctx
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx) // the report so far is still drawn
	}
	within, cancel := c.limits.layout(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(within, graphviz.Timeout)
	defer cancel()
	c.progress.show("laying out the picture")
	picture, err := graphviz.Render(ctx, d.DOT, graphviz.Format(c.format))
	if errors.Is(err, graphviz.ErrSlow) && errors.Is(within.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("%w; give a greater --timeout or a smaller %s, or write DOT with -o FILE.dot", err, c.sizeFlag)
	} else if errors.Is(err, graphviz.ErrSlow) {
		err = fmt.Errorf("%w (over %.0f s); give a smaller %s, or write DOT with -o FILE.dot and run dot on that", err, graphviz.Timeout.Seconds(), c.sizeFlag)
	}
	return picture, err
}

package cells

import "unsafe"

// Handler is a function whose words run on from one call into the next.
type Handler struct {
	First, Words uintptr // its cells
	Start        Wide    // the window of an object's first call

	table unsafe.Pointer // kept by package objects
}

// Call is one call of a handler.
type Call struct {
	window  Wide
	handler *Handler
	object  unsafe.Pointer
	slot    *uint64 // nil until the first decision
	ticket  uint64
}

// An import of package objects would make the user's package wait for weak and
// sync to be initialised. The main package imports it instead.

//go:linkname take github.com/sempath/sempath/internal/record/golang/probe/objects.take
func take(table *unsafe.Pointer, words uintptr, object unsafe.Pointer) (slot *uint64, ticket uint64, window *[2]uint64)

//go:linkname leave github.com/sempath/sempath/internal/record/golang/probe/objects.leave
func leave(table *unsafe.Pointer, slot *uint64, ticket uint64, word uintptr, low, high uint64)

// Begin starts a call whose window lives with the process.
func (h *Handler) Begin() Call { return Call{handler: h} }

// BeginOn starts a call whose window lives with the object behind a pointer.
func (h *Handler) BeginOn(pointer interface{}) Call {
	return Call{handler: h, object: (*[2]unsafe.Pointer)(unsafe.Pointer(&pointer))[1]}
}

// Step records a label. The first of a call takes up the object's window.
func (c *Call) Step(cell uintptr, low, high Window) {
	if c.slot == nil {
		c.takeUp()
	}
	c.window.Step(cell, low, high)
}

// Leave records the last label of a call, and leaves the window to the next.
func (c *Call) Leave(cell uintptr, low, high Window) {
	if c.slot == nil {
		c.takeUp()
	}
	word := cell + uintptr(uint16(c.window.Low)) - c.handler.First
	c.window.Step(cell, low, high)
	leave(&c.handler.table, c.slot, c.ticket, word, uint64(c.window.Low), uint64(c.window.High))
}

//go:norace
func (c *Call) takeUp() {
	var left *[2]uint64
	c.slot, c.ticket, left = take(&c.handler.table, c.handler.Words, c.object)
	c.window, c.object = c.handler.Start, nil
	if left != nil {
		c.window = Wide{Window(left[0]), Window(left[1])}
	}
}

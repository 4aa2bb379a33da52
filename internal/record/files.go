package record

// Source is a file as it was when it was recorded.
type Source struct {
	Package string
	Name    string // as labels spell it
	Text    string
}

// Sources lists the recorded files, also those of which no function was kept.
func (s *Subject) Sources() []Source { return s.sources }

// Units lists the functions. The caller must not change the result.
func (s *Subject) Units() []Unit { return s.units }

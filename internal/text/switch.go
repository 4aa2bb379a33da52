package text

var (
	notCode    = Pattern(`^[\s{}]*(//|/\*|\*\s|#|$)`)
	switchHead = Pattern(`^[^"/]*\b(switch|select)\b`)
	caseHead   = Pattern(`^\s*(case|default)\b`)
)

// SwitchAbove returns the line of the switch or select whose first case is on a
// line of C or Go, or 0 if that is a later case. A case's label has only its own place.
func SwitchAbove(lines []string, caseLine int) int {
	for line := min(caseLine, len(lines)); line > 0; line-- {
		switch code := lines[line-1]; {
		case notCode().MatchString(code):
		case switchHead().MatchString(code):
			return line
		case line < caseLine && caseHead().MatchString(code):
			return 0
		}
	}
	return 0
}

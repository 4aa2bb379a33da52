package eventlog

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sempath/sempath/internal/text"
)

// instant is a time, or a plain number, in whole units and billionths.
type instant struct {
	whole    int64
	fraction int32
}

// scale is what instants count from. Those of two scales cannot be compared.
type scale string

const (
	number    scale = "a number"
	zoned     scale = "a date with a zone"
	local     scale = "a date with no zone"
	yearless  scale = "a date with no year"
	timeOfDay scale = "a time with no date"
)

// timeLayouts are those that can be read in only one way. [time.Parse] takes a
// fraction after the seconds of any.
var timeLayouts = func() (layouts []string) {
	for _, date := range []string{"2006-01-02T", "2006-01-02 ", "2006/01/02 ", "02/Jan/2006:", "Mon, 02 Jan 2006 ", ""} {
		for _, zone := range []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT", " -0700 MST", " MST"} {
			layouts = append(layouts, date+"15:04:05"+zone)
		}
	}
	return append(layouts, "2006-01-02T15:04", "2006-01-02 15:04", "2006-01-02", "20060102T150405Z0700", "15:04", time.Stamp, time.ANSIC, time.UnixDate)
}()

var zoneInLayout = text.Pattern(`[Z-]07|UTC|GMT`)

// scaleOf takes the name of a time's zone, which counts only if the layout gives no offset: IST alone is three zones.
func scaleOf(layout, zone string) scale {
	if layout == "" {
		return number
	}
	// What a layout keeps of a date shows in what it does not spell alike.
	keeps := func(years, days int) bool {
		return time.Time{}.Format(layout) != time.Time{}.AddDate(years, 0, days).Format(layout)
	}
	switch {
	case !keeps(0, 7):
		return timeOfDay
	case !keeps(28, 0):
		return yearless
	case zoneInLayout().MatchString(layout):
		return zoned
	case !strings.Contains(layout, "MST"):
		return local
	case zone == "UTC" || zone == "GMT":
		return zoned
	}
	return scale("a date in " + zone + " with no offset")
}

// timeParser reads the times of all the logs, and holds them to one scale.
type timeParser struct {
	layouts []string
	layout  string // of the last time, which most likely fits the next; "" for a number
	zone    string // the name of its zone
	scale   scale
	first   string // the time that set the scale
}

func newTimeParser(layout string) *timeParser {
	if layout != "" {
		return &timeParser{layouts: []string{layout}}
	}
	return &timeParser{layouts: append([]string{""}, timeLayouts...)}
}

func (p *timeParser) parse(value []byte) (instant, error) {
	if p.scale != "" {
		if t, zone, ok := parseAs(p.layout, value); ok && zone == p.zone {
			return t, nil
		}
	}
	for _, layout := range p.layouts {
		t, zone, ok := parseAs(layout, value)
		if !ok {
			continue
		}
		if found := scaleOf(layout, zone); p.scale == "" {
			p.scale, p.first = found, string(value)
		} else if p.scale != found {
			return t, malformed(fmt.Sprintf("the time %q is %s, but %q is %s, so they have no order; write all times alike", value, found, p.first, p.scale))
		}
		p.layout, p.zone = layout, zone
		return t, nil
	}
	advice := "if it is a date, say how it is written, as in --time-format '02/01/2006 15:04:05' for the day first"
	if len(p.layouts) == 1 {
		advice = fmt.Sprintf("it does not fit --time-format %q, which must spell 15:04:05 on 2 January 2006 as the log would, as '02/01/2006 15:04:05' does", p.layouts[0])
	}
	return instant{}, malformed(fmt.Sprintf("%q cannot be read as a time; %s", text.Shorten(string(value), 60), advice))
}

func parseAs(layout string, value []byte) (at instant, zone string, ok bool) {
	if layout == "" {
		at, ok = parseNumber(value)
		return at, "", ok
	}
	var t time.Time
	var err error
	if layout == time.RFC3339 { // for which the library has a quick way
		err = t.UnmarshalText(value)
	} else if t, err = time.ParseInLocation(layout, string(value), time.UTC); strings.Contains(layout, "MST") {
		zone, _ = t.Zone()
	}
	return instant{t.Unix(), int32(t.Nanosecond())}, zone, err == nil
}

// parseNumber keeps every digit of a count of nanoseconds, as a float would not.
func parseNumber(value []byte) (instant, bool) {
	whole, fraction, _ := bytes.Cut(value, []byte("."))
	n, err := strconv.ParseUint(string(whole), 10, 63)
	if len(fraction) == 0 && err == nil {
		return instant{whole: int64(n)}, true
	}
	const digits = 9
	fraction = append(fraction[:len(fraction):len(fraction)], "000000000"...)
	if billionths, fractionErr := strconv.ParseUint(string(fraction[:digits]), 10, 31); err == nil && fractionErr == nil && !bytes.ContainsFunc(fraction, notDigit) {
		return instant{int64(n), int32(billionths)}, true
	}
	f, err := strconv.ParseFloat(string(value), 64)
	floor := math.Floor(f)
	return instant{int64(floor), int32((f - floor) * 1e9)}, err == nil && math.Abs(f) < 1<<63 && !strings.ContainsAny(string(value), "xX_")
}

func notDigit(r rune) bool { return r < '0' || r > '9' }

// wrapsAround says, of times from first to last, why their order may be wrong.
func (s scale) wrapsAround(first, last instant) string {
	const day = 24 * 60 * 60
	switch span := last.whole - first.whole; {
	case s == timeOfDay && span > day/2:
		return "the times have no date, so events after a midnight were taken to come first"
	case s == yearless && span > 183*day:
		return "the times have no year, so events after a New Year were taken to come first"
	}
	return ""
}

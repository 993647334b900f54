package cursor

import "math"

// ValidVersion reports whether Cursor accepts a number as the version of a hooks file:
// any positive integer, of which it advises 1 (doc, 2026-11).
func ValidVersion(number float64) bool { return number >= 1 && number == math.Trunc(number) }

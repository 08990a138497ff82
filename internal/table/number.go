package table

import "strconv"

// Short writes a number to three digits, as in "1.25M" and "0.004".
func Short(x float64) string {
	units := []string{"", "k", "M", "G", "T", "P"}
	for x >= 999.5 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	return Digits(x, 3) + units[0]
}

// Digits writes x to so many significant digits, without an exponent or trailing zeros.
func Digits(x float64, n int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', n, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

package table

import "testing"

func TestShort(t *testing.T) {
	for x, want := range map[float64]string{0: "0", 0.5: "0.5", 999: "999", 999.6: "1k", 12345: "12.3k", 999_999: "1M", 2.5e9: "2.5G"} {
		if got := Short(x); got != want {
			t.Errorf("short(%v) = %q, want %q", x, got, want)
		}
	}
}

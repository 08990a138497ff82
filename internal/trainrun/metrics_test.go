package trainrun

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const sample = "steps,val_win_rate,loss\n12345678901,,0.3333333\n20000000000,0.5,1e-09\n"

func TestWriteAndRead(t *testing.T) {
	var text strings.Builder
	written := Metrics{[]string{Steps, ValidationWinRate, "loss"}, [][]float64{{12345678901, math.NaN(), 1. / 3}, {2e10, 0.5, 1e-9}}}
	if err := written.Write(&text); err != nil || text.String() != sample {
		t.Fatalf("wrote %q, %v", text.String(), err)
	}
	read, err := parseMetrics("m.csv", []byte(strings.ReplaceAll(sample, "\n", "\r\n")))
	if err != nil {
		t.Fatal(err)
	}
	if xs, ys := read.Series(Steps, ValidationWinRate); !cmp.Equal([][]float64{xs, ys}, [][]float64{{2e10}, {0.5}}) {
		t.Errorf("series %v, %v", xs, ys)
	}
	if xs, _ := read.Series(Steps, "entropy"); xs != nil {
		t.Errorf("a missing column gave %v", xs)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                    "m.csv:1: expected the names",
		"steps;loss\n":        "m.csv:1: expected the names",
		"steps,loss\n\n1\n":   "m.csv:3: wrong number of fields",
		"steps,loss\n1,x\n":   `m.csv:2: column "loss": "x" is not a number`,
		"steps,loss\n1,inf\n": `m.csv:2: column "loss": "inf" is not a number`,
	} {
		if _, err := parseMetrics("m.csv", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: error = %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("\"a\nb\",steps\n1,\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		table, err := parseMetrics("m.csv", text)
		if err != nil {
			return
		}
		var written bytes.Buffer
		if err := table.Write(&written); err != nil {
			t.Fatal(err)
		}
		if _, err := parseMetrics("m.csv", written.Bytes()); err != nil {
			t.Errorf("%q was written as %q: %v", text, written.Bytes(), err)
		}
	})
}

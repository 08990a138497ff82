package tfevents

import (
	"bytes"
	"os"
	"testing"
	"time"
)

// TensorBoard's own reader opens the file in testdata, and finds these scalars in it.
func TestBytesAreThoseThatTensorBoardReads(t *testing.T) {
	at := time.UnixMilli(1_700_000_000_250)
	got := AppendHeader(nil, at)
	got = AppendScalars(got, at, 300, []Scalar{{"loss", 0.5}, {"val_win_rate", 0.25}})
	got = AppendScalars(got, at.Add(time.Second), 1<<40, []Scalar{{"loss", -2}})
	want, err := os.ReadFile("testdata/events.out.tfevents.1700000000.patience")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Errorf("got  %x\nwant %x", got, want)
	}
}

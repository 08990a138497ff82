package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"io"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/internal/seen"
)

func sampleCheckpoint(t testing.TB) (*Checkpoint, []byte) {
	rounds := Span{Totals{3, 1, 200}, 2, []float64{0.1}}
	c := &Checkpoint{
		History: History{
			Identity: []string{"seed = 0"}, Steps: 20, Episodes: 6, Reach: seen.Reach{Dealt: 8}, Names: []string{"loss"},
			Rows: []Row{{Validation: Totals{5, 0, 90}, Early: true}, {Steps: 10, Training: rounds, Validation: Totals{5, 4, 500}}}, Since: rounds,
		},
		Best: []byte("model"), Learner: []byte("state"),
	}
	var file bytes.Buffer
	must(t, c.Encode(&file))
	return c, file.Bytes()
}

func TestCheckpointDetectsAnyDamage(t *testing.T) {
	want, file := sampleCheckpoint(t)
	got, err := decodeCheckpoint(file)
	must(t, err)
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Checkpoint{}, Span{})); diff != "" {
		t.Error(diff)
	}
	for i := range file {
		altered := bytes.Clone(file)
		altered[i] ^= 2
		if _, err := decodeCheckpoint(file[:i]); err == nil {
			t.Errorf("the first %d bytes were accepted", i)
		}
		if _, err := decodeCheckpoint(altered); err == nil {
			t.Errorf("a change to byte %d was accepted", i)
		} else if i == len(checkpointMagic) {
			wantError(t, err, "format version 3")
		}
	}
}

// The input is given its right checksum, or no change would get past that.
func FuzzCheckpoint(f *testing.F) {
	_, file := sampleCheckpoint(f)
	body := file[:len(file)-sha256.Size]
	f.Add(body)
	f.Add(body[:len(body)-1])
	f.Add(bytes.Replace(body, []byte("[0.1]"), []byte("[0,1]"), 1))
	f.Fuzz(func(t *testing.T, body []byte) {
		sum := sha256.Sum256(body)
		c, err := decodeCheckpoint(append(bytes.Clone(body), sum[:]...))
		if err != nil {
			return
		}
		table := c.Table(0)
		for _, values := range table.Rows {
			if len(values) != len(table.Names) {
				t.Errorf("%d values for the columns %q", len(values), table.Names)
			}
		}
		must(t, c.Encode(io.Discard))
	})
}

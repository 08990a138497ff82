package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/engine"
)

// sample is the model of testdata/v1.safetensors.
func sample() *Model {
	return &Model{
		Info: Info{
			Game: `a "checksum":"game"`, RulesHash: "0123", Algo: "td", Arch: "toy", Features: 3,
			Deals: "winnable:easy", Split: "train", Seed: math.MaxUint64, Steps: 1 << 40, Teacher: "greedy",
		},
		Tensors: []Tensor{
			{"weight", []int{2, 3}, []float32{1, -2, 0.5, 0, 1e-30, 3e38}},
			{"bias", []int{2}, []float32{7, 8}},
			{"scale", []int{}, []float32{9}},
		},
	}
}

func encode(t testing.TB, m *Model) []byte {
	t.Helper()
	file, err := m.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one with %q", err, text)
	}
}

func TestVersion1(t *testing.T) {
	path := filepath.Join("testdata", "v1.safetensors")
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	want := sample()
	if !bytes.Equal(encode(t, want), file) {
		t.Error("the same model now gives other bytes")
	}
	hash := sha256.Sum256(file)
	want.Hash = hex.EncodeToString(hash[:])
	got, err := ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// The file is read here as the format's specification describes it.
func TestFileIsSafetensors(t *testing.T) {
	file := encode(t, sample())
	start := 8 + binary.LittleEndian.Uint64(file)
	var header struct {
		Metadata map[string]string `json:"__metadata__"`
		Bias     struct {
			Dtype   string
			Shape   []int
			Offsets []uint64 `json:"data_offsets"`
		}
	}
	if err := json.Unmarshal(file[8:start], &header); err != nil {
		t.Fatal(err)
	}
	bias := header.Bias
	if start%8 != 0 || header.Metadata["steps"] != "1099511627776" || bias.Dtype != "F32" || !cmp.Equal(bias.Shape, []int{2}) {
		t.Errorf("data at %d, header %+v", start, header)
	}
	if got, want := file[start+bias.Offsets[0]:start+bias.Offsets[1]], []byte{0, 0, 0xe0, 0x40, 0, 0, 0, 0x41}; !bytes.Equal(got, want) {
		t.Errorf("the bias is % x, want % x", got, want)
	}
}

func TestAnyDamageIsDetected(t *testing.T) {
	file := encode(t, sample())
	for i := range file {
		if _, err := Decode(file[:i]); err == nil {
			t.Errorf("the first %d bytes were accepted", i)
		}
		for _, bit := range []byte{1, 0x20} {
			altered := bytes.Clone(file)
			altered[i] ^= bit
			if _, err := Decode(altered); err == nil {
				t.Errorf("a change to byte %d was accepted", i)
			}
		}
	}
	_, err := Decode(append(file, 0))
	wantError(t, err, "after its last tensor")
}

func withHeader(header string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
}

func withTensor(entry string) []byte {
	return withHeader(`{"__metadata__":{"patience_model":"1"},"w":` + entry + `}`)
}

var badFiles = map[string][]byte{
	"not a model":            []byte("game = 'thieves-of-egypt'"),
	"header claims":          append(binary.LittleEndian.AppendUint64(nil, 100<<30), '{'),
	"not a Patience model":   withHeader(`{}`),
	`format version "2"`:     withHeader(`{"__metadata__":{"seed":"x","patience_model":"2"}}`),
	"over the limit of 256":  withTensor(`{"dtype":"F32","shape":[25000,1000000],"data_offsets":[0,100000000000]}`),
	"[4294967296 4294967296": withTensor(`{"dtype":"F32","shape":[4294967296,4294967296],"data_offsets":[0,0]}`),
	"dimension of -1":        withTensor(`{"dtype":"F32","shape":[-1],"data_offsets":[0,-4]}`),
	`type "F16"`:             withTensor(`{"dtype":"F16","shape":[1],"data_offsets":[0,2]}`),
	"has offsets":            withTensor(`{"dtype":"F32","shape":[1],"data_offsets":[4,8]}`),
	"cut short":              withTensor(`{"dtype":"F32","shape":[50000000],"data_offsets":[0,200000000]}`),
}

func TestBadFiles(t *testing.T) {
	for want, file := range badFiles {
		_, err := Decode(file)
		wantError(t, err, want)
	}
}

func TestHugeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := sample().WriteFile(path); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, maxFile+1); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ReadFile(path)
	runtime.ReadMemStats(&after)
	wantError(t, err, path+": the model is larger than the limit")
	if taken := after.TotalAlloc - before.TotalAlloc; taken > maxFile/16 {
		t.Errorf("refusing it took %d bytes of memory", taken)
	}
}

func TestEncodeRefuses(t *testing.T) {
	for want, tensor := range map[string]Tensor{
		"holds NaN at index 1": {"w", []int{2}, []float32{0, float32(math.NaN())}},
		"holds -Inf":           {"w", []int{1}, []float32{float32(math.Inf(-1))}},
		"but 1 values":         {"w", []int{2}, []float32{0}},
		"is taken":             {"bias", []int{1}, []float32{0}},
	} {
		m := sample()
		m.Tensors = append(m.Tensors, tensor)
		_, err := m.Encode()
		wantError(t, err, want)
	}
}

func TestTensor(t *testing.T) {
	m := sample()
	if got, err := m.Tensor("weight", -1, 3); err != nil || got.Data[1] != -2 {
		t.Errorf("got %v, %v", got, err)
	}
	_, err := m.Tensor("weight", 3, 2)
	wantError(t, err, "has shape [2 3]")
	_, err = m.Tensor("weight", -1)
	wantError(t, err, "has shape [2 3]")
	_, err = m.Tensor("weights", 2, 3)
	wantError(t, err, `no tensor "weights"`)
}

func TestCheck(t *testing.T) {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		t.Fatal(err)
	}
	renamed := Model{Info: Info{Game: "mine", RulesHash: game.Hash(), Algo: "td", Features: 1}}
	if err := renamed.CheckGame(game); err != nil {
		t.Error(err)
	}
	wantError(t, renamed.CheckFeatures(2), "version 1 of the features")
	wantError(t, (&Model{Info: Info{Game: "mine"}}).CheckGame(game), `game "mine", not "thieves-of-egypt"`)
	wantError(t, (&Model{Info: Info{Game: game.Name()}}).CheckGame(game), "other rules")
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(f, sample()))
	for _, file := range badFiles {
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := Decode(file)
		if err != nil {
			if strings.Contains(err.Error(), "\n") {
				t.Errorf("the error has several lines: %q", err)
			}
			return
		}
		if again, err := Decode(encode(t, m)); err != nil || again.Info != m.Info {
			t.Errorf("read again as %v, %v", again, err)
		}
	})
}

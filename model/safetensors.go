package model

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A safetensors file is the length of its header in eight little-endian bytes, the
// header in JSON, and the tensors' bytes one after another without gaps.
const (
	lengthSize  = 8
	metadataKey = "__metadata__"
	float32Type = "F32"
	floatSize   = 4
)

// The version of our metadata, and the limits in bytes on a file and its header.
const (
	formatVersion = 1
	maxFile       = 256 << 20
	maxHeader     = 64 << 20 // room for the hashes of the largest file of deals
)

// blankSum stands in the header while the checksum of the whole file is taken.
var blankSum = strings.Repeat("0", 2*sha256.Size)

// metadata is an Info as the header holds it: safetensors allows only strings.
type metadata struct {
	Version   string `json:"patience_model"`
	Sum       string `json:"checksum"`
	Game      string `json:"game"`
	RulesHash string `json:"rules_hash"`
	Algo      string `json:"algo"`
	Arch      string `json:"arch"`
	Features  int    `json:"features,string"`
	Deals     string `json:"deals"`
	Split     string `json:"split"`
	Seed      uint64 `json:"seed,string"`
	Steps     int64  `json:"steps,string"`
	Pool      int    `json:"pool,string,omitempty"`
	TestDeals bool   `json:"test_deals,string,omitempty"`
	Seen      string `json:"seen,omitempty"`
	Teacher   string `json:"teacher,omitempty"`
	Mask      string `json:"mask,omitempty"`
	Init      string `json:"init,omitempty"` // JSON
}

// An entry is the header's description of one tensor.
type entry struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// Encode returns the model's file. The same model always gives the same bytes.
func (m *Model) Encode() ([]byte, error) {
	if err := m.checkFinite(); err != nil {
		return nil, err
	}
	meta := metadata{
		Version: strconv.Itoa(formatVersion), Sum: blankSum,
		Game: m.Game, RulesHash: m.RulesHash, Algo: m.Algo, Arch: m.Arch, Features: m.Features,
		Deals: m.Deals, Split: m.Split, Seed: m.Seed, Steps: m.Steps, Seen: m.Seen, Teacher: m.Teacher, Mask: m.Mask,
		Pool: m.Pool, TestDeals: m.TestDeals,
	}
	if m.Init != nil {
		text, err := json.Marshal(m.Init)
		if err != nil {
			return nil, err
		}
		meta.Init = string(text)
	}
	header := map[string]any{metadataKey: meta}
	var end int64
	for _, t := range m.Tensors {
		size, err := byteSize(t.Name, t.Shape)
		if err != nil {
			return nil, err
		}
		if size != floatSize*int64(len(t.Data)) {
			return nil, fmt.Errorf("tensor %q has shape %v but %d values", t.Name, t.Shape, len(t.Data))
		}
		if _, taken := header[t.Name]; taken {
			return nil, fmt.Errorf("the name of tensor %q is taken", t.Name)
		}
		header[t.Name] = entry{float32Type, append([]int{}, t.Shape...), [2]int64{end, end + size}}
		end += size
	}
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	// Padding aligns the data, for readers that map the file into memory.
	text = append(text, bytes.Repeat([]byte{' '}, -len(text)&7)...)
	size := lengthSize + int64(len(text)) + end
	if len(text) > maxHeader || size > maxFile {
		return nil, errTooLarge
	}

	file := binary.LittleEndian.AppendUint64(make([]byte, 0, size), uint64(len(text)))
	file = append(file, text...)
	for _, t := range m.Tensors {
		for _, x := range t.Data {
			file = binary.LittleEndian.AppendUint32(file, math.Float32bits(x))
		}
	}
	at := findSum(file, blankSum)
	copy(file[at:], checksum(file, at))
	return file, nil
}

var errTooLarge = fmt.Errorf("the model is larger than the limit of %d MB", maxFile>>20)

// Decode reads a model's file. It allocates no more than the file's size for tensors.
func Decode(file []byte) (*Model, error) {
	if len(file) > maxFile {
		return nil, errTooLarge
	}
	if len(file) <= lengthSize || file[lengthSize] != '{' {
		return nil, errors.New("not a model: it does not begin as a safetensors file does")
	}
	length := binary.LittleEndian.Uint64(file)
	if length > maxHeader {
		return nil, fmt.Errorf("the header claims %d bytes, over the limit of %d", length, maxHeader)
	}
	if length > uint64(len(file)-lengthSize) {
		return nil, errors.New("the file is cut short, inside its header")
	}
	text, data := file[lengthSize:lengthSize+length], file[lengthSize+length:]

	var header map[string]json.RawMessage
	if err := json.Unmarshal(text, &header); err != nil {
		return nil, fmt.Errorf("the header is damaged: %w", err)
	}
	meta, err := decodeMetadata(header[metadataKey])
	if err != nil {
		return nil, err
	}
	delete(header, metadataKey)
	tensors, err := decodeTensors(header, data)
	if err != nil {
		return nil, err
	}
	if at := findSum(file, meta.Sum); at < 0 || checksum(file, at) != meta.Sum {
		return nil, errors.New("the checksum does not match: the file was altered or damaged")
	}

	hash := sha256.Sum256(file)
	m := &Model{Tensors: tensors, Hash: hex.EncodeToString(hash[:]), Info: Info{
		Game: meta.Game, RulesHash: meta.RulesHash, Algo: meta.Algo, Arch: meta.Arch, Features: meta.Features,
		Deals: meta.Deals, Split: meta.Split, Seed: meta.Seed, Steps: meta.Steps, Seen: meta.Seen, Teacher: meta.Teacher, Mask: meta.Mask,
		Pool: meta.Pool, TestDeals: meta.TestDeals,
	}}
	if err := json.Unmarshal([]byte(cmp.Or(meta.Init, "null")), &m.Init); err != nil {
		return nil, fmt.Errorf("the metadata's init is damaged: %w", err)
	}
	if err := m.checkFinite(); err != nil {
		return nil, err
	}
	return m, nil
}

func decodeMetadata(text json.RawMessage) (metadata, error) {
	// The version is judged first, since another version's fields may not decode.
	var meta metadata
	var fields map[string]string
	_ = json.Unmarshal(text, &fields) // a version that does not decode is missing
	switch version := fields["patience_model"]; version {
	case strconv.Itoa(formatVersion):
	case "":
		return meta, errors.New("a safetensors file, but not a Patience model: its metadata has no patience_model")
	default:
		return meta, fmt.Errorf("the model has format version %.20q, and this build reads version %d", version, formatVersion)
	}
	if err := json.Unmarshal(text, &meta); err != nil {
		return meta, fmt.Errorf("the metadata is damaged: %w", err)
	}
	return meta, nil
}

// decodeTensors returns the tensors in the order of their data, which they must fill.
func decodeTensors(header map[string]json.RawMessage, data []byte) ([]Tensor, error) {
	names := slices.Sorted(maps.Keys(header))
	entries := make(map[string]entry, len(names))
	for _, name := range names {
		var e entry
		if err := json.Unmarshal(header[name], &e); err != nil {
			return nil, fmt.Errorf("the header is damaged at tensor %q", name)
		}
		entries[name] = e
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(entries[a].Offsets[0], entries[b].Offsets[0]) })

	var tensors []Tensor
	var start int64
	for _, name := range names {
		e := entries[name]
		if e.Type != float32Type {
			return nil, fmt.Errorf("tensor %q has type %.20q, not %s", name, e.Type, float32Type)
		}
		size, err := byteSize(name, e.Shape)
		if err != nil {
			return nil, err
		}
		if e.Offsets != [2]int64{start, start + size} {
			return nil, fmt.Errorf("tensor %q has offsets %v, where its place and shape give [%d %d]", name, e.Offsets, start, start+size)
		}
		if start+size > int64(len(data)) {
			return nil, fmt.Errorf("the file is cut short, inside tensor %q", name)
		}
		values := make([]float32, size/floatSize)
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[int(start)+floatSize*i:]))
		}
		tensors = append(tensors, Tensor{Name: name, Shape: e.Shape, Data: values})
		start += size
	}
	if extra := int64(len(data)) - start; extra > 0 {
		return nil, fmt.Errorf("the file has %d bytes after its last tensor", extra)
	}
	return tensors, nil
}

func byteSize(name string, shape []int) (int64, error) {
	size := int64(floatSize)
	for _, n := range shape {
		if n < 1 {
			return 0, fmt.Errorf("tensor %q has a dimension of %d", name, n)
		}
		if int64(n) > maxFile/size {
			return 0, fmt.Errorf("tensor %q has shape %v, over the limit of %d MB", name, shape, maxFile>>20)
		}
		size *= int64(n)
	}
	return size, nil
}

// findSum returns where the header holds the checksum sum, or -1. A name cannot
// be mistaken for the field, since JSON escapes the quotes in it.
func findSum(file []byte, sum string) int {
	const key = `"checksum":"`
	at := bytes.Index(file, []byte(key+sum+`"`))
	if at < 0 || len(sum) != len(blankSum) {
		return -1
	}
	return at + len(key)
}

// checksum returns the SHA-256 of file with zeros for the checksum at the given place.
func checksum(file []byte, at int) string {
	h := sha256.New()
	h.Write(file[:at])
	_, _ = io.WriteString(h, blankSum)
	h.Write(file[at+len(blankSum):])
	return hex.EncodeToString(h.Sum(nil))
}

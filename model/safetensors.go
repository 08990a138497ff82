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

// The limits in bytes on a file and its header.
const (
	maxFile   = 256 << 20
	maxHeader = 64 << 20 // room for the hashes of the largest file of deals
)

// blankSum stands in the header while the checksum of the whole file is taken.
var blankSum = strings.Repeat("0", 2*sha256.Size)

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
	meta, err := encodeMetadata(&m.Info)
	if err != nil {
		return nil, err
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
	info, sum, err := decodeMetadata(header[metadataKey])
	if err != nil {
		return nil, err
	}
	delete(header, metadataKey)
	tensors, err := decodeTensors(header, data)
	if err != nil {
		return nil, err
	}
	if at := findSum(file, sum); at < 0 || checksum(file, at) != sum {
		return nil, errors.New("the checksum does not match: the file was altered or damaged")
	}

	info.Hash = fmt.Sprintf("%x", sha256.Sum256(file))
	m := &Model{info, tensors}
	if err := m.checkFinite(); err != nil {
		return nil, err
	}
	return m, nil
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

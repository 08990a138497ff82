// Package tfevents encodes scalars for TensorBoard. An event file is a series of
// TFRecords, each holding an Event message of TensorBoard's event.proto.
package tfevents

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of the fields in event.proto and summary.proto.
const (
	eventWallTime    = 1
	eventStep        = 2
	eventFileVersion = 3
	eventSummary     = 5
	eventSessionLog  = 7
	sessionStatus    = 1
	summaryValue     = 1
	valueTag         = 1
	valueSimpleValue = 2
)

// statusStart is SessionLog.START.
const statusStart = 1

// A Scalar is one point of the curve that its tag names.
type Scalar struct {
	Tag   string
	Value float32
}

// AppendHeader appends the record that a file begins with.
func AppendHeader(dst []byte, at time.Time) []byte {
	return appendRecord(dst, appendField(newEvent(at), eventFileVersion, []byte("brain.Event:2")))
}

// AppendRestart appends what makes TensorBoard drop the points that it has from step on.
func AppendRestart(dst []byte, at time.Time, step int64) []byte {
	status := protowire.AppendVarint(protowire.AppendTag(nil, sessionStatus, protowire.VarintType), statusStart)
	event := appendField(newStepEvent(at, step), eventSessionLog, status)
	// Its server takes the first START that it meets for the run's beginning, and drops nothing.
	return appendRecord(appendRecord(dst, event), event)
}

// AppendScalars appends a record of the scalars at one step.
func AppendScalars(dst []byte, at time.Time, step int64, scalars []Scalar) []byte {
	var summary []byte
	for _, s := range scalars {
		value := appendField(nil, valueTag, []byte(s.Tag))
		value = protowire.AppendTag(value, valueSimpleValue, protowire.Fixed32Type)
		value = protowire.AppendFixed32(value, math.Float32bits(s.Value))
		summary = appendField(summary, summaryValue, value)
	}
	return appendRecord(dst, appendField(newStepEvent(at, step), eventSummary, summary))
}

func newStepEvent(at time.Time, step int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(newEvent(at), eventStep, protowire.VarintType), uint64(step))
}

func newEvent(at time.Time) []byte {
	event := protowire.AppendTag(nil, eventWallTime, protowire.Fixed64Type)
	return protowire.AppendFixed64(event, math.Float64bits(float64(at.UnixMilli())/1000))
}

func appendField(dst []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, field, protowire.BytesType), value)
}

// appendRecord appends the data's length and the data, each with its checksum.
func appendRecord(dst, data []byte) []byte {
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(data)))
	for _, part := range [][]byte{length, data} {
		crc := crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli))
		dst = binary.LittleEndian.AppendUint32(append(dst, part...), bits.RotateLeft32(crc, -15)+0xa282ead8)
	}
	return dst
}

package report

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"math"
	"slices"
)

const pngDPI = 300

// pngHeaderSize is the length of a PNG's signature and first chunk, after which [dpiChunk] goes.
const pngHeaderSize = 33

// dpiChunk returns the pHYs chunk by which a PNG states its resolution. Neither image/png nor a
// browser's canvas writes one.
func dpiChunk() []byte {
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(pngDPI/0.0254)))
	const inMetres = 1
	body := slices.Concat([]byte("pHYs"), perMetre, perMetre, []byte{inMetres})
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body)-len("pHYs"))), body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(body))
}

func encodePNG(picture image.Image) ([]byte, error) {
	var b bytes.Buffer
	if err := png.Encode(&b, picture); err != nil {
		return nil, err
	}
	return slices.Insert(b.Bytes(), pngHeaderSize, dpiChunk()...), nil
}

package store

import (
	"bytes"
	"runtime"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// codec compresses objects. It makes its encoder and decoder on first use: most commands need neither.
type codec struct {
	encoder func() (*zstd.Encoder, error)
	decoder func() (*zstd.Decoder, error)
	// buffers holds *[]byte values for the text of one chunk.
	buffers sync.Pool
}

func newCodec() *codec {
	// Each further encoder or decoder costs a few hundred KiB.
	concurrency := min(runtime.GOMAXPROCS(0), 4)
	return &codec{
		encoder: sync.OnceValues(func() (*zstd.Encoder, error) {
			return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(concurrency),
				zstd.WithWindowSize(maxChunk), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
		}),
		decoder: sync.OnceValues(func() (*zstd.Decoder, error) {
			return zstd.NewReader(nil, zstd.WithDecoderConcurrency(concurrency), zstd.WithDecoderMaxMemory(2*maxChunk))
		}),
		buffers: sync.Pool{New: func() any { return new([]byte) }},
	}
}

// holds reports whether stored is an intact copy of plain.
func (c *codec) holds(decoder *zstd.Decoder, stored, plain []byte) bool {
	buffer := c.buffers.Get().(*[]byte)
	defer c.buffers.Put(buffer)
	var err error
	*buffer, err = decoder.DecodeAll(stored, (*buffer)[:0])
	return err == nil && bytes.Equal(*buffer, plain)
}

// compress returns the stored form of plain, with no spare capacity.
func (c *codec) compress(encoder *zstd.Encoder, plain []byte) []byte {
	buffer := c.buffers.Get().(*[]byte)
	defer c.buffers.Put(buffer)
	*buffer = encoder.EncodeAll(plain, (*buffer)[:0])
	return bytes.Clone(*buffer)
}

// plainSize returns the size that a stored chunk says it has, as a hint for allocating.
func plainSize(stored []byte) int {
	var header zstd.Header
	if header.Decode(stored) != nil {
		return 0
	}
	return int(min(header.FrameContentSize, maxChunk))
}

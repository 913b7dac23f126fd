package snapshot

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// bufferSize is small, so that little of the inline state, at most 20 KB a piece by default, is read at all.
	bufferSize = 4 << 10
	// remoteSeek is the shortest skip worth a seek in a bucket, where each seek is a new request.
	remoteSeek = 4 << 20
)

// input reads what Java's DataOutputStream writes. After the first error it
// reads nothing more and returns zeros, so callers check err once, at the end.
type input struct {
	source   io.Reader
	buffered *bufio.Reader
	seeker   io.Seeker // nil if source cannot seek
	minSeek  int64
	offset   int64
	scratch  []byte
	err      error
}

func newInput(r io.Reader) input {
	in := input{source: r, buffered: bufio.NewReaderSize(r, bufferSize), minSeek: remoteSeek}
	if seeker, ok := r.(io.Seeker); ok {
		if _, err := seeker.Seek(0, io.SeekCurrent); err == nil { // a pipe is a Seeker in name only
			in.seeker = seeker
		}
	}
	if _, randomAccess := r.(io.ReaderAt); randomAccess {
		in.minSeek = bufferSize
	}
	return in
}

// fail keeps the first error. The details must not quote the file, as a misread name may be user data.
func (in *input) fail(kind error, format string, args ...any) {
	if in.err == nil {
		in.err = fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
	}
}

func (in *input) corrupt(format string, args ...any) {
	in.fail(ErrCorrupt, "%s, near byte %d", fmt.Sprintf(format, args...), in.offset)
}

func (in *input) readFailed(err error) {
	if err == io.EOF { //nolint:errorlint // a broken connection may wrap io.EOF, and says nothing of the file
		in.fail(ErrCutOff, "it ends in the middle of the field at byte %d", in.offset)
	} else if in.err == nil {
		in.err = err
	}
}

// take returns the next n bytes, n being bounded by the caller. They are valid until the next read.
func (in *input) take(n int) []byte {
	if in.err == nil && n <= in.buffered.Buffered() {
		data, _ := in.buffered.Peek(n)
		_, _ = in.buffered.Discard(n)
		in.offset += int64(n)
		return data
	}
	in.scratch = slices.Grow(in.scratch[:0], n)[:n]
	// io.ReadFull would make the end of the file look like a download that broke off.
	for rest := in.scratch; len(rest) > 0 && in.err == nil; {
		got, err := in.buffered.Read(rest)
		if rest = rest[got:]; err != nil && len(rest) > 0 {
			in.readFailed(err)
		}
	}
	if in.err != nil {
		clear(in.scratch)
	}
	in.offset += int64(n)
	return in.scratch
}

func (in *input) skip(n int64) {
	if beyond := n - int64(in.buffered.Buffered()); in.err == nil && in.seeker != nil && beyond >= in.minSeek {
		// A seek past the end succeeds, so the last byte is left to be read.
		if _, err := in.seeker.Seek(beyond-1, io.SeekCurrent); err != nil {
			in.readFailed(err)
		}
		in.buffered.Reset(in.source)
		in.offset += n - 1
		n = 1
	}
	for n > 0 && in.err == nil {
		skipped, err := in.buffered.Discard(int(min(n, math.MaxInt32)))
		if err != nil {
			in.readFailed(err)
		}
		in.offset += int64(skipped)
		n -= int64(skipped)
	}
}

func (in *input) byte() byte   { return in.take(1)[0] }
func (in *input) uint16() int  { return int(binary.BigEndian.Uint16(in.take(2))) }
func (in *input) int32() int   { return int(int32(binary.BigEndian.Uint32(in.take(4)))) }
func (in *input) int64() int64 { return int64(binary.BigEndian.Uint64(in.take(8))) }

func (in *input) count() int {
	n := in.int32()
	if n < 0 {
		in.corrupt("a count is negative")
		return 0
	}
	return n
}

// each reads a count, and calls read that often or until the first error.
func (in *input) each(read func()) {
	for n := in.count(); n > 0 && in.err == nil; n-- {
		read()
	}
}

// size reads a number of bytes. Flink writes -1 if it does not know.
func (in *input) size() int64 {
	n := in.int64()
	if n < -1 {
		in.corrupt("a size is negative")
	}
	return max(n, 0)
}

func addSizes(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// skipBytes passes over a byte array, and returns its length.
func (in *input) skipBytes() int64 {
	n := int64(in.count())
	in.skip(n)
	return n
}

func (in *input) skipString() { in.skip(int64(in.uint16())) }

// string returns the next string as UTF-8. It is valid until the next read.
func (in *input) string() []byte {
	data := in.take(in.uint16())
	if utf8.Valid(data) {
		return data
	}
	text, err := fromModifiedUTF8(data)
	if err != nil {
		in.corrupt("%v", err)
	}
	return text
}

// fromModifiedUTF8 decodes Java's variant, which encodes each UTF-16 unit by itself and NUL in two bytes.
func fromModifiedUTF8(data []byte) ([]byte, error) {
	var units []uint16
	continues := func(i int) bool { return i < len(data) && data[i]&0xC0 == 0x80 }
	for len(data) > 0 {
		switch first := uint16(data[0]); {
		case first < 0x80:
			units, data = append(units, first), data[1:]
		case first&0xE0 == 0xC0 && continues(1):
			units, data = append(units, first&0x1F<<6|uint16(data[1]&0x3F)), data[2:]
		case first&0xF0 == 0xE0 && continues(1) && continues(2):
			units, data = append(units, first<<12|uint16(data[1]&0x3F)<<6|uint16(data[2]&0x3F)), data[3:]
		default:
			return nil, errors.New("a name is not valid text")
		}
	}
	return []byte(string(utf16.Decode(units))), nil
}

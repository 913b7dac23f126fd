package image

import (
	"archive/tar"
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/flink-guard/flink-guard/pkg/flink/dist"
)

const (
	// smallFile is the size up to which a file's content is kept even if it is no jar.
	smallFile = 1 << 20
	// maxTrailer bounds the padding after a tar archive's end.
	maxTrailer = 16 << 20
	bufferSize = 256 << 10
)

// entry is one member of a layer. The fields are exported for gob.
type entry struct {
	// Path is absolute and clean, so it cannot lead above the image's root.
	Path  string
	Type  byte
	Link  string
	Owner dist.Owner
	// Offset is where the content is in the layer's file, or -1 if it was not kept.
	Offset, Size int64
}

// layer is the list of a layer's members, with the content of its jars and small files.
type layer struct {
	Entries []entry
	Usage   usage
	// name is that of its file in the cache.
	name    string
	content *os.File
}

// layerSource is a layer that has not been read yet.
type layerSource struct {
	v1.Layer
	// key is a digest that reading the layer verifies: that of the download, or of a local layer's tar archive.
	key   v1.Hash
	local bool
}

func layerSources(image v1.Image, config *v1.ConfigFile, local bool) ([]layerSource, error) {
	layers, err := image.Layers()
	if err != nil {
		return nil, err
	}
	if len(layers) != len(config.RootFS.DiffIDs) {
		return nil, refuse("it is no container image: its configuration does not list its layers")
	}
	sources := make([]layerSource, len(layers))
	for i, l := range layers {
		// Asking a local layer for either of its digests would read all of it.
		if sources[i] = (layerSource{Layer: l, key: config.RootFS.DiffIDs[i], local: local}); !local {
			if sources[i].key, err = l.Digest(); err != nil {
				return nil, err
			}
		}
	}
	return sources, nil
}

// scan reads the layer, and writes the content that is kept to out.
func (s layerSource) scan(ctx context.Context, out io.Writer, left *budget) (*layer, error) {
	if !s.local {
		return s.scanCompressed(ctx, out, left)
	}
	stream, err := s.Uncompressed()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	sum := sha256.New()
	scanned, err := scanTar(ctx, io.TeeReader(stream, sum), out, left)
	if err == nil && hex.EncodeToString(sum.Sum(nil)) != s.key.Hex {
		return nil, fmt.Errorf("its content does not have the digest %s", s.key)
	}
	return scanned, err
}

// scanCompressed does its own unpacking, with a faster gzip than that of Uncompressed.
// The registry client checks the digest when the stream ends.
func (s layerSource) scanCompressed(ctx context.Context, out io.Writer, left *budget) (*layer, error) {
	stream, err := s.Compressed()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	buffered := bufio.NewReaderSize(stream, bufferSize)
	var plain io.Reader = buffered
	switch magic, err := buffered.Peek(4); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(magic, []byte{0x1f, 0x8b}):
		if plain, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	case bytes.Equal(magic, []byte{0x28, 0xb5, 0x2f, 0xfd}):
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, err
		}
		defer decoder.Close()
		plain = decoder
	}
	scanned, err := scanTar(ctx, plain, out, left)
	if err != nil {
		return nil, err
	}
	return scanned, drain(buffered)
}

func scanTar(ctx context.Context, stream io.Reader, out io.Writer, left *budget) (*layer, error) {
	stream = bufio.NewReaderSize(&metered{ctx: ctx, stream: stream, left: left.limits.unpacked}, bufferSize)
	archive, scanned := tar.NewReader(stream), &layer{}
	content := bufio.NewReader(archive)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return scanned, drain(stream)
		} else if err != nil {
			return nil, err
		}
		e := entry{Path: path.Clean("/" + header.Name), Type: header.Typeflag, Link: header.Linkname, Offset: -1}
		e.Owner = dist.Owner{UID: int64(header.Uid), GID: int64(header.Gid), Mode: header.Mode & 0o777}
		cost := usage{Entries: 1, Names: int64(len(e.Path) + len(e.Link))}
		if e.Type == tar.TypeReg || e.Type == tar.TypeGNUSparse {
			e.Type, e.Size, cost.Unpacked = tar.TypeReg, header.Size, header.Size
			content.Reset(archive)
			if magic, _ := content.Peek(2); e.Size <= smallFile || string(magic) == "PK" || path.Ext(e.Path) == ".jar" {
				e.Offset, cost.Kept = scanned.Usage.Kept, e.Size
			}
		}
		if err := left.spend(cost); err != nil {
			return nil, err
		}
		if e.Offset >= 0 {
			if _, err := io.CopyN(out, content, e.Size); err != nil {
				return nil, err
			}
		}
		u := scanned.Usage
		scanned.Usage = usage{u.Entries + 1, u.Names + cost.Names, u.Unpacked + cost.Unpacked, u.Kept + cost.Kept}
		scanned.Entries = append(scanned.Entries, e)
	}
}

// drain reads to the end, which is where digests and checksums are checked.
func drain(stream io.Reader) error {
	switch _, err := io.CopyN(io.Discard, stream, maxTrailer); {
	case err == nil:
		return errors.New("it goes on after the end of its tar archive")
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}

// metered ends a stream that is cancelled, or that is endless without adding files.
type metered struct {
	ctx    context.Context
	stream io.Reader
	left   int64
}

func (m *metered) Read(p []byte) (int, error) {
	if m.left < 0 {
		return 0, refuse("it unpacks to more than any image may")
	}
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.stream.Read(p)
	m.left -= int64(n)
	return n, err
}

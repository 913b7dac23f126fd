package storage

import (
	"context"
	"errors"
	"io"

	"github.com/flink-guard/flink-guard/internal/evidence/reach"
)

// worthSkipping is the gap from which a new request is cheaper than reading on.
const worthSkipping = 4 << 20

// object reads a file in a bucket, and makes a request only when it is read.
type object struct {
	ctx  context.Context // that of the call which opened it
	size int64
	from func(offset int64) (io.ReadCloser, error)

	body io.ReadCloser
	// bodyAt is where body stands, and at is where the next Read starts.
	bodyAt, at int64
}

// Read takes up a download that breaks off where it stopped.
func (o *object) Read(p []byte) (n int, err error) {
	if o.at >= o.size {
		return 0, io.EOF
	}
	err = reach.Retry(o.ctx, func() error {
		if err := o.catchUp(); err != nil {
			return unanswered(err)
		}
		n, err = o.body.Read(p)
		o.at += int64(n)
		if o.bodyAt = o.at; err != nil {
			_ = o.Close()
		}
		if err != nil && n == 0 {
			return reach.Unanswered(errBrokeOff)
		}
		return nil
	})
	return n, err
}

// errBrokeOff is no io.ErrUnexpectedEOF, which a reader would take for a file that is cut off.
var errBrokeOff = errors.New("the download broke off")

func (o *object) catchUp() (err error) {
	if gap := o.at - o.bodyAt; o.body != nil && gap >= 0 && gap < worthSkipping {
		if _, err := io.CopyN(io.Discard, o.body, gap); err == nil {
			return nil
		}
	}
	_ = o.Close()
	o.body, err = o.from(o.at)
	return err
}

func (o *object) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += o.at
	case io.SeekEnd:
		offset += o.size
	}
	if offset < 0 {
		return 0, errors.New("seek before the start of the file")
	}
	o.at = offset
	return offset, nil
}

func (o *object) Close() error {
	body := o.body
	if o.body = nil; body == nil {
		return nil
	}
	return body.Close()
}

package admission

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// maxBodySize is the largest review that is read. The API server takes
	// 3 MiB in one request, and a review holds an object twice.
	maxBodySize = 8 << 20

	// Reviews up to ordinarySize share ordinaryBudget bytes, and larger ones
	// maxBodySize, so that no number of those holds up an everyday apply.
	ordinarySize   = 512 << 10
	ordinaryBudget = 8 << 20

	// A decoded value can take a hundred times its bytes, so reviews with more
	// than fewValues also share valueBudget; one with more than that runs alone.
	fewValues   = 2_000
	valueBudget = 100_000
	// maxMaps is beyond any stored object but one padded with empty maps.
	maxMaps = 400_000

	// The API server's default and longest timeoutSeconds.
	defaultTimeout = 10 * time.Second
	longestTimeout = 30 * time.Second
)

// A badRequest is one that gets an HTTP error instead of a verdict.
type badRequest struct {
	status int
	reason string // a label of flink_guard_bad_requests_total
	err    error
}

const (
	malformed  = "malformed"
	tooLarge   = "too_large"
	timedOut   = "timeout"
	overloaded = "overloaded"
)

var noRoom = &badRequest{http.StatusTooManyRequests, overloaded, errors.New("other reviews held the memory that this one needs until it timed out")}

// intake bounds the memory of the reviews in flight.
type intake struct {
	ordinary, large, values *semaphore.Weighted
	buffers                 sync.Pool
}

func newIntake() *intake {
	return &intake{
		ordinary: semaphore.NewWeighted(ordinaryBudget),
		large:    semaphore.NewWeighted(maxBodySize),
		values:   semaphore.NewWeighted(valueBudget),
		buffers:  sync.Pool{New: func() any { return new(bytes.Buffer) }},
	}
}

// with calls use on the body of r. The bytes are another request's once it returns.
func (in *intake) with(w http.ResponseWriter, r *http.Request, deadline time.Time, use func(body []byte) *badRequest) *badRequest {
	if !isJSON(r.Header.Get("Content-Type")) {
		return &badRequest{http.StatusUnsupportedMediaType, malformed, errors.New("an AdmissionReview is sent with Content-Type: application/json")}
	}
	size := r.ContentLength
	if size > maxBodySize {
		return unreadable(&http.MaxBytesError{})
	}
	if size < 0 { // not announced
		size = maxBodySize
	}

	budget := in.ordinary
	if size > ordinarySize {
		budget = in.large
	}
	if !acquire(budget, size, deadline) {
		return noRoom
	}
	defer budget.Release(size)

	buffer := in.buffers.Get().(*bytes.Buffer)
	if size <= ordinarySize {
		defer in.buffers.Put(buffer)
	}
	buffer.Reset()
	buffer.Grow(int(size) + bytes.MinRead)
	if _, err := buffer.ReadFrom(http.MaxBytesReader(w, r.Body, size)); err != nil {
		return unreadable(err)
	}
	return in.weighed(buffer.Bytes(), deadline, use)
}

// weighed calls use once there is room for what body decodes to. Counting
// punctuation overstates that a little, and costs next to nothing.
func (in *intake) weighed(body []byte, deadline time.Time, use func(body []byte) *badRequest) *badRequest {
	maps := bytes.Count(body, []byte("{"))
	if maps > maxMaps {
		return &badRequest{http.StatusRequestEntityTooLarge, tooLarge, fmt.Errorf("the review is over the limit of %d maps", maxMaps)}
	}
	if values := int64(min(maps+bytes.Count(body, []byte(",")), valueBudget)); values > fewValues {
		if !acquire(in.values, values, deadline) {
			return noRoom
		}
		defer in.values.Release(values)
	}
	return use(body)
}

func acquire(budget *semaphore.Weighted, size int64, deadline time.Time) bool {
	if budget.TryAcquire(size) { // spares nearly every request a timer
		return true
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	return budget.Acquire(ctx, size) == nil
}

func unreadable(err error) *badRequest {
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return &badRequest{http.StatusRequestEntityTooLarge, tooLarge, fmt.Errorf("the review is over the limit of %d MiB", maxBodySize>>20)}
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return &badRequest{http.StatusRequestTimeout, timedOut, errors.New("the review did not arrive within its timeout")}
	}
	return &badRequest{http.StatusBadRequest, malformed, fmt.Errorf("reading the review: %w", err)}
}

func isJSON(contentType string) bool {
	if contentType == "application/json" {
		return true
	}
	mediaType, _, _ := mime.ParseMediaType(contentType)
	return mediaType == "application/json"
}

// timeout is how long the API server says it will wait. It is all its query holds.
func timeout(r *http.Request) time.Duration {
	d, err := time.ParseDuration(strings.TrimPrefix(r.URL.RawQuery, "timeout="))
	if err != nil || d <= 0 {
		return defaultTimeout
	}
	return min(d, longestTimeout)
}

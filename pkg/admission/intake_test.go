package admission

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/pkg/rule"
	"github.com/flink-guard/flink-guard/test/sample"
)

func TestAMalformedReviewGetsAClearError(t *testing.T) {
	h := newHarness(t, "")
	sound := sample.Create(small())
	nested := replaced(sound, `"spec":{`, `"spec":{"deep":`+strings.Repeat("[", 10_000)+strings.Repeat("]", 10_000)+",")
	for name, c := range map[string]struct{ body, says string }{
		"nothing":                  {"", "is not an AdmissionReview"},
		"YAML":                     {"kind: AdmissionReview", "is not an AdmissionReview"},
		"half a review":            {string(sound[:len(sound)/2]), "unexpected EOF"},
		"two reviews":              {string(sound) + string(sound), "after top-level value"},
		"null":                     {"null", "is not an AdmissionReview of admission.k8s.io/v1"},
		"a bare resource":          {string(sample.JSON(small())), "is not an AdmissionReview of admission.k8s.io/v1"},
		"an old version":           {string(replaced(sound, "admission.k8s.io/v1", "admission.k8s.io/v1beta1")), "of admission.k8s.io/v1"},
		"no request":               {`{"apiVersion":"admission.k8s.io/v1","request":null}`, "has no request"},
		"an update of nothing":     {string(replaced(sound, "CREATE", "UPDATE")), "an UPDATE both"},
		"a creation of nothing":    {string(sample.Review("CREATE", nil, small())), "a CREATE carries an object"},
		"a Scale that is not one":  {string(replaced(sample.Scale("tracking", 1, 2), `"replicas":2`, `"replicas":"many"`)), "does not carry a Scale"},
		"nesting beyond the limit": {string(nested), "exceeded max depth"},
	} {
		for _, handle := range []http.HandlerFunc{h.Mutate, h.Validate} {
			w := send(handle, newPost([]byte(c.body)))
			assert.Equal(t, http.StatusBadRequest, w.Code, name)
			assert.Contains(t, w.Body.String(), c.says, name)
			assert.Less(t, w.Body.Len(), 500, name)
		}
	}
}

func TestOnlyJSONIsRead(t *testing.T) {
	h := newHarness(t, "")
	for contentType, status := range map[string]int{
		"application/json; charset=utf-8": http.StatusOK,
		"Application/JSON":                http.StatusOK,
		"application/yaml":                http.StatusUnsupportedMediaType,
		"application/json-patch+json":     http.StatusUnsupportedMediaType,
		"":                                http.StatusUnsupportedMediaType,
	} {
		r := newPost(sample.Create(small()))
		r.Header.Set("Content-Type", contentType)
		assert.Equal(t, status, send(h.Validate, r).Code, contentType)
	}
}

func TestTooManyKeysAreDeniedByTheLimitsName(t *testing.T) {
	keys := strings.Repeat(`"k":0,`, 250_000)
	response := ask(t, newHarness(t, "").Validate, replaced(sample.Create(small()), `"flinkConfiguration":{`, `"flinkConfiguration":{`+keys))
	require.False(t, response.Allowed)
	assert.Contains(t, response.Result.Message, "over the limit of 250000 keys")
}

// padded is a sound review of exactly size bytes.
func padded(size int) []byte {
	body := sample.Create(small())
	return append(body, bytes.Repeat([]byte(" "), size-len(body))...)
}

func TestTheSizeOfABodyIsLimited(t *testing.T) {
	h := newHarness(t, "")
	assert.True(t, ask(t, h.Validate, padded(maxBodySize)).Allowed)

	announced := newPost(nil)
	announced.ContentLength, announced.Body = maxBodySize+1, io.NopCloser(iotest.ErrReader(assert.AnError)) // refused unread
	unannounced := newPost(padded(maxBodySize + 1))
	unannounced.ContentLength = -1
	for _, r := range []*http.Request{announced, unannounced} {
		w := send(h.Validate, r)
		assert.Equal(t, http.StatusRequestEntityTooLarge, w.Code)
		assert.Contains(t, w.Body.String(), "limit of 8 MiB")
	}
	assert.EqualValues(t, 2, testutil.ToFloat64(h.metrics.badRequests.WithLabelValues("too_large")))
}

func TestASlowOrStalledClientIsCutOffAtItsTimeout(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(newHarness(t, "").Validate))
	defer server.Close()
	for name, trickles := range map[string]bool{"stalled": false, "slow": true} {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		require.NoError(t, err)
		_, err = fmt.Fprint(conn, "POST /?timeout=100ms HTTP/1.1\r\nHost: webhook\r\nContent-Type: application/json\r\nContent-Length: 100000\r\n\r\n{")
		require.NoError(t, err)
		go func() {
			for trickles {
				time.Sleep(10 * time.Millisecond)
				if _, err := fmt.Fprint(conn, " "); err != nil {
					return
				}
			}
		}()
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		require.NoError(t, err, name)
		assert.Equal(t, http.StatusRequestTimeout, response.StatusCode, name)
		assert.True(t, response.Close, name)
		require.NoError(t, conn.Close())
		_ = response.Body.Close()
	}
}

// stalled is a body of which some bytes arrive. Its next read waits until it is cut off or resumed.
type stalled struct {
	*httptest.ResponseRecorder
	arrived, rest io.Reader
	cut, resume   chan struct{}
	once          sync.Once
}

func (s *stalled) Read(p []byte) (int, error) {
	if n, _ := s.arrived.Read(p); n > 0 {
		return n, nil
	}
	select {
	case <-s.cut:
		return 0, os.ErrDeadlineExceeded
	case <-s.resume:
		return s.rest.Read(p)
	}
}

func (s *stalled) SetReadDeadline(deadline time.Time) error {
	if !deadline.After(time.Now()) {
		s.once.Do(func() { close(s.cut) })
	}
	return nil
}

func (s *stalled) send(handle http.HandlerFunc, size int) {
	r := newPost(nil)
	r.ContentLength, r.Body = int64(size), io.NopCloser(s)
	handle(s, r)
}

func stallAfter(body []byte, sent int, resume chan struct{}) *stalled {
	return &stalled{
		ResponseRecorder: httptest.NewRecorder(), arrived: bytes.NewReader(body[:sent]), rest: bytes.NewReader(body[sent:]),
		cut: make(chan struct{}), resume: resume,
	}
}

func TestStalledBodiesHoldUpNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		size, sent  int
		longestWait time.Duration
	}{
		"announced and never sent": {ordinarySize, 0, 0},
		"large and never sent":     {maxBodySize, 0, 0},
		// The order in which goroutines wake decides how many rounds of cut-offs it takes: a few, and never one for each of the 100.
		"nearly all sent":     {ordinarySize, ordinarySize - 1, 6 * slowSender},
		"large and half sent": {2 << 20, 1 << 20, 6 * slowSender},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				h, body, resume := newHarness(t, ""), padded(c.size), make(chan struct{})
				var crowd sync.WaitGroup
				for range 100 {
					crowd.Go(func() { stallAfter(body, c.sent, resume).send(h.Validate, c.size) })
				}
				synctest.Wait()
				start := time.Now()
				assert.True(t, ask(t, h.Validate, sample.Create(small())).Allowed)
				assert.Zero(t, time.Since(start), "an everyday review never waits")
				assert.True(t, ask(t, h.Validate, body).Allowed)
				assert.LessOrEqual(t, time.Since(start), c.longestWait)

				close(resume)
				crowd.Wait()
				assert.Zero(t, h.intake.ordinary.used+h.intake.large.used)
			})
		})
	}
}

func TestABurstOfLargeReviewsIsReadAFewAtATimeAndAllAreAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, body, resume := newHarness(t, ""), padded(3<<20), make(chan struct{})
		var burst sync.WaitGroup
		for range 10 {
			client := stallAfter(body, len(body)-1, resume)
			burst.Go(func() {
				client.send(h.Validate, len(body))
				assert.Equal(t, http.StatusOK, client.Code)
			})
		}
		synctest.Wait()
		assert.LessOrEqual(t, h.intake.large.used, int64(largeBudget+len(body)))
		assert.True(t, ask(t, h.Validate, padded(ordinarySize)).Allowed)

		impatient := newPost(body)
		impatient.URL.RawQuery = "timeout=100ms"
		assert.Equal(t, http.StatusTooManyRequests, send(h.Validate, impatient).Code)

		close(resume)
		burst.Wait()
	})
}

func TestReviewsThatDecodeToMuchAreJudgedOneAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var judging atomic.Int64
		var burst sync.WaitGroup
		open := make(chan struct{})
		h := newHarness(t, "", rule.Rule{ID: "slow", Class: rule.Invalid, Check: func(*rule.Subject, *rule.Reporter) { judging.Add(1); <-open }})
		dense := withEmptyContainers(valueBudget / 2)
		for _, body := range [][]byte{dense, dense, dense, sample.Create(small())} {
			burst.Go(func() { assert.Equal(t, http.StatusOK, send(h.Validate, newPost(body)).Code) })
		}
		synctest.Wait()
		assert.EqualValues(t, 2, judging.Load(), "one dense review, and the ordinary one")
		close(open)
		burst.Wait()
	})
}

func TestTheNumberOfMapsIsLimited(t *testing.T) {
	w := send(newHarness(t, "").Validate, newPost(withEmptyContainers(maxMaps)))
	assert.Equal(t, http.StatusRequestEntityTooLarge, w.Code)
	assert.Contains(t, w.Body.String(), "limit of 400000 maps")
}

func withEmptyContainers(n int) []byte {
	return replaced(sample.Create(sample.Typical("tracking")), `"containers":[`, `"containers":[`+strings.Repeat("{},", n))
}

func TestConcurrentReviewsNeverSeeEachOthersBytes(t *testing.T) {
	h := newHarness(t, "")
	var clients sync.WaitGroup
	for i := range 8 {
		name := fmt.Sprint("job-", i)
		body := sample.Create(sample.Edited(sample.Typical(name), sample.WithoutDefaults))
		clients.Go(func() {
			for range 50 {
				assert.Contains(t, string(ask(t, h.Mutate, body).Patch), "/"+name+"/")
			}
		})
	}
	clients.Wait()
}

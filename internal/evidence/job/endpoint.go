package job

import (
	"context"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// The most that is read of an answer. A job takes about 1 KB for each vertex, and more with long SQL plans.
const (
	maxJobSize   = 4 << 20
	maxOtherSize = 1 << 20
)

// endpoint is a server that answers GETs with JSON.
type endpoint struct {
	transport http.RoundTripper
	base      string
	proxied   bool // by the API server
}

// get decodes an answer as it arrives. Its errors hold nothing of the answer but the status.
func (e *endpoint) get(ctx context.Context, path string, limit int64, into any) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.base+path, http.NoBody)
	if err != nil {
		return errUnreachable
	}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	request.Header.Set("Accept", "application/json")
	response, err := e.transport.RoundTrip(request) // Unlike an http.Client, it follows no redirect.
	if err != nil {
		return plainly(err)
	}
	defer response.Body.Close()

	switch status := response.StatusCode; {
	case status/100 == 3:
		return errRedirect
	case e.proxied && status == http.StatusForbidden:
		return errNoProxy
	case e.proxied && status == http.StatusServiceUnavailable:
		return errUnreachable
	case status != http.StatusOK:
		return statusError(status)
	case response.ContentLength > limit:
		return errTooLarge
	}
	body := &io.LimitedReader{R: response.Body, N: limit + 1}
	switch err := json.UnmarshalRead(body, into, api.DecodeOptions); {
	case body.N == 0:
		return errTooLarge
	case err != nil:
		return errNotFlink
	}
	return nil
}

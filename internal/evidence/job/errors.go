package job

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

// Users read these. They stand in for the errors of net/http, crypto/tls and the JSON
// decoder, each of which quotes what the other side sent.
var (
	errSlow        = errors.New("it did not answer in time")
	errNoTime      = errors.New("there was no time left to ask it")
	errUnreachable = errors.New("it cannot be reached")
	errUnverified  = errors.New("its TLS certificate cannot be verified; name its CA with --flink-rest-ca, or flinkRestTLS in the chart")
	errNotAccepted = errors.New("it refuses the TLS connection; give a client certificate with --flink-rest-cert, or flinkRestTLS in the chart")
	errOwnTLS      = errors.New("flink-guard's own TLS files for asking jobs cannot be read")
	errRedirect    = errors.New("it answered with a redirect, which is not followed")
	errTooLarge    = errors.New("its answer is too large")
	errNotFlink    = errors.New("its answer is not one of Flink's REST API")
	errNoSuchJob   = errors.New("its JobManager does not know the job")
	errNotReady    = errors.New("its Service has no ready JobManager")
	errForeign     = refusal("its Service is not the one that Flink creates, so it may lead to something else")
	errNoProxy     = refusal("asking it takes the right to get services/proxy in its namespace")
	errProxyDown   = errors.New("no job has answered through the API server's service proxy; give --flink-rest-url")
)

// refusal is a running.ErrMayNotAsk in words of its own.
type refusal string

func (r refusal) Error() string { return string(r) }

func (refusal) Is(target error) bool { return target == running.ErrMayNotAsk }

// statusError is an HTTP status other than 200.
type statusError int

func (s statusError) Error() string { return fmt.Sprintf("it answered with HTTP status %d", int(s)) }

// plainly gives the reason why a request got no response.
func plainly(err error) error {
	if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return errUnverified
	}
	if failure, is := errors.AsType[*net.OpError](err); is && failure.Op == "remote error" {
		return errNotAccepted
	} else if is {
		return errUnreachable
	}
	return errNotFlink
}

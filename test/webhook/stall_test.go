package webhook_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/sample"
)

// stall opens a connection to the test's own webhook, sends text and then nothing more.
func stall(t *testing.T, address, text string) {
	t.Helper()
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	if text != "" {
		secure := tls.Client(conn, &tls.Config{InsecureSkipVerify: true})
		require.NoError(t, secure.Handshake())
		go func() { _, _ = secure.Write([]byte(text)) }() // The webhook may stop reading, or hang up.
	}
}

func TestAppliesSucceedWhileAThousandConnectionsStall(t *testing.T) {
	webhook := cp.Guard(t, controlplane.WebhookOptions{})
	request := func(announced, sent int) string {
		return fmt.Sprintf("POST /validate?timeout=30s HTTP/1.1\r\nHost: webhook\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
			announced, strings.Repeat(" ", sent))
	}
	stalls := []string{
		"", // before the handshake
		"POST /validate HTTP/1.1\r\nHost: ",
		request(512<<10, 0),
		request(8<<20, 0),
		request(512<<10, 200<<10),
	}
	small := newJob(t, sample.WithoutDefaults)
	large := small.with(set("job/args", []any{strings.Repeat("x", 100<<10)}))
	cp.Put(t.Context(), small.Object).Must(t)
	for i := range 1000 {
		stall(t, webhook.Address, stalls[i%len(stalls)])
	}

	for i := range 200 {
		job := small
		if i%10 == 0 {
			job = large
		}
		cp.Put(t.Context(), job.with(set("restartNonce", int64(i))).Object).Must(t)
		// The webhook closes stalled connections, so keep new ones coming.
		for _, text := range stalls {
			stall(t, webhook.Address, text)
		}
	}
	require.NoError(t, webhook.Ready(t.Context()))
}

package controlplane

import (
	"context"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"

	"k8s.io/client-go/rest"
)

// Proxy forwards plain HTTP to the API server as this user, watches included.
func (c *Client) Proxy() (http.Handler, error) {
	target, err := url.Parse(c.Config.Host)
	if err != nil {
		return nil, err
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.FlushInterval, proxy.ErrorLog = -1, log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(c.Config)
	return proxy, err
}

// ReadURL returns the body at url, and an error unless the status is 200.
func ReadURL(ctx context.Context, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", url, response.Status, body)
	}
	return string(body), err
}

// FreePorts returns n different loopback ports that nothing listens on.
func FreePorts(n int) ([]string, error) {
	if n == 0 {
		return nil, nil
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	others, err := FreePorts(n - 1)
	return append(others, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)), err
}

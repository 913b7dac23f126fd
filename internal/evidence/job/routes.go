package job

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

// restPort is the name of the port in the Service that Flink creates.
const restPort = "rest"

// routes finds where a job's REST API is.
type routes struct {
	Options
	api      *endpoint // nil without a cluster
	services *services // nil unless they are watched
}

func newRoutes(o Options) (*routes, error) {
	r := &routes{Options: o}
	if r.Dial == nil {
		r.Dial = (&net.Dialer{Timeout: connectTimeout}).DialContext
	}
	if _, err := o.TLS.config(); err != nil {
		return nil, err
	}
	if o.Config == nil {
		return r, nil
	}
	transport, err := rest.TransportFor(o.Config)
	if err != nil {
		return nil, err
	}
	base, _, err := rest.DefaultServerUrlFor(o.Config)
	if err != nil {
		return nil, err
	}
	r.api = &endpoint{transport: transport, base: strings.TrimRight(base.String(), "/")}
	// A template's host can be made of a Service's name, so there the Service must be read as it is now.
	if o.Watches != nil && o.URL == "" {
		r.services = watchServices(o.Watches)
	}
	return r, nil
}

func (r *routes) off() bool     { return r.URL == Off || (r.URL == "" && r.api == nil) }
func (r *routes) proxied() bool { return r.URL == "" && r.Proxy }

func (r *routes) to(ctx context.Context, key running.Key) (*endpoint, error) {
	if r.URL != "" {
		return r.byTemplate(ctx, key)
	}
	if _, err := r.checkService(ctx, key); err != nil {
		return nil, err
	}
	scheme := "http"
	if key.TLS {
		scheme = "https"
	}
	if r.Proxy {
		// The API server itself checks that the Service's address is that of a pod in its namespace.
		path := fmt.Sprintf("/api/v1/namespaces/%s/services/%s:%s:%s/proxy", key.Namespace, scheme, serviceName(key), restPort)
		return &endpoint{transport: r.api.transport, base: r.api.base + path, proxied: true}, nil
	}
	pod, err := r.readyPod(ctx, key)
	if err != nil {
		return nil, err
	}
	transport := r.newTransport()
	if key.TLS {
		if transport.TLSClientConfig, err = r.TLS.forPod(serviceName(key) + "." + key.Namespace); err != nil { // as the operator calls it
			return nil, errOwnTLS
		}
	}
	return &endpoint{transport: transport, base: scheme + "://" + pod.String()}, nil
}

// byTemplate trusts the administrator's word on where jobs are. But a host that is made of the job's
// name must have Flink's own Service behind it, and no gateway is led to an ExternalName.
func (r *routes) byTemplate(ctx context.Context, key running.Key) (*endpoint, error) {
	if r.api != nil {
		if external, err := r.checkService(ctx, key); external || (err != nil && r.URL.hostVaries()) {
			return nil, err
		}
	}
	transport := r.newTransport()
	transport.Proxy = http.ProxyFromEnvironment
	if strings.HasPrefix(string(r.URL), "https:") {
		var err error
		if transport.TLSClientConfig, err = r.TLS.config(); err != nil {
			return nil, errOwnTLS
		}
	}
	return &endpoint{transport: transport, base: r.URL.fill(key.Namespace, key.Deployment)}, nil
}

func (r *routes) newTransport() *http.Transport {
	// net/http would log what a job sends on an idle connection.
	return &http.Transport{DialContext: r.Dial, DisableKeepAlives: true, DisableCompression: true, MaxResponseHeaderBytes: 16 << 10}
}

// readyPod returns the address of a pod behind the Service. The Service's own address would also lead
// to the endpoints of an EndpointSlice that a tenant made, which can be anywhere. So only the slices
// of Kubernetes' controller count: it fills them from the selector, and undoes any change to them.
func (r *routes) readyPod(ctx context.Context, key running.Key) (netip.AddrPort, error) {
	var list struct {
		Items []endpointSlice `json:"items"`
	}
	query := url.Values{"labelSelector": {
		"kubernetes.io/service-name=" + serviceName(key) + ",endpointslice.kubernetes.io/managed-by=endpointslice-controller.k8s.io",
	}}
	if err := r.api.get(ctx, "/apis/discovery.k8s.io/v1/namespaces/"+key.Namespace+"/endpointslices?"+query.Encode(), maxOtherSize, &list); err != nil {
		return netip.AddrPort{}, cannotRead("endpointslices", err)
	}
	for _, slice := range list.Items {
		if pod, found := slice.readyPod(key.Namespace); found {
			return pod, nil
		}
	}
	return netip.AddrPort{}, errNotReady
}

type endpointSlice struct {
	Ports []struct {
		Name string `json:"name"`
		Port uint16 `json:"port"`
	} `json:"ports"`
	Endpoints []struct {
		Addresses  []string `json:"addresses"`
		Conditions struct {
			Ready *bool `json:"ready"`
		} `json:"conditions"`
		TargetRef struct {
			Kind      string `json:"kind"`
			Namespace string `json:"namespace"`
		} `json:"targetRef"`
	} `json:"endpoints"`
}

func (s endpointSlice) readyPod(namespace string) (netip.AddrPort, bool) {
	for _, port := range s.Ports {
		if port.Name != restPort {
			continue
		}
		for _, e := range s.Endpoints {
			if ready := e.Conditions.Ready; (ready != nil && !*ready) || len(e.Addresses) == 0 || e.TargetRef.Kind != "Pod" || e.TargetRef.Namespace != namespace {
				continue
			}
			// This leaves out host names, loopback, and the link-local addresses of cloud metadata.
			if address, err := netip.ParseAddr(e.Addresses[0]); err == nil && address.IsGlobalUnicast() {
				return netip.AddrPortFrom(address, port.Port), true
			}
		}
	}
	return netip.AddrPort{}, false
}

func cannotRead(resource string, err error) error {
	if errors.Is(err, statusError(http.StatusForbidden)) {
		return refusal("asking it takes the right to read " + resource + " in its namespace")
	}
	return fmt.Errorf("the API server did not give its %s", resource)
}

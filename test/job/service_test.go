// Package job_test has the webhook and the client for running jobs ask stand-ins for Flink, with a real
// API server. Nothing here dials anything but loopback.
package job_test

import (
	"context"
	"fmt"
	"net"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/flink-guard/flink-guard/internal/evidence/job"
	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/job/flinkrest"
)

var cp *controlplane.ControlPlane

func TestMain(m *testing.M) { controlplane.Main(m, &cp) }

const (
	flinksService = `{selector: {app: orders, component: jobmanager, type: flink-native-kubernetes}, ports: [{name: rest, port: 8081}]}`
	externalName  = `{type: ExternalName, externalName: other.invalid, selector: {app: orders, component: jobmanager}}`
	controller    = "endpointslice-controller.k8s.io"
)

// slice is an EndpointSlice. Its address is one for documentation, which only the test's own dialer ever sees.
type slice struct {
	manager, address, podNamespace string
	notReady                       bool
}

// ask sets a Service up, and returns the addresses that the client wanted. They all lead to one stand-in on loopback.
func ask(t *testing.T, options job.Options, service string, slices ...slice) (dialled []string, err error) {
	t.Helper()
	namespace := cp.Namespace(t)
	if service != "" {
		cp.Put(t.Context(), controlplane.Manifest(t, namespace, "{apiVersion: v1, kind: Service, metadata: {name: orders-rest}, spec: "+service+"}")).Must(t)
	}
	cp.Kubectl("apiVersion: v1\nkind: Endpoints\nmetadata: {name: orders-rest}", "create", "-n", namespace, "-f", "-").Must(t) // empty
	for i, s := range slices {
		if s.podNamespace == "" {
			s.podNamespace = namespace
		}
		cp.Put(t.Context(), controlplane.Manifest(t, namespace, fmt.Sprintf(`
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: orders-%d, labels: {kubernetes.io/service-name: orders-rest, endpointslice.kubernetes.io/managed-by: %s}}
addressType: IPv4
ports: [{name: rest, port: 8081}]
endpoints: [{addresses: [%s], conditions: {ready: %t}, targetRef: {kind: Pod, name: orders, namespace: %s}}]`,
			i, s.manager, s.address, !s.notReady, s.podNamespace))).Must(t)
	}

	standIn := httptest.NewServer(flinkrest.Job{})
	defer standIn.Close()
	var once sync.Once
	options.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		once.Do(func() { dialled = append(dialled, address) })
		return new(net.Dialer).DialContext(ctx, network, standIn.Listener.Addr().String())
	}
	if options.Config == nil {
		options.Config = cp.Config
	}
	client, err := job.New(options)
	require.NoError(t, err)
	if options.Watches != nil {
		go options.Watches.Run(t.Context())
		require.Eventually(t, options.Watches.Synced, time.Minute, 10*time.Millisecond)
	}
	_, err = client.RunningJob(t.Context(), running.Key{Namespace: namespace, Deployment: "orders", JobID: flinkrest.JobID})
	return dialled, err
}

var jobManager = slice{manager: controller, address: "192.0.2.10"}

func TestTheJobManagerBehindFlinksServiceIsAsked(t *testing.T) {
	headless := `{clusterIP: None, ` + flinksService[1:]
	for _, service := range []string{flinksService, headless} {
		dialled, err := ask(t, job.Options{}, service, slice{manager: "tenant", address: "192.0.2.66"}, jobManager)
		require.NoError(t, err)
		assert.Equal(t, []string{"192.0.2.10:8081"}, dialled)
	}
}

func TestWatchedServicesLeadWhereOnesThatAreReadDo(t *testing.T) {
	reader, err := kube.NewClient(cp.Config)
	require.NoError(t, err)
	for _, service := range []string{flinksService, "", "{type: ExternalName, externalName: other.invalid}", "{selector: {app: other}, ports: [{port: 8081}]}"} {
		want, wantErr := ask(t, job.Options{}, service, jobManager)
		got, err := ask(t, job.Options{Watches: kube.NewWatches(reader, zap.NewNop())}, service, jobManager)
		assert.Equal(t, want, got, service)
		assert.Equal(t, wantErr, err, service)
	}
}

func TestNobodyIsAskedWithoutAService(t *testing.T) {
	for _, options := range []job.Options{{}, {Proxy: true}, {URL: "http://{name}-rest.{namespace}.invalid:8081"}} {
		dialled, err := ask(t, options, "")
		assert.ErrorIs(t, err, lookup.ErrUnknown)
		assert.Empty(t, dialled)
	}
}

func TestAServiceThatLeadsElsewhereIsNotFollowed(t *testing.T) {
	for name, service := range map[string]string{
		"an ExternalName":  externalName,
		"no selector":      `{ports: [{name: rest, port: 8081}]}`,
		"another selector": `{selector: {app: billing, component: jobmanager}, ports: [{name: rest, port: 8081}]}`,
	} {
		dialled, err := ask(t, job.Options{}, service, jobManager)
		assert.ErrorContains(t, err, "not the one that Flink creates", name)
		assert.Empty(t, dialled, name)
		for _, options := range []job.Options{{Proxy: true}, {URL: "http://{name}-rest.{namespace}.invalid:8081"}} {
			dialled, err = ask(t, options, service)
			assert.ErrorContains(t, err, "not the one that Flink creates", name)
			assert.Empty(t, dialled, name)
		}
	}
}

// The first case is why no test with default settings can dial a cluster address: no controller makes slices here.
func TestOnlyAReadyPodOfTheNamespaceIsDialled(t *testing.T) {
	for name, slices := range map[string][]slice{
		"no slice":                   nil,
		"a tenant's slice":           {{manager: "tenant", address: "192.0.2.66"}},
		"a mirror of Endpoints":      {{manager: "endpointslicemirroring-controller.k8s.io", address: "192.0.2.66"}},
		"a pod of another namespace": {{manager: controller, address: "192.0.2.66", podNamespace: "billing"}},
		"a pod that is not ready":    {{manager: controller, address: "192.0.2.10", notReady: true}},
	} {
		dialled, err := ask(t, job.Options{}, flinksService, slices...)
		assert.ErrorContains(t, err, "no ready JobManager", name)
		assert.Empty(t, dialled, name)
	}
}

func TestAGatewayNeedsNoServiceButIsNotLedToAnExternalName(t *testing.T) {
	gateway := job.Options{URL: "http://127.0.0.1:1/{namespace}/{name}"}
	_, err := ask(t, gateway, "")
	assert.NoError(t, err)
	dialled, err := ask(t, gateway, externalName)
	assert.ErrorContains(t, err, "not the one that Flink creates")
	assert.Empty(t, dialled)
}

func TestMissingRightsAreNamed(t *testing.T) {
	nobody, err := cp.User("nobody")
	require.NoError(t, err)
	_, err = ask(t, job.Options{Config: nobody.Config}, flinksService)
	assert.ErrorContains(t, err, "the right to read services")

	reader := cp.Grant(t, "service-reader", "", "--verb=get", "--resource=services")
	controlplane.Eventually(t, func() error { return reader.Kubectl("", "get", "service", "kubernetes", "-n", "default").Err() })
	_, err = ask(t, job.Options{Config: reader.Config, Proxy: true}, flinksService)
	assert.ErrorContains(t, err, "the right to get services/proxy")
	_, err = ask(t, job.Options{Config: reader.Config}, flinksService)
	assert.ErrorContains(t, err, "the right to read endpointslices")
}

func TestTheServiceProxyOfAServiceWithoutEndpoints(t *testing.T) {
	_, err := ask(t, job.Options{Proxy: true}, flinksService)
	assert.EqualError(t, err, "it cannot be reached")
}

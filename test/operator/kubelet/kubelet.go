// Package kubelet stands in for the scheduler, the kubelet and cluster DNS. It runs each pod's init
// containers and its main container as local processes, each with a root folder of its own. Sidecars do not run.
// Of the project it imports only test/operator/image and test/controlplane.
package kubelet

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/image"
)

// HoldLabel on a namespace leaves pods pending: "taskmanager" for those alone, or "all".
const HoldLabel = "test.flink-guard.io/hold"

// Dir is the folder that the test bed's processes share.
type Dir string

// Path names a file in it.
func (d Dir) Path(elements ...string) string {
	return filepath.Join(append([]string{string(d)}, elements...)...)
}

// Buckets holds a folder for each bucket of an s3: path.
func (d Dir) Buckets() string { return d.Path("buckets") }

// Claim is the content of a PersistentVolumeClaim.
func (d Dir) Claim(namespace, name string) string { return d.Path("claims", namespace, name) }

// Out is what a namespace's pods see as /opt/flink/out.
func (d Dir) Out(namespace string) string { return d.Path("out", namespace) }

// Log is the output of a pod, or of the operator about the namespace if the name is "operator".
func (d Dir) Log(namespace, pod string) string { return d.Path("logs", namespace, pod+".log") }

// Hosts resolves the Services of every namespace.
func (d Dir) Hosts() string { return d.Path("hosts") }

// Kubelet runs the pods of one control plane.
type Kubelet struct {
	Client *controlplane.Client
	Images *image.Images
	Dir    Dir
	// Guard is the flink-guard binary, which is all that controlplane.GuardImage holds.
	Guard string

	mu       sync.Mutex
	pods     map[types.UID]*pod
	services map[types.NamespacedName]labels.Set
	network  int // the second byte of pod addresses, chosen so that two beds are unlikely to meet
	started  int
	running  sync.WaitGroup
}

// Run runs pods until the context ends, and returns once their processes have.
func (k *Kubelet) Run(ctx context.Context) {
	k.pods, k.services = map[types.UID]*pod{}, map[types.NamespacedName]labels.Set{}
	k.network = 1 + rand.IntN(250)
	k.change(func() {})
	var watches sync.WaitGroup
	watches.Go(func() { watch(ctx, k, "services", &corev1.Service{}, k.onService) })
	watches.Go(func() {
		watch(ctx, k, "pods", &corev1.Pod{}, func(object *corev1.Pod, gone bool) { k.onPod(ctx, object, gone) })
	})
	watches.Wait()
	k.running.Wait()
}

func watch[T runtime.Object](ctx context.Context, k *Kubelet, resource string, kind T, handle func(object T, gone bool)) {
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(k.Client.Clientset.CoreV1().RESTClient(), resource, "", fields.Everything()),
		ObjectType:    kind,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { handle(object.(T), false) },
			UpdateFunc: func(_, object any) { handle(object.(T), false) },
			DeleteFunc: func(object any) {
				if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
					object = missed.Obj
				}
				handle(object.(T), true)
			},
		},
	})
	informer.RunWithContext(ctx)
}

func (k *Kubelet) onService(service *corev1.Service, gone bool) {
	k.change(func() {
		name := types.NamespacedName{Namespace: service.Namespace, Name: service.Name}
		if k.services[name] = service.Spec.Selector; gone || len(service.Spec.Selector) == 0 {
			delete(k.services, name)
		}
	})
}

func (k *Kubelet) onPod(ctx context.Context, object *corev1.Pod, gone bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	p, known := k.pods[object.UID]
	ending := gone || object.DeletionTimestamp != nil
	switch {
	case known && ending:
		p.delete()
	case known:
		p.limit(object.Spec.ActiveDeadlineSeconds)
	case !known && !ending && object.Spec.NodeName == "":
		k.started++
		p = newPod(ctx, k, object, fmt.Sprintf("127.%d.%d.%d", k.network, k.started/250%250, k.started%250+1))
		k.pods[object.UID] = p
		k.running.Go(func() {
			p.run(ctx)
			k.change(func() { delete(k.pods, object.UID) })
		})
	}
}

// Resolve returns the address of a pod behind a Service.
func (k *Kubelet) Resolve(namespace, service string) (ip string, found bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.resolve(types.NamespacedName{Namespace: namespace, Name: service})
}

func (k *Kubelet) resolve(service types.NamespacedName) (ip string, found bool) {
	selector, exists := k.services[service]
	for p := range maps.Values(k.pods) {
		if exists && p.Namespace == service.Namespace && p.wanted.Err() == nil && selector.AsSelector().Matches(labels.Set(p.Labels)) {
			return p.ip, true
		}
	}
	return "", false
}

// change makes a change to pods or Services, and then rewrites the hosts files.
func (k *Kubelet) change(apply func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	apply()
	var shared strings.Builder
	for service := range k.services {
		if ip, found := k.resolve(service); found {
			fmt.Fprintf(&shared, "%s %s.%s\n", ip, service.Name, service.Namespace)
		}
	}
	hostname, _ := os.Hostname()
	write := func(path, ip string) {
		// A JobManager uploads its jar to localhost, so each pod's localhost is its own address.
		text := fmt.Appendf(nil, "%s %[1]s localhost %s\n%s", ip, hostname, &shared)
		if err := errors.Join(os.WriteFile(path+".new", text, 0o600), os.Rename(path+".new", path)); err != nil {
			slog.Error("writing a hosts file", "error", err)
		}
	}
	write(k.Dir.Hosts(), "127.0.0.1")
	for p := range maps.Values(k.pods) {
		if p.scheduled {
			write(p.hosts(), p.ip)
		}
	}
}

// Package bed runs the real Flink operator, kube-controller-manager and Flink behind the real
// webhook, all on loopback. It drives the product from outside and imports none of its packages.
package bed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	k8slabels "k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/flink-guard/flink-guard/test/controlplane"
	"github.com/flink-guard/flink-guard/test/operator/kubelet"
)

// JobJarURI is the test job, for a session job. An application finds it at any local: path.
const JobJarURI = "s3://jars/job.jar"

const rehearsedLabel = "test.flink-guard.io/rehearsed"

// Bed is a running test bed. Its Client is an administrator, whom the webhook judges.
type Bed struct {
	*controlplane.Client
	kubelet.Dir

	// Unjudged is an administrator whose writes get their defaults but are never denied.
	Unjudged *controlplane.Client
	// Rehearses says that changes are rehearsed in the namespaces that are made through this Bed.
	Rehearses bool

	url  string
	stop func() error
}

// Open attaches to the bed in the folder $FLINK_BED, or else starts one that Close stops.
func Open(ctx context.Context) (*Bed, error) {
	if dir := os.Getenv("FLINK_BED"); dir != "" {
		return attach(kubelet.Dir(dir), func() error { return nil })
	}
	dir, err := os.MkdirTemp("", "flink-bed-")
	if err != nil {
		return nil, err
	}
	b, err := Start(ctx, dir)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	stop := b.stop
	b.stop = func() error { return errors.Join(stop(), os.RemoveAll(dir)) }
	return b, nil
}

func attach(dir kubelet.Dir, stop func() error) (*Bed, error) {
	address, err := os.ReadFile(dir.Path("url"))
	if err != nil {
		return nil, fmt.Errorf("no test bed runs in %s: %w", dir, err)
	}
	judged, judgedErr := controlplane.Connect(dir.Path("clients"), dir.Path("kubeconfig"))
	unjudged, unjudgedErr := controlplane.Connect(dir.Path("clients"), dir.Path("kubeconfig-unjudged"))
	return &Bed{Client: judged, Dir: dir, Unjudged: unjudged, url: string(address), stop: stop}, errors.Join(judgedErr, unjudgedErr)
}

// Close stops the bed, unless another process started it.
func (b *Bed) Close() error { return b.stop() }

// RESTURL is the value for --flink-rest-url: a loopback address that leads to each JobManager.
func (b *Bed) RESTURL() string { return restURL(b.url) }

func restURL(base string) string { return base + "/rest/{namespace}/{name}" }

// REST calls a deployment's JobManager, with a POST if there is a body.
func (b *Bed) REST(ctx context.Context, namespace, deployment, path, body string) ([]byte, error) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	return call(ctx, method, b.url+"/rest/"+namespace+"/"+deployment+path, body)
}

// ReplaceWebhook moves the bed to another build of the webhook, with no moment in which none judges.
func (b *Bed) ReplaceWebhook(ctx context.Context, binary string) error {
	_, err := call(ctx, http.MethodPost, b.url+"/webhook?binary="+url.QueryEscape(binary), "")
	return err
}

func call(ctx context.Context, method, url, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s: %s: %.300s", url, response.Status, answer)
	}
	return answer, err
}

// Admit waits for one of the bed's places, which all who are attached to it share. There are three for each
// CPU, or as many as the file "places" in the bed's folder says. Closing the result gives the place back.
func (b *Bed) Admit(ctx context.Context) (io.Closer, error) {
	var place *os.File
	err := wait.PollUntilContextCancel(ctx, time.Second, false, func(context.Context) (_ bool, err error) {
		places := 3 * runtime.NumCPU()
		if text, err := os.ReadFile(b.Path("places")); err == nil {
			_, _ = fmt.Sscan(string(text), &places) // If it is no number, the default holds.
		}
		for i := range places {
			if place, err = os.Create(b.Path("clients", fmt.Sprint("place-", i))); err != nil {
				return false, err
			}
			if syscall.Flock(int(place.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
				return true, nil
			}
			if err := place.Close(); err != nil {
				return false, err
			}
		}
		return false, nil
	})
	return place, err
}

// NewNamespace creates a namespace with an account "flink" that has the rights that a job needs.
// A bucket of the same name is the namespace's to use.
func (b *Bed) NewNamespace(ctx context.Context, prefix string, labels map[string]string) (string, error) {
	name := fmt.Sprintf("%.40s-%s", prefix, rand.String(5))
	if b.Rehearses {
		labels = k8slabels.Merge(labels, k8slabels.Set{rehearsedLabel: "true"})
	}
	return name, errors.Join(b.CreateNamespace(ctx, name, labels), os.MkdirAll(b.Out(name), 0o750), os.MkdirAll(filepath.Join(b.Buckets(), name), 0o750))
}

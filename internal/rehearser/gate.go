package rehearser

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
)

// Path is where reviews are served, and the secret path lies below it.
const Path = "/rehearse"

// Gate lets through only the API server's calls. A review proves nothing of its sender, and a forged one would have
// any pod made. So the webhook configuration, which tenants cannot read, gives the API server a secret path.
func Gate(watches *kube.Watches, configuration string, serve http.HandlerFunc) http.HandlerFunc {
	var secret atomic.Pointer[string]
	from := kube.Collection{GroupVersionResource: admissionv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations"), Name: configuration}
	watches.Add(kube.NewFeed(watches, from, secretPath, kube.Sink[*string]{
		Put:    func(_ types.NamespacedName, path *string) { secret.Store(path) },
		Remove: func(types.NamespacedName) { secret.Store(nil) },
	}))
	return func(w http.ResponseWriter, r *http.Request) {
		if path := secret.Load(); path != nil && subtle.ConstantTimeCompare([]byte(*path), []byte(r.URL.Path)) == 1 {
			serve(w, r)
			return
		}
		w.Header().Set("Connection", "close") // or the server would wait for the body
		http.Error(w, "this is not the path in the webhook configuration", http.StatusForbidden)
	}
}

func secretPath(object []byte) (*string, error) {
	configuration, err := kube.Decode[struct {
		Webhooks []struct {
			ClientConfig struct {
				URL     string `json:"url"`
				Service struct {
					Path string `json:"path"`
				} `json:"service"`
			} `json:"clientConfig"`
		} `json:"webhooks"`
	}](object)
	for _, webhook := range configuration.Webhooks {
		if address, err := url.Parse(webhook.ClientConfig.URL + webhook.ClientConfig.Service.Path); err == nil && strings.HasPrefix(address.Path, Path+"/") {
			return &address.Path, nil
		}
	}
	return nil, err
}

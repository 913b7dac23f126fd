package rehearser

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
)

// writeTimeout allows for other webhooks, which a new pod has to pass.
const writeTimeout = 5 * time.Second

type apiServer struct {
	reader *kube.Client
	writer *rest.RESTClient
}

func newAPIServer(config *rest.Config, reader *kube.Client) (*apiServer, error) {
	config = dynamic.ConfigFor(config)
	config.QPS = -1 // The limits on pods bound the writes.
	writer, err := rest.UnversionedRESTClientFor(config)
	return &apiServer{reader: reader, writer: writer}, err
}

func (a *apiServer) send(ctx context.Context, method, namespace, plural, name string, object any) error {
	body, err := json.Marshal(object)
	if err != nil {
		return err
	}
	contentType := "application/json"
	if method == http.MethodPatch {
		contentType = string(types.MergePatchType)
	}
	return a.writer.Verb(method).AbsPath("/api/v1/namespaces", namespace, plural, name).
		SetHeader("Content-Type", contentType).Body(body).WarningHandler(rest.NoWarnings{}).Do(ctx).Error()
}

// eventsOf gives a pod's Events, oldest first. Without them the pod is judged by its status.
func (a *apiServer) eventsOf(ctx context.Context, pod *corev1.Pod) (events []corev1.Event) {
	from := kube.Core("events", pod.Namespace, "")
	from.Fields = "involvedObject.uid=" + string(pod.UID)
	_, _ = a.reader.List(ctx, from, func(object []byte) {
		var event corev1.Event
		if json.Unmarshal(object, &event) == nil {
			events = append(events, event)
		}
	})
	slices.SortStableFunc(events, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
	return events
}

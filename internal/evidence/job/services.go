package job

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/internal/evidence/kube"
	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

const serviceSuffix = "-rest"

func serviceName(key running.Key) string { return key.Deployment + serviceSuffix }

// service is all that is read of one.
type service struct {
	Spec struct {
		Type     string `json:"type"`
		Selector struct {
			App       string `json:"app"`
			Component string `json:"component"`
		} `json:"selector"`
	} `json:"spec"`
}

// services mirrors those that may be a job's, which spares each question to a job a call to the API server.
type services struct {
	feed   *kube.Feed[service]
	byName sync.Map
}

func watchServices(watches *kube.Watches) *services {
	s := &services{}
	s.feed = kube.NewFeed(watches, kube.Core("services", "", ""), kube.Decode[service], kube.Sink[service]{
		Put: func(key types.NamespacedName, found service) {
			if strings.HasSuffix(key.Name, serviceSuffix) {
				s.byName.Store(key, found)
			}
		},
		Remove: func(key types.NamespacedName) { s.byName.Delete(key) },
	})
	watches.Add(s.feed)
	return s
}

// checkService passes only a Service that selects the job's own JobManager. external says that it is an ExternalName.
func (r *routes) checkService(ctx context.Context, key running.Key) (external bool, err error) {
	found, err := r.service(ctx, key)
	switch spec := found.Spec; {
	case err != nil:
		return false, err
	case spec.Type == "ExternalName":
		return true, errForeign
	case spec.Selector.App != key.Deployment || spec.Selector.Component != "jobmanager":
		return false, errForeign
	}
	return false, nil
}

// service fails with lookup.ErrUnknown if the job has none.
func (r *routes) service(ctx context.Context, key running.Key) (found service, err error) {
	if r.services != nil && r.services.feed.Stale() == nil {
		if watched, exists := r.services.byName.Load(types.NamespacedName{Namespace: key.Namespace, Name: serviceName(key)}); exists {
			return watched.(service), nil
		}
		return found, lookup.ErrUnknown
	}
	switch err = r.api.get(ctx, "/api/v1/namespaces/"+key.Namespace+"/services/"+serviceName(key), maxOtherSize, &found); {
	case errors.Is(err, statusError(http.StatusNotFound)):
		return found, lookup.ErrUnknown
	case err != nil:
		return found, cannotRead("services", err)
	}
	return found, nil
}

package kube

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/flink-guard/flink-guard/pkg/flink/namespace"
)

// Action is something that RBAC can allow. An empty Namespace means cluster-wide.
type Action struct {
	Verb        string `json:"verb"`
	Group       string `json:"group"`
	Resource    string `json:"resource"`
	Subresource string `json:"subresource"`
	Namespace   string `json:"namespace"`
	Name        string `json:"name"`
}

// May asks the API server whether a ServiceAccount may do something. Nothing is stored.
func (c *Client) May(ctx context.Context, in, account string, action Action) (bool, error) {
	user, groups := namespace.Identity(in, account)
	answer, err := c.Create(ctx, accessReviews, false, map[string]any{
		"apiVersion": accessReviews.GroupVersion().String(), "kind": "SubjectAccessReview",
		"spec": map[string]any{"user": user, "groups": groups, "resourceAttributes": action},
	})
	if err != nil {
		return false, err
	}
	review, err := Decode[struct {
		Status struct {
			Allowed bool `json:"allowed"`
		} `json:"status"`
	}](answer)
	return review.Status.Allowed, err
}

var accessReviews = Collection{GroupVersionResource: schema.GroupVersionResource{Group: "authorization.k8s.io", Version: "v1", Resource: "subjectaccessreviews"}}

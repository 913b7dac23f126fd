package admission

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

const (
	reviewVersion = "admission.k8s.io/v1"
	reviewKind    = "AdmissionReview"
	// scaling is the operation of a write to the scale subresource, which the API server calls an update.
	scaling admissionv1.Operation = "SCALE"
)

// review is the part of an AdmissionReview that is read, with its objects as T.
type review[T any] struct {
	APIVersion string `json:"apiVersion"`
	Request    struct {
		header
		Object    T `json:"object"`
		OldObject T `json:"oldObject"`
	} `json:"request"`
}

type header struct {
	UID  types.UID `json:"uid"`
	Kind struct {
		Kind api.Kind `json:"kind"`
	} `json:"kind"`
	Resource struct {
		Group string `json:"group"`
	} `json:"resource"`
	SubResource string                `json:"subResource"`
	Name        string                `json:"name"`
	Namespace   string                `json:"namespace"`
	Operation   admissionv1.Operation `json:"operation"`
	UserInfo    struct {
		Username string `json:"username"`
	} `json:"userInfo"`
	DryRun  bool `json:"dryRun"`
	Options struct {
		FieldManager      string                     `json:"fieldManager"`
		PropagationPolicy metav1.DeletionPropagation `json:"propagationPolicy"`
	} `json:"options"`
}

// request is a decoded review. Its objects alias the body, so it must not outlive the call.
type request struct {
	header
	object, old       *api.Resource
	objectErr, oldErr error // why one of them is nil though it was sent

	replicas, oldReplicas int64 // when scaling

	breaksGlass bool
}

// decodeRequest reads the review and both its objects in one pass.
func decodeRequest(body []byte) (*request, error) {
	var r review[*api.Resource]
	if json.Unmarshal(body, &r, api.DecodeOptions) != nil {
		return decodeApart(body)
	}
	req := &request{header: r.Request.header, object: r.Request.Object, old: r.Request.OldObject}
	for _, resource := range [...]*api.Resource{req.object, req.old} {
		if resource != nil {
			resource.Attach(body)
		}
	}
	return req, req.complete(r.APIVersion, body)
}

// decodeApart decodes the review and its objects separately, to find out which of them is broken.
func decodeApart(body []byte) (*request, error) {
	var r review[*jsontext.Value]
	if err := json.Unmarshal(body, &r, api.DecodeOptions); err != nil {
		return nil, fmt.Errorf("the body is not an AdmissionReview: %w", err)
	}
	req := &request{header: r.Request.header}
	if object := r.Request.Object; object != nil {
		req.object, req.objectErr = api.Decode(*object)
	}
	if old := r.Request.OldObject; old != nil {
		req.old, req.oldErr = api.Decode(*old)
	}
	return req, req.complete(r.APIVersion, body)
}

// complete checks that the request has what its operation needs, and fills in the kind, namespace and name.
func (req *request) complete(apiVersion string, body []byte) error {
	switch {
	case apiVersion != reviewVersion:
		return errors.New("the body is not an AdmissionReview of " + reviewVersion)
	case req.UID == "" || req.Kind.Kind == "" || req.Operation == "":
		return errors.New("the review has no request with a uid, a kind and an operation")
	case req.Resource.Group != api.Group:
		return nil
	case req.SubResource == "scale":
		return req.completeScale(body)
	}
	hasObject, hasOld := req.object != nil || req.objectErr != nil, req.old != nil || req.oldErr != nil
	if req.isFlink() && (hasObject != (req.Operation != admissionv1.Delete) || hasOld != (req.Operation != admissionv1.Create)) {
		return errors.New("a CREATE carries an object, a DELETE an oldObject, and an UPDATE both")
	}
	for _, r := range [...]*api.Resource{req.object, req.old} {
		if r != nil {
			r.Kind, r.Metadata.Namespace = req.Kind.Kind, cmp.Or(r.Metadata.Namespace, req.Namespace)
			req.Name = cmp.Or(req.Name, r.Metadata.Name, r.Metadata.GenerateName) // a collection's deletion names nothing
		}
	}
	return nil
}

// completeScale reads the two Scale objects. The API server leaves out a count of zero.
func (req *request) completeScale(body []byte) error {
	var r review[struct {
		Spec struct {
			Replicas int64 `json:"replicas"`
		} `json:"spec"`
	}]
	if err := json.Unmarshal(body, &r, api.DecodeOptions); err != nil {
		return fmt.Errorf("the review does not carry a Scale: %w", err)
	}
	req.Kind.Kind, req.Operation, req.SubResource = api.KindDeployment, scaling, "" // no other kind can be scaled
	req.replicas, req.oldReplicas = r.Request.Object.Spec.Replicas, r.Request.OldObject.Spec.Replicas
	return nil
}

var operations = []admissionv1.Operation{admissionv1.Create, admissionv1.Update, admissionv1.Delete, scaling}

// isFlink reports whether the request is a write to a Flink resource, other than to its status.
func (req *request) isFlink() bool {
	return req.Resource.Group == api.Group && req.SubResource == "" &&
		slices.Contains(api.Kinds, req.Kind.Kind) && slices.Contains(operations, req.Operation)
}

func (req *request) ref() api.Ref {
	return api.Ref{Kind: req.Kind.Kind, Namespace: req.Namespace, Name: req.Name}
}

// breakGlassReason is the value of the break-glass annotation.
func (req *request) breakGlassReason() string {
	if r := cmp.Or(req.object, req.old); r != nil && req.objectErr == nil {
		return r.Annotations().BreakGlass
	}
	return ""
}

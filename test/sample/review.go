package sample

import (
	"maps"
	"strings"
)

// UID and User identify every sample review and its author.
const (
	UID  = "5d0c7a52-91be-4e07-a6f3-c28b40d9e713"
	User = "system:serviceaccount:delivery:pipeline"
)

// Body is a named admission review.
type Body struct {
	Name string
	JSON []byte
}

// Bodies are the three reviews that the speed targets speak of: a 2 KB
// creation, and image changes of 28 KB and 330 KB.
func Bodies() []Body {
	return []Body{
		{"small", Create(Small("tracking"))},
		{"typical", Update(Running(Typical("tracking")), NewImage)},
		{"large", Update(Running(Large("tracking")), NewImage)},
	}
}

// Status is what the operator writes once the first deployment of o is stable.
func Status(o Object) Object {
	recorded := Edited(At(o, "spec"), func(spec Object) {
		if job, ok := spec["job"].(Object); ok {
			job["upgradeMode"] = "stateless" // how the job was started, not what its author asked for
		}
	})
	record := string(JSON(Object{"spec": recorded, "resource_metadata": Object{"apiVersion": apiVersion, "firstDeployment": true}}))
	status := Object{
		"lifecycleState":     "STABLE",
		"observedGeneration": 1.0,
		"jobStatus": Object{
			"jobId": "7be41c09d3a2485f9c60e1b7a4d85f32", "jobName": "parcel-tracking", "state": "RUNNING",
			"startTime": "1790000000000", "updateTime": "1790000042000",
			"checkpointInfo": Object{"lastPeriodicCheckpointTimestamp": 0.0},
			"savepointInfo":  Object{"lastPeriodicSavepointTimestamp": 0.0, "savepointHistory": []any{}},
		},
		"reconciliationStatus": Object{
			"state": "DEPLOYED", "reconciliationTimestamp": 1790000000000.0,
			"lastReconciledSpec": record, "lastStableSpec": record,
		},
	}
	if o["kind"] == "FlinkDeployment" {
		status["jobManagerDeploymentStatus"] = "READY"
		status["clusterInfo"] = Object{"flink-version": "1.20.2", "total-cpu": "7.0", "total-memory": "15032385536"}
	}
	return status
}

// Running is o as the API server holds it after kubectl applied it and the
// operator brought it up.
func Running(o Object) Object {
	return Edited(o, func(live Object) {
		RecordApplied(live)
		live["status"] = Status(o)
		stamp(live)
		meta := At(live, "metadata")
		meta["resourceVersion"] = "80412377"
		meta["finalizers"] = []any{"flinkdeployments.flink.apache.org/finalizer"}
		meta["managedFields"] = []any{
			managed("kubectl-client-side-apply", Object{"metadata": o["metadata"], "spec": o["spec"]}),
			managed("flink-operator", Object{"metadata": Object{"finalizers": nil}}),
			managed("flink-operator", Object{"status": live["status"]}),
		}
	})
}

// RecordApplied adds the copy of o that kubectl apply keeps in an annotation.
func RecordApplied(o Object) {
	annotations := Object{"kubectl.kubernetes.io/last-applied-configuration": string(JSON(o)) + "\n"}
	others, _ := At(o, "metadata")["annotations"].(Object)
	maps.Copy(annotations, others)
	At(o, "metadata")["annotations"] = annotations
}

// stamp adds what the API server gives every object.
func stamp(o Object) {
	meta := At(o, "metadata")
	meta["uid"] = "e93f6b10-27c4-4d8a-b5e1-0a7c3f92d846"
	meta["generation"] = 1.0
	meta["creationTimestamp"] = "2026-09-21T14:13:20Z"
}

func managed(manager string, owned Object) Object {
	return Object{
		"manager": manager, "operation": "Update", "apiVersion": apiVersion,
		"time": "2026-09-21T14:13:20Z", "fieldsType": "FieldsV1", "fieldsV1": fieldSet(owned),
	}
}

func fieldSet(value any) Object {
	set := Object{}
	if fields, ok := value.(Object); ok {
		set["."] = Object{}
		for name, child := range fields {
			set["f:"+name] = fieldSet(child)
		}
	}
	return set
}

// Create is the review of creating o.
func Create(o Object) []byte { return Review("CREATE", Edited(o, stamp), nil) }

// Update is the review of applying edit to old.
func Update(old Object, edit func(Object)) []byte { return Review("UPDATE", Edited(old, edit), old) }

// Delete is the review of deleting old.
func Delete(old Object) []byte { return Review("DELETE", nil, old) }

// Scale is the review of scaling the named FlinkDeployment. Like the API
// server, it leaves out a count of zero.
func Scale(name string, from, to int) []byte {
	scale := func(replicas int) Object {
		spec := Object{}
		if replicas != 0 {
			spec["replicas"] = replicas
		}
		return Object{"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": Object{"name": name, "namespace": Namespace}, "spec": spec}
	}
	return Review("UPDATE", scale(to), scale(from))
}

// Review is an AdmissionReview with its members in the API server's order.
func Review(operation string, object, old Object) []byte {
	subject := object
	if subject == nil {
		subject = old
	}
	kind := subject["kind"].(string)
	group, version, _ := strings.Cut(subject["apiVersion"].(string), "/")
	gvk := Object{"group": group, "version": version, "kind": kind}
	gvr := Object{"group": group, "version": version, "resource": strings.ToLower(kind) + "s"}
	subResource := ""
	if kind == "Scale" {
		gvr = Object{"group": "flink.apache.org", "version": "v1beta1", "resource": "flinkdeployments"}
		subResource = "scale"
	}
	type request struct {
		UID             string `json:"uid"`
		Kind            Object `json:"kind"`
		Resource        Object `json:"resource"`
		SubResource     string `json:"subResource,omitempty"`
		RequestKind     Object `json:"requestKind"`
		RequestResource Object `json:"requestResource"`
		Name            any    `json:"name,omitempty"`
		Namespace       any    `json:"namespace"`
		Operation       string `json:"operation"`
		UserInfo        Object `json:"userInfo"`
		Object          Object `json:"object"`
		OldObject       Object `json:"oldObject"`
		DryRun          bool   `json:"dryRun"`
		Options         Object `json:"options"`
	}
	meta := At(subject, "metadata")
	return JSON(struct {
		Kind       string  `json:"kind"`
		APIVersion string  `json:"apiVersion"`
		Request    request `json:"request"`
	}{"AdmissionReview", "admission.k8s.io/v1", request{
		UID: UID, Kind: gvk, Resource: gvr, SubResource: subResource, RequestKind: gvk, RequestResource: gvr,
		Name: meta["name"], Namespace: meta["namespace"], Operation: operation, Object: object, OldObject: old,
		UserInfo: Object{
			"username": User, "uid": "1f8e4c37-60ad-4b92-8e55-d7a09b3c6f24",
			"groups": []any{"system:serviceaccounts", "system:serviceaccounts:delivery", "system:authenticated"},
		},
		Options: Object{"apiVersion": "meta.k8s.io/v1", "fieldManager": "kubectl-client-side-apply", "fieldValidation": "Strict"},
	}})
}

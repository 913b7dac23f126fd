package namespace

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/lookup"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// Reference is an object that a pod cannot start without.
type Reference struct {
	Ref
	// Key is one that the object must have, or empty.
	Key   string
	Part  pod.Part
	Below string
}

// References lists what a pod refers to, leaving out what it marks optional and what Flink or Kubernetes creates.
func References(w *workload.Workload, p *pod.Pod) []Reference {
	l := &referenceList{w: w, cluster: w.ClusterName()}
	mounted := map[string]bool{}
	for container := range p.Containers() {
		for _, mount := range container.VolumeMounts {
			mounted[mount.Name] = true
		}
		l.addVariables(container, container == p.Main())
	}
	l.below = ""
	for i := range p.Spec.Volumes {
		// The kubelet sets up only the volumes that are mounted, but the scheduler waits for every claim.
		if v := &p.Spec.Volumes[i]; mounted[v.Name] || v.PersistentVolumeClaim != nil {
			l.addVolume(v)
		}
	}
	for _, secret := range p.Spec.ImagePullSecrets {
		l.part = pod.Part{List: pod.PullSecrets, Name: secret.Name}
		l.add(Secret, secret.Name, nil)
	}
	return l.all
}

type referenceList struct {
	w       *workload.Workload
	cluster string
	part    pod.Part
	below   string
	all     []Reference
}

func (l *referenceList) add(kind, name string, optional *bool, items ...corev1.KeyToPath) {
	prefix, ofCluster := strings.CutSuffix(name, "-"+l.cluster)
	generated := ofCluster && slices.Contains([]string{"flink-config", "pod-template", "hadoop-config", "kerberos-keytab", "kerberos-krb5conf"}, prefix)
	if name == "" || (optional != nil && *optional) || generated || name == "kube-root-ca.crt" || l.w.Resource.Unresolved(name) {
		return
	}
	reference := Reference{Ref: Ref{kind, l.w.Resource.Metadata.Namespace, name}, Part: l.part, Below: l.below}
	l.all = append(l.all, reference)
	for _, item := range items {
		if reference.Key = item.Key; item.Key != "" && !l.w.Resource.Unresolved(item.Key) {
			l.all = append(l.all, reference)
		}
	}
}

func (l *referenceList) addVariables(container *corev1.Container, isMain bool) {
	for _, variable := range container.Env {
		if l.part, l.below = (pod.Part{List: pod.Containers, Name: container.Name}), "env"; isMain {
			l.part = pod.Part{List: pod.Variables, Name: variable.Name}
		}
		switch from := variable.ValueFrom; {
		case from == nil:
		case from.SecretKeyRef != nil:
			l.add(Secret, from.SecretKeyRef.Name, from.SecretKeyRef.Optional, corev1.KeyToPath{Key: from.SecretKeyRef.Key})
		case from.ConfigMapKeyRef != nil:
			l.add(ConfigMap, from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional, corev1.KeyToPath{Key: from.ConfigMapKeyRef.Key})
		}
	}
	l.part, l.below = pod.Part{List: pod.Containers, Name: container.Name}, "envFrom"
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			l.add(Secret, from.SecretRef.Name, from.SecretRef.Optional)
		}
		if from.ConfigMapRef != nil {
			l.add(ConfigMap, from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		}
	}
}

func (l *referenceList) addVolume(v *corev1.Volume) {
	switch l.part = (pod.Part{List: pod.Volumes, Name: v.Name}); {
	case v.PersistentVolumeClaim != nil:
		l.add(Claim, v.PersistentVolumeClaim.ClaimName, nil)
	case v.Secret != nil:
		l.add(Secret, v.Secret.SecretName, v.Secret.Optional, v.Secret.Items...)
	case v.ConfigMap != nil:
		l.add(ConfigMap, v.ConfigMap.Name, v.ConfigMap.Optional, v.ConfigMap.Items...)
	case v.Projected != nil:
		for _, source := range v.Projected.Sources {
			if source.Secret != nil {
				l.add(Secret, source.Secret.Name, source.Secret.Optional, source.Secret.Items...)
			}
			if source.ConfigMap != nil {
				l.add(ConfigMap, source.ConfigMap.Name, source.ConfigMap.Optional, source.ConfigMap.Items...)
			}
		}
	}
}

// Find looks an object up in the source for its kind.
func Find(e *lookup.Evidence, ref Ref) (Object, lookup.Outcome) {
	if ref.Kind == Secret || ref.Kind == ConfigMap {
		return AskData.Ask(e, ref)
	}
	return AskObject.Ask(e, ref)
}

package pod

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// The volumes that Flink and the operator add, and that start empty.
const (
	ArtifactsVolume = "user-artifacts-volume"
	UserLibVolume   = "user-lib-dir"
)

// UserLibDir is the directory whose jars Flink puts on the job's class path.
const UserLibDir = "/opt/flink/usrlib"

func (b *builder) mount(name, path string, source corev1.VolumeSource) {
	b.Spec.Volumes = append(b.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	b.main.VolumeMounts = append(b.main.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: path})
}

func configMap(name string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
}

func secret(name string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}
}

var emptyDir = corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}

func (b *builder) addVolumes() {
	name, isJobManager, standalone := b.w.ClusterName(), b.role == workload.JobManager, b.w.Spec.Standalone()
	b.Spec.Volumes, b.main.VolumeMounts = slices.Grow(b.Spec.Volumes, 3), slices.Grow(b.main.VolumeMounts, 3)
	if isJobManager && MountsArtifacts(b.w) != truth.No {
		b.mount(ArtifactsVolume, b.text("user.artifacts.base-dir", "/opt/flink/artifacts"), emptyDir)
	}
	for _, e := range b.entries("kubernetes.secrets") {
		b.mount(e.name+"-volume", e.text, secret(e.name))
		b.from(e.key, Part{Volumes, e.name + "-volume"})
	}
	b.addHadoopAndKerberos(name)
	b.mount("flink-config-volume", b.text("kubernetes.flink.conf.dir", "/opt/flink/conf"), configMap("flink-config-"+name))
	if isJobManager && !standalone && hasTemplate(b.w, workload.TaskManager) {
		b.mount("pod-template-volume", "/opt/flink/pod-template", configMap("pod-template-"+name))
	}
	inUserLib := func(m corev1.VolumeMount) bool { return strings.HasPrefix(m.MountPath, UserLibDir) }
	if isJobManager && standalone && b.w.Spec.Job != nil && !slices.ContainsFunc(b.main.VolumeMounts, inUserLib) &&
		(b.w.Spec.Job.JarURI != nil || b.get("pipeline.classpaths").IsSet()) {
		b.mount(UserLibVolume, UserLibDir, emptyDir)
	}
	b.Incomplete = b.Incomplete || b.w.Config.Literal(claimsKey).IsSet()
}

// MountsArtifacts reports whether the JobManager gets ArtifactsVolume, which came with the Flink inside operator 1.10.
func MountsArtifacts(w *workload.Workload) truth.Value { return w.Operator.AtLeast(1, 10) }

// hasTemplate reports whether Flink is given a template file for the role.
func hasTemplate(w *workload.Workload, role *workload.Role) bool {
	p := role.In(w.Spec)
	return w.Spec.PodTemplate.Given() || p.PodTemplate.Given() || templateFile(w, role).IsSet() || len(otherResources(p).Requests)+len(otherResources(p).Limits) > 0
}

func (b *builder) addHadoopAndKerberos(cluster string) {
	enabled := func(decorator config.Setting) bool { return b.w.Spec.Standalone() || !b.get(decorator).Is("false") }
	if v := b.get("kubernetes.hadoop.conf.config-map.name"); v.IsGiven() && enabled("kubernetes.decorator.hadoop-conf-mount.enabled") {
		const volume, dir = "hadoop-config-volume", "/opt/hadoop/conf"
		b.mount(volume, dir, configMap(strings.TrimSpace(v.Text)))
		b.from(v.Key, Part{Volumes, volume})
		b.main.Env = append(b.main.Env, corev1.EnvVar{Name: "HADOOP_CONF_DIR", Value: dir})
	}
	const kerberos = "kubernetes.decorator.kerberos-mount.enabled"
	if b.get("security.kerberos.login.keytab").IsGiven() && b.get("security.kerberos.login.principal").IsGiven() && enabled(kerberos) {
		b.mount("kerberos-keytab-volume", "/opt/kerberos/kerberos-keytab", secret("kerberos-keytab-"+cluster))
	}
	if b.get("security.kerberos.krb5-conf.path").IsGiven() && enabled(kerberos) {
		b.mount("kerberos-krb5conf-volume", "/etc/krb5.conf", configMap("kerberos-krb5conf-"+cluster))
		b.main.VolumeMounts[len(b.main.VolumeMounts)-1].SubPath = "krb5.conf"
	}
}

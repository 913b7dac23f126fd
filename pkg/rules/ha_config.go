package rules

import (
	"cmp"

	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/pod"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/truth"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

var haConfig = rule.Rule{
	ID:      "ha-config",
	Class:   rule.Invalid,
	Summary: "high availability that cannot start",
	Why: "Flink reads any `high-availability.type` other than `none`, `kubernetes` or `zookeeper` as a class name, so `false` or `k8s` crashes the JobManager. " +
		"It also crashes without a storage dir, or with ZooKeeper and no quorum. The operator checks none of this. " +
		"Operators up to 1.15 start a standalone application that has HA with `--host`, which Flink 2 hands to the job. That only warns, as many jobs ignore it.",
	Fix: "Use a known type and set `high-availability.storageDir`.",
	On:  workload.Clusters,
	// The default storage dir is made from the checkpoint dir, so fixing that one fixes both.
	SupersededBy: []string{storageURI.ID, ignoredStateKey.ID},
	Check: func(s *rule.Subject, r *rule.Reporter) {
		ha := s.HA()
		if ha.Kind == workload.HAInvalid {
			r.AtValue(ha.Type).OfValue(ha.Type.Text).Problem("%s is neither a type of high availability that %s knows nor a class name", ha.Type, thisFlink(s.Workload)).
				Fix("use %s, zookeeper or none", s.KubernetesHAType()).
				UnsureUnless(!ha.Type.IsBlank() || s.Version.AtLeast(2, 0))
		}
		if ha.On() != truth.Yes || ha.Vendor {
			return
		}
		checkHostArgument(s, r)
		if dir := s.Config.Get(config.HAStorageDir); dir.IsBlank() {
			r.AtValue(dir).Problem("high availability cannot start without a storage dir").
				Fix("set it to a durable directory, such as s3://bucket/ha/%s", cmp.Or(redact.Plain(s.Resource.Metadata.Namespace), "namespace")).
				CausedBy(s.FieldOf(s.Config.AsOperatorReads(config.CheckpointDir))).UnsureUnless(ha.Kind != workload.HACustom && !mayBeFilled(s))
		}
		if quorum := s.Config.Get(config.ZooKeeperQuorum); ha.Kind == workload.HAZooKeeper && quorum.IsBlank() {
			r.AtValue(quorum).Problem("ZooKeeper high availability needs a quorum").Fix("set it to the servers, as host:port,host:port")
		}
	},
}

// checkHostArgument leaves session clusters alone, as their start script still takes the address.
func checkHostArgument(s *rule.Subject, r *rule.Reporter) {
	if !s.Is(workload.Application) || !s.Spec.Standalone() || !s.Version.AtLeast(2, 0) || s.Operator.AtLeast(1, 16) == truth.Yes || s.OnVendor() {
		return
	}
	const passes = "with high availability, operators up to 1.15 pass --host and the pod's address, which Flink 2 "
	report := func() rule.Report { return r.At("mode").WarnByDefault().UnsureUnless(s.Operator.Version().Known()) }
	if n, _ := s.JobManagers(); n > 1 {
		report().Problem(passes + "hands to the job; all JobManagers then go by one address, and a standby may get the leader's calls").
			Fix("use 1 JobManager, or operator 1.16")
	} else if !pod.Within(workload.ParseLocation(pod.JarURI(s.Workload)).Path, "/opt/flink/examples") { // Flink's examples ignore them
		report().Problem(passes + "hands to the job as its first two arguments; a job that does not expect them fails").
			Fix("make the job ignore them, or use operator 1.16")
	}
}

// mayBeFilled reports whether the defaults could derive a storage dir once the file's placeholders are filled in.
func mayBeFilled(s *rule.Subject) bool {
	return s.Config.Get(config.CheckpointDir).IsUnknown() || s.Resource.Unresolved(s.Resource.Metadata.Namespace)
}

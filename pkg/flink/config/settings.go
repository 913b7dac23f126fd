package config

import "strings"

// Setting names a configuration option by any spelling that Flink reads for it.
// Where versions differ, the constants use the spelling that all of them read.
type Setting string

// Checkpoints and state.
const (
	CheckpointDir       Setting = "state.checkpoints.dir"
	SavepointDir        Setting = "state.savepoints.dir"
	CheckpointStorage   Setting = "state.checkpoint-storage"
	CheckpointInterval  Setting = "execution.checkpointing.interval"
	CheckpointTimeout   Setting = "execution.checkpointing.timeout"
	CheckpointMinPause  Setting = "execution.checkpointing.min-pause"
	CheckpointMode      Setting = "execution.checkpointing.mode"
	CheckpointRetention Setting = "execution.checkpointing.externalized-checkpoint-retention"
	CheckpointSubdir    Setting = "state.checkpoints.create-subdir"
	StateBackend        Setting = "state.backend"
	Incremental         Setting = "state.backend.incremental"
	RestorePath         Setting = "execution.savepoint.path"
	IgnoreUnclaimed     Setting = "execution.savepoint.ignore-unclaimed-state"
	RestartStrategy     Setting = "restart-strategy"
	FixedJobID          Setting = "$internal.pipeline.job-id"
)

// High availability.
const (
	HAType          Setting = "high-availability"
	HAStorageDir    Setting = "high-availability.storageDir"
	ZooKeeperQuorum Setting = "high-availability.zookeeper.quorum"
	ZooKeeperRoot   Setting = "high-availability.zookeeper.path.root"
)

// Parallelism and scheduling.
const (
	DefaultParallelism Setting = "parallelism.default"
	MaxParallelism     Setting = "pipeline.max-parallelism"
	VertexOverrides    Setting = "pipeline.jobvertex-parallelism-overrides"
	TaskSlots          Setting = "taskmanager.numberOfTaskSlots"
	RuntimeMode        Setting = "execution.runtime-mode"
	Scheduler          Setting = "jobmanager.scheduler"
	SchedulerMode      Setting = "scheduler-mode"
)

// Kubernetes and security.
const (
	ServiceAccount  Setting = "kubernetes.service-account"
	RESTExposure    Setting = "kubernetes.rest-service.exposed.type"
	RESTAnnotations Setting = "kubernetes.rest-service.annotations"
	InternalTLS     Setting = "security.ssl.internal.enabled"
	RESTTLS         Setting = "security.ssl.rest.enabled"
	RESTMutualTLS   Setting = "security.ssl.rest.authentication-enabled"
)

// The operator and its autoscaler.
const (
	LastStateFallback   Setting = "kubernetes.operator.job.upgrade.last-state-fallback.enabled"
	LastStateCancel     Setting = "kubernetes.operator.job.upgrade.last-state.job-cancel.enabled"
	MaxCheckpointAge    Setting = "kubernetes.operator.job.upgrade.last-state.max.allowed.checkpoint.age"
	Rollback            Setting = "kubernetes.operator.deployment.rollback.enabled"
	HealthCheck         Setting = "kubernetes.operator.cluster.health-check.enabled"
	DeploymentRecovery  Setting = "kubernetes.operator.jm-deployment-recovery.enabled"
	InPlaceScaling      Setting = "kubernetes.operator.job.upgrade.inplace-scaling.enabled"
	SavepointFormat     Setting = "kubernetes.operator.savepoint.format.type"
	MergeArraysByName   Setting = "kubernetes.operator.pod-template.merge-arrays-by-name"
	AutoscalerEnabled   Setting = "job.autoscaler.enabled"
	AutoscalerVertexMax Setting = "job.autoscaler.vertex.max-parallelism"
)

// IsOperatorKey reports whether a key is for the operator or its autoscaler, not for Flink.
func IsOperatorKey(key string) bool {
	return strings.HasPrefix(key, "kubernetes.operator") || strings.HasPrefix(key, "job.autoscaler")
}

package rules

import (
	"slices"
	"strings"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/option"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/release"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// otherWrittenDirs are where Flink writes and deletes through its file systems, besides the StateDirs.
var otherWrittenDirs = [...]config.Setting{
	"job-result-store.storage-path", "application-result-store.storage-path", "dstl.dfs.base-path", forStDir,
	"jobmanager.archive.fs.dir", "taskmanager.network.hybrid-shuffle.remote.path",
}

const forStDir = "state.backend.forst.primary-dir"

func checkStorageLimits(s *rule.Subject, r *rule.Reporter) {
	namespace := s.Resource.Metadata.Namespace
	if len(s.Limits.StoragePrefixes) == 0 || s.Resource.Unresolved(namespace) {
		return
	}
	prefixes := make([]string, len(s.Limits.StoragePrefixes))
	for i, prefix := range s.Limits.StoragePrefixes {
		prefixes[i] = strings.ReplaceAll(prefix, "{namespace}", namespace)
	}
	outside := func(path string) bool { return !s.Resource.Unresolved(path) && !hasAnyPrefix(path, prefixes) }
	report := func(at rule.Report, path string) {
		at.OfValue(path).Problem("%s is outside the storage that the policy allows", redact.Quote(path)).
			Fix("use a directory under %s", redact.Plain(strings.Join(prefixes, " or ")))
	}
	if s.Is(workload.Snapshot) {
		// Even one that only records a path counts: it can be told later to delete what is there.
		if sp := s.Spec.Savepoint; sp != nil && strings.TrimSpace(sp.Path) != "" && outside(sp.Path) && !inDirOfItsJob(s) {
			report(r.At("savepoint.path"), sp.Path)
		}
		return
	}
	for _, dir := range limitedPaths(s.Workload) {
		if dir.IsGiven() && dir.Origin != config.FromSessionCluster && outside(dir.Text) {
			report(r.AtValue(dir), dir.Text)
		}
	}
	if job := s.Spec.Job; job != nil && job.HasInitialSavepoint() && outside(job.InitialSavepointPath) {
		report(r.At("job.initialSavepointPath"), job.InitialSavepointPath)
	}
}

func limitedPaths(w *workload.Workload) []config.Value {
	paths := append(slices.Clip(w.StateDirs()), w.Config.Get(config.RestorePath))
	// The operator takes savepoints and submits session jobs by its own spellings, which an older Flink ignores.
	for _, setting := range [...]config.Setting{config.SavepointDir, config.CheckpointDir, config.RestorePath} {
		if key := option.For(release.InOperator).Lookup(string(setting)).Key; w.Config.Options().Lookup(key) == nil {
			paths = append(paths, w.Config.Literal(key))
		}
	}
	for _, setting := range otherWrittenDirs {
		// The operator's defaults are the platform's own, such as one archive for a history server.
		if v := w.Config.Get(setting); v.Origin != config.FromOperator && !(setting == forStDir && (v.Is("checkpoint-dir") || v.Is("local-dir"))) {
			paths = append(paths, v)
		}
	}
	return paths
}

// hasAnyPrefix is false for a path that climbs out again. Flink takes a backslash for a slash.
func hasAnyPrefix(path string, prefixes []string) bool {
	path = strings.ReplaceAll(strings.TrimSpace(path), `\`, "/") + "/"
	return !strings.Contains(path, "/../") && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}

// inDirOfItsJob reports whether a snapshot goes where its job's savepoints go anyway, as the operator's own do.
// That job may be older than the limit, or exempt from it, and must still be able to take one.
func inDirOfItsJob(s *rule.Subject) bool {
	target := s.Spec.JobReference
	if target == nil || (target.Kind != api.KindDeployment && target.Kind != api.KindSessionJob) {
		return false
	}
	found, _ := workload.GetWhole(s.Evidence, api.Ref{Kind: target.Kind, Namespace: s.Resource.Metadata.Namespace, Name: target.Name})
	if found == nil || found.Canary() {
		return false
	}
	job := workload.Resolve(found, s.Evidence)
	return slices.ContainsFunc([]*workload.Workload{job, job.Running()}, func(w *workload.Workload) bool {
		dir := w.Config.AsOperatorReads(config.SavepointDir)
		return dir.IsGiven() && hasAnyPrefix(s.Spec.Savepoint.Path, []string{strings.TrimRight(strings.TrimSpace(dir.Text), "/") + "/"})
	})
}

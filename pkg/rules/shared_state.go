package rules

import (
	"slices"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/redact"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
	"github.com/flink-guard/flink-guard/pkg/rule"
)

// maxSharers bounds the work when very many resources use one location.
const maxSharers = 16

var sharedState = rule.Rule{
	ID:      "shared-state",
	Class:   rule.Unsafe,
	Summary: "another resource keeps its state in the same place",
	Why: "Flink stores HA data under the resource's name, without its namespace, and checkpoints under the job id. " +
		"So `dev/orders` and `prod/orders` with the same `high-availability.storageDir` overwrite and delete each other's state. " +
		"Jobs with different names may share a directory, unless `execution.checkpointing.create-subdir` is false. If the other resource is suspended or being deleted, this only warns. " +
		"The finding goes to the newer resource, under the stricter policy of the two namespaces.",
	Fix: "Put the namespace into the directory or ZooKeeper root, and give each job its own id.",
	On:  workload.Runnable,
	Check: func(s *rule.Subject, r *rule.Reporter) {
		if s.Is(workload.SessionCluster) && s.FlatCheckpoints() {
			checkFlatCluster(s, r)
		}
		for _, location := range s.StateLocations() {
			sharers := sharersOf(s, location)
			if len(sharers) == 0 {
				continue
			}
			sharer := sharers[0]
			report := r.AtValue(location.Where).About(location.ID).RestsOn(sharer.Ref()).UnsureUnless(isRunning(sharer)).Protects(otherNamespaces(s, sharers)...)
			switch location.By {
			case workload.ByNothing:
				report.UnsureUnless(writesCheckpoints(s.Workload)).
					Problem("%s has the same checkpoint dir, and neither has a folder of its own there, so each would overwrite the other's checkpoints", sharer.Ref()).
					Fix("give each job its own directory, or remove %s", s.Config.Get(config.CheckpointSubdir).Key)
			case workload.ByJobID:
				report.Problem("%s has the same job id and checkpoint dir, so each would overwrite the other's checkpoints", sharer.Ref()).
					Fix("remove the fixed id, or use another")
			case workload.ByName:
				report.Problem("%s has the same name and keeps its HA data in the same place, so each would overwrite the other's", sharer.Ref()).
					Fix("set it to a path that ends in /%s%s", redact.Plain(s.Resource.Metadata.Namespace), whileSafe(s))
			}
		}
	},
}

// checkFlatCluster finds two of a session cluster's own jobs that it would put into one directory.
func checkFlatCluster(s *rule.Subject, r *rule.Reporter) {
	users := map[string]api.Ref{}
	for _, job := range s.SessionJobs() {
		if !rule.Hostable(job) || !isRunning(job) || job.Unapplied {
			continue
		}
		hosted := s.Hosting(job)
		for _, location := range hosted.StateLocations() {
			if other, taken := users[location.ID]; taken && location.By == workload.ByNothing {
				r.AtValue(s.Config.Get(config.CheckpointSubdir)).RestsOn(other, job.Ref()).UnsureUnless(writesCheckpoints(hosted)).
					Problem("two of the cluster's jobs have the same checkpoint dir, so without folders of their own each would overwrite the other's checkpoints").
					Fix("remove the key, or give each job its own directory")
				return
			}
			users[location.ID] = job.Ref()
		}
	}
}

func writesCheckpoints(w *workload.Workload) bool {
	_, periodic := w.CheckpointInterval()
	return periodic || w.Stateful()
}

// sharersOf finds other resources that used the location before s did. Running ones come first.
func sharersOf(s *rule.Subject, location workload.StateLocation) (sharers []*api.Resource) {
	type sort struct {
		namespace string
		running   bool
	}
	seen := map[sort]bool{}
	for other := range s.UsersOf(location.ID) {
		// Keep one for each namespace, so that a namespace with many cannot crowd out a stricter one.
		kind := sort{other.Metadata.Namespace, isRunning(other)}
		if family(other) == family(s.Resource) || seen[kind] || cameLater(s, other, location) {
			continue
		}
		if seen[kind] = true; isRunning(other) {
			sharers = slices.Insert(sharers, 0, other)
		} else {
			sharers = append(sharers, other)
		}
		if len(sharers) == maxSharers {
			break
		}
	}
	return sharers
}

func isRunning(r *api.Resource) bool { return !r.Terminating() && !r.RunSpec().Job.Suspended() }

// cameLater reports whether s already uses the location, and the other resource was created after s.
func cameLater(s *rule.Subject, other *api.Resource, location workload.StateLocation) bool {
	stored := s.Change.Old
	if s.Operation == rule.Audit {
		stored = s.Workload
	}
	// RFC 3339 times in UTC compare as text.
	return stored != nil && stored.Resource.Metadata.CreationTimestamp != "" &&
		stored.Resource.Metadata.CreationTimestamp < other.Metadata.CreationTimestamp &&
		slices.ContainsFunc(stored.StateLocations(), func(l workload.StateLocation) bool { return l.ID == location.ID })
}

func otherNamespaces(s *rule.Subject, sharers []*api.Resource) (namespaces []string) {
	for _, sharer := range sharers {
		if namespace := sharer.Metadata.Namespace; namespace != s.Resource.Metadata.Namespace {
			namespaces = append(namespaces, namespace)
		}
	}
	return namespaces
}

// family counts a blue/green deployment and its children as one.
func family(r *api.Resource) api.Ref {
	if parent, isChild := r.BlueGreenParent(); isChild {
		return api.Ref{Kind: api.KindBlueGreen, Namespace: r.Metadata.Namespace, Name: parent}
	}
	return r.Ref()
}

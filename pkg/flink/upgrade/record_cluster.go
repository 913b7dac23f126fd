package upgrade

import (
	"maps"
	"slices"
	"strconv"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
	"github.com/flink-guard/flink-guard/pkg/flink/config"
	"github.com/flink-guard/flink-guard/pkg/flink/workload"
)

// ofCluster is the source of a figure that a session job still runs with, though its cluster no longer sets it.
const ofCluster = "cluster"

// inheritedRecord is the max parallelism that a session cluster used to give its jobs.
func (s State) inheritedRecord() api.StateRecord {
	cluster, h := s.writer.Cluster, s.writer.History()
	n, submittedSince := figureOn(cluster), h.Reconciliation.Timestamp > cluster.Status.Reconciliation.Timestamp
	switch {
	case n < s.writer.WidestParallelism().N || (submittedSince && s.startedEmpty()):
		return api.StateRecord{}
	case submittedSince:
		return api.StateRecord{MaxParallelism: n, Source: fromUser}
	}
	return api.StateRecord{MaxParallelism: n, Source: ofCluster}
}

// mostEarlierSettings bounds a session cluster's record.
const mostEarlierSettings = 8

// clusterRecord notes the settings that a session cluster's jobs go on running with, as this write cannot annotate the jobs.
func (c Change) clusterRecord(figure string, kept api.StateRecord) (string, string) {
	if c.Old == nil {
		return figure, ""
	}
	before, after := settingsOf(c.Old), settingsOf(c.New)
	if before.FlinkVersion == after.FlinkVersion && maps.Equal(before.Configuration, after.Configuration) {
		return figure, kept.String()
	}
	candidates, inherited := append(slices.Clone(kept.Earlier), before), false
	inUse := make([]bool, len(candidates))
	for _, job := range c.New.SessionJobs() {
		hosted := c.Old.Hosting(job)
		inherited = inherited || (hosted.Stateful() && hosted.Config.Get(config.MaxParallelism).Origin == config.FromSessionCluster)
		submitted := job.Status.Reconciliation.Timestamp
		i := slices.IndexFunc(kept.Earlier, func(earlier api.ClusterSettings) bool { return submitted <= earlier.Until })
		if i < 0 {
			i = len(kept.Earlier)
			candidates[i].Until = max(candidates[i].Until, submitted)
		}
		inUse[i] = inUse[i] || submitted > 0
	}
	var next api.StateRecord
	for i, settings := range candidates {
		if inUse[i] && len(next.Earlier) < mostEarlierSettings {
			next.Earlier = append(next.Earlier, settings)
		}
	}
	if n, wasPinned := c.Old.ExplicitMaxParallelism(); c.New.Config.Get(config.MaxParallelism).IsSet() {
		figure = ""
	} else if wasPinned && inherited {
		figure = strconv.FormatInt(n, 10)
	}
	return figure, next.String()
}

func settingsOf(cluster *workload.Workload) api.ClusterSettings {
	settings := api.ClusterSettings{FlinkVersion: cluster.Spec.FlinkVersion, Configuration: map[string]string{}}
	for _, setting := range workload.InheritedForLife {
		if v := cluster.Config.Get(setting); v.Origin == config.FromManifest {
			settings.Configuration[string(setting)] = v.Text
		}
	}
	return settings
}

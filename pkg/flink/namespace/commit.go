package namespace

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/flink-guard/flink-guard/pkg/flink/api"
)

// Resize is a cluster's pods before and after a commit. Either may be none.
type Resize struct{ Before, After []Group }

// Commit is the clusters of one namespace that are applied together. It is safe for concurrent use.
type Commit struct {
	Clusters map[api.Ref]Resize
	totals   sync.Map // quota and resource to growth, so that judging every cluster takes no longer than reading them
}

// growth is how much more of a resource is asked for, if the pods come at their full and at their least number.
type growth struct{ full, least float64 }

// growthOfOthers leaves out one cluster. A nil Commit has no others.
func (c *Commit) growthOfOthers(except api.Ref, quota *corev1.ResourceQuota, name corev1.ResourceName) growth {
	if c == nil {
		return growth{}
	}
	key := [2]string{quota.Name, string(name)}
	known, ok := c.totals.Load(key)
	if !ok {
		var total growth
		for _, resize := range c.Clusters {
			g := resize.growth(quota, name)
			total = growth{total.full + g.full, total.least + g.least}
		}
		known, _ = c.totals.LoadOrStore(key, total)
	}
	total, own := known.(growth), c.Clusters[except].growth(quota, name)
	return growth{total.full - own.full, total.least - own.least}
}

// growth is over what the quota has counted, which for one from a file is nothing.
func (r Resize) growth(quota *corev1.ResourceQuota, name corev1.ResourceName) growth {
	full, least := charge(r.After, quota, name)
	if _, counted := quota.Status.Used[name]; !counted {
		return growth{full, least}
	}
	before, _ := charge(r.Before, quota, name)
	if before == full {
		return growth{}
	}
	return growth{full - before, least - before}
}

package job

import (
	"context"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

// reviewBudget leaves room, within half a second, for hanging up.
const reviewBudget = 450 * time.Millisecond

// Review is the running.Jobs of one admission review, for one goroutine. All the
// jobs that it asks share half a second, however often the review is judged.
type Review struct {
	client  *Client
	spent   time.Duration
	results map[running.Key]result
}

// Review starts a review.
func (c *Client) Review() *Review { return &Review{client: c} }

// RunningJob asks one job, in what is left of the review's time.
func (r *Review) RunningJob(ctx context.Context, key running.Key) (*running.Job, error) {
	got, asked := r.results[key]
	if !asked {
		start := time.Now()
		ctx, cancel := context.WithTimeout(ctx, reviewBudget-r.spent)
		defer cancel()
		got = r.client.ask(ctx, key, reviewBudget)
		r.spent += time.Since(start)
		if r.results == nil {
			r.results = map[running.Key]result{}
		}
		r.results[key] = got
	}
	return got.job, got.err
}

package job

import (
	"context"
	"time"

	"github.com/flink-guard/flink-guard/pkg/flink/running"
)

// othersShare is the time that a slow job leaves to a review's other look-ups.
const othersShare = 250 * time.Millisecond

// Review asks for one admission review, on one goroutine. The jobs get the time that the review has,
// and each is asked once, however often the review is judged. A job that was silent a moment
// ago is asked again, since "try again" is what its denial says.
type Review struct {
	client  *Client
	results map[running.Key]result
}

// Review starts a review.
func (c *Client) Review() *Review { return &Review{client: c} }

// RunningJob asks one job, in what is left of the review's time.
func (r *Review) RunningJob(ctx context.Context, key running.Key) (*running.Job, error) {
	got, asked := r.results[key]
	if !asked {
		left := timeout
		if deadline, bounded := ctx.Deadline(); bounded {
			left = time.Until(deadline) - othersShare
		}
		ctx, cancel := context.WithTimeout(ctx, left)
		defer cancel()
		got = r.client.ask(ctx, key, max(left, timeout), keepAnswer)
		if r.results == nil {
			r.results = map[running.Key]result{}
		}
		r.results[key] = got
	}
	return got.job, got.err
}

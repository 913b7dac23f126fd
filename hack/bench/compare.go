package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// A contender takes one sample of something.
type contender struct {
	name   string
	sample func() (time.Duration, error)
}

// samples holds one duration for each round.
type samples []time.Duration

// compare samples every contender once a round, in a new order each time, so
// that whatever else the machine is doing falls on all alike.
func compare(rounds int, contenders ...contender) (map[string]samples, error) {
	results := map[string]samples{}
	for range rounds {
		for _, i := range rand.Perm(len(contenders)) {
			c := contenders[i]
			took, err := c.sample()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.name, err)
			}
			results[c.name] = append(results[c.name], took)
		}
	}
	return results, nil
}

func (s samples) median() time.Duration { return slices.Sorted(slices.Values(s))[len(s)/2] }

// over is how many times as long s takes as other.
func (s samples) over(other samples) float64 { return float64(s.median()) / float64(other.median()) }

func (s samples) String() string {
	switch d := s.median(); {
	case d < time.Millisecond:
		return fmt.Sprintf("%d µs", d.Round(time.Microsecond).Microseconds())
	case d < time.Second:
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	default:
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
}

// slowRounds is the number of rounds for contenders that take seconds.
func (b *bench) slowRounds() int { return min(b.rounds, 3) }

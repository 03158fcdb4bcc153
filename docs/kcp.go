// Package kcp is a simulator that has outgrown the book, for the walk in changed-go.md. With its further fields unset,
// it still gives the book's answers.
package kcp

import (
	"math"
	"math/rand"
	"sort"
)

type SimConfig struct {
	Seed                                             int64
	LossRate, RTTMs, JitterMs, RTOFactor, IntervalMs float64
	Count                                            int

	Mode        string    // In the mode "fast", the timeout is one round trip.
	Backoff     []float64 // Multiplies the timeout after each loss in turn. The last entry repeats.
	MaxAttempts int       // A message is dropped once this many attempts are lost. 0 means never, and less is refused.
}

// departure gives the time of the attempt that gets through, or false where the message is dropped.
func departure(link SimConfig, draw func() float64, sent float64) (float64, bool) {
	timeout := 2 * link.RTTMs
	if link.Mode == "fast" {
		timeout = link.RTTMs
	} else if link.RTOFactor > 0 {
		timeout = link.RTOFactor * link.RTTMs
	}
	attempt, multiple := sent, 1.0
	for lost := 0; draw() < link.LossRate; lost++ {
		if lost+1 == link.MaxAttempts {
			return 0, false
		}
		if lost < len(link.Backoff) {
			multiple = link.Backoff[lost]
		}
		attempt += multiple * timeout
	}
	return attempt, true
}

// Simulate gives the delay of each message that is not dropped.
func Simulate(link SimConfig, streams int) []float64 {
	if link.MaxAttempts < 0 {
		panic("MaxAttempts is negative")
	}
	draw := rand.New(rand.NewSource(link.Seed)).Float64
	delivered := map[int]float64{}
	var delays []float64
	for message := 0; message < link.Count; message++ {
		sent := float64(message) * link.IntervalMs
		attempt, arrives := departure(link, draw, sent)
		if !arrives {
			continue
		}
		arrival := attempt + link.RTTMs/2
		if link.JitterMs > 0 {
			arrival += draw() * link.JitterMs
		}
		stream := 0
		if streams > 1 {
			stream = message % streams
		}
		delivered[stream] = math.Max(delivered[stream], arrival)
		delays = append(delays, delivered[stream]-sent)
	}
	return delays
}

func Percentile(samples []float64, p float64) float64 {
	sorted := make([]float64, len(samples))
	copy(sorted, samples)
	sort.Float64s(sorted)
	n := float64(len(sorted))
	if rank := math.Min(math.Max(math.Ceil(p/100*n), 1), n); rank > 0 {
		return sorted[int(rank)-1]
	}
	return 0
}

func Mean(samples []float64) (total float64) {
	for _, sample := range samples {
		total += sample
	}
	return total / math.Max(float64(len(samples)), 1)
}

type LatencyStat struct {
	P50, P90, P99, Max, Mean float64
	Quartiles                []float64
}

func Summarize(samples []float64) LatencyStat {
	at := func(p float64) float64 { return Percentile(samples, p) }
	return LatencyStat{P50: at(50), P90: at(90), P99: at(99), Max: at(100), Mean: Mean(samples),
		Quartiles: []float64{at(25), at(75)}}
}

// Times the reference. Each line in is a piece of work; each line out is its best time a call, in nanoseconds.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"time"

	"holport/kcp"
)

type work struct {
	Name    string
	Config  kcp.SimConfig
	Streams int
	Sets    [][]float64
	Rounds  int
	RoundMs int
}

var kept float64

func main() {
	input := json.NewDecoder(os.Stdin)
	for {
		var w work
		if input.Decode(&w) != nil {
			return
		}
		call := map[string]func(int){
			"simulate":   func(n int) { w.Config.Seed = int64(n); kept += kcp.Simulate(w.Config, w.Streams)[0] },
			"summarize":  func(n int) { kept += kcp.Summarize(w.Sets[n%len(w.Sets)]).P50 },
			"percentile": func(n int) { kept += kcp.Percentile(w.Sets[n%len(w.Sets)], 90) },
		}[w.Name]
		best, n := math.Inf(1), 0
		for round := 0; round < w.Rounds; round++ {
			start, first := time.Now(), n
			for batch := 1; time.Since(start) < time.Duration(w.RoundMs)*time.Millisecond; batch *= 2 {
				for end := n + batch; n < end; n++ {
					call(n)
				}
			}
			best = math.Min(best, float64(time.Since(start))/float64(n-first))
		}
		fmt.Println(best)
	}
}

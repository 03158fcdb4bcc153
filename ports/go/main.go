// The holcheck adapter for a Go port: one request a line in, one answer a line out.
package main

import (
	"bufio"
	"fmt"
	"math/rand"
	"os"
	"strconv"
	"strings"

	"holport/kcp" // your package
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func integer(field string) int64  { return must(strconv.ParseInt(field, 10, 64)) }
func number(field string) float64 { return must(strconv.ParseFloat(field, 64)) }

func numbers(fields []string) []float64 {
	values := make([]float64, len(fields))
	for i, field := range fields {
		values[i] = number(field)
	}
	return values
}

// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
func echoed(samples []float64, values ...float64) []float64 { return append(values, samples...) }

// With no loss and no trip, the first delay is the second draw.
func drawsFromMathRand() bool {
	source := rand.New(rand.NewSource(1))
	source.Float64()
	delays := kcp.Simulate(kcp.SimConfig{Seed: 1, JitterMs: 1, Count: 1}, 1)
	return len(delays) == 1 && delays[0] == source.Float64()
}

func answer(name string, args []string) (values []float64, supported bool) {
	switch name {
	case "simulate":
		return kcp.Simulate(kcp.SimConfig{
			Seed:       integer(args[0]),
			LossRate:   number(args[1]),
			RTTMs:      number(args[2]),
			JitterMs:   number(args[3]),
			RTOFactor:  number(args[4]),
			Count:      int(integer(args[5])),
			IntervalMs: number(args[6]),
		}, int(integer(args[7]))), true
	case "percentile":
		samples := numbers(args[1:])
		return echoed(samples, kcp.Percentile(samples, number(args[0]))), true
	case "mean":
		samples := numbers(args)
		return echoed(samples, kcp.Mean(samples)), true
	case "summarize":
		samples := numbers(args)
		stat := kcp.Summarize(samples)
		return echoed(samples, stat.P50, stat.P99, stat.Max, stat.Mean), true
	case "random":
		if !drawsFromMathRand() {
			return nil, false
		}
		source := rand.New(rand.NewSource(integer(args[0])))
		for n := integer(args[1]); n > 0; n-- {
			values = append(values, source.Float64())
		}
		return values, true
	}
	return nil, false
}

func main() {
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, 1<<30) // The default stops at lines of 64 KiB.
	for requests.Scan() {
		name, args, _ := strings.Cut(requests.Text(), " ")
		values, supported := answer(name, strings.Fields(args))
		if !supported {
			fmt.Println("unsupported")
			continue
		}
		line := []byte("ok")
		for _, value := range values {
			line = strconv.AppendFloat(append(line, ' '), value, 'g', -1, 64)
		}
		os.Stdout.Write(append(line, '\n'))
	}
}

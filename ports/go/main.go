// The holcheck adapter for a Go port: one request a line in, one answer a line out.
// It finds the fields that you add to SimConfig and to the summary by itself, so it needs no editing.
package main

import (
	"bufio"
	"fmt"
	"math/rand"
	"os"
	"reflect"
	"strconv"
	"strings"
	"unicode"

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

// With no loss and no trip, the first delay is the second draw.
func drawsFromMathRand() bool {
	source := rand.New(rand.NewSource(1))
	source.Float64()
	delays := kcp.Simulate(kcp.SimConfig{Seed: 1, JitterMs: 1, Count: 1}, 1)
	return len(delays) == 1 && delays[0] == source.Float64()
}

// The fields of the book's two structs. Any other that holds a number or a bool is a named number.
var (
	bookConfig  = strings.Fields("Seed LossRate RTTMs JitterMs RTOFactor Count IntervalMs")
	bookSummary = strings.Fields("P50 P99 Max Mean")
)

type namedNumber struct {
	name  string
	value reflect.Value
}

func sameName(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// lowerFirstWord turns MaxBackoff into maxBackoff, and RTOLimit into rtoLimit.
func lowerFirstWord(name string) string {
	capitals := len(name) - len(strings.TrimLeftFunc(name, unicode.IsUpper))
	if capitals > 1 && capitals < len(name) && unicode.IsLower(rune(name[capitals])) {
		capitals--
	}
	return strings.ToLower(name[:capitals]) + name[capitals:]
}

// further lists the exported numbers and bools of a struct, but for the book's. Those of a struct inside it follow,
// under the names of both: Backoff.Limit is backoffLimit.
func further(of reflect.Value, prefix string, book []string) (found []namedNumber) {
	isBooks := map[string]bool{}
	for _, name := range book {
		isBooks[name] = true
	}
	for _, field := range reflect.VisibleFields(of.Type()) {
		value, err := of.FieldByIndexErr(field.Index)
		if err != nil || !field.IsExported() || field.Anonymous || isBooks[field.Name] {
			continue
		}
		if value.Kind() == reflect.Struct {
			found = append(found, further(value, prefix+field.Name, nil)...)
		} else if value.CanFloat() || value.CanInt() || value.CanUint() || value.Kind() == reflect.Bool {
			found = append(found, namedNumber{lowerFirstWord(prefix + field.Name), value})
		}
	}
	return found
}

func (n namedNumber) get() float64 {
	if n.value.Kind() != reflect.Bool {
		return n.value.Convert(reflect.TypeOf(0.0)).Float()
	}
	if n.value.Bool() {
		return 1
	}
	return 0
}

func (n namedNumber) set(x float64) {
	if n.value.Kind() == reflect.Bool {
		n.value.SetBool(x != 0)
	} else {
		n.value.Set(reflect.ValueOf(x).Convert(n.value.Type()))
	}
	if !n.value.CanFloat() && n.get() != x {
		panic(fmt.Sprintf("%s is of type %s, and cannot hold %v", n.name, n.value.Type(), x))
	}
}

// setField takes a word such as maxBackoff=4.
func setField(config *kcp.SimConfig, word string) {
	name, text, _ := strings.Cut(word, "=")
	for _, field := range further(reflect.ValueOf(config).Elem(), "", bookConfig) {
		if sameName(field.name, name) {
			field.set(number(text))
			return
		}
	}
	panic("SimConfig has no further field " + name)
}

func plain(values ...float64) string {
	var text []byte
	for _, value := range values {
		text = strconv.AppendFloat(append(text, ' '), value, 'g', -1, 64)
	}
	return string(text)
}

func named(of any, book []string) (text string) {
	for _, field := range further(reflect.ValueOf(of), "", book) {
		text += fmt.Sprintf(" %s=%v", field.name, field.get())
	}
	return text
}

// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
func answer(name string, args []string) (line string) {
	defer func() {
		if reason := recover(); reason != nil {
			line = "error " + strings.Join(strings.Fields(fmt.Sprint(reason)), " ")
		}
	}()
	switch name {
	case "simulate":
		var config kcp.SimConfig
		config.Seed = integer(args[0])
		config.LossRate = number(args[1])
		config.RTTMs = number(args[2])
		config.JitterMs = number(args[3])
		config.RTOFactor = number(args[4])
		config.Count = int(integer(args[5]))
		config.IntervalMs = number(args[6])
		for _, word := range args[8:] {
			setField(&config, word)
		}
		return "ok" + plain(kcp.Simulate(config, int(integer(args[7])))...)
	case "percentile":
		samples := numbers(args[1:])
		value := kcp.Percentile(samples, number(args[0]))
		return "ok" + plain(value) + plain(samples...)
	case "mean":
		samples := numbers(args)
		value := kcp.Mean(samples)
		return "ok" + plain(value) + plain(samples...)
	case "summarize":
		samples := numbers(args)
		stat := kcp.Summarize(samples)
		return "ok" + plain(stat.P50, stat.P99, stat.Max, stat.Mean) + named(stat, bookSummary) + plain(samples...)
	case "fields":
		return "ok" + named(kcp.SimConfig{}, bookConfig)
	case "random":
		if drawsFromMathRand() {
			source := rand.New(rand.NewSource(integer(args[0])))
			draws := make([]float64, integer(args[1]))
			for i := range draws {
				draws[i] = source.Float64()
			}
			return "ok" + plain(draws...)
		}
	}
	return "unsupported"
}

func main() {
	requests := bufio.NewScanner(os.Stdin)
	requests.Buffer(nil, 1<<30) // The default stops at lines of 64 KiB.
	for requests.Scan() {
		name, args, _ := strings.Cut(requests.Text(), " ")
		fmt.Println(answer(name, strings.Fields(args)))
	}
}

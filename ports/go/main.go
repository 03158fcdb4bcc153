// The holcheck adapter for a Go port: one request a line in, one answer a line out.
// It finds the fields that you add to SimConfig and to the summary by itself, so it needs no editing.
package main

import (
	"bufio"
	"encoding"
	"encoding/json"
	"fmt"
	"math/rand"
	"os"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"holport/kcp" // your package
)

// A panic with this is the adapter's own failure. Any other panic is the simulator's refusal of a request.
type cannotServe string

func check(err error) {
	if err != nil {
		panic(cannotServe(err.Error()))
	}
}

func integer(word string) int64 {
	value, err := strconv.ParseInt(word, 10, 64)
	check(err)
	return value
}

func number(word string) float64 {
	value, err := strconv.ParseFloat(word, 64)
	check(err)
	return value
}

func numbers(words []string) []float64 {
	values := make([]float64, len(words))
	for i, word := range words {
		values[i] = number(word)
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

// Variables, so that the compiler cannot work the result out beforehand.
var above, below, minusOne = 1 + 0x1p-30, 1 - 0x1p-30, -1.0

// The product rounds to 1. So the sum is 0, unless the compiler fuses the two operations into one.
func isFusing() bool {
	return above*below+minusOne != 0
}

// The fields of the book's two structs. Any other is a further field. A Streams field gets the run's number of streams.
var (
	bookConfig  = strings.Fields("Seed LossRate RTTMs JitterMs RTOFactor Count IntervalMs Streams")
	bookSummary = strings.Fields("P50 P99 Max Mean")
)

type field struct {
	name  string
	value reflect.Value
}

// fold gives the form in which names are compared: MaxBackoff and max_backoff are one name.
func fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(name, "_", ""))
}

// lowerFirstWord turns MaxBackoff into maxBackoff, and RTOLimit into rtoLimit.
func lowerFirstWord(name string) string {
	capitals := len(name) - len(strings.TrimLeftFunc(name, unicode.IsUpper))
	if capitals > 1 && strings.IndexFunc(name[capitals:], unicode.IsLower) == 0 {
		capitals--
	}
	return strings.ToLower(name[:capitals]) + name[capitals:]
}

// isPlainStruct is false for a struct that encodes or decodes itself, such as time.Time.
func isPlainStruct(value reflect.Value) bool {
	switch reflect.New(value.Type()).Interface().(type) {
	case json.Marshaler, json.Unmarshaler, encoding.TextMarshaler, encoding.TextUnmarshaler:
		return false
	}
	return value.Kind() == reflect.Struct
}

// fieldsOf lists the exported fields of a struct. Those of a plain struct inside it have names of their own:
// FEC.Group is FECGroup.
func fieldsOf(outer reflect.Value, prefix string) (found []field) {
	// `via` names the embedded structs on the way to a field. Its name includes them only where it is shadowed.
	var walk func(inner reflect.Value, path []int, via string)
	walk = func(inner reflect.Value, path []int, via string) {
		for i := 0; i < inner.NumField(); i++ {
			declared, value := inner.Type().Field(i), inner.Field(i)
			index := append(path[:len(path):len(path)], i)
			name := prefix + declared.Name
			if visible, _ := outer.Type().FieldByName(declared.Name); !reflect.DeepEqual(visible.Index, index) {
				name = prefix + via + declared.Name
			}
			switch {
			case declared.Anonymous && isPlainStruct(value):
				walk(value, index, via+declared.Name)
			case declared.IsExported() && isPlainStruct(value) && len(fieldsOf(value, name)) > 0:
				found = append(found, fieldsOf(value, name)...)
			case declared.IsExported() || declared.Anonymous && value.Kind() == reflect.Ptr:
				found = append(found, field{name, value})
			}
		}
	}
	walk(outer, nil, "")
	return found
}

// further lists the fields that the book's struct lacks, under the names that the protocol has for them.
func further(of reflect.Value, book []string) (found []field) {
	isBooks, taken := map[string]bool{}, map[string]bool{}
	for _, name := range book {
		isBooks[name] = true
	}
	for _, one := range fieldsOf(of, "") {
		if taken[fold(one.name)] {
			panic("two fields of " + of.Type().Name() + " have the name " + one.name + " in the protocol; rename one")
		}
		taken[fold(one.name)] = true
		if !isBooks[one.name] {
			found = append(found, field{lowerFirstWord(one.name), one.value})
		}
	}
	return found
}

func isBool(kind reflect.Type) bool {
	return kind.Kind() == reflect.Bool || kind.Kind() == reflect.Ptr && isBool(kind.Elem())
}

// asJSON gives a value as one word.
func asJSON(value reflect.Value) (string, error) {
	text, err := json.Marshal(value.Interface())
	return strings.ReplaceAll(string(text), " ", `\u0020`), err
}

// zero gives the JSON of a field that has not been set. It is null for a type that JSON cannot hold, such as a func.
func (f field) zero() string {
	if f.value.Kind() == reflect.Bool {
		return "0"
	}
	text, err := asJSON(reflect.Zero(f.value.Type()))
	if err != nil {
		return "null"
	}
	return text
}

// hasSameLengths compares the lists in two decoded JSON values. encoding/json cuts or pads a list to fit an array.
func hasSameLengths(given, kept interface{}) bool {
	switch given := given.(type) {
	case []interface{}:
		items, isList := kept.([]interface{})
		for i := range items {
			if len(items) != len(given) || !hasSameLengths(given[i], items[i]) {
				return false
			}
		}
		return !isList || len(items) == len(given)
	case map[string]interface{}:
		entries, _ := kept.(map[string]interface{})
		for key, value := range given {
			for keptKey, keptValue := range entries {
				if strings.EqualFold(key, keptKey) && !hasSameLengths(value, keptValue) {
					return false
				}
			}
		}
	}
	return true
}

func (f field) set(text string) {
	if text == f.zero() {
		return
	}
	if isBool(f.value.Type()) && (text == "0" || text == "1") {
		text = strconv.FormatBool(text == "1")
	}
	decoded := reflect.New(f.value.Type())
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(decoded.Interface())
	// Where JSON cannot hold one of the two, it stays nil, and there is nothing to compare.
	var given, kept interface{}
	again, _ := json.Marshal(decoded.Interface())
	_, _ = json.Unmarshal([]byte(text), &given), json.Unmarshal(again, &kept)
	if err == nil && !hasSameLengths(given, kept) {
		err = fmt.Errorf("it would become %s", again)
	}
	if err != nil || text == "null" || !f.value.CanSet() {
		cure := "give it a value of that type, or " + f.zero() + " alone to leave it unset"
		check(fmt.Errorf("%s is of type %s, and cannot be set to %s; %s (%v)", f.name, f.value.Type(), text, cure, err))
	}
	f.value.Set(decoded.Elem())
}

// setFields takes words such as maxBackoff=4 and mode="fast".
func setFields(config *kcp.SimConfig, streams string, words []string) {
	whole := reflect.ValueOf(config).Elem()
	if value := whole.FieldByName("Streams"); value.IsValid() {
		field{"Streams", value}.set(streams)
	}
	if len(words) == 0 {
		return
	}
	byName := map[string]field{}
	for _, one := range further(whole, bookConfig) {
		byName[fold(one.name)] = one
	}
	for _, word := range words {
		name, text, _ := strings.Cut(word, "=")
		one, isKnown := byName[fold(name)]
		if !isKnown {
			check(fmt.Errorf("SimConfig has no further field %s", name))
		}
		one.set(text)
	}
}

func listFields() (text string) {
	for _, one := range further(reflect.ValueOf(kcp.SimConfig{}), bookConfig) {
		text += " " + one.name + "=" + one.zero()
	}
	return text
}

// result gives a further field of the summary as JSON. A bool is 0 or 1, and a number may also be NaN or infinite.
func result(name string, value reflect.Value) string {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return map[bool]string{false: "0", true: "1"}[value.Bool()]
	case value.CanFloat() || value.CanInt() || value.CanUint():
		return fmt.Sprint(value.Convert(reflect.TypeOf(0.0)).Float())
	case value.IsZero() && kind != reflect.String && kind != reflect.Array && kind != reflect.Struct:
		return "null"
	case kind == reflect.Slice || kind == reflect.Array:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = result(name, value.Index(i))
		}
		return "[" + strings.Join(items, ",") + "]"
	case kind == reflect.Ptr || kind == reflect.Interface:
		return result(name, value.Elem())
	case !value.CanInterface() || isPlainStruct(value) && value.NumField() > 0 && len(fieldsOf(value, "")) == 0:
		check(fmt.Errorf("the summary's %s holds only what is not exported; export that, or do not export it", name))
	}
	// Through a pointer, so that a method with either kind of receiver can encode it.
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	text, err := asJSON(pointer)
	if err != nil {
		check(fmt.Errorf("the summary's %s cannot be written as JSON; change it, or do not export it (%v)", name, err))
	}
	return text
}

func furtherResults(stat interface{}) (text string) {
	for _, one := range further(reflect.Indirect(reflect.ValueOf(stat)), bookSummary) {
		text += " " + one.name + "=" + result(one.name, one.value)
	}
	return text
}

func plain(values ...float64) string {
	var text []byte
	for _, value := range values {
		text = strconv.AppendFloat(append(text, ' '), value, 'g', -1, 64)
	}
	return string(text)
}

// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
func answer(name string, args []string) (line string) {
	defer func() {
		if reason := recover(); reason != nil {
			line = "error "
			if _, isOwn := reason.(cannotServe); isOwn {
				line = "unsupported "
			}
			line += strings.Join(strings.Fields(fmt.Sprint(reason)), " ")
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
		setFields(&config, args[7], args[8:])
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
		return "ok" + plain(stat.P50, stat.P99, stat.Max, stat.Mean) + furtherResults(stat) + plain(samples...)
	case "fields":
		return "ok" + listFields()
	case "fusing":
		return "ok " + result(name, reflect.ValueOf(isFusing()))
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

// The holcheck adapter for a Go port: one request a line in, one answer a line out.
// It finds the fields that you add to SimConfig and to the summary by itself, so it needs no editing.
package main

import (
	"bufio"
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"math/rand"
	"os"
	"reflect"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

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

// multiplyAdd is not inlined, so that it compiles as the simulator's own arithmetic does, with no operand known.
//
//go:noinline
func multiplyAdd(a, b, c float64) float64 {
	return a*b + c
}

// The product rounds to 1. So the sum is 0, unless the compiler fuses the two operations into one.
func isFusing() bool {
	return multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0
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

func encodesItself(of reflect.Type) bool {
	switch reflect.New(of).Interface().(type) {
	case json.Marshaler, encoding.TextMarshaler:
		return true
	}
	return false
}

func decodesItself(of reflect.Type) bool {
	switch reflect.New(of).Interface().(type) {
	case json.Unmarshaler, encoding.TextUnmarshaler:
		return true
	}
	return false
}

// isPlainStruct is false for a struct that encodes or decodes itself, such as time.Time.
func isPlainStruct(of reflect.Type) bool {
	return of.Kind() == reflect.Struct && !encodesItself(of) && !decodesItself(of)
}

// listMembers lists the exported fields of a struct, with those of its embedded structs. A field that is shadowed has
// the names of its embedded structs in front: Base.Window is BaseWindow.
func listMembers(outer reflect.Type) (members []reflect.StructField) {
	var walk func(inner reflect.Type, path []int, via string)
	walk = func(inner reflect.Type, path []int, via string) {
		for i := 0; i < inner.NumField(); i++ {
			member := inner.Field(i)
			member.Index = append(path[:len(path):len(path)], i)
			kind := member.Type.Kind()
			if member.Anonymous && kind == reflect.Struct && (isPlainStruct(member.Type) || !member.IsExported()) {
				walk(member.Type, member.Index, via+member.Name)
			} else if member.IsExported() || member.Anonymous && kind == reflect.Ptr {
				if visible, _ := outer.FieldByName(member.Name); !reflect.DeepEqual(visible.Index, member.Index) {
					member.Name = via + member.Name
				}
				members = append(members, member)
			}
		}
	}
	walk(outer, nil, "")
	return members
}

// fieldsOf lists the members of a struct with their values. Those of a plain struct inside it have names of their own:
// FEC.Group is FECGroup.
func fieldsOf(outer reflect.Value, prefix string) (found []field) {
	for _, member := range listMembers(outer.Type()) {
		name, value := prefix+member.Name, outer.FieldByIndex(member.Index)
		if isPlainStruct(member.Type) && len(listMembers(member.Type)) > 0 {
			found = append(found, fieldsOf(value, name)...)
		} else {
			found = append(found, field{name, value})
		}
	}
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

// escapeToASCII turns compact JSON into one word. It escapes all but printable ASCII, since Unicode has many spaces.
func escapeToASCII(compact []byte) string {
	var word strings.Builder
	for _, unit := range utf16.Encode([]rune(string(compact))) {
		if '!' <= unit && unit <= '~' {
			word.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&word, `\u%04x`, unit)
		}
	}
	return word.String()
}

func quoteText(text string) string {
	quoted, _ := json.Marshal(text) // A string always has an encoding.
	return escapeToASCII(quoted)
}

// writeZero gives the JSON of a field that has not been set. It is null for a type that JSON cannot hold, such as a func.
func writeZero(of reflect.Type) string {
	if of.Kind() == reflect.Bool {
		return "0"
	}
	text, err := json.Marshal(reflect.Zero(of).Interface())
	if err != nil {
		return "null"
	}
	return escapeToASCII(text)
}

// writeExample gives a value that shows each member of each struct in a type, so that holcheck notices a new member.
// In a map, the key "*" stands for any key. A type with no struct inside gives its zero value, and false.
// `enclosing` holds the types on the way to this one, at which a recursive type stops.
func writeExample(of reflect.Type, enclosing map[reflect.Type]bool) (example string, hasStruct bool) {
	if enclosing[of] {
		return "null", false
	}
	if decodesItself(of) {
		return writeZero(of), false
	}
	enclosing[of] = true
	defer delete(enclosing, of)
	switch of.Kind() {
	case reflect.Struct:
		var entries []string
		for _, member := range listMembers(of) {
			inner, _ := writeExample(member.Type, enclosing)
			entries = append(entries, quoteText(member.Name)+":"+inner)
		}
		return "{" + strings.Join(entries, ",") + "}", true
	case reflect.Ptr, reflect.Slice, reflect.Array, reflect.Map:
		example, hasStruct = writeExample(of.Elem(), enclosing)
	}
	switch {
	case !hasStruct:
		return writeZero(of), false
	case of.Kind() == reflect.Slice:
		return "[" + example + "]", true
	case of.Kind() == reflect.Array:
		return "[" + strings.TrimSuffix(strings.Repeat(example+",", of.Len()), ",") + "]", true
	case of.Kind() == reflect.Map:
		return `{"*":` + example + "}", true
	}
	return example, true
}

// decodeValue sets a zero value from JSON. Unlike encoding/json, it takes 0 and 1 for a bool, reaches every exported
// member whatever its tag, and does not cut or pad a list to fit an array.
func decodeValue(text []byte, target reflect.Value) error {
	switch kind := target.Kind(); {
	case !target.CanSet():
		return fmt.Errorf("%s is not exported", target.Type())
	case string(text) == "null":
		// encoding/json leaves the value unset, unless the value decodes itself.
	case kind == reflect.Bool && (string(text) == "0" || string(text) == "1"):
		text = []byte(strconv.FormatBool(string(text) == "1"))
	case decodesItself(target.Type()):
		// encoding/json calls its method.
	case kind == reflect.Ptr:
		target.Set(reflect.New(target.Type().Elem()))
		return decodeValue(text, target.Elem())
	case kind == reflect.Struct:
		return decodeStruct(text, target)
	case kind == reflect.Map:
		return decodeMap(text, target)
	case (kind == reflect.Slice || kind == reflect.Array) && bytes.HasPrefix(text, []byte("[")):
		return decodeList(text, target)
	}
	return json.Unmarshal(text, target.Addr().Interface())
}

func decodeList(text []byte, target reflect.Value) error {
	var items []json.RawMessage
	if err := json.Unmarshal(text, &items); err != nil {
		return err
	}
	if target.Kind() == reflect.Slice {
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	} else if target.Len() != len(items) {
		return fmt.Errorf("%s needs a list of %d", target.Type(), target.Len())
	}
	for i, item := range items {
		if err := decodeValue(item, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeMap(text []byte, target reflect.Value) error {
	// encoding/json decodes the keys, and leaves each value as text.
	entries := reflect.New(reflect.MapOf(target.Type().Key(), reflect.TypeOf(json.RawMessage{})))
	if err := json.Unmarshal(text, entries.Interface()); err != nil {
		return err
	}
	target.Set(reflect.MakeMap(target.Type()))
	for entry := entries.Elem().MapRange(); entry.Next(); {
		value := reflect.New(target.Type().Elem()).Elem()
		if err := decodeValue(entry.Value().Bytes(), value); err != nil {
			return err
		}
		target.SetMapIndex(entry.Key(), value)
	}
	return nil
}

func decodeStruct(text []byte, target reflect.Value) error {
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(text, &entries); err != nil {
		return err
	}
	keys := make([]string, 0, len(entries))
	for key := range entries {
		keys = append(keys, key)
	}
	sort.Strings(keys) // The same request must give the same error.
	isSet := map[string]bool{}
	for _, key := range keys {
		member, isKnown := findMember(target.Type(), key)
		if !isKnown {
			return fmt.Errorf("unknown field %q", key)
		}
		if isSet[member.Name] {
			return fmt.Errorf("%s is given twice", member.Name)
		}
		isSet[member.Name] = true
		if err := decodeValue(unwrapQuoted(entries[key], member), reachMember(target, member)); err != nil {
			return err
		}
	}
	return nil
}

// findMember finds the member that a key names, by Go's own name or by the name in its json tag. An exact match wins.
func findMember(outer reflect.Type, key string) (reflect.StructField, bool) {
	// VisibleFields adds the embedded structs themselves, and the members that are promoted through a pointer.
	members := append(listMembers(outer), reflect.VisibleFields(outer)...)
	readTagName := func(member reflect.StructField) string {
		tag := member.Tag.Get("json")
		if name, _, _ := strings.Cut(tag, ","); name != "" && tag != "-" {
			return name
		}
		return member.Name
	}
	for _, isMatch := range []func(member reflect.StructField) bool{
		func(member reflect.StructField) bool { return member.Name == key },
		func(member reflect.StructField) bool { return readTagName(member) == key },
		func(member reflect.StructField) bool { return fold(member.Name) == fold(key) },
		func(member reflect.StructField) bool { return fold(readTagName(member)) == fold(key) },
	} {
		for _, member := range members {
			if (member.IsExported() || member.Anonymous) && isMatch(member) {
				return member, true
			}
		}
	}
	return reflect.StructField{}, false
}

// reachMember gives a member's value, and allocates each embedded pointer on the way to it. It stops at a pointer that
// is not exported, which decodeValue then refuses.
func reachMember(value reflect.Value, member reflect.StructField) reflect.Value {
	for _, i := range member.Index {
		if value.Kind() == reflect.Ptr && value.IsNil() {
			if !value.CanSet() {
				return value
			}
			value.Set(reflect.New(value.Type().Elem()))
		}
		value = reflect.Indirect(value).Field(i)
	}
	return value
}

// unwrapQuoted gives the JSON inside a string, for a member whose tag has the option `string`. Other text is unchanged.
func unwrapQuoted(text []byte, member reflect.StructField) []byte {
	var inner string
	if !strings.Contains(member.Tag.Get("json"), ",string") || json.Unmarshal(text, &inner) != nil {
		return text
	}
	if json.Unmarshal([]byte(inner), reflect.New(member.Type).Interface()) != nil {
		return text
	}
	return []byte(inner)
}

func (f field) set(text string) {
	zero := writeZero(f.value.Type())
	if text == zero {
		return
	}
	err := decodeValue([]byte(text), f.value)
	if err == nil && text == "null" {
		err = fmt.Errorf("it cannot be nil")
	}
	if err != nil {
		cure := "give it a value of that type, or " + zero + " alone to leave it unset"
		check(fmt.Errorf("%s is of type %s, and cannot be set to %s; %s (%v)", f.name, f.value.Type(), text, cure, err))
	}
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
		example, _ := writeExample(one.value.Type(), map[reflect.Type]bool{})
		text += " " + one.name + "=" + example
	}
	return text
}

// holcheck reads each number as a float64, which holds every integer up to this one.
const maxExactInteger = 1 << 53

// A reference identifies a pointer, a map or a slice. Meeting one again inside itself shows a cycle.
type reference struct {
	of      reflect.Type
	address uintptr
	length  int
}

// A resultWriter writes one further result as JSON, by the same rules at every depth. It ignores struct tags, so that
// none can hide a member. A bool is 0 or 1, and a number may also be NaN or infinite.
type resultWriter struct {
	name      string             // For messages. It grows with each member on the way, as in buckets.Count.
	enclosing map[reference]bool // The references on the way to the value that is being written.
}

func writeResult(name string, value reflect.Value) string {
	return resultWriter{name, map[reference]bool{}}.writeValue(value)
}

func (w resultWriter) refuseResult(reason string) {
	panic(cannotServe("the summary's " + w.name + " " + reason + ", or do not export it"))
}

func (w resultWriter) refuseInteger(digits string) {
	w.refuseResult("holds the integer " + digits + ", which is beyond 2^53; make it a string or a float64")
}

func (w resultWriter) writeValue(value reflect.Value) string {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return map[bool]string{false: "0", true: "1"}[value.Bool()]
	case kind == reflect.String:
		return quoteText(value.String())
	case value.CanFloat():
		return strconv.FormatFloat(value.Float(), 'g', -1, 64)
	case value.CanInt():
		if value.Int() > maxExactInteger || value.Int() < -maxExactInteger {
			w.refuseInteger(writeInteger(value))
		}
		return writeInteger(value)
	case value.CanUint():
		if value.Uint() > maxExactInteger {
			w.refuseInteger(writeInteger(value))
		}
		return writeInteger(value)
	case kind == reflect.Array:
		return w.writeList(value)
	case kind == reflect.Struct && encodesItself(value.Type()) && value.CanInterface():
		return w.writeOwnEncoding(value)
	case kind == reflect.Struct:
		return w.writeStruct(value)
	case !value.CanComplex() && value.IsNil():
		return "null"
	case kind == reflect.Interface:
		return w.writeValue(value.Elem())
	case kind != reflect.Ptr && kind != reflect.Slice && kind != reflect.Map:
		w.refuseResult("cannot be written as JSON, since it is a " + value.Type().String() + "; change it")
	}
	return w.followReference(value)
}

// writeInteger does not use fmt, which would call the String method of an enum or a duration.
func writeInteger(value reflect.Value) string {
	if value.CanUint() {
		return strconv.FormatUint(value.Uint(), 10)
	}
	return strconv.FormatInt(value.Int(), 10)
}

func (w resultWriter) followReference(value reflect.Value) string {
	here := reference{of: value.Type(), address: value.Pointer()}
	if value.Kind() == reflect.Slice {
		here.length = value.Len()
	}
	if w.enclosing[here] {
		w.refuseResult("contains itself; break the cycle")
	}
	w.enclosing[here] = true
	defer delete(w.enclosing, here)
	switch value.Kind() {
	case reflect.Slice:
		return w.writeList(value)
	case reflect.Map:
		return w.writeMap(value)
	}
	return w.writeValue(value.Elem())
}

func (w resultWriter) writeList(list reflect.Value) string {
	items := make([]string, list.Len())
	for i := range items {
		items[i] = w.writeValue(list.Index(i))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (w resultWriter) writeStruct(value reflect.Value) string {
	var keys []string
	values := map[string]reflect.Value{}
	for _, member := range listMembers(value.Type()) {
		key := quoteText(member.Name)
		keys, values[key] = append(keys, key), value.FieldByIndex(member.Index)
	}
	if len(keys) == 0 && value.NumField() > 0 {
		w.refuseResult("holds only what is not exported; export that")
	}
	return w.writeObject(keys, values)
}

func (w resultWriter) writeMap(value reflect.Value) string {
	var keys []string
	values := map[string]reflect.Value{}
	for entry := value.MapRange(); entry.Next(); {
		key := w.writeKey(entry.Key())
		keys, values[key] = append(keys, key), entry.Value()
	}
	sort.Strings(keys)
	return w.writeObject(keys, values)
}

// writeKey gives a map's key as a JSON string. An integer of any size is exact there.
func (w resultWriter) writeKey(key reflect.Value) string {
	if key.CanInt() || key.CanUint() {
		return quoteText(writeInteger(key))
	}
	text := w.writeValue(key)
	if strings.HasPrefix(text, `"`) {
		return text
	}
	return quoteText(text)
}

// writeObject takes keys that are already JSON strings, in the order in which to write them.
func (w resultWriter) writeObject(keys []string, values map[string]reflect.Value) string {
	entries := make([]string, len(keys))
	isWritten := map[string]bool{}
	for i, key := range keys {
		if isWritten[key] {
			w.refuseResult("has the key " + key + " twice; rename one")
		}
		isWritten[key] = true
		inner := resultWriter{w.name + "." + strings.Trim(key, `"`), w.enclosing}
		entries[i] = key + ":" + inner.writeValue(values[key])
	}
	return "{" + strings.Join(entries, ",") + "}"
}

// writeOwnEncoding writes a struct that encodes itself, such as time.Time or big.Int.
func (w resultWriter) writeOwnEncoding(value reflect.Value) string {
	// Through a pointer, so that a method with either kind of receiver can encode it.
	pointer := reflect.New(value.Type())
	pointer.Elem().Set(value)
	text, err := json.Marshal(pointer.Interface())
	if err != nil {
		w.refuseResult("cannot be written as JSON (" + err.Error() + "); change it")
	}
	// A large float is written with no point too, so only digits that a float64 would change are refused.
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	for token, err := tokens.Token(); err == nil; token, err = tokens.Token() {
		if digits, isNumber := token.(json.Number); isNumber && !strings.ContainsAny(digits.String(), ".eE") {
			if rounded, _ := digits.Float64(); strconv.FormatFloat(rounded, 'f', -1, 64) != digits.String() {
				w.refuseInteger(digits.String())
			}
		}
	}
	return escapeToASCII(text)
}

func furtherResults(stat interface{}) (text string) {
	for _, one := range further(reflect.Indirect(reflect.ValueOf(stat)), bookSummary) {
		text += " " + one.name + "=" + writeResult(one.name, one.value)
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
		return "ok " + writeResult(name, reflect.ValueOf(isFusing()))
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

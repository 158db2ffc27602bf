package draw

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"github.com/opencontainers/go-digest"
	"helm.sh/helm/v4/pkg/chart/common"
)

// Marker goes in front of each template, and tells the recorder which one is being rendered.
const Marker = "{{drawFor .}}"

// A Recorder serves one run of a chart's templates.
type Recorder struct {
	// Answer decides the result of a call.
	Answer func(*Use) (Draw, error)
	// Now is what the clock shows.
	Now time.Time

	// Uses are the calls so far, in their order.
	Uses []*Use
	// Counts has the number of calls of each function in each template.
	Counts map[Series]int
	// SawClock means that a template has asked for the time.
	SawClock bool

	template string
}

// A Series is the calls of one function in one outermost template.
type Series struct{ Template, Function string }

// A Call is the same in all runs of one render, as long as they make equally many in its series. It means
// nothing to another render.
type Call struct {
	Series
	Number int
}

// A Use is a call in one run.
type Use struct {
	Call
	Arguments []any
	Result    Draw
	// Fresh calls Sprig's function.
	Fresh func() (Draw, error)
}

// Digest covers the arguments.
func (u *Use) Digest() string {
	text, _ := json.Marshal(u.Arguments) //nolint:errchkjson // The function itself refuses what is no text, number or list.
	return digest.FromBytes(text).Encoded()[:16]
}

// Functions returns those that replace Helm's. entering is told the name of each template.
func (r *Recorder) Functions(entering func(string)) template.FuncMap {
	r.Counts = map[Series]int{}
	originals, entered := sprig.TxtFuncMap(), map[string]bool{}
	functions := r.clockFunctions(originals)
	functions["keys"], functions["values"] = sortedKeys, sortedValues
	// The marker also runs when one template includes another, whose context then names one that has been entered.
	functions["drawFor"] = func(context any) string {
		if name := templateOf(context); name != "" && !entered[name] {
			r.template, entered[name] = name, true
			entering(name)
		}
		return ""
	}
	for _, name := range slices.AppendSeq(slices.Clone(derived), maps.Keys(drawn)) {
		functions[name] = r.recorded(name, reflect.ValueOf(originals[name]))
	}
	return functions
}

func templateOf(context any) string {
	top, _ := context.(map[string]any)
	if values, is := context.(common.Values); is {
		top = values
	}
	current, _ := top["Template"].(common.Values)
	name, _ := current["Name"].(string)
	return name
}

func sortedKeys(dictionaries ...map[string]any) []string {
	keys := []string{}
	for _, dictionary := range dictionaries {
		keys = append(keys, slices.Sorted(maps.Keys(dictionary))...)
	}
	return keys
}

func sortedValues(dictionary map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dictionary) {
		values = append(values, dictionary[key])
	}
	return values
}

// recorded wraps a function by reflection, since Sprig does not export the type of its certificates.
func (r *Recorder) recorded(name string, original reflect.Value) any {
	signature := original.Type()
	return reflect.MakeFunc(signature, func(arguments []reflect.Value) []reflect.Value {
		series := Series{Template: r.template, Function: name}
		u := &Use{Call: Call{Series: series, Number: r.Counts[series]}, Arguments: make([]any, len(arguments))}
		for i, argument := range arguments {
			u.Arguments[i] = argument.Interface()
		}
		u.Fresh = func() (Draw, error) {
			results := original.Call(arguments)
			err, _ := results[len(results)-1].Interface().(error)
			return drawOf(results[0]), err
		}
		r.Counts[series]++
		r.Uses = append(r.Uses, u)
		var err error
		u.Result, err = r.Answer(u)
		return []reflect.Value{u.Result.as(signature.Out(0)), reflect.ValueOf(&err).Elem()}[:signature.NumOut()]
	}).Interface()
}

func drawOf(result reflect.Value) Draw {
	if result.Kind() != reflect.Struct {
		return Draw{Value: fmt.Sprint(result)}
	}
	d := Draw{Value: result.FieldByName("Cert").String(), Key: result.FieldByName("Key").String()}
	if parsed := parseCertificate(d.Value); parsed != nil {
		d.Expires = parsed.NotAfter
	}
	return d
}

func (d Draw) as(resultType reflect.Type) reflect.Value {
	result := reflect.New(resultType).Elem()
	switch resultType.Kind() {
	case reflect.Struct:
		result.FieldByName("Cert").SetString(d.Value)
		result.FieldByName("Key").SetString(d.Key)
	case reflect.Int:
		number, _ := strconv.ParseInt(d.Value, 10, 64)
		result.SetInt(number)
	default:
		result.SetString(d.Value)
	}
	return result
}

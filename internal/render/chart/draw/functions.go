package draw

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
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

// drawn has the functions to record. Where a second call could repeat the result, or part of it, or would be
// slow, the entry makes a twin's value from the first one and the arguments.
var drawn = map[string]func(value string, arguments []reflect.Value) string{
	"randAlphaNum": otherCharacters, "randAlpha": otherCharacters, "randAscii": otherCharacters,
	"randNumeric": otherCharacters, "shuffle": otherCharacters, "uuidv4": otherCharacters,
	"randBytes": otherBytes, "randInt": otherNumber, "genPrivateKey": otherKey,
	"bcrypt": nil, "htpasswd": nil, "encryptAES": nil,
	"genCA": nil, "genSelfSignedCert": nil, "genSignedCert": nil,
	"genCAWithKey": nil, "genSelfSignedCertWithKey": nil, "genSignedCertWithKey": nil,
}

var checksums = []string{"sha1sum", "sha256sum", "sha512sum", "adler32sum"}

// Functions returns those that replace Helm's.
func (r *Recorder) Functions() template.FuncMap {
	originals := sprig.TxtFuncMap()
	functions := template.FuncMap{"drawFor": r.enter, "now": r.clock, "ago": r.ago, "keys": sortedKeys, "values": sortedValues}
	for name := range drawn {
		functions[name] = r.recorded(name, reflect.ValueOf(originals[name]))
	}
	for _, name := range checksums {
		sum, _ := originals[name].(func(string) string)
		functions[name] = func(text string) string {
			r.Checksums = append(r.Checksums, sum(text))
			return r.Checksums[len(r.Checksums)-1]
		}
	}
	return functions
}

// enter also runs when one template includes another, whose context then names a template that has been entered.
func (r *Recorder) enter(context any) string {
	top, _ := context.(map[string]any)
	if values, is := context.(common.Values); is {
		top = values
	}
	current, _ := top["Template"].(common.Values)
	if name, isNamed := current["Name"].(string); isNamed && !r.entered[name] {
		r.template, r.entered[name] = name, true
	}
	return ""
}

func (r *Recorder) clock() time.Time {
	r.SawClock = true
	return r.now
}

// ago takes a time or Unix seconds, as Sprig's does.
func (r *Recorder) ago(date any) string {
	since := r.clock()
	switch date := date.(type) {
	case time.Time:
		since = date
	case int64, int:
		since = time.Unix(reflect.ValueOf(date).Int(), 0)
	}
	return r.now.Sub(since).Round(time.Second).String()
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
		var results []reflect.Value
		d, err := r.record(Draw{Function: name, Arguments: digestOf(arguments)}, func(unlike *Draw) (Draw, error) {
			if other := drawn[name]; other != nil && unlike != nil {
				return Draw{Value: other(unlike.Value, arguments)}, nil
			}
			results = original.Call(arguments)
			err, _ := results[len(results)-1].Interface().(error)
			return drawOf(results[0]), err
		})
		if err != nil {
			return results
		}
		results = []reflect.Value{d.as(signature.Out(0)), reflect.Zero(reflect.TypeFor[error]())}
		return results[:signature.NumOut()]
	}).Interface()
}

func digestOf(arguments []reflect.Value) string {
	plain := make([]any, len(arguments))
	for i, argument := range arguments {
		plain[i] = argument.Interface()
	}
	text, _ := json.Marshal(plain) //nolint:errchkjson // The function itself refuses what is no text, number or list.
	return digest.FromBytes(text).Encoded()[:16]
}

func drawOf(result reflect.Value) Draw {
	if result.Kind() != reflect.Struct {
		return Draw{Value: fmt.Sprint(result)}
	}
	certificate := result.FieldByName("Cert").String()
	return Draw{Value: certificate, Key: result.FieldByName("Key").String(), Expires: expiryOf(certificate)}
}

// expiryOf is zero for a text that is no certificate.
func expiryOf(text string) time.Time {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		if certificate, err := x509.ParseCertificate(block.Bytes); err == nil {
			return certificate.NotAfter
		}
	}
	return time.Time{}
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

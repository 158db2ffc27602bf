package lint

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/openapi"
)

// schemas holds what has been built so far. A schema does not change once the lock is released.
var schemas = struct {
	sync.Mutex
	byType builder
}{byType: builder{}}

// schemaOf knows only the metadata of a kind that is not built in.
func schemaOf(kind schema.GroupVersionKind) *openapi.Schema {
	schemas.Lock()
	defer schemas.Unlock()
	if t := goTypes()[kind]; t != nil {
		return schemas.byType.schema(t)
	}
	metadata := schemas.byType.schema(reflect.TypeFor[metav1.ObjectMeta]())
	return &openapi.Schema{Type: openapi.Object, Open: true, Fields: map[string]*openapi.Schema{"metadata": metadata}}
}

// A builder makes schemas of Go types, and remembers those of structs, which may hold themselves.
type builder map[reflect.Type]*openapi.Schema

var scalars = map[reflect.Kind]openapi.Type{
	reflect.String: openapi.String, reflect.Bool: openapi.Boolean,
	reflect.Int32: openapi.Integer, reflect.Int64: openapi.Integer, reflect.Float64: openapi.Number,
}

func (b builder) schema(t reflect.Type) *openapi.Schema {
	switch kind := t.Kind(); {
	case b[t] != nil:
		return b[t]
	case kind == reflect.Pointer:
		return b.schema(t.Elem())
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return nil // Its Go type says nothing of its JSON, as with a quantity.
	case kind == reflect.Struct:
		return b.object(t)
	case kind == reflect.Map:
		return &openapi.Schema{Type: openapi.Object, Open: true, Entries: b.schema(t.Elem())}
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return &openapi.Schema{Type: openapi.Base64}
	case kind == reflect.Slice:
		return &openapi.Schema{Type: openapi.List, Items: b.schema(t.Elem()), Atomic: true}
	}
	return &openapi.Schema{Type: scalars[t.Kind()]}
}

func (b builder) object(t reflect.Type) *openapi.Schema {
	object := &openapi.Schema{Type: openapi.Object, Fields: map[string]*openapi.Schema{}}
	b[t] = object
	for field := range t.Fields() {
		switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case name == "" && field.Anonymous:
			maps.Copy(object.Fields, b.schema(field.Type).Fields)
		case name != "" && name != "-":
			object.Fields[name] = b.schema(field.Type)
		}
	}
	return object
}

package counterpart

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/kubernetes/scheme"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// A field is one of Kubernetes' own Go types, under its name in JSON.
type field struct {
	key    string
	goType reflect.Type
	// isOptional means that an object lacks the field while it is empty.
	isOptional bool
}

// typeOf returns the Go type of a typed resource's kind.
func typeOf(ref kinds.Ref) reflect.Type {
	if goType, isLinked := scheme.Scheme.AllKnownTypes()[ref.GroupVersionKind()]; isLinked {
		return goType
	}
	return reflect.TypeFor[apiService]()
}

// apiService stands in for the one type that client-go lacks.
type apiService struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Service               *apiServiceReference `json:"service"`
		Group                 string               `json:"group"`
		Version               string               `json:"version"`
		InsecureSkipTLSVerify bool                 `json:"insecureSkipTLSVerify"`
		CABundle              []byte               `json:"caBundle"`
		GroupPriorityMinimum  int32                `json:"groupPriorityMinimum"`
		VersionPriority       int32                `json:"versionPriority"`
	} `json:"spec"`
}

type apiServiceReference struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Port      *int32 `json:"port"`
}

// fieldOf finds the field that an argument stands for. Its name is the field's in snake case, and singular for a list.
func fieldOf(owner reflect.Type, name string) (field, bool) {
	stem := strings.ReplaceAll(name, "_", "")
	fields := fieldsOf(owner)
	for _, key := range []string{renamed[argument{owner, name}], stem, stem + "s", stem + "es", strings.TrimSuffix(stem, "y") + "ies"} {
		if at := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, key) }); at >= 0 {
			return fields[at], true
		}
	}
	return field{}, false
}

func fieldsOf(owner reflect.Type) (fields []field) {
	for goField := range owner.Fields() {
		key, options, _ := strings.Cut(goField.Tag.Get("json"), ",")
		if key == "" && goField.Anonymous {
			fields = append(fields, fieldsOf(goField.Type)...)
		} else if key != "" {
			fields = append(fields, field{key: key, goType: goField.Type, isOptional: strings.Contains(options, "omitempty")})
		}
	}
	return fields
}

var (
	bytesType       = reflect.TypeFor[[]byte]()
	intOrStringType = reflect.TypeFor[intstr.IntOrString]()
	metadataType    = reflect.TypeFor[metav1.ObjectMeta]()

	// scalarStructs are written as one value.
	scalarStructs = []reflect.Type{intOrStringType, reflect.TypeFor[resource.Quantity](), reflect.TypeFor[metav1.Time]()}
)

func (f field) isList() bool { return f.goType.Kind() == reflect.Slice && f.goType != bytesType }

// element returns the type of the field's value, or of each of its items.
func (f field) element() reflect.Type {
	if f.isList() || f.goType.Kind() == reflect.Pointer {
		return f.goType.Elem()
	}
	return f.goType
}

// isBlock reports whether the field holds one or more objects with fields of their own.
func (f field) isBlock() bool {
	return f.element().Kind() == reflect.Struct && !slices.Contains(scalarStructs, f.element())
}

func (f field) isMode() bool { return f.key == "defaultMode" || f.key == "mode" }

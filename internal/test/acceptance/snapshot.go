package acceptance

import (
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/tree"
)

// A Snapshot has objects by the keys that a bundle gives them.
type Snapshot map[string]*unstructured.Unstructured

// UID is empty for an object that is not there.
func (s Snapshot) UID(key string) string {
	if s[key] == nil {
		return ""
	}
	return string(s[key].GetUID())
}

// CoreResource returns the resource of a kind in the core group.
func CoreResource(kind string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Version: "v1", Resource: strings.ToLower(kind) + "s"}
}

// DataOf returns an entry of an object's data. The object may be nil.
func DataOf(object *unstructured.Unstructured, key string) string {
	if object == nil {
		return ""
	}
	return tree.Text(object.Object, "data", key)
}

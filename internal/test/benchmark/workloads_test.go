package benchmark

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
)

// A workload is a set of objects, each as compact JSON.
type workload struct {
	name    string
	objects func(t *testing.T, namespace string, scale float64) []json.RawMessage
	// collections are the paths that hold its objects in the namespace $NS, and those that controllers add.
	collections []string
	// isLarge means that a new cluster is quicker than removing the objects.
	isLarge bool
}

var (
	apps = workload{name: "apps", objects: copiesOf("testdata/app.yaml", 100), collections: []string{
		"/apis/apps/v1/namespaces/$NS/deployments", "/api/v1/namespaces/$NS/configmaps", "/api/v1/namespaces/$NS/services",
		"/api/v1/namespaces/$NS/endpoints", "/apis/discovery.k8s.io/v1/namespaces/$NS/endpointslices",
	}}
	custom = workload{name: "custom", objects: copiesOf("testdata/monitor.yaml", 300), collections: []string{
		"/apis/" + monitoringGroup + "/v1/namespaces/$NS/servicemonitors",
	}}
	crds        = workload{name: "crds", objects: largeCRDs}
	tenfoldApps = workload{name: "apps-tenfold", objects: copiesOf("testdata/app.yaml", 1000), isLarge: true}
)

// copiesOf repeats a file's objects, each time with another $NAME.
func copiesOf(path string, copies int) func(*testing.T, string, float64) []json.RawMessage {
	return func(t *testing.T, namespace string, scale float64) (objects []json.RawMessage) {
		template := readFile(t, path)
		for i := range scaled(copies, scale) {
			text := strings.NewReplacer("$NAME", fmt.Sprintf("app-%04d", i), "$NS", namespace).Replace(template)
			objects = append(objects, decodeStream(t, text)...)
		}
		return objects
	}
}

// largeCRDs are argo-cd's. A scale below 1 leaves out the largest.
func largeCRDs(t *testing.T, _ string, scale float64) []json.RawMessage {
	crds := crdsOf(t, "argo-cd")
	slices.SortFunc(crds, func(a, b json.RawMessage) int { return cmp.Compare(len(a), len(b)) })
	return crds[:scaled(len(crds), min(scale, 1))]
}

func scaled(count int, scale float64) int {
	return max(1, int(math.Round(float64(count)*scale)))
}

// decodeStream reads YAML with kubectl's library, so that it owes nothing to a contender.
func decodeStream(t *testing.T, text string) (objects []json.RawMessage) {
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text))
	for {
		var object json.RawMessage
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		check(t, err)
		if len(object) > 0 {
			objects = append(objects, object)
		}
	}
}

func encodeStream(objects []json.RawMessage) string {
	var stream strings.Builder
	for _, object := range objects {
		stream.Write(object)
	}
	return stream.String()
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

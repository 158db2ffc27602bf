package overlay

import (
	"fmt"
	"slices"
	"sync"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
)

// A project is a kustomization with the files that it can reach.
type project struct {
	Options
	files filesys.FileSystem
	root  string
	// inMemory means that the files are a function's arguments, and there are no others.
	inMemory bool
}

// building lets one project be built at a time, since kustomize keeps the schema
// by which it merges in a global variable.
var building sync.Mutex

func (p project) render() (string, error) {
	found := survey{project: p}
	if err := found.folder(p.root); err != nil {
		return "", err
	}
	building.Lock()
	defer building.Unlock()
	if slices.ContainsFunc(found.layers, func(l *layer) bool { return len(l.OpenAPI) > 0 }) {
		// A schema of its own must not mix with that of an earlier or a later project.
		openapi.ResetOpenAPI()
		defer openapi.ResetOpenAPI()
	}
	objects, err := p.build()
	if err != nil {
		return "", explain(err, found.secrets, found.objects)
	}
	// Bases and components are shared, and may patch what only some of their users have.
	if !p.IgnoreUnmatched && len(found.layers) > 0 {
		if err := checkTargets(p, found.layers[0]); err != nil {
			return "", err
		}
	}
	return stream.EncodeStream(objects)
}

// build runs kustomize. The project must have passed a [survey].
func (p project) build() (objects []tree.Object, err error) {
	defer func() {
		// Kustomize panics on some faulty input, such as a schema that it cannot read.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified // As the command has it.
	if p.Unrestricted {
		options.LoadRestrictions = types.LoadRestrictionsNone
	}
	built, err := krusty.MakeKustomizer(options).Run(p.files, p.root)
	if err != nil {
		return nil, err
	}
	objects = make([]tree.Object, built.Size())
	for i, resource := range built.Resources() {
		data, err := resource.MarshalJSON()
		if err != nil {
			return nil, err
		}
		if err := utiljson.Unmarshal(data, &objects[i]); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

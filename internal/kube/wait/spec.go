package wait

import (
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Spec says what to wait for. All that is set must hold at the same time.
type Spec struct {
	Fields     []Field
	Conditions []Condition
	// Rollout asks that a workload's pods be updated and available. For any
	// other kind it means the same as Ready.
	Rollout bool
	// Ready asks that an object of any kind be fit for use.
	Ready bool
	// ReadyKinds asks the same of these kinds alone.
	ReadyKinds []schema.GroupKind
	// Completed asks what Helm asks of a hook: that a Job be complete, and a Pod have succeeded.
	// Any other kind passes.
	Completed bool
	// Expression must be true, unless it is empty.
	Expression Expression
	// FailureExpression ends the wait with an error when it is true, whatever else holds.
	FailureExpression Expression
	// Logs is how many lines of a failed container's log the error of a wait gets.
	Logs int
}

// The kinds that Helm waits for under --wait, and the one that --wait-for-jobs adds.
var (
	Workloads = []schema.GroupKind{
		{Group: "apps", Kind: "DaemonSet"}, {Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "ReplicaSet"}, {Group: "apps", Kind: "StatefulSet"},
		{Kind: "PersistentVolumeClaim"}, {Kind: "Pod"}, {Kind: "ReplicationController"}, {Kind: "Service"},
	}
	Job = schema.GroupKind{Group: "batch", Kind: "Job"}
)

func (s *Spec) asksReady(live tree.Object) bool {
	return s.Ready || s.Rollout && rulesOf(live).rollout == nil || slices.Contains(s.ReadyKinds, kinds.RefOf(live).GroupKind())
}

// A Field asks for a value at a path.
type Field struct {
	Path tree.Path
	// Pattern is nil where any value will do.
	Pattern *regexp.Regexp
}

// A Condition asks for an entry of status.conditions.
type Condition struct {
	Type string
	// Status is "True" if empty.
	Status string
}

// ParseField reads a field path and a regular expression, or "*" for any value.
func ParseField(path, pattern string) (Field, error) {
	parsed, err := tree.ParsePath(path)
	if err != nil || pattern == "*" {
		return Field{Path: parsed}, err
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return Field{}, fmt.Errorf(`the pattern for %s is not valid: %w. Give a regular expression, or "*" for any value`, parsed, err)
	}
	return Field{Path: parsed, Pattern: compiled}, nil
}

// Paths returns the paths of the awaited fields. The spec may be nil.
func (s *Spec) Paths() tree.Paths {
	if s == nil {
		return nil
	}
	paths := make(tree.Paths, len(s.Fields))
	for i, field := range s.Fields {
		paths[i] = field.Path
	}
	return paths
}

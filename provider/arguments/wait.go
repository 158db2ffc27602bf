// Package arguments has the arguments that resources and data sources share.
package arguments

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

// WaitBlock is the block wait.
var WaitBlock = tf.Block("wait", "What to wait for. If several arguments are set, all of them must be met. A status from an older generation of the object does not count.",
	tf.Optional("ready", tftypes.Bool, "Wait until the object is ready, such as a Deployment that has rolled out, a Job that has completed, or a custom object whose status says that it works."),
	tf.Optional("rollout", tftypes.Bool, "Wait until a Deployment's, StatefulSet's or DaemonSet's pods are updated and available."),
	tf.Optional("fields", tf.StringMap, "Paths, each with a regular expression that its value must match, or `*` for any value."),
	tf.Optional("expression", tftypes.String, "Wait until this CEL expression is true. Its variables are the object's top-level fields. While a field that it reads is missing, the wait goes on."),
	tf.Optional("failure_expression", tftypes.String, "Fail at once when this CEL expression is true."),
	WaitLogs,
	tf.Block("condition", "An entry that `status.conditions` must have.",
		tf.Required("type", tftypes.String, "The condition's type, such as `Ready`."),
		tf.Optional("status", tftypes.String, "Its status. The default is `True`."),
	).Repeatable(),
)

// WaitLogs is the argument logs of that block.
var WaitLogs = tf.Optional("logs", tftypes.Number,
	"If the wait fails, add this many of the last lines of each failed container's log to the error, "+
		"and its termination message. Known secrets are taken out. The default is 0, which adds neither.")

// Wait holds the arguments of [WaitBlock].
type Wait struct {
	Ready     bool              `json:"ready"`
	Rollout   bool              `json:"rollout"`
	Workloads bool              `json:"workloads"`
	Jobs      bool              `json:"jobs"`
	Fields    map[string]string `json:"fields"`
	Condition []struct {
		Type   string `json:"type"`
		Status string `json:"status"`
	} `json:"condition"`
	Expression        wait.Expression `json:"expression"`
	FailureExpression wait.Expression `json:"failure_expression"`
	Logs              float64         `json:"logs"`
}

// AddTo adds what the arguments at path ask for to a spec.
func (w Wait) AddTo(spec *wait.Spec, path tree.Path) error {
	spec.Ready, spec.Rollout = spec.Ready || w.Ready, spec.Rollout || w.Rollout
	if w.Workloads {
		spec.ReadyKinds = append(spec.ReadyKinds, wait.Workloads...)
	}
	if w.Jobs {
		spec.ReadyKinds = append(spec.ReadyKinds, wait.Job)
	}
	for _, condition := range w.Condition {
		spec.Conditions = append(spec.Conditions, wait.Condition{Type: condition.Type, Status: condition.Status})
	}
	spec.Expression, spec.FailureExpression = cmp.Or(w.Expression, spec.Expression), cmp.Or(w.FailureExpression, spec.FailureExpression)
	faults := []error{
		tf.At(path.Child(tree.Key("expression")), w.Expression.Check()),
		tf.At(path.Child(tree.Key("failure_expression")), w.FailureExpression.Check()),
	}
	if w.Logs < 0 || w.Logs != math.Trunc(w.Logs) {
		faults = append(faults, tf.At(path.Child(tree.Key("logs")),
			fmt.Errorf("%v is not a number of lines: give a whole number, such as 20, or 0 for no logs", w.Logs)))
	}
	spec.Logs = max(spec.Logs, int(min(w.Logs, math.MaxInt32)))
	for _, key := range slices.Sorted(maps.Keys(w.Fields)) {
		field, err := wait.ParseField(key, w.Fields[key])
		spec.Fields = append(spec.Fields, field)
		faults = append(faults, tf.At(path.Child(tree.Key("fields")), err))
	}
	return errors.Join(faults...)
}

// TimeoutOf reads one duration of the timeouts block. It is zero if none is set.
func TimeoutOf(config tf.Record, operation string) (time.Duration, error) {
	path := tree.Path{tree.Key("timeouts"), tree.Index(0), tree.Key(operation)}
	text, isSet := path.Get(config.Plain).(string)
	if !isSet {
		return 0, nil
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, tf.At(path, fmt.Errorf(`%q is not a positive duration: write it like "30s", "10m" or "1h30m"`, text))
	}
	return timeout, nil
}

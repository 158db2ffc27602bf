package provider

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/engine/removal"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/kube/wait"
	"terraform-provider-kubernetes/internal/manifest/forecast"
	"terraform-provider-kubernetes/internal/manifest/lifecycle"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload/stream"
	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

// manifestResource serves kubernetes_manifest.
type manifestResource struct {
	engine  *lifecycle.Engine
	cluster target.Cluster
}

// A manifest holds a kubernetes_manifest both as Terraform's record and as the engine's resource.
type manifest struct {
	tf.Record
	resource lifecycle.Resource
}

func decodeManifest(encoded *tfprotov6.DynamicValue, private []byte) (manifest, error) {
	r, err := manifestSchema.Decode(encoded)
	if err != nil || r.IsNull() {
		return manifest{Record: r}, err
	}
	resource := lifecycle.Resource{
		WriteOnlyVersion: r.Plain["manifest_wo_version"],
		Outputs:          outputsOf(r),
	}
	_, resource.IsText = r.Plain["manifest"].(string)
	resource.Defaults, _ = r.Plain["default_metadata"].(tree.Object)
	var faults [4]error
	resource.Settings, faults[0] = settingsOf(r)
	var respelled [2]tree.Paths
	resource.Manifest, respelled[0], faults[1] = documentOf(r, "manifest")
	resource.WriteOnly, respelled[1], faults[2] = documentOf(r, "manifest_wo")
	resource.Respelled = slices.Concat(respelled[:]...)
	resource.Memory, faults[3] = lifecycle.DecodeMemory(private)
	return manifest{Record: r, resource: resource}, errors.Join(faults[:]...)
}

// documentOf reads an attribute that holds an object or the text of one.
func documentOf(r tf.Record, name string) (document any, respelled tree.Paths, err error) {
	switch v := r.Plain[name].(type) {
	case nil, tree.Unknown, tree.Object:
		return v, nil, nil
	case string:
		read, err := stream.ReadDocument(v)
		if err != nil {
			return nil, nil, tf.At(tree.At(name), err)
		}
		return read.Object, read.Respelled, nil
	default:
		return nil, nil, tf.At(tree.At(name), fmt.Errorf("this must be an object, or the YAML or JSON text of one, not %s. For several objects, use for_each", tree.Describe(v)))
	}
}

func outputsOf(r tf.Record) forecast.Outputs {
	return forecast.Outputs{Object: r.Plain["object"], SensitiveObject: r.Plain["sensitive_object"]}
}

func (m manifest) setOutputs(outputs forecast.Outputs) {
	m.Set("object", outputs.Object)
	m.Set("sensitive_object", outputs.SensitiveObject)
}

// stateOf returns the state of a resource that sets nothing but its manifest.
func stateOf(resource lifecycle.Resource) manifest {
	state := manifest{Record: manifestSchema.Blank(), resource: resource}
	state.Set("manifest", resource.Manifest)
	state.setOutputs(resource.Outputs)
	return state
}

type manifestArguments struct {
	ReplaceOnImmutable *bool `json:"replace_on_immutable"`
	FieldManager       []struct {
		Name              string `json:"name"`
		ForceConflicts    bool   `json:"force_conflicts"`
		RevertManualEdits bool   `json:"revert_manual_edits"`
	} `json:"field_manager"`
	Wait    []arguments.Wait `json:"wait"`
	WaitFor *arguments.Wait  `json:"wait_for"`
}

// shaping are the settings that a plan of the outputs depends on.
var shaping = []string{"computed_fields", "sensitive_fields", "ownership", "replace_on_immutable", "field_manager", "wait", "wait_for", "object_fields"}

func settingsOf(r tf.Record) (lifecycle.Settings, error) {
	var given manifestArguments
	if err := r.Bind(&given); err != nil {
		return lifecycle.Settings{}, err
	}
	manager := tf.Only(given.FieldManager)
	s := lifecycle.Settings{
		OwnConsent: consentOf(r),
		Settings: step.Settings{RunOnce: r.Plain["run_once"] == true, Policy: intent.Policy{
			Manager:            cmp.Or(manager.Name, intent.DefaultManager),
			ForceConflicts:     manager.ForceConflicts,
			RevertManualEdits:  manager.RevertManualEdits,
			ReplaceOnImmutable: given.ReplaceOnImmutable,
		}},
		KeysUnknown: tree.IsUnknown(r.Plain["wait"]) || tree.IsUnknown(r.Plain["wait_for"]) || tree.HasUnknown(r.Plain["object_fields"]),
		Unknown:     slices.ContainsFunc(shaping, func(name string) bool { return tree.HasUnknown(r.Plain[name]) }),
	}
	var faults [9]error
	s.Policy.ComputedFields, faults[0] = parseEach(r, "computed_fields", tree.ParsePath)
	s.Policy.SensitiveFields, faults[1] = parseEach(r, "sensitive_fields", tree.ParsePath)
	s.Policy.Ownership, faults[2] = choiceOf(r, "ownership", intent.Create, intent.Adopt, intent.Patch)
	s.Deletion, faults[3] = deletionPolicyOf(r)
	s.Wait, faults[4] = given.waitSpec()
	s.Timeouts.Create, faults[5] = arguments.TimeoutOf(r, "create")
	s.Timeouts.Update, faults[6] = arguments.TimeoutOf(r, "update")
	s.Timeouts.Delete, faults[7] = arguments.TimeoutOf(r, "delete")
	s.ObjectFields, faults[8] = parseEach(r, "object_fields", tree.ParsePath)
	return s, errors.Join(faults[:]...)
}

func deletionPolicyOf(r tf.Record) (removal.Policy, error) {
	return choiceOf(r, "deletion_policy", removal.Background, removal.Foreground, removal.Orphan, removal.Keep)
}

// choiceOf reads an attribute that has one of a few values, the first by default.
func choiceOf[T ~string](r tf.Record, name string, choices ...T) (T, error) {
	text, isSet := r.Plain[name].(string)
	switch {
	case !isSet:
		return choices[0], nil
	case !slices.Contains(choices, T(text)):
		return choices[0], tf.At(tree.At(name), fmt.Errorf("%q is none of %q", text, choices))
	}
	return T(text), nil
}

func (a manifestArguments) waitSpec() (*wait.Spec, error) {
	if len(a.Wait) == 0 && a.WaitFor == nil {
		return nil, nil
	}
	spec := &wait.Spec{}
	err := tf.Only(a.Wait).AddTo(spec, tree.Path{tree.Key("wait"), tree.Index(0)})
	if a.WaitFor != nil {
		err = errors.Join(err, a.WaitFor.AddTo(spec, tree.At("wait_for")))
	}
	return spec, err
}

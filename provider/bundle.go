package provider

import (
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/bundle/contents"
	"terraform-provider-kubernetes/internal/bundle/state"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/arguments"
	"terraform-provider-kubernetes/provider/tf"
)

// A bundleRecord holds a kubernetes_bundle both as Terraform's record and as the engine's resource.
type bundleRecord struct {
	tf.Record
	// resource is nil for a null record.
	resource *state.Resource
}

func decodeBundle(encoded *tfprotov6.DynamicValue, private []byte) (bundleRecord, error) {
	r, err := bundleSchema.Decode(encoded)
	if err != nil || r.IsNull() {
		return bundleRecord{Record: r}, err
	}
	resource := &state.Resource{Config: contents.Config{
		Name: tree.Text(r.Plain, "name"), Namespace: tree.Text(r.Plain, "namespace"), Manifests: r.Plain["manifests"],
		Chart: chartOf(r), Kustomization: r.Plain["kustomization"], CreateNamespace: r.Plain["create_namespace"] == true,
		HideValues: r.Plain["hide_values"] == true, Unknown: unknownsOf(r),
	}}
	resource.Objects, resource.UIDs, resource.Deletions = knownTexts(r.Plain["objects"]), knownTexts(r.Plain["uids"]), knownTexts(r.Plain["deletions"])
	if outline, isSet := r.Plain["outline"].(bool); isSet {
		resource.Outline = &outline
	}
	resource.Live, _ = r.Plain["live"].(tree.Object)
	var faults [5]error
	resource.SensitiveValues, faults[0] = parseEach(r, "sensitive_values", func(text string) (string, error) { return text, nil })
	resource.Arguments, faults[1] = argumentsOf(r)
	resource.Overrides, faults[2] = overridesOf(r)
	resource.Memory, faults[3] = state.DecodeMemory(private)
	if r.Plain["hooks"] != nil {
		resource.Hooks, faults[4] = choiceOf(r, "hooks", contents.HooksAsObjects, contents.HooksRun, contents.HooksSkip)
	}
	// The bundle's timeouts bound all of it, and no single object.
	resource.Timeouts, resource.Arguments.Timeouts = resource.Arguments.Timeouts, step.Timeouts{}
	return bundleRecord{Record: r, resource: resource}, errors.Join(faults[:]...)
}

func knownTexts(attribute any) map[string]string {
	entries, _ := attribute.(tree.Object)
	texts := make(map[string]string, len(entries))
	for key, entry := range entries {
		if text, isKnown := entry.(string); isKnown {
			texts[key] = text
		}
	}
	return texts
}

func unknownsOf(r tf.Record) contents.Unknowns {
	anyUnknown := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return tree.HasUnknown(r.Plain[name]) })
	}
	return contents.Unknowns{
		Keys:      anyUnknown("namespace"),
		Selection: anyUnknown("hooks") || hidesOverride(r, "skip"),
		Deletion:  anyUnknown("deletion_policy") || hidesOverride(r, "deletion_policy"),
		Live:      hidesOverride(r, "object_fields"),
		Restart:   anyUnknown("restart_on_config_change") || hidesOverride(r, "restart_on_config_change"),
		Masks:     anyUnknown("sensitive_values", "hide_values", "outline", "override"),
		Settings:  anyUnknown("name", "create_namespace", "sensitive_values", "hide_values", "override", "ownership", "deletion_policy", "allow_data_loss", "replace_on_immutable", "field_manager"),
	}
}

// hidesOverride reports whether it is not known yet which objects the overrides give which value of an argument.
func hidesOverride(r tf.Record, argument string) bool {
	blocks, _ := r.Plain["override"].([]any)
	return tree.IsUnknown(r.Plain["override"]) || slices.ContainsFunc(blocks, func(block any) bool {
		plain, _ := block.(tree.Object)
		return tree.IsUnknown(block) || plain[argument] != nil && tree.HasUnknown([]any{plain[argument], plain["kind"], plain["name"], plain["namespace"]})
	})
}

func overridesOf(r tf.Record) ([]contents.Override, error) {
	blocks, _ := r.Plain["override"].([]any)
	var overrides []contents.Override
	var faults []error
	for i, block := range blocks {
		plain, _ := block.(tree.Object)
		arguments, err := argumentsOf(tf.Record{Schema: overrideSchema, Plain: plain})
		for _, fault := range report.Faults(err) {
			faults = append(faults, &report.Fault{Path: tree.At("override").Child(tree.Index(i)).Child(fault.Path...), Message: fault.Message})
		}
		overrides = append(overrides, contents.Override{
			Kind: tree.Text(plain, "kind"), Name: tree.Text(plain, "name"), Namespace: tree.Text(plain, "namespace"), Arguments: arguments,
		})
	}
	return overrides, errors.Join(faults...)
}

var overrideSchema = tf.SchemaOf(&tfprotov6.Schema{Block: overrideBlock.Block})

// argumentsOf reads a bundle, or one of its overrides.
func argumentsOf(r tf.Record) (contents.Arguments, error) {
	var given struct {
		ReplaceOnImmutable *bool `json:"replace_on_immutable"`
		RunOnce            *bool `json:"run_once"`
		Restart            *bool `json:"restart_on_config_change"`
		Skip               *bool `json:"skip"`
		Wave               *int  `json:"wave"`
		FieldManager       []struct {
			ForceConflicts    *bool `json:"force_conflicts"`
			RevertManualEdits *bool `json:"revert_manual_edits"`
		} `json:"field_manager"`
		Wait []arguments.Wait `json:"wait"`
	}
	if err := r.Only("replace_on_immutable", "run_once", "restart_on_config_change", "skip", "wave", "field_manager", "wait").Bind(&given); err != nil {
		return contents.Arguments{}, err
	}
	manager := tf.Only(given.FieldManager)
	a := contents.Arguments{
		AllowsLoss: consentOf(r), ReplaceOnImmutable: given.ReplaceOnImmutable, RunOnce: given.RunOnce, Restart: given.Restart, Skip: given.Skip, Wave: given.Wave,
		ForceConflicts: manager.ForceConflicts, RevertManualEdits: manager.RevertManualEdits,
	}
	var faults [9]error
	a.ComputedFields, faults[0] = parseEach(r, "computed_fields", tree.ParsePath)
	a.SensitiveFields, faults[1] = parseEach(r, "sensitive_fields", tree.ParsePath)
	if r.Plain["ownership"] != nil {
		a.Ownership, faults[2] = choiceOf(r, "ownership", intent.Create, intent.Adopt)
	}
	if r.Plain["deletion_policy"] != nil {
		a.Deletion, faults[3] = deletionPolicyOf(r)
	}
	a.Wait, faults[4] = manifestArguments{Wait: given.Wait}.waitSpec()
	a.Timeouts.Create, faults[5] = arguments.TimeoutOf(r, "create")
	a.Timeouts.Update, faults[6] = arguments.TimeoutOf(r, "update")
	a.Timeouts.Delete, faults[7] = arguments.TimeoutOf(r, "delete")
	a.ObjectFields, faults[8] = parseEach(r, "object_fields", tree.ParsePath)
	return a, errors.Join(faults[:]...)
}

// holding returns the record with the objects of a state.
func (b bundleRecord) holding(next *state.Resource, engine *bundle.Engine) *tfprotov6.DynamicValue {
	b.Set("notes", engine.Releases.Notes(next))
	if tree.HasUnknown(b.Plain["release"]) {
		b.Set("release", engine.Releases.Installed(next))
	}
	b.Set("objects", tf.TextObject(next.Objects))
	b.Set("uids", tf.TextObject(next.UIDs))
	b.Set("deletions", tf.TextObject(next.Deletions))
	b.Set("live", tf.OrNull(next.Live))
	return b.Encode()
}

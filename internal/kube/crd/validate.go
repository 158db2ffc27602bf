package crd

import (
	"context"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/kube/target"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// Validate returns what the cluster's server would find wrong with an apply, once it has
// the CRD. A fault gives the field and the rule, but never the value. Fields that the
// schema lacks are left to morph.Kind.Fit.
//
// It asks for the server's version and the live object only if the manifest has a fault
// as a new object, or the schema has transition rules. An object that cannot be read counts as new.
//
// Unknown values and placeholders are not judged, and neither is a rule that
// could depend on one. A version for which [Definition.Kind] reports false
// judges nothing.
func (d *Definition) Validate(ctx context.Context, connect target.Cluster, apply Apply) []*report.Fault {
	ref := kinds.RefOf(apply.Manifest)
	v := d.version(ref.GroupVersionKind().Version)
	if v == nil || !v.served {
		return nil
	}
	if len(v.validate(ctx, strictest, apply, nil)) == 0 && !v.rules().hasTransitions() {
		return nil
	}
	client, err := connect()
	if err != nil {
		return v.validate(ctx, lenient, apply, nil)
	}
	_, live, _ := connect.Find(report.Muted(ctx), ref)
	if d.hasWebhook() && kinds.RefOf(live).APIVersion != ref.APIVersion {
		// Only the webhook knows what the object will look like in this version.
		live = nil
	}
	return v.validate(ctx, releaseOf(ctx, client), apply, live)
}

// validate judges an apply to a live object, which is nil for a create.
func (v *version) validate(ctx context.Context, r release, apply Apply, live tree.Object) []*report.Fault {
	checker, err := v.checker(r)
	if err != nil {
		return nil
	}
	w := write{old: checker.decoded(live, v.apiVersion())}
	if live != nil {
		w.leniency = r.onUpdate()
	}
	if w.object, w.open, err = apply.outcome(w.old, v, v.of); err != nil {
		return []*report.Fault{{Message: err.Error()}}
	}
	w.object = checker.decoded(w.object, v.apiVersion())
	if v.hasStatus && live == nil {
		delete(w.object, "status")
	}
	var faults []*report.Fault
	for _, found := range checker.check(ctx, w) {
		faults = append(faults, &report.Fault{Path: found.path, Message: found.rule})
	}
	return faults
}

package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/bundle"
	"terraform-provider-kubernetes/internal/bundle/batch"
	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/render/stages"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
	"terraform-provider-kubernetes/provider/tf"
)

// bundleResource serves kubernetes_bundle.
type bundleResource struct{ engine *bundle.Engine }

var bundleName = regexp.MustCompile(`^[[:alnum:]][[:alnum:]._/-]*$`)

const longestBundleName = 253

func (r bundleResource) validate(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) error {
	config, err := decodeBundle(req.Config, nil)
	if config.IsNull() {
		return err
	}
	if name, isKnown := config.Plain["name"].(string); isKnown && (!bundleName.MatchString(name) || len(name) > longestBundleName) {
		err = errors.Join(err, tf.At(tree.At("name"), fmt.Errorf("%q cannot name a bundle: begin with a letter or a digit, and use at most 253 of those and of . _ / -", name)))
	}
	return errors.Join(err, tf.At(tree.At("namespace"), stages.CheckNamespace(config.resource.Namespace)),
		config.CheckComputed(), batch.Abridged(r.engine.Validate(ctx, config.resource)))
}

func (r bundleResource) upgrade(raw *tfprotov6.RawState, version int64) (*tfprotov6.DynamicValue, error) {
	if version > bundleStateVersion {
		return nil, newerStateError(version)
	}
	wire, err := payload.FromState(raw.JSON, bundleSchema.ValueType)
	opened := &tfprotov6.DynamicValue{MsgPack: wire}
	if err != nil || version == bundleStateVersion {
		return opened, err
	}
	stored, err := decodeBundle(opened, nil)
	if err != nil || stored.Plain["objects"] == nil {
		return opened, err
	}
	stored.Set("objects", tf.TextObject(r.engine.Upgraded(stored.resource)))
	return stored.Encode(), nil
}

func (r bundleResource) read(ctx context.Context, req *tfprotov6.ReadResourceRequest, resp *tfprotov6.ReadResourceResponse) error {
	prior, err := decodeBundle(req.CurrentState, req.Private)
	if err != nil || prior.IsNull() {
		return err
	}
	state, err := r.engine.Refresh(ctx, prior.resource)
	if err == nil {
		prior.Set("release", r.engine.Releases.Installed(state))
		resp.NewState, resp.Private = prior.holding(state, r.engine), state.Memory.Encode()
	}
	return batch.Abridged(err)
}

func (r bundleResource) plan(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest, resp *tfprotov6.PlanResourceChangeResponse) error {
	config, configErr := decodeBundle(req.Config, req.PriorPrivate)
	prior, err := decodeBundle(req.PriorState, req.PriorPrivate)
	switch err = cmp.Or(configErr, err); {
	case err != nil || config.IsNull() && prior.IsNull():
		return err
	case config.IsNull():
		memory, err := r.engine.PlanDelete(ctx, prior.resource)
		resp.PlannedPrivate = memory.Encode()
		return batch.Abridged(err)
	}
	var plan bundle.Plan
	if prior.IsNull() {
		plan, err = r.engine.PlanCreate(ctx, config.resource)
	} else {
		plan, err = r.engine.PlanUpdate(ctx, prior.resource, config.resource)
	}
	if err == nil {
		resp.PlannedState, resp.PlannedPrivate = config.planned(ctx, prior, plan).Encode(), plan.Memory.Encode()
	}
	return batch.Abridged(err)
}

// planned turns a configuration into the planned state.
func (b bundleRecord) planned(ctx context.Context, prior bundleRecord, plan bundle.Plan) bundleRecord {
	b.Set("objects", plan.Objects)
	b.Set("uids", plan.UIDs)
	b.Set("deletions", plan.Deletions)
	b.Set("live", plan.Live)
	b.Set("notes", plan.Notes)
	b.Set("release", plannedRelease(plan, prior))
	if prior.IsNull() {
		return b
	}
	// With an unknown namespace this plan cannot compare the manifests.
	formChoice{meansTheSame: plan.SameManifests, isFirst: plan.First, isUnknown: b.resource.Unknown.Keys}.settle(ctx, "manifests", prior.note(), b.Record, prior.Record)
	b.keepOutdated(prior)
	return b
}

// keepOutdated is for a plan under -refresh=false. Only a refresh or an apply fills uids and deletions into the
// state of an older release, or drops the deletions that the last apply has made. That is no reason for an apply.
func (b bundleRecord) keepOutdated(prior bundleRecord) {
	planned := tree.Object{}
	for _, name := range []string{"uids", "deletions"} {
		if prior.Plain[name] == nil || tree.Len(prior.Plain[name]) > len(prior.resource.Memory.Inventory) {
			planned[name] = b.Plain[name]
			b.Set(name, prior.Plain[name])
		}
	}
	isOpen, changes := len(planned) > 0 && tree.HasUnknown(b.Plain), len(planned) > 0 && !tree.Equal(b.Plain, prior.Plain)
	for name, value := range planned {
		if isOpen {
			// The second plan may find that nothing changes.
			b.Set(name, tree.Unknown{})
		} else if changes {
			b.Set(name, value)
		}
	}
}

func (b bundleRecord) note() note.Note { return note.NewForm.About(string(b.resource.Memory.Stamp)) }

func (r bundleResource) create(ctx context.Context, req *applyRequest, resp *applyResponse) error {
	planned, err := decodeBundle(req.PlannedState, req.PlannedPrivate)
	if err != nil {
		return err
	}
	state, err := r.engine.Create(ctx, planned.resource)
	if state != nil {
		resp.NewState, resp.Private = planned.holding(state, r.engine), state.Memory.Encode()
	}
	return batch.Abridged(err)
}

func (r bundleResource) update(ctx context.Context, req *applyRequest, resp *applyResponse) error {
	prior, priorErr := decodeBundle(req.PriorState, req.PlannedPrivate)
	planned, err := decodeBundle(req.PlannedState, req.PlannedPrivate)
	if err = cmp.Or(priorErr, err); err != nil {
		return err
	}
	prior.note().Remove()
	state, err := r.engine.Update(ctx, prior.resource, planned.resource)
	if state != nil {
		resp.NewState, resp.Private = planned.holding(state, r.engine), state.Memory.Encode()
	}
	return batch.Abridged(err)
}

// delete returns no state even after an error. Terraform then keeps the state that it has.
func (r bundleResource) delete(ctx context.Context, req *applyRequest, resp *applyResponse) error {
	prior, err := decodeBundle(req.PriorState, req.PlannedPrivate)
	if err != nil {
		return err
	}
	resp.NewState = req.PlannedState
	prior.note().Remove()
	return batch.Abridged(r.engine.Delete(ctx, prior.resource))
}

package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/provider/tf"
)

// resourceTypes is the one table of managed resources, by type name.
var resourceTypes = map[string]resourceType{
	manifestType: {
		schema: manifestSchema, identity: identitySchema, faultRoot: "manifest",
		in: func(s *session) resource { return manifestResource{engine: s.engine, cluster: s.steps.Cluster} },
	},
	bundleType: {schema: bundleSchema, in: func(s *session) resource { return bundleResource{engine: s.bundles} }},
}

type resourceType struct {
	schema tf.Schema
	// identity is nil for a type that has none.
	identity *tfprotov6.ResourceIdentitySchema
	// faultRoot is the attribute that the paths of a plan's or an apply's faults lead into.
	faultRoot string
	in        func(*session) resource
}

// A resource answers the RPCs of one type. Each response arrives filled in as
// if nothing changed, so that no failure, and no panic, loses track of an object.
type resource interface {
	validate(context.Context, *tfprotov6.ValidateResourceConfigRequest) error
	upgrade(raw *tfprotov6.RawState, version int64) (*tfprotov6.DynamicValue, error)
	read(context.Context, *tfprotov6.ReadResourceRequest, *tfprotov6.ReadResourceResponse) error
	plan(context.Context, *tfprotov6.PlanResourceChangeRequest, *tfprotov6.PlanResourceChangeResponse) error
	create(context.Context, *applyRequest, *applyResponse) error
	update(context.Context, *applyRequest, *applyResponse) error
	delete(context.Context, *applyRequest, *applyResponse) error
	importState(context.Context, *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportedResource, error)
	move(*tfprotov6.MoveResourceStateRequest, *tfprotov6.MoveResourceStateResponse) error
}

type (
	applyRequest  = tfprotov6.ApplyResourceChangeRequest
	applyResponse = tfprotov6.ApplyResourceChangeResponse
)

// serve hands an RPC to the resource type that it names.
func (s *server) serve(ctx context.Context, call rpc, work func(context.Context, resource) error) []*tfprotov6.Diagnostic {
	return call.run(ctx, func(ctx context.Context) error {
		t, exists := resourceTypes[call.subject]
		if !exists {
			return fmt.Errorf("the provider has no resource %s", call.subject)
		}
		return work(ctx, t.in(s.session.Load()))
	})
}

// changing words the diagnostics of a plan or an apply, whose faults lie inside the manifest.
func changing(failure, typeName string) rpc {
	return rpc{failure: failure, subject: typeName, root: resourceTypes[typeName].faultRoot}
}

func (s *server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	diagnostics := s.serve(ctx, rpc{failure: "Invalid", subject: req.TypeName}, func(ctx context.Context, r resource) error {
		return r.validate(ctx, req)
	})
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diagnostics}, nil
}

const cannotOpen = "Cannot open the state of"

// UpgradeResourceState needs no cluster.
func (s *server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp := &tfprotov6.UpgradeResourceStateResponse{}
	resp.Diagnostics = s.serve(ctx, rpc{failure: cannotOpen, subject: req.TypeName}, func(_ context.Context, r resource) (err error) {
		resp.UpgradedState, err = r.upgrade(req.RawState, req.Version)
		return err
	})
	return resp, nil
}

func (s *server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp := &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, Private: req.Private, NewIdentity: req.CurrentIdentity}
	resp.Diagnostics = s.serve(ctx, rpc{failure: "Cannot read", subject: req.TypeName}, func(ctx context.Context, r resource) error {
		ctx, done := s.session.Load().steps.Run.Working(ctx)
		defer done()
		return r.read(ctx, req, resp)
	})
	return resp, nil
}

func (s *server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp := &tfprotov6.PlanResourceChangeResponse{
		PlannedState: req.ProposedNewState, PlannedPrivate: req.PriorPrivate, PlannedIdentity: req.PriorIdentity,
	}
	resp.Diagnostics = s.serve(ctx, changing("Cannot plan", req.TypeName), func(ctx context.Context, r resource) error {
		ctx, done := s.session.Load().steps.Run.Working(ctx)
		defer done()
		return r.plan(ctx, req, resp)
	})
	return resp, nil
}

func (s *server) ApplyResourceChange(ctx context.Context, req *applyRequest) (*applyResponse, error) {
	resp := &applyResponse{NewState: req.PriorState, Private: req.PlannedPrivate, NewIdentity: req.PlannedIdentity}
	call, step := changing(failures[policy.Update], req.TypeName), resource.update
	switch {
	case isNull(req.PlannedState):
		call, step = rpc{failure: failures[policy.Delete], subject: req.TypeName}, resource.delete
	case isNull(req.PriorState):
		call, step = changing(failures[policy.Create], req.TypeName), resource.create
	}
	call.applies = true
	resp.Diagnostics = s.serve(ctx, call, func(ctx context.Context, r resource) error {
		ctx, done := s.session.Load().steps.Run.Working(ctx)
		defer done()
		return step(r, ctx, req, resp)
	})
	return resp, nil
}

// isNull leaves a value that cannot be read for decoding to report.
func isNull(value *tfprotov6.DynamicValue) bool {
	null, err := value.IsNull()
	return null && err == nil
}

func (s *server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp := &tfprotov6.ImportResourceStateResponse{}
	resp.Diagnostics = s.serve(ctx, rpc{failure: "Cannot import", subject: req.TypeName}, func(ctx context.Context, r resource) error {
		imported, err := r.importState(ctx, req)
		if err == nil {
			resp.ImportedResources = []*tfprotov6.ImportedResource{imported}
		}
		return err
	})
	return resp, nil
}

// MoveResourceState arrives on an unconfigured provider.
func (s *server) MoveResourceState(ctx context.Context, req *tfprotov6.MoveResourceStateRequest) (*tfprotov6.MoveResourceStateResponse, error) {
	resp := &tfprotov6.MoveResourceStateResponse{}
	resp.Diagnostics = s.serve(ctx, rpc{failure: "Cannot move", subject: req.TargetTypeName}, func(ctx context.Context, r resource) error {
		report.About(ctx, req.SourceTypeName+" to "+req.TargetTypeName)
		return r.move(req, resp)
	})
	return resp, nil
}

// GenerateResourceConfig is never called, since the provider does not announce
// it: what Terraform generates from the imported state is right as it is.
func (*server) GenerateResourceConfig(_ context.Context, req *tfprotov6.GenerateResourceConfigRequest) (*tfprotov6.GenerateResourceConfigResponse, error) {
	return nil, fmt.Errorf("%s leaves generating configuration to the CLI", req.TypeName)
}

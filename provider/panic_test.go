package provider

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/provider/source"
	"terraform-provider-kubernetes/provider/tf"
)

func TestPanicBecomesADiagnosticAndStateIsKept(t *testing.T) {
	ref := kinds.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: "it"}
	resource := manifestSchema.Blank()
	resource.Set("manifest", ref.Stub())
	present, absent := resource.Encode(), tf.Record{}.Encode()

	s, ctx := newServer("test"), t.Context()
	s.start(options{Options: step.Options{Cluster: func() (*cluster.Client, error) { panic("out of range") }}})
	wantBug := func(action string, diagnostics []*tfprotov6.Diagnostic) {
		t.Helper()
		if len(diagnostics) != 1 || diagnostics[0].Severity != tfprotov6.DiagnosticSeverityError ||
			!strings.Contains(diagnostics[0].Detail, "has a bug: out of range") || !strings.Contains(diagnostics[0].Detail, "panic_test.go") {
			t.Errorf("%s: got %+v", action, diagnostics)
		}
	}

	// One server answers them all, as it would go on serving other resources.
	read, _ := s.ReadResource(ctx, &tfprotov6.ReadResourceRequest{TypeName: manifestType, CurrentState: present})
	wantBug("read", read.Diagnostics)
	planned, _ := s.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{TypeName: manifestType, Config: present, PriorState: absent})
	wantBug("plan", planned.Diagnostics)
	created, _ := s.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{TypeName: manifestType, Config: present, PriorState: absent, PlannedState: present})
	wantBug("create", created.Diagnostics)
	deleted, _ := s.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{TypeName: manifestType, Config: absent, PriorState: present, PlannedState: absent})
	wantBug("delete", deleted.Diagnostics)
	imported, _ := s.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{TypeName: manifestType, ID: ref.ImportID()})
	wantBug("import", imported.Diagnostics)
	const name = "kubernetes_server_version"
	data, _ := s.ReadDataSource(ctx, &tfprotov6.ReadDataSourceRequest{TypeName: name, Config: source.Data[name].Schema.Blank().Encode()})
	wantBug("data source", data.Diagnostics)

	if read.NewState != present || created.NewState != absent {
		t.Error("a panic changed the state")
	}
}

func TestPanicInAFunctionBecomesItsError(t *testing.T) {
	// Terraform never leaves an argument out.
	resp, err := newServer("test").CallFunction(t.Context(), &tfprotov6.CallFunctionRequest{Name: "manifest_decode"})
	if err != nil || resp.Error == nil || !strings.Contains(resp.Error.Text, "the provider has a bug") {
		t.Errorf("got %+v and %v", resp, err)
	}
}

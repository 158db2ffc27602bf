package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-kubernetes/internal/drift"
	"terraform-provider-kubernetes/internal/kinds"
	"terraform-provider-kubernetes/internal/ownership"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

// Refreshed is a resource's state after a look at the cluster.
type Refreshed struct {
	// Resource has the manifest as it was, or a new one if it had none.
	Resource
	// Drift are the edits that make the manifest say what is live.
	Drift []tree.Edit
}

// Refresh reads the object with one request. It returns nil if the object is gone.
func (e *Engine) Refresh(ctx context.Context, prior Resource) (*Refreshed, error) {
	t, live, err := e.find(ctx, prior.Ref())
	switch {
	case errors.Is(err, ErrClusterUnknown):
		return &Refreshed{Resource: prior}, nil
	case err != nil || live == nil:
		return nil, err
	}
	if ours, err := t.confirms(ctx, prior, live); !ours {
		return nil, err
	}
	t.history().refreshed.Store(true)
	if prior.Manifest == nil {
		return &Refreshed{Resource: t.imported(prior.Settings, live)}, nil
	}
	r := refresh{target: t, state: prior, live: live, declared: t.fit(prior.manifest())}
	r.noteLifeEvents(ctx)
	return r.result()
}

type refresh struct {
	target
	state    Resource
	live     tree.Object
	declared tree.Object
}

func (r *refresh) noteLifeEvents(ctx context.Context) {
	if uid := r.state.uid(); uid != "" && uid != kinds.UID(r.live) && r.state.Ownership != Patch {
		r.state.Memory.TakeOver = true
		report.Warn(ctx, report.Warning{
			Summary: r.Ref.String() + " was recreated outside Terraform",
			Detail: "It has a new uid. Terraform manages the new object from now on, and plans where it differs. " +
				"To leave it alone, remove the resource from state.",
		})
	}
	if kinds.IsTerminating(r.live) {
		report.Warn(ctx, report.Warning{
			Summary: r.Ref.String() + " is being deleted",
			Detail:  fmt.Sprintf("It stays in state while it waits for %s. Once it is gone, a plan will create it again.", holders(r.live)),
		})
	}
	if r.atOtherVersion() {
		report.Warn(ctx, report.Warning{
			Summary: r.Ref.String() + " was written at a version that is no longer served",
			Detail:  fmt.Sprintf("Drift is not checked until its manifest's apiVersion is %s.", r.Ref.APIVersion),
		})
	}
}

func (r *refresh) atOtherVersion() bool { return r.declared["apiVersion"] != r.Ref.APIVersion }

// roles names no former managers, which matter only to a write.
func (r *refresh) roles() ownership.Roles { return ownership.Roles{Manager: r.state.Manager} }

func (r *refresh) result() (*Refreshed, error) {
	var edits []tree.Edit
	if !r.atOtherVersion() {
		if r.state.Memory.Format == 0 {
			r.state.Memory = Memory{Format: memoryFormat, Accepted: r.inheritedBaseline()}
		}
		edits = r.driftEdits()
		if err := errors.Join(r.noteManualEdits(), r.noteStrays()); err != nil {
			return nil, err
		}
	}
	outputs := r.view(r.state.Settings, r.declared, r.state.Memory.WriteOnly).outputs(r.shape(r.live, r.state.Settings))
	if public, isObject := outputs.Object.(tree.Object); isObject {
		morph.KeepNulls(public, r.state.Object)
	}
	r.state.Outputs = outputs
	return &Refreshed{Resource: r.state, Drift: edits}, nil
}

// drifted returns the differences that are neither the cluster's spelling nor others' business.
func (r *refresh) drifted() []drift.Difference {
	leftToOthers := r.leftToOthers(r.state.Settings)
	return slices.DeleteFunc(drift.Compare(r.withOutline(), r.live, r.kind.Schema), func(d drift.Difference) bool {
		// An object of nulls is what an earlier refresh left of a removed one.
		emptied := d.Live == nil && tree.IsZero(d.Declared) && !tree.IsZero(d.Path.Get(r.state.Manifest))
		onlyWriteOnly := d.Declared != nil && d.Path.Get(r.declared) == nil
		return emptied || onlyWriteOnly || r.state.Memory.Accepted.Has(d) || leftToOthers(d.Path) ||
			// If nobody has written the atomic value around it, an added field is a new default.
			d.Declared == nil && !r.heldByOthersOnly(d.Path)
	})
}

// withOutline returns the declared manifest with a placeholder, which matches any value, for each write-only value.
func (r *refresh) withOutline() tree.Object {
	return morph.Merge(r.declared, r.state.Memory.WriteOnly, r.kind.Schema)
}

func (r *refresh) heldByOthersOnly(path tree.Path) bool {
	field, ledger := r.document(r.declared).Field(path), ownership.LedgerOf(r.live)
	return !ledger.Held(r.roles().Ours).Has(field) && ledger.Held(r.roles().Others).Has(field)
}

func (r *refresh) driftEdits() []tree.Edit {
	var edits []tree.Edit
	for _, difference := range r.drifted() {
		r.state.Memory.Overwritten = r.state.Memory.Overwritten.With(difference.Declaration())
		edits = append(edits, r.kind.AsWritten(r.editFor(difference), r.state.manifest())...)
	}
	return edits
}

// editFor keeps the shape of the manifest, by which Terraform finds the places
// of sensitivity marks and of ignore_changes, and puts no secret into it.
func (r *refresh) editFor(d drift.Difference) tree.Edit {
	edit := d.Edit()
	if d.Live != nil {
		if r.sensitiveFields(r.state.Settings).Overlap(r.kind.Schema.Unit(d.Path, r.declared)) {
			edit.Value = morph.Mask(d.Live)
		}
		return edit
	}
	if !r.state.IsText {
		edit.Path = d.Path
	}
	index, isItem := edit.Path[len(edit.Path)-1].(tree.Index)
	list, _ := edit.Path[:len(edit.Path)-1].Get(r.declared).([]any)
	if isItem && int(index) < len(list)-1 || !isItem && !r.state.IsText {
		edit.Value = tree.Null{}
	}
	return edit
}

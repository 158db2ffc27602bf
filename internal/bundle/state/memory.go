package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/bundle/operation"
	"terraform-provider-kubernetes/internal/engine/step"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

// Format is the version of a bundle's private state. Every earlier one must stay readable.
const Format = 3

// Memory is a bundle's private state. Only its render holds values of objects.
type Memory struct {
	// Format is zero if Terraform has sent no private state.
	Format int `json:"format"`
	// Stamp is that of this instance of the bundle, under the name that it last had.
	Stamp kinds.Stamp `json:"stamp,omitempty"`
	// Inventory has, by key, every object that may have been written.
	Inventory map[string]Record `json:"inventory,omitempty"`
	// Cluster is the id that most records share. They are stored without it.
	Cluster string `json:"cluster,omitempty"`
	// Defaults are the provider's labels and annotations as the last apply had them.
	Defaults intent.Defaults `json:"defaults,omitempty"`
	// Kept has the import IDs of the objects that have left the bundle, and were kept inside its Namespaces or CRDs.
	Kept []string `json:"kept,omitempty"`
	// Refreshed means that a refresh has followed the last apply.
	Refreshed bool `json:"refreshed,omitempty"`
	// Unfinished is the install or upgrade that the next apply must make, or make again.
	Unfinished operation.Purpose `json:"unfinished,omitempty"`
	// Shared means that another resource has taken over an object since the last apply.
	Shared bool `json:"shared,omitempty"`
	// Succeeded means that a later instance of the same name has taken this one's place since the last apply.
	Succeeded bool `json:"succeeded,omitempty"`
	// Inherits means that objects of the bundle may still bear the stamp of an earlier instance.
	Inherits bool `json:"inherits,omitempty"`
	// Marked has the import IDs of the objects that may still have the mark of an unfinished create.
	Marked []string `json:"marked,omitempty"`
	// Render is the chart as it was last rendered, packed.
	Render []byte `json:"render,omitempty"`
	// FromHelm means that the bundle takes a Helm release over, and that no apply has done so yet.
	FromHelm bool `json:"from_helm,omitempty"`

	// The rest passes from a plan to the apply, and never reaches state.

	// Plan is nil if the apply has to make one.
	Plan *operation.List `json:"plan,omitempty"`
	// Rendering is what the plan has done about the chart.
	Rendering Rendering `json:"rendering,omitzero"`
	// Successor tells the delete of a replacement that a create follows.
	Successor *Successor `json:"successor,omitempty"`
}

// A Record is what a bundle knows of one object.
type Record struct {
	step.Record
	// ID is the object's import ID, with the namespace that the server has given it.
	ID string `json:"id"`
	// UID is empty if a create was cut short. The object is then ours only if it bears our stamp.
	UID   string      `json:"uid,omitempty"`
	Phase kinds.Phase `json:"phase,omitempty"`
	Wave  int         `json:"wave,omitempty"`
	// Keep means that the object was last applied under deletion_policy = "keep".
	Keep bool `json:"keep,omitempty"`
	// Revisions counts, by path, how often a masked value has changed.
	Revisions map[string]int `json:"revisions,omitempty"`
	// Restarts is the counter in a workload's pod template, or the one that it is owed if it is behind.
	Restarts int `json:"restarts,omitempty"`
	// Masked means that the object has had a mask at some time, so that its live values may be secrets.
	Masked bool `json:"masked,omitempty"`
	// Foreign means that the object is a chart's CRD that someone else has installed.
	Foreign bool `json:"foreign,omitempty"`
	// Generation is the one at which a CRD had the schemas of its manifest, with an outlined entry. It is zero if none is known.
	Generation int64 `json:"generation,omitempty"`
	// Drifted means that the last refresh found the object changed.
	Drifted bool `json:"drifted,omitempty"`
}

// UIDs returns the attribute uids.
func (m Memory) UIDs() map[string]string {
	uids := make(map[string]string, len(m.Inventory))
	for key, r := range m.Inventory {
		if uids[key] = r.UID; r.Absent {
			uids[key] = ""
		}
	}
	return uids
}

// Ref names the object.
func (r Record) Ref() kinds.Ref {
	ref, _ := kinds.ParseImportID(r.ID)
	return ref
}

// Pending says what an apply has yet to do although the object's fields are as declared, or "".
func (r Record) Pending(writing intent.Policy) string {
	switch {
	case r.Absent:
		return "this cluster lacks it"
	case r.Behind:
		return "the last apply did not finish with this object"
	case r.WaitPending:
		return "it has not been seen ready"
	case r.Undeclared != nil:
		return "it has fields that no manifest declares"
	case r.HasFieldsToRemove(writing):
		return "added by hand: " + strings.Join(r.ManualPlaces, ", ")
	}
	return ""
}

// DecodeMemory reads private state. Format 2 has a subset of the fields.
func DecodeMemory(private []byte) (Memory, error) {
	if len(private) == 0 {
		return Memory{}, nil
	}
	var memory Memory
	// A field of another format's type is an error, but the rest is read all the same.
	err := json.Unmarshal(private, &memory)
	switch {
	case memory.Format > Format:
		return Memory{}, fmt.Errorf("its private state has format %d, from a newer release of this provider. Upgrade the provider", memory.Format)
	case memory.Format == 1:
		memory, err = decodeFormat1(private)
	}
	if err != nil {
		return Memory{}, fmt.Errorf("its private state is damaged: %w. Remove the resource from state and apply, which finds its objects again", err)
	}
	for key, r := range memory.Inventory {
		r.Cluster = cmp.Or(r.Cluster, memory.Cluster)
		memory.Inventory[key] = r
	}
	return memory, nil
}

// decodeFormat1 reads records that hold their phase as a number, and their baseline apart.
func decodeFormat1(private []byte) (Memory, error) {
	phases := []kinds.Phase{kinds.Definitions, kinds.Accounts, kinds.Configuration, kinds.Workloads, kinds.Interceptors, kinds.OwnKinds}
	var old struct {
		Stamp     kinds.Stamp `json:"stamp"`
		Inventory map[string]struct {
			Record
			Phase    uint            `json:"phase"`
			Baseline intent.Baseline `json:"baseline"`
		} `json:"inventory"`
	}
	err := json.Unmarshal(private, &old)
	memory := Memory{Format: Format, Stamp: old.Stamp, Inventory: map[string]Record{}}
	for key, r := range old.Inventory {
		r.Record.Phase, r.Record.Baseline = phases[min(r.Phase, uint(len(phases)-1))], r.Baseline
		memory.Inventory[key] = r.Record
	}
	return memory, err
}

// Encode writes private state.
func (m Memory) Encode() []byte {
	m.Format, m.Inventory = Format, maps.Clone(m.Inventory)
	for _, key := range slices.Sorted(maps.Keys(m.Inventory)) {
		r := m.Inventory[key]
		if m.Cluster = cmp.Or(m.Cluster, r.Cluster); r.Cluster == m.Cluster {
			r.Cluster = ""
			m.Inventory[key] = r
		}
	}
	data, _ := json.Marshal(m) //nolint:errchkjson // Plain values always encode.
	return data
}

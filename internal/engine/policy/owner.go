package policy

import (
	"fmt"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// An Owner is one instance of a resource.
type Owner struct {
	// Stamp is empty for a manifest that has never needed one.
	Stamp kinds.Stamp
	// Succeeds, unless nil, reports whether the owner takes the place of the instance with another stamp.
	Succeeds func(other kinds.Stamp) bool
}

// A Relation says whose a live object is, as one owner sees it.
type Relation int

// The relations.
const (
	// Unclaimed objects bear no stamp.
	Unclaimed Relation = iota
	Own
	// Left objects wait for the create of a replacement, or were kept when they left a bundle of the owner's name.
	Left
	// Inherited objects are those of an instance whose place the owner takes.
	Inherited
	// Sibling objects are those of another bundle with the owner's namespace and name, as in a second state.
	Sibling
	Foreign
)

// RelationTo goes by the stamp that an object bears.
func (o Owner) RelationTo(found kinds.Stamp) Relation {
	switch {
	case found == "":
		return Unclaimed
	case found == kinds.HandedOver || found.IsEnded() && found.NamesTheSame(o.Stamp):
		return Left
	case found.Admits(o.Stamp):
		return Own
	case o.Succeeds != nil && o.Succeeds(found):
		return Inherited
	case found.NamesTheSame(o.Stamp):
		return Sibling
	}
	return Foreign
}

// Rights say what an owner may do with an object that it finds.
type Rights struct {
	// Resume means that a create goes on with the object, with no adoption.
	Resume bool
	// Hold means that an object in state is still the owner's, to write and to delete.
	Hold bool
	// Claim means that the stamp alone proves the object to be the owner's, where state has no uid.
	Claim bool
	// Kin means that some instance of the owner has written the object.
	Kin bool
}

var rights = map[Relation]Rights{
	Unclaimed: {Hold: true},
	Own:       {Resume: true, Hold: true, Claim: true, Kin: true},
	Left:      {Resume: true, Hold: true, Kin: true},
	Inherited: {Resume: true, Claim: true, Kin: true},
	Sibling:   {Kin: true},
	Foreign:   {},
}

// RightsTo returns what the owner may do with an object that bears a stamp.
func (o Owner) RightsTo(found kinds.Stamp) Rights { return rights[o.RelationTo(found)] }

// A Finding is a live object under the name of one in state.
type Finding struct {
	Stamp kinds.Stamp
	// Recreated means that it has another uid than state, and Unconfirmed that state has none.
	Recreated, Unconfirmed bool
	// Patch means that the owner has only some of its fields.
	Patch bool
	// Namesake means that a refresh has found it recreated, and NeverWritten that Terraform had not written
	// it when it came into state. Written means that the owner's field manager has written it by now.
	Namesake, NeverWritten, Written bool
}

// Disowns says why a live object is not the one that the owner has in state, or returns "" if it is.
func (o Owner) Disowns(f Finding) string {
	switch may := o.RightsTo(f.Stamp); {
	case f.Recreated:
		return "The object that Terraform managed is gone, and another has been created under its name."
	case f.Patch:
		return ""
	case f.Namesake && may.Hold && !may.Claim:
		// Other resources write as the same manager, so only a stamp could prove that this one has made it.
		return "The object that Terraform managed is gone. Another has been created under its name, and no finished apply of this resource has written that one."
	case f.NeverWritten && f.Written && f.Stamp == "":
		// Terraform has written the object since, and not through this resource. So another one has adopted
		// it. That left no stamp, because an adoption stamps only what Terraform had written before.
	case may.Hold || may.Claim && f.Unconfirmed:
		return ""
	case f.Stamp.Bundle() != "":
		return fmt.Sprintf("The bundle %q has taken it over.", f.Stamp.Bundle())
	}
	return "Another resource, or the replacement of this one, has taken it over."
}

package policy

import (
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

func TestRelations(t *testing.T) {
	owner := Owner{Stamp: "prod:shop/a"}
	heir := Owner{Stamp: owner.Stamp, Succeeds: owner.Stamp.NamesTheSame}
	for found, want := range map[kinds.Stamp][2]Relation{
		"":                 {Unclaimed, Unclaimed},
		kinds.HandedOver:   {Left, Left},
		"prod:shop/a":      {Own, Own},
		"test:old-name/a":  {Own, Own},
		"prod:shop/b":      {Sibling, Inherited},
		"shop/b":           {Sibling, Inherited}, // Releases before 0.2.0 wrote no namespace.
		"prod:shop/kept":   {Left, Left},
		"test:shop/kept":   {Foreign, Foreign},
		"test:shop/b":      {Foreign, Foreign},
		"prod:shop/cart/b": {Foreign, Foreign},
		"b":                {Foreign, Foreign},
	} {
		if got := [2]Relation{owner.RelationTo(found), heir.RelationTo(found)}; got != want {
			t.Errorf("%q: got %v, want %v", found, got, want)
		}
	}
	if got := (Owner{Stamp: "a"}).RelationTo("b"); got != Foreign {
		t.Errorf("two manifests are %v to each other", got)
	}
}

func TestDisowns(t *testing.T) {
	heir := Owner{Stamp: "shop/a", Succeeds: func(kinds.Stamp) bool { return true }}
	for name, c := range map[string]struct {
		owner   Owner
		finding Finding
		want    string
	}{
		"the object in state":                 {Owner{}, Finding{Written: true}, ""},
		"another uid":                         {Owner{}, Finding{Recreated: true}, "another has been created"},
		"a namesake that we have not touched": {Owner{}, Finding{Namesake: true}, "no finished apply"},
		"a namesake of our field manager":     {Owner{}, Finding{Namesake: true, Written: true}, "no finished apply"},
		"a namesake without our stamp":        {Owner{Stamp: "shop/a"}, Finding{Namesake: true, Written: true}, "no finished apply"},
		"a namesake with a bundle's stamp":    {Owner{}, Finding{Namesake: true, Written: true, Stamp: "shop/b"}, `bundle "shop"`},
		"a namesake with our stamp":           {Owner{Stamp: "shop/a"}, Finding{Namesake: true, Written: true, Stamp: "shop/a"}, ""},
		"an import that another has adopted":  {Owner{}, Finding{NeverWritten: true, Written: true}, "taken it over"},
		"a patch of another's object":         {Owner{}, Finding{Patch: true, Stamp: "shop/b"}, ""},
		"handed over":                         {Owner{Stamp: "a"}, Finding{Stamp: kinds.HandedOver}, ""},
		"a later instance's stamp":            {Owner{Stamp: "a"}, Finding{Stamp: "b"}, "the replacement of this one"},
		"a bundle's stamp":                    {Owner{}, Finding{Stamp: "prod:shop/b"}, `bundle "shop"`},
		"a second state's stamp":              {Owner{Stamp: "shop/a"}, Finding{Stamp: "shop/b", Unconfirmed: true}, `bundle "shop"`},
		"a predecessor's, never written":      {heir, Finding{Stamp: "shop/b", Unconfirmed: true}, ""},
		"another's since we wrote it":         {heir, Finding{Stamp: "shop/b"}, `bundle "shop"`},
	} {
		if got := c.owner.Disowns(c.finding); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOccasions(t *testing.T) {
	for signs, want := range map[Signs]Occasion{
		{}: SomePlan, {RefreshedNow: true, RefreshedEarlier: true}: FirstPlan, {RefreshedEarlier: true}: SecondPlan, {Applying: true}: SecondPlan,
	} {
		if got := signs.Occasion(); got != want {
			t.Errorf("%+v: got %v, want %v", signs, got, want)
		}
	}
}

func TestWasKept(t *testing.T) {
	// The first answer is for an object with no annotation, and the second for one with Helm's.
	for stamp, want := range map[kinds.Stamp][2]bool{
		"": {}, "a": {}, "prod:shop/a": {}, "prod:shop/kept": {true, true}, "shop/kept": {true, true}, "shop/a": {false, true},
	} {
		if got := [2]bool{WasKept(stamp, Asks{}), WasKept(stamp, Asks{Always: true})}; got != want {
			t.Errorf("%q: got %v, want %v", stamp, got, want)
		}
	}
}

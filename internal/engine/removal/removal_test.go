package removal

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestForeign(t *testing.T) {
	live := func(stamp, manager string) tree.Object {
		return schematest.Object(t, fmt.Sprintf(
			`{metadata: {uid: one, annotations: {terraform.local/stamp: %q}, managedFields: [{manager: %s, operation: Apply}]}}`, stamp, manager))
	}
	ours := intent.Policy{Manager: "Terraform"}
	for name, c := range map[string]struct {
		request Request
		live    tree.Object
		want    string
	}{
		"the object in state":                 {Request{UID: "one"}, live("", "Terraform"), ""},
		"another uid":                         {Request{UID: "two"}, live("", "Terraform"), "another has been created"},
		"a namesake that we have not touched": {Request{UID: "one", Namesake: true}, live("", "kubectl"), "never written it"},
		"a namesake that we have written":     {Request{UID: "one", Namesake: true}, live("", "Terraform"), ""},
		"an import that another has adopted":  {Request{UID: "one", NeverWritten: true}, live("", "Terraform"), "taken it over"},
		"our stamp, under an older name":      {Request{UID: "one", Stamp: "new/a"}, live("old/a", "Terraform"), ""},
		"handed over":                         {Request{UID: "one", Stamp: "a"}, live("handed-over", "Terraform"), ""},
		"a later instance's stamp":            {Request{UID: "one", Stamp: "a"}, live("b", "Terraform"), "later instance"},
		"a bundle's stamp":                    {Request{UID: "one"}, live("shop/b", "Terraform"), `bundle "shop"`},
		"a stamp that is claimed":             {Request{Stamp: "shop/a", Claims: func(tree.Object) bool { return true }}, live("shop/b", "Terraform"), ""},
	} {
		c.request.Writing = ours
		if got := c.request.Foreign(c.live); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestConsent(t *testing.T) {
	for consent, want := range map[Consent][2]string{
		Allow: {"silent", "silent"}, Unset: {"warns", "warns"}, Guarded: {"fails", "warns"}, Refuse: {"fails", "fails"},
	} {
		for i, loss := range []Loss{{What: "A claim goes."}, {What: "A Widget goes.", Minor: true}, {}} {
			ctx, said := report.Start(t.Context(), func(string) {})
			got := "silent"
			if consent.Judge(ctx, loss) != nil {
				got = "fails"
			} else if len(said.Warnings()) > 0 {
				got = "warns"
			}
			if want := append(want[:], "silent")[i]; got != want {
				t.Errorf("%q with %+v %s, want %s", consent, loss, got, want)
			}
		}
	}
}

func TestRiskToAContent(t *testing.T) {
	theirs, written := content{}, content{byTerraform: true}
	steps := func(actions ...policy.Action) (all run.Steps) {
		for _, a := range actions {
			all = append(all, run.Step{Action: a})
		}
		return all
	}
	for name, c := range map[string]struct {
		object   content
		steps    run.Steps
		planning bool
		want     risk
	}{
		"someone else's":                   {theirs, nil, true, certain},
		"perhaps another state's":          {written, nil, true, doubtful},
		"imported, and not planned yet":    {theirs, steps(policy.Undecided), true, doubtful},
		"deleted by this plan":             {written, steps(policy.Undecided, policy.Delete), true, none},
		"kept":                             {written, steps(policy.Leave), true, certain},
		"still declared":                   {written, steps(policy.None), true, certain},
		"handed to another resource":       {written, steps(policy.Delete, policy.Create), true, certain},
		"still there when the apply comes": {written, steps(policy.Delete), false, certain},
	} {
		if got := riskTo(c.object, c.steps, c.planning); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

package removal

import (
	"testing"

	"terraform-provider-kubernetes/internal/engine/policy"
	"terraform-provider-kubernetes/internal/engine/run"
	"terraform-provider-kubernetes/internal/kube/kinds"
)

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
		survey := Survey{run: &run.Run{}, planning: c.planning}
		for _, step := range c.steps {
			survey.run.Record(kinds.Ref{}, step)
		}
		if got := survey.riskTo(c.object); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

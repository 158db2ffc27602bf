package forecast

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/kindtest"
	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
)

var selections = []Selection{
	nil, nil, {}, Selection(schematest.Paths("metadata.labels")), Selection(schematest.Paths("metadata.labels.a", "spec.hostname")),
	Selection(schematest.Paths("spec.containers[*].env")), Selection(schematest.Paths("spec.containers[1].image", "status.phase")),
}

// drawView returns a view of Pods that hides their planted values.
func drawView(t *rapid.T, kind morph.Kind) View {
	return View{
		Kind: kind, Sensitive: schematest.Paths("spec.containers[*].env[*].value"),
		Fields: rapid.SampledFrom(selections).Draw(t, "object_fields"), Status: rapid.Bool().Draw(t, "status"),
	}
}

// withUnknowns hides some values of a manifest, as the first plan sees it.
func withUnknowns(t *rapid.T, manifest tree.Object) tree.Object {
	partial := tree.Copy(manifest)
	for _, path := range schematest.Paths("metadata.labels.a", "metadata.labels", "spec.containers[0].image", "spec.containers", "spec") {
		if path.Get(manifest) != nil && rapid.IntRange(0, 3).Draw(t, path.String()) == 0 {
			path.Set(partial, tree.Unknown{})
		}
	}
	return partial
}

func served(manifest tree.Object) tree.Object {
	live := tree.Copy(manifest)
	kinds.UIDPath.Set(live, "1234")
	tree.At("spec", "restartPolicy").Set(live, "Always")
	tree.At("status", "phase").Set(live, "Pending")
	return live
}

// wantKeptPromises requires that each of the outputs refines the one before, and that the last is known.
func wantKeptPromises(t *rapid.T, outputs ...Outputs) {
	for i, later := range outputs[1:] {
		if earlier := outputs[i]; !refines(later.Object, earlier.Object) || !refines(later.SensitiveObject, earlier.SensitiveObject) {
			t.Fatalf("step %d takes back a promise:\n%v\n%v", i+1, earlier, later)
		}
		if strings.Contains(fmt.Sprint(later.Object), kindtest.Planted) {
			t.Fatalf("step %d shows a sensitive value: %v", i+1, later.Object)
		}
	}
	if last := outputs[len(outputs)-1]; tree.HasUnknown(last.Object) || tree.HasUnknown(last.SensitiveObject) {
		t.Fatalf("the apply leaves unknowns: %v", last)
	}
	if got := kinds.RefOf(outputs[0].Joined()); got.Name != "it" || got.Namespace != "ns" {
		t.Fatalf("the first plan does not know the name: %v", outputs[0])
	}
}

func TestCreateKeepsItsPromises(t *testing.T) {
	kind := kindtest.Core(t, "Pod")
	proptest.Check(t, 200, func(t *rapid.T) {
		manifest, first := kindtest.Pod().Draw(t, "manifest"), drawView(t, kind)
		second := first
		first.Declared, second.Declared = intent.Refit(kind, withUnknowns(t, manifest)), intent.Refit(kind, manifest)
		wantKeptPromises(t, first.New(), second.New(), second.Fill(second.New(), served(manifest)))
	})
}

func TestUpdateKeepsItsPromises(t *testing.T) {
	kind := kindtest.Core(t, "Pod")
	proptest.Check(t, 400, func(t *rapid.T) {
		before, after, first := kindtest.Pod().Draw(t, "before"), kindtest.Pod().Draw(t, "after"), drawView(t, kind)
		prior := &intent.Prior{Manifest: before, Seen: kind.Content(served(before), first.Status)}
		change, err := intent.NewChange(kind, intent.Config{Manifest: after}, prior)
		if err != nil {
			t.Fatal(err)
		}
		second := first
		first.Declared, second.Declared = intent.Refit(kind, withUnknowns(t, after)), change.Declared
		fine := Update{Change: change, View: second, Waits: second.Status}.Fine(DryRun{})
		wantKeptPromises(t, first.Coarse(prior.Seen, rapid.Bool().Draw(t, "may be new")), fine, second.Fill(fine, served(after)))
	})
}

package acceptance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

var plantingSeed = flag.Uint64("planting-seed", 1, "chooses how TestFreeTextIsNeverPrinted moves its word about")

// With no argument set, nothing prints a sensitive variable that stands in free text.
func TestFreeTextIsNeverPrinted(t *testing.T) {
	t.Parallel()
	ForEachCLIGivenTime(t, func(t *testing.T, cli CLI) {
		t.Parallel()
		s, random := newPlantedScene(t, cli), rand.New(rand.NewPCG(*plantingSeed, 0))
		s.Var("word", "planted-one")
		s.applies("a create", `"ConfigMap/\S+/set" += jsonencode\(.{0,400} own += "its-own-text".* 13 to add`)

		s.Var("word", "planted-two")
		s.shuffle(random)
		s.writeObjects()
		s.applies("an update", "2 to add, 11 to change")
		for _, name := range plantedNames {
			if got := s.Live("configmap/"+name, ".data.word"); got != "planted-two" {
				t.Errorf("the ConfigMap %s holds %q", name, got)
			}
		}

		s.drift("planted-three")
		s.hides("a refresh", s.HasChanges("-refresh-only"), "changed outside Terraform")
		s.applies("drift", "11 to change")
		s.shuffle(random)
		s.drift("planted-two")
		s.hides("drift that moves the word", s.Apply(), "7 changed")
		s.hides("the state", s.Succeed("show"), "sensitive value")

		// The Widget's schema refuses this word, and the server quotes only the end of the webhook's URL.
		s.hides("an error", s.Fail("plan", "-var=word=x?planted-four"), `spec.token: Invalid value.*`)
		s.hides("a replacement", s.Apply("-replace=kubernetes_manifest.hcl[1]", "-replace=kubernetes_manifest.text[0]",
			"-replace=kubernetes_bundle.manifests", `-replace=kubernetes_bundle.chart["values"]`), "4 added")

		s.Succeed("state", "rm", "kubernetes_manifest.hcl", "kubernetes_manifest.text")
		s.Write("imports.tf", s.imports("hcl")+s.imports("text"))
		s.applies("an import", "10 to import")
		s.applies("a destroy", "13 to destroy", "-destroy")
	})
}

func (s *plantedScene) imports(name string) string {
	var blocks strings.Builder
	for i, object := range s.objects {
		id := strings.NewReplacer("NAME", name, "NS", s.Namespace).Replace(kinds.RefOf(object).ImportID())
		fmt.Fprintf(&blocks, "import {\n  to = kubernetes_manifest.%s[%d]\n  id = %q\n}\n", name, i, id)
	}
	return blocks.String()
}

var changedValue = regexp.MustCompile(`(?m)^ +[-+~] \S+ += `)

// The state of an earlier release has the word in object and objects.
func TestReleasedStateOpensWithoutPrintingFreeText(t *testing.T) {
	if *released == "" {
		t.Skip("needs an earlier release: give -released=BINARY")
	}
	t.Parallel()
	ForEachCLIGivenTime(t, func(t *testing.T, cli CLI) {
		t.Parallel()
		s := newPlantedScene(t, cli)
		s.Var("word", "planted-one")
		s.Config(strings.NewReplacer(`, "set"]`, "]", "set    =", "#").Replace(plantedConfig))
		s.Setenv(otherBuild, *released)
		if !plantedWord.MatchString(s.Apply().Printed()) {
			t.Fatal("the release does not print the word")
		}
		s.Setenv(otherBuild, "")
		s.hides("a plan", s.NoChanges(), "No changes")
		// Terraform then sees an update in each sensitive argument that is new, but no attribute may differ.
		if plan := s.Succeed("plan", "-refresh=false").Stdout; changedValue.MatchString(plan) {
			t.Errorf("a plan with no refresh changes a value:\n%s", plan)
		}
		s.hides("a refresh", s.Succeed("plan", "-refresh-only"), "Refreshing")
		s.hides("a destroy with no refresh", s.HasChanges("-destroy", "-refresh=false"), "12 to destroy")
		s.Var("word", "planted-two")
		s.applies("an update", "2 to add, 10 to change")
		s.hides("the state", s.Succeed("show"), "sensitive value")
	})
}

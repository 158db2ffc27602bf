package migration

import (
	"encoding/json"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/command/migrate"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/tree"
)

var oracle = flag.Bool("oracle", false, "turns on the test that applies every typed resource, which takes minutes")

// Each CLI applies the estate with the old provider, migrates it, and finds no object changed. It then destroys all,
// and applies the new source with the other CLI's variables. That has to give the objects that the old provider made there.
func TestOldProviderIsTheOracle(t *testing.T) {
	t.Parallel()
	if !*oracle {
		t.Skip("is slow: run make oracle")
	}
	acceptance.NeedPeers(t)
	variables := map[acceptance.CLI]string{
		acceptance.Terraform: "word = \"one\"\nnumber = 2\non = true\n",
		acceptance.Tofu:      "word = \"two\"\nnumber = 4\non = false\n",
	}
	other := map[acceptance.CLI]acceptance.CLI{acceptance.Terraform: acceptance.Tofu, acceptance.Tofu: acceptance.Terraform}
	byOld, byNew := map[acceptance.CLI]tree.Object{}, map[acceptance.CLI]tree.Object{}
	acceptance.ForEachCLI(t, func(t *testing.T, cli acceptance.CLI) {
		cli.Need(t, acceptance.MoveAcrossTypes, acceptance.WriteOnly)
		w := newEstate(t, cli)
		w.Write("terraform.tfvars", variables[cli])
		w.Apply()
		byOld[cli] = objectsIn(t, w)

		migrateAll(t, w)
		said := w.Converge().Printed()
		if diff := cmp.Diff(byOld[cli], objectsIn(t, w)); diff != "" {
			t.Errorf("the move has changed objects:\n%s", diff)
		}
		for _, warning := range changeWarning.FindAllString(said, -1) {
			t.Errorf("the move has warned: %s", warning)
		}

		w.Destroy()
		w.Write("terraform.tfvars", variables[other[cli]])
		w.Apply()
		byNew[other[cli]] = objectsIn(t, w)
	})
	for cli, old := range byOld {
		if t.Logf("%d objects", len(old)); byNew[cli] == nil {
			continue
		}
		for _, key := range tree.Keys(old) {
			if diff := cmp.Diff(behaviour("", old[key]), behaviour("", byNew[cli][key])); diff != "" {
				t.Errorf("%s, with the variables of %s (-old +new):\n%s", key, cli, diff)
			}
		}
	}
}

var changeWarning = regexp.MustCompile(`\S+ \S+ (differs from its new manifest|will be replaced).{0,400}`)

func newEstate(t *testing.T, cli acceptance.CLI) *acceptance.Workspace {
	w := acceptance.NewWorkspace(t, acceptance.Terraform, acceptance.FreshCluster(t))
	configuration := readEstate(t).configuration(useOldProvider(t, w, "3.1.0"))
	w = acceptance.NewWorkspace(t, cli, w.Cluster)
	w.Use("hashicorp/kubernetes", "3.1.0")
	w.Config(configuration)
	w.Write("others.tf", readText(t, "testdata/others.tf"))
	w.Write("scene.yaml", readText(t, "testdata/scene.yaml"))
	w.Kubectl("apply", "--filename=scene.yaml", "--namespace=default")
	w.StartKubelet("default")
	return w
}

func migrateAll(t *testing.T, w *acceptance.Workspace) {
	var said strings.Builder
	if status := migrate.Run([]string{w.Dir}, &said, &said); status != 0 || strings.Contains(said.String(), "These stay") {
		t.Fatal(said.String())
	}
	w.Succeed("init", "-upgrade")
}

const allKinds = "apiservices,clusterrolebindings,clusterroles,configmaps,cronjobs,csidrivers,daemonsets,deployments,endpoints,endpointslices," +
	"horizontalpodautoscalers,ingressclasses,ingresses,jobs,limitranges,mutatingwebhookconfigurations,namespaces,networkpolicies,nodes," +
	"persistentvolumeclaims,persistentvolumes,poddisruptionbudgets,pods,priorityclasses,replicationcontrollers,resourcequotas,rolebindings,roles," +
	"runtimeclasses,secrets,serviceaccounts,services,statefulsets,storageclasses,validatingadmissionpolicies,validatingwebhookconfigurations"

// objectsIn returns the estate's objects, without those that controllers have made of them, and without bookkeeping.
func objectsIn(t *testing.T, w *acceptance.Workspace) tree.Object {
	var list struct{ Items []tree.Object }
	acceptance.Check(t, json.Unmarshal([]byte(w.Kubectl("get", allKinds, "--all-namespaces", "--selector=estate", "--output=json")), &list))
	objects := tree.Object{}
	for _, object := range list.Items {
		ref := kinds.RefOf(object)
		isCopy := strings.HasPrefix(ref.Kind, "Endpoint") && !strings.HasPrefix(ref.Name, "endpoint")
		if tree.At("metadata", "ownerReferences").Get(object) == nil && !isCopy {
			tree.Paths{kinds.Status, kinds.ResourceVersion, tree.At("metadata", "finalizers")}.Delete(object)
			objects[ref.String()] = object
		}
	}
	return objects
}

var (
	// assigned are the fields that a cluster chooses anew for each object.
	assigned = []string{"batch.kubernetes.io/controller-uid", "clusterIP", "clusterIPs", "controller-uid", "creationTimestamp", "generation", "uid"}
	// idle are the values that the old provider writes by itself, and that Kubernetes treats like an absent field.
	// A kind or a key in front says where. A claim template's namespace is overwritten, and an object's own is in its key.
	idle = []string{
		"allowPrivilegeEscalation=true", "divisor=0", "divisor=1", "enableServiceLinks=true", "hostProcess=false", "immutable=false", "manualSelector=false",
		"mountPropagation=None", "operator=Equal", "optional=false", "privileged=false", "readOnly=false", "readOnlyRootFilesystem=false",
		"runAsNonRoot=false", "shareProcessNamespace=false", "terminating=false",
		"Group:namespace=default", "metadata:namespace=default", "ServiceAccount:automountServiceAccountToken=true",
	}
	// sets are the lists that it sends in an order of its own.
	sets = []string{
		"accessModes", "apiGroups", "externalIPs", "imagePullSecrets", "loadBalancerSourceRanges", "matchLabelKeys", "monitors", "mountOptions",
		"namespaces", "resourceNames", "resources", "scopes", "secrets", "supplementalGroups", "targetWWNs", "values", "verbs",
	}
)

// behaviour returns what matters of the value under a key.
func behaviour(key string, value any) any {
	switch value := value.(type) {
	case tree.Object:
		kept := tree.Object{}
		for field, inner := range value {
			setting := fmt.Sprint(field, "=", inner)
			isIdle := func(prefix string) bool { return slices.Contains(idle, prefix+setting) }
			if !slices.Contains(assigned, field) && !slices.ContainsFunc([]string{"", key + ":", tree.Text(value, "kind") + ":"}, isIdle) {
				kept[field] = behaviour(field, inner)
			}
		}
		return kept
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = behaviour("", item)
		}
		if slices.Contains(sets, key) {
			slices.SortFunc(items, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		}
		return items
	case string:
		if strings.HasPrefix(value, "kube-api-access-") { // Admission draws the rest.
			return "kube-api-access"
		}
	}
	return value
}

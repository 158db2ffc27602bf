package histories

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	membersPerChain = 3
	theirLabel      = "theirs"
	refusal         = "refused by the test"
)

// A chain is the history of a few resources in a namespace of their own, each of which refers to the one before.
type chain struct {
	model           *model
	random          *rand.Rand
	name, namespace string
	members         []*member
	// createsFirst is create_before_destroy, which Terraform spreads along references anyway.
	createsFirst bool
	// A new tick makes the outputs of the chain's terraform_data unknown at plan.
	tick int
	log  []string
}

func newChain(m *model, seed uint64) *chain {
	c := &chain{model: m, random: rand.New(rand.NewPCG(seed, 1)), name: fmt.Sprint("seed", seed)}
	c.namespace, c.createsFirst = m.Namespace+"-"+c.name, seed%4 == 2
	m.CreateNamespace(c.namespace)
	for i := range membersPerChain {
		r := &member{chain: c, index: i, kind: pick(c.random, memberKinds...), adopts: c.createsFirst, addresses: map[string]string{}}
		r.newAddress()
		r.changeForm()
		r.changeUnknown()
		r.changeObjectFields()
		c.members = append(c.members, r)
	}
	return c
}

// happen lets things happen to each member, and returns the arguments for the next plan.
func (c *chain) happen() (arguments []string) {
	c.tick += c.random.IntN(2)
	for _, r := range c.members {
		for range c.random.IntN(4) {
			pick(c.random, r.edit, r.edit, r.changeForm, r.changeForm, r.changeUnknown, r.changeObjectFields, r.moveSecret, r.rename,
				r.changeImmutable, r.askToReplace, r.failNextApply, r.importAnother, r.adoptAnother, r.labelByOthers, r.recreateByOthers, r.drift)()
		}
		if r.replace && r.inState {
			arguments = append(arguments, "-replace="+r.address)
		}
	}
	return arguments
}

// A member is one resource of a chain.
type member struct {
	chain *chain
	index int
	kind  memberKind

	address, name string
	// addresses has, for each name that the member has had, the resource that declared it.
	addresses map[string]string
	spelling
	version, secretPlace, variant int
	objectFields                  string
	adopts, imports, inState      bool
	// foreign means that someone else has created the object, which may then never be replaced for an immutable field.
	foreign bool
	// expendable means that the history has asked for a new object under the same name.
	expendable bool

	// These hold for one step.
	replace bool
	refused atomic.Bool
}

func (r *member) note(format string, arguments ...any) {
	r.chain.log = append(r.chain.log, r.address+": "+fmt.Sprintf(format, arguments...))
}

func (r *member) afterStep(state []string) {
	r.inState, r.replace = slices.Contains(state, r.address), false
	r.refused.Store(false)
	live, err := r.client().Get(r.chain.model.t.Context(), r.name, metav1.GetOptions{})
	r.imports = r.imports && !r.inState && err == nil
	r.expendable = r.expendable && err == nil && live.GetLabels()["variant"] != fmt.Sprint(r.variant)
	r.note("-- step done, in state: %t", r.inState)
}

func (r *member) edit()       { r.version++ }
func (r *member) moveSecret() { r.secretPlace = 1 - r.secretPlace }
func (r *member) changeForm() { r.form = pick(r.chain.random, forms...) }

func (r *member) changeUnknown() { r.unknown = pick(r.chain.random, unknownPlaces...) }

func (r *member) changeObjectFields() {
	r.objectFields = pick(r.chain.random, `[]`, `["metadata.labels", "spec.replicas"]`, "null", "null")
}

func (r *member) rename() {
	if !r.imports {
		r.name = fmt.Sprintf("%s-%d-%d", r.chain.name, r.index, len(r.addresses))
		r.addresses[r.name] = r.address
	}
}

func (r *member) newAddress() {
	r.address = fmt.Sprintf("kubernetes_manifest.%s_%d_%d", r.chain.name, r.index, len(r.addresses))
	r.inState, r.imports = false, false
	r.rename()
}

// changeImmutable spares a resource that adopts: it would meet its old object, and an adoption never replaces.
func (r *member) changeImmutable() {
	if r.kind.hasVariants && !r.adopts && !r.foreign {
		r.variant, r.expendable = r.variant+1, true
	}
}

func (r *member) askToReplace() {
	r.replace, r.expendable = true, true
	r.note("-replace")
}

func (r *member) failNextApply() {
	r.refused.Store(true)
	r.note("its writes are refused")
}

func (m *model) refuses(request faultproxy.Request) bool {
	for r := range m.members {
		if r.refused.Load() && strings.HasPrefix(path.Base(request.Path), fmt.Sprintf("%s-%d-", r.chain.name, r.index)) {
			return true
		}
	}
	return false
}

func refuse(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusForbidden)
	_, _ = fmt.Fprintf(w, `{"kind": "Status", "apiVersion": "v1", "status": "Failure", "reason": "Forbidden", "code": 403, "message": %q}`, refusal)
}

func (r *member) importAnother() {
	r.newAddress()
	r.imports = true
	r.createByOthers()
}

// adoptAnother takes an object that an earlier state has written, with a label that only that state declared.
func (r *member) adoptAnother() {
	r.newAddress()
	r.adopts = true
	_, err := r.client().Apply(r.chain.model.t.Context(), r.name, r.theirs(tree.Object{theirLabel: "yes"}), metav1.ApplyOptions{FieldManager: "Terraform"})
	check(r.chain.model.t, err)
	r.note("an earlier state has written %s", r.name)
}

// recreateByOthers puts a namesake in the place of the object. Only an adoption can go on with it, if the resource is replaced.
func (r *member) recreateByOthers() {
	t := r.chain.model.t
	err := r.client().Delete(t.Context(), r.name, metav1.DeleteOptions{})
	if apierrors.IsNotFound(err) {
		return
	}
	check(t, err)
	r.chain.model.Eventually(func() bool {
		_, err := r.client().Get(t.Context(), r.name, metav1.GetOptions{})
		return apierrors.IsNotFound(err)
	})
	r.adopts = true
	r.createByOthers()
}

func (r *member) createByOthers() {
	_, err := r.client().Create(r.chain.model.t.Context(), r.theirs(tree.Object{}), metav1.CreateOptions{FieldManager: "kubectl-create"})
	check(r.chain.model.t, err)
	r.foreign = true
	r.note("someone else has created %s", r.name)
	r.labelByOthers()
}

func (r *member) theirs(labels tree.Object) *unstructured.Unstructured {
	labels["module"] = r.chain.model.Namespace
	object := r.kind.body(tree.Object{"user": "them"}, r.variant)
	object["apiVersion"], object["kind"] = r.kind.resource.GroupVersion().String(), r.kind.name
	object["metadata"] = tree.Object{"name": r.name, "labels": labels}
	return &unstructured.Unstructured{Object: object}
}

func (r *member) labelByOthers() { r.label("operator", theirLabel, "yes") }
func (r *member) drift()         { r.label("kubectl-label", "version", "by-hand") }

func (r *member) label(manager, key, value string) {
	patch := fmt.Appendf(nil, `{"metadata": {"labels": {%q: %q}}}`, key, value)
	_, err := r.client().Patch(r.chain.model.t.Context(), r.name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: manager})
	if !apierrors.IsNotFound(err) {
		check(r.chain.model.t, err)
		r.note("%s has set the label %s", manager, key)
	}
}

func (r *member) client() dynamic.ResourceInterface {
	return r.chain.model.admin.Resource(r.kind.resource).Namespace(r.chain.namespace)
}

package histories

import (
	"net/http"
	"path"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"terraform-provider-kubernetes/internal/test/acceptance"
	"terraform-provider-kubernetes/internal/test/faultproxy"
)

// snapshot reads all objects of the scene that a cluster has.
func (s *teamScene) snapshot(client dynamic.Interface) acceptance.Snapshot {
	objects := acceptance.Snapshot{}
	for _, kind := range []string{"Namespace", "ConfigMap", "Secret"} {
		list, err := client.Resource(acceptance.CoreResource(kind)).List(s.t.Context(), metav1.ListOptions{FieldSelector: "metadata.name!=kube-root-ca.crt"})
		check(s.t, err)
		for _, item := range list.Items {
			if place := path.Join(item.GetNamespace(), item.GetName()); strings.HasPrefix(place, s.Namespace) {
				objects[kind+"/"+place] = &item
			}
		}
	}
	return objects
}

func (s *teamScene) plan(title string, flags ...string) savedPlan {
	s.configure(title)
	return savePlan(s.Workspace, flags...)
}

// An outcome is what one apply has done.
type outcome struct {
	plan          savedPlan
	result        acceptance.Result
	before, after acceptance.Snapshot
	writes        faultproxy.Requests
}

// apply checks what must hold after any apply, however it ends. It then lifts all faults.
func (s *teamScene) apply(plan savedPlan, run func() acceptance.Result) {
	o := outcome{plan: plan, before: s.snapshot(s.Admin())}
	earlier := len(s.proxy.Requests())
	o.result = run()
	o.after, o.writes = s.snapshot(s.Admin()), s.proxy.Requests()[earlier:].Where(faultproxy.IsWrite)
	s.proxy.Reset()
	s.applies++
	for key, uid := range plan.knownUIDs() {
		if got := o.after.UID(key); got != uid {
			s.t.Errorf("%s has the uid %q, and the plan knew it as %q", key, got, uid)
		}
	}
	for key, object := range o.before {
		if isDeleted := object.GetDeletionTimestamp() == nil && (o.after.UID(key) != o.before.UID(key) || o.after[key].GetDeletionTimestamp() != nil); isDeleted && !plan.listsDeletionOf(key) {
			s.t.Errorf("%s was deleted, and the review did not list that", key)
		}
	}
	for _, m := range s.teams {
		s.checkHooks(m, o)
		s.checkSurvivors(m, o)
	}
	if s.t.Failed() {
		s.t.Fatalf("the plan:\n%s\nthe apply:\n%s%s", plan.text, o.result.Stdout, o.result.Stderr)
	}
}

func (s *teamScene) checkHooks(m *team, o outcome) {
	isCreate := func(r faultproxy.Request) bool { return r.Method != http.MethodDelete }
	for name := range m.hooks {
		ran, isShown := len(o.writes.Where(faultproxy.Named(name), isCreate)) > 0, o.plan.showsHook(s.Namespace, name)
		// A delete hook is called off if the plan has learnt only later that an object is handed over.
		isExcused := o.result.Code != acceptance.ExitOK || strings.Contains(o.result.Printed(), name+" does not run: ")
		if ran && !isShown || !ran && isShown && !isExcused {
			s.t.Errorf("%s is a hook that ran: %t, and that the plan showed: %t", name, ran, isShown)
		}
	}
}

// checkSurvivors needs no plan: what is kept is never deleted, nor is what stays with its resource or
// moves explicitly, and can be updated.
func (s *teamScene) checkSurvivors(m *team, o outcome) {
	keys := []string{"Namespace/" + m.room(), path.Join("ConfigMap", m.room(), m.safe)}
	for _, w := range m.wares {
		if key := s.keyOf(w); w.holder != nobody && (w.giver == nobody || w.movesExplicitly()) && (!w.isImmutable || acceptance.DataOf(o.before[key], "value") == w.text()) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		if o.before[key] != nil && (o.after.UID(key) != o.before.UID(key) || o.after[key].GetDeletionTimestamp() != nil) {
			s.t.Errorf("%s was deleted", key)
		}
	}
}

// checkDeclared requires that the cluster has what is declared, and of the rest only what is kept.
func (s *teamScene) checkDeclared() {
	live := s.snapshot(s.Admin())
	for _, m := range s.teams {
		for _, w := range m.wares {
			object := live[s.keyOf(w)]
			if w.holder == nobody && object != nil || w.holder != nobody && acceptance.DataOf(object, "value") != w.text() {
				s.t.Errorf("%s has the value %q, and %q declares %q", w.name, acceptance.DataOf(object, "value"), w.holder, w.text())
			}
		}
		for _, h := range []holder{bundleA, bundleB} {
			if key := path.Join("ConfigMap", s.Namespace, m.bundleName(h)+"-anchor"); (live[key] != nil) != m.present[h] {
				s.t.Errorf("%s exists: %t, and its bundle: %t", key, live[key] != nil, m.present[h])
			}
		}
	}
	if s.t.Failed() {
		s.t.FailNow()
	}
}

func (s *teamScene) keyOf(w *ware) string { return path.Join(w.kind, s.Namespace, w.name) }

func (s *teamScene) tellHistories() {
	for _, m := range s.teams {
		if s.t.Failed() {
			s.t.Logf("the history of %s:\n%s", m.name, strings.Join(m.log, "\n"))
		}
	}
}

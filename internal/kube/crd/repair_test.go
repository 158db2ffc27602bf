package crd

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/tree"
)

func TestRepair(t *testing.T) {
	t.Parallel()
	const fields = size + ", note: {type: string}"
	for name, test := range map[string]struct {
		versions []string
		spec     string
		repairs  int
		want     string
	}{
		"a version is not served":  {[]string{"v2=" + fields, "-v1=" + fields, "v1beta1=" + fields}, "", 0, "a v1, b v1beta1, we v2"},
		"a version is dropped":     {[]string{"v2=" + fields, "v1beta1=" + fields}, "", 1, "a v2, b v1beta1, we v2"},
		"a version adds a default": {[]string{"v2=" + fields + ", mode: {type: string, default: slow}", "v1=" + fields, "v1beta1=" + fields}, "", 1, "a v2, b v2, we v2"},
		"we set a new field too":   {[]string{"v2=" + fields + ", mode: {type: string}", "v1beta1=" + fields}, ", mode: fast", 2, "a v2, b v2, we v2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.install(s.crd("v2="+fields, "v1="+fields, "v1beta1="+fields))
			s.put("a", s.widget("v1", "one", "size: 3"))
			s.put("b", s.widget("v1beta1", "one", "note: b"))
			s.install(s.crd(test.versions...))
			s.login(fmt.Sprintf("{apiGroups: [%s], resources: [widgets], verbs: [get, patch]}", s.group))
			manifest := s.widget("v2", "one", "size: 3"+test.spec)
			object, repairs := s.handle(s.client, manifest), 0

			live, err := object.Apply(t.Context(), manifest, cluster.WriteOptions{Manager: "we"})
			for ; cluster.Reason(err) == cluster.StaleEntries && repairs < 3; repairs++ {
				_, err = Repair(t.Context(), object, s.get(manifest))
				must(t, err)
				live, err = object.Apply(t.Context(), manifest, cluster.WriteOptions{Manager: "we"})
			}
			must(t, err)
			if got := writers(live); got != test.want || repairs != test.repairs || tree.Text(live, "spec", "note") != "b" {
				t.Errorf("after %d repairs, got %s in %v", repairs, got, live["spec"])
			}
		})
	}
}

func TestMovedUnitesTheUpdatesOfOneManager(t *testing.T) {
	ledger := func(entries string) ownership.Ledger {
		return ownership.LedgerOf(parse(t, "metadata: {managedFields: ["+entries+"]}"))
	}
	got, err := moved(ledger(`
		{manager: a, operation: Update, apiVersion: g/v1, fieldsV1: {"f:x": {}}},
		{manager: a, operation: Update, apiVersion: g/v1, subresource: status, fieldsV1: {"f:y": {}}},
		{manager: a, operation: Update, apiVersion: g/v2, fieldsV1: {"f:z": {}}}`), rewrite{stale: []string{"g/v1"}}.isStale, "g/v2")
	must(t, err)
	want := ledger(`
		{manager: a, operation: Update, apiVersion: g/v2, fieldsV1: {"f:x": {}, "f:z": {}}},
		{manager: a, operation: Update, apiVersion: g/v2, subresource: status, fieldsV1: {"f:y": {}}}`)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

package crd

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/tree"
)

// says returns the impact of an upgrade, one line for each thing that it says.
func (s *scene) says(upgrade Upgrade) []string {
	s.tb.Helper()
	upgrade.Live = s.liveCRD()
	ctx, said := report.Start(s.tb.Context(), func(string) {})
	impact, err := Assess(ctx, s.client, upgrade)
	must(s.tb, err)
	impact.Warn(ctx)
	var lines []string
	for _, warning := range append([]report.Warning{{Summary: "Loss", Detail: impact.Loss}, {Summary: "Unchecked", Detail: impact.Unchecked}}, said.Warnings()...) {
		if warning.Detail != "" {
			lines = append(lines, warning.Summary+": "+warning.Detail)
		}
	}
	return lines
}

// expect wants one line for each pattern, in which "…" stands for any text.
func (s *scene) expect(name string, planned tree.Object, patterns ...string) {
	s.tb.Helper()
	s.expectOf(name, Upgrade{Planned: planned}, patterns...)
}

func (s *scene) expectOf(name string, upgrade Upgrade, patterns ...string) {
	s.tb.Helper()
	lines := s.says(upgrade)
	if len(lines) != len(patterns) || strings.Contains(strings.Join(lines, ""), "secret") {
		s.tb.Errorf("%s: want %q, got %q", name, patterns, lines)
		return
	}
	for i, pattern := range patterns {
		wantText(s.tb, lines[i], strings.Split(pattern, "…")...)
	}
}

func TestKindIsWhatTheServerPublishes(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	crd := s.crd("v1=" + size + `, port: {x-kubernetes-int-or-string: true}, key: {type: string, format: byte},
		free: {x-kubernetes-preserve-unknown-fields: true}, tags: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}},
		limit: {type: integer, nullable: true, default: 5},
		steps: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object, properties: {name: {type: string}}}},
		pod: {type: object, x-kubernetes-embedded-resource: true, properties: {spec: {type: object}}},
		ports: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {type: object, properties: {name: {type: string, default: a}}}}`)
	crd = with(t, crd, "spec.versions[0].subresources", "{status: {}}")
	crd = with(t, crd, "spec.versions[1]", "{name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}")
	s.install(crd)
	for _, version := range []string{"v1", "v2"} {
		served := s.handle(s.admin, s.widget(version, "one", "")).Kind
		want, err := s.admin.Schema(t.Context(), served)
		must(t, err)
		got, _ := define(t, crd).Kind(version)
		if diff := cmp.Diff(want, got.Schema); diff != "" || got.Namespaced != served.Namespaced || got.HasStatus != served.HasStatus {
			t.Errorf("%s is %+v, and planned as %+v, -want +got:\n%s", version, served, got, diff)
		}
	}
}

func TestAssessASchema(t *testing.T) {
	t.Parallel()
	const (
		note  = ", note: {type: string}"
		mode  = ", mode: {type: string, default: slow}"
		parts = ", parts: {type: array, items: {type: object, properties: {id: {type: string}}}}"
		rest  = note + mode + parts
	)
	s := newScene(t)
	s.install(with(t, s.crd("v1="+size+rest+", unused: {type: string}"), rootSchema+".properties.status", "{type: string}"))
	s.put("test", s.widget("v1", "huge", "size: 50, note: secret, parts: [{id: secret}, {id: secret}]"))
	s.put("test", with(t, s.widget("v1", "tiny", "size: 1"), "status", "fine"))

	s.expect("an unused field and status go", s.crd("v1="+size+rest))
	s.expect("a default goes", s.crd("v1="+size+note+parts))
	s.expect("a limit that all meet", s.crd("v1=size: {type: integer, maximum: 100}"+rest))
	s.expect("a required field with a default", with(t, s.crd("v1="+size+rest+", new: {type: string, default: a}"), specSchema+".required", "[new]"))
	s.expect("a rule for updates", s.crd("v1=size: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}"+rest))
	s.expect("another scope", with(t, s.crd("v1="), "spec.scope", "Cluster"))
	s.expect("a limit", s.crd("v1=size: {type: integer, maximum: 10}"+rest),
		"become invalid…1 Widget object (default/huge)…spec.size should be less than or equal to 10")
	s.expect("a rule", s.crd("v1=size: {type: integer, x-kubernetes-validations: [{rule: self > 1}]}"+rest),
		"become invalid…(default/tiny)…spec.size breaks the rule `self > 1`")
	s.expect("values go", s.crd("v1="+size+mode+", parts: {type: array, items: {type: object}}"),
		"Loss…no longer has spec.note, spec.parts[*].id,…1 Widget object (default/huge)")
	s.expect("an unknown schema", s.crd(`v1=size: "?"`), "Unchecked…not known yet", "not checked")

	deleted := func(object kinds.Identity) bool { return object.Name == "huge" && object.Kind == "Widget" }
	if lines := s.says(Upgrade{Planned: s.crd("v1=size: {type: integer, maximum: 10}"), Deleted: deleted}); len(lines) > 0 {
		t.Errorf("of a deleted object, got %q", lines)
	}

	s.put("test", s.widget("v1", "fast", "mode: fast"))
	s.expect("a value in place of a default", s.crd("v1="+size+note+parts), "Loss…spec.mode…1 Widget object (default/fast)")

	s.install(s.crd("v1=size: {type: integer, maximum: 10}" + rest))
	s.expect("invalid already", s.crd("v1=size: {type: integer, maximum: 20}"+rest))

	s.proxy.Reset()
	s.expect("a description", s.crd("v1=size: {type: integer, maximum: 10, description: How large it is.}"+rest, "v2="))
	if requests := s.proxy.Requests(); len(requests) > 0 {
		t.Errorf("a change that cannot matter made the requests %v", requests)
	}
}

func TestAssessVersions(t *testing.T) {
	t.Parallel()
	const both = size + ", note: {type: string}"
	s := newScene(t)
	s.install(s.crd("v1="+both, "v1beta1="+both, "v1alpha1="+both))
	s.expect("no objects", s.crd("v2="))
	for i := range 7 {
		s.put("operator", s.widget("v1", fmt.Sprint("w", i), "size: 5, note: secret"))
	}
	s.put("old-client", s.widget("v1beta1", "x", "size: 5"))

	s.expect("an unused version goes", s.crd("v1="+both, "v1beta1="+both))
	s.expect("an unused version shrinks", s.crd("v1="+both, "v1beta1="+both, "v1alpha1="))
	s.expect("a used version is tightened", s.crd("v1="+both, "v1beta1=size: {type: integer, maximum: 1}"), "become invalid…1 Widget object (default/x)")
	s.expect("a used version is turned off", s.crd("v1="+both, "-v1beta1="+both), "stop serving v1beta1, in which old-client last wrote 1 Widget object (default/x)")
	s.expect("the same in a new storage version", s.crd("v2="+both, "v1="+both, "v1beta1="+both))
	s.expect("less in a new storage version", s.crd("v2="+size, "v1="+both, "v1beta1="+both),
		"Loss…v2 no longer has spec.note…7 Widget objects (default/w0, default/w1, default/w2, default/w3, default/w4 and 2 more)")
	s.expect("the stored version goes", s.crd("v1beta1="+both), "drops v1,…rewrite 8 Widget objects in v1beta1", "stop serving v1, in which operator")
	hooked, _ := s.hooked(s.crd("v2=count: {type: integer}", "v1="+both, "v1beta1="+both))
	s.expect("a webhook converts", hooked, "webhook was not checked…8 Widget objects from v1 to v2")

	s.login(onlyCRDs)
	s.expect("no right, and no field goes", s.crd("v1="+both+", new: {type: string}", "v1beta1="+both, "v1alpha1="+both), "not checked…cannot list")
	s.expect("no right, and a field goes", s.crd("v1="+size, "v1beta1="+both), "Unchecked…cannot list", "not checked…last written in v1alpha1")
	s.expect("no right to migrate", s.crd("v1beta1="+both), "cannot be migrated…served = false", "not checked")
}

func TestAssessAVersionThatWasOnceStored(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1=" + size + ", note: {type: string}"))
	s.put("test", s.widget("v1", "old", "note: secret"))
	requiring := func(crd tree.Object) tree.Object { return with(t, crd, specSchema+".required", "[mode]") }
	s.install(requiring(s.crd("v2=mode: {type: string}", "v1="+size+", note: {type: string}")))
	s.put("test", s.widget("v2", "new", "mode: fast"))

	s.expect("it goes", requiring(s.crd("v2=mode: {type: string}")),
		"Loss…spec.note…1 Widget object (default/old)", "rewrite 2 Widget objects in v2", "stop serving v1…(default/old)")
}

func TestAssessVersionsThatAreNotServed(t *testing.T) {
	t.Parallel()
	const both = size + ", note: {type: string}"
	s := newScene(t)
	s.install(s.crd("v1=" + both))
	s.put("test", s.widget("v1", "old", "size: 5, note: secret"))
	s.expect("a migration has to go through a smaller version", s.crd("-v2="+both, "v3="+size),
		"Loss…v3 no longer has spec.note", "rewrite 1 Widget object", "stop serving v1")

	s.install(s.crd("v2="+both+", mode: {type: string}", "-v1="+both))
	s.put("test", s.widget("v2", "new", "mode: fast"))
	latest := "v2=" + both + ", mode: {type: string}"
	s.expect("it is tightened", s.crd(latest, "-v1=size: {type: integer, maximum: 1}, note: {type: string}"))
	s.expect("it shrinks", s.crd(latest, "-v1="+size), "Loss…v1 no longer has spec.note, so…1 Widget object (default/old)")
	s.expect("it goes", s.crd(latest), "rewrite 2 Widget objects in v2")

	s.put("Terraform", s.crd("-"+latest, "v1="+both))
	s.eventually(func() error {
		_, err := s.admin.List(t.Context(), define(t, s.liveCRD()).version("v1").kind(), cluster.Query{})
		return err
	})
	s.expect("the storage version shrinks", s.crd("-v2="+size, "v1="+both), "Loss…v2 no longer has spec.note, so")
	s.expect("a smaller one takes over", s.crd("v3="+size, "-"+latest, "-v1="+both), "Loss…v3 no longer has spec.note, so", "stop serving v1")
}

func TestAssessTellsAnOutageFromAWebhookThatIsDown(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1=" + size))
	s.put("test", s.widget("v1", "one", "size: 1"))
	hooked, stop := s.hooked(s.crd("v2=count: {type: integer}", "v1="+size))
	stop()
	s.install(hooked)
	planned := with(t, hooked, specSchema+".required", "[count]")
	s.expect("the webhook is down", planned, "not checked…conversion webhook")

	_, err := s.client.ServerVersion(t.Context())
	must(t, err)
	s.proxy.Inject(faultproxy.Rule{Fault: faultproxy.Status(http.StatusServiceUnavailable)})
	_, err = Assess(cluster.WithPatience(t.Context(), time.Millisecond), s.client, Upgrade{Live: s.liveCRD(), Planned: planned})
	if cluster.Reason(err) != cluster.Transient {
		t.Errorf("in an outage, got %v", err)
	}
}

func TestAssessObjectsAsTheRunLeavesThem(t *testing.T) {
	t.Parallel()
	const (
		mine   = ", mine: {type: string}"
		theirs = ", theirs: {type: string}"
		parts  = ", parts: {type: array, items: {type: object, properties: {id: {type: string}, old: {type: string}}}}"
		fewer  = ", parts: {type: array, items: {type: object, properties: {id: {type: string}}}}"
		rest   = mine + theirs + parts
	)
	s := newScene(t)
	s.install(s.crd("v1=" + size + rest))
	s.put("Terraform", s.widget("v1", "one", "size: 9, mine: secret, parts: [{id: a, old: secret}]"))
	s.put("operator", s.widget("v1", "one", "theirs: secret"))
	hooked, _ := s.hooked(s.crd("v1="+size+parts, "v2=count: {type: integer}"))
	in := func(version, spec string) tree.Object { return s.widget(version, "one", spec) }

	for name, test := range map[string]struct {
		planned, manifest tree.Object
		want              []string
	}{
		"our fields go with the manifest's": {s.crd("v1=" + size + theirs + fewer), in("v1", "size: 1, parts: [{id: a}]"), nil},
		"their field goes":                  {s.crd("v1=" + size + parts), in("v1", "size: 1"), []string{"Loss…no longer has spec.theirs, so"}},
		"an unknown list":                   {s.crd("v1=" + size + theirs + fewer), in("v1", `parts: "?"`), nil},
		"an unknown spec": {
			s.crd("v1=" + size), with(t, in("v1", ""), "spec", `"?"`), []string{"Loss…no longer has spec.theirs, so"},
		},
		"another version": {
			s.crd("v2="+size, "-v1="+size+rest), in("v2", "size: 1"),
			[]string{"Loss…v2 no longer has spec.theirs, so", "stop serving v1, in which operator last wrote"},
		},
		"another version, by a webhook": {hooked, in("v2", "count: 1"), []string{"Loss…v1 no longer has spec.theirs, so"}},
		"the manifest meets a limit":    {s.crd("v1=size: {type: integer, maximum: 5}" + rest), in("v1", `size: "5"`), nil},
		"the manifest may meet it":      {s.crd("v1=size: {type: integer, maximum: 5}" + rest), in("v1", `size: "?"`), nil},
		"their value breaks a rule": {
			s.crd("v1=" + size + ", theirs: {type: string, maxLength: 1}"), in("v1", "size: 1"), []string{"become invalid…spec.theirs"},
		},
		"a transition rule": {
			s.crd("v1=size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}" + rest), in("v1", "size: 1"),
			[]string{"become invalid…self >= oldSelf"},
		},
		"a type changes": {
			s.crd("v1=size: {type: string}" + rest), in("v1", "size: 1Gi"), []string{"wrong type…spec.size…(default/one)…will fail there"},
		},
		"a type changes under an object that stays": {
			s.crd("v1=" + size + mine + theirs + ", parts: {type: array, items: {type: string}}"), nil,
			[]string{"Loss…spec.parts[*].id", "wrong type…spec.parts[*],…could then not update"},
		},
		"an integer becomes a number": {s.crd("v1=size: {type: number}" + rest), in("v1", "size: 1.5"), nil},
	} {
		rewritten := func(kinds.Identity) tree.Object { return test.manifest }
		s.expectOf(name, Upgrade{Planned: test.planned, Rewritten: rewritten, Manager: "Terraform"}, test.want...)
	}
}

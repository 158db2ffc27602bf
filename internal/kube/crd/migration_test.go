package crd

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/tree"
)

func (s *scene) migration(planned tree.Object) Migration {
	return Migration{Client: s.client, Live: s.liveCRD(), Planned: planned,
		Write: func(ctx context.Context, body tree.Object) (tree.Object, error) {
			return apply(ctx, s.client, "Terraform", body)
		},
	}
}

// migrate takes both halves of a migration, as an apply does that postpones nothing.
func migrate(ctx context.Context, m Migration) (tree.Object, error) {
	if _, err := m.Begin(ctx); err != nil {
		return nil, err
	}
	return m.Finish(ctx)
}

// populate has an operator write three objects in v1, each with a size of 3.
func (s *scene) populate() []tree.Object {
	var objects []tree.Object
	for i := range 3 {
		objects = append(objects, s.put("operator", s.widget("v1", fmt.Sprint("w", i), "size: 3")))
	}
	return objects
}

func (s *scene) wantVersions(want string) {
	s.tb.Helper()
	live := s.liveCRD()
	if got := fmt.Sprint(names(define(s.tb, live).versions), ", stored ", storedVersions(live)); got != want {
		s.tb.Errorf("the CRD has %s, want %s", got, want)
	}
}

// wantMigrated checks that the objects have kept their uid, their value and
// their only manager in v2, and that this manager can still apply.
func (s *scene) wantMigrated(objects []tree.Object, field string) {
	s.tb.Helper()
	s.wantVersions("v2, stored [v2]")
	for _, old := range objects {
		manifest := s.widget("v2", kinds.RefOf(old).Name, field+": 3")
		live := s.get(manifest)
		if kinds.UID(live) != kinds.UID(old) || tree.At("spec", field).Get(live) != int64(3) {
			s.tb.Errorf("%v has become %v", old, live)
		}
		if got := writers(live); got != "operator v2" {
			s.tb.Errorf("the entries are %q", got)
		}
		_, err := apply(s.tb.Context(), s.admin, "operator", manifest)
		must(s.tb, err)
	}
}

func writers(live tree.Object) string {
	var texts []string
	for _, entry := range ownership.LedgerOf(live) {
		_, version, _ := strings.Cut(apiVersionOf(entry), "/")
		texts = append(texts, entry.Manager()+" "+version)
	}
	slices.Sort(texts)
	return strings.Join(texts, ", ")
}

func TestMigrationGoesStraightToANewVersion(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1=" + size))
	objects := s.populate()
	gone := s.handle(s.admin, s.put("operator", s.widget("v1", "gone", "size: 3")))
	s.proxy.Inject(faultproxy.Rule{When: faultproxy.Named("gone"), Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		_ = gone.Delete(r.Context(), "", metav1.DeletePropagationBackground) // The rewrite shows whether it worked.
		server.ServeHTTP(w, r)
	}})
	var mu sync.Mutex
	var progress string
	ctx, said := report.Start(t.Context(), func(line string) {
		mu.Lock()
		defer mu.Unlock()
		progress += line + "\n"
	})

	migration := s.migration(s.crd("v2=" + size + ", mode: {type: string, default: slow}"))
	written, err := migrate(ctx, migration)
	must(t, err)
	s.wantMigrated(objects, "size")
	wantText(t, progress, "with v1 still in it", "Rewrote 4 Widget objects", "without v1")
	if !migration.TargetIsNew() || len(define(t, written).versions) != 1 || len(said.Warnings()) > 0 || s.get(s.widget("v2", "gone", "")) != nil {
		t.Errorf("got %v, with the warnings %v", written, said.Warnings())
	}
}

func TestMigrationKeepsTheWebhookUntilTheEnd(t *testing.T) {
	t.Parallel()
	const count = "count: {type: integer}"
	s := newScene(t)
	hooked, _ := s.hooked(s.crd("v1="+size, "v2="+count))
	s.install(hooked)
	objects := s.populate()

	written, err := migrate(t.Context(), s.migration(s.crd("v2="+count)))
	must(t, err)
	s.wantMigrated(objects, "count")
	if define(t, written).hasWebhook() {
		t.Error("the webhook is still there")
	}
}

func TestMigrationFinishesOnceTheWebhookRuns(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1=" + size))
	objects := s.populate()
	down, stop := s.hooked(s.crd("v2=count: {type: integer}"))
	stop()
	if _, err := migrate(t.Context(), s.migration(down)); cluster.Reason(err) != cluster.WebhookDown {
		t.Fatalf("got %v", err)
	}
	s.wantVersions("v2 and v1, stored [v1 v2]")

	up, _ := s.hooked(down)
	_, err := migrate(t.Context(), s.migration(up))
	must(t, err)
	s.wantMigrated(objects, "count")
}

// A bundle writes its workloads between the halves, and repeats the second if a webhook was down.
func TestMigrationFinishesLaterAndAtTheSecondTry(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1=" + size))
	objects := s.populate()
	migration := s.migration(s.crd("v2=" + size))
	_, err := migration.Begin(t.Context())
	must(t, err)
	objects = append(objects, s.put("operator", s.widget("v1", "between", "size: 3")))

	s.proxy.Inject(faultproxy.Rule{When: s.steps()["rewrite"].when, Times: 1, Fault: faultproxy.Status(http.StatusBadRequest)})
	_, err = migration.Finish(t.Context())
	wantText(t, fmt.Sprint(err), "(default/w1)", "still has v1")
	written, err := migration.Finish(t.Context())
	must(t, err)
	s.wantMigrated(objects, "size")
	if columns := define(t, written).storage().source["additionalPrinterColumns"]; columns != nil {
		t.Errorf("the CRD is left with the columns %v", columns)
	}
}

// A step is the requests that belong to one step of a migration, after so many others like them.
type step struct {
	when faultproxy.Match
	skip int
}

func (s *scene) steps() map[string]step {
	crd := faultproxy.All(faultproxy.IsWrite, faultproxy.Named("widgets."+s.group))
	list := faultproxy.Path("/apis/" + s.group + "/v2/widgets")
	return map[string]step{
		"bridge":        {when: crd},
		"await storage": {when: faultproxy.Path("/apis/" + s.group + "/v2")},
		"await bridge":  {when: list},
		"list":          {when: list, skip: 1},
		"rewrite":       {when: faultproxy.All(faultproxy.IsWrite, faultproxy.Named("w1"))},
		"trim":          {when: faultproxy.Named("status")},
		"drop":          {when: crd, skip: 1},
		"await drop":    {when: faultproxy.Path("/apis/" + s.group + "/v1")},
		"verify":        {when: list, skip: 2},
	}
}

func TestMigrationSurvivesCtrlCAtEachStep(t *testing.T) {
	t.Parallel()
	for name := range new(scene).steps() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.install(s.crd("v1=" + size))
			objects, planned, step := s.populate(), s.crd("v2="+size), s.steps()[name]
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			s.proxy.Inject(faultproxy.Rule{When: step.when, Skip: step.skip, Times: 1,
				Fault: faultproxy.Afterwards(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
					cancel()
					faultproxy.Stall(w, r, server)
				})})
			if _, err := migrate(ctx, s.migration(planned)); cluster.Reason(err) != cluster.Interrupted {
				t.Fatalf("got %v", err)
			}
			if _, unfinished := Bridge(s.liveCRD(), planned); unfinished {
				_, err := migrate(t.Context(), s.migration(planned))
				must(t, err)
			}
			s.wantMigrated(objects, "size")
		})
	}
}

func TestMigrationSurvivesAFaultAtEachStep(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]faultproxy.Fault{
		"outage":      faultproxy.Status(http.StatusServiceUnavailable),
		"lost answer": faultproxy.Afterwards(faultproxy.Abort),
		"cut answer":  faultproxy.Halve,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.install(s.crd("v1=" + size))
			objects := s.populate()
			// A plan has looked the CRD's own kind up.
			s.handle(s.client, s.crd())
			s.proxy.Inject(faultproxy.Rule{When: faultproxy.EveryOther(), Fault: fault})
			_, err := migrate(t.Context(), s.migration(s.crd("v2="+size)))
			must(t, err)
			s.wantMigrated(objects, "size")
			for name, step := range s.steps() {
				// Half of a 404 still says that the version is gone.
				if tries := len(s.proxy.Requests().Where(step.when)); tries < 2*(step.skip+1) && name != "await drop" {
					t.Errorf("the step %q was not repeated: it took %d requests", name, tries)
				}
			}
		})
	}
}

func TestMigrationStopsAtARefusedRewrite(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1=" + size))
	s.populate()
	s.put("operator", s.widget("v1", "huge", "size: 777777"))
	// Since this rule looks at the old value, no server lets it off for an unchanged field.
	_, err := migrate(t.Context(), s.migration(s.crd("v2=size: {type: integer, x-kubernetes-validations: [{rule: oldSelf < 10}]}")))
	wantText(t, fmt.Sprint(err), "refused to rewrite 1 Widget object (default/huge)", "spec.size", "still has v1")
	if strings.Contains(fmt.Sprint(err), "777777") {
		t.Errorf("the value is in: %v", err)
	}
	s.wantVersions("v2 and v1, stored [v1 v2]")
}

func TestRefusalRepeatsNoFreeText(t *testing.T) {
	denial := apierrors.NewBadRequest(`admission webhook "strong.example.com" denied the request: the token hunter2hunter2 is weak`)
	got := refusals(t.Context(), denial, widget(t, group+"/v1", "one", "token: hunter2hunter2"))
	wantText(t, fmt.Sprint(got), "strong.example.com", "the token "+report.Hidden+" is weak")
}

// lagBehindTheDrop plays a busy server: once discovery is asked about v1, the next
// lists in v2 get the last answer that the bridge's handler gave to the same request.
func (s *scene) lagBehindTheDrop() {
	var answers sync.Map
	var lag atomic.Int32
	var once sync.Once
	s.proxy.Inject(faultproxy.Rule{
		When: faultproxy.Path("/apis/" + s.group + "/v1"),
		Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			once.Do(func() { lag.Store(3) })
			server.ServeHTTP(w, r)
		},
	})
	s.proxy.Inject(faultproxy.Rule{
		When: faultproxy.Path("/apis/" + s.group + "/v2/widgets"),
		Fault: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			stored, found := answers.Load(r.Header.Get("Accept"))
			if lag.Add(-1) < 0 || !found {
				fresh := httptest.NewRecorder()
				server.ServeHTTP(fresh, r)
				stored = fresh
				answers.Store(r.Header.Get("Accept"), fresh)
			}
			answer := stored.(*httptest.ResponseRecorder)
			maps.Copy(w.Header(), answer.Header())
			w.WriteHeader(answer.Code)
			_, _ = w.Write(answer.Body.Bytes()) // A client that has gone needs no answer.
		},
	})
}

func TestMigrationPutsVersionsBackThatObjectsNeed(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1=" + size))
	objects := s.populate()
	// Somebody has trimmed storedVersions by hand, and an object has no entry that would give it away.
	hidden := s.put("operator", s.widget("v1", "hidden", "size: 3"))
	_, err := s.handle(s.admin, hidden).SetManagedFields(t.Context(), hidden, nil, "test")
	must(t, err)
	s.install(s.crd("v2="+size, "v1="+size))
	s.eventually(func() error {
		_, err := s.handle(s.admin, s.crd()).PatchStatus(t.Context(), s.liveCRD(), tree.Object{"storedVersions": []any{"v2"}}, "test")
		return err
	})

	s.lagBehindTheDrop()
	_, err = migrate(t.Context(), s.migration(s.crd("v2="+size)))
	wantText(t, fmt.Sprint(err), "could not be read without v1", "has v1 again")
	s.wantVersions("v2 and v1, stored [v2 v1]")

	_, err = migrate(t.Context(), s.migration(s.crd("v2="+size)))
	must(t, err)
	s.wantMigrated(objects, "size")
	if live := s.get(s.widget("v2", "hidden", "")); kinds.UID(live) != kinds.UID(hidden) {
		t.Errorf("got %v", live)
	}
}

func TestMigrationMovesEntriesOffAVersionThatWasNeverStored(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v2="+size, "v1="+size))
	objects := s.populate()
	s.put("operator", s.widget("v2", "current", "size: 3"))
	_, err := migrate(t.Context(), s.migration(s.crd("v2="+size)))
	must(t, err)
	s.wantMigrated(objects, "size")
	if needless := s.proxy.Requests().Where(faultproxy.Named("current")); len(needless) > 0 {
		t.Errorf("got %v", needless)
	}
}

func TestMigrationKeepsEveryManager(t *testing.T) {
	t.Parallel()
	const fields = size + ", note: {type: string}"
	for name, test := range map[string]struct{ target, want string }{
		"a kept version fits":         {fields, "a v2, b v1beta1"},
		"a kept version does not fit": {fields + ", mode: {type: string, default: slow}", "a v2, b v2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newScene(t)
			s.install(s.crd("v1="+fields, "v1beta1="+fields))
			s.put("a", s.widget("v1", "one", "size: 3"))
			s.put("b", s.widget("v1beta1", "one", "note: b"))
			_, err := migrate(t.Context(), s.migration(s.crd("v2="+test.target, "v1beta1="+fields)))
			must(t, err)
			if diff := cmp.Diff(test.want, writers(s.get(s.widget("v2", "one", "")))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestMigrationWithoutRightsOnTheObjects(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	s.install(s.crd("v1="+size, "v2="+size))
	s.login(onlyCRDs)

	_, err := migrate(t.Context(), s.migration(s.crd("v2="+size)))
	wantText(t, fmt.Sprint(err), "cannot drop v1", "served = false")
	s.wantVersions("v1 and v2, stored [v1]")

	ctx, said := report.Start(t.Context(), func(string) {})
	_, err = migrate(ctx, s.migration(s.crd("v1="+size)))
	must(t, err)
	s.wantVersions("v1, stored [v1]")
	wantText(t, fmt.Sprint(said.Warnings()), "written in v2", "cannot list")
}

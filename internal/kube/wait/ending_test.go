package wait

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/faultproxy"
	"terraform-provider-kubernetes/internal/test/schematest"
)

// The controllers end each of these Jobs, and delete it, without a kubelet.
func TestJobThatDeletesItselfIsJudgedByItsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		spec             string
		fails, unwatched bool
	}{
		"complete":                 {spec: "completions: 0"},
		"complete between watches": {spec: "completions: 0", unwatched: true},
		"failed":                   {spec: "parallelism: 0, activeDeadlineSeconds: 1", fails: true},
		"failed between watches":   {spec: "parallelism: 0, activeDeadlineSeconds: 1", fails: true, unwatched: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ref := kinds.Ref{APIVersion: "batch/v1", Kind: "Job", Name: "job-" + strings.ToLower(rand.Text())}
			ctx, job, manifest := within(t, time.Minute), handle(t, ref, faultproxy.Pass), ref.Stub()
			manifest["spec"] = schematest.Object(t, `{`+c.spec+`, ttlSecondsAfterFinished: 0,
				template: {spec: {restartPolicy: Never, containers: [{name: run, image: run}]}}}`)
			live, err := job.Create(ctx, manifest, cluster.WriteOptions{})
			must(t, err)
			_, err = Until(ctx, job, live, isGone)
			must(t, err)

			var watches atomic.Int32
			object := handle(t, ref, func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if c.unwatched && isWatch(r) && watches.Add(1) == 1 {
					faultproxy.ExpireWatch(w, r, next)
					return
				}
				next.ServeHTTP(w, r)
			})
			_, err = For(ctx, object, live, Request{Spec: Spec{Ready: true}})
			if Failed(err) != c.fails || err != nil && !c.fails {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestJobThatIsDeletedBeforeItsEndIsNotDone(t *testing.T) {
	t.Parallel()
	ref := kinds.Ref{APIVersion: "batch/v1", Kind: "Job", Name: "job-" + strings.ToLower(rand.Text())}
	ctx, job, manifest := within(t, time.Minute), handle(t, ref, faultproxy.Pass), ref.Stub()
	manifest["spec"] = schematest.Object(t,
		`{suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: run, image: run}]}}}`)
	live, err := job.Create(ctx, manifest, cluster.WriteOptions{})
	must(t, err)
	must(t, job.Delete(ctx, "", metav1.DeletePropagationBackground))
	if _, err := For(ctx, job, live, Request{Spec: Spec{Completed: true}}); !errors.Is(err, errDeleted) {
		t.Errorf("got %v", err)
	}
}

package crd

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"testing"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// BenchmarkAssess tries a schema that every object breaks and loses a value to,
// which is the most work. Ten times the objects should take ten times as long,
// and the same live heap.
func BenchmarkAssess(b *testing.B) {
	for _, objects := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(objects), func(b *testing.B) {
			s := newScene(b)
			s.install(s.crd("v1=" + size + ", note: {type: string}"))
			s.fill(objects)
			upgrade := Upgrade{Live: s.liveCRD(), Planned: s.crd("v1=size: {type: integer, x-kubernetes-validations: [{rule: self < 3}]}")}
			assess := func() {
				impact, err := Assess(b.Context(), s.admin, upgrade)
				must(b, err)
				wantText(b, impact.Loss, counted(objects, "Widget"))
			}
			// The first run compiles CEL's environment and fills the server's cache.
			assess()
			for b.Loop() {
				assess()
			}
			var seen int
			var peak uint64
			upgrade.Deleted = func(kinds.Identity) bool {
				if seen++; seen%100 == 0 {
					peak = max(peak, liveHeap())
				}
				return false
			}
			assess()
			b.ReportMetric(float64(peak)/(1<<20), "peak-MiB")
		})
	}
}

func (s *scene) fill(objects int) {
	s.put("test", s.widget("v1", "w0", "size: 3, note: a"))
	var group errgroup.Group
	group.SetLimit(16)
	for i := 1; i < objects; i++ {
		manifest := s.widget("v1", fmt.Sprint("w", i), "size: 3, note: a")
		group.Go(func() error {
			_, err := apply(s.tb.Context(), s.admin, "test", manifest)
			return err
		})
	}
	must(s.tb, group.Wait())
}

func liveHeap() uint64 {
	runtime.GC()
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

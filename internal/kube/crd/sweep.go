package crd

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/cluster"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/report/mask"
	"terraform-provider-kubernetes/internal/tree"
)

const (
	// rewritesInFlight is about what Terraform's own parallelism asks of a server and its webhooks.
	rewritesInFlight = 8
	progressEvery    = 250
)

// A sweep rewrites the objects of one kind.
type sweep struct {
	client  *cluster.Client
	through *version
	// stale are the API versions that no entry may keep.
	stale []string
	// all includes the objects that have no such entry.
	all bool

	mu        sync.Mutex
	rewritten int
	refused   tally
}

func (s *sweep) concerns(object tree.Object) bool {
	return s.all || ownership.LedgerOf(object).Has(rewrite{stale: s.stale}.isStale)
}

// run goes on after a refusal, so that one error can speak of all that are refused.
func (s *sweep) run(ctx context.Context) error {
	kind := s.through.kind()
	report.Progress(ctx, fmt.Sprintf("Rewriting the objects of %s in %s", s.through.of.name(), s.through.name))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(rewritesInFlight)
	listErr := s.client.Each(withoutWarnings(running), kind, cluster.Query{}, func(object tree.Object) error {
		if s.concerns(object) {
			group.Go(func() error { return s.rewrite(running, object) })
		}
		return running.Err()
	})
	if err := cmp.Or(group.Wait(), listErr); err != nil {
		return fmt.Errorf("the migration stopped after it had rewritten %s: %w", counted(s.rewritten, kind.Kind), err)
	}
	if s.refused.names.Count > 0 {
		return fmt.Errorf("the server refused to rewrite %s in %s: %s. Correct or delete those objects, or change what refuses them",
			s.refused.objects(kind.Kind), s.through.name, s.refused.found("; "))
	}
	report.Progress(ctx, "Rewrote "+counted(s.rewritten, kind.Kind))
	return nil
}

func (s *sweep) rewrite(ctx context.Context, live tree.Object) error {
	object := cluster.Object{Ref: kinds.RefOf(live), Kind: s.through.kind(), Client: s.client}
	_, err := rewrite{object: object, stale: s.stale}.run(withoutWarnings(ctx), live)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch reason := cluster.Reason(err); {
	case reason == cluster.Invalid || reason == cluster.Refused || reason == cluster.TooLarge:
		s.refused.add(live, refusals(ctx, err, live)...)
	case err != nil:
		return err
	default:
		if s.rewritten++; s.rewritten%progressEvery == 0 {
			report.Progress(ctx, fmt.Sprintf("Rewrote %s so far", counted(s.rewritten, object.Kind.Kind)))
		}
	}
	return nil
}

// refusals names only the fields of an invalid object, because the server's words quote their values.
// The words of a webhook or a policy may too, and lose the object's free text.
func refusals(ctx context.Context, err error, live tree.Object) []string {
	if cluster.Reason(err) != cluster.Invalid || !cluster.Unprocessable(err) {
		own, said := report.Start(ctx, func(string) {})
		mask.ConcealFreeText(own, live)
		return []string{said.Redact(err.Error())}
	}
	var fields []string
	for _, cause := range cluster.Causes(err) {
		fields = append(fields, cause.Field+" is not valid")
	}
	if len(fields) == 0 {
		return []string{"a rule on the whole object does not hold"}
	}
	return fields
}

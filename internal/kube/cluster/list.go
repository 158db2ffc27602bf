package cluster

import (
	"cmp"
	"context"
	"iter"
	"math"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A Search is a query for a kind that has not been looked up yet.
type Search struct {
	APIVersion, Kind string
	Query
}

// A Query selects objects of one kind.
type Query struct {
	// Namespace is empty for all of them. A cluster-scoped kind ignores it.
	Namespace     string
	LabelSelector string
	FieldSelector string
	// Limit bounds the number of objects, unless it is zero.
	Limit int64
}

// pageSize is kubectl's. It bounds the memory that [Client.Each] needs.
const pageSize = 500

// List returns the objects that a query selects, in the server's order.
func (c *Client) List(ctx context.Context, kind Kind, query Query) ([]tree.Object, error) {
	var objects []tree.Object
	err := c.Each(ctx, kind, query, func(object tree.Object) error {
		objects = append(objects, object)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return objects, nil
}

// Each calls visit with every object that a query selects, once and in the
// server's order, while it holds only one page of them. It stops at the first
// error, and returns one from visit as it is.
func (c *Client) Each(ctx context.Context, kind Kind, query Query, visit func(tree.Object) error) error {
	if !kind.Namespaced {
		query.Namespace = ""
	}
	if err := kinds.CheckName(query.Namespace); err != nil {
		return err
	}
	left := cmp.Or(query.Limit, math.MaxInt64)
	options := metav1.ListOptions{LabelSelector: query.LabelSelector, FieldSelector: query.FieldSelector, Limit: min(pageSize, left)}
	for page, err := range pages(ctx, c, kind, options, c.resource(kind, query.Namespace).List) {
		if err != nil {
			return err
		}
		for _, item := range page.Items {
			if err := visit(item.Object); err != nil {
				return err
			}
			if left--; left == 0 {
				return nil
			}
		}
	}
	return nil
}

type listPage interface{ GetContinue() string }

// pages yields the pages of a list, and ends after an error. When a long list outlives
// the server's snapshot, the server offers to go on from the same object in a newer one.
func pages[P listPage](ctx context.Context, c *Client, kind Kind, options metav1.ListOptions,
	list func(context.Context, metav1.ListOptions) (P, error),
) iter.Seq2[P, error] {
	op := operation{action: "list " + kind.Resource}
	fetch := func(ctx context.Context) (P, error) { return list(ctx, options) }
	return func(yield func(P, error) bool) {
		for {
			page, err := call(ctx, c, op, fetch)
			if status, _ := statusOf(err); status.Reason == metav1.StatusReasonExpired && status.Continue != "" {
				options.Continue = status.Continue
				page, err = call(ctx, c, op, fetch)
			}
			if !yield(page, err) || err != nil {
				return
			}
			if options.Continue = page.GetContinue(); options.Continue == "" {
				return
			}
		}
	}
}

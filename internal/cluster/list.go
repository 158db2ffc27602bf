package cluster

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"

	"terraform-provider-kubernetes/internal/kinds"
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

// List returns the objects that a query selects, in the server's order.
func (c *Client) List(ctx context.Context, kind Kind, query Query) ([]tree.Object, error) {
	if !kind.Namespaced {
		query.Namespace = ""
	}
	if err := kinds.CheckName(query.Namespace); err != nil {
		return nil, err
	}
	var fetched int64
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page, err := call(ctx, c, "list "+kind.Resource, func(ctx context.Context) (*unstructured.UnstructuredList, error) {
			return c.resource(kind, query.Namespace).List(ctx, options)
		})
		if err != nil {
			return nil, err
		}
		if fetched += int64(len(page.Items)); query.Limit > 0 && fetched >= query.Limit {
			page.SetContinue("")
		}
		return page, nil
	})
	if query.Limit > 0 {
		pages.PageSize = min(pages.PageSize, query.Limit)
	}
	list, _, err := pages.List(ctx, metav1.ListOptions{LabelSelector: query.LabelSelector, FieldSelector: query.FieldSelector})
	if err != nil {
		return nil, err
	}
	return itemsOf(list, query.Limit)
}

func itemsOf(list runtime.Object, limit int64) ([]tree.Object, error) {
	var objects []tree.Object
	err := meta.EachListItem(list, func(item runtime.Object) error {
		object, isUnstructured := item.(*unstructured.Unstructured)
		if !isUnstructured {
			return errors.New("the server listed something that is no object")
		}
		if limit == 0 || int64(len(objects)) < limit {
			objects = append(objects, object.Object)
		}
		return nil
	})
	return objects, err
}

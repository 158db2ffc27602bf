package cluster

import (
	"context"
	"encoding/json"
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform-provider-kubernetes/internal/tree"
)

// A Table is one page of a list, in the form that kubectl prints.
type Table struct {
	metav1.ListMeta `json:"metadata"`
	Columns         []metav1.TableColumnDefinition `json:"columnDefinitions"`
	Rows            []Row                          `json:"rows"`
}

// A Row stands for one object, which the server has decoded whole.
type Row struct {
	// Object has only the metadata.
	Object tree.Object `json:"object"`
}

// Tables lists the objects of a kind in all namespaces, page by page. It ends after an error.
func (c *Client) Tables(ctx context.Context, kind Kind) iter.Seq2[*Table, error] {
	list := func(ctx context.Context, options metav1.ListOptions) (*Table, error) {
		result := c.rest.Get().AbsPath(pathOf(kind.GroupVersion()), kind.Resource).
			SetHeader("Accept", "application/json;as=Table;g=meta.k8s.io;v=v1").
			SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).Do(ctx)
		if err := result.Error(); err != nil {
			return nil, err
		}
		body, _ := result.Raw()
		table := &Table{}
		return table, json.Unmarshal(body, table)
	}
	return pages(ctx, c, kind, metav1.ListOptions{Limit: pageSize}, list)
}

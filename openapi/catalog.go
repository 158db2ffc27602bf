package openapi

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform-provider-kubernetes/internal/lazy"
)

// Fetch returns the document of a group-version, or nothing if the cluster has none.
type Fetch func(ctx context.Context, gv schema.GroupVersion) ([]byte, error)

// A Catalog hands out the schemas of a cluster's kinds. It is safe for concurrent use.
type Catalog struct {
	documents *lazy.Cache[schema.GroupVersion, *Document]
}

// NewCatalog returns a catalog that fetches each document once, on first use.
func NewCatalog(fetch Fetch) *Catalog {
	return &Catalog{documents: lazy.New("the cluster's OpenAPI document", func(ctx context.Context, gv schema.GroupVersion) (*Document, error) {
		data, err := fetch(ctx, gv)
		if err != nil {
			return nil, err
		}
		return Parse(data)
	})}
}

// Schema returns the schema of a kind, or [ErrNotPublished].
func (c *Catalog) Schema(ctx context.Context, kind schema.GroupVersionKind) (*Schema, error) {
	document, err := c.documents.Get(ctx, kind.GroupVersion())
	if err != nil {
		return nil, err
	}
	return document.Kind(kind)
}

// Expire has a group-version's document fetched again, if it is older than age.
func (c *Catalog) Expire(gv schema.GroupVersion, age time.Duration) {
	c.documents.Expire(gv, age)
}

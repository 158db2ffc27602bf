package stream_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-kubernetes/payload/stream"
)

func TestWithoutSchemasKeepsAllElseOnItsLine(t *testing.T) {
	const template = "apiVersion: v1\nkind: %s\nspec:\n  versions:\n  - schema:\n      openAPIV3Schema:\n# why\n\n        description: %s\n    name: v1\n---\n"
	long := strings.Repeat("x", 40<<10)
	text := fmt.Sprintf(template, "CustomResourceDefinition", long) + fmt.Sprintf(template, "CustomResourceDefinition", "short") + fmt.Sprintf(template, "Widget", long)
	for _, text := range []string{text, "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		want := readStream(t, text)
		want[0].Object["spec"] = map[string]any{"versions": []any{map[string]any{"name": "v1", "schema": map[string]any{"openAPIV3Schema": "cut"}}}}
		if diff := cmp.Diff(want, readStream(t, stream.WithoutSchemas(text, "cut"))); diff != "" {
			t.Error(diff)
		}
	}
}

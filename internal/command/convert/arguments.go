package convert

import (
	"strings"

	"terraform-provider-kubernetes/internal/command/hcltext"
	"terraform-provider-kubernetes/internal/tree"
)

// arguments are what a resource block may say besides its manifest and its order.
type arguments struct {
	computed            tree.Paths
	keep                bool
	createBeforeDestroy bool
}

// lines returns each argument behind an empty line.
func (a arguments) lines() []string {
	var lines []string
	if len(a.computed) > 0 {
		lines = append(lines, "", "computed_fields = "+pathList(a.computed))
	}
	if a.keep {
		lines = append(lines, "", `deletion_policy = "keep"`)
	}
	if a.createBeforeDestroy {
		lines = append(lines, "", "lifecycle {", "create_before_destroy = true", "}")
	}
	return lines
}

func pathList(paths tree.Paths) string {
	texts := make([]string, len(paths))
	for i, path := range paths {
		texts[i] = hcltext.Quote(path.String())
	}
	return "[" + strings.Join(distinct(texts), ", ") + "]"
}

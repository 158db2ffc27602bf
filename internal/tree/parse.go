package tree

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// dottedIndex finds the older spelling of an index, ports.0.port, which
// hashicorp/kubernetes accepts. Quoted keys match too, so that they are skipped.
var dottedIndex = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\.\d+\b`)

// ParsePath reads a path such as spec.ports[0].port, data["ca.crt"] or
// spec.containers[*].image.
func ParsePath(text string) (Path, error) {
	// HCL wants a name first, where a path may begin with a quoted key.
	source := "root." + text
	if strings.HasPrefix(text, "[") {
		source = "root" + text
	}
	source = dottedIndex.ReplaceAllStringFunc(source, bracketIndex)
	traversal, diags := hclsyntax.ParseTraversalPartial([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, badPath(text)
	}
	path := make(Path, len(traversal)-1)
	for i, traverser := range traversal[1:] {
		if path[i] = stepOf(traverser); path[i] == nil {
			return nil, badPath(text)
		}
	}
	return path, nil
}

// MustParsePath is [ParsePath] for a path that is written in the source.
func MustParsePath(text string) Path {
	path, err := ParsePath(text)
	if err != nil {
		panic(err)
	}
	return path
}

func bracketIndex(match string) string {
	if digits, isIndex := strings.CutPrefix(match, "."); isIndex {
		return "[" + digits + "]"
	}
	return match
}

func stepOf(traverser hcl.Traverser) Step {
	switch traverser := traverser.(type) {
	case hcl.TraverseAttr:
		return Key(traverser.Name)
	case hcl.TraverseSplat:
		return Every{}
	case hcl.TraverseIndex:
		if traverser.Key.Type() == cty.String {
			return Key(traverser.Key.AsString())
		}
		if n, accuracy := traverser.Key.AsBigFloat().Int64(); accuracy == big.Exact && n <= math.MaxInt32 {
			return Index(n)
		}
	}
	return nil
}

func badPath(text string) error {
	return fmt.Errorf(`%q is not a field path: write it like spec.ports[0].port, spec.ports[*].port or data["ca.crt"]`, text)
}

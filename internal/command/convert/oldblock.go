package convert

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"terraform-provider-kubernetes/internal/tree"
)

// An oldBlock notes what a resource block has that state does not record. It names what an expression
// reads and never quotes one, which may hold a secret.
type oldBlock struct {
	*move
	// successors has the new block of each old one, by its whole address.
	successors map[string]*block
}

// successorOf takes an address as the old block's module sees it.
func (o oldBlock) successorOf(address string) *block {
	return o.successors[strings.TrimPrefix(o.from[0].module+"."+address, ".")]
}

func (o oldBlock) readBlock(b body) {
	rest := hclsyntax.Body{Attributes: maps.Clone(b.Attributes)}
	if provider := b.Attributes["provider"]; provider != nil {
		o.lost.note(b.quote(provider))
	}
	if dependsOn := b.Attributes["depends_on"]; dependsOn != nil {
		o.readOrder(dependsOn.Expr)
	}
	delete(rest.Attributes, "provider")
	delete(rest.Attributes, "depends_on")
	for _, block := range b.Blocks {
		switch block.Type {
		case "lifecycle":
			o.readLifecycle(body{block.Body, b.text})
		case "provisioner":
			o.lost.note("provisioner " + quote(strings.Join(block.Labels, " ")))
		case "timeouts", "connection":
		default:
			rest.Blocks = append(rest.Blocks, block)
		}
	}
	o.readBody(&rest, nil)
}

// readOrder notes what the block was to follow, unless that has moved too.
func (o oldBlock) readOrder(dependsOn hclsyntax.Expression) {
	for _, traversal := range dependsOn.Variables() {
		if subject := subjectOf(traversal); o.successorOf(subject) == nil {
			o.lost.note("depends_on: " + subject)
		}
	}
}

// readLifecycle may quote the arguments, which hold only switches and addresses.
func (o oldBlock) readLifecycle(b body) {
	for _, attribute := range inOrder(b.Attributes) {
		o.lost.note("lifecycle: " + b.quote(attribute))
	}
	for _, block := range b.Blocks {
		o.lost.note("lifecycle: a " + block.Type)
	}
}

// quote returns an argument as it is written, indented as if it stood alone.
func (b body) quote(attribute *hclsyntax.Attribute) string {
	text := strings.ReplaceAll(string(attribute.SrcRange.SliceBytes(b.text)), "\r", "")
	return strings.TrimSpace(string(format(text)))
}

func inOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(attributes), func(a, b *hclsyntax.Attribute) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
}

func (o oldBlock) readBody(b *hclsyntax.Body, path tree.Path) {
	for _, attribute := range inOrder(b.Attributes) {
		o.readExpression(attribute.Expr, path.Child(tree.Key(attribute.Name)))
	}
	seen := map[string]int{}
	for _, block := range b.Blocks {
		place := path.Child(tree.Key(block.Type))
		isRepeated := slices.ContainsFunc(b.Blocks, func(other *hclsyntax.Block) bool {
			return other != block && other.Type == block.Type
		})
		switch forEach := block.Body.Attributes["for_each"]; {
		case block.Type == "dynamic" && forEach != nil:
			o.freeze(path.Child(tree.At(block.Labels...)...), forEach.Expr)
		case isRepeated:
			o.readBody(block.Body, place.Child(tree.Index(seen[block.Type])))
		default:
			o.readBody(block.Body, place)
		}
		seen[block.Type]++
	}
}

// readExpression goes into an object, so that one computed annotation is named and not all of them.
func (o oldBlock) readExpression(expression hclsyntax.Expression, path tree.Path) {
	object, isObject := expression.(*hclsyntax.ObjectConsExpr)
	if !isObject || !every(object.Items, func(item hclsyntax.ObjectConsItem) bool { return keyOfItem(item) != "" }) {
		if !o.isKeptName(expression) {
			o.freeze(path, expression)
		}
		return
	}
	for _, item := range object.Items {
		o.readExpression(item.ValueExpr, path.Child(tree.Key(keyOfItem(item))))
	}
}

// keyOfItem is empty for a key that is computed.
func keyOfItem(item hclsyntax.ObjectConsItem) string {
	if key, faults := item.KeyExpr.Value(nil); !faults.HasErrors() && key.Type() == cty.String && !key.IsNull() {
		return key.AsString()
	}
	return ""
}

// isKeptName reports whether an expression is the name of another resource, which --tidy has kept as a reference.
func (o oldBlock) isKeptName(expression hclsyntax.Expression) bool {
	traversal, faults := hcl.AbsTraversalForExpr(expression)
	if faults.HasErrors() {
		return false
	}
	last, _ := traversal[len(traversal)-1].(hcl.TraverseAttr)
	return last.Name == "name" && slices.Contains(o.refersTo, o.successorOf(subjectOf(traversal)))
}

// freeze notes an expression, unless it is a constant.
func (o oldBlock) freeze(path tree.Path, expression hclsyntax.Expression) {
	var inputs []string
	for _, traversal := range expression.Variables() {
		inputs = append(inputs, subjectOf(traversal))
	}
	_ = hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			inputs = append(inputs, call.Name+"()")
		}
		return nil
	})
	if len(inputs) > 0 {
		o.lost.frozen = append(o.lost.frozen, path.String()+": "+strings.Join(distinct(inputs), ", "))
	}
}

// subjectOf returns what a reference is to, such as var.image or data.vault_secret.login.
func subjectOf(traversal hcl.Traversal) string {
	names, most := []string{traversal.RootName()}, 2
	if names[0] == "data" || names[0] == "ephemeral" {
		most++
	}
	for _, step := range traversal[1:min(most, len(traversal))] {
		if attribute, isNamed := step.(hcl.TraverseAttr); isNamed {
			names = append(names, attribute.Name)
		}
	}
	return strings.Join(names, ".")
}

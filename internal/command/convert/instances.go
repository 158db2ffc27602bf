package convert

import (
	"fmt"
	"slices"
	"strings"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
)

// A module cannot see its own key, so its caller has to pass it.
const keyVariable = "instance_key"

// keyOf joins the keys in the address of a module's instance with slashes.
func keyOf(instance string) string {
	var keys []string
	for _, match := range instanceKey.FindAllString(instance, -1) {
		// An address has the escapes of HCL, and so does a path.
		if path, err := tree.ParsePath("module" + match); err == nil {
			keys = append(keys, fmt.Sprint(path[1]))
		}
	}
	return strings.Join(keys, "/")
}

func (h *home) keyVariable() []byte {
	return format("# "+report.Capitalised(h.keyAdvice())+".", "variable "+quote(keyVariable)+" {", "type = string", "}")
}

func (h *home) keyAdvice() string {
	first := h.instances[0]
	advice := fmt.Sprintf("Pass %s down so that it is %s in %s", keyVariable, quote(keyOf(first)), first)
	if keys := instanceKey.FindAllString(first, -1); len(keys) == 1 && strings.HasSuffix(first, keys[0]) {
		value := "count.index"
		if strings.HasSuffix(first, `"]`) {
			value = "each.key"
		}
		advice = fmt.Sprintf("Add %s = %s to its module block", keyVariable, value)
	}
	return fmt.Sprintf("the instances of %s differ. %s", h.address, advice)
}

// choice takes an expression for each instance of the module, and returns one that suits them all.
func (h *home) choice(expressions []string) string {
	if every(expressions, func(expression string) bool { return expression == expressions[0] }) {
		return expressions[0]
	}
	h.needsKey = true
	lines := []string{"{"}
	for i, instance := range h.instances {
		lines = append(lines, keyExpression(keyOf(instance))+" = "+expressions[i])
	}
	return strings.Join(append(lines, "}[var."+keyVariable+"]"), "\n")
}

// merged groups a block's objects by the instance of the module. If all instances have the same keys, it
// returns only the first group, with a choice wherever the others differ from it.
func (h *home) merged(objects []*resource) [][]*resource {
	groups := make([][]*resource, len(h.instances))
	for _, r := range objects {
		at := slices.Index(h.instances, r.module)
		groups[at] = append(groups[at], r)
	}
	hasSameKeys := func(group []*resource) bool {
		return slices.EqualFunc(group, groups[0], func(a, b *resource) bool { return a.key == b.key })
	}
	if len(groups) == 1 || !every(groups, hasSameKeys) || slices.ContainsFunc(objects, (*resource).mustBeText) {
		return groups
	}
	for i, first := range groups[0] {
		if first.expressions == nil {
			first.expressions = map[string]string{}
		}
		twins := make([]literal, len(groups))
		for j, group := range groups {
			twins[j] = group[i].literal(1 + first.nesting())
		}
		h.merge(twins)
	}
	return groups[:1]
}

// merge puts a choice into the first of the literals, as far down as all have the same shape.
func (h *home) merge(twins []literal) {
	first, steps := twins[0], tree.Steps(twins[0].value)
	if len(steps) > 0 && every(twins, func(l literal) bool { return slices.Equal(tree.Steps(l.value), steps) }) {
		for _, step := range steps {
			children := make([]literal, len(twins))
			for i, twin := range twins {
				children[i] = twin.child(step)
			}
			h.merge(children)
		}
		return
	}
	expressions := make([]string, len(twins))
	for i, twin := range twins {
		twin.depth++
		expressions[i] = twin.expression()
	}
	if choice := h.choice(expressions); choice != expressions[0] {
		first.of.expressions[first.path.String()] = choice
	}
}

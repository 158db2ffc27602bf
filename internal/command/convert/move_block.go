package convert

import (
	"fmt"
	"strconv"
	"strings"
)

// nameMoves keeps each resource's name, behind its module and its kind.
func nameMoves(moves []*move, home *home) {
	names := nameSet{}
	for _, r := range home.resources {
		if r.resourceType == resourceType && r.module == home.instanceOf(r) {
			names.claim(r.name)
		}
	}
	for _, m := range moves {
		from := m.from[0]
		module, kind := strings.ReplaceAll(strings.TrimPrefix(from.module, home.instanceOf(from)), "module.", ""), ""
		if strings.HasPrefix(from.resourceType, "kubernetes_") {
			kind = m.objects[0].shortKind()
		}
		m.name = names.claim(identifier(module, kind, from.name))
	}
}

// orderMoves keeps the order that references gave the old resources, which a destroy needs.
func orderMoves(moves []*move) {
	byAddress := map[string][]*move{}
	for _, m := range moves {
		address := withoutKeys(m.from[0].addressIn(""))
		byAddress[address] = append(byAddress[address], m)
	}
	needs := map[*block][]*block{}
	for _, m := range moves {
		for _, address := range m.from[0].instances[0].DependsOn {
			for _, needed := range byAddress[address] {
				if needed != m && !needed.isInSiblingOf(m) {
					needs[&m.block] = append(needs[&m.block], &needed.block)
				}
			}
		}
	}
	for _, m := range moves {
		// State also lists what is needed only indirectly.
		m.dependsOn = leaves(needs[&m.block], func(needed *block) []*block { return needs[needed] })
	}
}

// isInSiblingOf reports whether two moves take their resources out of different instances of one module.
func (m *move) isInSiblingOf(other *move) bool {
	a, b := m.from[0].module, other.from[0].module
	return a != m.objects[0].module && a != b && withoutKeys(a) == withoutKeys(b)
}

func writeMoves(moves []*move, home *home) (Result, error) {
	var result Result
	for _, m := range moves {
		body, err := m.body(home)
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", home.nameOf(m.from[0]), err)
		}
		for _, object := range m.objects {
			result.HCL = appendBlocks(result.HCL, object.declarations...)
		}
		from := m.from[0].addressIn(m.objects[0].module)
		result.HCL = appendBlocks(result.HCL, format(append(m.lost.comment(from), m.lines(body...)...)...),
			format("moved {", "from = "+from, "to = "+m.address(), "}"))
	}
	result.Warnings = moveWarnings(moves, home)
	if home.needsKey {
		result.HCL = appendBlocks(home.keyVariable(), result.HCL)
		result.Warnings = append(result.Warnings, home.keyAdvice())
	}
	return result, nil
}

func moveWarnings(moves []*move, home *home) []string {
	var warnings, emptied []string
	for _, m := range moves {
		if from := m.from[0]; from.module != home.instanceOf(from) {
			emptied = append(emptied, withoutKeys(from.module))
		}
		if len(m.arguments.sensitive) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s has a placeholder where %s had a sensitive value. "+
				"Put your own expression at the places in its sensitive_fields before you plan, or the plan prints the values",
				m.address(), home.nameOf(m.from[0])))
		}
	}
	if len(emptied) > 0 {
		warnings = append(warnings, fmt.Sprintf("the output moves resources from %s into the root module. "+
			"To keep a module's resources in it, convert it on its own with --module", strings.Join(distinct(emptied), ", ")))
	}
	if !every(moves, func(m *move) bool { return m.lost.isEmpty() }) {
		warnings = append(warnings, "some settings and expressions are not carried over. A comment on each resource names them")
	}
	return warnings
}

// body keeps count and for_each, so that each instance keeps its key.
func (m *move) body(home *home) ([]string, error) {
	groups := home.merged(m.objects)
	manifests, counts := make([]string, len(groups)), make([]string, len(groups))
	for i, objects := range groups {
		var err error
		if manifests[i], err = m.manifests(objects, min(len(groups), 2)); err != nil {
			return nil, err
		}
		counts[i] = strconv.Itoa(len(objects))
	}
	switch all := home.choice(manifests); m.key().(type) {
	case string:
		return []string{"for_each = " + all, "", "manifest = each.value"}, nil
	case float64:
		return []string{"count = " + home.choice(counts), "", "manifest = " + all + "[count.index]"}, nil
	default:
		return []string{"manifest = " + all}, nil
	}
}

// key is a string under for_each, a number under count, and otherwise nil.
func (m *move) key() any { return m.from[0].instances[0].Index }

// manifests returns the objects of one instance of the module: as a map, as a list, or the only one.
func (m *move) manifests(objects []*resource, depth int) (string, error) {
	entries := make([]string, len(objects))
	for i, object := range objects {
		manifest, err := object.manifest(depth + object.nesting())
		if err != nil {
			return "", err
		}
		switch key := object.key.(type) {
		case string:
			entries[i] = keyExpression(key) + " = " + manifest + "\n"
		case float64:
			entries[i] = withComma(manifest, i == len(objects)-1) + "\n"
		default:
			return manifest, nil
		}
	}
	brackets := "{}"
	if _, isCounted := m.key().(float64); isCounted {
		brackets = "[]"
	}
	if len(entries) == 0 {
		return brackets, nil
	}
	return brackets[:1] + "\n" + strings.Join(entries, "") + brackets[1:], nil
}

package convert

import (
	"fmt"
	"strings"
)

// nameMoves keeps each resource's name, behind its module and its kind.
func nameMoves(moves []*move, resources []*stateResource, home string) {
	names := nameSet{}
	for _, r := range resources {
		if r.resourceType == resourceType && r.module == home {
			names.claim(r.name)
		}
	}
	for _, m := range moves {
		module, kind := strings.ReplaceAll(strings.TrimPrefix(m.from.module, home), "module.", ""), ""
		if strings.HasPrefix(m.from.resourceType, "kubernetes_") {
			kind = m.objects[0].shortKind()
		}
		m.name = names.claim(identifier(module, kind, m.from.name))
	}
}

// orderMoves keeps the order that references gave the old resources, which a destroy needs.
func orderMoves(moves []*move) {
	byAddress := map[string][]*move{}
	for _, m := range moves {
		address := withoutKeys(m.from.addressIn(""))
		byAddress[address] = append(byAddress[address], m)
	}
	needs := map[*move][]*move{}
	for _, m := range moves {
		for _, address := range m.from.instances[0].DependsOn {
			for _, needed := range byAddress[address] {
				isInSibling := needed.from.module != m.from.module && withoutKeys(needed.from.module) == withoutKeys(m.from.module)
				if needed != m && !isInSibling {
					needs[m] = append(needs[m], needed)
				}
			}
		}
	}
	for _, m := range moves {
		// State also lists what is needed only indirectly.
		m.dependsOn = leaves(needs[m], func(needed *move) []*move { return needs[needed] })
	}
}

func writeMoves(moves []*move, home string) (Result, error) {
	var result Result
	var emptied []string
	for _, m := range moves {
		block, err := m.block()
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", m.from.addressIn(""), err)
		}
		result.HCL = appendBlocks(result.HCL, block, format("moved {", "from = "+m.from.addressIn(home), "to = "+m.address(), "}"))
		if m.from.module != home {
			emptied = append(emptied, withoutKeys(m.from.module))
		}
		if hidden := m.arguments.sensitive; len(hidden) > 0 {
			result.Warnings = append(result.Warnings, fmt.Sprintf("%s has a placeholder where %s had a sensitive value. "+
				"Put your own expression at the places in its sensitive_fields before you plan, or the plan prints the values", m.address(), m.from.addressIn("")))
		}
	}
	if len(emptied) > 0 {
		result.Warnings = append(result.Warnings, fmt.Sprintf("the output moves resources from %s into the root module. "+
			"To keep a module's resources in it, convert it on its own with --module", strings.Join(distinct(emptied), ", ")))
	}
	return result, nil
}

func (m *move) address() string { return resourceType + "." + m.name }

// block keeps count and for_each, so that each instance keeps its key.
func (m *move) block() ([]byte, error) {
	depth := 2
	if m.from.instances[0].Index == nil {
		depth = 1
	}
	var entries []string
	for i, object := range m.objects {
		manifest, err := object.manifest(depth)
		if err != nil {
			return nil, err
		}
		switch key := m.from.instances[i].Index.(type) {
		case string:
			manifest = keyExpression(key) + " = " + manifest
		case float64:
			manifest = withComma(manifest, i == len(m.objects)-1)
		}
		entries = append(entries, manifest)
	}
	var body []string
	switch all := strings.Join(entries, "\n"); m.from.instances[0].Index.(type) {
	case string:
		body = []string{"for_each = {", all, "}", "", "manifest = each.value"}
	case float64:
		body = []string{fmt.Sprint("count = ", len(entries)), "", "manifest = [", all, "][count.index]"}
	default:
		body = []string{"manifest = " + all}
	}
	return format(resourceBlock(m.name, append(body, m.arguments.lines()...), m.dependsOn)...), nil
}

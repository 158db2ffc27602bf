package migration

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/kube/kinds"
)

// An estate writes typed resources with every argument of their schemas. testdata/samples.txt has the values.
type estate struct {
	samples map[string]string
	// choices are the arguments that exclude each other, by the end of their block's path.
	choices map[string][]string
	// defaulted are the names of the arguments for which the old provider has a default, or sends a zero.
	defaulted []string

	// isSparse leaves those out, and writes plain blocks. Otherwise blocks are dynamic.
	isSparse bool
	name     string
}

func readEstate(t *testing.T) *estate {
	e := &estate{samples: map[string]string{}, choices: map[string][]string{}}
	for line := range strings.Lines(readText(t, "testdata/samples.txt")) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
		case "", "#":
		case "defaulted":
			e.defaulted = append(e.defaulted, strings.Fields(value)...)
		case "choice":
			e.choices[strings.Fields(value)[0]] = strings.Fields(value)[1:]
		default:
			e.samples[key] = strings.TrimSpace(value)
		}
	}
	return e
}

// configuration has each type that a cluster serves, in all its variants and once sparse. Of a type with two names,
// the one without a version is the sparse one.
func (e *estate) configuration(schemas map[string]*schema) string {
	var text strings.Builder
	for _, resourceType := range slices.Sorted(maps.Keys(schemas)) {
		ref, isTyped := kinds.Typed(resourceType)
		path := []string{ref.Kind, strings.TrimPrefix(resourceType, "kubernetes_")}
		if !isTyped || e.sample(path) == "-" {
			continue
		}
		isVersioned := strings.HasSuffix(resourceType, "_v1") || strings.HasSuffix(resourceType, "_v2")
		write := func(isSparse bool, variant int) {
			e.isSparse, e.name = isSparse, fmt.Sprintf("%s-%t-%d", strings.ReplaceAll(path[1], "_", "-"), isSparse, variant)
			fmt.Fprintf(&text, "resource %q %q {\n%s}\n", resourceType, e.name, e.body(schemas[resourceType], path[:1], variant, variant))
		}
		for variant := 0; isVersioned && variant < e.variants(schemas[resourceType], path[:1]); variant++ {
			write(false, variant)
		}
		if older := strings.TrimSuffix(resourceType, "_v1"); older == resourceType || schemas[older] == nil || e.sample([]string{older[len("kubernetes_"):]}) == "-" {
			write(true, 0)
		}
	}
	return text.String()
}

// longest returns what a table has for the longest end of a path, or for the path's kind and such an end.
func longest[T any](table map[string]T, path []string) (found T) {
	for start := range path {
		end := strings.Join(path[start:], ".")
		for _, key := range []string{path[0] + ":" + end, end} {
			if value, isListed := table[key]; isListed {
				return value
			}
		}
	}
	return found
}

func (e *estate) sample(path []string) string { return longest(e.samples, path) }

// variants returns how many copies of a block it takes to show all choices in it. Only a Deployment shows all of a pod's.
func (e *estate) variants(s *schema, path []string) int {
	choices, most := longest(e.choices, path), 1
	if s.Blocks["container"].Block != nil && path[0] != "Deployment" {
		return 1
	}
	for name, block := range s.Blocks {
		if inner := append(slices.Clip(path), name); e.sample(inner) != "-" && !e.repeats(s, inner) {
			count := e.variants(block.Block, inner)
			if slices.Contains(choices, name) {
				count *= len(choices)
			}
			most = max(most, count)
		}
	}
	return max(most, len(choices))
}

func (e *estate) repeats(outer *schema, path []string) bool {
	block := outer.Blocks[path[len(path)-1]]
	return block.MaxItems != 1 && block.Nesting != "single" && e.sample(path) != "once"
}

// body writes one variant of a block. The number tells it from its siblings.
func (e *estate) body(s *schema, path []string, variant, number int) string {
	choices, pick, rest := longest(e.choices, path), "", variant
	if choices != nil {
		pick, rest = choices[variant%len(choices)], variant/len(choices)
	}
	isLeftOut := func(inner []string) bool {
		name := inner[len(inner)-1]
		return name != pick && slices.Contains(choices, name) || e.sample(inner) == "-"
	}
	fill := strings.NewReplacer("{name}", e.name, "{n}", strconv.Itoa(number), "{pick}", strings.ReplaceAll(pick, "_", "-"))
	var body strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.Attributes)) {
		a, inner := s.Attributes[name], append(slices.Clip(path), name)
		isDefaulted := e.isSparse && !a.Required && slices.Contains(e.defaulted, name) && !strings.HasPrefix(e.sample(inner), "(")
		if name != "id" && (a.Required || a.Optional) && !isDefaulted && !isLeftOut(inner) {
			fmt.Fprintf(&body, "%s = %s\n", name, fill.Replace(e.value(a, inner)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Blocks)) {
		if inner := append(slices.Clip(path), name); name == pick {
			body.WriteString(e.blocks(s, inner, rest, number))
		} else if !isLeftOut(inner) {
			body.WriteString(e.blocks(s, inner, variant, number))
		}
	}
	return body.String()
}

func (e *estate) blocks(outer *schema, path []string, variant, number int) string {
	name := path[len(path)-1]
	block, format := outer.Blocks[name].Block, "%s {\n%s}\n"
	if !e.isSparse && len(path) > 2 {
		format = "dynamic %q {\nfor_each = [var.word]\ncontent {\n%s}\n}\n"
	}
	if !e.repeats(outer, path) {
		return fmt.Sprintf(format, name, e.body(block, path, variant, number))
	}
	count := e.variants(block, path)
	// Each choice has to be shown only once, and a pod's are costly.
	if number > 0 && name != "volume" || (slices.Contains(path, "template") || path[0] == "Pod") && path[0] != "Deployment" {
		count = 1
	}
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, name, e.body(block, path, i, i))
	}
	return text.String()
}

func (e *estate) value(a attribute, path []string) string {
	collection, _ := a.Type.([]any)
	switch sample := e.sample(path); {
	case sample != "" && sample != "once":
		return sample
	case a.Nested != nil && a.Nested.Nesting == "list":
		return "[{\n" + e.body(a.Nested, path, 0, 0) + "}]"
	case a.Nested != nil:
		return "{\n" + e.body(a.Nested, path, 0, 0) + "}"
	case a.Type == "bool":
		return "var.on"
	case a.Type == "number":
		return "var.number"
	case a.Type == "string":
		return `"${var.word}{n}"`
	case collection[0] == "map":
		return "{ key = var.word }"
	}
	return `["z", var.word, "m"]`
}

package counterpart

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"terraform-provider-kubernetes/internal/command/migrate/source"
	"terraform-provider-kubernetes/internal/tree"
)

// A reading is the translation of the steps behind a reference.
type reading struct {
	// used is how many of the old steps it replaces.
	used int
	// steps take their place, such as ".object" and "[0]".
	steps []string
	// wrap turns what the steps lead to into what the old ones gave. It may be nil.
	wrap func(string) string
	// field is what it reads of a manifest's object, and isHidden means that object lacks that by default.
	field    tree.Path
	isHidden bool
}

// readAs returns a reading that replaces some steps by a path such as ".object.kind".
func readAs(used int, path string) (reading, bool) {
	return reading{used: used, steps: []string{path}}, true
}

// around returns a wrap that puts a value between two texts.
func around(before, after string) func(string) string {
	return func(value string) string { return before + value + after }
}

func (c *Counterpart) translate(reference source.Reference) (reading, error) {
	file := reference.Block.File
	switch {
	case c.read == nil:
		return reading{}, nil
	case file.Fixed != "":
		return reading{}, source.Problemf(reference.Range, "it is used in %s, which %s", file.Path, file.Fixed)
	case c.Type != "" && reference.Path[len(reference.Path)-1].Name == "replace_triggered_by":
		return reading{}, source.Problemf(reference.Range, "replace_triggered_by names it, and would take the move for a change")
	case c.allows != nil && c.allows(reference) != nil:
		return reading{}, c.allows(reference)
	case reference.IsOpaque || c.Type == "" && reference.Block.Name == "import":
		return reading{}, nil
	}
	steps := file.StepsAfter(reference.Range)
	// The first step may pick instances. A splat does so for a single resource too.
	picks := 0
	if len(steps) > 0 && (steps[0].IsSplat || c.block.IsRepeated() && !reference.IsInstance) {
		picks = 1
	}
	if len(steps) == picks || steps[picks].Name == "" {
		return reading{}, source.Problemf(reference.Range, "it is used as a whole value, whose attributes would change")
	}
	r, ok := c.read(steps[picks:])
	if !ok {
		whole := hcl.RangeBetween(steps[picks].Range, steps[len(steps)-1].Range)
		return reading{}, source.Problemf(reference.Range, "an expression reads its %s, which has no counterpart", strings.TrimPrefix(file.Text(whole), "."))
	}
	if picks > 0 && r.used > 0 {
		r.used, r.steps = r.used+1, append([]string{steps[0].Text()}, r.steps...)
	}
	return r, nil
}

func (c *Counterpart) redirect(reference source.Reference, address string) {
	file, part := reference.Block.File, reference.Range
	r, _ := c.translate(reference)
	if r.used > 0 {
		part.End = file.StepsAfter(part)[r.used-1].Range.End
	} else if c.Type == "" || !reference.IsAddress {
		return
	}
	file.Substitute(part, func() string {
		// An index may hold references of its own, which have been rewritten by now.
		r, _ := c.translate(reference)
		if reference.IsAddress {
			return follow(address, r.steps, r.wrap)
		}
		return follow(file.Text(reference.Range), r.steps, r.wrap)
	})
}

// follow joins steps. A wrap applies to each value that a splat gives, so that the splat becomes a loop.
func follow(base string, steps []string, wrap func(string) string) string {
	if wrap == nil {
		return base + strings.Join(steps, "")
	}
	splat := slices.IndexFunc(steps, func(step string) bool { return strings.Trim(step, ".[] ") == "*" })
	if splat < 0 {
		return wrap(base + strings.Join(steps, ""))
	}
	return "[for item in " + base + strings.Join(steps[:splat], "") + "[*] : " + follow("item", steps[splat+1:], wrap) + "]"
}

package bundle

import (
	"fmt"
	"strconv"
	"strings"

	"terraform-provider-kubernetes/internal/engine/note"
	"terraform-provider-kubernetes/internal/fields/ownership"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/tree"
)

// A replacement is what its first plan tells the second, which under create_before_destroy has no state.
type replacement struct {
	operation operation
	// revision is that of the chart's render, or zero.
	revision int
}

func (c *change) noteReplacement(of kinds.Stamp) {
	word := string(c.operation)
	if render := c.contents.render; render != nil {
		word += fmt.Sprint(" ", render.Revision)
	}
	note.Replaced.About(string(of)).Say(word)
}

// replacementOf returns what was noted of the instance whose stamp an object bears.
func replacementOf(live tree.Object) (said replacement, exists bool) {
	word, exists := note.Replaced.About(string(ownership.StampOf(live))).Read()
	name, number, _ := strings.Cut(word, " ")
	revision, _ := strconv.Atoi(number)
	return replacement{operation: operation(name), revision: revision}, exists
}

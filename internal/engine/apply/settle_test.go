package apply

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/tree"
)

func TestPanicAfterAWriteKeepsTheObject(t *testing.T) {
	var w Writer
	w.Target.Kind.Rules.Lacks = func(tree.Object) (string, error) { panic("out of range") }
	written := tree.Object{"metadata": tree.Object{"uid": "1"}}
	live, err := w.UntilUsable(t.Context(), written)
	if !tree.Equal(live, written) || !strings.Contains(fmt.Sprint(err), "the provider has a bug: out of range") {
		t.Errorf("got %v and %v", live, err)
	}
}

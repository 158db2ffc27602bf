package step

import (
	"fmt"
	"testing"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
)

func TestFate(t *testing.T) {
	live := func(uid, stamp string) tree.Object {
		return schematest.Object(t, fmt.Sprintf(`{metadata: {uid: %s, annotations: {terraform.local/stamp: %q}}}`, uid, stamp))
	}
	once, patch := Settings{RunOnce: true}, Settings{Policy: intent.Policy{Ownership: intent.Patch}}
	for name, c := range map[string]struct {
		held             Held
		live             tree.Object
		alone, inABundle Fate
	}{
		"as it was":                      {Held{UID: "a"}, live("a", "shop/own"), Present, Present},
		"deleted":                        {Held{UID: "a"}, nil, Gone, Gone},
		"run once":                       {Held{UID: "a", Settings: once}, nil, Finished, Finished},
		"seen to fail":                   {Held{UID: "a", Settings: once, Record: Record{Failed: true}}, nil, Gone, Gone},
		"never seen to run":              {Held{Settings: once}, nil, Gone, Gone},
		"recreated":                      {Held{UID: "a"}, live("b", ""), Namesake, Namesake},
		"recreated by a killed apply":    {Held{UID: "a"}, live("b", "shop/own"), Namesake, Present},
		"recreated under a patch":        {Held{UID: "a", Settings: patch}, live("b", ""), Present, Present},
		"stamped by a later instance":    {Held{UID: "a"}, live("a", "shop/later"), Present, Taken},
		"stamped by an earlier instance": {Held{}, live("a", "shop/earlier"), Present, Present},
	} {
		c.held.Stamp = "shop/own"
		o := Object{Held: &c.held, Declared: &Declared{}}
		alone := o.fate(c.live)
		o.Held.ByStamp = true
		if inABundle := o.fate(c.live); alone != c.alone || inABundle != c.inABundle {
			t.Errorf("%s: got %d alone, and %d in a bundle", name, alone, inABundle)
		}
	}
}

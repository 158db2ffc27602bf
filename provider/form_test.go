package provider

import (
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/provider/tf"
)

func TestSameForm(t *testing.T) {
	text := tftypes.String
	object := func(key string, t tftypes.Type) tftypes.Type {
		return tftypes.Object{AttributeTypes: map[string]tftypes.Type{key: t}}
	}
	tuple := func(items ...tftypes.Type) tftypes.Type { return tftypes.Tuple{ElementTypes: items} }
	strings := tftypes.Map{ElementType: text}
	for name, c := range map[string]struct {
		a, b tftypes.Type
		want bool
	}{
		"two texts":                     {text, text, true},
		"a text and an object":          {text, object("a", text), false},
		"a number and a string":         {object("a", tftypes.Number), object("a", text), true},
		"a null and an object":          {object("a", tf.Dynamic), object("a", strings), true},
		"other attributes":              {object("a", text), object("b", strings), true},
		"a map and an object":           {object("data", strings), object("data", object("a", text)), false},
		"a list and a tuple":            {tftypes.List{ElementType: text}, tuple(text, text), true},
		"a set and a list":              {tftypes.Set{ElementType: text}, tftypes.List{ElementType: text}, false},
		"a map in a tuple's last item":  {tftypes.List{ElementType: object("a", text)}, tuple(object("a", text), strings), false},
		"an empty tuple":                {tftypes.List{ElementType: strings}, tuple(), true},
		"a map of maps, and of objects": {tftypes.Map{ElementType: strings}, tftypes.Map{ElementType: object("a", text)}, false},
	} {
		t.Run(name, func(t *testing.T) {
			if all := (tree.Paths{nil}); sameForm(c.a, c.b, nil, all) != c.want || sameForm(c.b, c.a, nil, all) != c.want {
				t.Errorf("want %t either way round", c.want)
			}
		})
	}
	if !sameForm(object("labels", strings), object("labels", object("a", text)), nil, tree.Paths{tree.At("data")}) {
		t.Error("the form counts beside the given places")
	}
}

func TestFormChoice(t *testing.T) {
	for name, c := range map[string]struct {
		choice              formChoice
		keepsState, hasNote bool
	}{
		"a change":                                 {formChoice{}, false, false},
		"the same bytes end an old note":           {formChoice{isIdentical: true, meansTheSame: true, hasNote: true}, false, false},
		"another form":                             {formChoice{meansTheSame: true}, true, false},
		"an unknown text":                          {formChoice{isUnknown: true, isFirst: true}, false, true},
		"an unknown value in an object that fits":  {formChoice{isUnknown: true, mayFit: true, isFirst: true}, false, false},
		"the second plan after an unknown text":    {formChoice{meansTheSame: true, hasNote: true}, false, true},
		"a first plan after one that was not used": {formChoice{meansTheSame: true, hasNote: true, isFirst: true}, true, false},
	} {
		if keepsState, hasNote := c.choice.decide(); keepsState != c.keepsState || hasNote != c.hasNote {
			t.Errorf("%s: keeps state %t, has a note %t", name, keepsState, hasNote)
		}
	}
}

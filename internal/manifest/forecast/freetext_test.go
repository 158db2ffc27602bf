package forecast

import (
	"strings"
	"testing"

	"terraform-provider-kubernetes/internal/fields/intent"
	"terraform-provider-kubernetes/internal/kube/kinds"
	"terraform-provider-kubernetes/internal/test/schematest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/morph"
	"terraform-provider-kubernetes/openapi"
)

// widgetKind has typed fields beside free-form ones, at the top level and in spec.
func widgetKind() morph.Kind {
	text, number := &openapi.Schema{Type: openapi.String}, &openapi.Schema{Type: openapi.Integer}
	open := func(fields map[string]*openapi.Schema) *openapi.Schema {
		return &openapi.Schema{Type: openapi.Object, Open: true, Fields: fields}
	}
	routes := &openapi.Schema{Type: openapi.List, Items: open(nil), Keys: []openapi.MergeKey{{Name: "path"}}}
	spec := open(map[string]*openapi.Schema{"note": text, "size": number, "hosts": {Type: openapi.List, Items: text, Atomic: true}, "routes": routes})
	return morph.Kind{Schema: open(map[string]*openapi.Schema{"driver": text, "metadata": open(nil), "spec": spec}), Namespaced: true,
		Rules: kinds.For(kinds.Ref{APIVersion: "example.com/v1", Kind: "Widget"}.GroupKind())}
}

func widget(t *testing.T, fields string) tree.Object {
	return schematest.Object(t, `{apiVersion: example.com/v1, kind: Widget, metadata: {name: it, namespace: ns}, `+fields+`}`)
}

// Each plan of an update keeps the promises of the one before, and the apply stores what a refresh would.
// So no free text reads as null in between.
func TestFreeTextIsInNoPlanOfAnUpdate(t *testing.T) {
	kind := widgetKind()
	for _, c := range []struct{ before, first, after string }{
		{`spec: {size: 1}`, `spec: {size: 1, note: "?"}`, `spec: {size: 1, note: free}`},
		{`spec: {size: 1, hosts: []}`, `spec: {size: 1, hosts: ["?"]}`, `spec: {size: 1, hosts: [free]}`},
		{`spec: {size: 1, note: free, loose: free}`, `spec: "?"`, `spec: {size: 2}`},
		{`spec: {loose: 1}`, `spec: {loose: "?"}`, `spec: {loose: free}`},
		{`spec: {loose: free}`, `spec: {loose: "?"}`, `spec: {loose: 1}`},
		{`spec: {}`, `spec: {}, driver: "?"`, `spec: {}, driver: free`},
		{`spec: {}`, `spec: {}, loose: "?"`, `spec: {}, loose: free`},
		{`spec: {}`, `spec: {}, loose: "?"`, `spec: {}, loose: {size: 1}`},
		{`spec: {}, loose: free`, `spec: {size: "?"}`, `spec: {size: 1}`},
		{`spec: {routes: [{path: free1, size: 1}, {path: free2, size: 2}]}`, `spec: "?"`, `spec: {routes: [{path: free1, size: 1}, {path: free2, size: 3}]}`},
	} {
		t.Run(c.before+" to "+c.after, func(t *testing.T) {
			before, early, after := widget(t, c.before), widget(t, c.first), widget(t, c.after)
			state, _ := View{Kind: kind, Declared: before}.Of(before).Object.(tree.Object)
			seen := kind.WithFreeText(state, kind.Content(before, false), nil)
			if !tree.Equal(tree.WithoutNulls(seen["spec"]), before["spec"]) && !strings.Contains(c.before, "[]") {
				t.Errorf("the free text is put back as %v", seen)
			}
			change, err := intent.NewChange(kind, intent.Config{Manifest: after}, &intent.Prior{Manifest: before, Seen: seen})
			if err != nil {
				t.Fatal(err)
			}
			view := View{Kind: kind, Declared: after, Keys: after}
			second := Update{Change: change, View: view}.Fine(DryRun{})
			for _, first := range []Outputs{View{Kind: kind, Declared: early, Keys: early}.Coarse(seen, false), View{Keys: early}.Coarse(state, false)} {
				if !refines(second.Object, first.Object) {
					t.Errorf("the second plan takes back a promise:\n%v\n%v", first.Object, second.Object)
				}
			}
			if applied, refreshed := view.Fill(second, after).Object, view.Of(after).Object; !tree.Equal(applied, refreshed) {
				t.Errorf("the apply stores %v, and a refresh %v", applied, refreshed)
			}
		})
	}
}

func TestFreeTextIsInNoPlanOfACreate(t *testing.T) {
	kind, whole := widgetKind(), widget(t, `driver: free, loose: [free], spec: {note: free, size: 1}`)
	second := View{Kind: kind, Declared: whole}
	for _, early := range []string{`driver: "?", loose: [free], spec: "?"`, `driver: free, loose: ["?"], spec: {}`} {
		if first := (View{Kind: kind, Declared: widget(t, early)}).New(); !refines(second.New().Object, first.Object) {
			t.Errorf("the second plan takes back a promise:\n%v\n%v", first.Object, second.New().Object)
		}
	}
	if got := second.Fill(second.New(), whole).Object; !tree.Equal(got, widget(t, `spec: {size: 1, routes: null}`)) {
		t.Errorf("the apply stores %v", got)
	}
}

func TestUpgradeKeepsOnlySelectedFreeText(t *testing.T) {
	stored := widget(t, `driver: free, spec: {note: free, size: 1}`)
	kinds.Annotations.Set(stored, nil)
	got := Outputs{Object: stored}.Upgraded(Selection{tree.At("driver")}).Object
	if !tree.Equal(got, widget(t, `driver: free, spec: {size: 1}`)) {
		t.Errorf("got %v", got)
	}
}

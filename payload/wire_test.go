package payload_test

import (
	"encoding/json"
	"errors"
	"math/big"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"pgregory.net/rapid"

	"terraform-provider-kubernetes/internal/test/proptest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

var dynamic = tftypes.DynamicPseudoType

// throughReference has tftypes read a value and write it again, as Terraform would.
func throughReference(wire payload.Wire, t tftypes.Type) (any, error) {
	value, err := tfprotov6.DynamicValue{MsgPack: wire}.Unmarshal(t)
	if err != nil {
		return nil, err
	}
	return fromReference(value, t)
}

func fromReference(value tftypes.Value, t tftypes.Type) (any, error) {
	encoded, err := tfprotov6.NewDynamicValue(t, value)
	if err != nil {
		return nil, err
	}
	return payload.Wire(encoded.MsgPack).Decode(t)
}

func TestAnyValueSurvivesTerraformBothWays(t *testing.T) {
	proptest.Check(t, 1000, func(t *rapid.T) {
		want := proptest.Value(4).Draw(t, "value")
		if got, err := throughReference(payload.Encode(want, dynamic), dynamic); err != nil || !tree.Equal(got, want) {
			t.Fatalf("got %#v, %v", got, err)
		}
	})
}

func TestNumbersAndUnknownsStayExact(t *testing.T) {
	for _, want := range []any{
		int64(9223372036854775807), 0.1, 0.5, -2.5e-7, json.Number("18446744073709551615"), json.Number("0.12345678901234567890123"),
		tree.Object{"a": tree.Unknown{}, "b": []any{tree.Unknown{}, nil}, "c": "0.1"},
	} {
		if got, err := throughReference(payload.Encode(want, dynamic), dynamic); err != nil || !cmp.Equal(got, want) {
			t.Errorf("got %#v, %v; want %#v", got, err, want)
		}
	}
}

func TestTypesAreKeptWhereValuesFit(t *testing.T) {
	stringMap, stringList := tftypes.Map{ElementType: tftypes.String}, tftypes.List{ElementType: tftypes.String}
	objectSet := tftypes.Set{ElementType: tftypes.Object{AttributeTypes: map[string]tftypes.Type{"a": stringMap}}}
	for name, c := range map[string]struct {
		value      any
		like, want tftypes.Type
	}{
		"map":              {tree.Object{"a": "x", "b": nil}, stringMap, stringMap},
		"list with a hole": {[]any{nil, "x"}, stringList, stringList},
		"nested":           {[]any{tree.Object{"a": tree.Object{}}}, objectSet, objectSet},
		"map that no longer fits": {
			tree.Object{"a": true}, tftypes.Map{ElementType: tftypes.Number}, tftypes.Object{AttributeTypes: map[string]tftypes.Type{"a": tftypes.Bool}},
		},
		"list that no longer fits": {[]any{"x", []any{}}, stringList, tftypes.Tuple{ElementTypes: []tftypes.Type{tftypes.String, tftypes.Tuple{ElementTypes: []tftypes.Type{}}}}},
	} {
		wire := payload.EncodeLike(c.value, c.like)
		carried, err := wire.Type()
		got, referenceErr := throughReference(wire, dynamic)
		if err = errors.Join(err, referenceErr); err != nil || !carried.Equal(c.want) || !cmp.Equal(got, c.value) {
			t.Errorf("%s: got %v of type %v, %v", name, got, carried, err)
		}
	}
}

func TestStateConvertsAsTheReferenceReadsIt(t *testing.T) {
	block := tftypes.List{ElementType: tftypes.Object{AttributeTypes: map[string]tftypes.Type{"old": tftypes.Bool, "new": tftypes.Bool}}}
	resource := tftypes.Object{AttributeTypes: map[string]tftypes.Type{"any": dynamic, "none": dynamic, "missing": tftypes.String, "block": block}}
	state := []byte(`{"none": null, "block": [{"old": true}], "any": {
	  "value": {"n": [0.1, 9007199254740993], "s": "0.1", "m": {"k": null}, "d": null},
	  "type": ["object", {"n": ["list", "number"], "s": "string", "m": ["map", "string"], "d": "dynamic"}]}}`)
	value, err := tfprotov6.RawState{JSON: state}.Unmarshal(resource)
	if err != nil {
		t.Fatal(err)
	}
	want, wantErr := fromReference(value, resource)
	wire, convertErr := payload.FromState(state, resource)
	got, err := throughReference(wire, resource)
	if err = errors.Join(err, wantErr, convertErr); err != nil || !cmp.Equal(got, want) {
		t.Errorf("%v, -want +got:\n%s", err, cmp.Diff(want, got))
	}
}

func TestWhatJSONCannotHoldIsRefused(t *testing.T) {
	if _, err := fromReference(tftypes.NewValue(tftypes.Number, new(big.Float).SetInf(false)), dynamic); err == nil {
		t.Error("infinity was accepted")
	}
	var deep any = "x"
	for range tree.MaxDepth + 2 {
		deep = []any{deep}
	}
	if _, err := payload.Encode(deep, dynamic).Decode(dynamic); !errors.Is(err, tree.ErrTooDeep) {
		t.Errorf("got %v, want %v", err, tree.ErrTooDeep)
	}
}

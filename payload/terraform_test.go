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

	"terraform-provider-kubernetes/internal/proptest"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

// overTheWire sends a plain value to Terraform and back.
func overTheWire(v any) (any, error) {
	encoded, err := tfprotov6.NewDynamicValue(tftypes.DynamicPseudoType, payload.ToTerraform(v, nil))
	if err != nil {
		return nil, err
	}
	decoded, err := encoded.Unmarshal(tftypes.DynamicPseudoType)
	if err != nil {
		return nil, err
	}
	return payload.FromTerraform(decoded)
}

func TestAnyValueSurvivesTerraformBothWays(t *testing.T) {
	proptest.Check(t, 1000, func(t *rapid.T) {
		want := proptest.Value(4).Draw(t, "value")
		got, err := overTheWire(want)
		if err != nil || !tree.Equal(got, want) {
			t.Fatalf("got %#v, %v", got, err)
		}
		if again := payload.ToTerraform(got, nil); !again.Equal(payload.ToTerraform(want, nil)) {
			t.Fatalf("the second Terraform value differs: %v", again)
		}
	})
}

func TestNumbersAndUnknownsStayExact(t *testing.T) {
	for _, want := range []any{
		int64(9223372036854775807), 0.1, -2.5e-7, json.Number("12345678901234567890123"), json.Number("0.12345678901234567890123"),
		tree.Object{"a": tree.Unknown{}, "b": []any{tree.Unknown{}, nil}},
	} {
		if got, err := overTheWire(want); err != nil || !cmp.Equal(got, want) {
			t.Errorf("got %#v, %v; want %#v", got, err, want)
		}
	}
}

func TestTypesAreKeptWhereValuesFit(t *testing.T) {
	stringMap, stringList := tftypes.Map{ElementType: tftypes.String}, tftypes.List{ElementType: tftypes.String}
	for name, c := range map[string]struct {
		value      any
		like, want tftypes.Type
	}{
		"map":              {tree.Object{"a": "x", "b": nil}, stringMap, stringMap},
		"list with a hole": {[]any{nil, "x"}, stringList, stringList},
		"map that no longer fits": {
			tree.Object{"a": true}, stringMap, tftypes.Object{AttributeTypes: map[string]tftypes.Type{"a": tftypes.Bool}},
		},
		"list that no longer fits": {[]any{"x", true}, stringList, tftypes.Tuple{ElementTypes: []tftypes.Type{tftypes.String, tftypes.Bool}}},
	} {
		if got := payload.ToTerraform(c.value, c.like).Type(); !got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestWhatJSONCannotHoldIsRefused(t *testing.T) {
	if _, err := payload.FromTerraform(tftypes.NewValue(tftypes.Number, new(big.Float).SetInf(false))); err == nil {
		t.Error("infinity was accepted")
	}
	var deep any = "x"
	for range payload.MaxDepth + 2 {
		deep = []any{deep}
	}
	if _, err := payload.FromTerraform(payload.ToTerraform(deep, nil)); !errors.Is(err, payload.ErrTooDeep) {
		t.Errorf("got %v, want %v", err, payload.ErrTooDeep)
	}
}

package payload

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"

	"terraform-provider-kubernetes/internal/tree"
)

// unknownValue is the MessagePack extension that Terraform takes for an unknown.
var unknownValue = msgpack.RawMessage{0xd4, 0, 0}

// Encode returns v, which must fit t, as a Terraform value. An attribute that
// it lacks is null. Under a dynamic type, an object becomes an object and a
// list a tuple, which can hold anything.
func Encode(v any, t tftypes.Type) Wire {
	return encode(func(e encoder) { e.value(v, t) })
}

// EncodeLike returns v as a dynamic value that has the type like, as far as it
// fits that. Keeping the type matters even though any is allowed: Terraform
// finds a sensitive entry of a map by another path than that of an object.
func EncodeLike(v any, like tftypes.Type) Wire {
	v = conform(v, like, false)
	return encode(func(e encoder) { e.dynamic(typeText(typeOf(v, like)), v) })
}

// Join undoes [Wire.Attributes].
func Join(attributes map[string]Wire) Wire {
	return encode(func(e encoder) {
		if attributes == nil {
			e.value(nil, nil)
			return
		}
		must(e.EncodeMapLen(len(attributes)))
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			must(e.EncodeString(name), e.Encode(msgpack.RawMessage(attributes[name])))
		}
	})
}

// FromState converts the JSON of a resource in state. Attributes that it lacks are null.
func FromState(state []byte, t tftypes.Object) (Wire, error) {
	var stored map[string]json.RawMessage
	if err := json.Unmarshal(state, &stored); err != nil {
		return nil, err
	}
	attributes := make(map[string]Wire, len(t.AttributeTypes))
	for name, attributeType := range t.AttributeTypes {
		var err error
		if attributes[name], err = fromStored(stored[name], attributeType); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return Join(attributes), nil
}

func fromStored(stored json.RawMessage, t tftypes.Type) (Wire, error) {
	if block, isObject := t.(tftypes.Object); isObject && bytes.HasPrefix(stored, []byte("{")) {
		// It may hold a dynamic value.
		return FromState(stored, block)
	}
	// A dynamic value is stored with its type, which need not be parsed to be passed on.
	var typed struct {
		Type  json.RawMessage `json:"type"`
		Value any             `json:"value"`
	}
	var into any = &typed.Value
	if t.Is(tftypes.DynamicPseudoType) {
		into = &typed
	}
	if stored != nil {
		decoder := json.NewDecoder(bytes.NewReader(stored))
		decoder.UseNumber()
		if err := decoder.Decode(into); err != nil {
			return nil, err
		}
	}
	if typed.Type == nil {
		return Encode(typed.Value, t), nil
	}
	// State indents its JSON, and Terraform scans a type once for each of its levels.
	var compact bytes.Buffer
	err := json.Compact(&compact, typed.Type)
	return encode(func(e encoder) { e.dynamic(compact.Bytes(), typed.Value) }), err
}

type encoder struct{ *msgpack.Encoder }

func encode(write func(encoder)) Wire {
	var wire bytes.Buffer
	write(encoder{msgpack.NewEncoder(&wire)})
	return wire.Bytes()
}

// must is for writes to memory, which cannot fail.
func must(errs ...error) {
	if err := cmp.Or(errs...); err != nil {
		panic(err)
	}
}

func (e encoder) dynamic(typeText []byte, v any) {
	must(e.EncodeArrayLen(2), e.EncodeBytes(typeText))
	e.value(v, nil)
}

// value writes v as it is where t is nil.
func (e encoder) value(v any, t tftypes.Type) {
	if t != nil && t.Is(tftypes.DynamicPseudoType) && v != nil && !tree.IsUnknown(v) {
		e.dynamic(typeText(typeOf(v, nil)), v)
		return
	}
	switch v := v.(type) {
	case tree.Unknown:
		must(e.Encode(unknownValue))
	case tree.Object:
		e.object(v, t)
	case []any:
		must(e.EncodeArrayLen(len(v)))
		for i, item := range v {
			e.value(item, itemType(t, i))
		}
	case float64, json.Number:
		// As a float, 0.1 would not equal the 0.1 that Terraform parses at 512 bits.
		text, _ := tree.NumberText(v)
		e.number(json.Number(text))
	default:
		must(e.Encode(v))
	}
}

func (e encoder) number(text json.Number) {
	if n, err := text.Int64(); err == nil {
		must(e.EncodeInt(n))
	} else {
		must(e.EncodeString(text.String()))
	}
}

func (e encoder) object(object tree.Object, t tftypes.Type) {
	names := maps.Keys(object)
	count := len(object)
	if fixed, isObject := t.(tftypes.Object); isObject {
		names, count = maps.Keys(fixed.AttributeTypes), len(fixed.AttributeTypes)
	}
	must(e.EncodeMapLen(count))
	for name := range names {
		must(e.EncodeString(name))
		e.value(object[name], attributeType(t, name))
	}
}

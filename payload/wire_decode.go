package payload

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"terraform-provider-kubernetes/internal/tree"
)

// A Wire is a Terraform value as the plugin protocol carries it, in MessagePack.
//
// It is read and written directly. The way through tftypes.Value checks every
// value's type again at each level above it, and took half of the provider's
// time in a plan; the tests keep tftypes as the reference.
type Wire []byte

// Decode returns the plain value. Lists, sets and tuples become lists; maps and
// objects become objects.
func (w Wire) Decode(t tftypes.Type) (any, error) {
	return decoder{msgpack.NewDecoder(bytes.NewReader(w))}.value(t, 0)
}

// Attributes splits an object, and returns nil for null. The parts share w's memory.
func (w Wire) Attributes() (map[string]Wire, error) {
	reader := bytes.NewReader(w)
	d := msgpack.NewDecoder(reader)
	count, err := d.DecodeMapLen()
	if err != nil || count < 0 {
		return nil, err
	}
	attributes := make(map[string]Wire, count)
	for range count {
		name, err := d.DecodeString()
		if err != nil {
			return nil, err
		}
		start := len(w) - reader.Len()
		if err := d.Skip(); err != nil {
			return nil, err
		}
		attributes[name] = w[start : len(w)-reader.Len()]
	}
	return attributes, nil
}

// Type returns the type that a dynamic value carries.
func (w Wire) Type() (tftypes.Type, error) {
	return decoder{msgpack.NewDecoder(bytes.NewReader(w))}.carriedType()
}

type decoder struct{ *msgpack.Decoder }

func (d decoder) value(t tftypes.Type, depth int) (any, error) {
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return nil, err
	case msgpcode.IsExt(code):
		return tree.Unknown{}, d.Skip()
	case code == msgpcode.Nil:
		return nil, d.Skip()
	case depth > tree.MaxDepth:
		return nil, tree.ErrTooDeep
	}
	switch t.(type) {
	case tftypes.Object, tftypes.Map:
		return d.object(t, depth)
	case tftypes.Tuple, tftypes.List, tftypes.Set:
		return d.list(t, depth)
	case nil:
		return nil, errors.New("a value from Terraform does not match its type")
	}
	switch {
	case t.Is(tftypes.String):
		return d.DecodeString()
	case t.Is(tftypes.Bool):
		return d.DecodeBool()
	case t.Is(tftypes.Number):
		return d.number()
	}
	if t, err = d.carriedType(); err != nil {
		return nil, err
	}
	return d.value(t, depth)
}

// carriedType reads the first half of a dynamic value, which is a pair of a type and a value.
func (d decoder) carriedType() (tftypes.Type, error) {
	if _, err := d.DecodeArrayLen(); err != nil {
		return nil, err
	}
	text, err := d.DecodeString()
	if err != nil {
		return nil, err
	}
	return parseType(text)
}

func (d decoder) object(t tftypes.Type, depth int) (any, error) {
	count, err := d.DecodeMapLen()
	if err != nil {
		return nil, err
	}
	object := make(tree.Object, count)
	for range count {
		name, err := d.DecodeString()
		if err != nil {
			return nil, err
		}
		if object[name], err = d.value(attributeType(t, name), depth+1); err != nil {
			return nil, err
		}
	}
	return object, nil
}

func (d decoder) list(t tftypes.Type, depth int) (any, error) {
	count, err := d.DecodeArrayLen()
	if err != nil {
		return nil, err
	}
	list := make([]any, count)
	for i := range list {
		if list[i], err = d.value(itemType(t, i), depth+1); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// number reads an integer, a float that is exact, or else decimal text.
func (d decoder) number() (any, error) {
	v, err := d.DecodeInterfaceLoose()
	switch v := v.(type) {
	case int64:
		return v, nil
	case uint64:
		return tree.Number(json.Number(strconv.FormatUint(v, 10))), nil
	case string:
		return tree.Number(json.Number(v)), nil
	case float64:
		if math.IsInf(v, 0) {
			return nil, errors.New("a number is infinite, which JSON cannot express; use a finite one")
		}
		return tree.Number(json.Number(big.NewFloat(v).Text('f', -1))), nil
	}
	return nil, errors.Join(err, fmt.Errorf("a number from Terraform is a %T", v))
}

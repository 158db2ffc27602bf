package provider

import (
	"encoding/json"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
)

// A record is a configuration, plan or state, decoded once. It keeps each
// attribute's Terraform value beside the plain one, so that what does not
// change goes back exactly as it came.
type record struct {
	schema schema
	values map[string]tftypes.Value
	// plain is nil for a null record.
	plain tree.Object
}

func (s schema) decode(encoded *tfprotov6.DynamicValue) (record, error) {
	value, err := encoded.Unmarshal(s.valueType)
	if err != nil {
		return record{}, err
	}
	return s.record(value)
}

// isOversized tells before decoding, which takes several times a value's size in memory.
func isOversized(encoded *tfprotov6.DynamicValue) bool {
	const stringHeader = 5 // bytes, in MessagePack
	return len(encoded.MsgPack) > payload.MaxStreamSize+stringHeader
}

func (s schema) record(value tftypes.Value) (record, error) {
	r := record{schema: s}
	if value.IsNull() {
		return r, nil
	}
	if err := value.As(&r.values); err != nil {
		return record{}, err
	}
	r.plain = make(tree.Object, len(r.values))
	for name, attribute := range r.values {
		var err error
		if r.plain[name], err = payload.FromTerraform(attribute); err != nil {
			return record{}, at(tree.At(name), err)
		}
	}
	return r, nil
}

// blank returns a record of nulls and empty blocks.
func (s schema) blank() record {
	r := record{schema: s, values: map[string]tftypes.Value{}, plain: tree.Object{}}
	for _, attribute := range s.Block.Attributes {
		r.values[attribute.Name] = tftypes.NewValue(attribute.ValueType(), nil)
	}
	for _, block := range s.Block.BlockTypes {
		r.set(block.TypeName, []any{})
	}
	return r
}

func (r record) isNull() bool { return r.plain == nil }

// bind fills a struct from the attributes of static type, by its JSON tags.
// What is unknown is left at zero, like what is null.
func (r record) bind(into any) error {
	static := maps.Clone(r.plain)
	maps.DeleteFunc(static, func(name string, _ any) bool { return r.schema.valueType.AttributeTypes[name].Is(dynamic) })
	static = tree.Copy(static)
	for _, path := range tree.Find(static, tree.IsUnknown) {
		path.Set(static, nil)
	}
	data, err := json.Marshal(static)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, into)
	if mismatch, found := errors.AsType[*json.UnmarshalTypeError](err); found {
		// Terraform has checked the types, but knows only one kind of number.
		return errors.New(mismatch.Field + " must be a whole number")
	}
	return err
}

// set gives an attribute a new value, which must fit its type in the schema.
func (r record) set(name string, v any) {
	if _, present := r.values[name]; !present || !tree.Equal(r.plain[name], v) {
		r.setLike(name, v, r.schema.valueType.AttributeTypes[name])
	}
}

func (r record) setLike(name string, v any, like tftypes.Type) {
	r.plain[name], r.values[name] = v, payload.ToTerraform(v, like)
}

// take gives an attribute the value that it has in another record.
func (r record) take(name string, from record) {
	r.plain[name], r.values[name] = from.plain[name], from.values[name]
}

func (r record) encode() (*tfprotov6.DynamicValue, error) {
	value := tftypes.NewValue(r.schema.valueType, nil)
	if !r.isNull() {
		value = tftypes.NewValue(r.schema.valueType, r.values)
	}
	encoded, err := tfprotov6.NewDynamicValue(r.schema.valueType, value)
	return &encoded, err
}

// checkComputed refuses a configuration that sets a computed attribute.
// Terraform would plan that value as known, whatever the cluster then says.
func (r record) checkComputed() error {
	var faults []error
	for _, path := range computedPaths(r.schema.Block, r.plain, nil) {
		if path.Get(r.plain) != nil {
			faults = append(faults, at(path, errors.New("this is read from the cluster and cannot be set. Remove it from the configuration")))
		}
	}
	return errors.Join(faults...)
}

// computedPaths returns the places in a block's configuration that only the provider may fill.
func computedPaths(block *tfprotov6.SchemaBlock, config any, path tree.Path) tree.Paths {
	var paths tree.Paths
	for _, attribute := range block.Attributes {
		if attribute.Computed && !attribute.Optional {
			paths = append(paths, path.Child(tree.Key(attribute.Name)))
		}
	}
	for _, nested := range block.BlockTypes {
		for _, place := range tree.At(nested.TypeName).Child(tree.Every{}).Expand(config) {
			paths = append(paths, computedPaths(nested.Block, place.Get(config), path.Child(place...))...)
		}
	}
	return paths
}

// only returns the one block of a list, or an empty one.
func only[T any](blocks []T) T {
	if len(blocks) == 0 {
		var none T
		return none
	}
	return blocks[0]
}

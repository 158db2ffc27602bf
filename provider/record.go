package provider

import (
	"encoding/json"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
	"terraform-provider-kubernetes/payload/stream"
)

// A record is a configuration, plan or state, decoded once. It keeps each
// attribute's Terraform value beside the plain one, so that what does not
// change goes back exactly as it came.
type record struct {
	schema schema
	values map[string]payload.Wire
	// plain is nil for a null record.
	plain tree.Object
}

func (s schema) decode(encoded *tfprotov6.DynamicValue) (record, error) {
	values, err := payload.Wire(encoded.MsgPack).Attributes()
	if err != nil || values == nil {
		return record{schema: s}, err
	}
	r := record{schema: s, values: values, plain: make(tree.Object, len(values))}
	for name, value := range values {
		if r.plain[name], err = value.Decode(s.valueType.AttributeTypes[name]); err != nil {
			return record{}, at(tree.At(name), err)
		}
	}
	return r, nil
}

// isOversized checks a value's size before it is decoded, since decoding takes several times that size
// in memory.
func isOversized(encoded *tfprotov6.DynamicValue) bool {
	const stringHeader = 5 // bytes, in MessagePack
	return len(encoded.MsgPack) > stream.MaxStreamSize+stringHeader
}

// blank returns a record of nulls and empty blocks.
func (s schema) blank() record {
	r := record{schema: s, values: map[string]payload.Wire{}, plain: tree.Object{}}
	for _, attribute := range s.Block.Attributes {
		r.set(attribute.Name, nil)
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
	maps.DeleteFunc(static, func(name string, v any) bool { return v == nil || r.schema.valueType.AttributeTypes[name].Is(dynamic) })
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

// only returns a record of just the named attributes, so that [record.bind] need not go through the
// large ones.
func (r record) only(names ...string) record {
	few := record{schema: r.schema, plain: tree.Object{}}
	for _, name := range names {
		if v := r.plain[name]; v != nil {
			few.plain[name] = v
		}
	}
	return few
}

// set gives an attribute a new value, which must fit its type in the schema.
func (r record) set(name string, v any) {
	if _, present := r.values[name]; !present || !tree.Equal(r.plain[name], v) {
		r.plain[name], r.values[name] = v, payload.Encode(v, r.schema.valueType.AttributeTypes[name])
	}
}

// edit changes a dynamic attribute that holds an object, and keeps its types where it can.
func (r record) edit(name string, edits []tree.Edit) error {
	object, _ := r.plain[name].(tree.Object)
	like, err := r.values[name].Type()
	r.plain[name] = tree.Edited(object, edits)
	r.values[name] = payload.EncodeLike(r.plain[name], like)
	return err
}

// take gives an attribute the value that it has in another record.
func (r record) take(name string, from record) {
	r.plain[name], r.values[name] = from.plain[name], from.values[name]
}

func (r record) encode() *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: payload.Join(r.values)}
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

// orNull returns nil in place of an empty object.
func orNull(object tree.Object) any {
	if len(object) == 0 {
		return nil
	}
	return object
}

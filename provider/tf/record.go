// Package tf declares Terraform's schemas, and reads and writes the values that have one.
package tf

import (
	"encoding/json"
	"errors"
	"maps"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-kubernetes/internal/report"
	"terraform-provider-kubernetes/internal/tree"
	"terraform-provider-kubernetes/payload"
	"terraform-provider-kubernetes/payload/stream"
)

// A Record is a configuration, plan or state, decoded once. It keeps each
// attribute's Terraform value beside the plain one, so that what does not
// change goes back exactly as it came.
type Record struct {
	Schema Schema
	Values map[string]payload.Wire
	// Plain is nil for a null record.
	Plain tree.Object
}

// Decode reads a value of the schema.
func (s Schema) Decode(encoded *tfprotov6.DynamicValue) (Record, error) {
	values, err := payload.Wire(encoded.MsgPack).Attributes()
	if err != nil || values == nil {
		return Record{Schema: s}, err
	}
	r := Record{Schema: s, Values: values, Plain: make(tree.Object, len(values))}
	for name, value := range values {
		if r.Plain[name], err = value.Decode(s.ValueType.AttributeTypes[name]); err != nil {
			return Record{}, At(tree.At(name), err)
		}
	}
	return r, nil
}

// IsOversized checks a value's size before it is decoded, since decoding takes several times that size
// in memory.
func IsOversized(encoded *tfprotov6.DynamicValue) bool {
	const stringHeader = 5 // bytes, in MessagePack
	return len(encoded.MsgPack) > stream.MaxStreamSize+stringHeader
}

// Blank returns a record of nulls and empty blocks.
func (s Schema) Blank() Record {
	r := Record{Schema: s, Values: map[string]payload.Wire{}, Plain: tree.Object{}}
	for _, attribute := range s.Block.Attributes {
		r.Set(attribute.Name, nil)
	}
	for _, block := range s.Block.BlockTypes {
		r.Set(block.TypeName, []any{})
	}
	return r
}

// IsNull reports whether Terraform has sent no value, as for the state of a new resource.
func (r Record) IsNull() bool { return r.Plain == nil }

// Bind fills a struct from the attributes of static type, by its JSON tags.
// What is unknown is left at zero, like what is null.
func (r Record) Bind(into any) error {
	static := maps.Clone(r.Plain)
	maps.DeleteFunc(static, func(name string, v any) bool { return v == nil || r.Schema.ValueType.AttributeTypes[name].Is(Dynamic) })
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

// Only returns a record of just the named attributes, so that [Record.Bind] need not go through the
// large ones.
func (r Record) Only(names ...string) Record {
	few := Record{Schema: r.Schema, Plain: tree.Object{}}
	for _, name := range names {
		if v := r.Plain[name]; v != nil {
			few.Plain[name] = v
		}
	}
	return few
}

// Set gives an attribute a new value, which must fit its type in the schema.
func (r Record) Set(name string, v any) {
	if _, present := r.Values[name]; !present || !tree.Equal(r.Plain[name], v) {
		r.Plain[name], r.Values[name] = v, payload.Encode(v, r.Schema.ValueType.AttributeTypes[name])
	}
}

// Edit changes a dynamic attribute that holds an object, and keeps its types where it can.
func (r Record) Edit(name string, edits []tree.Edit) error {
	object, _ := r.Plain[name].(tree.Object)
	like, err := r.Values[name].Type()
	r.Plain[name] = tree.Edited(object, edits)
	r.Values[name] = payload.EncodeLike(r.Plain[name], like)
	return err
}

// Take gives an attribute the value that it has in another record.
func (r Record) Take(name string, from Record) {
	r.Plain[name], r.Values[name] = from.Plain[name], from.Values[name]
}

// Encode returns the record as Terraform takes it.
func (r Record) Encode() *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: payload.Join(r.Values)}
}

// CheckComputed refuses a configuration that sets a computed attribute.
// Terraform would plan that value as known, whatever the cluster then says.
func (r Record) CheckComputed() error {
	var faults []error
	for _, path := range computedPaths(r.Schema.Block, r.Plain, nil) {
		if path.Get(r.Plain) != nil {
			faults = append(faults, At(path, errors.New("this is read from the cluster and cannot be set. Remove it from the configuration")))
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

// Only returns the one block of a list, or an empty one.
func Only[T any](blocks []T) T {
	if len(blocks) == 0 {
		var none T
		return none
	}
	return blocks[0]
}

// OrNull returns nil in place of an empty object.
func OrNull(object tree.Object) any {
	if len(object) == 0 {
		return nil
	}
	return object
}

// At places an error at an attribute. It returns nil for nil.
func At(path tree.Path, err error) error {
	if err == nil {
		return nil
	}
	return &report.Fault{Path: path, Message: err.Error()}
}

// LeaveUnknown makes all that the configuration leaves to the provider unknown.
func (r Record) LeaveUnknown() {
	plain := tree.Copy(r.Plain)
	for _, path := range computedPaths(r.Schema.Block, plain, nil) {
		path.Set(plain, tree.Unknown{})
	}
	for name, value := range plain {
		r.Set(name, value)
	}
}

// TypeOf returns the type of the value that a dynamic attribute holds.
func (r Record) TypeOf(name string) tftypes.Type {
	if t, err := r.Values[name].Type(); err == nil && t != nil {
		return t
	}
	return Dynamic
}

// TextObject returns a map of strings as a plain value.
func TextObject(texts map[string]string) tree.Object {
	object := make(tree.Object, len(texts))
	for key, text := range texts {
		object[key] = text
	}
	return object
}

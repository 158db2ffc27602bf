package provider

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A schema is a Terraform schema with its value type, which is costly to derive.
type schema struct {
	*tfprotov6.Schema
	valueType tftypes.Object
}

// A member is an attribute or a block of a schema.
type member interface {
	addTo(block *tfprotov6.SchemaBlock)
}

func newSchema(version int64, description string, members ...member) schema {
	return schemaOf(&tfprotov6.Schema{Version: version, Block: newBlock(description, members)})
}

func schemaOf(s *tfprotov6.Schema) schema {
	valueType, _ := s.ValueType().(tftypes.Object)
	return schema{Schema: s, valueType: valueType}
}

func newBlock(description string, members []member) *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{Description: description, DescriptionKind: tfprotov6.StringKindMarkdown}
	for _, m := range members {
		m.addTo(block)
	}
	return block
}

var (
	stringList = tftypes.List{ElementType: tftypes.String}
	stringMap  = tftypes.Map{ElementType: tftypes.String}
	dynamic    = tftypes.DynamicPseudoType
)

type attribute tfprotov6.SchemaAttribute

func required(name string, valueType tftypes.Type, description string) attribute {
	return attribute{Name: name, Type: valueType, Description: description, Required: true}
}

func optional(name string, valueType tftypes.Type, description string) attribute {
	return attribute{Name: name, Type: valueType, Description: description, Optional: true}
}

func computed(name string, valueType tftypes.Type, description string) attribute {
	return attribute{Name: name, Type: valueType, Description: description, Computed: true}
}

func (a attribute) sensitive() attribute  { a.Sensitive = true; return a }
func (a attribute) deprecated() attribute { a.Deprecated = true; return a }
func (a attribute) writeOnly() attribute  { a.WriteOnly = true; return a }

// defaulted lets the provider fill in the default of an omitted argument. Otherwise a read that is put
// off until apply would be planned with a null there, and its result would contradict the plan.
func (a attribute) defaulted() attribute { a.Computed = true; return a }

func (a attribute) addTo(block *tfprotov6.SchemaBlock) {
	a.DescriptionKind = tfprotov6.StringKindMarkdown
	block.Attributes = append(block.Attributes, (*tfprotov6.SchemaAttribute)(&a))
}

type nestedBlock tfprotov6.SchemaNestedBlock

// block is a block that may stand once. It is a list, as in hashicorp/kubernetes,
// whose configurations and states say metadata[0].
func block(name, description string, members ...member) nestedBlock {
	return nestedBlock{TypeName: name, Nesting: tfprotov6.SchemaNestedBlockNestingModeList, MaxItems: 1, Block: newBlock(description, members)}
}

func (b nestedBlock) repeatable() nestedBlock { b.MaxItems = 0; return b }

func (b nestedBlock) mandatory() nestedBlock { b.MinItems, b.MaxItems = 1, 1; return b }

// single makes a block an object, as in hashicorp/kubernetes's ephemeral resources.
func (b nestedBlock) single() nestedBlock {
	b.Nesting, b.MaxItems = tfprotov6.SchemaNestedBlockNestingModeSingle, 0
	return b
}

func (b nestedBlock) addTo(block *tfprotov6.SchemaBlock) {
	block.BlockTypes = append(block.BlockTypes, (*tfprotov6.SchemaNestedBlock)(&b))
}

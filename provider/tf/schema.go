package tf

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// A Schema is a Terraform schema with its value type, which is costly to derive.
type Schema struct {
	*tfprotov6.Schema
	ValueType tftypes.Object
}

// A Member is an attribute or a block of a schema.
type Member interface {
	AddTo(block *tfprotov6.SchemaBlock)
}

// NewSchema returns the schema of a resource, a data source or the provider.
func NewSchema(version int64, description string, members ...Member) Schema {
	return SchemaOf(&tfprotov6.Schema{Version: version, Block: newBlock(description, members)})
}

// SchemaOf adds the value type to a schema.
func SchemaOf(s *tfprotov6.Schema) Schema {
	valueType, _ := s.ValueType().(tftypes.Object)
	return Schema{Schema: s, ValueType: valueType}
}

func newBlock(description string, members []Member) *tfprotov6.SchemaBlock {
	block := &tfprotov6.SchemaBlock{Description: description, DescriptionKind: tfprotov6.StringKindMarkdown}
	for _, m := range members {
		m.AddTo(block)
	}
	return block
}

// The types that several schemas use.
var (
	StringList = tftypes.List{ElementType: tftypes.String}
	StringMap  = tftypes.Map{ElementType: tftypes.String}
	Dynamic    = tftypes.DynamicPseudoType
)

// An Attribute is a member that holds a value.
type Attribute struct{ spec tfprotov6.SchemaAttribute }

// Required returns an argument that must be set.
func Required(name string, valueType tftypes.Type, description string) Attribute {
	return Attribute{tfprotov6.SchemaAttribute{Name: name, Type: valueType, Description: description, Required: true}}
}

// Optional returns an argument that may be left out.
func Optional(name string, valueType tftypes.Type, description string) Attribute {
	return Attribute{tfprotov6.SchemaAttribute{Name: name, Type: valueType, Description: description, Optional: true}}
}

// Computed returns an attribute that only the provider sets.
func Computed(name string, valueType tftypes.Type, description string) Attribute {
	return Attribute{tfprotov6.SchemaAttribute{Name: name, Type: valueType, Description: description, Computed: true}}
}

// Sensitive keeps the value out of plans.
func (a Attribute) Sensitive() Attribute { a.spec.Sensitive = true; return a }

// Deprecated has Terraform warn of the argument.
func (a Attribute) Deprecated() Attribute { a.spec.Deprecated = true; return a }

// WriteOnly keeps the value out of state.
func (a Attribute) WriteOnly() Attribute { a.spec.WriteOnly = true; return a }

// Defaulted lets the provider fill in the default of an omitted argument. Otherwise a read that is put
// off until apply would be planned with a null there, and its result would contradict the plan.
func (a Attribute) Defaulted() Attribute { a.spec.Computed = true; return a }

// AddTo implements [Member].
func (a Attribute) AddTo(block *tfprotov6.SchemaBlock) {
	a.spec.DescriptionKind = tfprotov6.StringKindMarkdown
	block.Attributes = append(block.Attributes, &a.spec)
}

// A NestedBlock is a member that holds other members.
type NestedBlock tfprotov6.SchemaNestedBlock

// Block is a block that may stand once. It is a list, as in hashicorp/kubernetes,
// whose configurations and states say metadata[0].
func Block(name, description string, members ...Member) NestedBlock {
	return NestedBlock{TypeName: name, Nesting: tfprotov6.SchemaNestedBlockNestingModeList, MaxItems: 1, Block: newBlock(description, members)}
}

// Repeatable lets a block stand any number of times.
func (b NestedBlock) Repeatable() NestedBlock { b.MaxItems = 0; return b }

// Mandatory has a block stand exactly once.
func (b NestedBlock) Mandatory() NestedBlock { b.MinItems, b.MaxItems = 1, 1; return b }

// Single makes a block an object, as in hashicorp/kubernetes's ephemeral resources.
func (b NestedBlock) Single() NestedBlock {
	b.Nesting, b.MaxItems = tfprotov6.SchemaNestedBlockNestingModeSingle, 0
	return b
}

// AddTo implements [Member].
func (b NestedBlock) AddTo(block *tfprotov6.SchemaBlock) {
	block.BlockTypes = append(block.BlockTypes, (*tfprotov6.SchemaNestedBlock)(&b))
}

package source

import (
	"maps"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
)

// Values returns what the expression comes to in each instance of the blocks around it, as far as the files tell: by
// the defaults of variables, the .tfvars files and the calls of modules. The rest is unknown. Any plan may be given
// other variables, so these values serve to choose between ways to write something, and are never written.
func (e *Expr) Values() (values []cty.Value) {
	for _, scope := range e.Block.File.Module.allScopes() {
		all := scope.instances(e.Block)
		for _, loop := range e.loops() {
			all = scope.iterations(loop, all)
		}
		for _, bound := range all {
			values = append(values, scope.evaluate(e.Node, bound))
		}
	}
	return values
}

// A scope is one instance of a module.
type scope struct {
	module *Module
	root   string
	// given returns the value that the instance gets for a variable, if it gets one.
	given func(name string) (cty.Value, bool)
	known map[[2]string]cty.Value
}

func (m *Module) allScopes() []*scope {
	if m.scopes != nil {
		return m.scopes
	}
	m.scopes = []*scope{}
	add := func(root string, given func(string) (cty.Value, bool)) {
		m.scopes = append(m.scopes, &scope{module: m, root: root, given: given, known: map[[2]string]cty.Value{}})
	}
	for _, call := range m.Callers {
		for _, outer := range call.File.Module.allScopes() {
			for _, each := range outer.instances(call.Block) {
				add(outer.root, outer.arguments(call.Body, each))
			}
		}
	}
	if len(m.Callers) == 0 {
		for _, values := range readVariableFiles(m.Dir) {
			add(m.Dir, func(name string) (cty.Value, bool) { value, isGiven := values[name]; return value, isGiven })
		}
	}
	return m.scopes
}

func (s *scope) arguments(call *Body, each symbols) func(string) (cty.Value, bool) {
	return func(name string) (cty.Value, bool) {
		if argument := call.Value(name); argument != nil {
			return s.evaluate(argument.Node, each), true
		}
		return cty.NilVal, false
	}
}

// readVariableFiles returns no values at all, and then those of each .tfvars file that can be read.
func readVariableFiles(dir string) []map[string]cty.Value {
	all := []map[string]cty.Value{nil}
	for _, path := range filesIn(dir, ".tfvars", ".tfvars.json") {
		values := map[string]cty.Value{}
		if _, body, err := parse(path); err == nil {
			arguments, _ := body.JustAttributes()
			for name, argument := range arguments {
				values[name], _ = argument.Expr.Value(nil)
			}
		}
		all = append(all, values)
	}
	return all
}

// evaluate gives an unknown value for whatever it cannot work out, errors included.
func (s *scope) evaluate(expr hclsyntax.Expression, bound symbols) cty.Value {
	context := &hcl.EvalContext{Variables: map[string]cty.Value{}, Functions: map[string]function.Function{}}
	named := map[string]map[string]cty.Value{"var": {}, "local": {}, "path": {}}
	for _, use := range expr.Variables() {
		if context.Variables[use.RootName()] = cty.DynamicVal; named[use.RootName()] != nil {
			named[use.RootName()][nameAt(use, 1)] = s.symbol(use.RootName(), nameAt(use, 1))
		}
	}
	for root := range maps.Keys(named) {
		context.Variables[root] = cty.ObjectVal(named[root])
	}
	maps.Copy(context.Variables, bound)
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			context.Functions[call.Name] = functionNamed(call.Name)
		}
		return nil
	})
	if value, diags := expr.Value(context); !diags.HasErrors() {
		return value
	}
	return cty.DynamicVal
}

func (s *scope) symbol(root, name string) cty.Value {
	key := [2]string{root, name}
	if value, isKnown := s.known[key]; isKnown {
		return value
	}
	s.known[key] = cty.DynamicVal // This ends a cycle.
	switch local, variable := s.module.locals[name], s.module.variables[name]; {
	case root == "local" && local != nil:
		s.known[key] = s.evaluate(local.Node, nil)
	case root == "var" && variable != nil:
		s.known[key] = s.variable(variable)
	case root == "path":
		dir := s.root
		if name == "module" {
			dir = s.module.Dir
		}
		dir, _ = filepath.Abs(dir)
		s.known[key] = cty.StringVal(filepath.ToSlash(dir))
	}
	return s.known[key]
}

func (s *scope) variable(variable *Block) cty.Value {
	wanted, defaults := cty.DynamicPseudoType, (*typeexpr.Defaults)(nil)
	if declared := variable.Body.Value("type"); declared != nil {
		wanted, defaults, _ = typeexpr.TypeConstraintWithDefaults(declared.Node)
	}
	value, isGiven := s.given(variable.Labels[0])
	if fallback := variable.Body.Value("default"); fallback != nil && (!isGiven || value.IsNull() && variable.Body.Value("nullable").Is("false")) {
		value, isGiven = s.evaluate(fallback.Node, nil), true
	}
	// A module that is migrated by itself has no caller, and so nobody who gives it an optional setting.
	switch {
	case isGiven:
	case wanted.IsMapType():
		return cty.EmptyObjectVal
	case wanted.IsListType() || wanted.IsSetType():
		return cty.EmptyTupleVal
	default:
		value = leastOf(wanted)
	}
	if defaults != nil {
		value = defaults.Apply(value)
	}
	if converted, err := convert.Convert(value, wanted); err == nil {
		return converted
	}
	return value
}

// leastOf returns an unknown value of a type, or an object that has only the required attributes.
func leastOf(wanted cty.Type) cty.Value {
	if !wanted.IsObjectType() {
		return cty.UnknownVal(wanted.WithoutOptionalAttributesDeep())
	}
	attributes := map[string]cty.Value{}
	for name, attribute := range wanted.AttributeTypes() {
		if !wanted.AttributeOptional(name) {
			attributes[name] = leastOf(attribute)
		}
	}
	return cty.ObjectVal(attributes)
}

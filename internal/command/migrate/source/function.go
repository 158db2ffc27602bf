package source

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions are those with which modules pick their settings.
var functions = map[string]function.Function{
	"can":      tryfunc.CanFunc,
	"coalesce": lenient(coalesce),
	"concat":   stdlib.ConcatFunc,
	"flatten":  stdlib.FlattenFunc,
	"format":   stdlib.FormatFunc,
	"keys":     stdlib.KeysFunc,
	"length":   lenient(length),
	"lookup":   lenient(lookup),
	"merge":    stdlib.MergeFunc,
	"tolist":   stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":    stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset":    stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"try":      tryfunc.TryFunc,
}

// textFunctions give a string, whatever they are given.
var textFunctions = []string{"base64encode", "file", "filebase64", "join", "jsonencode", "lower", "replace", "templatefile", "tostring", "trimspace", "yamlencode"}

func functionNamed(name string) function.Function {
	if known, isKnown := functions[name]; isKnown {
		return known
	}
	return lenient(func([]cty.Value) cty.Value {
		if slices.Contains(textFunctions, name) {
			return cty.UnknownVal(cty.String).RefineNotNull()
		}
		return cty.DynamicVal
	})
}

// lenient makes a function that takes any arguments, also those that are only known in part.
func lenient(call func(args []cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args), nil },
	})
}

func coalesce(args []cty.Value) cty.Value {
	for _, arg := range args {
		if !arg.IsNull() && !arg.RawEquals(cty.StringVal("")) {
			return arg
		}
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func length(args []cty.Value) cty.Value {
	if len(args) != 1 || !args[0].IsKnown() || args[0].IsNull() || !args[0].CanIterateElements() {
		return cty.UnknownVal(cty.Number)
	}
	return cty.NumberIntVal(int64(args[0].LengthInt()))
}

func lookup(args []cty.Value) cty.Value {
	if len(args) < 2 {
		return cty.DynamicVal
	}
	value, diags := hcl.Index(args[0], args[1], nil)
	if diags.HasErrors() && len(args) == 3 {
		return args[2]
	}
	return value
}

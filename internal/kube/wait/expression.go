package wait

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/ext"

	"terraform-provider-kubernetes/internal/tree"
)

// An Expression is CEL text that gives true or false. The top-level fields of an
// object are its variables. It stays text, so that two specs can be compared.
type Expression string

// Check returns what is wrong with the text. An empty one stands for no expression.
func (e Expression) Check() error {
	if e == "" {
		return nil
	}
	_, err := e.compile()
	return err
}

// Paths returns the fields that a valid expression names, such as status.phase.
func (e Expression) Paths() tree.Paths {
	compiled, _ := e.compile()
	return compiled.fields
}

// costLimit is what the API server allows one validation rule: about a tenth of a second.
const costLimit = 1_000_000

// environment has the libraries that Flux's health checks have.
var environment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), ext.Strings(), ext.Sets(), ext.Encoders())
})

// A program is a compiled expression.
type program struct {
	cel.Program
	// reads covers all that it may read of an object.
	reads tree.Paths
	// fields is reads without the names that may be a loop's or a library's.
	fields tree.Paths
}

func (e Expression) compile() (program, error) {
	env, err := environment()
	if err != nil {
		return program{}, err
	}
	parsed, issues := env.Parse(string(e))
	if issues.Err() != nil {
		return program{}, invalid(issues)
	}
	reads := pathsIn(parsed)
	if env, err = env.Extend(variables(env, reads)...); err != nil {
		return program{}, err
	}
	checked, issues := env.Check(parsed)
	if issues.Err() != nil {
		return program{}, invalid(issues)
	}
	if result := checked.OutputType(); !result.IsAssignableType(cel.BoolType) {
		return program{}, fmt.Errorf("the expression gives a value of type %s, not true or false. Compare it with something", result)
	}
	runnable, err := env.Program(checked, cel.CostLimit(costLimit))
	return program{Program: runnable, reads: reads, fields: fieldsIn(env, checked)}, err
}

// invalid leaves out the line of source that CEL would quote, which may hold a secret.
func invalid(issues *cel.Issues) error {
	first := issues.Errors()[0]
	problem, _, _ := strings.Cut(strings.TrimSuffix(first.Message, " (in container '')"), " expecting {")
	if strings.Contains(problem, `'"`) || strings.Contains(problem, "''") {
		problem = "a string is not closed, or stands where none can"
	}
	return fmt.Errorf("the expression is not valid CEL at line %d, column %d: %s. Write it like status.readyReplicas >= spec.replicas",
		first.Location.Line(), first.Location.Column()+1, problem)
}

// variables declares the first name of each path, since any kind may have any top-level field.
func variables(env *cel.Env, paths tree.Paths) []cel.EnvOption {
	var options []cel.EnvOption
	for _, path := range paths {
		if name := path[:1].String(); !isTypeName(env, name) {
			options = append(options, cel.Variable(name, cel.DynType))
		}
	}
	return options
}

// isTypeName leaves "type" to the Secret's and the Event's field of that name.
func isTypeName(env *cel.Env, name string) bool {
	_, found := env.CELTypeProvider().FindIdent(name)
	return found && name != "type"
}

// pathsIn returns each name in an expression, with the fields that are selected from it.
func pathsIn(expression *cel.Ast) tree.Paths {
	var paths tree.Paths
	for _, node := range ast.MatchDescendants(ast.NavigateAST(expression.NativeRep()), ast.KindMatcher(ast.IdentKind)) {
		path := tree.At(strings.TrimPrefix(node.AsIdent(), "."))
		for parent, ok := node.Parent(); ok && parent.Kind() == ast.SelectKind; parent, ok = parent.Parent() {
			path = append(path, tree.Key(parent.AsSelect().FieldName()))
		}
		if !paths.Contain(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func fieldsIn(env *cel.Env, checked *cel.Ast) tree.Paths {
	local := map[tree.Step]bool{}
	for _, node := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.ComprehensionKind)) {
		loop := node.AsComprehension()
		local[tree.Key(loop.IterVar())], local[tree.Key(loop.AccuVar())] = true, true
	}
	return slices.DeleteFunc(pathsIn(checked), func(path tree.Path) bool { return local[path[0]] || isTypeName(env, path[:1].String()) })
}

// absence matches CEL's errors for a field or an item that is not there, for which it has no types.
var absence = regexp.MustCompile(`^(no such key|no such attribute|index out of bounds)`)

// holds takes a missing value for false, and a null for a missing value.
func (p program) holds(live tree.Object) (bool, error) {
	result, _, err := p.Eval(tree.WithoutNulls(live))
	if err != nil {
		if absence.MatchString(err.Error()) {
			return false, nil
		}
		return false, err
	}
	holds, isBool := result.Value().(bool)
	if !isBool {
		return false, errors.New("it gives a value of type " + result.Type().TypeName() + ", not true or false")
	}
	return holds, nil
}

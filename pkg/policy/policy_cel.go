package policy

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
)

// costLimit stops an evaluation, at the figure that Kubernetes sets for its own expressions.
const costLimit = 1_000_000

// celEnvironment is built only for a policy that has custom rules.
var celEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.Variable("object", cel.DynType),
		cel.Variable("oldObject", cel.DynType),
		cel.Variable("config", cel.MapType(cel.StringType, cel.StringType)),
		cel.OptionalTypes(),
		cel.CrossTypeNumericComparisons(true),
		cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals()),
		ext.Strings(), ext.Sets(), ext.TwoVarComprehensions(),
	}
	for _, f := range figures {
		options = append(options, cel.Variable(f.name, f.kind))
	}
	return cel.NewEnv(options...)
})

// expression is compiled CEL that must give one of some types.
type expression struct {
	program cel.Program
	gives   []*cel.Type
}

// compile returns nil after reporting a problem.
func (p *parser) compile(at, source string, gives ...*cel.Type) *expression {
	if strings.TrimSpace(source) == "" {
		p.fail(at, "needs a CEL expression")
		return nil
	}
	env, err := celEnvironment()
	if err != nil {
		p.fail(at, "%v", err)
		return nil
	}
	checked, issues := env.Compile(source)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		p.fail(at, "%s, at %d:%d of the expression", oneLine(first.Message), first.Location.Line(), first.Location.Column()+1)
		return nil
	}
	e := &expression{gives: gives}
	if got := checked.OutputType(); !got.IsExactType(cel.DynType) && !e.mayGive(got) {
		p.fail(at, "gives a value of type %s, not %s", got, gives[0])
		return nil
	}
	if e.program, err = env.Program(checked, cel.CostLimit(costLimit), cel.EvalOptions(cel.OptOptimize)); err != nil {
		p.fail(at, "%v", err)
		return nil
	}
	return e
}

func (e *expression) mayGive(got ref.Type) bool {
	return slices.ContainsFunc(e.gives, func(t *cel.Type) bool { return t.TypeName() == got.TypeName() })
}

func (e *expression) evaluate(v *variables) (ref.Val, error) {
	v.doubt = nil
	result, _, err := e.program.Eval(v)
	switch {
	case err != nil:
		return nil, err
	case !e.mayGive(result.Type()):
		return nil, fmt.Errorf("it gives a value of type %s, not %s", result.Type().TypeName(), e.gives[0])
	case result == types.False && v.doubt != nil:
		return nil, v.doubt
	}
	return result, nil
}

// passesEveryCreation reports whether having no old object is enough to make the expression true,
// as in "oldObject == null || ...".
func (e *expression) passesEveryCreation() bool {
	result, _, _ := e.program.Eval(map[string]any{"oldObject": types.NullValue})
	return result == types.True
}

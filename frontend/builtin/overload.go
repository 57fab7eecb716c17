package builtin

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// fit is how the arguments of a call suit one signature.
type fit struct {
	index       int
	args        []ir.Expr
	bound       bindings
	conversions int
	// err says why they do not, and accepted how many did before that.
	err      *sqlerr.Error
	accepted int
}

// apply calls the runtime's overload of the name that fits best. A result type that is not nil replaces the declared one.
func (c *call) apply(name string, args []ir.Expr, argNames []string, result *types.Type) ir.Expr {
	overloads := c.binder.Functions.Overloads(name)
	if len(overloads) == 0 {
		c.fail(sqlerr.Internal, "%s needs the function %s, which is not registered", c.Name, name)
	}
	signatures := make([]*signature, len(overloads))
	for i, f := range overloads {
		signatures[i] = must(signatureOfFunction(f))
	}
	chosen := c.choose(signatures, args, argNames)
	f, declared := overloads[chosen.index], signatures[chosen.index].result
	if result == nil && declared != nil {
		result = declared.instance(chosen.bound)
	}
	if result == nil {
		c.fail(sqlerr.Internal, "%s does not state the type of %s", c.Name, name)
	}
	f, mode := c.inDialect(f)
	if f.Go.Aggregate {
		return &ir.AggregateCall{Span: c.Span, Func: f, Args: chosen.args, Filter: c.Filter, Distinct: c.Distinct, T: result}
	}
	applied := &ir.Call{Span: c.Span, Func: f, Args: chosen.args, T: result, Mode: mode}
	if f.Has(ir.YieldsRows) {
		rows := c.yieldFields(applied)
		rows.Outer = false // whatever the user's name for it ends in
		return rows
	}
	return applied
}

// choose returns the first signature that fits with the fewest conversions, or refuses the call as the closest one does.
func (c *call) choose(signatures []*signature, args []ir.Expr, names []string) fit {
	var best *fit
	for i, s := range signatures {
		arranged := c.arrange(s, args, names)
		if fewest, most := s.arity(); len(arranged) < fewest || most >= 0 && len(arranged) > most {
			continue
		}
		f := c.fit(s, s.withDefaults(arranged))
		f.index = i
		if best == nil || f.beats(best) {
			best = &f
		}
	}
	switch {
	case best == nil:
		panic(refusal{errWrongCount(c.Name, describeArities(signatures), len(args))})
	case best.err != nil:
		panic(refusal{best.err})
	}
	return *best
}

func (f *fit) beats(other *fit) bool {
	if f.err != nil {
		return other.err != nil && f.accepted > other.accepted
	}
	return other.err != nil || f.conversions < other.conversions
}

func (c *call) fit(s *signature, args []ir.Expr) (f fit) {
	if f.err = c.checkValues(s, args); f.err != nil {
		return f
	}
	if f.bound, f.err = c.bindVariables(s, args); f.err != nil {
		return f
	}
	for i, arg := range args {
		if param := s.param(i); param.pattern.name != "lambda" {
			target := param.pattern.target(c.coercion(), arg.Type(), f.bound)
			if target == nil {
				f.err = errWrongType(c.Name, i, s.describe(param.pattern), arg.Type())
				if mixesTimeAndDate(param.pattern, arg.Type()) {
					f.err.Class = "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION"
				}
				return f
			}
			f.accepted++
			if param.constant && !ir.IsConstant(arg) {
				f.err = errNotConstant(c.Name, i, arg)
				return f
			}
			if !target.Equal(arg.Type()) && arg != ir.Expr(param.fallback) {
				f.conversions++
			}
			arg = c.cast(arg, target)
		}
		f.args = append(f.args, arg)
	}
	return f
}

// checkValues refuses a lambda or a generator where a value is needed.
func (c *call) checkValues(s *signature, args []ir.Expr) *sqlerr.Error {
	for i, arg := range args {
		switch arg.(type) {
		case *Generator:
			return sqlerr.New("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "a generator cannot be an argument of %s", c.Name)
		case *UnboundLambda:
			if s.param(i).pattern.name != "lambda" {
				return sqlerr.New("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
					"argument %d of %s cannot be a lambda", i+1, c.Name)
			}
		}
	}
	return nil
}

// bindVariables gives each type variable the type in which its arguments meet.
// One that its limits rule out stays unbound, so that the argument at fault is named.
func (c *call) bindVariables(s *signature, args []ir.Expr) (bindings, *sqlerr.Error) {
	met := map[string][]*types.Type{}
	for _, param := range s.params {
		param.pattern.collect(types.Null, met)
	}
	for i, arg := range args {
		s.param(i).pattern.collect(arg.Type(), met)
	}
	bound := bindings{}
	for _, name := range slices.Sorted(maps.Keys(met)) {
		bound[name] = settle(c.coercion(), met[name], s.limits[name])
		if bound[name] != nil {
			continue
		}
		common := c.coercion().WiderWithoutStrings(met[name]...)
		if common == nil {
			return nil, coerce.ErrDifferentTypes(c.Name, slices.DeleteFunc(slices.Clone(args), isLambdaArgument))
		}
		if s.limits[name][0].name == "orderable" {
			return nil, sqlerr.From(coerce.CheckOrderable(c.Span, c.Name, common), sqlerr.Internal)
		}
	}
	return bound, nil
}

func isLambdaArgument(e ir.Expr) bool { return e.Type() == nil }

// param returns the parameter that takes the i-th argument.
func (s *signature) param(i int) parameter { return s.params[min(i, len(s.params)-1)] }

// arity returns how many arguments s takes. The most is -1 if there is no limit.
func (s *signature) arity() (fewest, most int) {
	for _, param := range s.params {
		if param.variadic {
			return fewest, -1
		}
		if !param.optional {
			fewest++
		}
	}
	return fewest, len(s.params)
}

func (s *signature) withDefaults(args []ir.Expr) []ir.Expr {
	for len(args) < len(s.params) && s.params[len(args)].fallback != nil {
		args = append(slices.Clip(args), s.params[len(args)].fallback)
	}
	return args
}

func describeArities(signatures []*signature) string {
	var counts []int
	for _, s := range signatures {
		fewest, most := s.arity()
		if most < 0 {
			return fmt.Sprint("at least ", fewest)
		}
		for n := fewest; n <= most; n++ {
			counts = append(counts, n)
		}
	}
	slices.Sort(counts)
	var words []string
	for _, n := range slices.Compact(counts) {
		words = append(words, strconv.Itoa(n))
	}
	return strings.Join(words, " or ")
}

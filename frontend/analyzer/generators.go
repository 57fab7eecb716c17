package analyzer

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/frontend/builtin"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// inGenerator is the clause of the arguments of a generator in FROM.
const inGenerator = "the arguments of a generator"

func (s *scope) isGenerator(call *syntax.Call) bool {
	return s.Binder.IsGenerator(call.Name) && s.sqlFunction(call) == nil
}

// generate returns a generator's operator, over the input of s, and the columns that it yields.
func (s *scope) generate(call *syntax.Call, names []string) (*ir.Generate, []ir.Named) {
	generator, ok := s.bind(s.arguments(call)).(*builtin.Generator)
	if !ok {
		fail(call.Span, "UNSUPPORTED_GENERATOR.NOT_GENERATOR", "%s is not a generator, as explode is", call.Name)
	}
	node := &ir.Generate{
		Input: s.input.plan, Array: generator.Array, Outer: generator.Outer,
		Position: ir.NewColumn("position", types.Int), Element: ir.NewColumn("element", generator.Array.Type().Elem),
	}
	columns := generator.Columns(node.Position, node.Element)
	if len(names) > 0 && len(names) != len(columns) {
		fail(call.Span, "UDTF_ALIAS_NUMBER_MISMATCH", "%s given, but %s yields %s",
			several(len(names), "name"), call.Name, several(len(columns), "column"))
	}
	for i, name := range names {
		columns[i] = ir.Define(name, columns[i].Expr)
	}
	return node, columns
}

// addGenerator adds a generator of the select list. Several yield every combination of their rows.
func (b *block) addGenerator(s *scope, call *syntax.Call, names []string) {
	node, columns := s.generate(call, names)
	if b.usesWindow(node.Array) {
		fail(call.Span, misplaced, "a generator cannot read a window function; compute that in a subquery")
	}
	b.generators = append(b.generators, node)
	for _, column := range columns {
		b.addItem(value{name: column.Column.Name, expr: column.Expr}, true, call.Span)
	}
}

func (b *block) isGenerated(c *ir.Column) bool {
	return slices.ContainsFunc(b.generators, func(g *ir.Generate) bool { return c == g.Position || c == g.Element })
}

func resolveLateralView(e env, node *syntax.LateralView) *relation {
	input := e.plan(node.Input)
	generate, columns := e.over(input, inGenerator).generate(node.Call.(*syntax.Call), node.Columns)
	generate.Outer = generate.Outer || node.Outer
	yielded := (&relation{fields: fieldsOf(ir.ColumnsOf(columns))}).qualified(node.Name)
	return &relation{
		plan:     project(generate, append(ir.Pass(input.plan.Output()...), columns...)),
		fields:   slices.Concat(input.fields, yielded.fields),
		hidden:   input.hidden,
		metadata: input.metadata,
	}
}

func resolveTableFunction(e env, node *syntax.TableFunction) *relation {
	call, s := node.Call.(*syntax.Call), e.constants(inGenerator)
	switch function := e.sqlFunction(call); {
	case function != nil:
		return s.inlineTable(function, call).qualified(function.Name)
	case call.Name == "range":
		return newRelation(s.counter(s.arguments(call)))
	case call.Name == "collations":
		return listCollations(s.arguments(call))
	case !e.Binder.IsGenerator(call.Name):
		check(builtin.ErrUnsupported(call.Name, call.Span))
		fail(call.Span, "UNRESOLVABLE_TABLE_VALUED_FUNCTION", "no table function named `%s`", call.Name)
	}
	generate, columns := s.generate(call, nil)
	return newRelation(&ir.Project{Input: generate, Items: columns})
}

// counter resolves range([start,] end [, step [, partitions]]).
func (s *scope) counter(call builtin.Call) ir.Plan {
	if call.ArgNames != nil {
		fail(call.Span, "NAMED_PARAMETERS_NOT_SUPPORTED", "range takes its arguments by position only")
	}
	if len(call.Args) < 1 || len(call.Args) > 4 {
		fail(call.Span, "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "range takes 1 to 4 arguments, not %d", len(call.Args))
	}
	args := mapSlice(call.Args, func(arg ir.Expr) ir.Expr { return s.rangeArgument(arg, call.Span) })
	if len(args) == 1 {
		args = slices.Insert(args, 0, ir.Expr(ir.BigInt(0)))
	}
	args = append(args, ir.BigInt(1))
	if step, ok := args[2].(*ir.Literal); ok && step.V.Int64() == 0 {
		fail(call.Span, "FAILED_FUNCTION_CALL", "the step of range cannot be 0")
	}
	return &ir.Range{Column: ir.NewColumn("id", types.BigInt), Start: args[0], End: args[1], Step: args[2]}
}

func (s *scope) rangeArgument(arg ir.Expr, at ir.Span) ir.Expr {
	if !s.coercion().CanImplicitCast(arg.Type(), types.BigInt) {
		fail(at, "UNEXPECTED_INPUT_TYPE", "range takes BIGINT arguments, not %s", arg.Type().SQL())
	}
	arg = s.inferring(s.coercion().To(arg, types.BigInt))
	if len(ir.Uses(arg)) > 0 || tree.Has[*ir.Subquery](arg) || !ir.Deterministic(arg) {
		fail(at, "NON_FOLDABLE_ARGUMENT", "the arguments of range must be constants")
	}
	if tree.Has[*ir.Param](arg) {
		return arg
	}
	literal := s.evaluate(arg, at)
	if literal.Null {
		fail(at, "UNEXPECTED_INPUT_TYPE", "the arguments of range cannot be NULL")
	}
	return literal
}

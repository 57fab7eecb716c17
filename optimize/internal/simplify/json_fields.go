package simplify

import (
	"maps"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/optimize/internal/derive"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// NarrowFromJSON drops the fields that nothing reads from the struct of a from_json, so that they are not decoded.
// A member that does not fit its field leaves the others as they are, unless the mode is FAILFAST or the
// corrupt-record column is read: then every field counts, and the struct stays whole.
func NarrowFromJSON(plan ir.Plan) ir.Plan {
	n := jsonNarrower{byCall: map[string]*jsonStruct{}, byColumn: map[*ir.Column]*jsonStruct{}, narrowed: map[*ir.Column]*ir.Column{}}
	n.survey(plan)
	if len(n.byCall) == 0 {
		return plan
	}
	n.keepWhole(plan.Output())
	return tree.TransformUp(plan, n.narrow)
}

// jsonStruct is how a plan uses the result of a from_json, or of several that are equal.
type jsonStruct struct {
	t       *types.Type
	corrupt int // the corrupt-record field, or -1
	read    map[int]bool
	whole   bool
}

func (s *jsonStruct) narrows() bool {
	return s != nil && !s.whole && !s.read[s.corrupt] && len(s.read) > 0 && len(s.read) < len(s.t.Fields)
}

// kept returns the places of the fields that are read.
func (s *jsonStruct) kept() []int { return slices.Sorted(maps.Keys(s.read)) }

func (s *jsonStruct) narrowType() *types.Type {
	var fields []types.Field
	for _, i := range s.kept() {
		fields = append(fields, s.t.Fields[i])
	}
	return types.Struct(fields...)
}

type jsonNarrower struct {
	byCall   map[string]*jsonStruct // by the key of the call
	byColumn map[*ir.Column]*jsonStruct
	narrowed map[*ir.Column]*ir.Column
}

// structOf returns what is known of e, if it is a from_json that might be narrowed or a column that holds one.
func (n jsonNarrower) structOf(e ir.Expr) *jsonStruct {
	if column, ok := e.(*ir.Column); ok {
		return n.byColumn[column]
	}
	call, ok := e.(*ir.Call)
	if !ok || call.Func.Name != "$from_json" || call.T.Kind != types.StructKind {
		return nil
	}
	options, ok := call.Args[1].(*ir.Literal)
	if !ok {
		return nil
	}
	key := ir.Key(call)
	if n.byCall[key] == nil {
		recovery := textfmt.NewRecovery(textfmt.OptionsOf(value.List(options.V)))
		n.byCall[key] = &jsonStruct{t: call.T, corrupt: recovery.CorruptField(call.T), read: map[int]bool{},
			whole: recovery.Mode == textfmt.FailFast || repeatsName(call.T)}
	}
	return n.byCall[key]
}

// repeatsName reports whether two fields have one name, so that only the last takes the member.
func repeatsName(t *types.Type) bool {
	names := map[string]bool{}
	for _, f := range t.Fields {
		names[f.Name] = true
	}
	return len(names) < len(t.Fields)
}

func (n jsonNarrower) survey(plan ir.Plan) {
	for _, input := range plan.Children() {
		n.survey(input)
		if len(n.byColumn) > 0 && !derive.ReadsByExpression(plan) {
			n.keepWhole(input.Output())
		}
	}
	project, isProject := plan.(*ir.Project)
	for i, e := range plan.Exprs() {
		if s := n.structOf(e); s != nil && isProject {
			n.byColumn[project.Items[i].Column] = s
			n.surveyAll(e.Children())
		} else {
			n.surveyExpr(e)
		}
	}
}

func (n jsonNarrower) keepWhole(columns []*ir.Column) {
	for _, column := range columns {
		if s := n.byColumn[column]; s != nil {
			s.whole = true
		}
	}
}

func (n jsonNarrower) surveyExpr(e ir.Expr) {
	if get, ok := e.(*ir.GetField); ok {
		if s := n.structOf(get.Input); s != nil {
			s.read[get.Index] = true
			n.surveyAll(get.Input.Children())
			return
		}
	}
	if s := n.structOf(e); s != nil {
		s.whole = true
	}
	n.surveyAll(e.Children())
}

func (n jsonNarrower) surveyAll(exprs []ir.Expr) {
	for _, e := range exprs {
		n.surveyExpr(e)
	}
}

func (n jsonNarrower) narrow(plan ir.Plan) ir.Plan {
	plan = ir.MapExprs(plan, n.narrowExpr)
	project, ok := plan.(*ir.Project)
	if !ok || !slices.ContainsFunc(project.Items, func(item ir.Named) bool { return n.byColumn[item.Column].narrows() }) {
		return plan
	}
	items := slices.Clone(project.Items)
	for i := range items {
		items[i].Column = n.narrowColumn(items[i].Column)
	}
	return &ir.Project{Input: project.Input, Items: items}
}

func (n jsonNarrower) narrowColumn(column *ir.Column) *ir.Column {
	s := n.byColumn[column]
	if !s.narrows() {
		return column
	}
	if n.narrowed[column] == nil {
		n.narrowed[column] = ir.NewColumn(column.Name, s.narrowType())
	}
	return n.narrowed[column]
}

func (n jsonNarrower) narrowExpr(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Column:
		return n.narrowColumn(e)
	case *ir.GetField:
		if s := n.structOf(e.Input); s.narrows() {
			return &ir.GetField{Span: e.Span, Input: n.narrowExpr(e.Input), Index: slices.Index(s.kept(), e.Index)}
		}
	case *ir.Call:
		if s := n.structOf(e); s.narrows() {
			args, _ := tree.Map(e.Args, n.narrowExpr)
			return &ir.Call{Span: e.Span, Func: e.Func, Args: args, T: s.narrowType(), Mode: e.Mode}
		}
	}
	return tree.MapChildren(e, n.narrowExpr)
}

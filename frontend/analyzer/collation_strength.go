package analyzer

import (
	"cmp"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/collations"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// strength is how firmly a string holds to its collation. Where strings meet, the strongest decides.
type strength uint8

const (
	defaultStrength       strength = iota // a literal, or a string that is made from no other
	implicitStrength                      // a column, a variable, a subquery or a cast of a string
	indeterminateStrength                 // what is made from equally strong strings whose collations differ
	explicitStrength                      // COLLATE
)

// derivation is the collation of a string and its strength, or those of the members of a map or a struct.
// An array has that of its elements, and a value that holds no string has none.
type derivation struct {
	collation string
	strength  strength
	members   []*derivation
}

func isString(t *types.Type) bool { return t.Kind == types.StringKind }

func hasCollation(e ir.Expr) bool { return e.Type().HasCollation() }

// memberTypes returns the types that the members of a derivation are for.
func memberTypes(t *types.Type) []*types.Type {
	if t.Kind == types.MapKind {
		return []*types.Type{t.Key, t.Elem}
	}
	return mapSlice(t.Fields, func(f types.Field) *types.Type { return f.Type })
}

// derive returns the derivation of the part of a value, of type t, to which a path of members leads.
func (e env) derive(whole ir.Expr, t *types.Type, path []int) *derivation {
	switch {
	case !t.Contains(isString):
		return nil
	case t.Kind == types.ArrayKind:
		return e.derive(whole, t.Elem, path)
	case t.Collation == collations.Indeterminate:
		return &derivation{collation: t.Collation, strength: indeterminateStrength}
	case t.Kind == types.StringKind:
		return &derivation{collation: t.Collation, strength: e.strengthOf(whole, path)}
	}
	var nested derivation
	for i, member := range memberTypes(t) {
		nested.members = append(nested.members, e.derive(whole, member, append(slices.Clip(path), i)))
	}
	return &nested
}

func (e env) strengthOf(whole ir.Expr, path []int) strength {
	if !whole.Type().Contains(isString) {
		return defaultStrength
	}
	switch n := whole.(type) {
	case *ir.Column:
		if value, ok := e.standsFor[n]; ok {
			return e.strengthOf(value, path)
		}
		return implicitStrength
	case *ir.Subquery:
		return implicitStrength
	case *ir.Literal, *ir.Param:
		if !e.hasOnlyDefaultCollation(n.Type()) {
			return implicitStrength // it is the value of a variable
		}
	case *ir.Cast:
		if n.Input.Type().Contains(isString) {
			return implicitStrength
		}
	case *ir.GetField:
		return e.strengthOf(n.Input, append([]int{n.Index}, path...))
	case *ir.Let:
		e.standIn(n.Var, n.Value)
		return e.strengthOf(n.Body, path)
	case *ir.Call:
		return e.strengthOfCall(n, path)
	}
	return e.strongest(whole.Children(), path)
}

// hasOnlyDefaultCollation reports whether a literal of the query's could have the type.
func (e env) hasOnlyDefaultCollation(t *types.Type) bool {
	return !t.Contains(func(t *types.Type) bool { return t.IsCollated() && t.Collation != e.collation })
}

func (e env) strengthOfCall(call *ir.Call, path []int) strength {
	switch name := call.Func.Name; {
	case name == ir.Collate:
		return explicitStrength
	case name != ir.WithCollation && hasCollation(call) && !slices.ContainsFunc(call.Args, hasCollation):
		return implicitStrength // a schema has declared it, as for from_json
	case name == ir.Lookup:
		return e.strengthOf(call.Args[0], append([]int{1}, path...))
	case name == "$struct" && len(path) > 0 && path[0] < len(call.Args):
		return e.strengthOf(call.Args[path[0]], path[1:])
	case name == "$map" && len(path) > 0 && path[0] < 2:
		return e.strongest(pick(call.Args, everyOther(path[0], len(call.Args))), path[1:])
	default:
		return e.strongest(call.Args, path)
	}
}

func (e env) strongest(operands []ir.Expr, path []int) (strongest strength) {
	for _, operand := range operands {
		strongest = max(strongest, e.strengthOf(operand, path))
	}
	return strongest
}

// standIn notes that a column stands for a value of its own query block, such as an aggregate, and so has its strength.
func (e env) standIn(column *ir.Column, value ir.Expr) *ir.Column {
	if !column.T.Contains(isString) {
		return column
	}
	if e.standsFor == nil {
		e.standsFor = map[*ir.Column]ir.Expr{}
	}
	e.standsFor[column] = value
	return column
}

// prevailing returns the derivation in which two meet. If their shapes differ it is the first, and their types are refused later.
func prevailing(a, b *derivation, at ir.Span) *derivation {
	switch {
	case a == nil || b == nil || len(a.members) != len(b.members):
		return cmp.Or(a, b)
	case a.members != nil:
		var nested derivation
		for i, member := range a.members {
			nested.members = append(nested.members, prevailing(member, b.members[i], at))
		}
		return &nested
	case a.strength > b.strength, a.strength == b.strength && a.collation == b.collation:
		return a
	case a.strength < b.strength:
		return b
	case a.strength == explicitStrength:
		fail(at, "COLLATION_MISMATCH.EXPLICIT", "COLLATE gives the operands two collations, %s and %s",
			cmp.Or(a.collation, collations.Binary), cmp.Or(b.collation, collations.Binary))
	}
	return &derivation{collation: collations.Indeterminate, strength: indeterminateStrength}
}

// applyTo returns t with the collations of d, as far as their shapes agree.
func (d *derivation) applyTo(t *types.Type) *types.Type {
	switch {
	case d == nil:
		return t
	case t.Kind == types.ArrayKind:
		return types.Array(d.applyTo(t.Elem), t.ElemNullable)
	case t.Kind == types.StringKind && d.members == nil:
		return types.Collated(d.collation)
	case t.Kind == types.MapKind && len(d.members) == 2:
		return types.Map(d.members[0].applyTo(t.Key), d.members[1].applyTo(t.Elem), t.ElemNullable)
	case t.Kind == types.StructKind && len(d.members) == len(t.Fields):
		fields := slices.Clone(t.Fields)
		for i, member := range d.members {
			fields[i].Type = member.applyTo(fields[i].Type)
		}
		return types.Struct(fields...)
	default:
		return t
	}
}

// meetCollations gives the strings in the operands the collation that prevails among them.
func (e env) meetCollations(at ir.Span, operands ...ir.Expr) []ir.Expr {
	if !slices.ContainsFunc(operands, hasCollation) {
		return operands
	}
	var common *derivation
	for _, operand := range operands {
		common = prevailing(common, e.derive(operand, operand.Type(), nil), at)
	}
	return mapSlice(operands, func(operand ir.Expr) ir.Expr {
		if !operand.Type().Contains(isString) {
			return operand
		}
		t := common.applyTo(operand.Type())
		if literal, ok := operand.(*ir.Literal); ok && !literal.Null && t.IsCollated() && !t.Equal(literal.T) {
			e.spellings[literal] = spellCollated(literal, t.Collation)
		}
		return e.withCollations(operand, t)
	})
}

// meetToCompare is meetCollations for operands that need a collation to be compared by.
func (e env) meetToCompare(at ir.Span, operands ...ir.Expr) []ir.Expr {
	operands = e.meetCollations(at, operands...)
	checkDeterminate(at, operands)
	return operands
}

func isIndeterminate(t *types.Type) bool { return t.Collation == collations.Indeterminate }

func checkDeterminate(at ir.Span, operands []ir.Expr) {
	if slices.ContainsFunc(operands, func(operand ir.Expr) bool { return operand.Type().Contains(isIndeterminate) }) {
		check(sqlerr.New("INDETERMINATE_COLLATION_IN_EXPRESSION", "the strings here have different collations, and neither prevails").
			At(at).Suggest("choose one with COLLATE"))
	}
}

// withCollations returns a value as a type that differs from its own only in collations. Its strength stays.
func (e env) withCollations(value ir.Expr, t *types.Type) ir.Expr {
	if value.Type().Equal(t) {
		return value
	}
	if literal, ok := value.(*ir.Literal); ok && e.hasOnlyDefaultCollation(literal.T) && e.hasOnlyDefaultCollation(t) {
		return &ir.Literal{Span: literal.Span, T: t, Cell: literal.Cell}
	}
	return &ir.Call{Span: value.Where(), Func: e.Binder.Functions.Overloads(ir.WithCollation)[0], Args: []ir.Expr{value}, T: t}
}

// withExplicitCollation gives a collated argument of EXECUTE IMMEDIATE the strength of COLLATE, with which Spark writes it into the text.
func (e env) withExplicitCollation(argument ir.Expr) ir.Expr {
	isPlain := func(t *types.Type) bool { return isString(t) && !t.IsCollated() }
	if !hasCollation(argument) || argument.Type().Contains(isPlain) {
		return argument
	}
	return &ir.Call{Span: argument.Where(), Func: e.Binder.Functions.Overloads(ir.Collate)[0], Args: []ir.Expr{argument}, T: argument.Type()}
}

func spellCollated(literal *ir.Literal, collation string) string {
	return ir.String(string(literal.V)).Format(new(ir.Printer)) + " collate " + collation
}

package builtin

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/internal/coerce"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// pattern is a type in a signature: one type, a class of them, a variable, or a nested type of patterns.
type pattern struct {
	name    string
	exact   *types.Type
	members []memberPattern
}

type memberPattern struct {
	*pattern
	field   string
	notNull bool
}

var plainTypes = map[string]*types.Type{
	"void": types.Null, "boolean": types.Boolean, "tinyint": types.TinyInt, "smallint": types.SmallInt, "int": types.Int,
	"bigint": types.BigInt, "float": types.Float, "double": types.Double, "string": types.String, "binary": types.Binary,
	"date": types.Date, "timestamp": types.Timestamp, "timestamp_ntz": types.TimestampNTZ, "interval": types.Calendar,
	"variant": types.Variant,
}

// typeClass is a set of types.
type typeClass struct {
	has func(*types.Type) bool
	// usual is what an untyped NULL becomes, and a string too if the class parses them.
	usual  *types.Type
	parses bool
}

var typeClasses = map[string]typeClass{
	"any":        {has: func(*types.Type) bool { return true }},
	"lambda":     {has: func(*types.Type) bool { return true }},
	"orderable":  {has: (*types.Type).IsOrderable},
	"integral":   {(*types.Type).IsIntegral, types.Int, false},
	"floating":   {(*types.Type).IsFloating, types.Double, true},
	"numeric":    {(*types.Type).IsNumeric, types.Double, true},
	"decimal":    {hasKind(types.DecimalKind), coerce.AsDecimal(types.Null), true},
	"time":       {hasKind(types.TimeKind), usualTime, false},
	"year_month": {hasKind(types.YearMonthKind), types.YearMonth, false},
	"day_time":   {hasKind(types.DayTimeKind), types.DayTime, false},
}

func hasKind(kind types.Kind) func(*types.Type) bool {
	return func(t *types.Type) bool { return t.Kind == kind }
}

func (p *pattern) isVariable() bool { return len(p.name) == 1 && p.name[0] >= 'A' && p.name[0] <= 'Z' }

// bindings holds the type of each variable.
type bindings map[string]*types.Type

// membersOf returns the members of t that stand where those of p do, or nil if t is not such a nested type.
// An untyped NULL is a nested value of untyped NULLs.
func (p *pattern) membersOf(t *types.Type) []*types.Type {
	if t.Kind == types.NullKind {
		return slices.Repeat([]*types.Type{t}, len(p.members))
	}
	if t.Kind.String() != p.name || t.Kind == types.StructKind && len(t.Fields) != len(p.members) {
		return nil
	}
	members := make([]*types.Type, len(p.members))
	for i := range members {
		members[i] = t.Member(i)
	}
	return members
}

// collect notes which types p's variables meet in t.
func (p *pattern) collect(t *types.Type, met map[string][]*types.Type) {
	if p.isVariable() {
		met[p.name] = append(met[p.name], t)
	} else if p.members != nil {
		for i, member := range p.membersOf(t) {
			p.members[i].collect(member, met)
		}
	}
}

// target returns the type that an argument of type t must be converted to, or nil if it cannot be.
func (p *pattern) target(rules coerce.Rules, t *types.Type, bound bindings) *types.Type {
	switch class := typeClasses[p.name]; {
	case p.isVariable():
		return bound[p.name]
	case p.members != nil:
		return p.nestedTarget(rules, t, bound)
	case p.exact != nil:
		if rules.CanImplicitCast(t, p.exact) {
			return p.exact
		}
	case class.has(t):
		return t
	case p.name == "decimal" && t.IsNumeric():
		return coerce.AsDecimal(t)
	case t.Kind == types.NullKind, class.parses && (t.Kind == types.StringKind || t.IsNumeric()):
		return class.usual
	}
	return nil
}

func (p *pattern) nestedTarget(rules coerce.Rules, t *types.Type, bound bindings) *types.Type {
	members := p.membersOf(t)
	for i, member := range members {
		members[i] = p.members[i].target(rules, member, bound)
	}
	if members == nil || slices.Contains(members, nil) {
		return nil
	}
	nested := p.nested(members)
	if t.Kind != types.NullKind {
		nested.ElemNullable = t.ElemNullable
		for i, f := range t.Fields {
			nested.Fields[i].Name, nested.Fields[i].Nullable = f.Name, f.Nullable
		}
	}
	return nested
}

// instance returns the type that p stands for as a result.
func (p *pattern) instance(bound bindings) *types.Type {
	switch {
	case p.exact != nil:
		return p.exact
	case p.isVariable():
		return bound[p.name]
	case p.members == nil:
		return typeClasses[p.name].usual
	}
	members := make([]*types.Type, len(p.members))
	for i, m := range p.members {
		members[i] = m.instance(bound)
	}
	return p.nested(members)
}

func (p *pattern) nested(members []*types.Type) *types.Type {
	switch p.name {
	case "array":
		return types.Array(members[0], !p.members[0].notNull)
	case "map":
		return types.Map(members[0], members[1], !p.members[1].notNull)
	}
	fields := make([]types.Field, len(members))
	for i, m := range p.members {
		fields[i] = types.Field{Name: m.field, Type: members[i], Nullable: !m.notNull}
	}
	return types.Struct(fields...)
}

// settle returns the type of a variable that met these types and has these limits, or nil.
// A limit that their common type already satisfies wins over an earlier one that it could be converted to.
func settle(rules coerce.Rules, met []*types.Type, limits []*pattern) *types.Type {
	common := rules.WiderWithoutStrings(met...)
	admits := func(limit *pattern) bool { return common.Equal(limit.target(rules, common, nil)) }
	if len(limits) == 0 || common != nil && slices.ContainsFunc(limits, admits) {
		return common
	}
	for _, limit := range limits {
		targets := make([]*types.Type, len(met))
		for i, t := range met {
			targets[i] = limit.target(rules, t, nil)
		}
		if !slices.Contains(targets, nil) {
			return rules.WiderWithoutStrings(targets...)
		}
	}
	return nil
}

// describe spells p for an error message.
func (s *signature) describe(p *pattern) string {
	var parts []string
	for _, limit := range s.limits[p.name] {
		parts = append(parts, s.describe(limit))
	}
	switch {
	case parts != nil:
		return strings.Join(parts, " or ")
	case p.exact != nil:
		return p.exact.SQL()
	case p.isVariable():
		return "a type that mixes with the other arguments"
	case p.members == nil:
		return intervalWords.Replace(p.name)
	case p.name == "array" && (p.members[0].exact != nil || s.limits[p.members[0].name] != nil):
		return "ARRAY of " + s.describe(p.members[0].pattern)
	default:
		return strings.ToUpper(p.name)
	}
}

var intervalWords = strings.NewReplacer("year_month", "a year-month interval", "day_time", "a day-time interval", "time", "TIME")

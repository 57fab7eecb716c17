package sqlcgo

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/ir"
)

// JoinType says which rows a join gives. Spark's other spellings, such as "left_outer", work too.
type JoinType string

// The types of join.
const (
	InnerJoin JoinType = "inner"
	LeftJoin  JoinType = "left"
	RightJoin JoinType = "right"
	FullJoin  JoinType = "full"
	SemiJoin  JoinType = "semi" // the left rows that have a match
	AntiJoin  JoinType = "anti" // the left rows that have none
)

var joinKinds = map[string]ir.JoinKind{
	"inner": ir.Inner, "cross": ir.Inner, "left": ir.LeftOuter, "leftouter": ir.LeftOuter, "right": ir.RightOuter,
	"rightouter": ir.RightOuter, "full": ir.FullOuter, "fullouter": ir.FullOuter, "outer": ir.FullOuter,
	"semi": ir.Semi, "leftsemi": ir.Semi, "anti": ir.Anti, "leftanti": ir.Anti,
}

// JoinOn is a BOOLEAN [Column], or the columns that both sides have and that must be equal: a string or a []string.
type JoinOn = any

// Join pairs the rows of df and right. The join is inner unless one type is given.
func (df *DataFrame) Join(right *DataFrame, on JoinOn, how ...JoinType) *DataFrame {
	join := &syntax.Join{Span: caller.Span(), Kind: ir.Inner, Left: df.frame, Right: right.frame}
	switch on := on.(type) {
	case string:
		join.Using = []string{on}
	case []string:
		join.Using = on
	default:
		join.On = named(on).expr()
	}
	if len(how) > 0 {
		join.Kind = joinKinds[strings.ReplaceAll(strings.ToLower(string(how[0])), "_", "")]
	}
	if df.err == nil && (join.Kind == "" || len(how) > 1) {
		return df.session.failed(errorf("UNSUPPORTED_JOIN_TYPE", "a join is one of inner, left, right, full, semi and anti, not %q", how))
	}
	return df.with(right, join)
}

// CrossJoin pairs every row of df with every row of right.
func (df *DataFrame) CrossJoin(right *DataFrame) *DataFrame { return df.Join(right, Lit(true)) }

// Hint is /*+ name(parameters) */ in SQL. A join hint, such as "broadcast" or "merge", is for the next join of df or,
// if it is given names, for the joins of those tables and aliases within df. Other hints have no effect.
func (df *DataFrame) Hint(name string, parameters ...any) *DataFrame {
	hint := syntax.Hint{Span: caller.Span(), Name: strings.ToUpper(name)}
	for _, parameter := range parameters {
		hint.Args = append(hint.Args, Lit(parameter).expr())
	}
	return df.then(&syntax.Hinted{Span: hint.Span, Input: df.frame, Hint: hint})
}

// Broadcast asks the next join of df to keep it in a hash table that all workers share.
func Broadcast(df *DataFrame) *DataFrame { return df.Hint("broadcast") }

// Union gives the rows of both, repeats included. Columns match by position.
func (df *DataFrame) Union(other *DataFrame) *DataFrame { return df.setOp(other, syntax.Union, true) }

// UnionByName is Union with columns that match by name.
func (df *DataFrame) UnionByName(other *DataFrame) *DataFrame {
	if df.err != nil || other.err != nil || len(df.Columns()) != len(other.Columns()) {
		return df.Union(other)
	}
	var arranged []ColumnOrName
	for _, name := range df.Columns() {
		if len(df.positionsOf(df.Columns(), name)) > 1 {
			return df.session.failed(errorf("COLUMN_ALREADY_EXISTS", "two columns are named `%s`, so they cannot be matched by name", name))
		}
		arranged = append(arranged, exactly(name))
	}
	return df.Union(other.Select(arranged...))
}

// exactly returns the column of a name in which dots mean nothing.
func exactly(name string) Column {
	return Column{node: &syntax.Name{Span: caller.Span(), Parts: []string{name}}}
}

// Intersect gives each row that both have, once.
func (df *DataFrame) Intersect(other *DataFrame) *DataFrame {
	return df.setOp(other, syntax.Intersect, false)
}

// IntersectAll gives each row as often as both have it.
func (df *DataFrame) IntersectAll(other *DataFrame) *DataFrame {
	return df.setOp(other, syntax.Intersect, true)
}

// Except gives each row that other lacks, once.
func (df *DataFrame) Except(other *DataFrame) *DataFrame {
	return df.setOp(other, syntax.Except, false)
}

// ExceptAll gives each row as many times more as df has it than other does.
func (df *DataFrame) ExceptAll(other *DataFrame) *DataFrame {
	return df.setOp(other, syntax.Except, true)
}

func (df *DataFrame) setOp(other *DataFrame, kind syntax.SetKind, all bool) *DataFrame {
	combined := &syntax.SetOp{Span: caller.Span(), Kind: kind, All: all, Inputs: []ir.Plan{df.frame, other.frame}}
	return df.with(other, combined).succeeding(df)
}

// Package syntax is the unresolved trees that the parser and DataFrames build and the analyzer consumes.
//
// Where only children and coercion are left to settle, a tree uses the nodes of package ir: Literal, And, Or, Not,
// IsNull, Compare, In, Cast and Subquery; Filter, Sort and Limit. Operators and special syntax are each a [Call].
// Names keep the case in which they were written.
package syntax

import (
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Name is a dotted name: of a column and perhaps its fields, of a lambda's variable, or of a table, view or database.
// CURRENT_DATE and its kin, without parentheses, are names too, since a column may hide them.
type Name struct {
	unresolved
	ir.Span
	Parts []string
}

// Star is *, or Qualifier.*, without the columns or fields of Except. count(*) is a Call with a Star.
type Star struct {
	unresolved
	ir.Span
	Qualifier []string
	Except    []*Name
	// Pattern, if set, is a regular expression in backticks, which stands for the columns whose names it matches.
	Pattern string
	// Embedded is set for sqlc.embed(Qualifier), whose columns a generated package gathers in one field.
	Embedded bool
}

// Alias names an item of a select list. It has several Names only in: generator AS (a, b).
type Alias struct {
	unresolved
	ir.Span
	Input ir.Expr
	Names []string
}

// Call is a call of a function, whose Name is in lower case. Operators and special syntax have Spark's names:
//
//	a + b, likewise - * / % div & | ^     "+"(a, b)
//	-a, +a, ~a                            negative(a), positive(a), "~"(a)
//	a || b                                concat(a, b)
//	a << b, a >> b, a >>> b               "<<"(a, b), ">>"(a, b), ">>>"(a, b)
//	a [NOT] BETWEEN b AND c               between(a, b, c), under an ir.Not
//	a LIKE b [ESCAPE c], ILIKE, RLIKE     like(a, b[, c]), ilike(a, b[, c]), rlike(a, b); ANY is an ir.Or, ALL an ir.And
//	EXTRACT(f FROM a)                     extract('f', a)
//	SUBSTRING(a FROM b FOR c)             substring(a, b, c)
//	POSITION(a IN b)                      locate(a, b)
//	OVERLAY(a PLACING b FROM c FOR d)     overlay(a, b, c, d)
//	TRIM(BOTH|LEADING|TRAILING b FROM a)  trim(b, a), ltrim(b, a), rtrim(b, a)
//	TIMESTAMPADD(u, n, a), DATEADD        timestampadd('u', n, a)
//	TIMESTAMPDIFF(u, a, b), DATEDIFF      timestampdiff('u', a, b)
//	v:a.b[0]                              variant_get(v, '$.a.b[0]'), under the Alias b
//	(a, b AS c), STRUCT(a, b AS c)        struct(a, Alias{b, c})
//
// IS TRUE and IS DISTINCT FROM are an ir.Compare with ir.Same, and IS UNKNOWN is an ir.IsNull.
type Call struct {
	unresolved
	ir.Span
	Database string // set only if the name was qualified
	Name     string
	Args     []ir.Expr
	ArgNames []string // nil, or for each argument the name before its =>, or ""
	Form     Form

	Distinct                  bool
	Filter                    ir.Expr
	IgnoreNulls, RespectNulls bool
	WithinGroup               []ir.SortKey
}

// Form is how a Call was written, which decides the name of its column.
type Form uint8

// The forms.
const (
	Function Form = iota // f(a, b)
	Infix                // a + b, a LIKE b, a BETWEEN b AND c
	Prefix               // -a
	Keywords             // EXTRACT(f FROM a), TRIM(BOTH b FROM a) and the like
	Row                  // (a, b)
	Path                 // v:a.b[0]
)

// Case is CASE [Operand] WHEN ... [ELSE Else] END. Operand and Else may be nil.
type Case struct {
	unresolved
	ir.Span
	Operand ir.Expr
	Whens   []ir.When
	Else    ir.Expr
}

// Field is Input.Name, where Input is not a name.
type Field struct {
	unresolved
	ir.Span
	Input ir.Expr
	Name  string
}

// Subscript is Input[Index].
type Subscript struct {
	unresolved
	ir.Span
	Input, Index ir.Expr
}

// Lambda is (Params) -> Body.
type Lambda struct {
	unresolved
	ir.Span
	Params []string
	Body   ir.Expr
}

// Param is :Name, or a question mark, whose Name is its position in the statement, from "1".
type Param struct {
	unresolved
	ir.Span
	Name       string
	Positional bool
	// Nullable is set on every use of a parameter that is once written sqlc.narg(name). List is sqlc.slice(name).
	Nullable, List bool
	// MayBeEmpty is set on every use of a list that sqlc.empty(name) tests.
	MayBeEmpty bool
	// Choices are set on every use of the parameter of a sqlc.order.
	Choices []string
}

// EmptyList is sqlc.empty(name), which is true if the parameter of sqlc.slice(name) has no elements.
type EmptyList struct {
	unresolved
	ir.Span
	List *Param
}

// MomentLiteral is a typed literal whose value depends on the session's zone or clock: a TIMESTAMP with no zone,
// or DATE 'today'. Its text is known to be valid. It means the cast of Text to T.
type MomentLiteral struct {
	unresolved
	ir.Span
	T    *types.Type
	Text string
}

// Over is Input OVER (Window). The parser has replaced the names of windows by their definitions.
type Over struct {
	unresolved
	ir.Span
	Input ir.Expr
	Window
}

// Window is what stands in the parentheses of OVER.
type Window struct {
	// Ref is the name of a window that the parser has yet to look up.
	Ref         string
	PartitionBy []ir.Expr
	OrderBy     []ir.SortKey
	Frame       *Frame // nil if none was written
}

// Frame is ROWS or RANGE BETWEEN Start AND End.
type Frame struct {
	Range      bool
	Start, End Bound
}

// Bound is one end of a frame, as written: Offset is not negated for PRECEDING.
type Bound struct {
	Kind      ir.BoundKind
	Offset    ir.Expr
	Following bool
}

// GroupingSets is an item of GROUP BY that stands for several sets of keys. In ROLLUP and CUBE, each of Sets is one
// element, such as a or (a, b). In GROUPING SETS each is a set; a ROLLUP or CUBE within it is a set that holds just that.
// GROUP BY a, b WITH ROLLUP is ROLLUP(a, b).
type GroupingSets struct {
	unresolved
	ir.Span
	Kind GroupingKind
	Sets [][]ir.Expr
	// Keys are those of GROUP BY a, b GROUPING SETS (...). They are keys, in this order, even if no set holds them.
	Keys []ir.Expr
}

// GroupingKind is the keyword of a GroupingSets.
type GroupingKind string

// The kinds of GroupingSets.
const (
	Rollup GroupingKind = "ROLLUP"
	Cube   GroupingKind = "CUBE"
	Sets   GroupingKind = "GROUPING SETS"
)

func (e *Name) walk(*walker)           {}
func (e *Star) walk(*walker)           {}
func (e *Param) walk(*walker)          {}
func (e *EmptyList) walk(*walker)      {}
func (e *MomentLiteral) walk(*walker)  {}
func (e *Alias) walk(w *walker)        { w.exprs(&e.Input) }
func (e *Field) walk(w *walker)        { w.exprs(&e.Input) }
func (e *Subscript) walk(w *walker)    { w.exprs(&e.Input, &e.Index) }
func (e *Lambda) walk(w *walker)       { w.exprs(&e.Body) }
func (e *GroupingSets) walk(w *walker) { w.rows(&e.Sets); w.list(&e.Keys) }

func (e *Call) walk(w *walker) {
	w.list(&e.Args)
	w.keys(&e.WithinGroup)
	w.exprs(&e.Filter)
}

func (e *Case) walk(w *walker) {
	w.exprs(&e.Operand)
	each(w, &e.Whens, func(when *ir.When) { w.exprs(&when.Cond, &when.Then) })
	w.exprs(&e.Else)
}

func (e *Over) walk(w *walker) {
	w.exprs(&e.Input)
	w.list(&e.PartitionBy)
	w.keys(&e.OrderBy)
	within(w, &e.Frame, func(f *Frame) { w.exprs(&f.Start.Offset, &f.End.Offset) })
}

// Package ir is the compiler's trees: expressions and logical plans. They are immutable, and compared by pointer.
//
// The nodes here are resolved: every name is a [Column], every expression has a type, and every conversion is an
// explicit [Cast]. The parser's unresolved nodes and the planner's physical ones implement the same two interfaces.
package ir

import (
	"slices"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// Span is a node's place in the SQL.
type Span = sqlerr.Span

// Expr is an expression.
type Expr interface {
	// Type is nil while the expression is unresolved.
	Type() *types.Type
	Children() []Expr
	WithChildren(children []Expr) Expr
	Where() Span
	// Format spells the expression. Two that differ in meaning are spelt differently.
	Format(p *Printer) string
}

// Column is a value that a plan or a lambda defines, and is also the expression that refers to it.
// It is identified by its pointer. One that an operator's inputs do not define is an outer reference.
// Whether it may be NULL depends on where it is read; see [NotNull].
type Column struct {
	ID   int64 // unique, and increasing in order of creation
	Name string
	T    *types.Type
	// Declared, if set, is T with the CHAR and VARCHAR lengths of the table's column that this one passes on.
	Declared *types.Type
}

var lastID atomic.Int64

// NewColumn returns a column that differs from every other.
func NewColumn(name string, t *types.Type) *Column {
	return &Column{ID: lastID.Add(1), Name: name, T: t}
}

// Copy returns a new column for the same values under a name.
func (c *Column) Copy(name string) *Column {
	column := NewColumn(name, c.T)
	column.Declared = c.Declared
	return column
}

// Literal is a constant.
type Literal struct {
	Span
	T *types.Type
	value.Cell
}

// Param is a value that is bound when the query runs.
type Param struct {
	Span
	Name     string
	T        *types.Type
	Nullable bool
	// These are as in [Param.Declaration].
	MayBeEmpty bool
	Choices    []string
}

// Call applies a scalar function to all of its arguments, which have the types that it takes.
type Call struct {
	Span
	Func *Function
	Args []Expr
	T    *types.Type
	Mode EvalMode
}

// ArithOp is an operator on numbers.
type ArithOp string

// The operators on numbers.
const (
	Add       ArithOp = "+"
	Subtract  ArithOp = "-"
	Multiply  ArithOp = "*"
	Divide    ArithOp = "/"   // of doubles or decimals
	IntDivide ArithOp = "div" // of bigints or decimals, giving a bigint
	Remainder ArithOp = "%"
)

// Arith is arithmetic on two numbers of type T, or on two decimals of any precision and scale.
// Arithmetic on dates and intervals is a [Call].
type Arith struct {
	Span
	Op          ArithOp
	Left, Right Expr
	T           *types.Type
	Mode        EvalMode
}

// Cast converts a value to another type. In [TryMode] it is a TRY_CAST.
// In a non-ANSI [Dialect] the analyzer gives [LegacyMode] to those that differ there.
type Cast struct {
	Span
	Input Expr
	T     *types.Type
	Mode  EvalMode
}

// When is a branch of a Case.
type When struct{ Cond, Then Expr }

// Case evaluates only the first branch whose condition is true, or Else, which is never nil.
// All have one type.
type Case struct {
	Span
	Whens []When
	Else  Expr
}

// Coalesce evaluates its arguments, which have one type, until one is not NULL.
type Coalesce struct {
	Span
	Args []Expr
}

// GetField reads a field of a struct.
type GetField struct {
	Span
	Input Expr
	Index int
}

// Let evaluates Value once and names it Var within Body, so that a rewrite can use an argument twice.
type Let struct {
	Span
	Var         *Column
	Value, Body Expr
}

// Lambda is the function argument of a [HigherOrder]. Its type is that of its body.
type Lambda struct {
	Span
	Params []*Column
	Body   Expr
}

// Loop is one of the forms that every function with a lambda reduces to.
type Loop string

// The loops, with their arguments. The array is first, and if it is NULL so is the result.
const (
	Transform Loop = "transform" // array, (element, index INT) -> new element
	Keep      Loop = "filter"    // array, (element, index INT) -> BOOLEAN
	Any       Loop = "exists"    // array, (element) -> BOOLEAN; three-valued, and stops at the first true
	Fold      Loop = "aggregate" // array, start, (accumulator, element) -> accumulator
	SortWith  Loop = "sort"      // array, (left, right) -> INT that is never NULL; stable
)

// HigherOrder runs a lambda, its last argument, over an array.
type HigherOrder struct {
	Span
	Loop Loop
	Args []Expr
	T    *types.Type
}

func (e *Column) Type() *types.Type      { return e.T }
func (e *Literal) Type() *types.Type     { return e.T }
func (e *Param) Type() *types.Type       { return e.T }
func (e *Call) Type() *types.Type        { return e.T }
func (e *Arith) Type() *types.Type       { return e.T }
func (e *Cast) Type() *types.Type        { return e.T }
func (e *Case) Type() *types.Type        { return e.Else.Type() }
func (e *Coalesce) Type() *types.Type    { return e.Args[0].Type() }
func (e *GetField) Type() *types.Type    { return e.Input.Type().Fields[e.Index].Type }
func (e *Let) Type() *types.Type         { return e.Body.Type() }
func (e *Lambda) Type() *types.Type      { return e.Body.Type() }
func (e *HigherOrder) Type() *types.Type { return e.T }

// Where returns no place: a column is the same node wherever it is used.
func (e *Column) Where() Span { return Span{} }

func (e *Column) Children() []Expr      { return nil }
func (e *Literal) Children() []Expr     { return nil }
func (e *Param) Children() []Expr       { return nil }
func (e *Call) Children() []Expr        { return e.Args }
func (e *Arith) Children() []Expr       { return []Expr{e.Left, e.Right} }
func (e *Cast) Children() []Expr        { return []Expr{e.Input} }
func (e *Coalesce) Children() []Expr    { return e.Args }
func (e *GetField) Children() []Expr    { return []Expr{e.Input} }
func (e *Let) Children() []Expr         { return []Expr{e.Value, e.Body} }
func (e *Lambda) Children() []Expr      { return []Expr{e.Body} }
func (e *HigherOrder) Children() []Expr { return e.Args }

func (e *Case) Children() []Expr {
	children := make([]Expr, 0, 2*len(e.Whens)+1)
	for _, when := range e.Whens {
		children = append(children, when.Cond, when.Then)
	}
	return append(children, e.Else)
}

func (e *Column) WithChildren([]Expr) Expr        { return e }
func (e *Literal) WithChildren([]Expr) Expr       { return e }
func (e *Param) WithChildren([]Expr) Expr         { return e }
func (e *Call) WithChildren(c []Expr) Expr        { return &Call{e.Span, e.Func, c, e.T, e.Mode} }
func (e *Arith) WithChildren(c []Expr) Expr       { return &Arith{e.Span, e.Op, c[0], c[1], e.T, e.Mode} }
func (e *Cast) WithChildren(c []Expr) Expr        { return &Cast{e.Span, c[0], e.T, e.Mode} }
func (e *Coalesce) WithChildren(c []Expr) Expr    { return &Coalesce{e.Span, c} }
func (e *GetField) WithChildren(c []Expr) Expr    { return &GetField{e.Span, c[0], e.Index} }
func (e *Let) WithChildren(c []Expr) Expr         { return &Let{e.Span, e.Var, c[0], c[1]} }
func (e *Lambda) WithChildren(c []Expr) Expr      { return &Lambda{e.Span, e.Params, c[0]} }
func (e *HigherOrder) WithChildren(c []Expr) Expr { return &HigherOrder{e.Span, e.Loop, c, e.T} }

func (e *Case) WithChildren(c []Expr) Expr {
	whens := make([]When, 0, len(e.Whens))
	for pair := range slices.Chunk(c[:len(c)-1], 2) {
		whens = append(whens, When{pair[0], pair[1]})
	}
	return &Case{e.Span, whens, c[len(c)-1]}
}

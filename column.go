package sqlcgo

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// Column is an expression over the columns of a DataFrame. What is wrong with one is the error of the DataFrame that uses it.
type Column struct {
	node    ir.Expr
	several []ir.Expr   // what a DataFrame's * stands for
	order   *ir.SortKey // the direction, if one has been chosen
}

// ColumnOrName is a [Column], or a string that is the name of one, as [Col] takes it.
type ColumnOrName = any

// ColumnOrValue is a [Column], or a Go value that stands for itself, as [Lit] takes it.
type ColumnOrValue = any

// Col returns the column of that name. A dot comes after a table's alias or before a struct's field, so a name that
// has one goes in backticks. "*" is all columns, and "t.*" all those of t.
func Col(name string) Column {
	path, isStar := strings.CutSuffix(name, ".*")
	if name == "*" {
		return Column{node: &syntax.Star{Span: caller.Span()}}
	}
	parts, err := splitName(path)
	if isStar {
		return columnOrError(&syntax.Star{Span: caller.Span(), Qualifier: parts}, err)
	}
	return columnOrError(&syntax.Name{Span: caller.Span(), Parts: parts}, err)
}

func splitName(name string) ([]string, error) {
	parts, ok := syntax.SplitDotted(name)
	if !ok {
		return nil, errorf("INVALID_ATTRIBUTE_NAME_SYNTAX",
			"%q is not a name: each part between dots needs text, and paired backticks", name)
	}
	return parts, nil
}

// Lit returns a constant: NULL for nil, or a value of a Go type that package runtime/gotype maps to a SQL type.
// A Column is returned as it is.
func Lit(v any) Column {
	if c, ok := v.(Column); ok {
		return c
	}
	argument, err := govalue.ArgumentOf(v)
	if err != nil {
		return invalidf("UNSUPPORTED_FEATURE.LITERAL_TYPE", "%s", sqlerr.From(err, "").Message)
	}
	argument.Span = caller.Span()
	return Column{node: argument.Expr()}
}

// Expr returns the column that a SQL expression describes, such as "price * qty AS total".
func Expr(sql string) Column { return columnOrError(parser.Expression(caller.Text(sql))) }

// Call calls any function by its name in SQL, those that the session has registered included.
func Call(name string, args ...ColumnOrValue) Column {
	return Column{node: &syntax.Call{Span: caller.Span(), Name: strings.ToLower(name), Args: exprsOf(args, Lit)}}
}

func invalid(err error) Column { return Column{node: analyzer.NewInvalid(err)} }

func invalidf(class sqlerr.Class, format string, args ...any) Column {
	return invalid(errorf(class, format, args...))
}

func columnOrError(node ir.Expr, err error) Column {
	if err != nil {
		return invalid(err)
	}
	return Column{node: node}
}

// named returns the column that an argument is, or names.
func named(v ColumnOrName) Column {
	switch v := v.(type) {
	case Column:
		return v
	case string:
		return Col(v)
	default:
		return invalidf("NOT_COLUMN_OR_STR", "a Column or the name of one is needed, not a %T", v)
	}
}

// Cols returns a slice of names or Columns in the form that a variadic parameter takes.
func Cols[C string | Column](columns []C) []ColumnOrName {
	list := make([]ColumnOrName, len(columns))
	for i, c := range columns {
		list[i] = c
	}
	return list
}

func exprsOf(args []any, convert func(any) Column) []ir.Expr {
	exprs := make([]ir.Expr, 0, len(args))
	for _, arg := range args {
		if c := convert(arg); c.several != nil {
			exprs = append(exprs, c.several...)
		} else {
			exprs = append(exprs, c.expr())
		}
	}
	return exprs
}

func (c Column) expr() ir.Expr {
	switch {
	case c.node == nil:
		return invalidf("NOT_COLUMN_OR_STR", "the zero Column stands for nothing").node
	case c.order != nil:
		return invalidf("UNSUPPORTED_EXPR_FOR_OPERATOR", "a column with Asc or Desc can only be sorted by").node
	}
	return c.node
}

// String spells the expression.
func (c Column) String() string { return c.unordered().expr().Format(new(ir.Printer)) }

// As names the column. A generator, such as Explode of a map, takes a name for each of its columns.
func (c Column) As(name string, more ...string) Column {
	input := c.expr()
	if alias, ok := input.(*syntax.Alias); ok {
		input = alias.Input
	}
	return Column{node: &syntax.Alias{Span: caller.Span(), Input: input, Names: slices.Concat([]string{name}, more)}}
}

// Alias is As.
func (c Column) Alias(name string, more ...string) Column { return c.As(name, more...) }

// Cast converts to a SQL type, such as "decimal(12,2)". In ANSI mode, a value that does not fit is an error.
func (c Column) Cast(sqlType string) Column { return c.cast(sqlType, ir.ANSIMode) }

// TryCast is Cast with NULL for a value that does not fit.
func (c Column) TryCast(sqlType string) Column { return c.cast(sqlType, ir.TryMode) }

func (c Column) cast(sqlType string, mode ir.EvalMode) Column {
	t, err := parser.Type(sqlType)
	at := caller.Span()
	if strings.Contains(strings.ToUpper(sqlType), "TIMESTAMP") { // which type that is depends on the session
		at = caller.Text(sqlType)
	}
	return columnOrError(&ir.Cast{Span: at, Input: c.expr(), T: t, Mode: mode}, atCaller(err))
}

// atCaller moves an error in a fragment of SQL to the line of the user's program.
func atCaller(err error) error {
	if err == nil {
		return nil
	}
	moved := *sqlerr.From(err, sqlerr.Internal)
	moved.Span = caller.Span()
	return &moved
}

// GetField returns a field of a struct.
func (c Column) GetField(name string) Column {
	return Column{node: &syntax.Field{Span: caller.Span(), Input: c.expr(), Name: name}}
}

// GetItem returns an array's element, from 0, or the value of a map's key.
func (c Column) GetItem(key ColumnOrValue) Column {
	return Column{node: &syntax.Subscript{Span: caller.Span(), Input: c.expr(), Index: Lit(key).expr()}}
}

// When returns value where cond is true, and otherwise NULL. More branches follow with the methods When and Otherwise.
func When(cond Column, value ColumnOrValue) Column {
	return Column{node: &syntax.Case{Span: caller.Span()}}.When(cond, value)
}

// When adds a branch to the result of the function When.
func (c Column) When(cond Column, value ColumnOrValue) Column {
	return c.branch("When", func(node *syntax.Case) {
		node.Whens = append(slices.Clip(node.Whens), ir.When{Cond: cond.expr(), Then: Lit(value).expr()})
	})
}

// Otherwise gives the value where no branch applies.
func (c Column) Otherwise(value ColumnOrValue) Column {
	return c.branch("Otherwise", func(node *syntax.Case) { node.Else = Lit(value).expr() })
}

func (c Column) branch(method string, add func(*syntax.Case)) Column {
	open, ok := c.expr().(*syntax.Case)
	if !ok || open.Else != nil || open.Operand != nil {
		return invalidf("INVALID_SQL_SYNTAX", "%s can only follow When", method)
	}
	next := *open
	add(&next)
	return Column{node: &next}
}

// Asc sorts least first, after the NULLs. It is the default.
func (c Column) Asc() Column { return Column{node: c.node, order: &ir.SortKey{NullsFirst: true}} }

// AscNullsLast sorts least first, before the NULLs.
func (c Column) AscNullsLast() Column { return Column{node: c.node, order: &ir.SortKey{}} }

// Desc sorts greatest first, before the NULLs.
func (c Column) Desc() Column { return Column{node: c.node, order: &ir.SortKey{Descending: true}} }

// DescNullsFirst sorts greatest first, after the NULLs.
func (c Column) DescNullsFirst() Column {
	return Column{node: c.node, order: &ir.SortKey{Descending: true, NullsFirst: true}}
}

func (c Column) unordered() Column { return Column{node: c.node} }

func sortKeys(columns []ColumnOrName) []ir.SortKey {
	keys := make([]ir.SortKey, len(columns))
	for i, arg := range columns {
		c := named(arg)
		if c.order == nil {
			c = c.Asc()
		}
		keys[i] = *c.order
		keys[i].Expr = c.unordered().expr()
	}
	return keys
}

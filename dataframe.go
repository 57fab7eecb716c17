package sqlcgo

import (
	"cmp"
	"context"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/internal/caller"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// DataFrame is a query that has been analysed, and runs each time that its rows are asked for. It is immutable:
// each method that changes the query returns a new one. That of a statement with no result has no columns and no rows.
type DataFrame struct {
	session *Session
	frame   *analyzer.Frame // nil if there is an error
	result  *backend.Result // likewise, and for a statement with no result
	err     error
}

// Err returns what is wrong with the query. Every action returns it too, as does every DataFrame made from this one.
func (df *DataFrame) Err() error { return df.err }

// Schema returns the columns.
func (df *DataFrame) Schema() []types.Field {
	if df.result == nil {
		return nil
	}
	return df.result.Schema()
}

// HasAtMostOneRow reports whether the query's form shows that, as that of a total or a LIMIT 1 does. It runs nothing.
func (df *DataFrame) HasAtMostOneRow() bool { return df.result != nil && df.result.HasAtMostOneRow() }

// Columns returns the names of the columns.
func (df *DataFrame) Columns() []string {
	if df.err != nil {
		return nil
	}
	return df.frame.Names()
}

// Col returns this DataFrame's column of that name, or with "*" all of them. It stays this one's in any DataFrame made
// from it, so it tells apart the sides of a join.
func (df *DataFrame) Col(name string) Column {
	if df.err != nil {
		return invalid(df.err)
	}
	ref := Col(name)
	switch node := ref.node.(type) {
	case *syntax.Name:
		return columnOrError(df.frame.Col(node))
	case *syntax.Star:
		if len(node.Qualifier) == 0 {
			ref.several = df.frame.Star(node.Span)
			return ref
		}
		return invalidf("INVALID_USAGE_OF_STAR_OR_REGEX", "a DataFrame's Col takes no qualifier before *; use sqlcgo.Col")
	}
	return ref
}

// Table returns the table or view of that name, which may have its database before a dot.
func (s *Session) Table(name string) *DataFrame {
	parts, err := splitName(name)
	if err != nil {
		return s.failed(err)
	}
	return s.derive(&syntax.Relation{Span: caller.Span(), Parts: parts})
}

// Range returns the numbers from start up to end, exclusive, as the BIGINT column id.
func (s *Session) Range(start, end int64) *DataFrame {
	return s.derive(&syntax.TableFunction{Span: caller.Span(), Call: Call("range", start, end).expr()})
}

// FromSlice returns the DataFrame whose rows are structs, or else single values in the column "value".
// It reads them in place, so they must not change while a query runs.
func FromSlice[T any](s *Session, rows []T) *DataFrame { return s.scan("slice", source.Slice(rows)) }

// FromSource returns the DataFrame that reads a source.
func (s *Session) FromSource(rows source.Table) *DataFrame { return s.scan("source", rows) }

func (s *Session) scan(name string, rows source.Table) *DataFrame {
	step := s.engine.Step(caller.Span())
	df := s.frameOf(context.Background(), func(ctx context.Context) (*backend.Result, error) {
		plan, err := step.Scan(ctx, name, rows)
		if scan, ok := plan.(*ir.Scan); ok && err == nil {
			err = step.Analyzer.CheckRead(scan.Table)
		}
		return step.ResultOf(plan), err
	})
	if df.err == nil {
		if chars := analyzer.NewCharScan(df.result.Plan.(*ir.Scan), step.Text); chars != nil {
			return s.derive(chars)
		}
	}
	return df.asTable()
}

// asTable gives a DataFrame that only reads files their hidden column _metadata.
func (df *DataFrame) asTable() *DataFrame {
	if df.err != nil {
		return df
	}
	return &DataFrame{session: df.session, frame: df.frame.AsTable(), result: df.result}
}

// frameOf returns the DataFrame of a result, which may be nil.
func (s *Session) frameOf(ctx context.Context, produce func(context.Context) (*backend.Result, error)) *DataFrame {
	var result *backend.Result
	err := s.whileOpen(ctx, func(ctx context.Context) (err error) {
		result, err = produce(ctx)
		return err
	})
	switch {
	case err != nil:
		return s.failed(err)
	case result == nil:
		return &DataFrame{session: s, frame: analyzer.NewFrame(&ir.Values{})}
	default:
		frame := analyzer.NewFrame(result.Plan)
		frame.Dialect = s.engine.Session.Settings.Dialect()
		return &DataFrame{session: s, frame: frame, result: result}
	}
}

func (s *Session) failed(err error) *DataFrame { return &DataFrame{session: s, err: err} }

// errorf returns an error at the line of the user's program.
func errorf(class sqlerr.Class, format string, args ...any) error {
	return sqlerr.New(class, format, args...).At(caller.Span())
}

// derive analyses a tree whose leaves are frames. It may call the given functions.
func (s *Session) derive(tree ir.Plan, functions ...*ir.Function) *DataFrame {
	step, df := s.engine.Step(caller.Span(), functions...), &DataFrame{session: s}
	err := s.whileOpen(context.Background(), func(ctx context.Context) (err error) {
		df.frame, err = step.Derive(ctx, inDialect(tree, step.Analyzer.Dialect))
		return err
	})
	if err != nil {
		return s.failed(err)
	}
	df.result = step.ResultOf(df.frame.Result())
	return df
}

// then returns the DataFrame of an operator over df's frame, or else df with its error.
func (df *DataFrame) then(operator ir.Plan) *DataFrame {
	if df.err != nil {
		return df
	}
	return df.session.derive(operator)
}

// with is then for an operator that has other as an input too.
func (df *DataFrame) with(other *DataFrame, operator ir.Plan) *DataFrame {
	switch {
	case df.err != nil:
		return df
	case other.err != nil:
		return df.session.failed(other.err)
	case other.session != df.session:
		return df.session.failed(errorf("UNSUPPORTED_FEATURE", "the two DataFrames belong to different sessions"))
	}
	return df.then(operator)
}

// succeeding lets the columns of earlier find those of df that stand in the same positions.
func (df *DataFrame) succeeding(earlier *DataFrame) *DataFrame {
	if df.err != nil {
		return df
	}
	return &DataFrame{session: df.session, frame: df.frame.Succeeding(earlier.frame), result: df.result}
}

// own returns each of df's columns, by position.
func (df *DataFrame) own() []Column {
	if df.err != nil {
		return nil
	}
	resolved := df.frame.Columns()
	columns := make([]Column, len(resolved))
	for i, c := range resolved {
		columns[i].node = c
	}
	return columns
}

// CreateTempView lets SQL read df under a name that no temporary view has yet. The two are then optimized as one plan.
func (df *DataFrame) CreateTempView(name string) error { return df.createView(name, false) }

// CreateOrReplaceTempView is CreateTempView in place of any temporary view of that name.
func (df *DataFrame) CreateOrReplaceTempView(name string) error { return df.createView(name, true) }

func (df *DataFrame) createView(name string, replace bool) error {
	view, err := df.tableName(name)
	if err != nil {
		return err
	}
	creation := syntax.Creation{Name: view, Temporary: true, OrReplace: replace}
	return df.session.command(context.Background(), &syntax.CreateView{Creation: creation, Query: df.resolved()})
}

// tableName reads the name under which df is to be kept, unless df has an error.
func (df *DataFrame) tableName(name string) (*syntax.Name, error) {
	parts, err := splitName(name)
	return &syntax.Name{Span: caller.Span(), Parts: parts}, cmp.Or(df.err, err)
}

// resolved returns df as the query of a statement.
func (df *DataFrame) resolved() ir.Plan { return &analyzer.Resolved{Plan: df.frame.Result()} }

func (s *Session) command(ctx context.Context, statement syntax.Statement) error {
	step := s.engine.Step(caller.Span())
	return s.whileOpen(ctx, func(ctx context.Context) error { return step.Command(ctx, statement) })
}

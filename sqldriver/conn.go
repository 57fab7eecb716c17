package sqldriver

import (
	"context"
	"database/sql/driver"
	"errors"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/govalue"
)

type conn struct{ connector }

func (conn) Begin() (driver.Tx, error) {
	return nil, errors.New("sqldriver: there are no transactions")
}

// CheckNamedValue takes whatever the library does, and keeps what the conversion of database/sql would lose.
func (conn) CheckNamedValue(arg *driver.NamedValue) (err error) {
	arg.Value, err = govalue.DriverArgument(arg.Value)
	return err
}

func argsOf(values []driver.NamedValue) []any {
	args := make([]any, len(values))
	for i, v := range values {
		args[i] = v.Value
		if v.Name != "" {
			args[i] = sqlcgo.Named(v.Name, v.Value)
		}
	}
	return args
}

// ExecContext runs a script. Its result counts the rows that were written.
func (c conn) ExecContext(ctx context.Context, script string, args []driver.NamedValue) (driver.Result, error) {
	written, err := c.session.ExecRows(ctx, script, argsOf(args)...)
	return driver.RowsAffected(written), err
}

func (c conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return start(ctx, c.session.SQLContext(command.ReadAtOnce(ctx), query, argsOf(args)...), new(rowDecoder))
}

func (c conn) Prepare(query string) (driver.Stmt, error) {
	return statement{conn: c, text: query, prepared: c.session.PrepareOnUse(query), decoder: new(rowDecoder)}, nil
}

type statement struct {
	conn     conn
	text     string
	prepared *sqlcgo.Prepared
	decoder  *rowDecoder
}

func (statement) Close() error  { return nil }
func (statement) NumInput() int { return -1 }

func (s statement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.text, args)
}

func (s statement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	return start(ctx, s.prepared.WithContext(ctx, argsOf(args)...), s.decoder)
}

var errNoContext = errors.New("sqldriver: use the method that takes a context")

func (statement) Exec([]driver.Value) (driver.Result, error) { return nil, errNoContext }
func (statement) Query([]driver.Value) (driver.Rows, error)  { return nil, errNoContext }

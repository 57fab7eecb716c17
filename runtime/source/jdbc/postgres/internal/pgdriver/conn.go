// Package pgdriver is as much of a database/sql driver as package jdbc needs, over pgx's connections.
// pgx's own driver links codecs for every type of PostgreSQL's, which add 3 MB to a program.
package pgdriver

import (
	"bytes"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc/internal/pgtext"
)

// Connector opens connections with a configuration that [pgconn.ParseConfig] has made.
type Connector struct{ Config *pgconn.Config }

// Connect opens one.
func (c Connector) Connect(ctx context.Context) (driver.Conn, error) {
	server, err := pgconn.ConnectConfig(ctx, c.Config.Copy())
	if err != nil {
		return nil, err
	}
	return &conn{server: server}, nil
}

// Driver returns c, which opens nothing by name.
func (c Connector) Driver() driver.Driver { return c }

// Open is not supported.
func (Connector) Open(string) (driver.Conn, error) { return nil, errors.ErrUnsupported }

// conn names no statement, so it works through a pooler that gives each transaction another server.
type conn struct {
	server *pgconn.PgConn
	// unnamed is the statement that the open transaction has parsed last, if the server still has it.
	unnamed *pgconn.StatementDescription
}

// The states of a transaction, as the server reports them.
const (
	idle          = 'I'
	inTransaction = 'T'
)

func (*conn) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (*conn) Begin() (driver.Tx, error)           { return nil, errors.ErrUnsupported }

func (c *conn) Ping(ctx context.Context) error {
	_, err := c.script(ctx, "-- ping")
	return err
}

// IsValid tells a pool whether it may keep the connection.
func (c *conn) IsValid() bool { return !c.server.IsClosed() && c.server.TxStatus() == idle }

// ResetSession, along with IsValid, keeps database/sql from closing the connection when a transaction is cancelled.
func (c *conn) ResetSession(context.Context) error {
	if !c.IsValid() {
		return driver.ErrBadConn
	}
	return nil
}

func (c *conn) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	return c.server.Close(ctx)
}

// script runs any number of statements, and returns the tag of the last.
func (c *conn) script(ctx context.Context, text string) (tag pgconn.CommandTag, _ error) {
	c.unnamed = nil
	results := c.server.Exec(ctx, text)
	for results.NextResult() {
		tag, _ = results.ResultReader().Close() // Close below has the error too
	}
	return tag, results.Close()
}

// start sends one statement. It is described first, since its types decide in which form values travel.
func (c *conn) start(ctx context.Context, text string, args []driver.NamedValue) (*pgconn.ResultReader, error) {
	statement := c.unnamed
	if statement == nil || statement.SQL != text {
		c.unnamed = nil
		var err error
		if statement, err = c.server.Prepare(ctx, "", text, nil); err != nil {
			return nil, err
		}
	}
	values, formats, err := encodeArguments(args, statement.ParamOIDs)
	if err != nil {
		return nil, err
	}
	if c.server.TxStatus() != inTransaction { // so the next message may reach another server
		c.unnamed = nil
		return c.server.ExecParams(ctx, text, values, statement.ParamOIDs, formats, resultFormats(statement.Fields)), nil
	}
	c.unnamed = statement
	return c.server.ExecPrepared(ctx, "", values, formats, resultFormats(statement.Fields)), nil
}

func (c *conn) ExecContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Result, error) {
	if len(args) == 0 {
		tag, err := c.script(ctx, text)
		return driver.RowsAffected(tag.RowsAffected()), err
	}
	if input, ok := args[0].Value.([]byte); ok && args[0].Name == pgtext.CopyInput {
		c.unnamed = nil
		tag, err := c.server.CopyFrom(ctx, bytes.NewReader(input), text)
		return driver.RowsAffected(tag.RowsAffected()), err
	}
	result, err := c.start(ctx, text, args)
	if err != nil {
		return nil, err
	}
	tag, err := result.Close()
	return driver.RowsAffected(tag.RowsAffected()), err
}

func (c *conn) QueryContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Rows, error) {
	result, err := c.start(ctx, text, args)
	if err != nil {
		return nil, err
	}
	return newRows(result)
}

func (c *conn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	begin := "BEGIN"
	if level := sql.IsolationLevel(options.Isolation); level != sql.LevelDefault {
		begin += " ISOLATION LEVEL " + strings.ToUpper(level.String())
	}
	if options.ReadOnly {
		begin += " READ ONLY"
	}
	if _, err := c.script(ctx, begin); err != nil {
		return nil, err
	}
	return transaction{ctx, c}, nil
}

type transaction struct {
	ctx  context.Context
	conn *conn
}

func (t transaction) Commit() error {
	tag, err := t.end("COMMIT")
	if err == nil && tag.String() == "ROLLBACK" { // the server's answer if a statement has failed
		return errors.New("the transaction had failed, and was rolled back")
	}
	return err
}

func (t transaction) Rollback() error {
	_, err := t.end("ROLLBACK")
	return err
}

// end closes a connection that it cannot get out of the transaction, which makes the server roll that back.
func (t transaction) end(statement string) (pgconn.CommandTag, error) {
	tag, err := t.conn.script(t.ctx, statement)
	if err != nil && !t.conn.IsValid() {
		_ = t.conn.Close()
	}
	return tag, err
}

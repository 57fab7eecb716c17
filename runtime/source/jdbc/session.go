package jdbc

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
)

// session is one connection, set up for a table.
type session struct {
	*dialect
	table   *table
	conn    *sql.Conn
	own     *sql.DB // set if it was opened for this session
	altered bool    // its settings must not reach other users of the pool
}

// querier is a connection or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

func (t *table) connect(ctx context.Context) (*session, error) {
	s := &session{table: t}
	if err := s.start(ctx); err != nil {
		s.close()
		return nil, t.failure(err, "CONNECTION", "connect to")
	}
	return s, nil
}

func (s *session) start(ctx context.Context) (err error) {
	db := s.table.db
	if db == nil {
		s.own = sql.OpenDB(s.table.server.connector)
		db = s.own
	}
	if s.conn, err = db.Conn(ctx); err != nil {
		return err
	}
	if s.dialect = s.table.dialect.Load(); s.dialect == nil {
		if s.dialect, err = recognize(ctx, s.conn); err != nil {
			return err
		}
		s.table.dialect.Store(s.dialect)
	}
	if err := s.applySettings(ctx); err != nil {
		return err
	}
	for _, statement := range []string{s.table.conventions.InitStatement, s.table.initStatement} {
		if statement == "" {
			continue
		}
		// The user's statement needs our encoding, and may change it.
		s.altered = true
		if err := execute(ctx, s.conn, statement); err != nil {
			return err
		}
		if err := s.applySettings(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *session) applySettings(ctx context.Context) error {
	if s.setUp == nil {
		return nil
	}
	altered, err := s.setUp(ctx, s.conn)
	s.altered = s.altered || altered
	return err
}

// recognize asks the server what it is, since a program's driver may be any, or a wrapper around one.
func recognize(ctx context.Context, conn *sql.Conn) (*dialect, error) {
	var answer string
	switch {
	case conn.QueryRowContext(ctx, "SELECT current_setting('server_encoding')").Scan(&answer) == nil:
		return postgresDialect(answer), nil
	case conn.QueryRowContext(ctx, "SELECT @@sql_mode").Scan(&answer) == nil:
		return mysqlDialect, nil
	case conn.QueryRowContext(ctx, "SELECT sqlite_version()").Scan(&answer) == nil:
		return sqliteDialect, nil
	default:
		return standardDialect, errors.Join(ctx.Err(), conn.PingContext(ctx))
	}
}

func (s *session) close() {
	if s.conn != nil {
		if s.altered {
			_ = s.conn.Raw(func(any) error { return driver.ErrBadConn }) // makes the pool drop it
		}
		s.conn.Close()
	}
	if s.own != nil {
		s.own.Close()
	}
}

// withTimeout applies the option queryTimeout.
func (t *table) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, t.timeout)
}

// describe connects, and finds the table's columns as they are now.
func (t *table) describe(ctx context.Context) (*session, []column, error) {
	ctx, cancel := t.withTimeout(ctx)
	defer cancel()
	s, err := t.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	columns, err := s.columns(ctx, s.conn, t.name)
	if err != nil {
		s.close()
		return nil, nil, t.failure(err, "LOAD_TABLE", "read")
	}
	return s, columns, nil
}

// relation returns what follows FROM: a name, or else the table's subquery.
func (s *session) relation(name []namePart) string {
	if name == nil {
		return s.table.subquery
	}
	return s.spell(name)
}

func (s *session) selectFrom(list string, name []namePart) string {
	text := "SELECT " + list + " FROM " + s.relation(name)
	if s.table.prefix != "" {
		return s.table.prefix + "\n" + text
	}
	return text
}

func (s *session) columns(ctx context.Context, on querier, name []namePart) (columns []column, _ error) {
	natives, err := probe(ctx, on, s.selectFrom("*", name)+" WHERE 1 = 0"+uniqueComment())
	if err == nil && s.listColumns != "" && name != nil && s.table.prefix == "" {
		err = s.refine(ctx, on, name, natives)
	}
	for _, n := range natives {
		columns = append(columns, s.table.conventions.column(s.dialect, n))
	}
	return columns, err
}

func probe(ctx context.Context, on querier, query string) (natives []native, _ error) {
	rows, err := on.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	described, err := rows.ColumnTypes()
	for _, d := range described {
		natives = append(natives, nativeOf(d))
	}
	return natives, errors.Join(err, rows.Close(), rows.Err())
}

func (s *session) refine(ctx context.Context, on querier, table []namePart, natives []native) error {
	rows, err := on.QueryContext(ctx, s.listColumns, s.identify(s.dialect, table)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var name, declared string
		if err := rows.Scan(&name, &declared); err != nil {
			return err
		}
		if at := slices.IndexFunc(natives, func(n native) bool { return n.name == name }); at >= 0 {
			natives[at].refine(declared)
		}
	}
	return rows.Err()
}

var comments atomic.Int64

// uniqueComment keeps a driver from reusing a statement that it prepared while the table had other columns.
func uniqueComment() string { return fmt.Sprintf(" /* sqlc-go %d */", comments.Add(1)) }

// lookUp runs one of the dialect's questions about the table.
func (s *session) lookUp(ctx context.Context, on querier, query string, answer any) error {
	return on.QueryRowContext(ctx, query, s.identify(s.dialect, s.table.name)...).Scan(answer)
}

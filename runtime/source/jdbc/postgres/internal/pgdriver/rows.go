package pgdriver

import (
	"database/sql/driver"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
)

type rows struct {
	result *pgconn.ResultReader // nil once closed, since the connection reuses it
	fields []pgconn.FieldDescription
	// The first row is read ahead, so that a query that cannot start fails at once.
	started, hasRow bool
}

func newRows(result *pgconn.ResultReader) (driver.Rows, error) {
	r := &rows{result: result, fields: slices.Clone(result.FieldDescriptions())}
	r.hasRow = result.NextRow()
	if !r.hasRow {
		if err := r.Close(); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.fields))
	for i, field := range r.fields {
		names[i] = field.Name
	}
	return names
}

func (r *rows) Next(into []driver.Value) error {
	if r.started && r.hasRow {
		r.hasRow = r.result.NextRow()
	}
	r.started = true
	if !r.hasRow {
		if err := r.Close(); err != nil {
			return err
		}
		return io.EOF
	}
	for i, raw := range r.result.Values() {
		var ok bool
		if into[i], ok = decode(raw, &r.fields[i]); !ok {
			return fmt.Errorf("the server sent the column %q in a form that does not fit its type", r.fields[i].Name)
		}
	}
	return nil
}

func (r *rows) Close() error {
	if r.result == nil {
		return nil
	}
	_, err := r.result.Close()
	r.result = nil
	return err
}

func (r *rows) ColumnTypeDatabaseTypeName(column int) string {
	return typeName(r.fields[column].DataTypeOID)
}

// modifier returns the packed numbers of a type such as VARCHAR(8), if it has any.
func (r *rows) modifier(column int) (int64, bool) {
	const offset = 4
	packed := int64(r.fields[column].TypeModifier) - offset
	return packed, packed >= 0
}

func (r *rows) ColumnTypeLength(column int) (int64, bool) {
	length, ok := r.modifier(column)
	oid := r.fields[column].DataTypeOID
	return length, ok && (oid == oidVarchar || oid == oidBPChar)
}

func (r *rows) ColumnTypePrecisionScale(column int) (precision, scale int64, ok bool) {
	packed, ok := r.modifier(column)
	return packed >> 16, packed & 0xffff, ok && r.fields[column].DataTypeOID == oidNumeric
}

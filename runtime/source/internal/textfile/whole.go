package textfile

import (
	"context"
	"io"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Whole is the part of a format that JSON and CSV share when each record is read as one VARIANT.
type Whole struct {
	Column   textfmt.WholeColumn
	Recovery textfmt.Recovery
}

// Schema returns the one column, whatever the files hold.
func (w Whole) Schema(context.Context, []files.File) ([]types.Field, error) {
	return []types.Field{w.Column.Field()}, nil
}

// Check fails if the table is declared with other columns.
func (w Whole) Check(data files.Data) error {
	if data.Declared == nil {
		return nil
	}
	return w.Column.Check(data.Declared, w.Recovery)
}

// NewEncoder fails, since rows that were written as they are would read back within another object.
func (Whole) NewEncoder(context.Context, io.Writer, []types.Field, *time.Location) (files.Encoder, error) {
	return nil, sqlerr.New("UNSUPPORTED_FEATURE.FORMAT_OPTION", "a table with the option `%s` cannot be written", textfmt.WholeOption)
}

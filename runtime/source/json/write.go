package json

import (
	"context"
	"io"
	"time"

	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

func (t *table) Extension() string { return ".json" + t.Settings.Extension() }

// replacement is a table whose new file takes the name of its old one.
type replacement struct {
	*table
	storage textfile.Settings
}

// Conform has a file that is overwritten stored as it was.
func (t *table) Conform(ctx context.Context, to files.Existing) (files.Format, error) {
	if !to.InPlace {
		return t, nil
	}
	return replacement{t, t.Replacing(ctx, to.Files[0])}, nil
}

func (r replacement) NewEncoder(_ context.Context, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	return r.newEncoder(r.storage, w, schema, zone)
}

func (t *table) NewEncoder(_ context.Context, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	return t.newEncoder(t.Settings, w, schema, zone)
}

func (t *table) newEncoder(storage textfile.Settings, w io.Writer, schema []types.Field, zone *time.Location) (files.Encoder, error) {
	for _, f := range schema {
		if f.Type.Contains(func(t *types.Type) bool { return t.Kind == types.CalendarKind || hasOtherKeys(t) }) {
			return nil, sqlerr.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "JSON cannot hold the column %s, which is %s",
				types.QuoteName(f.Name), f.Type.SQL())
		}
	}
	if err := names.Check(schema, "the rows to write"); err != nil {
		return nil, err
	}
	// Unlike in Spark, NULLs are written: without them a column could vanish, or be read as its default.
	options := append(source.Options{source.With("ignoreNullFields", "false")}, t.options...)
	encoder, err := jsonfmt.NewEncoder(textfile.WritingOptions(options))
	if err != nil {
		return nil, err
	}
	if _, isSet := t.options.Lookup("ignoreNullFields"); !isSet {
		encoder = encoder.WithoutNullVariants()
	}
	appendRecord := encoder.Prepare(types.Struct(schema...))
	record := func(cx *fn.Context, buf []byte, row value.List) ([]byte, error) {
		return appendRecord(cx, buf, value.Packed(row)), nil
	}
	return storage.NewParallelEncoder(w, zone, nil, record, func() textfile.AppendRecord { return record })
}

// hasOtherKeys reports whether t is a map whose keys, not being strings, could not be read back.
func hasOtherKeys(t *types.Type) bool {
	return t.Kind == types.MapKind && t.Key.Kind != types.StringKind
}

package csv

import (
	"context"
	"slices"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// column is an inferred column.
type column struct {
	types.Field
	profile  profile
	notation notation
}

// Schema returns the columns. If it infers their types, it reads every record, so that no value can fail to fit later.
func (t *table) Schema(ctx context.Context, listed []files.File) ([]types.Field, error) {
	found, err := t.known.Get(ctx, listed, t.sniff)
	if err != nil {
		return nil, err
	}
	columns, err := t.columns(ctx, found, t.inferTypes)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA", "%s is empty, so it has no columns", listed[0].Name)
	}
	schema := make([]types.Field, len(columns))
	for i, c := range columns {
		schema[i] = c.Field
	}
	for name := range t.columnMarks {
		if source.FindColumn(schema, name) < 0 {
			return nil, sqlerr.New("INVALID_OPTIONS.INVALID_VALUE", "the option `%s%s` names no column of the table", columnMarkPrefix, name)
		}
	}
	return schema, names.Check(schema, "the header of "+listed[0].Name)
}

// columns returns the columns of all the files. Without a survey, all are strings.
func (t *table) columns(ctx context.Context, found []*file, survey bool) (columns []column, err error) {
	found = slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return f.header == nil })
	if survey {
		if err := t.survey(ctx, found); err != nil {
			return nil, err
		}
	}
	var fields []types.Field
	for _, f := range found {
		if f.hasHeader != found[0].hasHeader {
			return nil, sqlerr.New("UNABLE_TO_INFER_SCHEMA",
				"only one of %s and %s seems to have a header: set the option `header`", found[0].Name, f.Name)
		}
		for i, name := range f.names() {
			at := i
			if f != found[0] && !t.byPosition {
				at = source.FindColumn(fields, name)
			}
			if at >= len(columns) && f != found[0] || survey && t.detect && f.isPadding(i) {
				continue
			}
			if at < 0 || f == found[0] {
				at, fields = len(fields), append(fields, types.Field{Name: name, Type: types.String, Nullable: true})
				columns = append(columns, column{Field: fields[at], notation: standard})
			}
			if survey {
				columns[at].profile.merge(&f.profiles[i])
			}
		}
	}
	if survey && len(found) > 0 {
		t.settle(columns, found)
	}
	return columns, nil
}

// isPadding reports whether a field has neither name nor values, as when a spreadsheet saves an empty column.
func (f *file) isPadding(field int) bool {
	return f.hasHeader && f.header[field] == "" && f.profiles[field] == profile{}
}

// survey profiles every field of the files that have not been surveyed.
func (t *table) survey(ctx context.Context, found []*file) error {
	t.surveying.Lock()
	defer t.surveying.Unlock()
	found = slices.DeleteFunc(slices.Clone(found), func(f *file) bool { return f.profiles != nil })
	totals := make([][]profile, len(found))
	for i, f := range found {
		totals[i] = make([]profile, len(f.header))
	}
	newWorker := func() func(*file, textfile.Block) ([]profile, error) { return t.newSurveyor().profileBlock }
	merge := func(file int, profiles []profile) {
		for field := range profiles {
			totals[file][field].merge(&profiles[field])
		}
	}
	if err := textfile.Survey(ctx, found, newWorker, merge); err != nil {
		return err
	}
	for i, f := range found {
		f.profiles = totals[i]
	}
	return nil
}

func (t *table) newSurveyor() *parser {
	p := t.newParser(&textfile.Batch{Lenient: t.Mode != textfmt.FailFast})
	p.Begin(fn.Settings{Zone: time.UTC})
	return p
}

func (p *parser) profileBlock(f *file, block textfile.Block) ([]profile, error) {
	p.Block = block
	p.begin(f, len(f.header))
	profiles := make([]profile, p.width)
	for {
		n, err := p.Next()
		if n == 0 || err != nil {
			return profiles, err
		}
		for field := range profiles {
			p.Reset()
			p.observeField(&profiles[field], field, n)
		}
	}
}

// observeField takes in a field of the n records that were found last.
func (p *parser) observeField(c *profile, field, n int) {
	if c.isText() {
		return
	}
	if p.file.marked {
		p.observeQuotes(&c.quoting, field, n)
	}
	p.observeAll(c, p.gather(field, vector.First(n), &p.Texts, &p.scratch))
}

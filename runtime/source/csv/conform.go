package csv

import (
	"context"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Conform gives new files the separator, the header and the decimal marks of those that the table has.
func (t *table) Conform(ctx context.Context, to files.Existing) (files.Format, error) {
	w := t.writer()
	if to.InPlace {
		w.style.inPlace, w.style.storage = true, t.Replacing(ctx, to.Files[0])
	}
	if t.detect || !to.Replaced && to.Declared == nil {
		if err := w.follow(ctx, to); err != nil && !to.Replaced { // files that cannot be read can still be replaced
			return nil, err
		}
	}
	if !to.InPlace && w.style.dialect == t.dialect && w.style.header == t.header && w.style.decimalCommas == nil {
		return t, nil
	}
	return &w, nil
}

func (w *writer) follow(ctx context.Context, to files.Existing) error {
	found, err := w.known.Get(ctx, to.Files, w.sniff)
	if err != nil {
		return err
	}
	found = slices.DeleteFunc(found, func(f *file) bool { return f.header == nil })
	if len(found) == 0 {
		return nil
	}
	first := found[0]
	if len(first.header) > 1 { // one column shows no separator
		w.style.dialect.separator = first.separator
	}
	if to.Declared == nil && (w.byPosition || !first.hasHeader) {
		if err := checkPositions(first, to.Columns); err != nil {
			return err
		}
	}
	renamed := to.Replaced && to.Declared == nil && source.FindColumn(to.Columns, first.names()[0]) < 0
	if !renamed { // new names need a header
		w.style.header = first.hasHeader
	}
	if w.decimalMark != "" || !first.mayGroupByPoints.Load() {
		return nil
	}
	columns, err := w.columns(ctx, found, true)
	if err != nil {
		return err
	}
	commas := decimalCommasOf(columns)
	if w.style.dialect.separator != "," {
		w.style.decimalCommas = commas
	} else if commas != nil && !to.Replaced && len(w.columnMarks) == 0 { // in our files, the quotes that they need would mark them as text
		return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "%s has commas both between fields and in numbers; to add to it, %s",
			first.Name, w.Advise(source.With("decimalSeparator", ",")))
	}
	return nil
}

// decimalCommasOf returns nil if no column shows a decimal comma. Otherwise all take one but those that show a point.
func decimalCommasOf(columns []column) map[string]bool {
	if !slices.ContainsFunc(columns, func(c column) bool { return c.notation == decimalComma }) {
		return nil
	}
	commas := map[string]bool{}
	for _, c := range columns {
		commas[strings.ToLower(c.Name)] = c.notation != decimalPoint
	}
	return commas
}

// checkPositions refuses columns that would be read as others, since the files are matched by position.
func checkPositions(old *file, columns []types.Field) error {
	names := old.names()
	fits := len(names) == len(columns)
	for i := 0; i < len(names) && fits; i++ {
		at := source.FindColumn(columns, names[i])
		fits = at == i || at < 0
	}
	if fits {
		return nil
	}
	return sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE", "the new rows must have the columns of %s, in its order: %s",
		old.Name, strings.Join(names, ", "))
}

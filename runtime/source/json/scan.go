package json

import (
	"context"
	"fmt"
	"slices"
	"strings"

	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/names"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (t *table) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	return t.scan(ctx, data, request, func(p *parser) textfile.Parser {
		return textfile.Respelled(p, p.Batch, data, request.Columns)
	})
}

// scan passes each worker's parser through wrap.
func (t *table) scan(ctx context.Context, data files.Data, request source.Request, wrap func(*parser) textfile.Parser) (files.Scan, error) {
	for _, c := range request.Columns {
		if c.Type.Contains(hasOtherKeys) {
			return nil, sqlerr.New("INVALID_JSON_SCHEMA_MAP_TYPE", "the column %s is %s, but the keys of a map in JSON are strings",
				types.QuoteName(c.Name), c.Type.SQL())
		}
	}
	found, err := t.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return nil, err
	}
	columnOf := func(name string) int { return source.FindColumn(request.Columns, name) }
	if data.Declared != nil && !t.ignoreCase { // as in Spark, a declared name must match in case too
		columnOf = func(name string) int {
			return slices.IndexFunc(request.Columns, func(f types.Field) bool { return f.Name == name })
		}
	}
	// Inferred fields may stand for several spellings. A compiled query may instead ask for two that differ only in case.
	ignoreCase := t.ignoreCase || t.foldsNames && data.Declared == nil && names.Check(request.Columns, "") == nil
	return textfile.NewScan(ctx, found, request, t.Recovery, func(b *textfile.Batch) textfile.Parser {
		decoder, _ := jsonfmt.NewDecoder(textfile.OptionsOf(t.options)) // newTable has checked the options
		decoder.Verbatim, decoder.IgnoreCase = true, ignoreCase
		decoder.PreferExact = ignoreCase && !t.ignoreCase
		decoder.Allow(textfile.LoneYearsIn(data, t.detect))
		values := make([][vector.Size]textfile.Span, len(request.Columns))
		return wrap(&parser{table: t, Batch: b, files: found, columns: request.Columns, request: request, decoder: decoder,
			walker: t.newWalker(&b.Arena, columnOf), values: values})
	}), nil
}

// parser reads blocks for one worker.
type parser struct {
	*table
	*textfile.Batch
	textfile.Converter
	files   []*file
	columns []types.Field
	request source.Request
	decoder *jsonfmt.Decoder

	walker     walker
	values     [][vector.Size]textfile.Span // of each column; empty where a record lacks it
	rows       int
	left       [vector.Size]vector.Row
	hasEscapes bool // anywhere in the block
	// hasRepeat says that some record had a requested member twice.
	hasRepeat bool
	// shapes, if set, has one for each column, which learns from all its values.
	shapes []*shape
}

func (p *parser) Start(file int) {
	p.walker.begin(p.files[file], p.Block)
	p.hasEscapes = strings.IndexByte(p.Text, '\\') >= 0
}

func (p *parser) Next() (int, error) {
	for column := range p.values {
		clear(p.values[column][:p.rows])
	}
	for p.rows = 0; p.rows < vector.Size; p.rows++ {
		found, fault := p.walker.next()
		if !found {
			break
		}
		p.Records[p.rows] = p.walker.record
		if fault != nil {
			if err := p.walker.reject(p.Batch, p.rows, fault); err != nil {
				return 0, err
			}
		}
		for _, m := range p.walker.members {
			span := &p.values[m.key.column][p.rows&vector.Mask]
			p.hasRepeat = p.hasRepeat || span.End != 0
			*span = m.Span
			if p.shapes != nil {
				p.walker.observe(p.shapes[m.key.column], m)
			}
		}
	}
	return p.rows, nil
}

func (p *parser) Load(column int, rows []vector.Row, into *vector.Vector) error {
	values, t := &p.values[column], into.Type
	switch {
	case t.Kind == types.StringKind:
		rows = p.plainStrings(values, rows, vector.Values[string](into))
	case t.IsNumeric(), t.Kind == types.DateKind && !p.datePattern:
		for _, i := range rows {
			text := p.Text[values[i&vector.Mask].Start:values[i&vector.Mask].End]
			if t.Kind == types.DateKind && text != "" && text[0] == '"' {
				text = text[1 : len(text)-1]
			}
			p.Texts[i&vector.Mask] = text
		}
		rows = p.Convert(rows, into)
	}
	filler, unknown := p.request.Default(p.columns[column].Name, p.File.Name)
	for _, i := range rows {
		text := p.Text[values[i].Start:values[i].End]
		switch {
		case text == "null" && t.Kind != types.VariantKind, text == "" && p.IsMalformed(i):
			into.SetCell(i, value.Null)
			continue
		case text == "" && unknown != nil:
			return unknown
		case text == "":
			into.SetCell(i, filler)
			continue
		}
		cell, fault := p.decoder.Member(&p.Context, text, t)
		into.SetCell(i, cell)
		if fault != nil {
			fault = fmt.Errorf("in column %s, %w", types.QuoteName(p.columns[column].Name), fault)
			if err := p.Reject(i, int(values[i].Start), fault); err != nil {
				return err
			}
		}
	}
	return nil
}

// StartOf implements [textfile.FieldParser].
func (p *parser) StartOf(column int, row vector.Row) int {
	return int(max(p.values[column][row].Start, p.Records[row].Start))
}

// plainStrings sets the rows that are strings with no escapes, and returns the others.
func (p *parser) plainStrings(values *[vector.Size]textfile.Span, rows []vector.Row, into *[vector.Size]string) []vector.Row {
	left := p.left[:0]
	for _, i := range rows {
		text := p.Text[values[i&vector.Mask].Start:values[i&vector.Mask].End]
		if text != "" && text[0] == '"' && (!p.hasEscapes || strings.IndexByte(text, '\\') < 0) {
			into[i&vector.Mask] = text[1 : len(text)-1]
		} else {
			left = append(left, i)
		}
	}
	return left
}

package csv

import (
	"context"

	"github.com/sqlc-go/sqlc-go/internal/base/textfmt"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// loadVariants reads each field as a scalar of the type that it looks like.
func (p *parser) loadVariants(column int, rows []vector.Row, into *vector.Vector) error {
	for _, i := range p.gather(p.fields[column], rows, &p.Texts, into) {
		v, ok := p.decoder.Read(&p.Context, p.Texts[i], types.Variant)
		into.SetCell(i, value.Cell{V: v, Null: !ok})
		if ok {
			continue
		}
		if err := p.reject(i, p.StartOf(column, i), column, &textfmt.Mismatch{Text: p.Texts[i], Type: types.Variant}); err != nil {
			return err
		}
	}
	return nil
}

// wholeTable reads each record as a row of one VARIANT, which is an object of its fields.
type wholeTable struct {
	textfile.Whole
	table *table
}

func (t wholeTable) Extension() string { return t.table.Extension() }

func (t wholeTable) Statistics(ctx context.Context, data files.Data) (source.Statistics, error) {
	return t.table.Statistics(ctx, data)
}

func (t wholeTable) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	if err := t.Check(data); err != nil {
		return nil, err
	}
	found, err := t.table.known.Get(ctx, data.Files, t.table.sniff)
	if err != nil {
		return nil, err
	}
	return textfile.NewScan(ctx, found, request, t.Recovery, func(b *textfile.Batch) textfile.Parser {
		p := &wholeParser{parser: t.table.newParser(b), files: found}
		p.decoder.Allow(textfile.LoneYearsIn(data, t.table.detect))
		return p
	}), nil
}

// wholeParser reads blocks for one worker.
type wholeParser struct {
	*parser
	files []*file
	names []string // of the fields, if the file has a header

	// recordCutter cuts a record again, since the parser keeps only as many fields as the first record has.
	recordCutter cutter
	cells        []value.Opt[string]
}

func (p *wholeParser) Start(file int) {
	f := p.files[file]
	p.begin(f, len(f.header))
	p.names, p.anyWidth = nil, !f.hasHeader
	if f.hasHeader {
		p.names = f.names()
	}
}

// Load leaves the column for malformed records NULL, for the scan to fill.
func (p *wholeParser) Load(_ int, rows []vector.Row, into *vector.Vector) error {
	for _, i := range rows {
		into.SetCell(i, value.Null)
		if into.Type.Kind != types.VariantKind {
			continue
		}
		record := p.Records[i]
		object, fault := p.decoder.ReadObject(&p.Context, p.names, p.cut(p.Text[record.Start:record.End]))
		if fault == nil {
			into.SetCell(i, value.Some(object))
		} else if err := p.Reject(i, int(record.Start), fault); err != nil {
			return err
		}
	}
	return nil
}

func (p *wholeParser) cut(record string) []value.Opt[string] {
	c := &p.recordCutter
	c.reset(p.file.dialect, record)
	_, _, _ = c.record(0) // Next has rejected a record with a fault
	p.cells = p.cells[:0]
	for i := 1; i < len(c.bounds); i++ {
		text, _ := c.field(&p.Arena, c.bounds[i-1], c.bounds[i])
		p.cells = append(p.cells, value.Opt[string]{V: text, Null: text == p.nullText})
	}
	return p.cells
}

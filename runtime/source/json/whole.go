package json

import (
	"context"
	"errors"

	jsonfmt "github.com/sqlc-go/sqlc-go/internal/base/textfmt/json"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// wholeTable reads each outermost value, which need not be an object, as a row of one VARIANT.
type wholeTable struct {
	textfile.Whole
	table *table
}

func (t wholeTable) Extension() string { return t.table.Extension() }

// sniff keeps a file that is an array in one block, since that is one record.
func (t wholeTable) sniff(ctx context.Context, listed files.File) (*file, error) {
	f, err := t.table.sniff(ctx, listed)
	if err == nil && f.array && !f.lines {
		f.Framing = func(string, int) int { return -1 }
	}
	return f, err
}

func (t wholeTable) Statistics(ctx context.Context, data files.Data) (source.Statistics, error) {
	found, err := t.table.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return source.Statistics{}, err
	}
	return textfile.Statistics(found), nil
}

func (t wholeTable) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	if err := t.Check(data); err != nil {
		return nil, err
	}
	found, err := t.table.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return nil, err
	}
	return textfile.NewScan(ctx, found, request, t.Recovery, func(b *textfile.Batch) textfile.Parser {
		return &wholeParser{Batch: b, files: found, parser: jsonfmt.Parser{Syntax: t.table.syntax, Limits: &b.Arena}}
	}), nil
}

// wholeParser reads blocks for one worker.
type wholeParser struct {
	*textfile.Batch
	files   []*file
	parser  jsonfmt.Parser
	builder variant.Builder

	lines   bool
	pos     int
	records [vector.Size]value.Cell
}

func (p *wholeParser) Start(file int) { p.lines, p.pos = p.files[file].lines, 0 }

func (p *wholeParser) Next() (int, error) {
	for row := range vector.Row(vector.Size) {
		p.pos += p.parser.SkipBlanks(p.Text[p.pos:])
		if p.pos == len(p.Text) {
			return int(row), nil
		}
		if err := p.read(row); err != nil {
			return 0, err
		}
	}
	return vector.Size, nil
}

// read converts the record at pos. After a syntax error it can go on only in a file of lines, with the next of those.
func (p *wholeParser) read(row vector.Row) error {
	start, limit := p.pos, len(p.Text)
	if end := textfile.LineEnd(p.Text, start); p.lines && end >= 0 {
		limit = end - 1
	}
	p.records[row] = value.Null
	record, err := p.parser.Parse(p.Text[start:limit])
	if fault, failed := errors.AsType[*jsonfmt.SyntaxError](err); failed {
		p.pos = limit
		p.Records[row] = textfile.Span{Start: int32(start), End: int32(limit)}
		err = errors.New("expected " + fault.Expected)
		if !p.lines {
			return p.Malformed(start+fault.Offset, err)
		}
		return p.Reject(row, start+fault.Offset, err)
	}
	if record == nil { // a comment that runs past the line
		return p.Malformed(start, errors.New("expected a value"))
	}
	_, size := record.Bounds()
	p.pos += size
	p.Records[row] = textfile.Span{Start: int32(start), End: int32(p.pos)}
	packed, err := record.AppendVariant(p.Buffer(), &p.builder)
	if err != nil {
		return p.Reject(row, start, err)
	}
	p.records[row] = value.Some(p.Keep(packed))
	return nil
}

// Load leaves the column for malformed records NULL, for the scan to fill.
func (p *wholeParser) Load(_ int, rows []vector.Row, into *vector.Vector) error {
	for _, i := range rows {
		if into.Type.Kind == types.VariantKind {
			into.SetCell(i, p.records[i])
		} else {
			into.SetCell(i, value.Null)
		}
	}
	return nil
}

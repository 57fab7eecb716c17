package serde

import (
	"context"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (f *format) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	places, needed := make([]int, len(request.Columns)), 0
	for i, column := range request.Columns {
		places[i] = source.FindColumn(data.Declared, column.Name)
		if places[i] < 0 || !data.Declared[places[i]].Type.SameShape(column.Type) {
			return nil, sqlerr.New("FAILED_READ_FILE.NO_HINT", "the table has no column %s %s", types.QuoteName(column.Name), column.Type.SQL())
		}
		needed = min(max(needed, places[i]+1), f.stored)
	}
	if err := f.check(request.Columns); err != nil {
		return nil, err
	}
	found, err := f.known.Get(ctx, data.Files, f.sniff)
	if err != nil {
		return nil, err
	}
	return textfile.NewScan(ctx, found, request, f.Recovery, func(b *textfile.Batch) textfile.Parser {
		return &parser{dialect: f.dialect, Batch: b, declared: data.Declared, places: places, needed: needed}
	}), nil
}

// parser reads blocks for one worker.
type parser struct {
	dialect
	*textfile.Batch
	textfile.Converter
	declared []types.Field
	places   []int // of the requested columns among those
	needed   int   // fields of each line

	position int
	fields   []string
	starts   [vector.Size + 1]int // of each row among the fields
	present  [vector.Size]vector.Row
}

func (p *parser) Start(int) { p.position = 0 }

func (p *parser) Next() (rows int, _ error) {
	for p.fields = p.fields[:0]; rows < vector.Size && p.position < len(p.Text); rows++ {
		end := lineEnd(p.Text, p.position)
		if end < 0 {
			end = len(p.Text)
		}
		line := strings.TrimRight(p.Text[p.position:end], "\r\n")
		p.Records[rows] = textfile.Span{Start: int32(p.position), End: int32(p.position + len(line))}
		p.fields = p.split(&p.Context, p.fields, line, p.needed)
		p.starts[rows+1], p.position = len(p.fields), end
	}
	return rows, nil
}

func (p *parser) Load(column int, rows []vector.Row, into *vector.Vector) error {
	place := p.places[column]
	t, plain := p.declared[place].Type, p.present[:0]
	for _, i := range rows {
		switch at := p.starts[i] + place; {
		case at >= p.starts[i+1]:
			into.SetCell(i, value.Null)
		case p.plain(p.fields[at]):
			p.Texts[i], plain = p.fields[at], append(plain, i)
		default:
			into.SetCell(i, p.decode(&p.Context, p.fields[at], t))
		}
	}
	for _, i := range p.Convert(plain, into) {
		into.SetCell(i, p.decode(&p.Context, p.Texts[i], t))
	}
	return nil
}

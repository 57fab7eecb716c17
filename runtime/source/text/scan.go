package text

import (
	"context"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/files"
	"github.com/sqlc-go/sqlc-go/runtime/source/internal/textfile"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func (t *table) Scan(ctx context.Context, data files.Data, request source.Request) (files.Scan, error) {
	if err := checkColumns(data.Declared); err != nil {
		return nil, err
	}
	if err := checkColumns(request.Columns); err != nil {
		return nil, err
	}
	found, err := t.known.Get(ctx, data.Files, t.sniff)
	if err != nil {
		return nil, err
	}
	return textfile.NewScan(ctx, found, request, t.Recovery, func(b *textfile.Batch) textfile.Parser {
		return &parser{table: t, Batch: b}
	}), nil
}

// cut returns the size of the first line of text, without and with its end. Both are -1 if it has no end.
func (t *table) cut(text string) (size, withEnd int) {
	if t.whole {
		return -1, -1
	}
	size, end := 0, t.lineEnd
	if end != "" {
		size = strings.Index(text, end)
	} else {
		size, end = strings.IndexAny(text, "\r\n"), "\n"
	}
	if size < 0 {
		return -1, -1
	}
	if t.lineEnd == "" && strings.HasPrefix(text[size:], "\r\n") {
		end = "\r\n"
	}
	return size, size + len(end)
}

// recordEnd is a [textfile.Framing]. An empty line is a row, so it never parts CR from LF.
func (t *table) recordEnd(text string, from int) int {
	pos := 0
	if t.lineEnd == "" { // any other end could overlap itself, and is sought from the start
		pos = from
	}
	for pos <= from {
		_, size := t.cut(text[pos:])
		if size < 0 {
			return -1
		}
		pos += size
	}
	if t.lineEnd == "" && text[pos-1:] == "\r" {
		return -1
	}
	return pos
}

// parser reads blocks for one worker.
type parser struct {
	*table
	*textfile.Batch
	pos int
}

func (p *parser) Start(int) { p.pos = 0 }

func (p *parser) Next() (rows int, _ error) {
	for ; rows < vector.Size && p.pos < len(p.Text); rows++ {
		size, withEnd := p.cut(p.Text[p.pos:])
		if size < 0 {
			size, withEnd = len(p.Text)-p.pos, len(p.Text)-p.pos
		}
		p.Records[rows] = textfile.Span{Start: int32(p.pos), End: int32(p.pos + size)}
		p.pos += withEnd
	}
	return rows, nil
}

func (p *parser) Load(_ int, rows []vector.Row, into *vector.Vector) error {
	lines := vector.Values[string](into)
	for _, i := range rows {
		lines[i] = p.Text[p.Records[i].Start:p.Records[i].End]
	}
	return nil
}

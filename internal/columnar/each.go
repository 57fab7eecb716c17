package columnar

import (
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Each passes the rows to a sink, in order, on the caller's goroutine. It is no query, so the sink may run some.
func (t *Table) Each(ctx context.Context, sink source.Sink) error {
	scan, err := t.Scan(ctx, source.Request{Columns: t.schema})
	if err != nil {
		return err
	}
	defer scan.Close()
	reader := scan.NewReader()
	defer reader.Close()
	columns := make([]*vector.Vector, len(t.schema))
	for i, field := range t.schema {
		columns[i] = vector.New(field.Type)
	}
	for split := range scan.Splits() {
		if err := readSplit(reader, split, columns, sink); err != nil {
			return err
		}
	}
	return nil
}

func readSplit(reader source.Reader, split int, columns []*vector.Vector, sink source.Sink) error {
	if err := reader.Open(split); err != nil {
		return err
	}
	for {
		count, err := reader.Next()
		if count == 0 || err != nil {
			return err
		}
		rows := vector.First(count)
		for i, column := range columns {
			if err := reader.Load(i, rows, column); err != nil {
				return err
			}
		}
		if err := sink(columns, rows); err != nil {
			return err
		}
	}
}

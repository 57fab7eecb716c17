package task

import (
	"context"

	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Output is a table that tasks write. Each gives one block, its receipt, in place of its rows.
type Output struct {
	source.Delegation
	// Columns, if set, are what the rows are converted to, as by an INSERT.
	Columns []types.Field
}

// writer writes a task's portion of an Output.
type writer struct {
	source.Portion
	sink source.Sink
	send Send
}

func newWriter(ctx context.Context, t *Task, settings fn.Settings, send Send) (*writer, error) {
	portion, err := t.Output.Begin(ctx, t.Formats, t.Number, settings.Zone)
	if err != nil {
		return nil, err
	}
	w := &writer{Portion: portion, sink: portion.Write, send: send}
	if t.Output.Columns != nil {
		w.sink = assign.Rows(ctx, t.Output.Columns, t.Query.Program.Output, settings, portion.Write)
	}
	return w, nil
}

func (w *writer) add(columns []*vector.Vector, rows []vector.Row) error { return w.sink(columns, rows) }

func (w *writer) finish() error {
	receipt, err := w.Finish()
	if err != nil {
		return err
	}
	return w.send(0, receipt)
}

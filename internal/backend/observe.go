package backend

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/sqlc-go/sqlc-go/internal/base/tally"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Observe does the work of a statement that began at some time, and tells the observer. If the work gives a result,
// the observer is told only when that is read.
func (r *Runner) Observe(ctx context.Context, text ir.Span, began time.Time, work func(context.Context) (*Result, error)) (result *Result, err error) {
	name := observe.NameOf(ctx)
	counted := ctx
	var counts *tally.Tally
	if r.Observer != nil {
		counted, counts = tally.Start(ctx, observe.Query{Name: name, SQL: sqlOf(text), Guest: r.Session.User, Start: began, Planning: time.Since(began)})
	}
	err = tally.Labelled(counted, cmp.Or(name, "unnamed"), func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	if _, isConcealed := errors.AsType[ir.Concealed](err); isConcealed && r.Session.IsConfined() {
		r.Logger.WarnContext(ctx, "a guest's statement failed", "guest", r.Session.User, "error", revealed(err))
	}
	switch {
	case counts == nil:
	case result != nil:
		result.unreported = new(atomic.Int64)
		result.unreported.Store(int64(time.Since(began)))
	default:
		r.Observer(ctx, counts.Report(revealed(err)))
	}
	return result, err
}

// sqlOf returns nothing for the step of a DataFrame, whose place is in Go.
func sqlOf(text ir.Span) string {
	if text.Source == nil || text.Source.Opaque {
		return ""
	}
	return text.Text()
}

// revealed returns the whole of an error, part of which may have been kept from a guest.
func revealed(err error) error {
	if whole, ok := errors.AsType[ir.Concealed](err); ok {
		return revealed(whole.Whole())
	}
	return err
}

func noteEngine(ctx context.Context, engine string) {
	tally.Of(ctx).Update(func(report *observe.Query) { report.Engine = engine })
}

func notePlanning(ctx context.Context, since time.Time) {
	tally.Of(ctx).Update(func(report *observe.Query) { report.Planning += time.Since(since) })
}

// counting returns a sink that adds the number of rows that it has passed on to count.
func counting(sink Sink, count *int64) Sink {
	return func(columns []*vector.Vector, rows []vector.Row) error {
		*count += int64(len(rows))
		return sink(columns, rows)
	}
}

func noteRows(ctx context.Context, count int64) {
	tally.Of(ctx).Update(func(report *observe.Query) { report.Rows += count })
}

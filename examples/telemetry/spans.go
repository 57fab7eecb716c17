package main

import (
	"cmp"
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/sqlc-go/sqlc-go/runtime/observe"
)

// spanObserver records each query as a child of the span in its caller's context. It leaves out the SQL, which may hold secrets.
func spanObserver(tracer trace.Tracer) observe.Observer {
	return func(ctx context.Context, q observe.Query) {
		_, span := tracer.Start(ctx, cmp.Or(q.Name, "query"), trace.WithTimestamp(q.Start))
		span.SetAttributes(
			attribute.Int64("db.response.returned_rows", q.Rows),
			attribute.String("sqlc.engine", q.Engine),
			attribute.Int64("sqlc.files_read", q.FilesRead),
			attribute.Int64("sqlc.peak_memory", q.PeakMemory),
		)
		if q.Err != nil {
			span.SetStatus(codes.Error, outcome(q))
		}
		span.End(trace.WithTimestamp(q.Start.Add(q.Elapsed)))
	}
}

package main

import (
	"context"
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/sqlc-go/sqlc-go/runtime/observe"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// metricObserver counts queries by their names.
func metricObserver(registry prometheus.Registerer) observe.Observer {
	metrics := promauto.With(registry)
	counter := func(name, help string) *prometheus.CounterVec {
		return metrics.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"query"})
	}
	read := counter("sqlc_read_bytes_total", "What queries read of files.")
	spilled := counter("sqlc_spilled_bytes_total", "What queries wrote to disk for want of memory.")
	seconds := metrics.NewHistogramVec(
		prometheus.HistogramOpts{Name: "sqlc_query_seconds", Help: "How long queries took."}, []string{"query", "outcome"})
	return func(_ context.Context, q observe.Query) {
		seconds.WithLabelValues(q.Name, outcome(q)).Observe(q.Elapsed.Seconds())
		read.WithLabelValues(q.Name).Add(float64(q.BytesRead))
		spilled.WithLabelValues(q.Name).Add(float64(q.SpilledBytes))
	}
}

// outcome is the class of the query's error, of which there are few. Its message could hold anything.
func outcome(q observe.Query) string {
	if q.Err == nil {
		return "ok"
	}
	if failure, ok := errors.AsType[*sqlerr.Error](q.Err); ok {
		return string(failure.Class)
	}
	return "error"
}

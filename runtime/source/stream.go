package source

import (
	"context"
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Producer gives all the rows of a stream to sink, with a vector for each requested column. It runs on a goroutine
// of its own, and must return when sink fails or ctx is done.
type Producer func(ctx context.Context, request Request, sink Sink) error

// Stream returns a table whose rows arrive in order, at the producer's own pace. A query gets each row as soon as it is
// free to take it. A statement calls produce at most once: if it has several scans, they read a temporary copy.
func Stream(schema []types.Field, produce Producer) Table { return &stream{schema, produce} }

type stream struct {
	schema  []types.Field
	produce Producer
}

func (s *stream) Schema(context.Context) ([]types.Field, error) { return s.schema, nil }

// streamRows is a guess at the size of a stream. It is large, so that a join holds its other side and lets the stream flow.
const streamRows = 1_000_000

func (*stream) Statistics(context.Context) (Statistics, error) {
	return Statistics{Rows: streamRows}, nil
}

func (s *stream) Scan(ctx context.Context, request Request) (Scan, error) {
	return &streamScan{ctx: ctx, request: request, produce: s.produce}, nil
}

func (s *stream) Snapshot(_ context.Context, planned []Request) (Snapshot, error) {
	if len(planned) == 1 {
		return &scannedOnce{stream: s}, nil
	}
	if planned == nil {
		planned = []Request{{Columns: s.schema}}
	}
	request, err := unionOf(planned)
	if err != nil {
		return nil, err
	}
	return &streamCopy{Table: s, request: request}, nil
}

// scannedOnce is the snapshot of a stream for a statement with one scan of it, which needs no copy.
type scannedOnce struct {
	*stream
	scanned OneShot
}

func (s *scannedOnce) Scan(ctx context.Context, request Request) (Scan, error) {
	if err := s.scanned.Take(); err != nil {
		return nil, err
	}
	return s.stream.Scan(ctx, request)
}

func (*scannedOnce) Close() error { return nil }

// OneShot guards rows that can be read only once, so that a second reading fails rather than find fewer.
// Its zero value has not been taken.
type OneShot struct{ taken atomic.Bool }

// Take fails unless it is the first call.
func (o *OneShot) Take() error {
	if o.taken.Swap(true) {
		return sqlerr.New("UNSUPPORTED_FEATURE.STREAM_ALREADY_READ", "the table's rows can be read only once, and a query has taken them").
			Suggest("give each query a new table, or keep the rows with CACHE TABLE or DataFrame.Cache")
	}
	return nil
}

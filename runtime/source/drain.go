package source

import (
	"cmp"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Drain gives every row of a scan to sink, in order, on the caller's goroutine. The columns are those that were requested.
func Drain(scan Scan, columns []types.Field, sink Sink) (err error) {
	reader := scan.NewReader()
	defer func() { err = cmp.Or(err, reader.Close()) }()
	vectors := VectorsFor(columns)
	for split := range scan.Splits() {
		if err := reader.Open(split); err != nil {
			return err
		}
		if err := drainSplit(reader, vectors, sink); err != nil {
			return err
		}
	}
	return nil
}

func drainSplit(reader Reader, vectors []*vector.Vector, sink Sink) error {
	for {
		n, err := reader.Next()
		if n == 0 || err != nil {
			return err
		}
		rows := vector.First(n)
		for column, v := range vectors {
			if err := reader.Load(column, rows, v); err != nil {
				return err
			}
			v.Decode(rows)
		}
		if err := sink(vectors, rows); err != nil {
			return err
		}
	}
}

// VectorsFor returns a new vector for each column.
func VectorsFor(columns []types.Field) []*vector.Vector {
	vectors := make([]*vector.Vector, len(columns))
	for i, column := range columns {
		vectors[i] = vector.New(column.Type)
	}
	return vectors
}

package source_test

import (
	"math"
	"testing"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

func TestAnIndexedScanReachesRowsBeyond32Bits(t *testing.T) {
	const rows = int64(math.MaxUint32 + 10)
	var last int64
	scan := source.Indexed(rows, func(_ int, start int64, _ []vector.Row, _ *vector.Vector) error {
		last = start
		return nil
	})
	reader := scan.NewReader()
	if err := reader.Open(scan.Splits() - 1); err != nil {
		t.Fatal(err)
	}
	n, err := reader.Next()
	if err == nil {
		err = reader.Load(0, nil, vector.New(types.BigInt))
	}
	if last+int64(n) != rows || err != nil {
		t.Errorf("the last batch is %d rows from %d: %v", n, last, err)
	}
}

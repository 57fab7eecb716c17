package arrowio_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/arrowio"
)

func Example() {
	ctx := context.Background()
	s, err := sqlcgo.Open()
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	schema := arrow.NewSchema([]arrow.Field{{Name: "units", Type: arrow.PrimitiveTypes.Int64}}, nil)
	record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(`[{"units": 3}, {"units": 5}]`))
	if err != nil {
		log.Fatal(err)
	}
	defer record.Release()

	sales := arrowio.Table(record.Schema(), record)
	defer sales.Release()
	if err := s.Register("sales", sales); err != nil {
		log.Fatal(err)
	}
	reader, err := arrowio.Export(ctx, memory.DefaultAllocator, s.SQL("SELECT units * 2 AS doubled FROM sales"))
	if err != nil {
		log.Fatal(err)
	}
	defer reader.Release()
	for reader.Next() {
		fmt.Println(reader.RecordBatch().Column(0))
	}
	if err := reader.Err(); err != nil {
		log.Fatal(err)
	}
	// Output: [6 10]
}

package tabletest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// awkward texts look like something else, or hold what a text format gives a meaning to.
var awkward = []string{
	"", " ", "x", "name", "é😀", "NA", "NULL", "#note", "007", "12", "1.50", "-1e5", "+5", " 12", "(2.5)", "TRUE", "NaN", "2024-01-02",
	"01/02/2024", "2024-01-02 03:04:05", ",", ";", "|", "\t", `"`, `""`, `\`, `\"`, "'", "\n", "\r\n", "\r", "a;b", "a, b", "{}", "\uFEFF",
	"1,234", "1,234.5", "1,5", "sep=;", "Total", "Source: us", "kg", "-", "$5", "10.200.100.100", "1.250", "a", "(2 rows)",
	"5 Mar 2024", "May 5, 2024", "inf",
}

var awkwardNames = []string{"a", "b", "Total", "2020", "1.5", "true", "sum(x, y)", "p;q", "r|s", `"t"`, "#u", "v\nw", "_c9", "sep=;", "x y", "NA", "$5"}

// Random returns a small table of awkward names and values, with many NULLs.
func Random(random *rand.Rand) Sample {
	return RandomOf(random, RandomSchema(random, types.String, types.String, types.String, types.BigInt, types.Double, types.Boolean))
}

// RandomSchema returns a few columns with awkward names, and of some of the types.
func RandomSchema(random *rand.Rand, among ...*types.Type) (schema []types.Field) {
	for _, at := range random.Perm(len(awkwardNames))[:1+random.IntN(4)] {
		schema = append(schema, Column(awkwardNames[at], among[random.IntN(len(among))]))
	}
	return schema
}

// RandomOf is [Random] for given columns.
func RandomOf(random *rand.Rand, schema []types.Field) Sample {
	s := Sample{Schema: schema, rows: vector.TableOf(schema)}
	s.rows.Len = 1 + random.IntN(5)
	for i, field := range schema {
		for range s.rows.Len {
			s.rows.Columns[i].AppendCell(randomCell(random, field.Type))
		}
	}
	return s
}

// RandomLong is [RandomOf] for one batch of many rows. A column of texts has figures, except in one late row.
func RandomLong(random *rand.Rand, schema []types.Field) Sample {
	s := Sample{Schema: schema, rows: vector.TableOf(schema)}
	s.rows.Len = vector.Size/2 + random.IntN(vector.Size/2)
	for i, field := range schema {
		usual, late := field.Type, s.rows.Len-1-random.IntN(3)
		if field.Type == types.String {
			usual = []*types.Type{types.BigInt, types.Double, types.Date, types.Boolean}[random.IntN(4)]
		}
		for row := range s.rows.Len {
			c := randomCell(random, usual)
			if row == late {
				c = randomCell(random, field.Type)
			} else if usual != field.Type && !c.Null {
				c = value.Some(string(cast.AppendString(nil, c.V, usual, time.UTC)))
			}
			s.rows.Columns[i].AppendCell(c)
		}
	}
	return s
}

func randomCell(random *rand.Rand, t *types.Type) value.Cell {
	switch {
	case random.IntN(3) == 0:
		return value.Null
	case t.Kind == types.BigIntKind:
		return value.Some(value.Pack(random.Int64N(3000) - 500))
	case t.Kind == types.DoubleKind:
		return value.Some(value.Pack(float64(random.IntN(4000)-1000) / 8))
	case t.Kind == types.BooleanKind:
		return value.Some(value.Pack(random.IntN(2) == 0))
	case t.Kind == types.DateKind:
		return value.Some(value.Pack(random.Int32N(60_000) - 20_000))
	case t.Kind == types.TimestampKind, t.Kind == types.DecimalKind:
		return value.Some(value.Pack(random.Int64N(4e15) - 1e15))
	case t.Kind == types.ArrayKind:
		return value.Some(value.ListOf(randomCell(random, t.Elem), randomCell(random, t.Elem)))
	}
	text := awkward[random.IntN(len(awkward))]
	for random.IntN(4) == 0 {
		text += awkward[random.IntN(len(awkward))]
	}
	return value.Some(text)
}

// Send gives the sample's rows to a sink.
func (s Sample) Send(sink source.Sink) error {
	rows, vectors := vector.First(s.rows.Len), make([]*vector.Vector, len(s.Schema))
	for i, column := range s.rows.Columns {
		vectors[i] = vector.New(column.Type)
		column.Load(vectors[i], rows, 0)
	}
	return sink(vectors, rows)
}

// Records returns the sample's rows; see [Records].
func (s Sample) Records() []string {
	records, _ := Records(source.Memory(s.Schema, s.rows)) // rows in memory can always be read
	return records
}

// Records returns each row of a table as its names and values, in the order of the names. Unlike [Dump], it tells NULL
// from any text, and leaves out the types, which a text format does not keep for a column of NULLs.
func Records(table source.Table) (records []string, _ error) {
	schema, err := table.Schema(context.Background())
	if err != nil {
		return nil, err
	}
	schema = slices.SortedFunc(slices.Values(schema), func(a, b types.Field) int { return strings.Compare(a.Name, b.Name) })
	return read(table, schema, 1, func(line []byte, column int, c value.Cell) []byte {
		if c.Null {
			return fmt.Appendf(line, "%q=NULL", schema[column].Name)
		}
		return fmt.Appendf(line, "%q=%q", schema[column].Name, cast.AppendOutput(nil, c, schema[column].Type, time.UTC))
	})
}

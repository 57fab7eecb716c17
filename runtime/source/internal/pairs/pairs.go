// Package pairs writes and reads tables of a number and a key, for tests of where tables are kept.
package pairs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Schema is the columns of every table.
var Schema = []types.Field{{Name: "n", Type: types.BigInt}, {Name: "k", Type: types.String}}

// Table returns a Parquet table that is partitioned by the key.
func Table(path string) source.Table {
	return parquet.Provider.Open(source.Definition{Path: path, PartitionBy: []string{"k"}})
}

// Rows returns a row of n for each key.
func Rows(n int64, keys ...string) *vector.Table {
	rows := vector.TableOf(Schema)
	for _, key := range keys {
		rows.Columns[0].AppendCell(value.Some(value.Pack(n)))
		rows.Columns[1].AppendString(key)
		rows.Len++
	}
	return rows
}

// Save writes a row of n for each key.
func Save(table source.Table, mode source.SaveMode, n int64, keys ...string) error {
	return source.Save(context.Background(), table, source.Write{Schema: Schema, Mode: mode}, Rows(n, keys...).Each)
}

// Read returns the rows as "a1 b2", sorted, or else the error.
func Read(table source.Table, filters ...source.Filter) string {
	scan, err := table.Scan(context.Background(), source.Request{Columns: Schema, Filters: filters})
	if err != nil {
		return err.Error()
	}
	defer scan.Close()
	reader := scan.NewReader()
	defer reader.Close()
	var rows []string
	for split := range scan.Splits() {
		if rows, err = readSplit(reader, split, rows); err != nil {
			return err.Error()
		}
	}
	slices.Sort(rows)
	return strings.Join(rows, " ")
}

func readSplit(reader source.Reader, split int, rows []string) ([]string, error) {
	columns := []*vector.Vector{vector.New(types.BigInt), vector.New(types.String)}
	if err := reader.Open(split); err != nil {
		return nil, err
	}
	for {
		count, err := reader.Next()
		for i := 0; i < len(columns) && count > 0 && err == nil; i++ {
			err = reader.Load(i, vector.First(count), columns[i])
		}
		if count == 0 || err != nil {
			return rows, err
		}
		for _, row := range vector.First(count) {
			rows = append(rows, fmt.Sprintf("%s%d", columns[1].Cell(row).V, columns[0].Cell(row).V.Int64()))
		}
	}
}

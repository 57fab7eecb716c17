// Package model_test has several processes use one table at once while some are killed, and checks that what they saw
// is what one process could have seen of a table in memory.
package model_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/anishathalye/porcupine"
)

// kind is what an operation does.
type kind string

const (
	read             kind = "read"
	insert           kind = "insert"
	overwrite        kind = "overwrite"
	overwriteOne     kind = "overwrite one partition"
	overwriteDynamic kind = "overwrite dynamically"
	overwriteKeeping kind = "overwrite with its own rows"
	truncate         kind = "truncate"
	create           kind = "create"
	replace          kind = "replace"
	replaceKeeping   kind = "replace with its own rows"
	drop             kind = "drop"
)

const partitions = 4

// row has the number of the operation that wrote it.
type row struct{ ID, P int }

type operation struct {
	kind      kind
	rows      []row
	partition int // of overwriteOne
	layout    int // of a new table
}

// layouts differ so that files which are read by the wrong definition give wrong rows.
var layouts = []struct{ format, columns string }{
	{"parquet", "id, p"},
	{"csv", "-1 AS extra, id, p"},
	{"csv", "id, -2 AS extra, p"},
}

// values is a query of the operation's rows.
func (o operation) values() string {
	selects := []string{"SELECT 0 AS id, 0 AS p WHERE false"}
	for _, r := range o.rows {
		selects = append(selects, fmt.Sprintf("SELECT %d, %d", r.ID, r.P))
	}
	return strings.Join(selects, " UNION ALL ")
}

func (o operation) sql() string {
	const static, dynamic = "SET spark.sql.sources.partitionOverwriteMode = static;", "SET spark.sql.sources.partitionOverwriteMode = dynamic;"
	withOwn, layout := o.values()+" UNION ALL SELECT id, p FROM t", layouts[o.layout]
	define := func(query string) string {
		return fmt.Sprintf("t USING %s PARTITIONED BY (p) AS SELECT %s FROM (%s)", layout.format, layout.columns, query)
	}
	switch o.kind {
	case read: // in two scans, which must see one version
		return "SELECT id, p FROM t WHERE p < 2 UNION ALL SELECT id, p FROM t WHERE p >= 2"
	case insert:
		return "INSERT INTO t (id, p) " + o.values()
	case overwrite:
		return static + "INSERT OVERWRITE t (id, p) " + o.values()
	case overwriteOne:
		return fmt.Sprintf("INSERT OVERWRITE t PARTITION (p = %d) (id) SELECT id FROM (%s)", o.partition, o.values())
	case overwriteDynamic:
		return dynamic + "INSERT OVERWRITE t (id, p) " + o.values()
	case overwriteKeeping:
		return static + "INSERT OVERWRITE t (id, p) " + withOwn
	case truncate:
		return "TRUNCATE TABLE t"
	case create:
		return "CREATE TABLE " + define(o.values())
	case replace:
		return "CREATE OR REPLACE TABLE " + define(o.values())
	case replaceKeeping:
		return "CREATE OR REPLACE TABLE " + define(withOwn)
	default:
		return "DROP TABLE IF EXISTS t"
	}
}

// outcome is how an operation ended.
type outcome struct {
	Rows         []row
	Class, Error string
	killed       bool
}

// state is the table. Its rows are sorted.
type state struct {
	exists bool
	rows   []row
}

func sorted(rows ...[]row) []row {
	return slices.SortedFunc(slices.Values(slices.Concat(rows...)), func(a, b row) int { return (a.ID-b.ID)*partitions + a.P - b.P })
}

func (s state) equal(other state) bool {
	return s.exists == other.exists && slices.Equal(s.rows, other.rows)
}

// after returns the table after an operation, or the class of the error that the operation must give.
func (s state) after(o operation) (_ state, refusal string) {
	outside := func(replaced func(p int) bool) []row {
		return slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return replaced(r.P) })
	}
	switch {
	case o.kind == drop:
		return state{}, ""
	case o.kind == create && s.exists:
		return s, "TABLE_OR_VIEW_ALREADY_EXISTS"
	case o.kind == create || o.kind == replace:
		return state{true, sorted(o.rows)}, ""
	case !s.exists:
		return s, "TABLE_OR_VIEW_NOT_FOUND"
	case o.kind == overwrite || o.kind == truncate:
		return state{true, sorted(o.rows)}, ""
	case o.kind == overwriteOne:
		return state{true, sorted(o.rows, outside(func(p int) bool { return p == o.partition }))}, ""
	case o.kind == overwriteDynamic:
		filled := func(p int) bool { return slices.ContainsFunc(o.rows, func(r row) bool { return r.P == p }) }
		return state{true, sorted(o.rows, outside(filled))}, ""
	default:
		return state{true, sorted(o.rows, s.rows)}, ""
	}
}

// lostRace reports whether an operation gave way to another, and so must have changed nothing.
func (o outcome) lostRace() bool {
	return o.Class == "CONCURRENT_WRITE" || strings.Contains(o.Error, "it changed while the query ran")
}

// step returns the states in which an operation with that outcome can leave the table. There are none if it cannot have had it.
func (s state) step(o operation, got outcome) []state {
	next, refusal := s.after(o)
	switch {
	case got.killed:
		return []state{s, next}
	case got.lostRace():
		return []state{s}
	case got.Class != refusal, o.kind == read && refusal == "" && !slices.Equal(sorted(got.Rows), s.rows):
		return nil
	default:
		return []state{next}
	}
}

// modelFrom returns the model of a table that starts in a state.
func modelFrom(start state) porcupine.Model {
	model := porcupine.NondeterministicModel{
		Init: func() []any { return []any{start} },
		Step: func(s, input, output any) (next []any) {
			for _, after := range s.(state).step(input.(operation), output.(outcome)) {
				next = append(next, after)
			}
			return next
		},
		Equal: func(a, b any) bool { return a.(state).equal(b.(state)) },
	}
	return model.ToModel()
}

package group

import (
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/join"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// In a group-join, the probe that finds a row's match has found its group too (Moerkotte and Neumann, "Accelerating
// Queries with Group-By and Join by Groupjoin"). The keys are neither hashed nor copied: they stay in the join's table.

// matchKey is the only key of a group-join.
var matchKey = []*types.Type{types.Int}

// tryGroupJoin makes t one, if the join's table has turned out to be in memory and to have unique keys.
func (t *Table) tryGroupJoin(joined *join.Table) {
	if joined != nil && joined.IsUnique() {
		t.joined = joined.IndexedRows()
		t.Keys = matchKey
	}
}

// IsGroupJoin reports whether the keys stay in a join's table.
func (t *Table) IsGroupJoin() bool { return t.joined != nil }

func (t *Table) readGroupJoin() (run.Input, error) {
	in, err := t.readGroups()
	byMatch := in.NewReader
	in.NewReader = func(w *run.Worker) source.Reader {
		return &groupJoinReader{Reader: byMatch(w), joined: t.joined, columns: t.Join.Columns, matches: vector.New(types.Int)}
	}
	return in, err
}

// groupJoinReader gives each group the columns of its match, in place of the number of that.
type groupJoinReader struct {
	source.Reader
	joined  *join.IndexedRows
	columns []int
	matches *vector.Vector
}

func (r *groupJoinReader) Next() (int, error) {
	n, err := r.Reader.Next()
	if err != nil || n == 0 {
		return 0, err
	}
	return n, r.Reader.Load(0, vector.First(n), r.matches)
}

func (r *groupJoinReader) Load(column int, rows []vector.Row, into *vector.Vector) error {
	if column >= len(r.columns) {
		return r.Reader.Load(column-len(r.columns)+len(matchKey), rows, into)
	}
	r.joined.GatherColumn(r.columns[column], into, rows, vector.Values[int32](r.matches))
	return nil
}

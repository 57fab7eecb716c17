// Package leaders turns away, before a sort, the rows that cannot be among the first few of their partition.
package leaders

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// Board remembers the least keys of each partition. When it is full it starts afresh or, if it has dropped few rows, gives up.
type Board struct {
	partitionBy, orderBy []program.SortKey
	top                  int

	partitions *keys.Groups // nil if there is just one
	// least has top prefixes for each partition, in descending order.
	least      []prefix
	seen, kept int
	givenUp    bool

	by   []*vector.Vector
	ids  keys.IDs
	key  []byte
	rows []vector.Row
}

// prefix is the start of a normalized key. A greater prefix means a greater key.
type prefix [3]uint64

const (
	prefixBytes = 24
	maxBytes    = 4 << 20
)

var vacant = prefix{math.MaxUint64, math.MaxUint64, math.MaxUint64}

func (a *prefix) less(b *prefix) bool {
	return a[0] < b[0] || a[0] == b[0] && (a[1] < b[1] || a[1] == b[1] && a[2] < b[2])
}

// New returns the board for one worker of a sorter that has Leaders.
func New(sorter program.Sorter) *Board {
	b := &Board{partitionBy: sorter.Keys[:sorter.Partitions], orderBy: sorter.Keys[sorter.Partitions:], top: sorter.Leaders}
	var keyTypes []*types.Type
	for _, key := range b.partitionBy {
		keyTypes = append(keyTypes, sorter.Columns[key.Column])
	}
	if keyTypes != nil {
		b.partitions = keys.NewGroups(keyTypes)
	}
	return b
}

// Keep returns the rows that may be among the first of their partition, or tie with the last of those.
func (b *Board) Keep(s *keys.Scratch, columns []*vector.Vector, rows []vector.Row) []vector.Row {
	if b.givenUp {
		return rows
	}
	b.findPartitions(s, columns, rows)
	b.rows = b.rows[:0]
	for _, row := range rows {
		start := int(b.ids[row]) * b.top
		if start >= len(b.least) || admit(b.least[start:start+b.top], b.prefixOf(columns, row)) {
			b.rows = append(b.rows, row)
		}
	}
	b.seen, b.kept = b.seen+len(rows), b.kept+len(b.rows)
	if b.partitions != nil && b.partitions.Keys.Len*b.top*prefixBytes+b.partitions.Keys.Size() > maxBytes {
		b.restart()
	}
	return b.rows
}

func (b *Board) findPartitions(s *keys.Scratch, columns []*vector.Vector, rows []vector.Row) {
	count := 1
	if b.partitions != nil {
		b.by = b.by[:0]
		for _, key := range b.partitionBy {
			b.by = append(b.by, columns[key.Column])
		}
		b.partitions.Add(s, b.by, nil, rows, &b.ids)
		count = min(b.partitions.Keys.Len, maxBytes/prefixBytes/b.top)
	}
	for len(b.least) < count*b.top {
		b.least = append(b.least, vacant)
	}
}

func (b *Board) prefixOf(columns []*vector.Vector, row vector.Row) prefix {
	var padded [prefixBytes]byte
	b.key = order.AppendRow(b.key[:0], columns, row, b.orderBy)
	copy(padded[:], b.key)
	return prefix{binary.BigEndian.Uint64(padded[:]), binary.BigEndian.Uint64(padded[8:]), binary.BigEndian.Uint64(padded[16:])}
}

// admit reports whether p is no greater than the greatest of least, and lets it take that one's place.
func admit(least []prefix, p prefix) bool {
	if least[0].less(&p) {
		return false
	}
	greater, _ := slices.BinarySearchFunc(least[1:], p, func(other, p prefix) int { return slices.Compare(p[:], other[:]) })
	copy(least, least[1:1+greater])
	least[greater] = p
	return true
}

func (b *Board) restart() {
	if b.kept > b.seen/2 {
		b.givenUp, b.partitions, b.least = true, nil, nil
		return
	}
	b.partitions.Reset()
	b.least, b.seen, b.kept = b.least[:0], 0, 0
}

package columnar

import (
	"strings"
	"sync"

	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// column is what the blocks of one column share while the table is built. Its methods may be called at once.
type column struct {
	store    *store
	children []*column

	mutex      sync.Mutex
	statistics source.ColumnStatistics
	distinct   sketch
	// Blocks add to one dictionary until it is full, so that what a query learns about a code serves it for many blocks.
	dictionary *vector.Dictionary
	codes      map[string]int64
}

func newColumn(t *types.Type, in *store) *column {
	c := &column{store: in}
	for _, child := range childTypes(t) {
		c.children = append(c.children, newColumn(child, in))
	}
	return c
}

const (
	maxEntries = 1 << 16
	// What a string costs besides its bytes: in a dictionary, and in a chunk, as an offset or a code.
	entryCost = 8
	rowCost   = 2
)

// codesOf appends the code of each of a block's distinct strings, which are given by their rows, and returns their dictionary.
// That is nil if it would not save a fifth, or if there is no memory for it.
func (c *column) codesOf(block *vector.Column, distinct []int32, codes []int64) (*vector.Dictionary, []int64) {
	plainSize := rowCost*block.Len() + stringBytes(block)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	added, size := c.missing(block, distinct)
	if c.dictionary == nil || len(c.codes)+added > maxEntries {
		c.dictionary = &vector.Dictionary{Entries: vector.NewColumn(block.Type)}
		c.codes = map[string]int64{}
		_, size = c.missing(block, distinct)
	}
	codeSize := frame(block.Len(), 0, int64(len(c.codes)+added-1)).size()
	if 5*(size+codeSize) > 4*plainSize || !c.store.reserve(2*size) { // the entries' column grows by doubling
		return nil, codes
	}
	for _, row := range distinct {
		s := block.String(int(row))
		code, known := c.codes[s]
		if !known {
			code = int64(len(c.codes))
			c.dictionary.Entries.AppendString(s)
			c.codes[strings.Clone(s)] = code
		}
		codes = append(codes, code)
	}
	return c.dictionary, codes
}

// stringBytes is [vector.Column.DataSize], but exact for codes too.
func stringBytes(block *vector.Column) (size int) {
	if block.Dictionary() == nil {
		return block.DataSize()
	}
	for i := range block.Len() {
		if !block.IsNull(i) {
			size += len(block.String(i))
		}
	}
	return size
}

// missing returns how many of the strings are not in the dictionary, and the bytes that they would add to it.
func (c *column) missing(block *vector.Column, distinct []int32) (count, size int) {
	for _, row := range distinct {
		s := block.String(int(row))
		if _, known := c.codes[s]; !known {
			count++
			size = size + len(s) + entryCost
		}
	}
	return count, size
}

// observe adds a block to the statistics, given a hash of each of its distinct values.
func (c *column) observe(t *types.Type, hashes []uint64, bounds source.Bounds) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, hash := range hashes {
		c.distinct.add(hash)
	}
	s := &c.statistics
	s.Nulls += bounds.Nulls
	if !bounds.HasRange {
		return
	}
	if !s.HasRange || value.Compare(bounds.Min, s.Min, t) < 0 {
		s.Min = bounds.Min
	}
	if !s.HasRange || value.Compare(bounds.Max, s.Max, t) > 0 {
		s.Max = bounds.Max
	}
	s.HasRange = true
}

// summary returns the statistics of the whole column. An estimate that is close to the most values that there can be
// is taken to be that, so that keys are seen as keys.
func (c *column) summary(rows int64, integer bool) source.ColumnStatistics {
	s := c.statistics
	most := rows - s.Nulls
	if integer && s.HasRange {
		most = int64(min(uint64(s.Max.Int64()-s.Min.Int64()), uint64(most-1))) + 1
	}
	s.Distinct = c.distinct.estimate()
	if float64(s.Distinct) >= (1-sketchError)*float64(most) {
		s.Distinct = most
	}
	return s
}

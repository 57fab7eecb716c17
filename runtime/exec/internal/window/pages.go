package window

import (
	"math/bits"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/spill"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/run"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/sorting"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// A window reads its sorted rows through a few pages. Every bound of a frame only moves forward, so that is enough
// for a partition of any size, in memory or on disk.
const (
	maxPageLog  = 13
	maxPageSize = 1 << maxPageLog
	pageBytes   = 1 << 20 // of rows that are read from disk, roughly
	cachedPages = 8
)

// pagedRows is sorted rows that workers share.
type pagedRows struct {
	sorter  *sorting.Sorter
	count   int
	pageLog int
	memory  sorting.Sorted
	blocks  []spill.Block // a page each, if the rows are on disk
	// partitions, if known, has the partition of each row of memory, and ends where each ends in its order.
	partitions, ends []int32
}

func (p *pagedRows) pageSize() int { return 1 << p.pageLog }

// inPage returns the place of row i in its page.
func (p *pagedRows) inPage(i int) int { return i & (p.pageSize() - 1) }

// sortIntoPages sorts all the rows together.
func sortIntoPages(s *sorting.Sorter) (*pagedRows, error) {
	if s.Spilled() {
		return writePages(s)
	}
	rows, err := s.InMemory()
	return &pagedRows{sorter: s, count: len(rows.Order), pageLog: maxPageLog, memory: rows}, err
}

// writePages merges the sorted runs into a block for each page.
func writePages(s *sorting.Sorter) (*pagedRows, error) {
	merger, err := s.Merge()
	if err != nil {
		return nil, err
	}
	all := &pagedRows{sorter: s, pageLog: pageLogFor(merger.Blocks())}
	page := vector.NewTable(s.Types)
	for {
		n, err := merger.Next()
		if err := run.FirstError(err, s.Run.Err()); err != nil {
			return nil, err
		}
		if n == 0 {
			return all, all.write(page)
		}
		for i := range n {
			merger.CopyRow(page, i)
			if page.Len < all.pageSize() {
				continue
			}
			if err := all.write(page); err != nil {
				return nil, err
			}
		}
		if page.Len > 1 {
			if err := s.Run.Memory.Admit("a page of a window's rows that are far wider than the rest", int64(page.Used())); err != nil {
				return nil, err
			}
		}
	}
}

// write moves a page to disk, unless it is empty.
func (p *pagedRows) write(page *vector.Table) error {
	if page.Len == 0 {
		return nil
	}
	block, err := p.sorter.File.Write(page)
	p.blocks = append(p.blocks, block)
	p.count += page.Len
	page.Reset()
	return err
}

// pageLogFor suits pages to the widest rows of some blocks, as far as that leaves them few, and else to the average row.
func pageLogFor(blocks []spill.Block) int {
	const fewPages = 4096
	bytes, rows, widest := 0, 1, 1
	for _, block := range blocks {
		bytes += block.Size
		rows += block.Rows
		widest = max(widest, block.Size/block.Rows)
	}
	return min(bits.Len(uint(min(max(pageBytes/widest, rows/fewPages), pageBytes/(bytes/rows+1))/2)), maxPageLog)
}

// page is some rows in order.
type page struct {
	sorting.Sorted
	number int
}

// pager is one worker's view of the rows.
type pager struct {
	*pagedRows
	recent []*page // the latest first
	prefix []byte
}

var inOrder = func() (order [maxPageSize]int32) {
	for i := range order {
		order[i] = int32(i)
	}
	return order
}()

// page returns the page that holds row i. A page that cannot be read ends the query by a panic.
func (p *pager) page(i int) *page {
	number := i >> p.pageLog
	if len(p.recent) > 0 && p.recent[0].number == number {
		return p.recent[0]
	}
	at := slices.IndexFunc(p.recent, func(known *page) bool { return known.number == number })
	if at < 0 {
		at = min(len(p.recent), cachedPages-1)
		p.recent = append(p.recent[:at], p.fetch(number))
	}
	return moveToFront(p.recent, at)
}

func moveToFront[T any](recent []T, at int) T {
	found := recent[at]
	copy(recent[1:], recent[:at])
	recent[0] = found
	return found
}

func (p *pager) fetch(number int) *page {
	p.sorter.Run.Checkpoint()
	if p.blocks == nil {
		return &page{Sorted: sorting.Sorted{Table: p.memory.Table, Order: p.memory.Order[number<<p.pageLog : min((number+1)<<p.pageLog, p.count)]}, number: number}
	}
	rows := vector.NewTable(p.sorter.Types)
	if err := p.sorter.File.Read(p.blocks[number], rows); err != nil {
		panic(err)
	}
	return &page{Sorted: sorting.Sorted{Table: rows, Order: inOrder[:rows.Len]}, number: number}
}

func (p *pager) cell(column, i int) value.Cell {
	page := p.page(i)
	return page.Columns[column].Cell(int(page.Order[p.inPage(i)]))
}

func (p *pager) key(i int) string { return string(p.cell(len(p.sorter.Columns), i).V) }

// peersEnd returns the end of the rows that sort equal to row i, in a partition that has the given end.
func (p *pager) peersEnd(i, end int) int {
	if p.blocks != nil {
		key := p.key(i)
		return order.Gallop(i+1, end, func(j int) bool { return p.key(j) != key })
	}
	next := i + 1
	for next < end && p.memory.Ties[next] {
		next++
	}
	return next
}

// partitionEnd returns the end of the partition that row i is in.
func (p *pager) partitionEnd(i int) int {
	if p.sorter.Partitions == 0 {
		return p.count
	}
	if p.partitions != nil {
		return int(p.ends[p.partitions[p.memory.Order[i]]])
	}
	p.prefix = p.prefix[:0]
	for _, key := range p.sorter.Keys[:p.sorter.Partitions] {
		p.prefix = order.AppendKey(p.prefix, p.cell(key.Column, i), p.sorter.Columns[key.Column], key)
	}
	return order.Gallop(i+1, p.count, func(j int) bool {
		key := p.key(j)
		return len(key) < len(p.prefix) || key[:len(p.prefix)] != string(p.prefix)
	})
}

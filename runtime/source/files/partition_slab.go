package files

import (
	"encoding/binary"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/internal/order"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// slab is some rows of a write as they came, and what routing finds out about them.
type slab struct {
	*router
	rows, run *vector.Table

	folders []string
	groups  []group // in the order of the run
	groupOf []int32 // by row
	order   []int32 // the rows of the run

	// These give the numbers of folders.
	byKey, byName map[string]int32
	byCode        []int32 // of a dictionary; one more than the number, or 0
	key           []byte
	cells         []value.Cell
}

// group is the rows of a slab that go to one bucket.
type group struct {
	folder, bucket int
	end            int // in the run
}

// size counts what routing needs for each row too, which may be more than a narrow row itself.
func (s *slab) size() int { return s.rows.Used() + 8*s.rows.Len }

// route moves the rows to the run, those of each group together.
func (s *slab) route() error {
	if err := s.groupByFolder(); err != nil {
		return err
	}
	if s.buckets > 0 {
		s.groupByBucket()
	}
	columns := slices.Clip(s.rows.Columns[:len(s.writer.stored)])
	var sorted []int32
	if s.sorts() {
		keys := s.normalizedKeys()
		all, err := order.Sort(keys, inTurn, func() {})
		if err != nil {
			return err
		}
		sorted = all.Rows
		columns = append(columns, keys)
	}
	s.orderByGroup(sorted)
	reserveLike(s.run, columns)
	s.run.AppendRows(&vector.Table{Columns: columns}, s.order)
	s.rows.Recycle()
	return nil
}

// reserveLike gives a new run an eighth more room than it needs. It would otherwise double when it is next filled with a few more bytes.
func reserveLike(run *vector.Table, columns []*vector.Column) {
	for i, from := range columns {
		if to := run.Columns[i]; from.Dictionary() == nil && to.Size() < from.DataSize() {
			to.Reserve(from.Len()+from.Len()/8, from.DataSize()+from.DataSize()/8)
		}
	}
}

func (s *slab) groupByFolder() (err error) {
	s.folders = s.folders[:0]
	s.groups = s.groups[:0]
	s.groupOf = zeroed(s.groupOf, s.rows.Len)
	s.byKey = map[string]int32{}
	s.byName = map[string]int32{}
	columns := s.rows.Columns[len(s.writer.stored):]
	if len(columns) == 1 && columns[0].Dictionary() != nil {
		return s.groupByCode(columns)
	}
	for row := 0; row < s.rows.Len && err == nil; row++ {
		s.groupOf[row], err = s.folderOf(columns, row)
	}
	return err
}

// groupByCode looks up each entry of the only partition column's dictionary once.
func (s *slab) groupByCode(columns []*vector.Column) error {
	only := columns[0]
	s.byCode = zeroed(s.byCode, only.Dictionary().Entries.Len()+1)
	for row, code := range vector.Slice[int32](only) {
		known := &s.byCode[code+1]
		if only.IsNull(row) {
			known = &s.byCode[0]
		}
		if *known == 0 {
			number, err := s.folderOf(columns, row)
			if err != nil {
				return err
			}
			*known = number + 1
		}
		s.groupOf[row] = *known - 1
	}
	return nil
}

// folderOf returns the number of a row's folder, which is also that of a group. Different values, such as two NaNs, may share one.
func (s *slab) folderOf(columns []*vector.Column, row int) (int32, error) {
	s.key = s.key[:0]
	s.cells = s.cells[:0]
	for _, column := range columns {
		c := column.Cell(row)
		s.key = append(binary.AppendUvarint(s.key, uint64(len(c.V))), c.V...)
		s.cells = append(s.cells, c)
	}
	if number, known := s.byKey[string(s.key)]; known {
		return number, nil
	}
	if err := s.checkReadBack(s.cells); err != nil {
		return 0, err
	}
	dir, err := s.folder(s.cells)
	if err != nil {
		return 0, err
	}
	number, known := s.byName[dir]
	if !known {
		number = int32(len(s.folders))
		s.byName[dir] = number
		s.folders = append(s.folders, dir)
		s.groups = append(s.groups, group{folder: int(number)})
	}
	s.byKey[string(s.key)] = number
	return number, nil
}

// groupByBucket divides the groups, which so far are whole folders.
func (s *slab) groupByBucket() {
	var cx fn.Context
	numbers := map[[2]int32]int32{}
	s.groups = s.groups[:0]
	for row, folder := range s.groupOf {
		bucket := s.bucketOfRow(&cx, s.rows, row)
		number, known := numbers[[2]int32{folder, bucket}]
		if !known {
			number = int32(len(s.groups))
			numbers[[2]int32{folder, bucket}] = number
			s.groups = append(s.groups, group{folder: int(folder), bucket: int(bucket)})
		}
		s.groupOf[row] = number
	}
}

func (s *slab) normalizedKeys() *vector.Column {
	keys := vector.NewColumn(s.runTypes[len(s.runTypes)-1])
	for start, columns := range s.rows.Batches() {
		order.AppendKeys(keys, columns, vector.First(min(vector.Size, s.rows.Len-start)), s.sortKeys)
	}
	return keys
}

// orderByGroup is a counting sort. Within a group it keeps the order of sorted or, if that is nil, of the slab.
func (s *slab) orderByGroup(sorted []int32) {
	for _, number := range s.groupOf {
		s.groups[number].end++
	}
	start := 0
	for i, g := range s.groups {
		s.groups[i].end = start
		start += g.end
	}
	s.order = zeroed(s.order, len(s.groupOf))
	for i := range s.groupOf {
		row := int32(i)
		if sorted != nil {
			row = sorted[i]
		}
		g := &s.groups[s.groupOf[row]]
		s.order[g.end] = row
		g.end++
	}
}

func inTurn(n int, task func(i int) error) (err error) {
	for i := 0; i < n && err == nil; i++ {
		err = task(i)
	}
	return err
}

func zeroed(numbers []int32, n int) []int32 {
	numbers = slices.Grow(numbers[:0], n)[:n]
	clear(numbers)
	return numbers
}

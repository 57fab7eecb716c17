package files

import (
	"encoding/binary"
	"maps"
	"os"
	"slices"

	"github.com/sqlc-go/sqlc-go/internal/base/folder"
	"github.com/sqlc-go/sqlc-go/internal/base/memory"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// maxHeld is how many bytes a partitioned write keeps in memory, of which half is room to grow, if the budget allows.
var maxHeld = 96 << 20

// partitioner sorts rows into partitions, through a scratch file if they are many. The partitions are then written one
// after another, so each gets one file, and neither memory nor open files grow with their number.
type partitioner struct {
	writer  *Writer
	columns []types.Field
	places  []int // of the columns in a batch

	byKey, byFolder map[string]*partition
	key             []byte
	cells           []value.Cell
	touched         []*partition

	// held counts the memory of the partitions, and used the part of it that their rows take.
	held, used int
	encoded    []byte
	scratch    *os.File
	size       int64
}

type partition struct {
	selected []vector.Row // of the current batch
	rows     *vector.Table
	spilled  []extent
}

type extent struct{ offset, size int64 }

func newPartitioner(w *Writer) *partitioner {
	p := &partitioner{writer: w, byKey: map[string]*partition{}, byFolder: map[string]*partition{}}
	for _, name := range w.partitionBy {
		at := source.FindColumn(w.Description.Schema, name)
		p.columns, p.places = append(p.columns, types.Field{Name: name, Type: w.Description.Schema[at].Type}), append(p.places, at)
	}
	return p
}

// folder returns the path of a partition from the table, with a slash at its end.
func (p *partitioner) folder(values []value.Cell) (dir string, _ error) {
	for i, column := range p.columns {
		name, err := partitionFolder(column, values[i], p.writer.Description.Zone)
		if err != nil {
			return "", err
		}
		if len(name) > folder.MaxName && p.writer.table.location.Local() {
			return "", sqlerr.New("INVALID_PARTITION_VALUE", "a value of %s makes a folder's name of %d bytes, and the most is %d: %.40q...",
				types.QuoteName(column.Name), len(name), folder.MaxName, name)
		}
		dir += name + "/"
	}
	return dir, nil
}

func (p *partitioner) partitionOf(columns []*vector.Vector, row vector.Row) (*partition, error) {
	p.key, p.cells = p.key[:0], p.cells[:0]
	for _, at := range p.places {
		c := columns[at].Cell(row)
		p.key, p.cells = append(binary.AppendUvarint(p.key, uint64(len(c.V))), c.V...), append(p.cells, c)
	}
	if known := p.byKey[string(p.key)]; known != nil {
		return known, nil
	}
	if err := p.checkReadBack(); err != nil {
		return nil, err
	}
	dir, err := p.folder(p.cells)
	if err != nil {
		return nil, err
	}
	if p.byFolder[dir] == nil {
		p.byFolder[dir] = &partition{}
	}
	p.byKey[string(p.key)] = p.byFolder[dir]
	return p.byFolder[dir], nil
}

// checkReadBack refuses the values of a new partition if its folder's name would stand for others.
func (p *partitioner) checkReadBack() error {
	for i, c := range p.cells {
		column := p.writer.Description.Schema[p.places[i]]
		if !c.Null && c.V == "" && !column.Nullable {
			return sqlerr.New("INVALID_PARTITION_VALUE", "%s is NOT NULL, and an empty string in a partition column is read as NULL", types.QuoteName(column.Name))
		}
		if c.Null || column.Type.Kind != types.TimestampKind {
			continue
		}
		text := string(cast.AppendString(nil, c.V, column.Type, p.writer.Description.Zone))
		if read, _ := PartitionValue(text, column, p.writer.Description.Zone); read.V != c.V {
			return sqlerr.New("INVALID_PARTITION_VALUE", "the clocks of %s show %s twice, so a folder of that name cannot stand for the later time",
				p.writer.Description.Zone, text).Suggest("partition by a DATE, or write and read the table in UTC")
		}
	}
	return nil
}

// add takes a batch, of whose columns those in stored go into the files.
func (p *partitioner) add(columns, stored []*vector.Vector, rows []vector.Row) error {
	p.touched = p.touched[:0]
	for _, row := range rows {
		part, err := p.partitionOf(columns, row)
		if err != nil {
			return err
		}
		if part.selected = append(part.selected, row); len(part.selected) == 1 {
			p.touched = append(p.touched, part)
		}
	}
	for _, part := range p.touched {
		if part.rows == nil {
			part.rows = vector.TableOf(p.writer.stored)
		}
		p.held -= part.rows.Size()
		p.used -= part.rows.Used()
		part.rows.Append(stored, part.selected)
		p.held += part.rows.Size()
		p.used += part.rows.Used()
		part.selected = part.selected[:0]
	}
	held := int64(p.held)
	mustFree := p.held > maxHeld || held > memory.Of(p.writer.ctx).Cap(held)
	if mustFree || p.used > maxHeld/2 {
		return p.spill(mustFree)
	}
	return nil
}

// spill moves all rows to the scratch file. Unless told to free it, the partitions keep their memory for the next.
func (p *partitioner) spill(free bool) (err error) {
	if p.scratch == nil {
		if p.scratch, err = os.CreateTemp(p.writer.scratchDir(), "sqlc-go-partitions-"); err != nil {
			return err
		}
		_ = os.Remove(p.scratch.Name()) // where an open file can be removed, a killed process leaves nothing
	}
	for _, part := range p.byFolder {
		if err := p.spillOne(part); err != nil {
			return err
		}
		if free {
			part.rows = nil
		}
	}
	p.used = 0
	if free {
		p.held = 0
	}
	return nil
}

func (p *partitioner) spillOne(part *partition) (err error) {
	if part.rows == nil || part.rows.Len == 0 {
		return nil
	}
	p.encoded, err = part.rows.AppendBinary(p.encoded[:0])
	if err != nil {
		return err
	}
	if _, err := p.scratch.Write(p.encoded); err != nil {
		return err
	}
	part.rows.Reset()
	part.spilled = append(part.spilled, extent{p.size, int64(len(p.encoded))})
	p.size += int64(len(p.encoded))
	return nil
}

// drain writes every partition.
func (p *partitioner) drain(to *output) error {
	for _, dir := range slices.Sorted(maps.Keys(p.byFolder)) {
		to.dir = dir
		if err := p.drainOne(p.byFolder[dir], to); err != nil {
			return err
		}
		if err := to.finish(); err != nil {
			return err
		}
	}
	return nil
}

func (p *partitioner) drainOne(part *partition, to *output) error {
	rows := vector.TableOf(p.writer.stored)
	for _, e := range part.spilled {
		p.encoded = slices.Grow(p.encoded[:0], int(e.size))[:e.size]
		if _, err := p.scratch.ReadAt(p.encoded, e.offset); err != nil {
			return err
		}
		if err := rows.UnmarshalBinary(p.encoded); err != nil {
			return err
		}
		if err := rows.Each(to.write); err != nil {
			return err
		}
		if err := p.writer.ctx.Err(); err != nil {
			return err
		}
	}
	rows, part.rows = part.rows, nil
	if rows == nil {
		return nil
	}
	return rows.Each(to.write)
}

func (p *partitioner) close() {
	if p.scratch != nil {
		_ = p.scratch.Close() // its content no longer matters
		_ = os.Remove(p.scratch.Name())
	}
}

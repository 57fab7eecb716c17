package vector

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"unsafe"
)

// AppendBinary appends the rows in a form that only the same build reads back: it is for pipes and temporary files.
func (t *Table) AppendBinary(buf []byte) ([]byte, error) {
	buf = binary.AppendUvarint(buf, uint64(t.Len))
	for _, c := range t.Columns {
		buf = append(binary.AppendUvarint(buf, uint64(len(c.nulls))), boolBytes(c.nulls)...)
		for i := 0; i < c.length && c.Type.Layout().Width() == 0; i++ {
			buf = binary.AppendUvarint(buf, uint64(len(c.String(i))))
		}
		if c.dictionary == nil {
			buf = append(buf, c.data...)
			continue
		}
		for i := range c.length {
			buf = append(buf, c.String(i)...)
		}
	}
	return buf, nil
}

func boolBytes(flags []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
}

var errDamaged = errors.New("stored rows are damaged")

// UnmarshalBinary replaces the rows by those that AppendBinary wrote for a table of the same types.
func (t *Table) UnmarshalBinary(data []byte) error {
	t.Reset()
	in := decoder{rest: data}
	t.Len = in.number(math.MaxInt32)
	for _, c := range t.Columns {
		c.flatten()
		for _, flag := range in.bytes(in.number(t.Len)) {
			c.nulls = append(c.nulls, flag != 0)
		}
		size := t.Len * c.Type.Layout().Width()
		if c.Type.Layout().Width() == 0 {
			c.bounds = slices.Grow(c.bounds, min(t.Len, len(in.rest)))
			for i := 0; i < t.Len && !in.failed; i++ {
				size += in.number(len(in.rest))
				c.bounds = append(c.bounds, size)
			}
		}
		values := in.bytes(size)
		c.data, c.length = grow(c, c.data, len(values)), t.Len
		copy(c.data, values)
	}
	if in.failed || len(in.rest) > 0 {
		t.Reset()
		return errDamaged
	}
	return nil
}

type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) number(limit int) int {
	n, size := binary.Uvarint(d.rest)
	if d.failed = d.failed || size <= 0 || n > uint64(limit); d.failed {
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

func (d *decoder) bytes(n int) (taken []byte) {
	if d.failed = d.failed || n > len(d.rest); !d.failed {
		taken, d.rest = d.rest[:n], d.rest[n:]
	}
	return taken
}

package value

import "encoding/binary"

// Cells is a column of cells, end to end, from which lists are packed in bulk. Its zero value is empty.
// It may not grow beyond [MaxSize].
type Cells struct {
	data []byte
	ends []uint32 // as in a List
}

// Len returns the number of cells.
func (c *Cells) Len() int { return len(c.ends) }

// Size returns the bytes that the cells take as members of lists.
func (c *Cells) Size() int { return len(c.data) + 4*len(c.ends) }

// Reset empties c and keeps its memory.
func (c *Cells) Reset() { c.data, c.ends = c.data[:0], c.ends[:0] }

// Bytes returns a view of the bytes of all cells.
func (c *Cells) Bytes() string { return View(c.data) }

func (c *Cells) start(i int) uint32 {
	if i == 0 {
		return 0
	}
	return c.ends[i-1] &^ nullMark
}

// Span returns where the i-th cell is in [Cells.Bytes].
func (c *Cells) Span(i int) (start, end int, null bool) {
	return int(c.start(i)), int(c.ends[i] &^ nullMark), c.ends[i]&nullMark != 0
}

// AddNull appends a NULL.
func (c *Cells) AddNull() { c.ends = append(c.ends, uint32(len(c.data))|nullMark) }

// AddString appends a copy of s.
func (c *Cells) AddString(s string) {
	c.data = append(c.data, s...)
	c.ends = append(c.ends, uint32(len(c.data)))
}

// AddFixed appends a cell for each width bytes of values.
func (c *Cells) AddFixed(values []byte, width int) {
	for end := len(c.data) + width; end <= len(c.data)+len(values); end += width {
		c.ends = append(c.ends, uint32(end))
	}
	c.data = append(c.data, values...)
}

// AddList appends the list of the cells of elements from first up to end.
func (c *Cells) AddList(elements *Cells, first, end int) {
	if first < end {
		base := elements.start(first)
		data := append(c.data, elements.data[base:elements.start(end)]...)
		for _, at := range elements.ends[first:end] {
			data = binary.LittleEndian.AppendUint32(data, at-base)
		}
		c.data = binary.LittleEndian.AppendUint32(data, uint32(end-first))
	}
	c.ends = append(c.ends, uint32(len(c.data)))
}

// AddRows appends the list that has, for each position from first up to end, the cell there of each column in turn.
// That is a struct for one position, and a map for two columns.
func (c *Cells) AddRows(columns []*Cells, first, end int) {
	data := c.data
	for i := first; i < end; i++ {
		for _, column := range columns {
			cell := column.data[column.start(i) : column.ends[i]&^nullMark]
			if len(cell) == 8 { // the commonest width, which is copied without a call
				data = binary.LittleEndian.AppendUint64(data, binary.LittleEndian.Uint64(cell))
			} else {
				data = append(data, cell...)
			}
		}
	}
	var offset uint32
	for i := first; i < end; i++ {
		for _, column := range columns {
			offset += column.ends[i]&^nullMark - column.start(i)
			data = binary.LittleEndian.AppendUint32(data, offset|column.ends[i]&nullMark)
		}
	}
	if count := (end - first) * len(columns); count > 0 {
		data = binary.LittleEndian.AppendUint32(data, uint32(count))
	}
	c.data, c.ends = data, append(c.ends, uint32(len(data)))
}

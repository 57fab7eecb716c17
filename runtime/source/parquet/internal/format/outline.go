package format

import (
	"encoding/binary"
	"errors"
)

// Outline is a footer of which only the sizes have been decoded. Most of a footer describes chunks, and a query needs few of those.
type Outline struct {
	// Common is the bytes of a [FileMetaData] with all but the rows. The files of one table mostly have the same.
	Common []byte
	Groups []GroupOutline
}

// GroupOutline is a row group.
type GroupOutline struct {
	NumRows int64
	Chunks  []ChunkOutline
}

// ChunkOutline is a column chunk.
type ChunkOutline struct {
	// Offset is where its [ColumnChunk] starts in the footer.
	Offset int
	// The sizes are those of its [ColumnMetaData], if it has any.
	HasMetaData                      bool
	NumValues, TotalUncompressedSize int64
}

// The numbers of the fields that an outline needs, as structs.go declares them.
const (
	fileNumRows, fileRowGroups                = 3, 4
	groupColumns, groupNumRows                = 1, 3
	chunkMetaData                             = 3
	metaNumValues, metaTotalUncompressedBytes = 5, 6
)

// OutlineOf finds the parts of a footer. It shares no memory with that.
func OutlineOf(footer []byte) (o Outline, _ error) {
	d := outliner{decoder{rest: footer}, len(footer)}
	for number, wire := d.fieldHeader(0); wire != wireStop; number, wire = d.fieldHeader(number) {
		start := d.offset()
		if number == fileRowGroups && wire == wireList {
			o.Groups = d.groups()
			o.Common = append(appendLongHeader(o.Common, number, wire), byte(wireStruct)) // an empty list
			continue
		}
		d.skipField(wire, maxDepth)
		o.Common = appendLongHeader(o.Common, number, wire)
		if number == fileNumRows && wire == wireInt64 {
			o.Common = append(o.Common, 0)
		} else {
			o.Common = append(o.Common, footer[start:d.offset()]...)
		}
	}
	o.Common = append(o.Common, byte(wireStop))
	return o, d.err
}

// appendLongHeader uses the long form, which does not depend on the field before.
func appendLongHeader(buf []byte, number int64, wire wireType) []byte {
	return binary.AppendVarint(append(buf, byte(wire)), number)
}

type outliner struct {
	decoder
	size int // of the footer
}

func (d *outliner) offset() int { return d.size - len(d.rest) }

func (d *outliner) groups() (groups []GroupOutline) {
	for size, _ := d.listHeader(); size > 0 && d.err == nil; size-- {
		groups = append(groups, d.group())
	}
	return groups
}

func (d *outliner) group() (g GroupOutline) {
	hasRows := false
	for number, wire := d.fieldHeader(0); wire != wireStop; number, wire = d.fieldHeader(number) {
		switch {
		case number == groupColumns && wire == wireList:
			size, _ := d.listHeader()
			g.Chunks = make([]ChunkOutline, size)
			for i := 0; i < size && d.err == nil; i++ {
				g.Chunks[i] = d.chunk()
			}
		case number == groupNumRows && wire == wireInt64:
			g.NumRows, hasRows = d.signed(), true
		default:
			d.skipField(wire, maxDepth)
		}
	}
	if !hasRows {
		d.fail(errors.New("the field RowGroup.NumRows is missing"))
	}
	return g
}

func (d *outliner) chunk() ChunkOutline {
	c := ChunkOutline{Offset: d.offset()}
	for number, wire := d.fieldHeader(0); wire != wireStop; number, wire = d.fieldHeader(number) {
		if number == chunkMetaData && wire == wireStruct {
			d.sizes(&c)
		} else {
			d.skipField(wire, maxDepth)
		}
	}
	return c
}

func (d *outliner) sizes(c *ChunkOutline) {
	c.HasMetaData = true
	for number, wire := d.fieldHeader(0); wire != wireStop; number, wire = d.fieldHeader(number) {
		switch {
		case number == metaNumValues && wire == wireInt64:
			c.NumValues = d.signed()
		case number == metaTotalUncompressedBytes && wire == wireInt64:
			c.TotalUncompressedSize = d.signed()
		default:
			d.skipField(wire, maxDepth)
		}
	}
}

package variant

import "strings"

// dictionary collects the names of one variant, in the order of their first use.
// It remembers those of earlier variants, so that rows which are alike allocate nothing.
type dictionary struct {
	entries []*entry
	size    int // the bytes of their names

	known     map[string]*entry
	knownSize int
}

// entry is a name. It is in the variant under way if that has it at its ID.
type entry struct {
	name string
	id   int
}

func (d *dictionary) reset() {
	const mostKnown, mostKnownSize = 1 << 12, 1 << 20
	d.entries = d.entries[:0]
	d.size = 0
	if len(d.known) > mostKnown || d.knownSize > mostKnownSize {
		*d = dictionary{}
	}
}

func (d *dictionary) add(name string) *entry {
	e := d.find(name)
	if e.id >= len(d.entries) || d.entries[e.id] != e {
		e.id = len(d.entries)
		d.entries = append(d.entries, e)
		d.size += len(e.name)
	}
	return e
}

func (d *dictionary) find(name string) *entry {
	// The last variant has left its names past the end of entries, and this one is likely to repeat their order.
	if next := len(d.entries); next < cap(d.entries) {
		if e := d.entries[:next+1][next]; e != nil && e.name == name {
			return e
		}
	}
	name = validText(name)
	e := d.known[name]
	if e == nil {
		if d.known == nil {
			d.known = map[string]*entry{}
		}
		e = &entry{name: strings.Clone(name)}
		d.known[e.name] = e
		d.knownSize += len(name)
	}
	return e
}

func (d *dictionary) appendTo(buf []byte) []byte {
	width := widthOf(max(d.size, len(d.entries)))
	buf = append(buf, byte(width-1)<<6|version)
	buf = appendUnsigned(buf, len(d.entries), width)
	offset := 0
	for _, e := range d.entries {
		buf = appendUnsigned(buf, offset, width)
		offset += len(e.name)
	}
	buf = appendUnsigned(buf, offset, width)
	for _, e := range d.entries {
		buf = append(buf, e.name...)
	}
	return buf
}

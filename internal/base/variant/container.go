package variant

import "sort"

// layout is what the header of an array or an object says. Its zero value stands for one that is cut short.
type layout struct {
	count                int
	idWidth, offsetWidth int // an array has no IDs
	ids, offsets, values int // where each part starts
}

// read fills l in place, since copying it out would take longer than making it.
func (l *layout) read(data string) {
	header := data[0]
	offsetWidth, idWidth := int(header>>basicBits&3)+1, 0
	isLarge := header&largeArray != 0
	if header&basicMask == basicObject {
		idWidth = int(header>>(basicBits+2)&3) + 1
		isLarge = header&largeObject != 0
	}
	ids := 1 + countWidth(isLarge)
	if ids > len(data) {
		*l = layout{}
		return
	}
	count := unsigned(data, 1, ids-1)
	if int64(count)*int64(idWidth+offsetWidth) > int64(len(data)-ids-offsetWidth) {
		*l = layout{}
		return
	}
	l.count, l.idWidth, l.offsetWidth, l.ids = count, idWidth, offsetWidth, ids
	l.offsets = ids + count*idWidth
	l.values = l.offsets + (count+1)*offsetWidth
}

func countWidth(isLarge bool) int {
	if isLarge {
		return lengthWidth
	}
	return 1
}

// size returns the bytes that the container claims, or 0 if it is cut short.
func (l *layout) size(data string) int {
	if l.values == 0 {
		return 0
	}
	return l.values + unsigned(data, l.values-l.offsetWidth, l.offsetWidth)
}

// Members is the elements of an array, or the fields of an object in the order of their names.
type Members struct {
	whole Value
	layout
}

// Members returns what an Array or an Object holds.
func (v Value) Members() (m Members) {
	m.whole = v
	m.read(v.data)
	return m
}

// Len returns the number of members.
func (m *Members) Len() int { return m.count }

// At returns the i-th member, for i less than Len.
func (m *Members) At(i int) Value { return At(m.whole.metadata, m.from(i)) }

// from returns the container's bytes from its i-th member on, which are none if that starts outside it.
func (m *Members) from(i int) string {
	values := m.whole.data[m.values:]
	return values[min(unsigned(m.whole.data, m.offsets+i*m.offsetWidth, m.offsetWidth), len(values)):]
}

// Name returns the name of an object's i-th field, or false if it is damaged.
func (m *Members) Name(i int) (string, bool) {
	return m.whole.metadata.name(unsigned(m.whole.data, m.ids+i*m.idWidth, m.idWidth))
}

// Find returns the place of an object's field, or -1 if it has none of that name. It looks first at the place guessed.
// The error is for an object with damaged names, one of which might have been it.
func (m *Members) Find(name string, guess int) (int, error) {
	const fewFields = 8
	if m.isNamed(guess, name) {
		return guess, nil
	}
	if m.count > fewFields {
		place := sort.Search(m.count, func(i int) bool {
			other, _ := m.Name(i)
			return other >= name
		})
		if m.isNamed(place, name) {
			return place, nil
		}
	}
	// A binary search can miss, since not all writers sort by bytes: Spark sorts by UTF-16.
	for i := range m.count {
		other, ok := m.Name(i)
		if !ok {
			return -1, ErrDamaged
		}
		if other == name {
			return i, nil
		}
	}
	return -1, nil
}

func (m *Members) isNamed(i int, name string) bool {
	if i < 0 || i >= m.count {
		return false
	}
	other, ok := m.Name(i)
	return ok && other == name
}

// Each calls visit with each member, and its name if it has one, until that fails. The container lies depth levels deep.
// It fails for members that overlap, by which a few bytes could stand for a tree of any size, so a recursive walk is linear.
func (m *Members) Each(depth int, visit func(name string, member Value) error) error {
	if depth >= MaxDepth {
		return ErrTooDeep
	}
	unclaimed := len(m.whole.data) - m.values
	for i := range m.count {
		name, ok := "", true
		if m.idWidth > 0 {
			name, ok = m.Name(i)
		}
		member := m.At(i)
		unclaimed -= len(member.data)
		if !ok || member.data == "" || unclaimed < 0 {
			return ErrDamaged
		}
		if err := visit(name, member); err != nil {
			return err
		}
	}
	return nil
}

// AppendFields appends the encoding of an object that has only the fields at these places, which ascend, and the same metadata.
func (m *Members) AppendFields(buf []byte, places []int) []byte {
	data := m.whole.data
	buf = append(buf, data[0])
	buf = appendUnsigned(buf, len(places), m.ids-1)
	for _, i := range places {
		buf = append(buf, data[m.ids+i*m.idWidth:][:m.idWidth]...)
	}
	offset := 0
	for _, i := range places {
		buf = appendUnsigned(buf, offset, m.offsetWidth)
		offset += len(m.At(i).data)
	}
	buf = appendUnsigned(buf, offset, m.offsetWidth)
	for _, i := range places {
		buf = append(buf, m.At(i).data...)
	}
	return buf
}

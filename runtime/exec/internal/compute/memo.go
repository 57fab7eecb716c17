package compute

import (
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/batch"
	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// These keep a memo as small as the dictionaries that it serves, which the budget does not count either.
const (
	maxMemoEntries = 1 << 17
	maxMemoBytes   = 2 << 20
	// maxMemoValue is the mean size beyond which results are left to the kernel, since a splitter must see what they take.
	maxMemoValue = 1 << 10
)

// dictionariesToRest is for how many dictionaries a memo stands aside after one whose entries were seldom met twice.
const dictionariesToRest = 7

// memo runs a kernel once for each entry of a dictionary that rows really use, and gives the other rows that result.
// So it raises no error that the kernel alone would not. For dates, the days of some decades serve as the dictionary.
type memo struct {
	step    program.Compute
	compute batch.Operator

	dictionary *vector.Dictionary
	days       days
	// resultOf has, for each code and then for NULL, the number of its result plus one, or 0.
	resultOf   []int32
	results    int32
	outputs    []memoOutput
	rows, rest int // met since the dictionary came, but for NULLs; dictionaries still to be passed over
	tooWide    bool

	from    [vector.Size]int32
	pending []vector.Row
}

func (m *memo) apply(b *batch.Batch) error {
	column := b.Vectors[m.step.Reads[0]]
	if !m.recall(column, b.Rows) {
		codes := m.codesOf(b, column)
		if codes == nil || m.resultOf == nil || m.tooWide {
			return m.compute(b)
		}
		m.lookUp(codes, column, b.Rows)
	}
	if len(m.pending) > 0 {
		if err := m.learn(b); err != nil {
			return err
		}
	}
	size := 0
	for i, slot := range m.step.Writes {
		m.outputs[i].load(b.Write(slot), b.Rows, &m.from)
		size += m.outputs[i].size()
	}
	if size > maxMemoBytes*len(m.outputs) {
		m.outputs = nil
		m.start(b, len(m.resultOf)-1)
	}
	return nil
}

// recall finds each row's result in one pass, if all are known, as they were in the last batch. It reports whether they are.
func (m *memo) recall(column *vector.Vector, rows []vector.Row) (known bool) {
	switch {
	case m.resultOf == nil || m.tooWide || len(m.pending) > 0 || column.HasNulls:
	case column.Type.Kind == types.DateKind:
		known = keys.LookUp(&m.from, vector.Values[int32](column), rows, int64(m.days.first), m.resultOf[:memoDays])
	case column.Dictionary == m.dictionary:
		known = keys.LookUp(&m.from, column.Codes(), rows, 0, m.resultOf)
	}
	m.rows += len(rows) * vector.Count(known)
	return known
}

// codesOf returns the rows' codes, or nil if they have none. It starts anew if these mean something else than the last.
func (m *memo) codesOf(b *batch.Batch, column *vector.Vector) *[vector.Size]uint32 {
	switch {
	case column.Type.Kind == types.DateKind:
		codes, moved := m.days.number(column, b.Rows)
		if moved {
			m.rows = 0 // so that it does not rest, since the stretch may never move again
			m.start(b, memoDays)
		}
		return codes
	case column.Dictionary == nil:
		return nil
	case column.Dictionary != m.dictionary:
		m.dictionary = column.Dictionary
		m.start(b, m.dictionary.Entries.Len())
	}
	return column.Codes()
}

// start forgets the results. It leaves resultOf nil if the dictionary is not worth a memo.
func (m *memo) start(b *batch.Batch, entries int) {
	if m.rows >= vector.Size && int(m.results) > m.rows*2/3 {
		m.rest = dictionariesToRest + 1
	}
	m.results = 0
	m.rows = 0
	m.rest = max(m.rest-1, 0)
	if m.rest > 0 || entries > maxMemoEntries {
		m.resultOf, m.outputs = nil, nil
		return
	}
	m.resultOf = slices.Grow(m.resultOf[:0], entries+1)[:entries+1]
	clear(m.resultOf)
	if m.outputs == nil {
		for _, slot := range m.step.Writes {
			m.outputs = append(m.outputs, newMemoOutput(b.Vectors[slot].Type))
		}
	}
	for i := range m.outputs {
		m.outputs[i].forget()
	}
}

// lookUp finds each row's result. The first row of each code that has none is left pending.
func (m *memo) lookUp(codes *[vector.Size]uint32, column *vector.Vector, rows []vector.Row) {
	nulls := column.Nulls()
	resultOf := m.resultOf
	m.pending = m.pending[:0]
	met := 0
	for _, i := range rows {
		code := int(codes[i&vector.Mask])
		isNull := vector.Count(nulls[i&vector.Mask])
		code += (len(resultOf) - 1 - code) & -isNull
		met += 1 - isNull
		if resultOf[code] == 0 {
			m.results++
			resultOf[code] = m.results
			m.pending = append(m.pending, i)
		}
		m.from[i&vector.Mask] = resultOf[code] - 1
	}
	m.rows += met
}

// learn runs the kernel on the pending rows.
func (m *memo) learn(b *batch.Batch) error {
	rows := b.Rows
	before := b.Context.Made()
	b.Rows = m.pending
	err := m.compute(b)
	b.Rows = rows
	if err != nil {
		return err
	}
	m.tooWide = b.Context.Made()-before > maxMemoValue*len(m.pending)
	for i, slot := range m.step.Writes {
		m.outputs[i].add(b.Vectors[slot], m.pending)
	}
	return nil
}

// memoOutput is the results of a memo in one slot. Equal strings are kept once, and from one dictionary to the next,
// so that they can go on as the codes of a small dictionary that seldom changes.
type memoOutput struct {
	values *vector.Column

	// The rest is only for strings.
	codeOf    *stringCodes
	codes     []int32 // by result, or -1 for NULL
	hasNulls  bool
	published *vector.Dictionary // of the first so many values
	credit    int                // rows since then
	positions *[vector.Size]int32
}

func newMemoOutput(t *types.Type) memoOutput {
	o := memoOutput{values: vector.NewColumn(t)}
	if t.Kind == types.StringKind || t.Kind == types.BinaryKind {
		o.codeOf = newStringCodes()
		o.positions = new([vector.Size]int32)
		o.codeOf.of("", o.values) // so that a NULL row has a code in range
		o.published = o.values.Frozen()
	}
	return o
}

func (o *memoOutput) size() int {
	if o.codeOf == nil {
		return o.values.DataSize()
	}
	return o.values.DataSize() + o.codeOf.size()
}

func (o *memoOutput) forget() {
	if o.codeOf == nil {
		o.values.Reset()
	}
	o.codes = o.codes[:0]
	o.hasNulls = false
}

func (o *memoOutput) add(v *vector.Vector, rows []vector.Row) {
	if o.codeOf == nil {
		o.values.Append(v, rows)
		return
	}
	texts := vector.Values[string](v)
	nulls := v.Nulls()
	for _, i := range rows {
		if nulls[i&vector.Mask] {
			o.codes = append(o.codes, -1)
			o.hasNulls = true
			continue
		}
		o.codes = append(o.codes, o.codeOf.of(texts[i&vector.Mask], o.values))
	}
}

// rowsPerEntry is how many rows must pass for each entry of a dictionary before another takes its place,
// since every later step starts afresh on a new one.
const rowsPerEntry = 8

func (o *memoOutput) load(v *vector.Vector, rows []vector.Row, from *[vector.Size]int32) {
	if o.codeOf == nil {
		o.values.Gather(v, rows, from, nil)
		return
	}
	var greatest int32
	for _, i := range rows {
		code := max(o.codes[from[i&vector.Mask]], 0)
		o.positions[i&vector.Mask] = code
		greatest = max(greatest, code)
	}
	o.credit += len(rows)
	if int(greatest) >= o.published.Entries.Len() && o.credit >= rowsPerEntry*o.values.Len() {
		o.published = o.values.Frozen()
		o.credit = 0
	}
	if int(greatest) < o.published.Entries.Len() {
		o.values.Gather(v, rows, o.positions, o.published)
	} else {
		o.values.Gather(v, rows, o.positions, nil)
	}
	if o.hasNulls {
		nulls := v.WriteNulls()
		for _, i := range rows {
			nulls[i&vector.Mask] = o.codes[from[i&vector.Mask]] < 0
		}
	}
}

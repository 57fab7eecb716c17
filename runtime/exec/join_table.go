package exec

import (
	"sync/atomic"

	"github.com/sqlc-go/sqlc-go/runtime/exec/internal/keys"
	"github.com/sqlc-go/sqlc-go/runtime/program"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// joinTable is the side of a join that is kept.
type joinTable struct {
	program.JoinTable
	*buffer

	rows    *vector.Table // its Len leaves out the row of NULLs, which comes last
	index   *keys.Index
	hasNull bool // whether the first key is NULL in some row
	matched []atomic.Bool
	// dictionaries let string columns travel as row numbers, which grouping and filters can use as codes.
	dictionaries []*vector.Dictionary
	filters      map[int]*keys.Filter
}

func (t *joinTable) build() (err error) {
	if t.index != nil {
		return nil
	}
	if t.rows, err = t.seal(); err != nil {
		return err
	}
	columns, nullSafe := make([]*vector.Column, len(t.Keys)), make([]bool, len(t.Keys))
	for k, key := range t.Keys {
		columns[k], nullSafe[k] = t.rows.Columns[key.Column], key.NullSafe
	}
	t.index = keys.NewIndex(&t.run.worker(0).scratch, columns, nullSafe, t.rows.Len)
	t.hasNull = len(columns) > 0 && columns[0].HasNulls()
	for _, column := range t.rows.Columns {
		if t.Padded {
			column.AppendCell(value.Null)
		}
		t.dictionaries = append(t.dictionaries, &vector.Dictionary{Entries: column})
	}
	if t.Flagged {
		t.matched = make([]atomic.Bool, t.rows.Len)
	}
	return nil
}

// filter returns the filter of the values of one key.
func (t *joinTable) filter(key int) (*keys.Filter, error) {
	if err := t.build(); err != nil {
		return nil, err
	}
	if bitmap := t.index.Bitmap(); bitmap != nil {
		return bitmap, nil
	}
	if t.filters == nil {
		t.filters = map[int]*keys.Filter{}
	}
	if t.filters[key] == nil {
		t.filters[key] = keys.NewFilter(&t.run.worker(0).scratch, t.rows.Columns[t.Keys[key].Column])
	}
	return t.filters[key], nil
}

// flag notes that a row has found a match. Reading first keeps workers from taking cache lines from each other.
func (t *joinTable) flag(row int32) {
	if !t.matched[row].Load() {
		t.matched[row].Store(true)
	}
}

func (t *joinTable) read() (input, error) {
	if err := t.build(); err != nil {
		return input{}, err
	}
	return inputOf(source.Indexed(t.rows.Len, func(column, start int, rows []vector.Row, into *vector.Vector) error {
		if column < len(t.rows.Columns) {
			t.rows.Columns[column].Load(into, rows, start)
			return nil
		}
		matched := vector.Values[bool](into)
		for _, i := range rows {
			matched[i&vector.Mask] = t.matched[start+int(i)].Load()
		}
		return nil
	})), nil
}

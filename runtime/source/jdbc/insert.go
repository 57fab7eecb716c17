package jdbc

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// maxBatchBytes keeps a statement well below the size that servers accept by default.
const maxBatchBytes = 1 << 20

// inserter sends rows as INSERT or COPY statements of many rows each.
type inserter struct {
	*change
	name    []namePart
	into    string   // the table and its list of columns
	targets []column // one for each column that is written
	cx      fn.Context
}

func (c *change) newInserter(name []namePart, columns []column) (*inserter, error) {
	targets, err := c.table.find(columns, c.Schema)
	names := make([]string, len(targets))
	for i, target := range targets {
		if from := c.Schema[i].Type; !assignable(from, target.stored) && !target.takesTime(from) {
			return nil, c.table.badValue(target, sqlerr.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST",
				"it is %s, and cannot take %s", c.table.shown(target.stored).SQL(), from.SQL()))
		}
		names[i] = c.quote(target.name)
	}
	return &inserter{change: c, name: name, into: c.spell(name) + " (" + strings.Join(names, ", ") + ")", targets: targets}, err
}

func assignable(from, to *types.Type) bool {
	if from.IsNested() || to.IsNested() {
		return from.Kind == types.NullKind || from.Kind == to.Kind && assignable(from.Elem, to.Elem)
	}
	return from.Kind == to.Kind || from.Kind == types.NullKind || from.Kind == types.StringKind || to.Kind == types.StringKind ||
		(from.IsNumeric() || from.Kind == types.BooleanKind) && to.IsNumeric() || from.IsDatetime() && to.IsDatetime()
}

func (in *inserter) insert(ctx context.Context, on querier, rows *spool) error {
	most := min(in.table.insertRows, in.maxParams/max(len(in.targets), 1))
	b, size := binder{dialect: in.dialect}, 0
	var tuples []string
	comment := uniqueComment()
	send := func() (err error) {
		if len(tuples) > 0 {
			_, err = on.ExecContext(ctx, "INSERT INTO "+in.into+" VALUES "+strings.Join(tuples, ", ")+comment, b.args...)
		}
		b.args, tuples, size = nil, tuples[:0], 0
		return err
	}
	placeholders := make([]string, len(in.targets))
	err := rows.each(func(row value.List) error {
		in.cx.Reset()
		for i, cell := range row.All() {
			arg, err := in.argument(cell, in.Schema[i].Type, &in.targets[i])
			if err != nil {
				return in.table.badValue(in.targets[i], err)
			}
			placeholders[i] = b.bind(in.targets[i].bind, arg)
		}
		tuples, size = append(tuples, "("+strings.Join(placeholders, ", ")+")"), size+len(row)
		if len(tuples) < most && size < maxBatchBytes {
			return nil
		}
		return send()
	})
	if err != nil {
		return err
	}
	return send()
}

func (in *inserter) argument(cell value.Cell, from *types.Type, c *column) (any, error) {
	if cell.Null {
		return nil, nil
	}
	v, t, err := in.convert(cell.V, from, c)
	if err != nil {
		return nil, err
	}
	return in.encode(v, t)
}

// convert gives a value its column's type here, where an error can name the column.
func (in *inserter) convert(v value.Packed, from *types.Type, c *column) (value.Packed, *types.Type, error) {
	if c.rounded || c.takesTime(from) { // the column holds other values than its type says
		return v, from, nil
	}
	in.cx.Zone = c.zoneFor(from, in.Zone)
	stored, ok, err := cast.Value(&in.cx, c.stored, v, from)
	switch limit := c.stored.Length; {
	case err != nil:
		return "", nil, err
	case !ok:
		return "", nil, doesNotFit(cast.ToString(&in.cx, v, from), c.stored)
	case limit > 0 && utf8.RuneCountInString(strings.TrimRight(string(stored), " ")) > limit:
		return "", nil, sqlerr.New("EXCEED_LIMIT_LENGTH", "the value %.60q is longer than %d characters", string(stored), limit)
	default:
		return stored, c.stored, nil
	}
}

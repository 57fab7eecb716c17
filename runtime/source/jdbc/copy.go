package jdbc

import (
	"context"
	"database/sql"
	"encoding/hex"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/sqlc-go/sqlc-go/runtime/fn/datetime"
	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc/internal/pgtext"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// maxCopyBytes ends a COPY. One for all the rows could outlast the server's statement_timeout, or our socketTimeout.
const maxCopyBytes = 4 << 20

// copiesAsInserts asks whether PostgreSQL's COPY does to a table just what INSERT does. COPY takes no view, heeds no rule,
// refuses row-level security, and overrides an identity that is GENERATED ALWAYS.
const copiesAsInserts = `SELECT relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity
	AND NOT EXISTS (SELECT 1 FROM pg_attribute WHERE attrelid = pg_class.oid AND attidentity = 'a')
	FROM pg_class WHERE oid = to_regclass($1)`

// mayCopy is asked in a transaction that has read the table, whose lock keeps the answer true.
func (in *inserter) mayCopy(ctx context.Context, tx querier) (may bool, _ error) {
	needsInsert := func(c column) bool { return c.kind == "BIT" } // INSERT casts to it
	if !in.table.conventions.Copies || in.copiesAsInserts == "" || slices.ContainsFunc(in.targets, needsInsert) {
		return false, nil
	}
	err := tx.QueryRowContext(ctx, in.copiesAsInserts, in.identify(in.dialect, in.name)...).Scan(&may)
	return may, err
}

// copyFormat is one of the forms in which COPY takes rows.
type copyFormat struct {
	options, header, trailer string

	appendRow func(in *inserter, buf []byte, row value.List) ([]byte, error)
}

var textCopy = copyFormat{appendRow: (*inserter).appendTextRow}

// copy sends the rows by COPY statements. It spells those of the next while the server takes those of the last.
func (in *inserter) copy(ctx context.Context, tx querier, rows *spool) error {
	format := binaryCopy
	if slices.ContainsFunc(in.targets, lacksBinaryForm) {
		format = textCopy
	}
	statement := "COPY " + in.into + " FROM STDIN" + format.options
	var sending errgroup.Group
	var filling, sent []byte
	count := 0
	send := func() error {
		if err := sending.Wait(); err != nil || count == 0 {
			return err
		}
		filling, sent, count = sent[:0], append(filling, format.trailer...), 0
		input := sql.Named(pgtext.CopyInput, sent)
		sending.Go(func() error {
			_, err := tx.ExecContext(ctx, statement, input)
			return err
		})
		return nil
	}
	err := rows.each(func(row value.List) (err error) {
		if count == 0 {
			filling = append(filling, format.header...)
		}
		in.cx.Reset()
		if filling, err = format.appendRow(in, filling, row); err != nil {
			return err
		}
		count++
		if count == in.table.copyRows || len(filling) >= maxCopyBytes {
			return send()
		}
		return nil
	})
	if err == nil {
		err = send()
	}
	if earlier := sending.Wait(); earlier != nil {
		return earlier
	}
	return err
}

func (in *inserter) appendTextRow(buf []byte, row value.List) ([]byte, error) {
	for i, cell := range row.All() {
		if i > 0 {
			buf = append(buf, '\t')
		}
		if cell.Null {
			buf = append(buf, pgtext.Null...)
			continue
		}
		v, t, err := in.convert(cell.V, in.Schema[i].Type, &in.targets[i])
		if err == nil {
			buf, err = in.appendTextField(buf, v, t)
		}
		if err != nil {
			return nil, in.table.badValue(in.targets[i], err)
		}
	}
	return append(buf, '\n'), nil
}

// appendTextField is [dialect.encode] for COPY.
func (d *dialect) appendTextField(buf []byte, v value.Packed, t *types.Type) ([]byte, error) {
	switch t.Kind {
	case types.BooleanKind:
		return strconv.AppendBool(buf, value.Unpack[bool](v)), nil
	case types.TinyIntKind, types.SmallIntKind, types.IntKind, types.BigIntKind:
		return strconv.AppendInt(buf, v.Int64(), 10), nil
	case types.DecimalKind:
		return v.Int128().Scaled(t.Scale).Append(buf), nil
	case types.FloatKind, types.DoubleKind:
		return pgtext.AppendFloat(buf, v.Float64()), nil
	case types.BinaryKind:
		return hex.AppendEncode(pgtext.AppendField(buf, `\x`), value.Bytes(v)), nil
	case types.DateKind, types.TimestampKind, types.TimestampNTZKind:
		at, err := d.timeOf(v, t)
		return pgtext.AppendTime(buf, at), err
	case types.TimeKind:
		return datetime.AppendTime(buf, v.Int64()), nil
	case types.ArrayKind:
		text, err := d.encodeArray(value.List(v), t.Elem)
		return pgtext.AppendField(buf, text), err
	case types.StringKind, types.NullKind, types.YearMonthKind, types.DayTimeKind, types.CalendarKind,
		types.MapKind, types.StructKind, types.VariantKind:
	}
	return pgtext.AppendField(buf, string(v)), d.checkText(string(v))
}

package jdbc

import (
	"encoding/binary"
	"slices"

	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// binaryCopy takes the server about half the time that text does, but a value must have the very form of its column's type.
var binaryCopy = copyFormat{
	options: " (FORMAT binary)",
	header:  "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00", // no flags, and no extension
	trailer: "\xff\xff",

	appendRow: (*inserter).appendBinaryRow,
}

var binaryKinds = []string{
	"BOOL", "INT2", "INT4", "INT8", "FLOAT4", "FLOAT8", "NUMERIC", "TEXT", "VARCHAR", "BPCHAR", "BYTEA", "DATE", "TIMESTAMP", "TIMESTAMPTZ",
}

func lacksBinaryForm(c column) bool { return c.rounded || !slices.Contains(binaryKinds, c.kind) }

func (in *inserter) appendBinaryRow(buf []byte, row value.List) ([]byte, error) {
	buf = binary.BigEndian.AppendUint16(buf, uint16(len(in.targets)))
	for i, cell := range row.All() {
		buf = append(buf, 0xff, 0xff, 0xff, 0xff) // the length that stands for NULL
		if cell.Null {
			continue
		}
		start := len(buf)
		v, t, err := in.convert(cell.V, in.Schema[i].Type, &in.targets[i])
		if err == nil {
			buf, err = in.appendBinaryField(buf, v, t)
		}
		if err != nil {
			return nil, in.table.badValue(in.targets[i], err)
		}
		binary.BigEndian.PutUint32(buf[start-4:], uint32(len(buf)-start))
	}
	return buf, nil
}

// epochDay is the first day of 2000, from which PostgreSQL counts.
const epochDay = 10957

func (d *dialect) appendBinaryField(buf []byte, v value.Packed, t *types.Type) ([]byte, error) {
	switch t.Kind {
	case types.StringKind:
		return append(buf, v...), d.checkText(string(v))
	case types.BinaryKind:
		return append(buf, v...), nil
	case types.DecimalKind:
		return appendNumeric(buf, v, t.Scale), nil
	case types.DateKind:
		_, err := d.timeOf(v, t)
		return binary.BigEndian.AppendUint32(buf, uint32(v.Int64()-epochDay)), err
	case types.TimestampKind, types.TimestampNTZKind:
		_, err := d.timeOf(v, t)
		return binary.BigEndian.AppendUint64(buf, uint64(v.Int64()-epochDay*microsPerDay)), err
	default: // a boolean, an integer or a float, with its bytes the other way round
		buf = append(buf, v...)
		slices.Reverse(buf[len(buf)-len(v):])
		return buf, nil
	}
}

// appendNumeric adds a count of digits in base 10,000, the power of the first, a sign, the scale, and then the digits.
func appendNumeric(buf []byte, v value.Packed, scale int) []byte {
	const group, negative = 4, 0x4000
	var room [types.MaxPrecision + 2*group]byte
	text, sign := v.Int128().Scaled(0).Append(room[:0]), 0
	if text[0] == '-' {
		text, sign = text[1:], negative
	}
	fractionGroups := (scale + group - 1) / group
	text = append(text, "000"[:fractionGroups*group-scale]...)
	groups := (len(text) + group - 1) / group
	for _, field := range [...]int{groups, groups - fractionGroups - 1, sign, scale} {
		buf = binary.BigEndian.AppendUint16(buf, uint16(field))
	}
	var digit uint16
	for i, c := range text {
		digit = 10*digit + uint16(c-'0')
		if (len(text)-1-i)%group == 0 {
			buf = binary.BigEndian.AppendUint16(buf, digit)
			digit = 0
		}
	}
	return buf
}

package pgdriver

import (
	"database/sql/driver"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/sqlc-go/sqlc-go/runtime/source/jdbc/internal/pgtext"
)

// encodeArguments gives text, which the server parses as whichever type it expects. Only bytes go as they are,
// where the parameter is of type bytea itself: the statement must cast one that would take the type of a domain.
func encodeArguments(args []driver.NamedValue, oids []uint32) (values [][]byte, formats []int16, _ error) {
	if len(args) != len(oids) {
		return nil, nil, fmt.Errorf("the statement has %d parameters, and was given %d", len(oids), len(args))
	}
	values, formats = make([][]byte, len(args)), make([]int16, len(args))
	for i, arg := range args {
		switch v := arg.Value.(type) {
		case nil:
		case []byte:
			values[i] = v
			if oids[i] == oidBytea || oids[i] == oidUUID {
				formats[i] = pgproto3.BinaryFormat
			}
		case string:
			values[i] = append([]byte{}, v...) // nil would be NULL
		case bool:
			values[i] = strconv.AppendBool(nil, v)
		case int64:
			values[i] = strconv.AppendInt(nil, v, 10)
		case float64:
			values[i] = pgtext.AppendFloat(nil, v)
		case time.Time:
			values[i] = pgtext.AppendTime(nil, v)
		default:
			return nil, nil, fmt.Errorf("a %T cannot be an argument", v)
		}
	}
	return values, formats, nil
}

// binarySize returns the size of a type whose values are read in binary, which is 0 if it varies.
func binarySize(oid uint32) (size int, isBinary bool) {
	switch oid {
	case oidBytea:
		return 0, true
	case oidBool:
		return 1, true
	case oidInt2:
		return 2, true
	case oidInt4, oidFloat4, oidDate:
		return 4, true
	case oidInt8, oidFloat8, oidTimestamp, oidTimestampTZ:
		return 8, true
	default:
		return 0, false
	}
}

func resultFormats(fields []pgconn.FieldDescription) []int16 {
	formats := make([]int16, len(fields))
	for i, field := range fields {
		if _, isBinary := binarySize(field.DataTypeOID); isBinary {
			formats[i] = pgproto3.BinaryFormat
		}
	}
	return formats
}

// decode returns false if a value has the wrong form. Bytes are valid until the next row.
func decode(raw []byte, field *pgconn.FieldDescription) (driver.Value, bool) {
	size, isBinary := binarySize(field.DataTypeOID)
	switch {
	case raw == nil:
		return nil, true
	case isBinary != (field.Format == pgproto3.BinaryFormat): // the table was altered after the statement was described
		return nil, false
	case !isBinary:
		return string(raw), true
	case size != 0 && size != len(raw):
		return nil, false
	}
	switch field.DataTypeOID {
	case oidBytea:
		return raw, true
	case oidBool:
		return raw[0] != 0, true
	case oidFloat4:
		return float64(math.Float32frombits(binary.BigEndian.Uint32(raw))), true
	case oidFloat8:
		return math.Float64frombits(binary.BigEndian.Uint64(raw)), true
	case oidDate:
		days := integer(raw)
		return finite(days, math.MaxInt32, time.Unix(epoch+days*24*60*60, 0)), true
	case oidTimestamp, oidTimestampTZ:
		micros := integer(raw)
		return finite(micros, math.MaxInt64, time.Unix(epoch+micros/1e6, micros%1e6*1e3)), true
	default:
		return integer(raw), true
	}
}

// epoch is the start of 2000 in Unix time, from which the server counts.
const epoch = 946684800

func integer(raw []byte) int64 {
	n := int64(int8(raw[0]))
	for _, b := range raw[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

// finite returns the time that a count stands for, or the server's word if the count is at an end of its range.
func finite(count, greatest int64, at time.Time) driver.Value {
	switch count {
	case greatest:
		return "infinity"
	case -greatest - 1:
		return "-infinity"
	default:
		return at.UTC()
	}
}

package write

import (
	"encoding/binary"

	"github.com/sqlc-go/sqlc-go/internal/base/civil"
	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// EpochJulianDay is 1970-01-01 as INT96 counts days.
const EpochJulianDay = 2440588

// hiveCreator starts as Hive demands of a file whose INT96 values are in UTC. In any other it takes them for local time.
const hiveCreator = "parquet-mr compatible " + creator

// asHiveReads gives a timestamp or a decimal the physical type that Hive 2 expects of it.
func asHiveReads(e *format.SchemaElement, t *types.Type) {
	switch t.Kind {
	case types.TimestampKind:
		*e = format.SchemaElement{Type: new(format.Int96)}
	case types.DecimalKind:
		e.Type, e.TypeLength = new(format.FixedLenByteArray), new(int32(t.Layout().Width()))
	default:
	}
}

// julianTimestamps are microseconds that are stored as INT96: nanoseconds of the day, and a Julian day.
type julianTimestamps []int64

func (v julianTimestamps) appendPlain(buf []byte, first, last int) []byte {
	const microsPerDay = 24 * 3600 * civil.Second
	for _, micros := range v[first:last] {
		day, ofDay := civil.FloorDivMod(micros, microsPerDay)
		buf = binary.LittleEndian.AppendUint64(buf, uint64(ofDay*1000))
		buf = binary.LittleEndian.AppendUint32(buf, uint32(day+EpochJulianDay))
	}
	return buf
}

func (v julianTimestamps) code(d *dictionary, w *workspace) bool {
	return integers[int64](v).code(d, w)
}

// narrowDecimals are stored as eight big-endian bytes.
type narrowDecimals []int64

func (v narrowDecimals) appendPlain(buf []byte, first, last int) []byte {
	for _, n := range v[first:last] {
		buf = binary.BigEndian.AppendUint64(buf, uint64(n))
	}
	return buf
}

func (v narrowDecimals) code(d *dictionary, w *workspace) bool { return integers[int64](v).code(d, w) }

// Package variant reads and builds values in the Parquet format's Variant encoding, and prints them as JSON.
//
// A SQL value of type VARIANT is the encoding's metadata, which is a dictionary of field names, followed by its value.
// Whatever brings one in from outside calls [Validate]. Reading is safe without that: what is damaged has the kind [Damaged].
//
// Package textfmt/json makes variants of JSON text.
package variant

import "github.com/sqlc-go/sqlc-go/runtime/sqlerr"

// Spark's limits on how deep a variant nests, and on the bytes of its metadata and of its value.
const (
	MaxDepth = 1000
	MaxSize  = 128 << 20
)

// Malformed is the class of the error for bytes that are no variant.
const Malformed sqlerr.Class = "MALFORMED_VARIANT"

// The faults of a variant.
var (
	ErrDamaged  = &sqlerr.Error{Class: Malformed, Message: "a VARIANT is damaged, or has a version or a type that is not known"}
	ErrTooDeep  = &sqlerr.Error{Class: Malformed, Message: "a VARIANT nests more than 1000 levels deep"}
	ErrTooLarge = &sqlerr.Error{Class: "VARIANT_SIZE_LIMIT", Message: "a VARIANT would take more than 128 MiB"}
)

// Kind is the sort of a value, whichever width it is stored in.
type Kind uint8

// The kinds. Times and timestamps count microseconds, unless their name says otherwise.
const (
	Damaged Kind = iota
	Null
	Boolean
	Integer
	Decimal
	Float
	Double
	String
	Binary
	Date
	Time
	Timestamp
	TimestampNTZ
	TimestampNanos
	TimestampNTZNanos
	UUID
	Array
	Object
)

// The low two bits of a value's first byte are its basic type, which says what the other six mean.
const (
	basicPrimitive = iota
	basicShortString
	basicObject
	basicArray

	basicBits = 2
	basicMask = 1<<basicBits - 1
)

// The type IDs of primitives.
const (
	idNull = iota
	idTrue
	idFalse
	idInt8
	idInt16
	idInt32
	idInt64
	idDouble
	idDecimal4
	idDecimal8
	idDecimal16
	idDate
	idTimestamp
	idTimestampNTZ
	idFloat
	idBinary
	idString
	idTime
	idTimestampNanos
	idTimestampNTZNanos
	idUUID
)

// primitives has the kind of each type ID, and the bytes after its header. For a string or a binary those hold its length.
var primitives = [1 << (8 - basicBits)]struct {
	kind  Kind
	width uint8
}{
	idNull:              {Null, 0},
	idTrue:              {Boolean, 0},
	idFalse:             {Boolean, 0},
	idInt8:              {Integer, 1},
	idInt16:             {Integer, 2},
	idInt32:             {Integer, 4},
	idInt64:             {Integer, 8},
	idDouble:            {Double, 8},
	idDecimal4:          {Decimal, 1 + 4},
	idDecimal8:          {Decimal, 1 + 8},
	idDecimal16:         {Decimal, 1 + 16},
	idDate:              {Date, 4},
	idTimestamp:         {Timestamp, 8},
	idTimestampNTZ:      {TimestampNTZ, 8},
	idFloat:             {Float, 4},
	idBinary:            {Binary, lengthWidth},
	idString:            {String, lengthWidth},
	idTime:              {Time, 8},
	idTimestampNanos:    {TimestampNanos, 8},
	idTimestampNTZNanos: {TimestampNTZNanos, 8},
	idUUID:              {UUID, 16},
}

const (
	version        = 1
	versionMask    = 0x0f
	lengthWidth    = 4
	maxShortString = 63
	maxSmallCount  = 255 // a container with more members counts them in four bytes
	largeObject    = 1 << 6
	largeArray     = 1 << 4
)

// The metadata of a variant that has no objects, and the value null.
const (
	NoNames   = "\x01\x00\x00"
	NullValue = "\x00"
)

// unsigned reads a little-endian number of one to four bytes, which must lie within data.
// One that no value can be as large as is clamped, so that it fits an int anywhere.
func unsigned(data string, at, width int) int {
	if width == 1 {
		return int(data[at])
	}
	var n uint32
	for i := width - 1; i >= 0; i-- {
		n = n<<8 | uint32(data[at+i])
	}
	return int(min(n, 1<<30))
}

func appendUnsigned(buf []byte, n, width int) []byte {
	for range width {
		buf = append(buf, byte(n))
		n >>= 8
	}
	return buf
}

// widthOf returns the fewest bytes that hold n.
func widthOf(n int) int {
	width := 1
	for n >>= 8; n > 0; n >>= 8 {
		width++
	}
	return width
}

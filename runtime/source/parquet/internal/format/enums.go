package format

import "strconv"

// Type is how a column's values are stored.
type Type int32

// The physical types.
const (
	Boolean Type = iota
	Int32
	Int64
	Int96
	Float
	Double
	ByteArray
	FixedLenByteArray
)

func (t Type) String() string {
	return nameOf(t, "BOOLEAN", "INT32", "INT64", "INT96", "FLOAT", "DOUBLE", "BYTE_ARRAY", "FIXED_LEN_BYTE_ARRAY")
}

// ConvertedType is the older form of a [LogicalType].
type ConvertedType int32

// The converted types.
const (
	ConvertedUTF8 ConvertedType = iota
	ConvertedMap
	ConvertedMapKeyValue
	ConvertedList
	ConvertedEnum
	ConvertedDecimal
	ConvertedDate
	ConvertedTimeMillis
	ConvertedTimeMicros
	ConvertedTimestampMillis
	ConvertedTimestampMicros
	ConvertedUint8
	ConvertedUint16
	ConvertedUint32
	ConvertedUint64
	ConvertedInt8
	ConvertedInt16
	ConvertedInt32
	ConvertedInt64
	ConvertedJSON
	ConvertedBSON
	ConvertedInterval
)

// Repetition is how many values a field has in its parent.
type Repetition int32

// The repetitions.
const (
	Required Repetition = iota
	Optional
	Repeated
)

// Encoding is how a page's values or levels are laid out.
type Encoding int32

// The encodings.
const (
	Plain Encoding = iota
	_              // never came into use
	PlainDictionary
	RLE
	BitPacked
	DeltaBinaryPacked
	DeltaLengthByteArray
	DeltaByteArray
	RLEDictionary
	ByteStreamSplit
)

func (e Encoding) String() string {
	return nameOf(e, "PLAIN", "GROUP_VAR_INT", "PLAIN_DICTIONARY", "RLE", "BIT_PACKED", "DELTA_BINARY_PACKED",
		"DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY", "RLE_DICTIONARY", "BYTE_STREAM_SPLIT")
}

// CompressionCodec is how a chunk's pages are compressed.
type CompressionCodec int32

// The codecs.
const (
	Uncompressed CompressionCodec = iota
	Snappy
	Gzip
	LZO
	Brotli
	LZ4
	Zstd
	LZ4Raw
)

func (c CompressionCodec) String() string {
	return nameOf(c, "UNCOMPRESSED", "SNAPPY", "GZIP", "LZO", "BROTLI", "LZ4", "ZSTD", "LZ4_RAW")
}

// PageType says which header a page has.
type PageType int32

// The types of page.
const (
	DataPage PageType = iota
	IndexPage
	DictionaryPage
	DataPageV2
)

func nameOf[E ~int32](value E, names ...string) string {
	if value < 0 || int(value) >= len(names) {
		return "number " + strconv.Itoa(int(value))
	}
	return names[value]
}

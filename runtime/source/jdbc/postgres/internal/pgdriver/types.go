package pgdriver

import (
	"slices"
	"strconv"
)

// The numbers of built-in types, from the catalog pg_type.
const (
	oidBool        = 16
	oidBytea       = 17
	oidInt8        = 20
	oidInt2        = 21
	oidInt4        = 23
	oidText        = 25
	oidOID         = 26
	oidFloat4      = 700
	oidFloat8      = 701
	oidBPChar      = 1042
	oidVarchar     = 1043
	oidDate        = 1082
	oidTime        = 1083
	oidTimestamp   = 1114
	oidTimestampTZ = 1184
	oidBit         = 1560
	oidNumeric     = 1700
	oidUUID        = 2950
)

// namedTypes are those that package jdbc tells apart.
var namedTypes = []struct {
	name          string
	oid, arrayOID uint32
}{
	{"BOOL", oidBool, 1000},
	{"BYTEA", oidBytea, 1001},
	{"INT2", oidInt2, 1005},
	{"INT4", oidInt4, 1007},
	{"INT8", oidInt8, 1016},
	{"OID", oidOID, 1028},
	{"FLOAT4", oidFloat4, 1021},
	{"FLOAT8", oidFloat8, 1022},
	{"NUMERIC", oidNumeric, 1231},
	{"TEXT", oidText, 1009},
	{"BPCHAR", oidBPChar, 1014},
	{"VARCHAR", oidVarchar, 1015},
	{"BIT", oidBit, 1561},
	{"DATE", oidDate, 1182},
	{"TIME", oidTime, 1183},
	{"TIMESTAMP", oidTimestamp, 1115},
	{"TIMESTAMPTZ", oidTimestampTZ, 1185},
}

// textArrays are the other built-in arrays, whose elements are read as text.
var textArrays = []uint32{
	1002, 1003, 1187, 1563, 2287, 2951, 3643, // "char", name, interval, varbit, record, uuid, tsvector
	143, 199, 3807, 4073, // XML and JSON
	651, 1040, 1041, // network addresses
	629, 719, 1017, 1018, 1019, 1020, 1027, // shapes
	3905, 3907, 3909, 3911, 3913, 3927, // ranges
	271, 1010, 1011, 1012, 1034, 6442, // the system's own
}

// typeName returns the name in upper case, after an underscore for an array, or else the number.
func typeName(oid uint32) string {
	for _, t := range namedTypes {
		switch oid {
		case t.oid:
			return t.name
		case t.arrayOID:
			return "_" + t.name
		}
	}
	name := strconv.FormatUint(uint64(oid), 10)
	if slices.Contains(textArrays, oid) {
		return "_" + name
	}
	return name
}

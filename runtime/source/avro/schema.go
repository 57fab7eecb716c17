package avro

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/twmb/avro"

	"github.com/sqlc-go/sqlc-go/internal/base/sparktype"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// encoding is how a value is laid out in a file.
type encoding uint8

const (
	nothing encoding = iota // null
	fixed                   // fixed, boolean, float and double
	varint                  // int, long and enum
	counted                 // bytes and string
	record
	array
	dictionary // map
	union
)

// node is a part of a schema.
type node struct {
	encoding encoding
	sqlType  *types.Type
	size     int      // of a fixed
	members  []*node  // a record's fields, a union's branches, or the items of an array or a map
	symbols  []string // of an enum
	// A timestamp is multiplied by one and divided by the other to give microseconds.
	multiplier, divisor int64
	// timeUnit is what a time of day counts, or 0. As in Spark, it is an integer unless Spark's name for it says TIME.
	timeUnit time.Duration
	// tagged marks a union that is read as a struct, with a field for each branch but null.
	tagged bool
}

// maxNodes bounds a schema with its names expanded, which can double at each level.
const maxNodes = 1 << 20

// namer builds the nodes of a schema.
type namer struct {
	named map[string]*node // nil while a record is being built
	sizes map[*node]int
}

// rootOf returns the node of a file's rows. As in Spark, they must be records.
func rootOf(schema *avro.Schema) (*node, error) {
	root, err := (&namer{map[string]*node{}, map[*node]int{}}).node(schema.Root(), "")
	if err == nil && root.encoding != record {
		err = fmt.Errorf("its rows are %s, not records", root.sqlType.SQL())
	}
	return root, err
}

func (b *namer) node(s *avro.SchemaNode, namespace string) (n *node, err error) {
	name := s.Name
	if s.Namespace != "" && !strings.Contains(name, ".") {
		name = s.Namespace + "." + name
	}
	switch s.Type {
	case "record", "error":
		b.named[name] = nil
		n, err = b.composite(record, s, name[:max(strings.LastIndexByte(name, '.'), 0)])
		b.named[name] = n
	case "array":
		n, err = b.composite(array, s, namespace)
	case "map":
		n, err = b.composite(dictionary, s, namespace)
	case "union":
		n, err = b.composite(union, s, namespace)
	case "enum", "fixed":
		n, err = primitive(s)
		b.named[name] = n
	case "null", "boolean", "int", "long", "float", "double", "bytes", "string":
		n, err = primitive(s)
	default:
		var known bool
		if n, known = b.named[namespace+"."+s.Type]; !known {
			n = b.named[strings.TrimPrefix(s.Type, ".")]
		}
		if n == nil {
			err = fmt.Errorf("its type %s holds itself, which no SQL type can", s.Type)
		}
	}
	return n, err
}

func (b *namer) composite(e encoding, s *avro.SchemaNode, namespace string) (*node, error) {
	var parts []*avro.SchemaNode
	switch e {
	case array:
		parts = append(parts, s.Items)
	case dictionary:
		parts = append(parts, s.Values)
	case record:
		for i := range s.Fields {
			parts = append(parts, &s.Fields[i].Type)
		}
	default:
		for i := range s.Branches {
			parts = append(parts, &s.Branches[i])
		}
	}
	n, fields := &node{encoding: e}, []types.Field(nil)
	for i, part := range parts {
		member, err := b.node(part, namespace)
		if err != nil {
			return nil, err
		}
		b.sizes[n] += b.sizes[member] + 1
		if b.sizes[n] > maxNodes {
			return nil, fmt.Errorf("its schema has more than %d parts", maxNodes)
		}
		n.members = append(n.members, member)
		if e == record {
			fields = append(fields, types.Field{Name: s.Fields[i].Name, Type: member.sqlType, Nullable: true})
		}
	}
	switch e {
	case array:
		n.sqlType = types.Array(n.members[0].sqlType, true)
	case dictionary:
		n.sqlType = types.Map(types.String, n.members[0].sqlType, true)
	case record:
		n.sqlType = types.Struct(fields...)
	default:
		n.typeUnion()
	}
	return n, nil
}

// typeUnion gives a union the type of its one branch but null, or the wider of two integers or two floats, or else a struct.
func (n *node) typeUnion() {
	var fields []types.Field
	for _, branch := range n.members {
		if branch.encoding != nothing {
			fields = append(fields, types.Field{Name: fmt.Sprint("member", len(fields)), Type: branch.sqlType, Nullable: true})
		}
	}
	all := func(a, b *types.Type) bool {
		return len(fields) == 2 && !slices.ContainsFunc(fields, func(f types.Field) bool { return f.Type != a && f.Type != b })
	}
	switch {
	case len(fields) == 0:
		n.sqlType = types.Null
	case len(fields) == 1:
		n.sqlType = fields[0].Type
	case all(types.Int, types.BigInt):
		n.sqlType = types.BigInt
	case all(types.Float, types.Double):
		n.sqlType = types.Double
	default:
		n.sqlType, n.tagged = types.Struct(fields...), true
	}
}

var primitives = map[string]node{
	"null":    {encoding: nothing, sqlType: types.Null},
	"boolean": {encoding: fixed, sqlType: types.Boolean, size: 1},
	"float":   {encoding: fixed, sqlType: types.Float, size: 4},
	"double":  {encoding: fixed, sqlType: types.Double, size: 8},
	"fixed":   {encoding: fixed, sqlType: types.Binary},
	"int":     {encoding: varint, sqlType: types.Int},
	"long":    {encoding: varint, sqlType: types.BigInt},
	"enum":    {encoding: varint, sqlType: types.String},
	"bytes":   {encoding: counted, sqlType: types.Binary},
	"string":  {encoding: counted, sqlType: types.String},
}

// catalystType is the property in which Spark names a type that Avro lacks.
const catalystType = "spark.sql.catalyst.type"

func primitive(s *avro.SchemaNode) (*node, error) {
	n := primitives[s.Type]
	n.size, n.symbols, n.multiplier, n.divisor = max(n.size, s.Size), s.Symbols, 1, 1
	logical, unit, _ := strings.Cut(strings.TrimPrefix(s.LogicalType, "local-"), "-")
	switch {
	case s.Type == "int" && logical == "date":
		n.sqlType = types.Date
	case s.Type == "long" && logical == "timestamp" && s.OkLogicalType():
		n.sqlType = types.Timestamp
		if strings.HasPrefix(s.LogicalType, "local-") {
			n.sqlType = types.TimestampNTZ
		}
		switch unit {
		case "millis":
			n.multiplier = 1000
		case "nanos":
			n.divisor = 1000
		}
	case s.Type == "int" && s.LogicalType == "time-millis":
		n.timeUnit = time.Millisecond
	case s.Type == "long" && s.LogicalType == "time-micros":
		n.timeUnit = time.Microsecond
		name, _ := s.Props[catalystType].(string)
		if t := sparktype.Named(name); t != nil && t.Kind == types.TimeKind {
			n.sqlType = t
		}
	case s.LogicalType == "decimal" && s.OkLogicalType():
		n.sqlType = types.Decimal(s.Precision, s.Scale)
		if s.Precision > types.MaxPrecision {
			return nil, fmt.Errorf("it has a decimal of %d digits, and SQL's have at most %d", s.Precision, types.MaxPrecision)
		}
	case s.Type == "int" || s.Type == "long":
		name, _ := s.Props[catalystType].(string)
		if t := typeNamed(name); t != nil && t.Layout() == n.sqlType.Layout() {
			n.sqlType = t
		}
	}
	return &n, nil
}

// typeNamed returns the interval, or the TIMESTAMP_NTZ, that Spark calls so.
func typeNamed(name string) *types.Type {
	if name == "timestamp_ntz" {
		return types.TimestampNTZ
	}
	for from := types.Year; from <= types.Second && name != ""; from++ {
		for to := from; to <= types.Second; to++ {
			if t := types.Interval(from, to); (from <= types.Month) == (to <= types.Month) && strings.EqualFold(t.SQL(), name) {
				return t
			}
		}
	}
	return nil
}

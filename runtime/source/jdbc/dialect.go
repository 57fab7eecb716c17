package jdbc

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// dialect is what differs between databases. A piece of SQL that is empty is something that the database lacks.
type dialect struct {
	quoteMark string
	// bare spells a part of a name that the user did not quote.
	bare func(d *dialect, text string) string
	// numbered placeholders are $1, $2 and so on. Others are question marks.
	numbered  bool
	maxParams int
	// setUp makes a connection's answers independent of the server's defaults. It reports whether it changed a setting.
	setUp func(ctx context.Context, conn *sql.Conn) (altered bool, _ error)

	// mapType returns how a column of some type is read and compared.
	mapType func(n native) column
	// typeNames are for the columns of new tables.
	typeNames map[types.Kind]string
	// textTimes says that dates and timestamps are bound as text, finite that floats are, and cStrings that text has no NUL.
	textTimes, finite, cStrings bool
	// looseEquality says that any text may be compared with a column under its collation, and not only ASCII.
	looseEquality bool
	hasLimit      bool

	readOnly bool // transactions may be declared so
	// exportSnapshot returns a name that importSnapshot gives to other transactions, or NULL if the tables that are
	// locked would not heed it. Without one, a table is read by one statement, and not in ranges.
	exportSnapshot string
	importSnapshot func(name string) []string

	writeIsolation sql.IsolationLevel
	// lockTable keeps other writers out of a table until the transaction ends.
	lockTable string
	replacing replacing
	hazards   hazards
	// empty deletes the table's rows, and changes no other table.
	empty func(ctx context.Context, c *change, tx querier) error

	// These are questions about the table that identify's arguments name.
	listColumns, estimateRows, copiesAsInserts string
	identify                                   func(d *dialect, name []namePart) []any
}

// replacing is how a database puts a new table in the place of an old one at one stroke.
type replacing uint8

const (
	never replacing = iota
	inTransaction
	byRenaming
)

// native is a column as the database describes it.
type native struct {
	name, kind               string // kind is in upper case
	length, precision, scale int    // 0 if there is none
}

func nativeOf(d *sql.ColumnType) native {
	const longest = 1 << 24
	n := native{name: d.Name(), kind: strings.ToUpper(d.DatabaseTypeName())}
	if length, ok := d.Length(); ok && length > 0 && length < longest {
		n.length = int(length)
	}
	if precision, scale, ok := d.DecimalSize(); ok && precision > 0 && precision <= 1000 {
		n.precision, n.scale = int(precision), int(scale<<53>>53) // PostgreSQL has a negative scale in 11 bits
	}
	return n
}

var modifiers = regexp.MustCompile(`^(?:tinyint|bit|char|varchar|decimal|numeric)\((\d+)(?:,(-?\d+))?\)`)

// refine takes the numbers from a column's declared type. Drivers lack some, such as the 1 that tells a BOOLEAN from
// a TINYINT, and have the precision of an unsigned decimal one short.
func (n *native) refine(declared string) {
	if match := modifiers.FindStringSubmatch(declared); match != nil {
		n.length, _ = strconv.Atoi(match[1])
		n.scale, _ = strconv.Atoi(match[2])
		n.precision = n.length
	}
}

// column is how we deal with a column of the database. In each piece of SQL, %s is its name or a placeholder.
type column struct {
	name, kind string // see native
	// stored is the type that is nearest to the database's. If rounded, it does not hold all of the database's values.
	stored  *types.Type
	rounded bool
	// timeOfDay marks a TIME, which Spark reads as a timestamp on the first day of 1970.
	timeOfDay bool
	// zone and zeroDates are from the table's conventions.
	zone      *time.Location
	zeroDates ZeroDates
	// read gives the value. compare, if set, gives one that the database orders just as we order that, against bind.
	read, compare, bind string
}

// opaque is a column that is read as it is and never compared.
func opaque(t *types.Type) column { return column{stored: t, read: "%s", bind: "%s"} }

// ordered is a column that the database compares as we do.
func ordered(t *types.Type) column { return opaque(t).comparedAs("%s") }

func (c column) readAs(read string) column        { c.read = read; return c }
func (c column) comparedAs(compare string) column { c.compare = compare; return c }
func (c column) boundAs(bind string) column       { c.bind = bind; return c }

func timeOfDay() column {
	c := opaque(types.TimestampNTZ)
	c.timeOfDay = true
	return c
}

// takesTime reports whether t is a TIME, or an array of them, just as the column is in the database.
func (c column) takesTime(t *types.Type) bool {
	if c.stored.Kind == types.ArrayKind {
		return c.timeOfDay && t.Kind == types.ArrayKind && t.Elem.Kind == types.TimeKind
	}
	return c.timeOfDay && t.Kind == types.TimeKind
}

func text(n native, padded bool) *types.Type {
	return &types.Type{Kind: types.StringKind, Length: n.length, Padded: padded && n.length > 0}
}

// decimalColumn bounds a precision as Spark does, giving up the last digits of the fraction first.
func decimalColumn(n native) column {
	precision, scale := max(n.precision, n.scale)-min(n.scale, 0), max(n.scale, 0)
	switch {
	case n.precision == 0:
		precision, scale = types.MaxPrecision, 18
	case precision > types.MaxPrecision:
		precision, scale = types.MaxPrecision, max(0, scale-(precision-types.MaxPrecision))
	default:
		return ordered(types.Decimal(precision, scale))
	}
	c := opaque(types.Decimal(precision, scale))
	c.rounded = true
	return c
}

func (d *dialect) quote(name string) string {
	return d.quoteMark + strings.ReplaceAll(name, d.quoteMark, d.quoteMark+d.quoteMark) + d.quoteMark
}

func (d *dialect) spell(name []namePart) string {
	parts := make([]string, len(name))
	for i, part := range name {
		parts[i] = d.quote(part.text)
		if !part.quoted {
			parts[i] = d.bare(d, part.text)
		}
	}
	return strings.Join(parts, ".")
}

// typeName returns the type of a new column, or "" if the database has none for t.
func (d *dialect) typeName(t *types.Type) string {
	switch name := d.typeNames[t.Kind]; {
	case t.Kind == types.DecimalKind:
		return fmt.Sprintf("DECIMAL(%d, %d)", t.Precision, t.Scale)
	case t.Length > 0 && t.Padded:
		return fmt.Sprintf("CHAR(%d)", t.Length)
	case t.Length > 0:
		return fmt.Sprintf("VARCHAR(%d)", t.Length)
	case t.Kind != types.ArrayKind:
		return name
	case name == "" || t.Elem.IsNested() || d.typeName(t.Elem) == "":
		return ""
	default:
		return d.typeName(t.Elem) + name
	}
}

// standardDialect is for a database that we do not know. Only its integers are trusted to compare as ours do.
var standardDialect = plainDialect(emptyUnknown)

var sqliteDialect = plainDialect(emptySQLite)

func plainDialect(empty func(context.Context, *change, querier) error) *dialect {
	return &dialect{
		quoteMark: `"`, bare: func(_ *dialect, text string) string { return text }, maxParams: 999, mapType: standardType,
		typeNames: map[types.Kind]string{
			types.BooleanKind: "BOOLEAN", types.TinyIntKind: "SMALLINT", types.SmallIntKind: "SMALLINT", types.IntKind: "INTEGER",
			types.BigIntKind: "BIGINT", types.FloatKind: "REAL", types.DoubleKind: "DOUBLE PRECISION", types.StringKind: "TEXT",
			types.BinaryKind: "BLOB", types.DateKind: "DATE", types.TimestampKind: "TIMESTAMP", types.TimestampNTZKind: "TIMESTAMP",
			types.TimeKind: "TIME(6)",
		},
		empty: empty,
	}
}

// standardType takes the widest type of each kind, since SQLite's INTEGER and REAL have 64 bits.
func standardType(n native) column {
	switch kind, _, _ := strings.Cut(n.kind, "("); kind {
	case "BOOL", "BOOLEAN":
		return opaque(types.Boolean)
	case "TINYINT", "SMALLINT", "INT", "INTEGER", "BIGINT":
		return ordered(types.BigInt)
	case "REAL", "FLOAT", "DOUBLE", "DOUBLE PRECISION":
		return opaque(types.Double)
	case "DECIMAL", "NUMERIC", "NUMBER":
		return decimalColumn(n).comparedAs("")
	case "BLOB", "BINARY", "VARBINARY":
		return opaque(types.Binary)
	case "DATE":
		return opaque(types.Date)
	case "TIMESTAMP", "DATETIME":
		return opaque(types.TimestampNTZ)
	case "TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE":
		return opaque(types.Timestamp)
	default:
		return opaque(types.String)
	}
}

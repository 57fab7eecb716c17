package jdbc

import (
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// Conventions are what the properties of a JDBC driver say about values and sessions. The zero value is the default.
type Conventions struct {
	// ReadOnly refuses every write.
	ReadOnly bool
	// InitStatement runs on each connection, before the option sessionInitStatement.
	InitStatement string
	// Copies says that the driver is that of package postgres, which takes the rows of a COPY as an argument.
	Copies bool

	// Zone, if set, is that of MySQL's DATETIME, in place of the session's.
	Zone *time.Location
	// ZeroDates is what MySQL's 0000-00-00 stands for.
	ZeroDates ZeroDates
	// TinyIntIsNumber and YearIsNumber read MySQL's TINYINT(1) and YEAR as integers.
	TinyIntIsNumber, YearIsNumber bool
}

// ZeroDates is a way to read a date or a timestamp that is all zeros.
type ZeroDates uint8

// The ways.
const (
	ZeroDatesFail ZeroDates = iota
	ZeroDatesAreNull
	ZeroDatesAreYearOne
)

// replace returns what stands for a value that the driver gave.
func (z ZeroDates) replace(raw any) any {
	switch {
	case z == ZeroDatesFail || raw == nil || strings.Trim(textOf(raw), "0-:. ") != "":
		return raw
	case z == ZeroDatesAreNull:
		return nil
	default:
		return "0001-01-01"
	}
}

// column returns how a column of some type is read and compared under the conventions.
func (v Conventions) column(d *dialect, n native) column {
	c := d.mapType(n)
	switch {
	case n.kind == "TINYINT" && v.TinyIntIsNumber:
		c = ordered(types.TinyInt)
	case n.kind == "YEAR" && v.YearIsNumber:
		c = opaque(types.SmallInt) // the server would compare it with 70 as with 1970
	case n.kind == "DATETIME":
		c.zone, c.zeroDates = v.Zone, v.ZeroDates
	case n.kind == "DATE" || n.kind == "TIMESTAMP":
		c.zeroDates = v.ZeroDates
	}
	if c.zeroDates == ZeroDatesAreYearOne {
		c.compare = ""
	}
	c.name, c.kind = n.name, n.kind
	return c
}

// zoneFor returns the zone in which the column's values are converted to or from type t.
func (c *column) zoneFor(t *types.Type, session *time.Location) *time.Location {
	if c.zone != nil && t.Kind == types.TimestampKind {
		return c.zone
	}
	return session
}

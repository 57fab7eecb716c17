package parquet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/source/parquet/internal/format"
)

// writer is how far the statistics of the program that wrote a file can be trusted.
type writer struct {
	// exact says that its counts of NULLs and its bounds of numbers are good enough to answer a query.
	exact bool
	// wholeStrings says that it never shortens a bound. boundsNaN says that it gives none if there is a NaN.
	wholeStrings, boundsNaN bool

	miscountsNulls bool
	// overstatesStrings says that bounds which it marks as exact may be those of an ENUM type, and not of the rows.
	overstatesStrings bool
	// misjudgesStrings says that its statistics of strings may leave out rows.
	misjudgesStrings bool
}

// writerOf recognizes a footer's created_by, such as "parquet-mr version 1.16.0 (build ...)".
func writerOf(createdBy string) writer {
	name, rest, _ := strings.Cut(createdBy, " version ")
	version := make([]int, 2)
	_, _ = fmt.Sscanf(strings.TrimPrefix(rest, "v"), "%d.%d", &version[0], &version[1]) // without one it counts as old
	since := func(least ...int) bool { return slices.Compare(version, least) >= 0 }
	switch {
	case name == "sqlc-go" || name == "parquet-mr compatible sqlc-go":
		return writer{exact: true, wholeStrings: true, boundsNaN: true}
	case name == "parquet-mr":
		return writer{exact: since(1, 10)}
	case name == "DuckDB":
		return writer{exact: since(1, 2), overstatesStrings: !since(2)}
	case name == "parquet-rs":
		return writer{exact: since(50)}
	case name == "parquet-cpp" || name == "parquet-cpp-arrow":
		// Arrow's dictionary arrays got wrong statistics until version 12: ARROW-12513, GH-15042 and GH-34106.
		return writer{exact: since(12), misjudgesStrings: !since(12)}
	case name == "parquet-go" || strings.HasPrefix(name, "Arrow2"):
		return writer{miscountsNulls: true} // those of a dictionary column
	default:
		return writer{}
	}
}

// describes reports whether the writer's statistics of a primitive are of any use.
func (w writer) describes(e *format.SchemaElement) bool {
	return !w.misjudgesStrings || e.GetType() != format.ByteArray
}

package builtin

import (
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"

	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// unsupportedFamilies are the functions that Spark has and sqlc-go lacks. They are not among the built-in names,
// so a user may define them. A name that ends in * is a prefix.
var unsupportedFamilies = []struct{ names, subject, hint string }{
	{"st_asbinary st_geogfromwkb st_geomfromwkb st_setsrid st_srid", "geospatial types", ""},
	{"from_avro to_avro schema_of_avro from_protobuf to_protobuf", "Avro and Protobuf values in a column", ""},
	{"kll_*", "KLL sketches", "approx_percentile estimates quantiles"},
	{"approx_top_k_*", "sketches of frequent items", "approx_top_k gives the most frequent values in one step"},
	{"count_min_sketch", "count-min sketches", ""},
	{"reflect try_reflect java_method", "Java methods", "register a Go function"},
	{"sql_keywords python_worker_logs", "listings of Spark's internals", ""},
}

// ErrUnsupported returns the error for a function of Spark's that sqlc-go lacks, or nil for any other name.
func ErrUnsupported(name string, at ir.Span) error {
	for _, family := range unsupportedFamilies {
		for listed := range strings.FieldsSeq(family.names) {
			prefix, isPrefix := strings.CutSuffix(listed, "*")
			if name == listed || isPrefix && strings.HasPrefix(name, prefix) {
				err := sqlerr.New("UNSUPPORTED_FEATURE", "Spark's function `%s` is not supported, since sqlc-go lacks %s", name, family.subject)
				err.Hint = family.hint
				return err.At(at)
			}
		}
	}
	return nil
}

package serve

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/internal/backend"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// record is a row of a metadata call, by the names of its columns. Those that it lacks are NULL.
type record map[string]value.Cell

// number suits an integer column of any width.
func number(n int) value.Cell { return value.Some(value.Pack(int64(n))) }

func truth(b bool) value.Cell { return value.Some(value.Pack(b)) }

func listing(schema []types.Field, records ...record) rows {
	table := vector.TableOf(schema)
	for _, r := range records {
		for i, field := range schema {
			cell, given := r[field.Name]
			if !given {
				cell = value.Null
			} else if field.Type.IsIntegral() {
				cell.V = cell.V[:field.Type.Layout().Width()]
			}
			table.Columns[i].AppendCell(cell)
		}
		table.Len++
	}
	return rows{schema: schema, each: func(_ context.Context, sink backend.Sink) error { return table.Each(sink) }}
}

func fields(t *types.Type, names ...string) (schema []types.Field) {
	for _, name := range names {
		schema = append(schema, types.Field{Name: name, Type: t, Nullable: true})
	}
	return schema
}

// The columns of the metadata calls, with JDBC's names and Spark's types.
var (
	catalogColumns   = fields(types.String, "TABLE_CAT")
	schemaColumns    = fields(types.String, "TABLE_SCHEM", "TABLE_CATALOG")
	tableTypeColumns = fields(types.String, "TABLE_TYPE")
	tableColumns     = fields(types.String, "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME", "TABLE_TYPE", "REMARKS",
		"TYPE_CAT", "TYPE_SCHEM", "TYPE_NAME", "SELF_REFERENCING_COL_NAME", "REF_GENERATION")
	columnColumns = slices.Concat(
		fields(types.String, "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME", "COLUMN_NAME"), fields(types.Int, "DATA_TYPE"),
		fields(types.String, "TYPE_NAME"), fields(types.Int, "COLUMN_SIZE"), fields(types.TinyInt, "BUFFER_LENGTH"),
		fields(types.Int, "DECIMAL_DIGITS", "NUM_PREC_RADIX", "NULLABLE"), fields(types.String, "REMARKS", "COLUMN_DEF"),
		fields(types.Int, "SQL_DATA_TYPE", "SQL_DATETIME_SUB", "CHAR_OCTET_LENGTH", "ORDINAL_POSITION"),
		fields(types.String, "IS_NULLABLE", "SCOPE_CATALOG", "SCOPE_SCHEMA", "SCOPE_TABLE"),
		fields(types.SmallInt, "SOURCE_DATA_TYPE"), fields(types.String, "IS_AUTO_INCREMENT"))
	functionColumns = slices.Concat(
		fields(types.String, "FUNCTION_CAT", "FUNCTION_SCHEM", "FUNCTION_NAME", "REMARKS"),
		fields(types.Int, "FUNCTION_TYPE"), fields(types.String, "SPECIFIC_NAME"))
	typeColumns = slices.Concat(
		fields(types.String, "TYPE_NAME"), fields(types.Int, "DATA_TYPE", "PRECISION"),
		fields(types.String, "LITERAL_PREFIX", "LITERAL_SUFFIX", "CREATE_PARAMS"), fields(types.SmallInt, "NULLABLE"),
		fields(types.Boolean, "CASE_SENSITIVE"), fields(types.SmallInt, "SEARCHABLE"),
		fields(types.Boolean, "UNSIGNED_ATTRIBUTE", "FIXED_PREC_SCALE", "AUTO_INCREMENT"), fields(types.String, "LOCAL_TYPE_NAME"),
		fields(types.SmallInt, "MINIMUM_SCALE", "MAXIMUM_SCALE"), fields(types.Int, "SQL_DATA_TYPE", "SQL_DATETIME_SUB", "NUM_PREC_RADIX"))
	primaryKeyColumns = slices.Concat(
		fields(types.String, "TABLE_CAT", "TABLE_SCHEM", "TABLE_NAME", "COLUMN_NAME"),
		fields(types.Int, "KEQ_SEQ"), fields(types.String, "PK_NAME")) // Hive spells it so
	foreignKeyColumns = slices.Concat(
		fields(types.String, "PKTABLE_CAT", "PKTABLE_SCHEM", "PKTABLE_NAME", "PKCOLUMN_NAME"),
		fields(types.String, "FKTABLE_CAT", "FKTABLE_SCHEM", "FKTABLE_NAME", "FKCOLUMN_NAME"),
		fields(types.Int, "KEQ_SEQ", "UPDATE_RULE", "DELETE_RULE"), fields(types.String, "FK_NAME", "PK_NAME"),
		fields(types.Int, "DEFERRABILITY"))
)

var patternPart = regexp.MustCompile(`(?s)\\.|.`)

// matcher reads a JDBC pattern, in any case. As in Spark, * is like %, . is like _, and a missing pattern matches every name.
func matcher[T ~string](pattern *T) func(name string) bool {
	if pattern == nil {
		return func(string) bool { return true }
	}
	translated := patternPart.ReplaceAllStringFunc(string(*pattern), func(part string) string {
		switch part {
		case "%", "*":
			return ".*"
		case "_", ".":
			return "."
		default:
			return regexp.QuoteMeta(strings.TrimPrefix(part, `\`))
		}
	})
	compiled, err := regexp.Compile("(?is)^" + translated + "$")
	return func(name string) bool { return err == nil && compiled.MatchString(name) }
}

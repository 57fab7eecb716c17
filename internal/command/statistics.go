package command

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/runtime/fn"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// The table properties that hold statistics. A column's value reads "distinct=25, nulls=3, min=0, max=24".
const (
	statisticsPrefix = "statistics."
	rowsProperty     = statisticsPrefix + "rows"
	columnProperty   = statisticsPrefix + "column."
)

// StatisticsProperties returns the table properties from which [Declare] reads statistics back.
// It leaves out the range of text, which steers no plan and would put data in the schema.
func StatisticsProperties(statistics source.Statistics, schema []types.Field) []syntax.Option {
	properties := []syntax.Option{{Key: rowsProperty, Value: strconv.FormatInt(statistics.Rows, 10)}}
	for _, field := range schema {
		var facts []string
		column, t := statistics.Columns[field.Name], field.Type
		if column.Distinct > 0 {
			facts = append(facts, fmt.Sprint("distinct=", column.Distinct))
		}
		if column.Nulls > 0 {
			facts = append(facts, fmt.Sprint("nulls=", column.Nulls))
		}
		if column.HasRange && (t.IsNumeric() || t.IsDatetime()) {
			facts = append(facts,
				"min="+string(cast.AppendString(nil, column.Min, t, time.UTC)),
				"max="+string(cast.AppendString(nil, column.Max, t, time.UTC)))
		}
		if facts != nil {
			properties = append(properties, syntax.Option{Key: columnProperty + field.Name, Value: strings.Join(facts, ", ")})
		}
	}
	return properties
}

// statisticsOf returns nil if the properties give no count of rows.
func statisticsOf(properties []syntax.Option, schema []types.Field) (known *source.Statistics, err error) {
	statistics := source.Statistics{Columns: map[string]source.ColumnStatistics{}}
	for _, property := range properties {
		name, isColumn := strings.CutPrefix(property.Key, columnProperty)
		switch i := source.FindColumn(schema, name); {
		case property.Key == rowsProperty:
			statistics.Rows, err = parseCount(property.Value)
			known = &statistics
		case isColumn && i >= 0:
			statistics.Columns[schema[i].Name], err = parseColumnStatistics(property.Value, schema[i].Type)
		case strings.HasPrefix(property.Key, statisticsPrefix):
			err = fmt.Errorf("it is neither %s nor %sNAME for one of the table's columns", rowsProperty, columnProperty)
		}
		if err != nil {
			return nil, sqlerr.New("INVALID_PROPERTY_VALUE", "property %q: %s",
				property.Key, sqlerr.From(err, sqlerr.Internal).Message)
		}
	}
	return known, nil
}

func parseCount(text string) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a count", text)
	}
	return n, nil
}

func parseColumnStatistics(text string, t *types.Type) (column source.ColumnStatistics, err error) {
	cx := &fn.Context{Settings: fn.Settings{Zone: time.UTC}}
	for fact := range strings.SplitSeq(text, ",") {
		switch key, given, _ := strings.Cut(strings.TrimSpace(fact), "="); key {
		case "distinct":
			column.Distinct, err = parseCount(given)
		case "nulls":
			column.Nulls, err = parseCount(given)
		case "min":
			column.Min, _, err = cast.Value(cx, t, value.Packed(given), types.String)
		case "max":
			column.Max, _, err = cast.Value(cx, t, value.Packed(given), types.String)
		default:
			err = fmt.Errorf("%q is not distinct, nulls, min or max", key)
		}
		if err != nil {
			return column, err
		}
	}
	column.HasRange = column.Min != "" && column.Max != ""
	return column, nil
}

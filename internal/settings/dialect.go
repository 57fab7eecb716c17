package settings

import (
	"maps"
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
)

// ANSIKey is the setting that chooses between ANSI and non-ANSI mode.
const ANSIKey = "spark.sql.ansi.enabled"

// dialectSettings are the settings that give the fields of an [ir.Dialect].
var dialectSettings = map[string]dialectSetting{
	ANSIKey: onByDefault(func(d *ir.Dialect) *bool { return &d.NonANSI }),

	"spark.sql.ansi.doubleQuotedIdentifiers":         offByDefault(func(d *ir.Dialect) *bool { return &d.DoubleQuotedIdentifiers }),
	"spark.sql.caseSensitive":                        offByDefault(func(d *ir.Dialect) *bool { return &d.CaseSensitive }),
	"spark.sql.decimalOperations.allowPrecisionLoss": onByDefault(func(d *ir.Dialect) *bool { return &d.KeepDecimalScale }),
	"spark.sql.function.concatBinaryAsString":        offByDefault(func(d *ir.Dialect) *bool { return &d.ConcatBinaryAsString }),
	"spark.sql.function.eltOutputAsString":           offByDefault(func(d *ir.Dialect) *bool { return &d.EltBinaryAsString }),
	"spark.sql.groupByAliases":                       onByDefault(func(d *ir.Dialect) *bool { return &d.NoGroupByAliases }),
	"spark.sql.groupByOrdinal":                       onByDefault(func(d *ir.Dialect) *bool { return &d.NoGroupByOrdinal }),
	"spark.sql.orderByOrdinal":                       onByDefault(func(d *ir.Dialect) *bool { return &d.NoOrderByOrdinal }),
	"spark.sql.parser.escapedStringLiterals":         offByDefault(func(d *ir.Dialect) *bool { return &d.RawStrings }),
	"spark.sql.parser.quotedRegexColumnNames":        offByDefault(func(d *ir.Dialect) *bool { return &d.QuotedRegexColumns }),

	"spark.sql.legacy.codingErrorAction":                  offByDefault(func(d *ir.Dialect) *bool { return &d.ReplaceCodingErrors }),
	"spark.sql.legacy.consecutiveStringLiterals.enabled":  offByDefault(func(d *ir.Dialect) *bool { return &d.NoDoubledQuotes }),
	"spark.sql.legacy.javaCharsets":                       offByDefault(func(d *ir.Dialect) *bool { return &d.JavaCharsets }),
	"spark.sql.legacy.negativeIndexInArrayInsert":         offByDefault(func(d *ir.Dialect) *bool { return &d.InsertBeforeNegativeIndex }),
	"spark.sql.legacy.parser.havingWithoutGroupByAsWhere": offByDefault(func(d *ir.Dialect) *bool { return &d.HavingAsWhere }),
	"spark.sql.legacy.sizeOfNull":                         onByDefault(func(d *ir.Dialect) *bool { return &d.SizeOfNullIsNull }),

	"spark.sql.mapKeyDedupPolicy": either("EXCEPTION", "LAST_WIN", func(d *ir.Dialect) *bool { return &d.LastMapKeyWins }),
	"spark.sql.timestampType":     either("TIMESTAMP_LTZ", "TIMESTAMP_NTZ", func(d *ir.Dialect) *bool { return &d.TimestampIsNTZ }),
	"spark.sql.legacy.timeParserPolicy": oneOf([]string{"CORRECTED", "LEGACY", "EXCEPTION"},
		func(d *ir.Dialect) *ir.TimeParserPolicy { return &d.TimeParser }),

	"spark.sql.legacy.viewSchemaCompensation": onByDefault(func(d *ir.Dialect) *bool { return &d.NoViewCompensation }).outsideQueries(),
	"spark.sql.storeAssignmentPolicy": oneOf([]string{"ANSI", "LEGACY", "STRICT"},
		func(d *ir.Dialect) *ir.StorePolicy { return &d.StoreAssignment }).outsideQueries(),
}

// IsOfDialect reports whether a setting gives a field of the dialect.
func IsOfDialect(key string) bool {
	_, ok := dialectSettings[key]
	return ok
}

// dialectSetting ties a setting to its field.
type dialectSetting struct {
	// values are those that it takes, Spark's default first. get and set speak of positions in them.
	values []string
	get    func(ir.Dialect) int
	set    func(*ir.Dialect, int)
	// unrecorded is set if it does not change what a query means, so that a view need not keep it.
	unrecorded bool
}

func onByDefault(field func(*ir.Dialect) *bool) dialectSetting { return either("true", "false", field) }
func offByDefault(field func(*ir.Dialect) *bool) dialectSetting {
	return either("false", "true", field)
}

// either is a setting whose field says that it has the other value.
func either(usual, other string, field func(*ir.Dialect) *bool) dialectSetting {
	return dialectSetting{
		values: []string{usual, other},
		get: func(d ir.Dialect) int {
			if *field(&d) {
				return 1
			}
			return 0
		},
		set: func(d *ir.Dialect, position int) { *field(d) = position == 1 },
	}
}

// oneOf is a setting whose field has a constant for each of the values, in their order.
func oneOf[T ~uint8](values []string, field func(*ir.Dialect) *T) dialectSetting {
	return dialectSetting{
		values: values,
		get:    func(d ir.Dialect) int { return int(*field(&d)) },
		set:    func(d *ir.Dialect, position int) { *field(d) = T(position) },
	}
}

func (s dialectSetting) outsideQueries() dialectSetting {
	s.unrecorded = true
	return s
}

// apply gives the setting's field a value.
func (s dialectSetting) apply(d *ir.Dialect, key, value string) error {
	position, err := positionIn(s.values, key, value)
	if err == nil {
		s.set(d, position)
	}
	return err
}

// positionIn finds the value of a setting among those that it takes.
func positionIn(values []string, key, value string) (int, error) {
	position := slices.IndexFunc(values, func(v string) bool { return strings.EqualFold(v, strings.TrimSpace(value)) })
	if position >= 0 {
		return position, nil
	}
	class := sqlerr.Class("INVALID_CONF_VALUE.OUT_OF_RANGE_OF_OPTIONS")
	if slices.Contains(values, "true") {
		class = "INVALID_CONF_VALUE.TYPE_MISMATCH"
	}
	return 0, sqlerr.New(class, "%s cannot be '%s'", key, value).Suggest("it is %s", strings.Join(values, " or "))
}

// Recorded returns the settings that a view or a function made in the dialect must keep: those that change
// what a query means, and differ from Spark's defaults. [DialectOf] reads them.
func Recorded(d ir.Dialect) map[string]string {
	recorded := map[string]string{}
	for key, setting := range dialectSettings {
		if position := setting.get(d); position != 0 && !setting.unrecorded {
			recorded[key] = setting.values[position]
		}
	}
	return recorded
}

// DialectOf returns the dialect of a view or a function that was made with these settings, by us or by Spark.
// Spark records all that its session had, so those that leave a query's rows as they are do not count.
func DialectOf(recorded map[string]string) (ir.Dialect, error) {
	var d ir.Dialect
	for _, key := range slices.Sorted(maps.Keys(recorded)) {
		value := recorded[key]
		if setting, honoured := dialectSettings[key]; honoured {
			if err := setting.apply(&d, key, value); err != nil {
				return ir.Dialect{}, err
			}
		} else if changesQueries(key, value) {
			return ir.Dialect{}, sqlerr.New("UNSUPPORTED_FEATURE", "it was made with %s=%s, which could change its rows", key, value)
		}
	}
	return d, nil
}

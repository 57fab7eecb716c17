package ir

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// EvalMode says what an operation does with a value that it cannot compute, such as a sum that overflows.
type EvalMode uint8

// The evaluation modes.
const (
	ANSIMode EvalMode = iota // it raises an error
	TryMode                  // it gives NULL; the errors of its operands stay errors
	// LegacyMode is that of a cast or of arithmetic in non-ANSI mode: an integer wraps around, and all else gives NULL.
	// No call has it, since a function that differs there has a form of its own.
	LegacyMode
)

// Dialect is what a session's settings change of a statement's meaning. The zero value has Spark 4's defaults.
//
// Only the parser and the analyzer read it. They record in each expression what it needs of it.
// Package settings says which setting gives each field.
type Dialect struct {
	// NonANSI selects the coercions, wrap-around and NULLs that were the default until Spark 3.
	NonANSI bool
	// StoreAssignment says which values INSERT converts to a column's type.
	StoreAssignment StorePolicy
	// TimeParser says whose datetime patterns apply.
	TimeParser TimeParserPolicy

	// TimestampIsNTZ makes the type named TIMESTAMP one without a time zone.
	TimestampIsNTZ bool
	// LastMapKeyWins keeps the last value of a key that is given twice, which is otherwise an error.
	LastMapKeyWins bool
	// KeepDecimalScale makes decimal arithmetic give up digits before the point, never those after it.
	KeepDecimalScale bool
	// SizeOfNullIsNull keeps size(NULL) from being -1 in non-ANSI mode.
	SizeOfNullIsNull bool
	// ConcatBinaryAsString and EltBinaryAsString make those functions give a STRING even of BINARY values.
	ConcatBinaryAsString, EltBinaryAsString bool
	// InsertBeforeNegativeIndex makes array_insert(a, -1, x) put x before the last element.
	InsertBeforeNegativeIndex bool
	// JavaCharsets admits more character sets to encode and decode.
	JavaCharsets bool
	// ReplaceCodingErrors makes encode and decode replace what they cannot convert.
	ReplaceCodingErrors bool

	// CaseSensitive makes names differ that differ only in case.
	CaseSensitive bool
	// QuotedRegexColumns reads a name in backticks in a select list as a pattern of names.
	QuotedRegexColumns bool
	// DoubleQuotedIdentifiers reads "a" as a name, in ANSI mode.
	DoubleQuotedIdentifiers bool
	// RawStrings leaves the backslashes in string literals as they are.
	RawStrings bool
	// NoDoubledQuotes reads 'a''b' as two strings side by side.
	NoDoubledQuotes bool
	// HavingAsWhere reads HAVING without GROUP BY as WHERE.
	HavingAsWhere bool
	// NoGroupByOrdinal and NoOrderByOrdinal read an integer in that clause as a constant.
	NoGroupByOrdinal, NoOrderByOrdinal bool
	// NoGroupByAliases hides the aliases of the select list from GROUP BY.
	NoGroupByAliases bool

	// NoViewCompensation makes a view that names no schema mode refuse the changes of type that could lose values.
	NoViewCompensation bool
}

// SameName reports whether two names of columns, fields or aliases are one.
func (d Dialect) SameName(a, b string) bool {
	return a == b || !d.CaseSensitive && strings.EqualFold(a, b)
}

// Timestamp returns the type that is named TIMESTAMP.
func (d Dialect) Timestamp() *types.Type {
	if d.TimestampIsNTZ {
		return types.TimestampNTZ
	}
	return types.Timestamp
}

// StorePolicy is a rule for the values that a column takes without a CAST.
type StorePolicy uint8

// The policies of store assignment.
const (
	ANSIStore   StorePolicy = iota // those of a related type; one that does not fit is an error
	LegacyStore                    // whatever a non-ANSI CAST converts, as it does
	StrictStore                    // only those of a type whose every value fits
)

// TimeParserPolicy chooses between the datetime patterns of Spark 3 and those of Java's SimpleDateFormat.
type TimeParserPolicy uint8

// The policies of datetime patterns.
const (
	CorrectedTimes TimeParserPolicy = iota // Spark 3's
	LegacyTimes                            // SimpleDateFormat's
	ExceptionTimes                         // Spark 3's, with an error for text that only SimpleDateFormat reads
)

// prefix is how a plan shows the mode.
func (m EvalMode) prefix() string { return [...]string{TryMode: "try", LegacyMode: "legacy"}[m] }

// Wraps reports whether e keeps the low bits of an integer that overflows.
func (e *Arith) Wraps() bool {
	return e.Mode == LegacyMode && e.Left.Type().IsIntegral() && e.Op != Remainder
}

// GivesNull reports whether e can be NULL in place of an error.
func (e *Arith) GivesNull() bool {
	switch {
	case e.Mode != LegacyMode:
		return e.Mode == TryMode
	case e.Wraps():
		return e.Op == IntDivide
	default:
		return !e.dividesSafely() && !e.shrinks()
	}
}

// GivesNull reports whether e can be NULL in place of an error.
func (e *Cast) GivesNull() bool {
	wraps := e.Input.Type().IsNumeric() && e.T.IsIntegral()
	return e.Mode == TryMode || e.Mode == LegacyMode && !wraps && !e.T.IsNested() && e.T.Kind != types.StringKind
}

// LegacyCastMayFail reports whether a cast can raise an error even in non-ANSI mode.
func LegacyCastMayFail(from, to *types.Type) bool {
	switch {
	case CastCannotFail(from, to):
		return false
	case from.Kind != to.Kind || !from.IsNested():
		return types.CastIgnoresMode(from, to)
	case from.Kind == types.StructKind:
		return !slices.EqualFunc(from.Fields, to.Fields, func(f, g types.Field) bool { return !LegacyCastMayFail(f.Type, g.Type) })
	default:
		return LegacyCastMayFail(from.Elem, to.Elem) || from.Key != nil && LegacyCastMayFail(from.Key, to.Key)
	}
}

package ir

// EvalMode says what an operation does with a value that it cannot compute, such as a sum that overflows.
type EvalMode uint8

// The evaluation modes.
const (
	ANSIMode EvalMode = iota // it raises an error
	TryMode                  // it gives NULL; the errors of its operands stay errors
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

// EvalMode returns the mode of a cast, an operator or a call that does not ask for one, as TRY_CAST does.
func (Dialect) EvalMode() EvalMode { return ANSIMode }

package ir

// EvalMode says what an operation does with a value that it cannot compute, such as a sum that overflows.
type EvalMode uint8

// The evaluation modes.
const (
	ANSIMode EvalMode = iota // it raises an error
	TryMode                  // it gives NULL; the errors of its operands stay errors
)

// Dialect is what a session's settings change of a query's meaning.
// The zero value is Spark's ANSI mode, and no setting selects another.
type Dialect struct{}

// EvalMode returns the mode of a cast, an operator or a call that does not ask for one, as TRY_CAST does.
func (Dialect) EvalMode() EvalMode { return ANSIMode }

package builtin

import (
	"slices"
	"strings"

	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// nullInLegacy are the functions that give NULL in non-ANSI mode wherever they fail in ANSI mode.
var nullInLegacy = []string{"$elt_index", "$pmod", "div", "make_interval", "next_day"}

// isLegacy reports whether the operations that the call stands for are those of non-ANSI mode.
func (c *call) isLegacy() bool { return c.binder.Dialect.NonANSI && !c.catching }

// inDialect returns the form that a function has in the dialect, and the mode in which to call that.
// Another form has the function's signature, and its name after one of the dialect's [call.formPrefixes].
func (c *call) inDialect(f *ir.Function) (*ir.Function, ir.EvalMode) {
	switch {
	case f.Exact != nil:
		return f, ir.ANSIMode
	case c.isLegacy() && slices.Contains(nullInLegacy, f.Name):
		return f, ir.TryMode
	}
	for _, prefix := range c.formPrefixes() {
		for _, form := range c.binder.Functions.Overloads(prefix + strings.TrimPrefix(f.Name, "$")) {
			if form.Signature == f.Signature {
				return form, ir.ANSIMode
			}
		}
	}
	return f, ir.ANSIMode
}

func (c *call) formPrefixes() (prefixes []string) {
	if c.isLegacy() {
		prefixes = append(prefixes, "$legacy_")
	}
	if c.binder.Dialect.LastMapKeyWins {
		prefixes = append(prefixes, "$last_wins_")
	}
	switch c.binder.Dialect.TimeParser {
	case ir.LegacyTimes:
		prefixes = append(prefixes, "$simple_")
	case ir.ExceptionTimes:
		prefixes = append(prefixes, "$wary_")
	case ir.CorrectedTimes:
	}
	return prefixes
}

// newArith returns arithmetic in the call's mode. What cannot fail is the same in each, so it has only one form.
func (c *call) newArith(op ir.ArithOp, a, b ir.Expr, t *types.Type) ir.Expr {
	e := &ir.Arith{Span: c.Span, Op: op, Left: a, Right: b, T: t}
	if c.isLegacy() && !e.CannotFail() {
		e.Mode = ir.LegacyMode
	}
	return e
}

// catchingErrors returns the call with the operations of ANSI mode, whose errors a try_ function turns into NULL.
// Types still mix as the dialect has them.
func (c *call) catchingErrors() *call {
	catching := *c
	catching.catching = true
	return &catching
}

// CheckPatternOptions refuses to read dates of type t from CSV or JSON by a pattern in the options, if that should be SimpleDateFormat's.
func CheckPatternOptions(dialect ir.Dialect, t *types.Type, given func(option string) bool) error {
	for option, kind := range map[string]types.Kind{"dateFormat": types.DateKind, "timestampFormat": types.TimestampKind} {
		if dialect.TimeParser == ir.LegacyTimes && t.Contains(hasKind(kind)) && given(option) {
			return sqlerr.New("UNSUPPORTED_FEATURE", "reading by dateFormat or timestampFormat is not supported with timeParserPolicy=LEGACY").
				Suggest("read the column as a STRING, and convert it with to_date or to_timestamp")
		}
	}
	return nil
}

// ErrInferringNTZ refuses timestamps that were inferred from text, where Spark would infer some as TIMESTAMP_NTZ.
func ErrInferringNTZ() error {
	return sqlerr.New("UNSUPPORTED_FEATURE", "inferring timestamps is not supported with spark.sql.timestampType=TIMESTAMP_NTZ").
		Suggest("declare the columns")
}

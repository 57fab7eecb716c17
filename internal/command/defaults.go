package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/analyzer"
	"github.com/sqlc-go/sqlc-go/frontend/catalog"
	"github.com/sqlc-go/sqlc-go/frontend/syntax"
	"github.com/sqlc-go/sqlc-go/internal/base/variant"
	"github.com/sqlc-go/sqlc-go/internal/store"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/ir/tree"
	"github.com/sqlc-go/sqlc-go/runtime/assign"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/source"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/value"
)

// freezeDefault checks a column's default, and returns a constant of the value that it has now, or nil for NULL.
// As in Spark, that is the column's value in files which lack it, however much later they are read.
func freezeDefault(ctx context.Context, s *Statement, column syntax.ColumnDef) (ir.Expr, error) {
	if column.Default == nil {
		return nil, nil
	}
	if err := checkDefaultText(s, column.Default); err != nil {
		return nil, err
	}
	computed, err := evaluateDefault(ctx, s, column.Default)
	if err != nil {
		return nil, err
	}
	if isLooseLiteral(s, column, computed.T) {
		computed, err = s.evaluate(ctx, analyzer.CheckedCastTo(column.Default, column.Type))
	}
	var stored value.Cell
	if err == nil {
		stored, err = asStored(ctx, s, computed, column.Field)
	}
	if err != nil {
		return nil, errAt(column.Default, "INVALID_DEFAULT_VALUE.DATA_TYPE",
			"this default does not fit `%s`, which is %s", column.Name, column.Type.SQL())
	}
	if stored.Null {
		return nil, nil
	}
	return store.ParseDefault(constantSQL(stored, types.WithoutLengths(column.Type)))
}

// checkDefaultText refuses a default that the session's settings read otherwise than a store will, which keeps only its text.
func checkDefaultText(s *Statement, written ir.Expr) error {
	if tree.Has[*syntax.Param](written) {
		return errAt(written, "INVALID_DEFAULT_VALUE.UNRESOLVED_EXPRESSION", "a table keeps a default's text, so that cannot have a parameter")
	}
	if s.Analyzer.Dialect == (ir.Dialect{}) {
		return nil
	}
	stored, err := store.ParseDefault(written.Where().Text())
	if err == nil && stored != nil && stored.Format(new(ir.Printer)) == written.Format(new(ir.Printer)) {
		return nil
	}
	return errAt(written, "UNSUPPORTED_FEATURE", "a table keeps a default's text, and this means something else without the session's settings").
		Suggest("write a string with a backslash as r'...', and TIMESTAMP_NTZ in full")
}

// evaluateDefault refuses a variable, since each INSERT would look for it among its own.
func evaluateDefault(ctx context.Context, s *Statement, written ir.Expr) (*ir.Literal, error) {
	computed, err := s.evaluate(ctx, written)
	if err != nil {
		return nil, err
	}
	withoutVariables := s.Analyzer
	withoutVariables.Variables = func(*catalog.Catalog, catalog.Name) ir.Expr { return nil }
	if _, err := withoutVariables.Analyze(ctx, syntax.SelectOf(written)); isUnresolvedColumn(err) {
		return nil, errAt(written, "INVALID_DEFAULT_VALUE.UNRESOLVED_EXPRESSION", "a column's default cannot use a variable")
	}
	return computed, nil
}

func isUnresolvedColumn(err error) bool {
	fault, ok := errors.AsType[*sqlerr.Error](err)
	return ok && fault.Class.Main() == "UNRESOLVED_COLUMN"
}

// asStored returns a constant as a column would hold it.
func asStored(ctx context.Context, s *Statement, constant *ir.Literal, column types.Field) (value.Cell, error) {
	if err := s.Analyzer.CheckStore(column, constant.T); err != nil {
		return value.Null, err
	}
	return assign.To(s.Runner.Memory.Govern(ctx), column, constant.T, s.Moment).Convert(constant.Cell)
}

// isLooseLiteral reports whether a default is cast although an INSERT would refuse its type, as '2024-01-01' is for a DATE.
// Spark does that for a literal, unless it or the column is a boolean or nested.
func isLooseLiteral(s *Statement, column syntax.ColumnDef, given *types.Type) bool {
	isStrict := func(t *types.Type) bool { return t.Kind == types.BooleanKind || t.IsNested() }
	switch column.Default.(type) {
	case *ir.Literal, *syntax.MomentLiteral:
		return !isStrict(given) && !isStrict(column.Type) && s.Analyzer.CheckStore(column.Field, given) != nil
	default:
		return false
	}
}

// declaredDefault is [freezeDefault] for a table that is only declared. That has no moment of creation,
// so a default which reads the clock or the time zone has no value.
func declaredDefault(ctx context.Context, s *Statement, column syntax.ColumnDef) ir.Expr {
	if column.Default == nil {
		return nil
	}
	if resolved, err := s.Analyzer.AnalyzeExpr(ctx, syntax.CastTo(column.Default, column.Type)); err != nil || !ir.Foldable(resolved) {
		return store.UnknownDefault
	}
	return column.Default
}

var stringEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

func stringSQL(text string) string { return "'" + stringEscaper.Replace(text) + "'" }

// constantSQL spells a value so that Spark reads it too, and in any time zone.
func constantSQL(c value.Cell, t *types.Type) string {
	var operand string
	switch {
	case c.Null:
		operand = "NULL"
	case t.Kind == types.StringKind:
		return stringSQL(string(c.V))
	case t.Kind == types.BinaryKind:
		return fmt.Sprintf("X'%X'", string(c.V))
	case t.Kind == types.VariantKind:
		return variantSQL(variant.Of(string(c.V)))
	case t.IsNested():
		operand = nestedSQL(value.List(c.V), t)
	case t.Kind == types.TimestampKind:
		operand = stringSQL(string(cast.AppendString(nil, c.V, t, time.UTC)) + "Z")
	default:
		operand = stringSQL(string(cast.AppendString(nil, c.V, t, time.UTC)))
	}
	return "CAST(" + operand + " AS " + store.TypeSQL(types.WithNullableMembers(t)) + ")"
}

var constructors = map[types.Kind]string{types.ArrayKind: "array", types.MapKind: "map", types.StructKind: "named_struct"}

func nestedSQL(members value.List, t *types.Type) string {
	var args []string
	for i, member := range members.All() {
		if t.Kind == types.StructKind {
			args = append(args, stringSQL(t.Fields[i].Name))
		}
		args = append(args, constantSQL(member, t.Member(i)))
	}
	return constructors[t.Kind] + "(" + strings.Join(args, ", ") + ")"
}

// checkNullsKept refuses a table in which a NULL would be written as a missing member, and so read as the default.
func checkNullsKept(options source.Options, columns []catalog.Column) error {
	if omitted, _ := options.Flag("ignoreNullFields"); !omitted { // the format refuses a value that is no flag
		return nil
	}
	for _, column := range columns {
		if column.Missing != nil {
			return errAt(cmp.Or(column.Default, column.Missing), "UNSUPPORTED_FEATURE.FORMAT_OPTION",
				"with the option `ignoreNullFields`, a NULL in `%s` would be read back as its default", column.Name)
		}
	}
	return nil
}

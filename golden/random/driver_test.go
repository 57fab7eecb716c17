package random

import (
	"context"
	database "database/sql"
	"reflect"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/golden/random/internal/client"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/sqldriver"
)

// forDriver is byValue, but for a parameter that may be NULL: a driver.Valuer gives that with no type.
func forDriver(use *node) string {
	if p := use.parameter; p.nullable && !use.typedByPlace {
		return castTo(p.sqlType, ":"+p.name)
	}
	return byValue(use)
}

func withQuestionMarks(use *node) string {
	return strings.Replace(forDriver(use), ":"+use.parameter.name, "?", 1)
}

// literalForDriver has no cast where the query has none, since the driver plans a query with its values.
func (l *library) literalForDriver(use *node, round int) string {
	if p := use.parameter; p.kind != exact && !p.nullable {
		return p.literal(round)
	}
	return l.literalByValue(use.parameter, round)
}

// tryDriver passes a query through database/sql, with question marks unless a list needs a name.
func (l *library) tryDriver(q query) (text string, trials []trial) {
	db := sqldriver.Open(l.session)
	defer db.Close()
	values := l.scanned(db)
	text = q.withParameters(withQuestionMarks)
	parameters, byName := q.uses(withQuestionMarks), strings.Contains(text, "sqlc.slice")
	if byName {
		text, parameters = q.withParameters(forDriver), q.parameters(forDriver)
	}
	for round := range q.rounds() {
		arguments := make([]any, len(parameters))
		for i, p := range parameters {
			arguments[i] = values.argument(p, round).Interface()
			if !l.nonANSI || p.kind != exact { // a Valuer's digits are a STRING where non-ANSI mode compares them with one
				arguments[i] = asValuer(arguments[i])
			}
			if byName {
				arguments[i] = database.Named(p.name, arguments[i])
			}
		}
		literals := q.spell(func(use *node) string { return l.literalForDriver(use, round) })
		trials = append(trials, trial{literals, l.askDriver(db, text, arguments, l.expected(literals).columns)})
	}
	return text, trials
}

// asValuer returns an argument in the form that programs for database/sql commonly have it.
func asValuer(argument any) any {
	switch v := argument.(type) {
	case decimal.Decimal:
		return foreignDecimal{v}
	case *string:
		return nullOf(v)
	case *int64:
		return nullOf(v)
	case *float64:
		return nullOf(v)
	case *time.Time:
		return nullOf(v)
	case *[]byte:
		return nullOf(v)
	default:
		return argument
	}
}

func nullOf[T any](pointer *T) database.Null[T] {
	if pointer == nil {
		return database.Null[T]{}
	}
	return database.Null[T]{V: *pointer, Valid: true}
}

// scanned returns values as Scan gives them. Nested ones come from the library, since they scan with no types.
func (l *library) scanned(db *database.DB) valueSource {
	return remembered(func(k kind, literal string) reflect.Value {
		if collectors[k] != nil {
			return l.values(k, literal)
		}
		rows, err := db.QueryContext(l.t.Context(), "SELECT "+literal)
		if err != nil {
			l.t.Fatalf("%s: %v", literal, err)
		}
		scanned, err := scanAll(rows)
		if err != nil {
			l.t.Fatalf("%s: %v", literal, err)
		}
		return reflect.Indirect(reflect.ValueOf(scanned[0][0]).Elem())
	})
}

// scanAll returns a pointer to each value, of the type that the driver names for its column.
func scanAll(rows *database.Rows) (scanned [][]any, _ error) {
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	for rows.Next() {
		row := make([]any, len(columns))
		for i, column := range columns {
			row[i] = reflect.New(column.ScanType()).Interface()
		}
		if err := rows.Scan(row...); err != nil {
			return nil, err
		}
		scanned = append(scanned, row)
	}
	return scanned, rows.Err()
}

func (l *library) askDriver(db *database.DB, text string, arguments []any, columns []types.Field) answer {
	ctx, cancel := context.WithTimeout(l.t.Context(), patience)
	defer cancel()
	rows, err := db.QueryContext(ctx, text, arguments...)
	var scanned [][]any
	a := refusal(err)
	if err == nil {
		scanned, err = scanAll(rows)
		a = answer{outcome: outcomeOf(err), err: err}
	}
	if ctx.Err() != nil {
		return answer{outcome: tooHeavy, err: errTooHeavy}
	}
	for _, row := range scanned {
		a.rows = append(a.rows, client.FormatRow(reflect.ValueOf(row), columns))
	}
	return a
}

package random

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sqlc-go/sqlc-go/frontend/parser"
	"github.com/sqlc-go/sqlc-go/internal/backend/build"
	"github.com/sqlc-go/sqlc-go/internal/command"
	"github.com/sqlc-go/sqlc-go/internal/engine"
	"github.com/sqlc-go/sqlc-go/ir"
	"github.com/sqlc-go/sqlc-go/runtime/fn/cast"
	"github.com/sqlc-go/sqlc-go/runtime/sqlerr"
	"github.com/sqlc-go/sqlc-go/runtime/types"
	"github.com/sqlc-go/sqlc-go/runtime/vector"
)

// outcome is how a run ended.
type outcome string

const (
	answered outcome = "answered"
	failed   outcome = "failed on a row"
	refused  outcome = "refused"
	tooHeavy outcome = "too heavy"
	broken   outcome = "broken" // a fault whatever other modes say
)

// answer is a result as spark-sql prints it, or an error.
type answer struct {
	outcome outcome
	columns []types.Field
	schema  string
	rows    []string
	err     error

	joins, generates bool // whether its plan has such an operator
}

const (
	maxRows  = 20_000
	patience = 2 * time.Second
)

var errTooHeavy = errors.New("the query is too heavy for the search")

func span(text string) ir.Span { return parser.Whole(&sqlerr.Source{Name: "sql", Text: text}) }

func ask(ctx context.Context, session *engine.Engine, text string, limit time.Duration) (a answer) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errTooHeavy)
	defer cancel()
	result, err := session.Run(ctx, span(text), command.Params{})
	if err != nil {
		return refusal(err)
	}
	schema := result.Schema()
	a.columns, a.schema = schema, types.Struct(schema...).String()
	a.err = result.Each(ctx, func(columns []*vector.Vector, rows []vector.Row) error {
		for _, row := range rows {
			var line []byte
			for i, field := range schema {
				cell := columns[i].Cell(row)
				if cell.Null && !field.Nullable {
					return fmt.Errorf("%s is said to be NOT NULL, and holds a NULL", field.Name)
				}
				line = append(cast.AppendOutput(line, cell, field.Type, result.Zone), '\t')
			}
			a.rows = append(a.rows, string(line[:len(line)-1]))
		}
		if len(a.rows) > maxRows {
			return errTooHeavy
		}
		return nil
	})
	a.outcome = outcomeOf(a.err)
	return a
}

// refusal returns the answer for an error that came before the query ran.
func refusal(err error) answer {
	if outcomeOf(err) == broken {
		return answer{outcome: broken, err: err}
	}
	return answer{outcome: refused, err: err}
}

func outcomeOf(err error) outcome {
	if err == nil {
		return answered
	}
	switch fault := sqlerr.From(err, sqlerr.Internal); {
	case strings.Contains(err.Error(), errTooHeavy.Error()), fault.Class == "UNABLE_TO_ACQUIRE_MEMORY":
		return tooHeavy
	case fault.Class == sqlerr.Internal, fault.Class == build.Unavailable:
		return broken
	case strings.HasPrefix(string(fault.Class), "UNSUPPORTED"):
		return refused
	default:
		return failed
	}
}

var negativeZero = regexp.MustCompile(`-0\.0(\t|$)`)

// canonical returns the rows in a form that is the same for all right answers.
func (a answer) canonical(ordered bool) []string {
	rows := slices.Clone(a.rows)
	for i, row := range rows {
		if strings.Contains(row, "-0.0") {
			rows[i] = negativeZero.ReplaceAllString(row, "0.0$1")
		}
	}
	if !ordered {
		slices.Sort(rows)
	}
	return rows
}

// leeway says which of two runs may fail on a row that the other never computes.
type leeway uint8

const (
	neither leeway = iota
	baseMayFail
	eitherMayFail
)

// difference says how got fails to agree with base. It is empty if they agree.
func difference(base, got answer, ordered bool, allowed leeway) string {
	switch {
	case got.outcome == broken:
		return fmt.Sprint("it breaks: ", got.err)
	case base.outcome == failed && got.outcome == answered && allowed == neither:
		return fmt.Sprint("it misses the error ", base.err)
	case base.outcome != answered || got.outcome == tooHeavy || got.outcome == failed && allowed == eitherMayFail:
		return ""
	case got.outcome != answered:
		return fmt.Sprint("it fails: ", got.err)
	case got.schema != base.schema:
		return fmt.Sprintf("its columns are %s, not %s", got.schema, base.schema)
	}
	want, rows := base.canonical(ordered), got.canonical(ordered)
	if slices.Equal(want, rows) {
		return ""
	}
	at := 0
	for at < min(len(want), len(rows)) && want[at] == rows[at] {
		at++
	}
	excerpt := func(rows []string) []string { return rows[at:min(at+4, len(rows))] }
	return fmt.Sprintf("its rows differ: from row %d it has %q of %d, not %q of %d", at, excerpt(rows), len(rows), excerpt(want), len(want))
}

package random

import (
	"context"
	"reflect"
	"strconv"
	"testing"

	sqlcgo "github.com/sqlc-go/sqlc-go"
	"github.com/sqlc-go/sqlc-go/golden/random/internal/client"
	"github.com/sqlc-go/sqlc-go/runtime/decimal"
	"github.com/sqlc-go/sqlc-go/runtime/types"
)

// library is a session of the public API that has a world's tables.
type library struct {
	*world
	session *sqlcgo.Session
	values  valueSource
	views   map[string]string // the file that each reads
}

// openLibrary returns a session that lasts as long as the world's test.
func (w *world) openLibrary() *library {
	session, err := sqlcgo.Open(sqlcgo.WithEngine(sqlcgo.Interpret), sqlcgo.WithThreads(1), sqlcgo.WithTimeZone(w.zone),
		sqlcgo.WithWarehouse(w.t.TempDir()), sqlcgo.WithCacheDir(cache.Dir), sqlcgo.WithSetting("spark.sql.ansi.enabled", w.ansiEnabled()))
	if err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() { _ = session.Close() })
	l := &library{world: w, session: session, values: w.collected(session), views: map[string]string{}}
	l.bindTables()
	return l
}

// bindTables gives the session each table as it now is, since shrinking changes them.
func (l *library) bindTables() {
	for _, t := range l.tables {
		if path := l.store(t).path; l.views[t.name] != path {
			statement := "CREATE OR REPLACE TEMP VIEW " + t.declaration() + " USING parquet OPTIONS (path " + strconv.Quote(path) + ")"
			if err := l.session.Exec(l.t.Context(), statement); err != nil {
				l.t.Fatal(err)
			}
			l.views[t.name] = path
		}
	}
}

func (l *library) collect(frame *sqlcgo.DataFrame) answer {
	if err := frame.Err(); err != nil {
		return refusal(err)
	}
	ctx, cancel := context.WithTimeoutCause(l.t.Context(), patience, errTooHeavy)
	defer cancel()
	rows, err := sqlcgo.Collect[sqlcgo.Row](ctx, frame)
	a := answer{outcome: outcomeOf(err), err: err, schema: types.Struct(frame.Schema()...).String()}
	for _, row := range rows {
		a.rows = append(a.rows, client.FormatRow(reflect.ValueOf(row), frame.Schema()))
	}
	return a
}

// tellsType reports whether a parameter's Go values say which SQL type it has. A time stands for any of three, and a string has no collation.
// A decimal has just its own digits, of which NULL has none.
func tellsType(p *parameter) bool {
	switch p.kind {
	case date, timestamp, wallClock, caseless, accentless:
		return false
	case exact:
		return !p.nullable
	default:
		return true
	}
}

// byValue is for an interface that takes the types of parameters from their Go values.
func byValue(use *node) string {
	p := use.parameter
	switch {
	case p.isList:
		return byPlace(use)
	case use.typedByPlace || tellsType(p):
		return ":" + p.name
	default:
		return castTo(p.sqlType, ":"+p.name)
	}
}

// literalByValue is [parameter.typedLiteral] for an argument that tells its own type.
func (l *library) literalByValue(p *parameter, round int) string {
	if p.kind != exact || p.isList || !tellsType(p) {
		return p.typedLiteral(round)
	}
	number, _ := reflect.TypeAssert[decimal.Decimal](l.values.argument(p, round))
	return number.String() + "BD"
}

// libraryInterface is a way to pass arguments within the process. It returns the text that it passed, and its trials.
type libraryInterface struct {
	name string
	try  func(*library, query) (string, []trial)
}

var libraryInterfaces = []libraryInterface{
	{"Prepare", (*library).tryPrepared},
	{"Prepare with examples", (*library).tryPreparedWithExamples},
	{"database/sql", (*library).tryDriver},
}

func (l *library) tryPrepared(q query) (string, []trial) {
	text := q.withParameters(byPlace)
	prepared, err := l.session.Prepare(l.t.Context(), text)
	return text, l.eachRound(q, prepared, err, func(round int) string { return q.withLiterals(byPlace, round) })
}

func (l *library) tryPreparedWithExamples(q query) (string, []trial) {
	text := q.withParameters(byValue)
	prepared, err := l.session.Prepare(l.t.Context(), text, l.values.named(q.parameters(byValue), 0)...)
	return text, l.eachRound(q, prepared, err, func(round int) string {
		return q.spell(func(use *node) string { return l.literalByValue(use.parameter, round) })
	})
}

func (l *library) eachRound(q query, prepared *sqlcgo.Prepared, err error, literals func(round int) string) (trials []trial) {
	if err != nil {
		return []trial{{literals(0), refusal(err)}}
	}
	for round := range q.rounds() {
		frame := prepared.With(l.values.named(q.parameters(byPlace), round)...)
		trials = append(trials, trial{literals(round), l.collect(frame)})
	}
	return trials
}

func TestLibraryArgumentsAgree(t *testing.T) {
	t.Parallel()
	var l *library
	covered, tried := make([]coverage, len(libraryInterfaces)), 0
	eachQuery(t, len(zones)*queriesPerWorld, func(w *world) { l = w.openLibrary() }, func(w *world, q query) answer {
		first := w.expected(q.String())
		if first.outcome == tooHeavy || first.outcome == refused {
			return first
		}
		tried++
		for i, way := range libraryInterfaces {
			l.bindTables()
			_, trials := way.try(l, q)
			_, found, compared := w.judge(q, trials)
			covered[i].add(q.parameters(byPlace), compared)
			if found != "" {
				l.reportFault(way, found, q)
				break
			}
		}
		return first
	})
	for i, way := range libraryInterfaces {
		covered[i].check(t, way.name, tried)
	}
}

func (l *library) reportFault(way libraryInterface, found string, q query) {
	again := func() (script, found string) {
		l.bindTables()
		text, trials := way.try(l, q)
		wrong, found, _ := l.judge(q, trials)
		return describeFault(text, wrong), found
	}
	put := func(query) string {
		script, _ := again()
		return script
	}
	l.report(way.name, found, q, put, func() string {
		_, found := again()
		return found
	})
}

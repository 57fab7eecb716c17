package random

import (
	"flag"
	"strconv"

	"github.com/sqlc-go/sqlc-go/internal/settings"
)

var allNonANSI = flag.Bool("non-ansi", false, "put every seed in non-ANSI mode, and not only two in seven")

func isNonANSI(seed uint64) bool { return *allNonANSI || seed%7 == 2 || seed%7 == 5 }

// ansiEnabled is the world's value of the setting.
func (w *world) ansiEnabled() string { return strconv.FormatBool(!w.nonANSI) }

func (w *world) setMode() string { return "SET " + settings.ANSIKey + "=" + w.ansiEnabled() }

// legacyForms are for non-ANSI mode, in which none of them fails, and some mix types that ANSI mode does not.
var legacyForms = map[kind][]string{
	boolean: forms(`
		({text} = {int}) ; ({text} < {long}) ; ({small} >= {text}) ; ({text} <=> {dec}) ; ({text} > {real}) ; ({text} = {bool})
		({date} < {text}) ; ({text} <= {time}) ; ({ntz} = {text}) ; ({text} = {bin}) ; ({bool} = {int}) ; ({long} <=> {bool})
		({small} <> {bool}) ; ({text} IN ({int}, {dec})) ; ({int} IN ({text}, {long})) ; ({date} IN ({text}, {text}))
		({text} BETWEEN {int} AND {dec}) ; boolean({text}) ; boolean({time}) ; boolean({date}) ; ({int} + 1 > {int})
		({int} / {int} IS NULL) ; (int({long}) = {int}) ; (tinyint({int}) < 3) ; (int({text}) IS NOT NULL) ; ({text} < {clock})`),
	small: forms(`
		({small} + {small}) ; ({small} - {small}) ; ({small} * {small}) ; ({small} % {small}) ; (- {small}) ; abs({small})
		tinyint({int}) ; smallint({long}) ; tinyint({real}) ; smallint({dec}) ; tinyint({text}) ; smallint({time}) ; round({small}, -1)
		tinyint({clock}) ; smallint({clock})`),
	integer: forms(`
		({int} + {int}) ; ({int} - {small}) ; ({int} * {int}) ; ({int} % {int}) ; pmod({int}, {int}) ; abs({int}) ; (- {int})
		int({text}) ; int({long}) ; int({real}) ; int({dec}) ; int({time}) ; int({date}) ; {ints}[{int}] ; {ints}[{long}]
		element_at({ints}, 2) ; element_at({ints}, -2) ; size({ints}) ; size({map}) ; bround({int}, -1) ; year({text})`),
	long: forms(`
		({long} + {long}) ; ({long} - {int}) ; ({long} * {long}) ; ({long} div {long}) ; ({int} div {small}) ; ({long} % {int})
		({dec} div {dec}) ; bigint({real}) ; bigint({dec}) ; bigint({text}) ; abs({long}) ; (- {long}) ; unix_timestamp({text}, 'yyyy-MM-dd')`),
	floating: forms(`
		({real} / {real}) ; ({int} / {int}) ; ({long} / {real}) ; ({real} % {real}) ; pmod({real}, {int}) ; double({text}) ; float({text})
		({text} + {int}) ; ({dec} * {text}) ; ({text} / {text}) ; (- {text}) ; coalesce({long}, {real}) ; ({long} * {real})`),
	exact: forms(`
		({dec} + {dec}) ; ({dec} - {long}) ; ({dec} * {dec}) ; ({dec} / {dec}) ; ({dec} / 7.0) ; ({dec} % {dec}) ; ({int} / {dec})
		pmod({dec}, {dec}) ; CAST({dec} AS DECIMAL(5,3)) ; CAST({long} AS DECIMAL(9,2)) ; CAST({text} AS DECIMAL(3,2))
		CAST({clock} AS DECIMAL(4,1))`),
	text: forms(`
		coalesce({text}, {int}) ; if({bool}, {dec}, {text}) ; coalesce({date}, {long}, {text}) ; nvl({time}, {text}) ; {texts}[{int}]
		elt({int}, {text}, {text}) ; element_at({texts}, 3) ; substr({text}, {text}) ; hex(binary({int})) ; left({text}, {long})`),
	date:      forms(`date({text}) ; make_date(2020, {int}, {small}) ; to_date({text}, 'yyyy-MM-dd') ; next_day({date}, {text}) ; ({date} + {calendar})`),
	timestamp: forms(`timestamp({text}) ; timestamp({bool}) ; make_timestamp(2021, 3, 14, {small}, {int}, 0) ; to_timestamp({text}, 'yyyy-MM-dd')`),
	wallClock: forms(`CAST({text} AS TIMESTAMP_NTZ)`),
	timeOfDay: forms(`CAST({text} AS TIME)`),
	integers:  forms(`CAST({texts} AS ARRAY<INT>) ; CAST(array({long}, {dec}) AS ARRAY<INT>)`),
	texts:     forms(`array({int}, {text}) ; concat({ints}, {texts})`),
}

// legacyAggregates wrap around, which no order of the rows changes.
var legacyAggregates = map[kind][]string{
	long: forms(`sum({long}) ; sum({long}) ; sum(DISTINCT {long}) ; sum({long} * {int})`),
}

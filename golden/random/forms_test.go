package random

import "strings"

// A form is an expression with operands in braces: {int} is any expression of that kind, {T} one of the form's own kind,
// {U} one of a kind that is chosen once for the form, and {int x=text} the body of a lambda whose x is a string.
// No form tells -0.0 from 0.0, since either may stand for a group that has both.

func forms(lines string) (all []string) {
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		all = append(all, strings.Split(strings.TrimSpace(line), " ; ")...)
	}
	return all
}

var anyForms = forms(`
	CASE WHEN {bool} THEN {T} ELSE {T} END ; CASE WHEN {bool} THEN {T} WHEN {bool} THEN {T} END ; if({bool}, {T}, {T})
	CASE {U} WHEN {U} THEN {T} WHEN {U} THEN {T} ELSE {T} END ; coalesce({T}, {T}) ; coalesce({T}, {T}, {T}) ; nullif({T}, {T})
	nvl2({U}, {T}, {T}) ; greatest({T}, {T}) ; least({T}, {T}, {T}) ; named_struct('p', {T}, 'q', {U}).p
	get(array({T}, {T}), {int}) ; try_element_at(map(1, {T}, 2, {T}), {int}) ; array_max(array({T}, {T}))
	get(transform({ints}, x -> {T x=int}), 1) ; get(sort_array(array({T}, {T}, {T})), 1)`)

var safeForms = map[kind][]string{
	boolean: forms(`
		({U} = {U}) ; ({U} = {U}) ; ({U} <> {U}) ; ({U} < {U}) ; ({U} <= {U}) ; ({U} > {U}) ; ({U} >= {U}) ; ({U} <=> {U})
		({bool} AND {bool}) ; ({bool} OR {bool}) ; ({bool} AND {bool}) ; ({bool} OR {bool}) ; (NOT {bool}) ; (NOT {bool})
		({bool} AND {bool} OR {bool} AND {bool}) ; ({U} IS NULL) ; ({U} IS NOT NULL) ; ({bool} IS NOT TRUE) ; ({bool} IS FALSE)
		({U} IS DISTINCT FROM {U}) ; ({U} BETWEEN {U} AND {U}) ; ({U} IN ({U}, {U})) ; ({U} NOT IN ({U}, {U}, {U}))
		({int} < {long}) ; ({small} = {int}) ; ({int} >= {dec}) ; ({long} = {dec}) ; ({real} > {int}) ; ({dec} < {real})
		({small} < {long}) ; ({date} <= {time}) ; ({long} = {real}) ; (({int}, {text}) = ({int}, {text}))
		({text} LIKE 'a%') ; ({text} LIKE '%b%') ; ({text} NOT LIKE '%c') ; ({text} LIKE 'a_%') ; ({text} ILIKE 'A%c') ; ({text} LIKE '')
		({text} RLIKE '^a.*[0-9c]$') ; startswith({text}, {text}) ; contains({text}, {text}) ; endswith({text}, {text})
		(upper({text}) = 'A') ; isnan({real}) ; array_contains({ints}, {int}) ; arrays_overlap({texts}, {texts})
		exists({ints}, x -> {bool x=int}) ; forall({texts}, y -> {bool y=text}) ; try_cast({text} AS BOOLEAN) ; boolean({int})
		({text} LIKE {like}) ; ({text} RLIKE {regex}) ; ({ntz} < {time}) ; ({date} = {ntz}) ; map_contains_key({map}, {text})
		({clock} < '12:00') ; is_variant_null({variant}) ; try_cast({variant} AS BOOLEAN) ; ({variant} IS NULL)
		({lcase} = 'AB') ; startswith({lcase}, {lcase}) ; contains({lcase}, {lcase}) ; ({lcase} LIKE 'a%') ; ({unicode} >= 'B')
		array_contains(array({unicode}, {unicode}), {unicode})`),
	small: forms(`try_add({small}, {small}) ; try_multiply({small}, {small}) ; try_cast({int} AS TINYINT) ; ({small} & {small})
		try_cast({dec} AS SMALLINT) ; tinyint({bool}) ; (~ {small})`),
	integer: forms(`
		try_add({int}, {int}) ; try_subtract({int}, {small}) ; try_multiply({int}, {int}) ; try_mod({int}, {int}) ; ({int} % 3)
		pmod({int}, 5) ; ({int} % 100 + {int} % 7) ; ({int} ^ {int}) ; ({int} | {int}) ; shiftleft({int}, {int}) ; int({small}) ; int({bool})
		try_cast({long} AS INT) ; try_cast({text} AS INT) ; try_cast({real} AS INT) ; try_cast({dec} AS INT) ; length({text})
		instr({text}, {text}) ; ascii({text}) ; year({date}) ; dayofweek({date}) ; hour({time}) ; datediff({date}, {date})
		size({ints}) ; size({texts}) ; get({ints}, {int}) ; {record}.a ; hash({int}, {text}) ; array_min({ints})
		aggregate({ints}, {int}, (s, x) -> {int s=int x=int}) ; size(map_filter(map('a', {int}, 'b', {int}), (y, x) -> {bool y=text x=int}))
		length({bin}) ; try_element_at({map}, {text}) ; hour({ntz})
		hour({clock}) ; second({clock}) ; int({clock}) ; hash({clock}) ; try_variant_get({variant}, '$.a', 'int') ; try_cast({variant} AS INT)
		instr({lcase}, {lcase}) ; size(array_distinct(array({lcase}, {lcase}, {lcase})))`),
	long: forms(`
		try_add({long}, {long}) ; try_subtract({long}, {int}) ; try_multiply({long}, {long}) ; ({long} % 4) ; ({long} div 3) ; bigint({int})
		(bigint({int}) * {int}) ; (bigint({int}) + {small}) ; ({long} & {long}) ; shiftright({long}, {int}) ; try_cast({dec} AS BIGINT)
		try_cast({real} AS BIGINT) ; unix_micros({time}) ; array_position({ints}, {int}) ; xxhash64({long})
		timestampdiff(HOUR, {time}, {time}) ; time_diff('millisecond', {clock}, {clock}) ; try_variant_get({variant}, '$[0]', 'bigint')`),
	floating: forms(`
		({real} + {real}) ; ({real} - {real}) ; ({real} * {real}) ; ({real} * {real} + {real}) ; try_divide({real}, {real}) ; (- {real})
		try_divide({int}, {long}) ; abs({real}) ; sqrt({real}) ; double({long}) ; float({int}) ; float({real}) ; double({dec})
		try_cast({text} AS DOUBLE) ; nanvl({real}, {real}) ; ({real} + {int}) ; signum({real}) ; try_variant_get({variant}, '$.a', 'double')`),
	exact: forms(`
		try_add({dec}, {dec}) ; try_subtract({dec}, {dec}) ; try_multiply({dec}, {dec}) ; try_divide({dec}, {dec}) ; try_mod({dec}, {dec})
		try_multiply({dec}, {int}) ; try_add({long}, {dec}) ; (- {dec}) ; abs({dec}) ; try_cast({dec} AS DECIMAL(10,1)) ; decimal({int})
		try_cast({dec} AS DECIMAL(30,12)) ; try_cast({long} AS DECIMAL(18,2)) ; try_cast({text} AS DECIMAL(5,2))
		(try_cast({dec} AS DECIMAL(9,2)) * try_cast({dec} AS DECIMAL(8,3))) ; (try_cast({dec} AS DECIMAL(18,4)) - {small})
		round(try_cast({dec} AS DECIMAL(20,4)), 1) ; floor(try_cast({dec} AS DECIMAL(20,4)))
		extract(SECOND FROM {clock}) ; try_cast({clock} AS DECIMAL(6,2)) ; try_cast({variant} AS DECIMAL(12,1))`),
	text: forms(`
		({text} || {text}) ; concat_ws('-', {text}, {texts}) ; upper({text}) ; lower({text}) ; trim({text}) ; reverse({text})
		substr({text}, {int} % 5, {int} % 7) ; substr({text}, 1, 2) ; left({text}, {small}) ; replace({text}, {text}, {text})
		lpad({text}, {int} % 9, {text}) ; repeat({text}, {int} % 3) ; regexp_replace({text}, '[a-c]+', 'x') ; string({int}) ; string({dec})
		string({date}) ; string({time}) ; string({bool}) ; string({ints}) ; string({record}) ; to_json({record}) ; {record}.b
		get({texts}, {int}) ; array_join({texts}, ',', '?') ; date_format({time}, 'yyyy-MM') ; md5({text})
		aggregate({texts}, {text}, (t, y) -> left({text t=text y=text}, 50)) ; hex({bin}) ; string({time} - {time})
		date_format({time}, {format}) ; regexp_replace({text}, {regex}, 'x') ; string({ntz}) ; string({clock})
		to_json({variant}) ; string({variant}) ; schema_of_variant({variant}) ; try_variant_get({variant}, '$.b', 'string')
		collate(lower({lcase}), 'UTF8_BINARY')`),
	date: forms(`date_add({date}, {small}) ; add_months({date}, {int} % 30) ; last_day({date}) ; trunc({date}, 'year') ; date({time})
		try_cast({text} AS DATE) ; ({date} + {months}) ; date({ntz}) ; try_cast({variant} AS DATE)`),
	timestamp: forms(`
		timestamp({date}) ; ({time} + INTERVAL 36 HOURS) ; date_trunc('hour', {time}) ; timestamp_seconds({int}) ; timestamp({ntz})
		({time} + {daytime}) ; ({time} - {months}) ; ({time} + {calendar}) ; ({date} + {daytime}) ; date_trunc({unit}, {time})
		timestampadd(DAY, {small}, {time}) ; from_utc_timestamp({time}, {zone}) ; coalesce({date}, {time}) ; make_timestamp({date}, {clock})`),
	wallClock: forms(`CAST({time} AS TIMESTAMP_NTZ) ; CAST({date} AS TIMESTAMP_NTZ) ; ({ntz} + {daytime}) ; ({ntz} - {months})
		make_timestamp_ntz({date}, {clock})`),
	timeOfDay: forms(`try_add({clock}, {daytime}) ; try_subtract({clock}, INTERVAL 90 MINUTES) ; time_trunc('minute', {clock})
		CAST(CAST({clock} AS TIME(1)) AS TIME) ; try_cast({text} AS TIME) ; try_to_time(date_format({time}, 'HH:mm'), 'HH:mm')
		make_time(pmod({int}, 24), pmod({small}, 60), 1.5) ; try_cast(string({clock}) AS TIME)`),
	caseless: forms(`CAST({text} AS STRING COLLATE UTF8_LCASE) ; collate({text}, 'UTF8_LCASE') ; ({lcase} || {lcase}) ; upper({lcase})
		substr({lcase}, 2) ; trim({lcase}) ; replace({lcase}, {lcase}, {lcase})`),
	accentless: forms(`CAST({text} AS STRING COLLATE UNICODE_CI_AI) ; collate({text}, 'UNICODE_CI_AI')`),
	variant: forms(`try_parse_json({text}) ; CAST({int} AS VARIANT) ; CAST({text} AS VARIANT) ; CAST({dec} AS VARIANT) ; CAST({ints} AS VARIANT)
		CAST({date} AS VARIANT) ; to_variant_object({record}) ; to_variant_object(named_struct('a', {variant}, 'b', {bool}))
		variant_get({variant}, '$.a') ; variant_get({variant}, '$.b[1]') ; if({bool}, {variant}, {variant}) ; coalesce({variant}, {variant})`),
	// No interval outgrows a time.Duration.
	dayTime: forms(`({daytime} + {daytime}) ; (- {daytime}) ; ({daytime} * ({int} % 3)) ; make_dt_interval({int} % 3, {small})
		CAST({clock} - {clock} AS INTERVAL DAY TO SECOND)`),
	yearMonth: forms(`({months} - {months}) ; abs({months}) ; make_ym_interval({int} % 3, {int} % 20)`),
	binary:    forms(`binary({text}) ; concat({bin}, {bin})`),
	integers: forms(`
		array({int}, {int}) ; array({int}) ; concat({ints}, {ints}) ; sort_array({ints}) ; array_distinct({ints}) ; reverse({ints})
		array_union({ints}, {ints}) ; array_except({ints}, {ints}) ; slice({ints}, 1, 2) ; array_append({ints}, {int})
		transform({ints}, x -> {int x=int}) ; transform({texts}, (y, i) -> {int y=text i=int}) ; filter({ints}, x -> {bool x=int})
		zip_with({ints}, {texts}, (x, y) -> {int x=int y=text}) ; flatten(transform({ints}, x -> {ints x=int})) ; sequence(0, {int} % 4)
		map_values(transform_values(map(1, {int}, 2, {int}), (i, x) -> {int i=int x=int}))
		array_sort(array_compact({ints}), (l, r) -> CASE WHEN l > r THEN -1 WHEN l < r THEN 1 ELSE 0 END) ; try_cast({variant} AS ARRAY<INT>)`),
	texts: forms(`array({text}, {text}) ; split({text}, ',') ; array_sort({texts}) ; transform({ints}, x -> {text x=int})
		filter({texts}, y -> {bool y=text}) ; array_intersect({texts}, {texts}) ; array_remove({texts}, {text})`),
	record: forms(`named_struct('a', {int}, 'b', {text}) ; try_cast({variant} AS STRUCT<a: INT, b: STRING>)`),
}

// variantViews are what stands for a table's VARIANT column, %s, wherever a column may.
var variantViews = []struct {
	kind kind
	form string
}{
	{integer, "try_variant_get(%s, '$.a', 'int')"},
	{text, "try_cast(%s:b AS STRING)"},
	{text, "to_json(%s)"},
}

// failingForms can raise errors. # repeats the first operand, so that a guard protects what follows it.
// element_at gets no NULL index, since Spark takes its result for NOT NULL even then, and makes up a value.
var failingForms = map[kind][]string{
	boolean: forms(`({int} <> 0 AND 100 div # > 3) ; ({long} = 0 OR 7 % # = 1) ; boolean({text})`),
	small:   forms(`({small} + {small}) ; tinyint({int}) ; (- {small})`),
	integer: forms(`({int} + {int}) ; ({int} * {int}) ; ({int} % {int}) ; abs({int}) ; int({text}) ; int({long}) ; {ints}[{int}]
		if({int} = 0, 0, 100 % #) ; CASE WHEN size({ints}) > 1 THEN #[1] END ; CASE WHEN {text} RLIKE '^-?[0-9]$' THEN int(#) END`),
	long:     forms(`({long} + {long}) ; ({long} - {int}) ; ({long} div {long}) ; bigint({real}) ; floor({real})`),
	floating: forms(`({real} / {real}) ; ({int} / {int}) ; double({text})`),
	exact: forms(`({dec} + {dec}) ; ({dec} - {long}) ; ({dec} * {dec}) ; ({dec} * {dec}) ; ({dec} / {dec}) ; ({dec} / 7.0) ; ({dec} % {dec})
		CAST({dec} AS DECIMAL(12,3))`),
	text:      forms(`element_at({texts}, coalesce({int}, 1)) ; if({bool}, {text}, raise_error('no'))`),
	timeOfDay: forms(`({clock} + {daytime}) ; make_time({small}, {int}, 0)`),
}

// No aggregate depends on the order of its rows: floats are summed only where the sum is exact.
var (
	anyAggregates = forms(`min({T}) ; max({T})`)
	aggregates    = map[kind][]string{
		boolean: forms(`bool_and({bool}) ; bool_or({bool})`),
		integer: forms(`bit_or({int}) ; bit_xor({int})`),
		long: forms(`count(*) ; count(*) ; count({U}) ; count_if({bool}) ; sum({int}) ; sum({small}) ; sum({long} % 1000000)
			count(DISTINCT {U}) ; sum(DISTINCT {int}) ; count(DISTINCT {int}, {text})`),
		floating: forms(`avg({int}) ; sum(double({small})) ; avg(DISTINCT {small}) ; median({small})`),
		exact: forms(`sum(try_cast({dec} AS DECIMAL(18,4))) ; avg(try_cast({dec} AS DECIMAL(9,2))) ; sum(try_cast({dec} AS DECIMAL(28,3)))
			avg(try_cast({dec} AS DECIMAL(25,6)))`),
		integers: forms(`slice(sort_array(collect_list({int})%), 1, 5) ; slice(sort_array(collect_set({int})%), 1, 5)`),
		texts:    forms(`slice(sort_array(collect_set({text})%), 1, 5)`),
	}
)

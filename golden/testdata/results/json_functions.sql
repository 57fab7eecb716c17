SELECT from_json(j, 'a INT, b ARRAY<INT>, c STRUCT<d: INT, e: STRING>') AS parsed
FROM VALUES ('{"a": 1, "b": [2, null], "c": {"d": 3, "e": {"f": [ 4 ]}}}'),
  ('{"a": "1", "b": [2, "x"], "c": {"d": 1.5, "e": true}}'), ("{'a': 2, 'A': 3}"), ('{"a": 1'), (' '), (NULL) AS t(j)
----
parsed:struct<a:int,b:array<int>,c:struct<d:int,e:string>>
NULL
NULL
{"a":1,"b":[2,null],"c":{"d":3,"e":"{"f":[4]}"}}
{"a":2,"b":null,"c":null}
{"a":null,"b":null,"c":null}
{"a":null,"b":null,"c":{"d":null,"e":"true"}}

SELECT from_json('{"a": "x", "b": 2}', 'a INT, b INT, bad STRING', map('columnNameOfCorruptRecord', 'bad')) AS kept
----
kept:struct<a:int,b:int,bad:string>
{"a":null,"b":2,"bad":"{"a": "x", "b": 2}"}

SELECT from_json('{"a": "x"}', 'a INT', map('mode', 'FAILFAST'))
----
sql:1:8: error: [MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION] malformed record '{"a": "x"}': cannot read 'x' as INT (SQLSTATE 22023)
    SELECT from_json('{"a": "x"}', 'a INT', map('mode', 'FAILFAST'))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ set the option `mode` to PERMISSIVE to get NULL for what cannot be read

SELECT from_json('{}', 'a INT', map('mode', 'DROPMALFORMED'))
----
sql:1:8: error: [PARSE_MODE_UNSUPPORTED] from_json cannot drop a row: its mode must be PERMISSIVE or FAILFAST (SQLSTATE 42601)
    SELECT from_json('{}', 'a INT', map('mode', 'DROPMALFORMED'))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT from_json('{"n": 9007199254740993, "d": 12345678901234567890.123456789012345678}',
  'n BIGINT, d DECIMAL(38, 18)') AS exact
----
exact:struct<n:bigint,d:decimal(38,18)>
{"n":9007199254740993,"d":12345678901234567890.123456789012345678}

SELECT from_json('{a: 007 /* bond */}', 'a INT', map('allowUnquotedFieldNames', 'true', 'allowNumericLeadingZeros', 'true', 'allowComments', 'true')) AS lenient
----
lenient:struct<a:int>
{"a":7}

SELECT from_json('{"d": "31.12.2023", "t": "2023-12-31 23:00:00", "s": 86400}',
  'd DATE, t TIMESTAMP, s TIMESTAMP', map('dateFormat', 'dd.MM.yyyy', 'timeZone', 'Asia/Tokyo')) AS times
----
times:struct<d:date,t:timestamp,s:timestamp>
{"d":2023-12-31,"t":2023-12-31 14:00:00,"s":1970-01-02 00:00:00}

SELECT from_json('{"k": [1]}', '{"type": "map", "keyType": "string", "valueType": {"type": "array", "elementType": "long", "containsNull": true}, "valueContainsNull": true}') AS by_json_schema
----
by_json_schema:map<string,array<bigint>>
{"k":[1]}

SELECT from_json('{}', 'MAP<INT, INT>')
----
sql:1:8: error: [DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE] the keys of a map that is read from JSON must be STRING: MAP<INT, INT> (SQLSTATE 42K09)
    SELECT from_json('{}', 'MAP<INT, INT>')
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT to_json(named_struct('s', 'q"\n', 'none', NULL, 'f', array(1e10, double('NaN'), NULL), 'd', 0.00000012, 'b', X'00FF', 'm', map(1, true), 't', TIMESTAMP '2024-02-29 01:02:03.456789', 'i', INTERVAL 2 DAYS)) AS json
----
json:string
{"s":"q\"\n","f":[1.0E10,"NaN",null],"d":1.2E-7,"b":"AP8=","m":{"1":true},"t":"2024-02-29T01:02:03.456Z","i":"INTERVAL '2' DAY"}

SELECT to_json(named_struct('none', NULL, 'day', DATE '2024-02-29'),
  map('ignoreNullFields', 'false', 'dateFormat', 'd MMM yyyy')) AS json
----
json:string
{"none":null,"day":"29 Feb 2024"}

SELECT replace(to_json(named_struct('a', array(1, 2), 'b', map('c', map())), map('pretty', 'true')), '\n', '|') AS pretty
----
pretty:string
{|  "a" : [ 1, 2 ],|  "b" : {|    "c" : { }|  }|}

SELECT schema_of_json('{"z": [1, 2.5], "big": 123456789012345678901, "rows": [{"a": 1}, {"b": null}], "empty": {}, "mixed": [1, "a"]}') AS inferred
----
inferred:string
STRUCT<big: DECIMAL(21,0), mixed: ARRAY<STRING>, rows: ARRAY<STRUCT<a: BIGINT, b: STRING>>, z: ARRAY<DOUBLE>>

SELECT schema_of_json('{"price": 19.90, "at": "2024-02-29 01:02:03", "gone": null}',
  map('prefersDecimal', 'true', 'inferTimestamp', 'true', 'dropFieldIfAllNull', 'true')) AS inferred
----
inferred:string
STRUCT<at: TIMESTAMP, price: DECIMAL(4,2)>

SELECT path,
  get_json_object('{"a": [{"b": "x"}, {"b": 2, "c": "y"}], "n": null, "m": [[1], [2, [3]]], "k.k": 123456789012345678901}',
  path) AS found
FROM VALUES ('$.a[0].b'), ('$.a[1]'), ('$.a[*].b'), ('$.a[*].c'), ('$.m[*][*]'), ("$['k.k']"), ('$.n'), ('$.a[9]'),
  ('a') AS t(path)
----
path:string | found:string
$.a[*].b | ["x",2]
$.a[*].c | "y"
$.a[0].b | x
$.a[1] | {"b":2,"c":"y"}
$.a[9] | NULL
$.m[*][*] | [1,2,3]
$.n | NULL
$['k.k'] | 123456789012345678901
a | NULL

SELECT json_array_length(j) AS length, json_object_keys(j) AS names
FROM VALUES ('[1, [2, 3]]'), ('{"b": {"c": 1}, "a": 2}'), ('[1,') AS t(j)
----
length:int | names:array<string>
2 | NULL
NULL | NULL
NULL | ["b","a"]

SELECT from_json('{}', 'a DATE', map('locale', 'fr-FR'))
----
sql:1:8: error: [UNSUPPORTED_FEATURE.FORMAT_OPTION] the option `locale` = "fr-FR" is not supported (SQLSTATE 0A000)
    SELECT from_json('{}', 'a DATE', map('locale', 'fr-FR'))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT to_json(struct(1), map('pretty', 'yes'))
----
sql:1:8: error: [INVALID_OPTIONS.INVALID_VALUE] the option `pretty` must be true or false, not "yes" (SQLSTATE 42K06)
    SELECT to_json(struct(1), map('pretty', 'yes'))
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

SELECT from_json('{"k": 1}', 'MAP<STRING, INT>'), to_json(array(1), map('pretty', 'false'))
----
entries:map<string,int> | to_json(array(1)):string
{"k":1} | [1]

SELECT get_json_object(j, '$.a') AS a, get_json_object(j, '$.b[*].c') AS c, get_json_object(j, '$.b[0]') AS b, get_json_object(j, '$[') AS bad,
  get_json_object(get_json_object(j, '$.b'), '$[1].c') AS nested
FROM VALUES (1, '{"a": "x\\ty", "b": [{"c": 1.50}, {"c": "z"}]}'), (2, "{'a': 1, 'b': [null]}"), (3, '{"a": null, "a": 2}'), (4, '{"a": 1, "b"'), (5, NULL) AS t(n, j)
ORDER BY n
----
a:string | c:string | b:string | bad:string | nested:string
x\ty | [1.5,"z"] | {"c":1.5} | NULL | z
1 | NULL | null | NULL | NULL
2 | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL
NULL | NULL | NULL | NULL | NULL

SELECT r.c, r.b + 1 AS b, r.c IS NULL AS missing
FROM (SELECT n, from_json(j, 'a INT, b INT, c STRING, _corrupt_record STRING') AS r
  FROM VALUES (1, '{"a": 1, "b": 2, "c": "x"}'), (2, '{"a": "no", "b": 3, "c": [1]}'), (3, '{"b": 4'), (4, NULL) AS t(n, j))
ORDER BY n
----
c:string | b:int | missing:boolean
x | 3 | false
[1] | 4 | false
NULL | NULL | true
NULL | NULL | true

SELECT json_tuple(j, 'a', 'b', CAST(NULL AS STRING), 'a') FROM VALUES ('{"a": 1, "a": [2, "x"], "a": null, "": 3}') AS t(j)
----
c0:string | c1:string | c2:string | c3:string
[2,"x"] | NULL | NULL | [2,"x"]

SELECT n, a, b, again
FROM VALUES (1, '{"a": 1, "a": [2, "x"], "a": null}'), (2, '{"b": {"a": 1.50}, "a": "x"}'), (3, '[1, 2, 3, 4]'), (4, "{'b': 2}"), (5, '{"a": null}') AS t(n, j)
LATERAL VIEW json_tuple(j, 'a', 'b', 'a') AS a, b, again
ORDER BY n
----
n:int | a:string | b:string | again:string
1 | [2,"x"] | NULL | [2,"x"]
2 | x | {"a":1.5} | x
3 | NULL | NULL | NULL
4 | NULL | 2 | NULL
5 | NULL | NULL | NULL
